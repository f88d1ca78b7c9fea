//! Chapter 6: lexicons from emoticons.

use anyhow::{Context, Result};
use sentira::{
    Analyzer, Classifier, Model, Recipe, Trainer, builtin,
    corpus::{Contrast, tags},
    counts::{Counting, Counts, Gathered},
    lexicon::{Agreement, BuildOptions, Comparison, Entry, Lexicon, Projection, build, median_threshold},
    syntax::Parsing,
};

use super::{Published, Tables, beside, markdown};
use crate::data::{Data, Row, dataset, recipe};

const FREQUENT: u64 = 100;
const MIN_COUNTS: [u64; 6] = [1, 5, 10, 20, 50, 100];
const MIN_LENGTHS: [usize; 6] = [1, 2, 4, 6, 8, 10];
const POSTS_TAGGED: usize = 27_000;
const TAGS_LISTED: usize = 8;

pub fn tables(data: &Data, published: &Published) -> Result<Tables> {
    let french = data.counts("fr-sentiment140-mt", Counting::plain())?;
    let mut tables = vec![("6.3", tag_contrasts(data)?), ("6.6", correlations(data, &french, published)?)];
    tables.extend(classification(data, &french, published)?);
    Ok(tables)
}

fn tag_contrasts(data: &Data) -> Result<String> {
    let parser = sentira::parser("en".parse().map_err(anyhow::Error::msg)?).context("there is no English parser")?;
    let (mut parsing, mut gathered, mut counts) =
        (Parsing::new(parser), Gathered::default(), Counts::new(Counting::plain()));
    let rows = [data.corpus("en-sentiment140", "train")?, data.corpus("en-news-tweets", "train")?].concat();
    for label in ["negative", "neutral", "positive"] {
        for row in rows.iter().filter(|row| row.label == label).take(POSTS_TAGGED) {
            gathered.add_terms(&tags(&parsing.parse(&row.text)), label);
        }
    }
    counts.add(&gathered)?;
    let contrasts = Contrast::usual(&counts, 200)?;
    let ends = |rank: usize| {
        let terms = contrasts.iter().flat_map(|own| [&own.terms[rank], &own.terms[own.terms.len() - 1 - rank]]);
        ((rank + 1).to_string(), terms.map(|own| format!("{} {:+.2}", own.term, own.p)).collect())
    };
    Ok(markdown(&["", "Subjective", "Objective", "Positive", "Negative"], (0..TAGS_LISTED).map(ends)))
}

/// The thesis translated ANEW into French by machine too.
fn french_anew(data: &Data) -> Result<Lexicon> {
    let projected =
        Projection::new(builtin(), &data.lexicon("en-anew")?, &data.dictionary(&["en-fr-apertium"])?, None)?;
    Ok(projected.lexicon().entries.into_iter().map(|own| Entry { valence: Some(own.score + 5.0), ..own }).collect())
}

fn correlations(data: &Data, french: &Counts, published: &Published) -> Result<String> {
    let [english, spanish] = ["en-sentiment140", "es-emoji-tweets"].map(|name| data.counts(name, Counting::plain()));
    let languages = [
        ("English", &english?, data.lexicon("en-anew")?),
        ("Spanish", &spanish?, data.lexicon("es-anew")?),
        ("French", french, french_anew(data)?),
    ];
    let mut lines = Vec::new();
    for (language, counts, reference) in languages {
        let compared = |smoothing| {
            let lexicon = build(builtin(), counts, &BuildOptions { smoothing, ..BuildOptions::plain() })?;
            anyhow::Ok(Comparison::new(builtin(), &lexicon, &reference, FREQUENT, None))
        };
        let (Comparison { all, adjectives, frequent, .. }, smoothed) = (compared(0.0)?, compared(1.0)?.all);
        let subsets = [
            ("all words", Some(all)),
            ("adjectives", adjectives),
            ("frequent words", frequent),
            ("all words, add-one", Some(smoothed)),
        ];
        for (index, (subset, own)) in subsets.into_iter().enumerate() {
            let Agreement { terms, kendall, spearman, mse, .. } = own.context("a subset could not be told")?;
            let paper = published[&format!("6.6 {language}")].get(index);
            let cell = |(column, own): (usize, Option<f64>)| {
                format!(
                    "{:.3}{}",
                    own.unwrap_or(f64::NAN),
                    paper.map_or(String::new(), |row| format!(" ({:.3})", row[column]))
                )
            };
            let cells =
                [terms.to_string()].into_iter().chain([kendall, spearman, mse].into_iter().enumerate().map(cell));
            lines.push((format!("{language}, {subset}"), cells.collect()));
        }
    }
    Ok(markdown(&["", "Words", "Kendall", "Spearman", "MSE"], lines))
}

