//! Gives the model the fingerprints of its training texts, so that `evaluate` can tell when it is measured on them.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, Result};
use sentira_core::{features::fingerprint, model::Model, storage::KeyFilter, text::Doc};

use super::Folders;
use crate::data::{Row, json_lines};

/// What the limit of 10 MB on a built-in file leaves room for.
const FILTER_BYTES: usize = 880_000;

pub fn remember(folders: &Folders, path: &Path) -> Result<()> {
    let (model, mut doc) = (Model::open(path)?, Doc::default());
    let mut texts = |names: &[&str]| -> Result<HashSet<_>> {
        let mut keys = HashSet::new();
        for name in names {
            for row in json_lines::<Row>(&folders.build.join(format!("{name}.jsonl")))? {
                model.text_tables().tokenize(&row.text, &mut doc);
                keys.insert(fingerprint(&doc));
            }
        }
        Ok(keys)
    };
    // Pieces that were cut from rows would fill the filter, and are in nobody's test set.
    let (used, whole) = (texts(&["first", "second", "gold", "unlabelled"])?, texts(&["all"])?);
    let filter = KeyFilter::new(used.intersection(&whole).copied(), FILTER_BYTES);
    eprintln!("{} texts; {:.3}% of others match", used.intersection(&whole).count(), 100.0 * filter.false_rate());
    fs::write(path, model.remembering(filter).to_bytes()).with_context(|| format!("cannot write {}", path.display()))
}
