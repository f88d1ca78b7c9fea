//! `sentira lexicon compare`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sentira::{
    lexicon::{Comparison, Pair},
    report::{Block, Scatter},
};

use crate::{
    lexicons,
    output::{Figures, check_differs},
    print::{excerpt, percent, row},
};

/// A plot shows an even sample of this many points.
const MOST_POINTS: usize = 3000;
const DISAGREEMENTS_LISTED: usize = 10;

type Filter = fn(&Pair) -> bool;

#[derive(clap::Args)]
pub struct Arguments {
    /// The lexicon to measure: a file, or a built-in one's language
    lexicon: PathBuf,
    /// The one to measure it against, such as ANEW; or several, as one
    #[arg(value_name = "REFERENCE", required = true)]
    reference: Vec<PathBuf>,
    /// A term is frequent if the lexicon's corpus had it this often
    #[arg(long, value_name = "N", default_value_t = 100)]
    frequent: u64,
    /// A parser's file, to tell adjectives in a language that is not built in
    #[arg(long, value_name = "FILE")]
    parser: Option<PathBuf>,
    #[command(flatten)]
    figures: Figures,
}

pub fn run(Arguments { lexicon, reference, frequent, parser, figures }: &Arguments) -> Result<()> {
    lexicons::check_output(figures.path(), &[std::slice::from_ref(lexicon), reference].concat())?;
    check_differs(figures.path(), parser.as_deref(), "parser")?;
    let (destination, parser) =
        (figures.open(None)?, parser.as_ref().map(|name| sentira::builtin().named_parser(name)).transpose()?);
    let (own, known) = (lexicons::open(lexicon)?, lexicons::open_all(reference)?.unwrap_or_default());
    let comparison = Comparison::new(sentira::builtin(), &own, &known, *frequent, parser.as_deref());
    ensure!(comparison.all.terms > 0, "the two have no term in common; check that they are in one language");

    let subsets: [(_, _, Filter); 3] = [
        ("All", Some(&comparison.all), |_| true),
        ("Adjectives", comparison.adjectives.as_ref(), |pair| pair.is_adjective),
        ("Frequent", comparison.frequent.as_ref(), |pair| pair.is_frequent),
    ];
    let mut rows = vec![row("", ["terms", "% of reference", "Kendall", "Spearman", "MSE", "% same polarity"])];
    let mut plots = Vec::new();
    for (name, own, is_in) in subsets {
        let Some(own) = own else { continue };
        let figures =
            [own.kendall, own.spearman, own.mse].map(|own| own.map_or("-".to_owned(), |own| format!("{own:.3}")));
        let same = own.polarity_agreement.map_or("-".to_owned(), percent);
        rows.push(row(name, [own.terms.to_string(), percent(own.coverage)].into_iter().chain(figures).chain([same])));
        plots.push(plot(name, &Vec::from_iter(comparison.pairs.iter().filter(|pair| is_in(pair)))));
    }
    let mut blocks = vec![
        Block::Heading("Agreement with the reference".to_owned()),
        Block::table(rows, |column| column == 0),
        Block::Scatters(plots),
    ];
    blocks.extend(disagreements(&comparison.pairs).into_iter().flatten());
    let name = |path: &Path| excerpt(&path.file_name().unwrap_or_default().to_string_lossy(), 60);
    destination.write_blocks(
        &comparison,
        "Comparison of lexicons",
        format!("{} against {}", name(lexicon), name(&reference[0])),
        blocks,
    )
}

fn plot(title: &str, pairs: &[&Pair]) -> Scatter {
    let points = pairs.iter().map(|pair| excerpt(&pair.term, 40)).zip(Pair::places(pairs));
    Scatter {
        title: title.to_owned(),
        axes: ["rank in the reference", "rank in the lexicon"].map(str::to_owned),
        points: points.step_by(pairs.len().div_ceil(MOST_POINTS).max(1)).collect(),
    }
}

fn disagreements(pairs: &[Pair]) -> Option<[Block; 2]> {
    let mut opposed = Vec::from_iter(pairs.iter().filter(|pair| pair.scores[0] * pair.scores[1] < 0.0));
    opposed.sort_by(|a, b| (a.scores[0] * a.scores[1]).total_cmp(&(b.scores[0] * b.scores[1])));
    let lines = opposed
        .iter()
        .take(DISAGREEMENTS_LISTED)
        .map(|own| row(excerpt(&own.term, 40), own.values.map(|value| format!("{value:.2}"))));
    let table =
        Block::table([row("", ["reference", "lexicon"])].into_iter().chain(lines).collect(), |column| column == 0);
    (!opposed.is_empty()).then(|| [Block::Heading("The widest disagreements".to_owned()), table])
}
