//! `sentira lexicon project`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sentira::lexicon::{Coverage, Dictionary, Projection, Sheet};

use super::{evidence::Evidence, sheets};
use crate::{
    lexicons,
    print::{self, counted, note, percent},
};

#[derive(clap::Args)]
#[command(
    after_help = "Set the keep column of the output to yes or no and mend its scores; it is a lexicon as it stands."
)]
pub struct Arguments {
    /// The lexicon to translate: files, or a built-in one's language
    #[arg(value_name = "LEXICON", required = true)]
    lexicon: Vec<PathBuf>,
    /// A table of words and their translations; give it again for more
    #[arg(long, value_name = "FILE", required = true)]
    dictionary: Vec<PathBuf>,
    /// The dictionary's column in the lexicon's language [default: whichever of the first two has its terms]
    #[arg(long, value_name = "COL")]
    from: Option<String>,
    /// Its column of translations [default: the other]
    #[arg(long, value_name = "COL")]
    to: Option<String>,
    #[command(flatten)]
    evidence: Evidence,
    /// Write the file to review here [default: TSV]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the coverage as JSON
    #[arg(long, requires = "output")]
    json: bool,
    /// Print no counts
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { from, to, evidence, .. } = arguments;
    let inputs =
        Vec::from_iter(arguments.lexicon.iter().chain(&arguments.dictionary).chain(&evidence.evidence).cloned());
    let output = sheets::open(arguments.output.as_deref(), &inputs, None)?;
    let (lexicon, mut dictionary) =
        (lexicons::open_all(&arguments.lexicon)?.unwrap_or_default(), Dictionary::default());
    for path in &arguments.dictionary {
        let added = dictionary.add(&sentira_io::read_text(path)?, [from.as_deref(), to.as_deref()]);
        lexicons::warn_of_malformed(
            path,
            &added.with_context(|| format!("cannot use {} as a dictionary", path.display()))?,
        );
    }
    let dictionary = if from.is_none() && to.is_none() { dictionary.facing(&lexicon) } else { dictionary };
    let Projection { candidates, coverage, .. } =
        Projection::new(sentira::builtin(), &lexicon, &dictionary, evidence.open()?.as_deref())?;
    let Coverage { terms, translated, translated_and_kept, kept, .. } = coverage;
    ensure!(translated > 0, "the dictionary has none of the lexicon's terms; name its columns with --from and --to");
    sheets::save(output, &Sheet::of_candidates(&candidates))?;
    if !arguments.quiet {
        let routes = Vec::from_iter(coverage.routes.iter().map(|(route, count)| format!("{count} by {route}")));
        note(format!(
            "translated {translated} of {} ({}%): {}",
            counted(terms, "term"),
            percent(coverage.coverage),
            routes.join(", ")
        ));
        note(format!(
            "{}, of which {kept} are marked to keep, for {translated_and_kept} of those terms",
            counted(candidates.len(), "translation")
        ));
    }
    if arguments.json { print::json(&coverage, serde_json::json!({})) } else { Ok(()) }
}
