//! Training, on made-up reviews whose right answers are known.

mod contexts;
mod dgrams;
mod features;
mod honesty;
mod labels;
mod learners;
mod models;

use sentira::{Column, Dataset, LabelOptions, Model, Recipe, Trainer, builtin};

const PRAISE: [&str; 6] = ["sturdy", "lovely", "quick", "roomy", "quiet", "tidy"];
const BLAME: [&str; 6] = ["flimsy", "ugly", "slow", "cramped", "noisy", "messy"];
const FILLER: [&str; 12] = ["the", "room", "was", "and", "we", "stayed", "bed", "in", "it", "door", "our", "very"];

/// Texts with four opinion words among others, and how many of the four are praise, plus one.
fn reviews(count: usize, seed: u64) -> (Vec<String>, Vec<usize>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let review = |_| {
        let praise = rng.usize(0..=4);
        let mut words: Vec<_> =
            (0..4).map(|index| if index < praise { PRAISE } else { BLAME }[rng.usize(..6)]).collect();
        words.extend((0..rng.usize(4..9)).map(|_| FILLER[rng.usize(..12)]));
        rng.shuffle(&mut words);
        (words.join(" "), praise + 1)
    };
    (0..count).map(review).unzip()
}

fn dataset(texts: &[impl AsRef<str>], labels: &[impl ToString], options: LabelOptions) -> Dataset {
    let labels: Vec<_> = labels.iter().map(ToString::to_string).collect();
    Dataset::new(vec![Column::new("text", texts.iter().map(AsRef::as_ref))], &labels, options).unwrap()
}

/// Reviews of up to two stars against those of three or more.
fn two_classes(count: usize, seed: u64) -> Dataset {
    let (texts, stars) = reviews(count, seed);
    dataset(
        &texts,
        &Vec::from_iter(stars.iter().map(|&stars| if stars > 2 { "good" } else { "bad" })),
        LabelOptions::default(),
    )
}

/// A recipe of one classifier with these lines.
fn classifier(lines: &str) -> Recipe {
    format!("[[classifier]]\n{}", lines.replace("; ", "\n")).parse().unwrap()
}

fn fit(dataset: &Dataset, recipe: &Recipe) -> Model {
    Trainer::new(builtin(), dataset, recipe).unwrap().fit(&dataset.rows())
}

fn default() -> Recipe {
    sentira::recipe("default").unwrap()
}
