//! Opens the lexicons and word lists that options name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use sentira::{
    NamedLexicon,
    lexicon::{self, Lexicon, Malformed, Read},
};

use crate::{
    output::check_differs,
    print::{counted, note},
};

const MALFORMED_LISTED: usize = 20;
const POLARITIES: [(&str, f64); 3] = [("positive", 1.0), ("negative", -1.0), ("neutral", 0.0)];

/// The file that a name stands for, and the polarity that it gives a plain list: by `positive=`, or in the file's own name.
fn file_and_polarity(name: &Path) -> (&Path, Option<f64>) {
    let told = name.to_str().filter(|_| !name.exists()).and_then(|name| name.split_once('='));
    let told = told.and_then(|(polarity, path)| Some((path, POLARITIES.iter().find(|own| own.0 == polarity)?.1)));
    if let Some((path, polarity)) = told {
        return (Path::new(path), Some(polarity));
    }
    let stem = name.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let has = |full: &str| {
        stem.split(|own: char| !own.is_alphabetic()).any(|word| word == &full[..3] || word.starts_with(&full[..6]))
    };
    match Vec::from_iter(POLARITIES.iter().filter(|own| has(own.0)))[..] {
        [&(_, polarity)] => (name, Some(polarity)),
        _ => (name, None),
    }
}

fn built_in(name: &Path) -> Option<&'static Arc<Lexicon>> {
    lexicon::builtin(name.to_str().filter(|code| code.len() == 2 && !name.is_file())?.parse().ok()?)
}

/// Whether it names a built-in lexicon, or a list with its polarity.
pub fn is_no_path(name: &Path) -> bool {
    built_in(name).is_some() || file_and_polarity(name).0 != name
}

/// A plain list's terms get `usual`, if its name gives them no polarity.
pub fn read(name: &Path, usual: Option<f64>) -> Result<Read> {
    let (path, polarity) = file_and_polarity(name);
    let read = lexicon::read(sentira::builtin(), &sentira_io::read_text(path)?, polarity.or(usual));
    let read = read.with_context(|| format!("cannot use {} as a lexicon", path.display()))?;
    warn_of_malformed(path, &read.malformed);
    let scores = || read.lexicon.entries.iter().map(|entry| entry.score);
    let levels = std::collections::BTreeSet::from_iter(scores().map(f64::to_bits)).len();
    if polarity.is_none() && levels > 3 && scores().all(|score| score >= 0.0) {
        note(format!("warning: {}: no score is under zero, so no term is negative", path.display()));
    }
    Ok(read)
}

/// A file, or a built-in lexicon's language.
pub fn open(name: &Path) -> Result<Arc<Lexicon>> {
    built_in(name).cloned().map_or_else(|| Ok(read(name, None)?.lexicon.into()), Ok)
}

/// Several as one, in which a later one overrules an earlier one.
pub fn open_all(names: &[PathBuf]) -> Result<Option<Arc<Lexicon>>> {
    let mut all = names.iter().map(|name| open(name)).collect::<Result<Vec<_>>>()?;
    if all.len() < 2 {
        return Ok(all.pop());
    }
    Ok(Some(lexicon::merge(sentira::builtin(), &Vec::from_iter(all.into_iter().map(Arc::unwrap_or_clone))).into()))
}

pub fn for_recipe(names: &[PathBuf]) -> Result<Option<NamedLexicon>> {
    let name = Vec::from_iter(names.iter().map(|name| name.display().to_string())).join(", ");
    Ok(open_all(names)?.map(|lexicon| NamedLexicon { name, read: Some(lexicon) }))
}

/// Refuses an output that is one of these.
pub fn check_output(output: Option<&Path>, names: &[PathBuf]) -> Result<()> {
    names.iter().try_for_each(|name| check_differs(output, Some(file_and_polarity(name).0), "lexicon"))
}

pub fn warn_of_malformed(path: &Path, lines: &[Malformed]) {
    if !lines.is_empty() {
        note(format!("warning: {}: left out {}", path.display(), counted(lines.len(), "malformed line")));
    }
    lines.iter().take(MALFORMED_LISTED).for_each(|line| note(format!("  {line}")));
    if let Some(rest) = lines.get(MALFORMED_LISTED..).filter(|rest| !rest.is_empty()) {
        let numbers = Vec::from_iter(rest.iter().take(10 * MALFORMED_LISTED).map(|own| own.line.to_string()));
        note(format!("  and lines {}{}", numbers.join(", "), if numbers.len() < rest.len() { ", ..." } else { "" }));
    }
}

/// The lines of a file of names, less blank ones and comments.
pub fn names_in(path: &Path) -> Result<Vec<String>> {
    let text = sentira_io::read_text(path)?;
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    let names =
        lines.flat_map(|line| line.split([',', ';', '\t'])).map(|name| name.trim().trim_matches('"').to_owned());
    let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
    anyhow::ensure!(!names.is_empty(), "{} names no accounts; list one on each line", path.display());
    Ok(names)
}
