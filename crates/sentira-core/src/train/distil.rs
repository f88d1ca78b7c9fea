//! Tunes the built-in network until it says what a teacher does. The result has no terms to look up, and so keeps its speed.

use super::{Parts, TrainError, Trainer, with_confidences};
use crate::{
    dataset::Dataset,
    evaluate::{Outcome, agreement},
    features::Units,
    labels::Task,
    learn::{Example, Goal, MOST_LABELS, Start, TrainingSettings, WordPriors, train_network},
    linear::{Decoder, Linear},
    model::Model,
    network::{Network, POLARITY},
    recipe::{Classifier, Recipe},
    text::Fields,
};

/// The network knows the words of its own languages only, so at most one row in this many may be in another.
const RAREST_FOREIGN: usize = 10;

/// Rows that a teacher has labelled, ready for the network to learn from.
pub struct Distiller<'a> {
    trainer: Trainer<'a>,
    network: &'a Network,
    /// For each row, its units' ids and the teacher's probabilities.
    rows: Vec<(Vec<u32>, &'a [f32])>,
    settings: TrainingSettings,
}

impl<'a> Distiller<'a> {
    /// `probabilities` has the teacher's for each label, for each row of the table. It is `None` for rows
    /// that the network cannot learn: those with several fields, a target, over 28 labels, or another language.
    pub fn new(
        base: &'a Model,
        dataset: &'a Dataset,
        probabilities: &'a [Vec<f32>],
        seed: u64,
    ) -> Result<Option<Self>, TrainError> {
        let labels = &dataset.labels;
        let is_known = |&row: &usize| probabilities.get(row).is_some_and(|own| own.len() == labels.names().len());
        let suits = dataset.fields.len() == 1 && !dataset.has_targets() && labels.task() != Task::Regression;
        if !suits || labels.outputs() > MOST_LABELS || !dataset.origins.iter().all(is_known) {
            return Ok(None);
        }
        let description = "The built-in network, tuned on a teacher's probabilities".to_owned();
        let classifiers = vec![Classifier { builtin: true, ..Classifier::default() }];
        let trainer = Trainer::new(base, dataset, &Recipe { description, classifiers, seed, ..Recipe::default() })?;
        let (corpus, mut fields, mut units) = (&*trainer.corpus, Fields::default(), Units::default());
        let foreign = dataset.rows().into_iter().filter(|&row| !corpus.is_scored(row, &base.acceptance())).count();
        let Some(network) = corpus.base.network().filter(|_| foreign * RAREST_FOREIGN <= corpus.rows.len()) else {
            return Ok(None);
        };
        let read = |(row, &origin): (usize, &usize)| {
            corpus.read(row, &mut fields);
            base.vocabulary.encode(&base.text, fields.doc(), &mut units);
            (units.iter().map(|unit| unit.id).collect(), &probabilities[origin][..])
        };
        let rows = dataset.origins.iter().enumerate().map(read).collect();
        let settings = TrainingSettings {
            epochs: 4,
            batch: 16,
            rate: 0.001,
            word_rate: 0.6,
            dropout: 0.15,
            word_dropout: 0.15,
            longest: 2000,
            seed,
            ..corpus.base.settings.network.clone()
        };
        Ok(Some(Self { trainer, network, rows, settings }))
    }

    /// As [`Trainer::train`] does. The outcomes say how often it agrees with the teacher, whose name goes on its card.
    pub fn train(&self, teacher: &str) -> (Model, Vec<Outcome>) {
        let (trainer, rows) = (&self.trainer, self.trainer.dataset().rows());
        let (splits, _) = trainer.validation_splits(&rows);
        let score = || splits.first().map(|own| trainer.predict(&self.fit(&own.train), &own.test)).unwrap_or_default();
        let (mut model, outcomes) = with_confidences(rayon::join(|| self.fit(&rows), score));
        let start = &trainer.corpus.base.card.name;
        model.card.description =
            format!("The network of {start}, tuned on what the model {teacher} said of its user's rows.");
        (model, outcomes)
    }

    /// The teacher errs too, and in other places than the network does. So on polarities the network's own
    /// opinion tilts the teacher's, as far as the two are correlated.
    fn examples(&self, rows: &[usize]) -> Vec<Example> {
        let (corpus, dataset) = (&*self.trainer.corpus, self.trainer.dataset());
        let (labels, polarity) = (&dataset.labels, |row| f64::from(corpus.summary(row)[POLARITY]));
        let trust =
            (agreement(dataset, rows.iter().map(|&row| (row, polarity(row)))) / (rows.len() as f64).sqrt()).max(0.0);
        let sides = labels.polarity().unwrap_or_default();
        let example = |&row: &usize| {
            let (ids, mut own) = (self.rows[row].0.clone(), self.rows[row].1.to_vec());
            for (own, &side) in own.iter_mut().zip(&sides).filter(|own| *own.1 != 0.0) {
                *own *= (trust * side.signum() * polarity(row)).exp() as f32;
            }
            let total: f32 = own.iter().sum();
            let goal = match labels.task() {
                // Of two classes, only the second has an output.
                Task::Classes if own.len() == 2 => Goal::Labels(vec![Some(own[1] / total)]),
                Task::Classes => Goal::Classes(own.iter().map(|own| own / total).collect()),
                _ => Goal::Labels(own.into_iter().map(Some).collect()),
            };
            Example { ids, places: Vec::new(), goal, weight: 1.0 }
        };
        rows.iter().map(example).collect()
    }

    fn fit(&self, rows: &[usize]) -> Model {
        let (corpus, labels) = (&*self.trainer.corpus, &self.trainer.dataset().labels);
        let examples = self.examples(&corpus.with_text(rows));
        let mut leanings = labels.polarity().unwrap_or(vec![0.0; labels.names().len()]);
        if labels.outputs() == 1 {
            leanings = vec![leanings[1] - leanings[0]];
        }
        let priors = WordPriors::of(self.network);
        let start =
            Start { priors: &priors, tuned: Some((self.network, &priors.free(usize::MAX))), leanings: &leanings };
        let (network, readout) = train_network(&examples, start, &self.settings, |_| {});
        let parts = Parts {
            linear: Linear::dense(corpus.lists.clone(), readout.weights, readout.bias),
            ..Parts::silent(corpus, Decoder { lean: vec![0.0; labels.outputs()], spread: 1.0 })
        };
        let mut model = self.trainer.assemble(parts, rows);
        (model.network, model.settings.network) = (Some(network), self.settings.clone());
        model
    }
}
