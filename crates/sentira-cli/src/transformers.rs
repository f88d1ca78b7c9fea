//! The options of the commands that may run a transformer.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use indicatif::DecimalBytes;
use sentira::{
    Labels, Model,
    transformer::{Hub, Precision, Transformers},
};

use crate::{console::one_of, print::note};

const USUAL_SHARE: f64 = 0.3;
/// Smaller files arrive at once.
const NOTED_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Arithmetic {
    /// How a transformer classifier multiplies: f32 agrees with PyTorch, and int8 is several times as fast [default: int8]
    #[arg(long, value_parser = one_of::<Precision>(&["int8", "f32"]), help_heading = "Transformers")]
    precision: Option<Precision>,
}

impl Arithmetic {
    pub fn transformers(self) -> Transformers {
        let on_download = |path: &str, bytes: Option<u64>| {
            if let Some(bytes) = bytes.filter(|&own| own >= NOTED_BYTES) {
                note(format!("downloading {path} ({})", DecimalBytes(bytes)));
            }
        };
        let hub = Hub { on_download, ..Hub::from_env() };
        Transformers { hub, precision: self.precision.unwrap_or_default() }
    }
}

#[derive(Clone, clap::Args)]
pub struct Escalation {
    /// Pass the texts that the model is least sure of to this one, which has the same labels: hf:OWNER/NAME, a folder or a model file
    #[arg(long, value_name = "MODEL", help_heading = "Transformers")]
    pub escalate: Option<PathBuf>,
    /// About how many to pass on, if they are like those that the model was trained on [default: 30%]
    #[arg(long, value_name = "SHARE", requires = "escalate", value_parser = share, help_heading = "Transformers")]
    escalate_share: Option<f64>,
    /// Instead, pass on those whose confidence is under this
    #[arg(long, value_name = "CONFIDENCE", requires = "escalate", conflicts_with = "escalate_share", value_parser = share, help_heading = "Transformers")]
    escalate_below: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().replace(',', ".").parse::<f64>().ok().map(|own| own / whole);
    share.filter(|own| (0.0..=1.0).contains(own)).ok_or("give a number from 0 to 1, or one such as 30%")
}

/// The transformer that a wrong name may stand for: a page's address, OWNER/NAME alone, or a file in its folder.
pub fn meant_name(path: &Path) -> Option<String> {
    let (text, folder) = (path.to_str()?, path.parent()?);
    match text.split_once("huggingface.co/") {
        Some((_, name)) => Some(format!("hf:{}", Vec::from_iter(name.split('/').take(2)).join("/"))),
        None if path.ends_with("model.safetensors") || path.ends_with("pytorch_model.bin") => {
            Some(Path::new(".").join(folder).display().to_string())
        }
        None => (path.is_relative() && path.components().count() == 2 && !folder.exists() && !text.contains('='))
            .then(|| format!("hf:{text}")),
    }
}

/// What to do about a transformer whose makers did not name its labels.
pub fn naming_advice(labels: &Labels) -> Option<&'static str> {
    labels.names()[0]
        .starts_with("LABEL_")
        .then_some("copy the transformer's folder, and name its labels under id2label in config.json")
}

impl Escalation {
    /// Each model comes with the name that it was opened by, if any.
    pub fn join(&self, first: (Model, Option<&Path>), second: (Model, Option<&Path>)) -> Result<Model> {
        // Every trained model's card has the same name.
        let [first, second] =
            [first, second].map(|(model, path)| match path.filter(|own| own.is_file()).and_then(Path::file_name) {
                Some(name) => model.named(name.to_string_lossy()),
                None => model,
            });
        let has_parser = !second.needs_parse() || second.parsers().next().is_some();
        ensure!(has_parser, "the model to escalate to has no parser of its own; train it again with --parser");
        ensure!(
            first.needs_target() || !second.needs_target(),
            "the model to escalate to needs a target, and the first does not; choose another"
        );
        ensure!(
            second.needs_target() || !first.needs_target(),
            "the model to escalate to would not see the target; leave out --escalate, or pass --window so that both read the words around it"
        );
        let remedy = naming_advice(second.labels())
            .unwrap_or("give --model one with the same labels, such as `sentira train --teacher` makes of any texts");
        let below =
            self.escalate_below.unwrap_or_else(|| first.confidence_at(self.escalate_share.unwrap_or(USUAL_SHARE)));
        first.escalating(&second, below).map_err(|error| anyhow!("cannot escalate: {error}; {remedy}"))
    }
}
