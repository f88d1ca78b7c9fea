//! Trains a recipe on labelled rows. Whatever depends on labels or on counts is fitted on the rows
//! that are trained on alone, and the same rows and seed give the same model at any thread count.

mod bayes;
mod blend;
mod corpus;
mod decision;
mod design;
mod distil;
mod export;
mod fitted;
mod folds;
mod hierarchy;
mod inspect;
mod languages;
mod lesson;
mod lexicons;
mod loss;
mod matrix;
mod mix;
mod opinions;
mod parses;
mod revisions;
mod selection;
mod solver;
mod spread;
mod strongest;
mod suit;
mod vectorizer;
mod weighting;

use std::sync::Arc;

use rayon::prelude::*;

pub use distil::Distiller;
pub use folds::Split;
pub use inspect::{EntityTerm, TermStatistics};
pub use suit::TrainError;
pub(crate) use suit::sibling;
pub use vectorizer::Vectorizer;

use crate::{
    dataset::Dataset,
    evaluate::{Outcome, predict_with},
    features::Encoded,
    linear::{Decoder, Linear, NEVER, Tree},
    model::{Analyzer, Card, Choice, Head, Model, Ruling, StrongTerm, Trained, Training},
    recipe::{Classifier, Recipe},
    rules::Cascade,
    storage::KeyFilter,
};
use corpus::Corpus;
use export::Folded;
use fitted::Fitted;
use folds::Folds;
use parses::Parses;
use revisions::Revisions;
use selection::{Held, Selection, is_fixed};

/// Folds are held out until this many rows have been, for choosing settings...
const ROWS_FOR_CHOOSING: usize = 4000;
/// ...and this many of them have been scored with settings that were chosen without them.
const ROWS_FOR_SCORING: usize = 1000;
/// A classifier with less than this share of a blend is not worth its time and space.
const LEAST_SHARE: f64 = 0.01;
/// A card records a model's confidence at this many steps.
const CONFIDENCE_STEPS: usize = 20;

/// A data set's features, ready for a recipe to be trained on any of its rows.
#[derive(Clone)]
pub struct Trainer<'a> {
    /// The built-in model, whichever of its siblings the corpus was read with.
    base: &'a Model,
    corpus: Arc<Corpus<'a>>,
    recipe: Recipe,
    rules: Option<Cascade>,
}

/// What a model has learnt.
struct Parts {
    linear: Linear,
    decoder: Decoder,
    tree: Option<Tree>,
    choices: Vec<Choice>,
    strongest: Vec<Vec<StrongTerm>>,
}

impl Parts {
    /// Those of no flat classifier at all.
    fn silent(corpus: &Corpus, decoder: Decoder) -> Self {
        let linear = Linear::dense(corpus.lists.clone(), Vec::new(), vec![NEVER; decoder.lean.len()]);
        Self { linear, decoder, tree: None, choices: Vec::new(), strongest: Vec::new() }
    }
}

impl<'a> Trainer<'a> {
    /// Reads the features. `base` is a built-in model: it lends its tokeniser and its language
    /// identification, and its knowledge if the recipe asks for that.
    pub fn new(base: &'a Model, dataset: &'a Dataset, recipe: &Recipe) -> Result<Self, TrainError> {
        Self::reusing(base, dataset, recipe, None, &Arc::default())
    }

    /// A trainer of another recipe, on the same texts with these labels. They are not parsed or encoded again.
    pub fn with_recipe(&self, dataset: &'a Dataset, recipe: &Recipe) -> Result<Self, TrainError> {
        let own = self.dataset();
        let has_same_texts = own.fields == dataset.fields && own.parses == dataset.parses;
        let stages = |own: &Recipe| (own.normalize, own.normalizer.clone(), own.parser.clone());
        let parses = self.corpus.parses.clone().filter(|_| has_same_texts && stages(&self.recipe) == stages(recipe));
        let encoded = if self.recipe.encoder == recipe.encoder { self.corpus.encoded.clone() } else { Arc::default() };
        Self::reusing(self.base, dataset, recipe, parses, &encoded)
    }

