//! Scores a run of units, with a network's votes, with trained weights or with a lexicon.

use std::ops::Range;

use super::{
    LANGUAGE_TOKENS, Model, Trained,
    prediction::{Prediction, Sentiment, Status},
};
use crate::{
    features::{Language, LanguageEvidence, Unit, Units, script},
    labels::LabelSet,
    lexicon::Matches,
    linear::{Decision, Scratch, along},
    network::{Network, Passage, Pooled, State, Vote, Workspace, sigmoid},
    text::Doc,
};

const GLANCED_TOKENS: usize = 8;

pub(crate) struct Scorer<'m> {
    pub model: &'m Model,
    /// The language that every text is taken to be in.
    pub language: Option<Language>,
    language_features: Vec<u32>,
    workspace: Workspace,
    votes: Vec<Vote>,
    states: Vec<State>,
    scratch: Scratch,
    outputs: Vec<f32>,
    probabilities: Vec<f64>,
    /// What the model's lexicon or overlay last found.
    pub matches: Matches,
}

/// What each unit adds to the value that is explained.
pub(super) struct Pulls {
    /// The value before any word is read.
    pub start: f64,
    pub by_unit: Vec<f64>,
}

impl<'m> Scorer<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            language: None,
            language_features: Vec::new(),
            workspace: Workspace::default(),
            votes: Vec::new(),
            states: Vec::new(),
            scratch: Scratch::default(),
            outputs: Vec::new(),
            probabilities: Vec::new(),
            matches: Matches::default(),
        }
    }

    /// `fields` are the tokens of each of the model's fields. `units` cover them, or for a model with no
    /// network at least their start.
    pub fn score(&mut self, doc: &Doc, units: &[Unit], fields: &[Range<usize>]) -> Prediction<'m> {
        let evidence = self.language.is_none().then(|| self.weigh_language(doc, units)).flatten();
        self.score_with(doc, units, fields, evidence)
    }

    /// The same, once the language has been weighed.
    #[inline]
    pub fn score_with(
        &mut self,
        doc: &Doc,
        units: &[Unit],
        fields: &[Range<usize>],
        evidence: Option<LanguageEvidence>,
    ) -> Prediction<'m> {
        if units.is_empty() {
            return Prediction::unscored(Status::Empty);
        }
        let (model, mut language) = (self.model, self.language);
        if language.is_none()
            && let Some(evidence) = evidence
        {
            let Some(class) = model.judge(&evidence, &model.acceptance(), || script(doc)) else {
                return Prediction::unscored(Status::UnsupportedLanguage);
            };
            language = model.named_language().or(model.settings.languages.get(class).copied());
        }
        let decision = self.decide(doc, units, fields, language);
        Prediction { status: Status::Ok, sentiment: Some(Sentiment::new(model.labels.names(), decision)), language }
    }

    /// The second half of [`Self::score`].
    #[inline]
    pub fn decide(
        &mut self,
        doc: &Doc,
        units: &[Unit],
        fields: &[Range<usize>],
        language: Option<Language>,
    ) -> Decision {
        match (&self.model.trained, &self.model.judge, &self.model.network) {
            (Some(trained), ..) => self.by_weights(trained, doc, units, fields),
            (_, Some(judge), _) => judge.decide(doc, fields[0].clone(), &mut self.matches),
            (.., network) => self.by_votes(network.as_ref().expect("a model has one of the three"), units, language),
        }
    }

    #[inline]
    pub fn weigh_language(&mut self, doc: &Doc, units: &[Unit]) -> Option<LanguageEvidence> {
        self.model.languages.weigh(&self.model.text, doc, units, &mut self.language_features)
    }

    /// Weighs the language of a text's first few words, or of more if those leave a doubt. It leaves their units.
    #[inline]
    pub fn glance(&mut self, doc: &Doc, units: &mut Units) -> Option<LanguageEvidence> {
        let is_told = self.language.is_some();
        let mut weigh = |count| {
            self.model.vocabulary.encode_start(&self.model.text, doc, count, units);
            self.weigh_language(doc, units)
        };
        match weigh(GLANCED_TOKENS) {
            first if is_told || doc.tokens().len() <= GLANCED_TOKENS || first.is_some_and(|own| own.is_clear()) => {
                first
            }
            _ => weigh(LANGUAGE_TOKENS),
        }
    }

    /// A text's language, if it is given or is a built-in one.
    pub fn language_of(&mut self, doc: &Doc, units: &mut Units) -> Option<Language> {
        self.language.or_else(|| self.model.builtin_language(self.glance(doc, units).as_ref()))
    }

    #[inline]
    fn by_votes(&mut self, network: &Network, units: &[Unit], language: Option<Language>) -> Decision {
        let settings = &self.model.settings;
        network.vote(units, |unit| unit.id, &mut self.workspace, &mut self.votes);
        for (vote, unit) in self.votes.iter_mut().zip(units) {
            vote.strength += f32::from(u8::from(unit.emphatic)) * settings.scoring.emphasis as f32;
        }
        let pooled = Pooled::of(&self.votes);
        let [negative, neutral, positive] = pooled.probabilities(settings.scoring.neutral_bias, 1.0);
        let label = if neutral >= negative.max(positive) { 1 } else { 2 * usize::from(positive > negative) };
        let score = (positive - negative) * (1.0 + sigmoid(pooled.strength)) / 2.0;
        let language = settings.languages.iter().position(|&own| Some(own) == language).unwrap_or(0);
        let calibrated = pooled.probabilities(settings.scoring.neutral_bias, settings.temperatures[language]);
        Decision { labels: LabelSet::of(label), score: Some(score), confidence: calibrated[label] }
    }

    fn by_weights(&mut self, trained: &Trained, doc: &Doc, units: &[Unit], fields: &[Range<usize>]) -> Decision {
        let mut outputs = std::mem::take(&mut self.outputs);
        outputs.clone_from(&trained.linear.layout.bias);
        trained.linear.add_terms(doc, fields, &mut self.scratch, &mut outputs);
        self.read_passages(units, fields, |field, _, passage| {
            trained.linear.add_summary(field, &passage.summary(), &mut outputs)
        });
        self.outputs = outputs;
        trained.head.decoder.decide(&self.model.labels, &self.outputs, &mut self.probabilities)
    }

    /// Runs the network, if there is one, and calls `each` with every field's index, first unit and passage.
    pub fn read_passages(
        &mut self,
        units: &[Unit],
        fields: &[Range<usize>],
        mut each: impl FnMut(usize, usize, Passage),
    ) {
        let Self { model, workspace, votes, states, .. } = self;
        let Some(network) = &model.network else { return };
        for (field, tokens) in fields.iter().enumerate() {
            let [start, end] =
                [tokens.start, tokens.end].map(|token| units.partition_point(|unit| unit.tokens().start < token));
            states.clear();
            network.read(&units[start..end], |unit| unit.id, workspace, votes, |last| states.extend_from_slice(last));
            each(field, start, Passage { states, votes });
        }
    }

    /// Takes apart what [`Self::score`] has just given for the same arguments.
    pub(super) fn pulls(&mut self, doc: &Doc, units: &[Unit], fields: &[Range<usize>], score: f64) -> Pulls {
        let Some(Trained { linear, head, .. }) = &self.model.trained else {
            // The score has the sign of the pooled polarity, so each word takes its share of that sum.
            let pulls = self.votes.iter().map(|vote| f64::from(vote.weight()) * f64::from(vote.polarity));
            let per_pull = if score == 0.0 { 0.0 } else { score / pulls.clone().sum::<f64>() };
            return Pulls { start: 0.0, by_unit: pulls.map(|pull| pull * per_pull).collect() };
        };
        let (start, end, slopes) = head.decoder.explain(&self.model.labels, &linear.layout.bias, &self.outputs);
        let mut by_token = vec![0.0; doc.tokens().len()];
        linear.pull(doc, fields, &mut self.scratch, &slopes, &mut by_token);
        // The words of a hashtag share one token, which the first takes.
        let mut by_unit: Vec<f64> =
            units.iter().map(|unit| by_token[unit.tokens()].iter_mut().map(std::mem::take).sum()).collect();
        let mut outputs = vec![0.0; slopes.len()];
        self.read_passages(units, fields, |field, first, passage| {
            for (pull, share) in by_unit[first..].iter_mut().zip((0..passage.votes.len()).map(passage.sharer())) {
                outputs.fill(0.0);
                linear.add_summary(field, &share, &mut outputs);
                *pull += along(&slopes, &outputs);
            }
        });
        // The slopes are measured at points, so a little is left over; the larger pulls take more of it.
        let size = by_unit.iter().map(|pull| pull.abs()).sum::<f64>().max(f64::MIN_POSITIVE);
        let left_over = end - start - by_unit.iter().sum::<f64>();
        by_unit.iter_mut().for_each(|pull| *pull += left_over * (pull.abs() / size));
        Pulls { start, by_unit }
    }
}
