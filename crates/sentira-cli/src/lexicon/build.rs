//! `sentira lexicon build`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sentira::{
    counts::{Counting, MAX_PHRASE},
    lexicon::{BuildOptions, Lexicon, Sheet, build, median_threshold, sides_of},
};
use sentira_io::{Output, ReadOptions, Table};

use super::sheets;
use crate::{
    counting::{Counted, is_counts},
    output::{check_differs, guarded},
    print::note,
};

#[derive(clap::Args)]
#[command(after_help = "To count shards apart, give each -o NAME.counts; then name those files in place of the texts.")]
pub struct Arguments {
    #[command(flatten)]
    rows: Counted,
    /// Write the lexicon to this file [default: TSV], or the counts to a .counts file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Leave out terms seen fewer times than this [default: 2 from 100 rows, 3 from 1,000 and so on; 1 with --plain]
    #[arg(long, value_name = "K")]
    min_count: Option<u64>,
    /// Leave out terms with fewer characters than this
    #[arg(long, value_name = "L", default_value_t = 1)]
    min_length: usize,
    /// The most words in a term [default: 2, or 1 with --plain]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_PHRASE as i64))]
    phrases: Option<u8>,
    /// How many texts are imagined on each side for every term [default: 4, or 0 with --plain]
    #[arg(long, value_name = "N")]
    smoothing: Option<f64>,
    /// Count and score as the thesis does: every occurrence, no negation, and the mean score as the threshold
    #[arg(long)]
    plain: bool,
    /// More words that negate, for a language that is not built in
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "plain")]
    negators: Vec<String>,
    /// The positive labels, where their names do not show it
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "negative", allow_hyphen_values = true)]
    positive: Vec<String>,
    /// The negative labels
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "positive", allow_hyphen_values = true)]
    negative: Vec<String>,
    /// Call a text positive if its terms' mean score is above this [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Fix the threshold so that half of this file's texts are positive; they need no labels
    #[arg(long, value_name = "FILE", conflicts_with = "threshold")]
    calibrate: Option<PathBuf>,
}

impl Arguments {
    fn counting(&self) -> Counting {
        let negators = BTreeSet::from_iter(self.negators.iter().map(|word| word.trim().to_lowercase()));
        let usual = if self.plain { Counting::plain() } else { Counting::default() };
        Counting {
            phrases: self.phrases.map_or(usual.phrases, usize::from),
            negators: Vec::from_iter(negators),
            ..usual
        }
    }

    fn options(&self, counting: &Counting) -> BuildOptions {
        let usual = if counting.is_plain { BuildOptions::plain() } else { BuildOptions::default() };
        BuildOptions {
            min_count: self.min_count.or(usual.min_count),
            min_length: self.min_length,
            smoothing: self.smoothing.unwrap_or(usual.smoothing),
            sides: (!self.positive.is_empty()).then(|| [self.negative.clone(), self.positive.clone()]),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { rows, output: path, calibrate, .. } = arguments;
    ensure!(
        arguments.smoothing.is_none_or(|own| own == 0.0 || (1e-6..=1e6).contains(&own)),
        "--smoothing must be from 0 to 1000000"
    );
    ensure!(arguments.threshold.is_none_or(|own| own.abs() < 1e6), "--threshold must be a score, such as 0.1");
    let (table, counting) = (rows.open()?, arguments.counting());
    ensure!(
        table.is_some() || counting == Counting::default(),
        "--plain, --phrases and --negators apply when texts are counted, and the counts remember them; leave them out"
    );
    let others = rows.input.files.iter().chain(calibrate);
    others.into_iter().try_for_each(|other| check_differs(path.as_deref(), Some(other), "input"))?;
    if let Some(path) = path.as_deref().filter(|path| is_counts(path)) {
        let Arguments { min_count, min_length, smoothing, positive, threshold, .. } = arguments;
        ensure!(
            (min_count, min_length, smoothing, threshold, calibrate) == (&None, &1, &None, &None, &None)
                && positive.is_empty(),
            "counts are saved whole; give filters, smoothing, sides and thresholds when you build the lexicon from them"
        );
        let output = guarded(|| Output::create_text(path, table.as_ref()))?;
        let counts = rows.count_words(table, &counting)?;
        return Ok(output.save_with(|out| counts.write(out))?);
    }
    let output = sheets::open(path.as_deref(), &[], table.as_ref())?;
    let sample = calibrate.as_deref().map(texts).transpose()?;
    let counts = rows.count_words(table, &counting)?;
    let options = arguments.options(counts.counting());
    let built = build(sentira::builtin(), &counts, &options).with_context(|| rows.input.name())?;
    if !rows.input.quiet {
        let [negative, positive] = sides_of(&counts, &options)?.map(|names| names.join(", "));
        note(format!("  setting {positive} against {negative}"));
    }
    drop(counts);
    let median = |texts: Vec<String>| {
        median_threshold(sentira::builtin(), &built, &texts)
            .context("the lexicon has no word of the texts that --calibrate names")
    };
    let threshold = sample.map(median).transpose()?.or(arguments.threshold).unwrap_or(built.threshold);
    let lexicon = Lexicon { threshold, ..built };
    sheets::save(output, &Sheet::of_lexicon(&lexicon))?;
    if !rows.input.quiet {
        note(format!("{}; threshold {threshold}", sheets::describe(&lexicon)));
    }
    Ok(())
}

fn texts(path: &Path) -> Result<Vec<String>> {
    Ok(Table::open(Some(path), &ReadOptions::default())?.load(&[], false)?.texts.swap_remove(0))
}