    fn reusing(
        base: &'a Model,
        dataset: &'a Dataset,
        recipe: &Recipe,
        parses: Option<Arc<Parses>>,
        encoded: &Arc<Encoded>,
    ) -> Result<Self, TrainError> {
        suit::check_base(base)?;
        let reader = recipe.uses_builtin().then(|| sibling(base, dataset)).flatten().unwrap_or(base);
        let corpus = Corpus::new(reader, dataset, recipe.uses_builtin(), Revisions::default());
        suit::check_rows(&corpus)?;
        let trainer = Self::of_corpus(base, corpus, recipe, parses, encoded)?;
        // Different texts can always be split, but entities may share all theirs.
        suit::check_splits(dataset.entities.is_none() || !trainer.validation_splits(&dataset.rows()).0.is_empty())?;
        Ok(trainer)
    }

    /// Reads a corpus's terms.
    fn of_corpus(
        base: &'a Model,
        mut corpus: Corpus<'a>,
        recipe: &Recipe,
        parses: Option<Arc<Parses>>,
        encoded: &Arc<Encoded>,
    ) -> Result<Self, TrainError> {
        let recipe = suit::suit(&corpus, recipe.clone())?;
        let revisions = Revisions::new(&corpus, &recipe)?;
        if !revisions.normalizers.0.is_empty() {
            corpus = Corpus::new(corpus.base, corpus.dataset, recipe.uses_builtin(), revisions);
        }
        corpus.parses = match parses {
            None if recipe.needs_parse() => Some(Parses::new(&corpus, &recipe)?.into()),
            known => known,
        };
        corpus.read_terms(&recipe, lexicons::matcher(&corpus, &recipe)?);
        let rules = recipe.rules.clone().map(|rules| Cascade::new(&base.text, rules, &recipe.categories)).transpose();
        let rules = rules.map_err(|error| TrainError(format!("in the rules, {error}")))?;
        match recipe.encoder() {
            Some(encoder) => corpus.encode(encoder, encoded),
            None => corpus.encoded = encoded.clone(),
        }
        Ok(Self { base, corpus: Arc::new(corpus), recipe, rules })
    }

