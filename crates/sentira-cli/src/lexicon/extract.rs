//! `sentira lexicon extract`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sentira::{
    counts::{Counting, MAX_PHRASE},
    lexicon::{ExtractOptions, Sheet, extract},
};

use super::{evidence::Evidence, sheets};
use crate::{
    counting::Counted,
    print::{counted, note},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    rows: Counted,
    /// Write the file to review here [default: TSV]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// List this many terms for each label
    #[arg(long, value_name = "N", default_value_t = 1000)]
    top: usize,
    /// Leave out terms seen with their label fewer times than this
    #[arg(long, value_name = "K", default_value_t = 2)]
    min_count: u64,
    /// The most words in a term
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_PHRASE as i64))]
    phrases: u8,
    #[command(flatten)]
    evidence: Evidence,
}

pub fn run(Arguments { rows, output, top, min_count, phrases, evidence }: &Arguments) -> Result<()> {
    let (witness, table) = (evidence.open()?, rows.open()?);
    let inputs = Vec::from_iter(evidence.evidence.iter().cloned());
    let output = sheets::open(output.as_deref(), &inputs, table.as_ref())?;
    let counts = rows.count_words(table, &Counting { phrases: usize::from(*phrases), ..Counting::default() })?;
    let terms = extract(
        sentira::builtin(),
        &counts,
        ExtractOptions { top: *top, min_count: *min_count, phrases: usize::from(*phrases) },
        witness.as_deref(),
    )
    .with_context(|| rows.input.name())?;
    sheets::save(output, &Sheet::of_salient(&terms))?;
    if !rows.input.quiet {
        note(format!(
            "{}, of which {} are marked to keep",
            counted(terms.len(), "term"),
            terms.iter().filter(|own| own.keep).count()
        ));
    }
    Ok(())
}
