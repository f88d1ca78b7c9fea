//! Checks that a recipe and some rows can make a model, and fits the one to the other.

use super::{corpus::Corpus, hierarchy};
use crate::{
    dataset::Dataset,
    labels::Task,
    lexicon::Categories,
    model::Model,
    recipe::{Classifier, Learner, Recipe},
    storage::OpenError,
    text::Doc,
};

/// The fewest labelled texts that a model is trained on.
const MIN_ROWS: usize = 10;
/// With fewer rows than this, even a term that is in one of them helps a blend.
const FEW_ROWS: usize = 1000;
/// Labels are taken for emotions if this many are among the built-in ones.
const SHARED_EMOTIONS: usize = 3;
/// Validation weighs these windows around a target, for a recipe that names none.
const WINDOWS: [u8; 4] = [2, 4, 8, 16];

/// Rows that a recipe cannot be trained or measured on. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TrainError(pub(crate) String);

impl From<OpenError> for TrainError {
    fn from(error: OpenError) -> Self {
        Self(error.to_string())
    }
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), TrainError> {
    if holds { Ok(()) } else { Err(TrainError(problem())) }
}

pub(super) fn check_base(base: &Model) -> Result<(), TrainError> {
    require(base.card.training.is_none() && base.lexicon().is_none() && base.ruling.is_none(), || {
        "only the built-in model can be started from".into()
    })
}

/// The base's sibling for targets or for emotions, if that knows more of the rows' labels.
pub(crate) fn sibling<'a>(base: &'a Model, dataset: &Dataset) -> Option<&'a Model> {
    let lender = base.lender();
    if dataset.has_targets() {
        return (lender.targets)();
    }
    let emotions = (dataset.labels.names().len() >= SHARED_EMOTIONS && dataset.labels.places().is_none())
        .then(lender.emotions)??;
    let shared = emotions.labels.names().iter().filter(|name| dataset.labels.find(name).is_some());
    (shared.count() >= SHARED_EMOTIONS).then_some(emotions)
}

pub(super) fn check_rows(corpus: &Corpus) -> Result<(), TrainError> {
    let dataset = corpus.dataset;
    let rows: Vec<_> = (0..corpus.rows.len()).filter(|&row| corpus.rows[row].tokens > 0).collect();
    require(!rows.is_empty() || !dataset.has_targets(), || "no row's text has its target; check --target".into())?;
    require(rows.len() >= MIN_ROWS, || {
        format!(
            "too few rows: {} with both a text and a label, where training takes {MIN_ROWS} and works well from a few hundred; label more",
            rows.len()
        )
    })?;
    require(dataset.unknown_labels.is_empty(), || {
        format!("the label {:?} is not one of the model's", dataset.unknown_labels[0])
    })?;
    let counts = dataset.label_counts(&rows);
    require(counts.iter().filter(|&&count| count >= 2).count() >= 2, || {
        let listed: Vec<_> = dataset
            .label_names()
            .iter()
            .zip(&counts)
            .take(10)
            .map(|(name, count)| format!("{count} {name:?}"))
            .collect();
        format!(
            "too few rows of each label ({}); a model needs at least two texts each of two labels",
            listed.join(", ")
        )
    })?;
    require(rows.iter().any(|&row| dataset.targets[row].labels != dataset.targets[rows[0]].labels), || {
        "every row has the same labels; a list should name a row's labels, not mark them with 0 and 1".into()
    })?;
    require(rows.iter().any(|&row| corpus.rows[row].fingerprint != corpus.rows[rows[0]].fingerprint), || {
        "every row has the same text; choose another column with --text".into()
    })
}

pub(super) fn check_splits(has_splits: bool) -> Result<(), TrainError> {
    require(has_splits, || {
        "no entity can be held out: there is only one, or they share all their texts; name another column, or leave out --entity".into()
    })
}

pub(super) fn check_folds(dataset: &Dataset, made: usize, wanted: usize) -> Result<(), TrainError> {
    require(wanted >= 2, || "cross-validation takes at least 2 folds".into())?;
    let groups = if dataset.entities.is_some() { "entities" } else { "different texts" };
    require(made == wanted, || {
        format!("{wanted} folds take as many {groups}, and there are {made}; ask for fewer with --folds")
    })
}

