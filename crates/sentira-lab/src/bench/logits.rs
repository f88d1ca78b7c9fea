//! A transformer's own numbers, before any rounding.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use sentira::transformer::{Precision, Transformers};

pub fn logits(name: &Path, file: &Path, is_f32: bool) -> Result<()> {
    let precision = if is_f32 { Precision::F32 } else { Precision::Int8 };
    let model = Transformers { precision, ..Transformers::default() }.classifier(sentira::builtin(), name)?;
    let (transformer, texts) = (model.encoder().context("it is no transformer")?, fs::read_to_string(file)?);
    let logits = transformer.encode(&Vec::from_iter(texts.lines()));
    println!("{}", serde_json::to_string(&Vec::from_iter(logits.chunks(transformer.width())))?);
    Ok(())
}