/// Accuracy, mean recall, and the recall of each label. As in the thesis, what is not positive is negative.
fn figures(model: &Model, rows: &[Row]) -> [f64; 4] {
    let (mut analyzer, mut counts) = (Analyzer::new(model), [[0.0; 2]; 2]);
    for row in rows {
        let (is_positive, said) = (row.label == "positive", analyzer.analyze(&row.text).label());
        let is_right = said.is_some_and(|said| (said == "positive") == is_positive);
        counts[usize::from(is_positive)][usize::from(is_right)] += 1.0;
    }
    let [negative, positive] = counts.map(|[wrong, right]| right / (wrong + right));
    [(counts[0][1] + counts[1][1]) / rows.len() as f64, negative.midpoint(positive), positive, negative]
}

fn classification(data: &Data, counts: &Counts, published: &Published) -> Result<Tables> {
    let (train, test) = (data.corpus("fr-cls", "train")?, data.corpus("fr-cls", "test")?);
    let lexicon = |min_count, min_length| {
        build(builtin(), counts, &BuildOptions { min_count: Some(min_count), min_length, ..BuildOptions::plain() })
    };
    let of_lexicon = |lexicon: Lexicon| figures(&builtin().of_lexicon(lexicon), &test);
    let calibrated = |lexicon: Lexicon| {
        let threshold = median_threshold(builtin(), &lexicon, &Vec::from_iter(train.iter().map(|row| &row.text)));
        anyhow::Ok(of_lexicon(Lexicon { threshold: threshold.context("no review has a term")?, ..lexicon }))
    };
    let (labelled, unigrams, mut lines) = (dataset(&train, None)?, recipe("unigram-delta")?, Vec::new());
    for (name, size) in [("Unigram SVM", 1), ("Bigram SVM", 2), ("Trigram SVM", 3)] {
        let classifiers = vec![Classifier { words: vec![size], ..unigrams.classifiers[0].clone() }];
        let trainer = Trainer::new(builtin(), &labelled, &Recipe { classifiers, ..unigrams.clone() })?;
        lines.push((name, figures(&trainer.fit(&labelled.rows()), &test)));
    }
    lines.extend([
        ("Lexicon, K = 10, L = 4", of_lexicon(lexicon(10, 4)?)),
        ("The same with `--calibrate`", calibrated(lexicon(10, 4)?)?),
        ("That with no length filter", calibrated(lexicon(10, 1)?)?),
    ]);
    let paper = |index: usize| published["6.9"].get(index).map_or(&[][..], Vec::as_slice);
    let lines = lines.into_iter().enumerate().map(|(index, (name, own))| (name.to_owned(), beside(own, paper(index))));
    let sweep = MIN_COUNTS.into_iter().map(|count| {
        let accuracies = MIN_LENGTHS.into_iter().map(|length| Ok(of_lexicon(lexicon(count, length)?)[0]));
        Ok((format!("K = {count}"), beside(accuracies.collect::<Result<Vec<_>>>()?, &[])))
    });
    let lengths = Vec::from_iter([String::new()].into_iter().chain(MIN_LENGTHS.map(|length| format!("L = {length}"))));
    Ok(vec![
        ("6.9", markdown(&["", "Accuracy", "Mean recall", "Positive recall", "Negative recall"], lines)),
        ("figure 6.6", markdown(&lengths, sweep.collect::<Result<Vec<_>>>()?)),
    ])
}