    /// The data set.
    pub fn dataset(&self) -> &'a Dataset {
        self.corpus.dataset
    }

    /// Trains on every row. Also returns predictions for some of their different texts, each made by a model whose
    /// training and whose settings had not seen that row.
    pub fn train(&self) -> (Model, Vec<Outcome>) {
        with_confidences(self.train_and_score())
    }

    fn train_and_score(&self) -> (Model, Vec<Outcome>) {
        let rows = self.dataset().rows();
        let (splits, scored) = self.validation_splits(&rows);
        if self.rules.is_some() || !self.recipe.hierarchy.is_empty() {
            let outcomes = |split: &Split| self.predict(&self.fit(&split.train), &split.test);
            let score = || splits.par_iter().take(scored).flat_map_iter(outcomes).collect();
            return rayon::join(|| self.fit_listing(&rows, true), score);
        }
        let held: Vec<_> = splits.par_iter().map(|split| self.hold_out(split)).collect();
        let selection = self.select(&held);
        let score = || {
            let outcomes = splits.par_iter().zip(&held).take(scored).map(|(split, held)| {
                let inner =
                    (!is_fixed(&self.recipe, self.dataset().labels.task())).then(|| self.validate(&split.train));
                self.outcomes(inner.as_ref().unwrap_or(&selection), split, held)
            });
            outcomes.flatten_iter().collect()
        };
        rayon::join(|| self.finish(&selection, &rows, true), score)
    }

    /// Trains on some rows, and chooses its settings by validation among them. Its card lists no
    /// strongest terms, which cross-validation would only throw away.
    pub fn fit(&self, rows: &[usize]) -> Model {
        self.fit_listing(rows, false)
    }

    fn fit_listing(&self, rows: &[usize], lists_terms: bool) -> Model {
        match self.recipe.hierarchy.is_empty() {
            true => self.finish(&self.validate(rows), rows, lists_terms),
            false => self.fit_hierarchy(rows, lists_terms),
        }
    }

    /// Trains on some rows with settings that have been chosen.
    pub(crate) fn fit_with(&self, selection: &Selection, rows: &[usize]) -> Model {
        self.finish(selection, rows, false)
    }

    /// Scores some of its rows with a model that it has trained.
    pub fn predict(&self, model: &Model, rows: &[usize]) -> Vec<Outcome> {
        let trees = self.corpus.parses.as_ref().map(|parses| &parses.rows[..]);
        predict_with(|| Analyzer::new(model).knowing(&self.corpus.encoded), self.dataset(), trees, rows)
    }

    /// The same features under other weights. `change` must leave the features as they are.
    pub(crate) fn reweighted(&self, change: impl Fn(&mut Classifier)) -> Self {
        let mut other = self.clone();
        other.recipe.classifiers.iter_mut().for_each(change);
        other
    }

    /// Rows to train on, less every copy of a text that is to be tested, and those to test.
    pub fn split(&self, train: Vec<usize>, test: Vec<usize>) -> Split {
        self.corpus.split(train, test)
    }

    /// Each of `count` folds against the rest. Copies of a text, and rows of one entity, are never on both sides.
    pub fn folds(&self, count: usize) -> Result<Vec<Split>, TrainError> {
        let folds = Folds::new(&self.corpus, &self.dataset().rows(), count, self.recipe.seed);
        suit::check_folds(self.dataset(), folds.len(), count)?;
        Ok(folds.splits(&self.dataset().rows()).collect())
    }

    /// The splits for choosing settings, and how many of the first are enough to score a model by.
    fn validation_splits(&self, rows: &[usize]) -> (Vec<Split>, usize) {
        let folds = Folds::for_validation(&self.corpus, rows, self.recipe.seed);
        let usable =
            folds.splits(rows).take(folds.needed_for(ROWS_FOR_CHOOSING)).filter(|split| !split.train.is_empty());
        (usable.collect(), folds.needed_for(ROWS_FOR_SCORING))
    }

    fn hold_out(&self, split: &Split) -> Held {
        let (corpus, recipe) = (&*self.corpus, &self.recipe);
        let outputs = recipe.classifiers.par_iter().with_max_len(1).map(|classifier| {
            Fitted::new(corpus, recipe, classifier, &classifier.cost, &split.train).outputs(corpus, &split.test)
        });
        Held { outputs: outputs.collect(), rows: split.test.clone() }
    }

    fn select(&self, held: &[Held]) -> Selection {
        Selection::new(&self.corpus, &self.recipe, &Held::join(held, self.recipe.classifiers.len()))
    }

    /// Chooses settings by validation among some rows.
    pub(crate) fn validate(&self, rows: &[usize]) -> Selection {
        self.select(&self.validation_splits(rows).0.par_iter().map(|split| self.hold_out(split)).collect::<Vec<_>>())
    }

    /// What a model of the split's training rows, with these settings, says of its test rows.
    fn outcomes(&self, selection: &Selection, split: &Split, held: &Held) -> Vec<Outcome> {
        let (corpus, labels) = (&*self.corpus, &self.dataset().labels);
        let (acceptance, mut memory) = (corpus.acceptance(&split.train, self.recipe.uses_builtin()), Vec::new());
        let outcome = |(&row, outputs): (&usize, &[f32])| {
            let decision =
                corpus.is_scored(row, &acceptance).then(|| selection.decoder.decide(labels, outputs, &mut memory));
            Outcome::new(corpus.dataset, row, (corpus.rows[row].fingerprint, corpus.rows[row].tokens), decision)
        };
        split
            .test
            .iter()
            .zip(selection.outputs(corpus, &self.recipe, held).chunks(labels.outputs()))
            .map(outcome)
            .collect()
    }

    fn fold(&self, selection: &Selection, rows: &[usize]) -> (Folded, Vec<Choice>) {
        let (corpus, recipe) = (&*self.corpus, &self.recipe);
        let total: f64 = selection.strengths.iter().sum();
        let choices = recipe.classifiers.iter().zip(&selection.costs).zip(&selection.strengths);
        let choices: Vec<_> =
            choices.map(|((own, &cost), strength)| Choice { cost: own.cost[cost], share: strength / total }).collect();
        let fitted = recipe.classifiers.par_iter().with_max_len(1).zip(&choices).map(|(classifier, choice)| {
            (choice.share >= LEAST_SHARE).then(|| Fitted::new(corpus, recipe, classifier, &[choice.cost], rows))
        });
        (Folded::new(corpus, recipe, selection, &fitted.collect::<Vec<_>>()), choices)
    }

    fn finish(&self, selection: &Selection, rows: &[usize], lists_terms: bool) -> Model {
        self.assemble(self.parts(selection, rows, lists_terms), rows)
    }

    fn parts(&self, selection: &Selection, rows: &[usize], lists_terms: bool) -> Parts {
        let (corpus, (folded, choices)) = (&*self.corpus, self.fold(selection, rows));
        let strongest = if lists_terms { folded.strongest(corpus, &corpus.with_text(rows)) } else { Vec::new() };
        Parts { linear: folded.into_linear(corpus), decoder: selection.decoder.clone(), tree: None, choices, strongest }
    }

    fn assemble(&self, Parts { linear, decoder, tree, choices, strongest }: Parts, rows: &[usize]) -> Model {
        let (corpus, recipe) = (&*self.corpus, self.recipe.clone());
        let (Corpus { base, dataset, .. }, read) = (corpus, corpus.with_text(rows));
        let label_rows = dataset.label_counts(&read);
        let training = Training { rows: read.len(), label_rows, choices, strongest, confidences: Vec::new() };
        let (start, uses_builtin) = (&base.card.name, recipe.uses_builtin());
        let card = Card {
            name: "trained".to_owned(),
            description: match uses_builtin {
                true => format!("Trained on its user's rows, starting from {start}."),
                false => format!(
                    "Trained on its user's rows alone. It reads text, and tells languages apart, as {start} does."
                ),
            },
            limits: "It knows only texts like those rows, and carries whatever biases their labels have.".to_owned(),
            sources: base.card.sources.clone(),
            training: Some(training),
        };
        let fields = dataset.fields.iter().map(|field| field.name.clone()).collect();
        let encoder = recipe.encoder().map(|own| own.hash().to_owned());
        let trained = Trained {
            head: Head { fields, acceptance: corpus.acceptance(&read, uses_builtin), decoder, encoder },
            linear,
            tree,
            texts: KeyFilter::new(read.iter().map(|&row| corpus.rows[row].fingerprint), 6 * read.len() + 4096),
            normalizers: corpus.revisions.normalizers.clone(),
            recipe,
        };
        let mut model = (*base).clone();
        let parses = corpus.parses.as_ref().filter(|_| self.recipe.needs_parse());
        model.parsers = parses.map(|own| own.parsers.clone()).unwrap_or_default();
        model.ruling = self.rules.clone().map(|rules| Ruling::new(rules, &dataset.labels));
        (model.card, model.labels, model.trained) = (card, dataset.labels.clone(), Some(trained));
        if !uses_builtin {
            (model.network, model.network_texts) = (None, None);
        }
        model
    }
}

/// Notes on a model's card how sure it was of rows that were held out.
fn with_confidences((mut model, outcomes): (Model, Vec<Outcome>)) -> (Model, Vec<Outcome>) {
    let mut all = Vec::from_iter(outcomes.iter().filter(|own| own.predicted.is_some()).map(|own| own.confidence));
    all.sort_by(f64::total_cmp);
    if let Some(training) = model.card.training.as_mut().filter(|_| !all.is_empty()) {
        training.confidences =
            (0..=CONFIDENCE_STEPS).map(|step| all[step * (all.len() - 1) / CONFIDENCE_STEPS]).collect();
    }
    (model, outcomes)
}
