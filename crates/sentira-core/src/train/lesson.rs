//! What one classifier is asked to learn from some rows.

use super::corpus::Corpus;
use crate::{
    labels::{LabelSet, Task},
    recipe::{Balance, Classifier, Learner, Recipe},
};

/// The rows that a classifier learns from, and for each what its outputs should say.
pub(super) struct Lesson {
    pub rows: Vec<usize>,
    pub outputs: usize,
    /// The outputs whose side each row is on. In regression there is one, for being above the mean.
    pub sides: Vec<LabelSet>,
    /// In regression, each row's place from -1 to 1, less `mean`; otherwise empty.
    pub places: Vec<f32>,
    pub mean: f32,
    /// What each row's cost is multiplied by.
    pub importance: Vec<f32>,
    /// And for each output, that of the rows on its side; empty if it is one for all.
    pub boosts: Vec<f32>,
    /// Whether each row is on the side of exactly one output.
    pub is_exclusive: bool,
}

impl Lesson {
    pub fn new(corpus: &Corpus, recipe: &Recipe, classifier: &Classifier, rows: &[usize]) -> Self {
        let (dataset, labels) = (corpus.dataset, &corpus.dataset.labels);
        let mut rows = corpus.with_text(rows);
        let counts = dataset.label_counts(&rows);
        let present = || counts.iter().copied().filter(|&count| count > 0);
        let rarest = |row: usize| dataset.targets[row].labels.iter().min_by_key(|&label| counts[label]);
        if recipe.balance == Balance::Sample {
            let mut room = vec![present().min().unwrap_or(0); counts.len()];
            fastrand::Rng::with_seed(recipe.seed).shuffle(&mut rows);
            rows.retain(|&row| {
                rarest(row).is_none_or(|label| room[label].checked_sub(1).map(|left| room[label] = left).is_some())
            });
        }
        // An entity's rows come together, so that entities can be counted in one pass.
        rows.sort_unstable_by_key(|&row| (dataset.entities.as_ref().map(|entities| entities.of_row[row]), row));

        let even_share = present().sum::<usize>() as f32 / present().count() as f32;
        let importance = |&row: &usize| {
            rarest(row)
                .filter(|_| recipe.balance == Balance::Weights)
                .map_or(1.0, |label| even_share / counts[label] as f32)
        };
        let importance = rows.iter().map(importance).collect();
        let targets = rows.iter().map(|&row| &dataset.targets[row]);
        let only_if = |is: bool| if is { LabelSet::of(0) } else { LabelSet::default() };
        if classifier.learner == Learner::Regression {
            let leanings = labels.leanings();
            let places =
                targets.map(|target| labels.place(target).or_else(|| leanings[target.labels.first()?]).unwrap_or(0.0));
            let mean = places.clone().sum::<f64>() / rows.len().max(1) as f64;
            let places: Vec<_> = places.map(|place| (place - mean) as f32).collect();
            let sides = places.iter().map(|&place| only_if(place > 0.0)).collect();
            return Self {
                rows,
                outputs: 1,
                sides,
                places,
                mean: mean as f32,
                importance,
                boosts: Vec::new(),
                is_exclusive: false,
            };
        }
        let outputs = labels.outputs();
        let sides = targets
            .map(|target| if outputs == 1 { only_if(target.labels.contains(1)) } else { target.labels })
            .collect();
        let is_exclusive = outputs > 1 && labels.task() == Task::Classes;
        // Against all the other rows, a rare label would learn too little for any threshold to find it.
        let boost = |&own: &usize| ((rows.len() - own) as f32 / own.max(1) as f32).max(1.0).sqrt();
        let lifts = labels.task() == Task::MultiLabel && recipe.balance == Balance::Thresholds;
        let boosts = counts.iter().filter(|_| lifts).map(boost).collect();
        Self { rows, outputs, sides, places: Vec::new(), mean: 0.0, importance, boosts, is_exclusive }
    }
}
