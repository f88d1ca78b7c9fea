//! Texts in, and a few numbers for each out.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use fearless_simd::Level;
use rayon::prelude::*;
use ring::digest::{Context, SHA256};
use sentira_core::features::Encoder;

use crate::{
    config::{self, Config},
    error::{Result, damaged},
    files::Files,
    hub::hex,
    net::{Net, Precision, Workspace},
    tensors::{self, Tensors},
    tokens::{self, Cutter},
    weights::Loader,
};

/// With this many tokens at once, fetching each weight costs little beside using it.
const BATCH_TOKENS: usize = 1024;
/// Sentence encoders are trained on texts of about this many tokens.
const ENCODER_WINDOW: usize = 128;
const TEXTS_AT_ONCE: usize = 4096;

pub struct Transformer {
    net: Net,
    cutter: Cutter,
    name: String,
    hash: String,
}

pub fn read_config(files: &Files) -> Result<(Config, String)> {
    let json = files.text(config::FILE)?;
    let json = json.ok_or_else(|| files.lacks(config::FILE, "name a model that the transformers library saved"))?;
    Ok((Config::new(&json)?, json))
}

fn hash_file(path: &Path, hash: &mut Context) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
    while let len @ 1.. = file.fill_buf()?.len() {
        hash.update(file.buffer());
        file.consume(len);
    }
    Ok(())
}

impl Transformer {
    /// A classifier gives its logits. Any other gives its mean state, and has a hash, since models are trained on it.
    pub fn new(
        files: &Files,
        (config, json): &(Config, String),
        precision: Precision,
        classifies: bool,
    ) -> Result<Self> {
        let definition = tokens::definition(files)?;
        let remedy = "load the model in Python and call save_pretrained, with a max_shard_size that keeps it in one file. \
                      Pickled weights (pytorch_model.bin) are never read, since they can run code";
        let path = files.path(tensors::FILE)?.ok_or_else(|| files.lacks(tensors::FILE, remedy))?;
        let net = Loader { config, tensors: Tensors::open(&path)?, level: Level::new(), precision }.net(classifies)?;
        let window = (net.positions.len() / net.width).min(if classifies { usize::MAX } else { ENCODER_WINDOW });
        let cutter = Cutter::new(&definition, net.words.len() / net.width, window)?;
        let mut hash = Context::new(&SHA256);
        if !classifies {
            [json, &definition, &window.to_string()].iter().for_each(|own| hash.update(own.as_bytes()));
            hash_file(&path, &mut hash).map_err(|error| damaged(tensors::FILE, error))?;
        }
        Ok(Self { net, cutter, name: files.lasting_name(), hash: hex(hash) })
    }

    /// Each window's outputs in turn.
    fn read(&self, windows: &[Vec<u32>]) -> Vec<f32> {
        thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());
        let tokens: usize = windows.iter().map(Vec::len).sum();
        let (most, mut taken) = (BATCH_TOKENS.min(tokens.div_ceil(rayon::current_num_threads())), 0);
        let batches = windows.split_inclusive(|window| {
            taken = if taken + window.len() < most { taken + window.len() } else { 0 };
            taken == 0
        });
        let read = |batch: &[Vec<u32>]| {
            sentira_core::stop::check();
            WORKSPACE.with_borrow_mut(|workspace| self.net.read(batch, workspace))
        };
        Vec::from_iter(batches).into_par_iter().with_max_len(1).flat_map_iter(read).collect()
    }
}

impl Encoder for Transformer {
    fn name(&self) -> &str {
        &self.name
    }

    fn hash(&self) -> &str {
        &self.hash
    }

    fn width(&self) -> usize {
        self.net.outputs()
    }

    /// The mean over a text's windows.
    fn encode(&self, texts: &[&str]) -> Vec<f32> {
        let mut all = vec![0.0; texts.len() * self.width()];
        for (texts, means) in texts.chunks(TEXTS_AT_ONCE).zip(all.chunks_mut(TEXTS_AT_ONCE * self.width())) {
            let windows: Vec<_> = texts.par_iter().with_min_len(32).map(|text| self.cutter.windows(text)).collect();
            let counts = Vec::from_iter(windows.iter().map(Vec::len));
            let outputs = self.read(&Vec::from_iter(windows.into_iter().flatten()));
            let mut outputs = outputs.chunks(self.width());
            for (means, count) in means.chunks_mut(self.width()).zip(counts) {
                for own in outputs.by_ref().take(count) {
                    means.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / count as f32);
                }
            }
        }
        all
    }
}
