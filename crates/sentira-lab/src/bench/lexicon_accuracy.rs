//! Measures the lexicons that the tools make by default, and the built-in ones.

use anyhow::{Context, Result};
use sentira::{
    Language, Model, builtin,
    counts::Counting,
    evaluate::Measures,
    lexicon::{BuildOptions, Comparison, Lexicon, Projection, build},
};

use crate::data::{Data, Row, outcomes};

/// A set that no built-in model learnt from, its split, and a lexicon that people made for its language.
const UNSEEN: [(&str, &str, &str); 6] = [
    ("en-yelp-10k", "test", "en-vader"),
    ("en-airline-tweets", "test", "en-vader"),
    ("es-intertass", "dev", "es-elhpolar"),
    ("fr-semeval2016-absa", "test", "fr-feel"),
    ("ru-rusentiment", "test", "ru-rusentilex"),
    ("zh-peng-aspects", "test", "zh-ntusd"),
];

/// On the positive and negative rows. One that is called neutral or is refused is wrong.
fn measures(model: &Model, mut rows: Vec<Row>) -> Result<(f64, f64)> {
    rows.retain(Row::is_polar);
    let outcomes = outcomes(model, &rows)?;
    let recall = |label: usize| {
        let own = || outcomes.iter().filter(|own| own.truth.contains(label));
        own().filter(|own| own.is_right()).count() as f64 / own().count() as f64
    };
    Ok((100.0 * Measures::of(&outcomes).accuracy, 100.0 * recall(0).midpoint(recall(2))))
}

pub fn lexicon_accuracy(data: &Data) -> Result<()> {
    let built = |name| {
        Ok::<_, anyhow::Error>(build(builtin(), &data.counts(name, Counting::default())?, &BuildOptions::default())?)
    };
    let compared =
        |own: &Lexicon, name| data.lexicon(name).map(|known| Comparison::new(builtin(), own, &known, 100, None));
    println!("| Made by default | Measured on | Figure |\n|---|---|---|");
    let Comparison { all, frequent, .. } = compared(&built("en-sentiment140")?, "en-anew")?;
    for (name, own) in [("ANEW", all), ("ANEW's words with a `count` of 100", frequent.context("it has no counts")?)] {
        println!(
            "| From `en-sentiment140` | {name} | Spearman {:.3} on {} words |",
            own.spearman.unwrap_or(0.0),
            own.terms
        );
    }
    let (accuracy, _) = measures(&builtin().of_lexicon(built("fr-sentiment140-mt")?), data.corpus("fr-cls", "test")?)?;
    println!("| From `fr-sentiment140-mt` | `fr-cls` test | {accuracy:.1}% right |");
    for (name, dictionaries) in
        [("Wiktionary", &["en-es-wiktionary"][..]), ("that and Apertium", &["en-es-wiktionary", "en-es-apertium"])]
    {
        let projection = Projection::new(builtin(), &data.lexicon("en-mpqa")?, &data.dictionary(dictionaries)?, None)?;
        let shared = compared(&projection.lexicon(), "es-elhpolar")?.all;
        let (translated, agreement) =
            (100.0 * projection.coverage.coverage, 100.0 * shared.polarity_agreement.unwrap_or(0.0));
        println!(
            "| MPQA through {name} | ElhPolar | {translated:.1}% translated; {agreement:.1}% agree of {} shared |",
            shared.terms
        );
    }
    println!("\n| Mean recall | Built-in lexicon | Another | Which |\n|---|--:|--:|---|");
    for (corpus, split, other) in UNSEEN {
        let language: Language = corpus[..2].parse().map_err(anyhow::Error::msg)?;
        let own = sentira::lexicon::builtin(language).context("there is no such lexicon")?.clone();
        let recall = |lexicon| measures(&builtin().of_lexicon(lexicon), data.corpus(corpus, split)?).map(|own| own.1);
        println!("| `{corpus}` | {:.1} | {:.1} | `{other}` |", recall(own)?, recall(data.lexicon(other)?.into())?);
    }
    Ok(())
}
