//! `sentira lexicon merge`.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use sentira::lexicon::{Sheet, merge};

use super::sheets;
use crate::{
    lexicons,
    print::{counted, excerpt, note},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Lexicons in any format, reviewed files, plain lists as positive=FILE, or a built-in lexicon's language; a later one overrules an earlier one
    #[arg(value_name = "LEXICON", required = true)]
    lexicons: Vec<PathBuf>,
    /// A list of terms that weigh 1.6 times the usual
    #[arg(long, value_name = "FILE")]
    strong: Option<PathBuf>,
    /// Write the lexicon to this file [default: TSV]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print no counts
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(Arguments { lexicons: names, strong, output, quiet }: &Arguments) -> Result<()> {
    let output = sheets::open(output.as_deref(), &Vec::from_iter(names.iter().chain(strong).cloned()), None)?;
    let all = names.iter().map(|name| lexicons::open(name).map(Arc::unwrap_or_clone)).collect::<Result<Vec<_>>>()?;
    let mut merged = merge(sentira::builtin(), &all);
    if let Some(path) = strong {
        let listed = lexicons::read(path, Some(1.0))?.lexicon;
        let missing =
            merged.strengthen(sentira::builtin().text_tables(), listed.entries.iter().map(|entry| entry.term.as_str()));
        if !missing.is_empty() {
            let (count, names) = (counted(missing.len(), "strong word"), excerpt(&missing.join(", "), 200));
            note(format!("warning: no lexicon gives a polarity to {count}: {names}"));
        }
    }
    sheets::save(output, &Sheet::of_lexicon(&merged))?;
    if !quiet {
        names.iter().zip(&all).for_each(|(name, own)| note(format!("  {}: {}", name.display(), sheets::describe(own))));
        note(sheets::describe(&merged));
    }
    Ok(())
}
