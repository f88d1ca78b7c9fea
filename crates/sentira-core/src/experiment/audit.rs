use serde::Serialize;

use super::{BiasScores, BiasSplits, Quota};
use crate::{
    dataset::Dataset,
    evaluate::{Overlap, predict},
    labels::{LabelOptions, Task},
    model::Model,
    recipe::Recipe,
    train::{EntityTerm, TrainError, Trainer},
};

const EXCLUDED_GROUPS: usize = 8;
const TERMS_LISTED: usize = 20;

/// Whether a recipe reads the opinion, or remembers the entity (Pak 2012, chapter 8).
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// The recipe's accuracy, as it stands.
    #[serde(flatten)]
    pub scores: BiasScores,
    /// Its accuracy with each of the thesis's normalisations in place of its own.
    pub normalisations: Normalisations,
    /// How many entities the splits have.
    pub entities: usize,
    /// How many reviews they have of each.
    pub quota: Quota,
    /// How many rows were left out for being neither positive nor negative.
    pub not_polar: usize,
    /// How many of the splits' reviews the built-in model was trained on, if the recipe draws on it.
    pub seen_by_builtin: usize,
    /// The entity-specific terms that it leans on when it is trained on every row with no normalisation.
    pub terms: Vec<EntityTerm>,
}

/// Accuracy under each normalisation.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Normalisations {
    /// With none.
    pub none: BiasScores,
    /// With average term frequency.
    pub average_tf: BiasScores,
    /// With entity proportion.
    pub entity_proportion: BiasScores,
    /// With both.
    pub both: BiasScores,
}

impl Normalisations {
    /// Measures a trainer of the splits' rows; see [`BiasSplits::score`].
    pub fn new(splits: &BiasSplits, trainer: &Trainer, groups: usize) -> Self {
        let score =
            |average_tf, entity_proportion| splits.score(&normalised(trainer, average_tf, entity_proportion), groups);
        Self {
            none: score(false, false),
            average_tf: score(true, false),
            entity_proportion: score(false, true),
            both: score(true, true),
        }
    }
}

/// With just these of the thesis's normalisations, whichever the recipe had.
fn normalised<'a>(trainer: &Trainer<'a>, average_tf: bool, entity_proportion: bool) -> Trainer<'a> {
    trainer.reweighted(|own| {
        (own.average_tf, own.entity_proportion, own.entity_spread) = (average_tf, entity_proportion, 0)
    })
}

impl Audit {
    /// Audits a recipe on a data set with entities. More than two labels are merged by their polarity.
    pub fn new(base: &Model, dataset: &Dataset, recipe: &Recipe) -> Result<Self, TrainError> {
        let polar = in_two_classes(dataset)?;
        let splits = BiasSplits::draw(&polar, None, recipe.seed)?;
        let trainer = Trainer::new(base, &splits.dataset, recipe)?;
        let seen = || Overlap::of(base, &predict(base, &splits.dataset, &splits.dataset.rows())).builtin;
        Ok(Self {
            scores: splits.score(&trainer, EXCLUDED_GROUPS),
            normalisations: Normalisations::new(&splits, &trainer, EXCLUDED_GROUPS),
            entities: splits.entities(),
            quota: splits.quota,
            not_polar: dataset.targets.len() - polar.targets.len(),
            seen_by_builtin: if recipe.uses_builtin() { seen() } else { 0 },
            terms: normalised(&Trainer::new(base, &polar, recipe)?, false, false).entity_terms(TERMS_LISTED),
        })
    }
}

fn in_two_classes(dataset: &Dataset) -> Result<Dataset, TrainError> {
    let (labels, leanings) = (&dataset.labels, dataset.labels.leanings());
    if labels.task() == Task::Classes && leanings.len() == 2 {
        return Ok(dataset.clone());
    }
    let sign = |row: usize| match dataset.targets[row].labels.first().and_then(|label| leanings[label]) {
        Some(leaning) if leaning < -1e-9 => "negative",
        Some(leaning) if leaning > 1e-9 => "positive",
        _ => "",
    };
    let signs: Vec<_> = dataset.rows().into_iter().map(sign).collect();
    let no_polarity =
        |_| TrainError("an audit needs positive and negative rows; say which labels those are with --order".into());
    let polar = Dataset::new(dataset.fields.clone(), &signs, LabelOptions::default()).map_err(no_polarity)?;
    Ok(Dataset { labels: polar.labels, targets: polar.targets, ..dataset.select(&polar.origins) })
}