/// Leaves out of a blend the classifiers that do not apply, and says what the task is.
pub(super) fn suit(corpus: &Corpus, mut recipe: Recipe) -> Result<Recipe, TrainError> {
    recipe.check().map_err(|error| TrainError(error.to_string()))?;
    let (dataset, labels) = (corpus.dataset, &corpus.dataset.labels);
    require(dataset.entities.is_some() || !recipe.classifiers.iter().any(Classifier::needs_entities), || {
        "the recipe needs to know what each row is about; name that column with --entity".into()
    })?;
    require(recipe.needs_encoder() == recipe.encoder().is_some(), || {
        "the recipe has a classifier that is `encoded`, and no encoder; name one with --encoder".into()
    })?;
    let regresses = |classifier: &Classifier| classifier.learner == Learner::Regression;
    let is_polar = labels.leanings().iter().any(Option::is_some);
    let tokens: usize = corpus.rows.iter().map(|row| row.tokens).sum();
    let applies = |classifier: &Classifier| {
        let suits_task = match labels.task() {
            Task::Regression => regresses(classifier) || classifier.is_dense(),
            _ => !regresses(classifier) || is_polar && labels.outputs() > 1,
        };
        suits_task && classifier.max_tokens.is_none_or(|most| tokens <= most)
    };
    let all = recipe.classifiers.clone();
    recipe.classifiers.retain(|own| applies(own) || !all.iter().any(|other| other.node == own.node && applies(other)));
    if recipe.classifiers.len() > 1 && corpus.rows.len() < FEW_ROWS {
        recipe.classifiers.iter_mut().for_each(|classifier| classifier.min_rows = 1);
    }
    if labels.task() == Task::Regression {
        recipe.classifiers.iter_mut().for_each(|classifier| classifier.learner = Learner::Regression);
    }
    require(is_polar || !recipe.classifiers.iter().any(regresses), || {
        "the recipe's regression needs labels with an order; give one with --order".into()
    })?;
    // Parses that come with the rows are of their words as they are.
    if recipe.needs_parse() && (0..corpus.rows.len()).any(|row| dataset.parse(row).is_some()) {
        (recipe.normalize, recipe.normalizer) = (false, None);
    }
    recipe.task = Some(labels.task());
    require(recipe.hierarchy.is_empty() || labels.task() == Task::MultiLabel, || {
        "a hierarchy gives several labels to a row; leave out --task and --classes".into()
    })?;
    require(recipe.hierarchy.is_empty() || !hierarchy::nodes(&recipe, labels).is_empty(), || {
        "none of the rows' labels is in the recipe's hierarchy; print it with `sentira info`, and name them there"
            .into()
    })?;
    suit_lists(corpus, &mut recipe)?;
    suit_targets(dataset, recipe)
}

/// Leaves out the categories that were not supplied, and folds the keywords.
fn suit_lists(corpus: &Corpus, recipe: &mut Recipe) -> Result<(), TrainError> {
    let has = |buckets: bool| recipe.categories.names().any(|name| name.starts_with(Categories::BUCKET) == buckets);
    let (has_categories, has_buckets, mut doc) = (has(false), has(true), Doc::default());
    for own in &mut recipe.classifiers {
        (own.categories, own.buckets) = (own.categories && has_categories, own.buckets && has_buckets);
        let keywords = std::mem::take(&mut own.keywords);
        for keyword in keywords {
            let tokens = corpus.base.text.tokenize_term(&keyword, &mut doc);
            own.keywords
                .extend(doc.tokens()[tokens].iter().map(|own| String::from_utf8_lossy(doc.form(own)).into_owned()));
        }
        require(own.has_features(), || {
            "one of the recipe's classifiers has only categories or buckets; name a file of them with --categories"
                .into()
        })?;
    }
    Ok(())
}

fn suit_targets(dataset: &Dataset, mut recipe: Recipe) -> Result<Recipe, TrainError> {
    let is_aimed = recipe.classifiers.iter().any(Classifier::needs_target);
    require(dataset.has_targets() || !is_aimed && !recipe.target, || {
        "the recipe needs to know each row's target; name that column with --target".into()
    })?;
    recipe.target = dataset.has_targets();
    if recipe.target && !is_aimed {
        let windows = if recipe.classifiers.len() > 4 { &WINDOWS[2..3] } else { &WINDOWS };
        let near =
            |own: Classifier| windows.iter().map(move |&window| Classifier { window: Some(window), ..own.clone() });
        recipe.classifiers = recipe.classifiers.into_iter().flat_map(near).collect();
    }
    Ok(recipe)
}
