//! Tunes the built-in network until it says what a teacher does. The result has no terms to look up, and so keeps its speed.

use super::{Parts, TrainError, Trainer, with_confidences};
use crate::{
    dataset::Dataset,
    evaluate::Outcome,
    features::Units,
    labels::Task,
    learn::{Example, Goal, MOST_LABELS, Start, TrainingSettings, WordPriors, train_network},
    linear::{Decoder, Linear},
    model::{Choice, Model},
    network::Network,
    recipe::{Classifier, Recipe},
    text::Fields,
};

/// The network knows the words of its own languages only, so at most one row in this many may be in another.
const RAREST_FOREIGN: usize = 10;

/// Rows that a teacher has labelled, ready for the network to learn from.
pub struct Distiller<'a> {
    trainer: Trainer<'a>,
    network: &'a Network,
    examples: Vec<Example>,
    /// How the network is tuned.
    pub settings: TrainingSettings,
}

impl<'a> Distiller<'a> {
    /// `probabilities` has the teacher's for each label, for each row of the table. It is `None` for rows
    /// that the network cannot learn: those with several fields, a target, over 28 labels, or another language.
    pub fn new(
        base: &'a Model,
        dataset: &'a Dataset,
        probabilities: &[Vec<f32>],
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
        let example = |(row, &origin): (usize, &usize)| {
            corpus.read(row, &mut fields);
            base.vocabulary.encode(&base.text, fields.doc(), &mut units);
            // Of two classes, only the second has an output.
            let own = &probabilities[origin][labels.names().len() - labels.outputs()..];
            let goal = match labels.task() {
                Task::Classes if own.len() > 1 => Goal::Classes(own.to_vec()),
                _ => Goal::Labels(own.iter().copied().map(Some).collect()),
            };
            Example { ids: units.iter().map(|unit| unit.id).collect(), places: Vec::new(), goal, weight: 1.0 }
        };
        let examples = dataset.origins.iter().enumerate().map(example).collect();
        let settings = TrainingSettings {
            epochs: 4,
            batch: 16,
            rate: 0.001,
            word_rate: 0.3,
            longest: 2000,
            seed,
            ..corpus.base.settings.network.clone()
        };
        Ok(Some(Self { trainer, network, examples, settings }))
    }

    /// As [`Trainer::train`] does. The outcomes say how often it agrees with the teacher.
    pub fn train(&self) -> (Model, Vec<Outcome>) {
        let (trainer, rows) = (&self.trainer, self.trainer.dataset().rows());
        let (splits, _) = trainer.validation_splits(&rows);
        let score = || splits.first().map(|own| trainer.predict(&self.fit(&own.train), &own.test)).unwrap_or_default();
        with_confidences(rayon::join(|| self.fit(&rows), score))
    }

    fn fit(&self, rows: &[usize]) -> Model {
        let (corpus, labels) = (&*self.trainer.corpus, &self.trainer.dataset().labels);
        let examples = Vec::from_iter(corpus.with_text(rows).into_iter().map(|row| self.examples[row].clone()));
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
            choices: vec![Choice { cost: 1.0, share: 1.0 }],
            ..Parts::silent(corpus, Decoder { lean: vec![0.0; labels.outputs()], spread: 1.0 })
        };
        let mut model = self.trainer.assemble(parts, rows);
        model.card.description =
            format!("The network of {}, tuned on a teacher's labels for its user's rows.", corpus.base.card.name);
        (model.network, model.settings.network) = (Some(network), self.settings.clone());
        model
    }
}
