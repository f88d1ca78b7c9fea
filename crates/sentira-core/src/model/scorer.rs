//! Scores a run of units, with a network's votes, with trained weights or with a lexicon, and then with any rules.

use std::ops::Range;

use super::{
    Encoding, LANGUAGE_TOKENS, Model, Ruling, Trained,
    prediction::{Prediction, Sentiment, Status},
};
use crate::{
    features::{Language, LanguageEvidence, Unit, Units, place_units, script},
    labels::LabelSet,
    lexicon::Matches,
    linear::{Decision, Linear, NEVER, Scratch, add_dense, along},
    network::{Network, Passage, Pooled, State, Vote, Workspace, sigmoid},
    rules,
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
    pub scratch: Scratch,
    /// Present if the model has an encoder.
    pub(super) encoding: Option<Encoding<'m>>,
    places: Vec<u8>,
    pub outputs: Vec<f32>,
    /// Those of each node of a hierarchy, and the labels whose outputs that gave.
    nodes: Vec<Vec<f32>>,
    from_tree: LabelSet,
    pub probabilities: Vec<f64>,
    /// What the model's lexicon or overlay last found.
    pub matches: Matches,
    /// What its rules did, and the score that they had before them.
    pub ruled: rules::Workspace,
    pub unruled_score: Option<f64>,
}

/// What each unit adds to the value that is explained.
pub(crate) struct Pulls {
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
            encoding: model.encoder().map(Encoding::new),
            places: Vec::new(),
            outputs: Vec::new(),
            nodes: Vec::new(),
            from_tree: LabelSet::default(),
            probabilities: Vec::new(),
            matches: Matches::default(),
            ruled: Default::default(),
            unruled_score: None,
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
            let built_in = model.settings.languages.get(class).copied();
            // Its own language may look like a built-in one, but seldom plainly so.
            language = model.named_language().filter(|_| built_in.is_none() || !evidence.is_clear()).or(built_in);
        }
        let is_here = |focus: &Range<usize>| {
            fields.iter().any(|own| {
                own.start < focus.end.max(focus.start + 1) && focus.start < own.end + usize::from(focus.is_empty())
            })
        };
        if doc.focus.as_ref().map_or(model.needs_target(), |focus| !is_here(focus)) {
            return Prediction::unscored(Status::TargetNotFound);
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
        let Model { trained, judge, network, ruling, labels, .. } = self.model;
        let own = match (trained, judge, network) {
            (Some(trained), ..) => self.by_weights(trained, doc, units, fields),
            (_, Some(judge), _) => judge.decide(doc, fields[0].clone(), &mut self.matches),
            (.., Some(network)) => self.by_votes(network, doc, &units[voters(doc, units, fields)], language),
            _ => Ruling::silence(labels),
        };
        let Some(ruling) = ruling else { return own };
        self.unruled_score = Sentiment::new(labels.names(), own).score;
        ruling.find(doc, fields, &mut self.ruled);
        ruling.amend(labels, &self.ruled.found, own)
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
    fn by_votes(&mut self, network: &Network, doc: &Doc, units: &[Unit], language: Option<Language>) -> Decision {
        let settings = &self.model.settings;
        place_units(doc, units, &mut self.places);
        network.read(units, |unit| unit.id, &self.places, &mut self.workspace, &mut self.votes, |_| {});
        for (vote, unit) in self.votes.iter_mut().zip(units) {
            vote.strength += f32::from(u8::from(unit.emphatic)) * settings.scoring.emphasis as f32;
        }
        let pooled = Pooled::of(&self.votes);
        let [negative, neutral, positive] = pooled.probabilities(settings.scoring.neutral_bias, 1.0);
        let label = if neutral >= negative.max(positive) { 1 } else { 2 * usize::from(positive > negative) };
        let score = (positive - negative) * (1.0 + sigmoid(pooled.strength)) / 2.0;
        let language = settings.languages.iter().position(|&own| Some(own) == language).unwrap_or(0);
        let calibrated = pooled.probabilities(settings.scoring.neutral_bias, settings.temperatures[language]);
        self.probabilities.clear();
        self.probabilities.extend(calibrated);
        Decision { labels: LabelSet::of(label), score: Some(score), confidence: calibrated[label] }
    }

    fn by_weights(&mut self, trained: &Trained, doc: &Doc, units: &[Unit], fields: &[Range<usize>]) -> Decision {
        let (mut outputs, mut nodes) = (std::mem::take(&mut self.outputs), std::mem::take(&mut self.nodes));
        nodes.resize(trained.linears().count() - 1, Vec::new());
        let numbers = self.encoding.as_mut().map(|own| own.numbers(doc, fields));
        for (linear, outputs) in trained.linears().zip([&mut outputs].into_iter().chain(&mut nodes)) {
            outputs.clone_from(&linear.layout.bias);
            numbers.iter().for_each(|numbers| add_dense(numbers, &linear.layout.encoded, outputs));
            linear.add_terms(doc, fields, &mut self.scratch, outputs);
        }
        self.read_passages(doc, units, fields, |field, _, passage| {
            let (summary, all) = (passage.summary(), [&mut outputs].into_iter().chain(&mut nodes));
            trained.linears().zip(all).for_each(|(linear, outputs)| linear.add_summary(field, &summary, outputs));
        });
        if let Some(tree) = &trained.tree {
            let logits = tree.logits(&nodes);
            self.from_tree = (0..logits.len()).filter(|&label| logits[label] > outputs[label].max(NEVER)).collect();
            self.from_tree.iter().for_each(|label| outputs[label] = logits[label]);
        }
        (self.outputs, self.nodes) = (outputs, nodes);
        trained.head.decoder.decide(&self.model.labels, &self.outputs, &mut self.probabilities)
    }

    /// Runs the network, if there is one, and calls `each` with every field's index, first unit and passage.
    pub fn read_passages(
        &mut self,
        doc: &Doc,
        units: &[Unit],
        fields: &[Range<usize>],
        mut each: impl FnMut(usize, usize, Passage),
    ) {
        let Self { model, workspace, votes, states, places, .. } = self;
        let Some(network) = &model.network else { return };
        for (field, tokens) in fields.iter().enumerate() {
            let own = among(units, tokens);
            place_units(doc, &units[own.clone()], places);
            states.clear();
            network.read(
                &units[own.clone()],
                |unit| unit.id,
                places,
                workspace,
                votes,
                |last| states.extend_from_slice(last),
            );
            each(field, own.start, Passage { states, votes });
        }
    }

    /// Takes apart what [`Self::score`] has just given for the same arguments.
    pub fn pulls(&mut self, doc: &Doc, units: &[Unit], fields: &[Range<usize>], score: f64) -> Pulls {
        let Some(Trained { linear, head, tree, .. }) = &self.model.trained else {
            // The score has the sign of the pooled polarity, so each word takes its share of that sum.
            let pulls = self.votes.iter().map(|vote| f64::from(vote.weight()) * f64::from(vote.polarity));
            let per_pull = if score == 0.0 { 0.0 } else { score / pulls.clone().sum::<f64>() };
            let mut by_unit = vec![0.0; units.len()];
            by_unit[voters(doc, units, fields)].iter_mut().zip(pulls).for_each(|(own, pull)| *own = pull * per_pull);
            return Pulls { start: 0.0, by_unit };
        };
        let (start, end, slopes) = head.decoder.explain(&self.model.labels, &linear.layout.bias, &self.outputs);
        let likeliest = (0..self.outputs.len()).max_by(|&a, &b| self.outputs[a].total_cmp(&self.outputs[b]));
        let (start, path) = match tree.as_ref().zip(likeliest).filter(|&(_, label)| self.from_tree.contains(label)) {
            Some((tree, label)) => tree.explain(label, &self.nodes, end),
            None => (start, vec![(linear, slopes)]),
        };
        let mut by_unit = vec![0.0; units.len()];
        path.iter().for_each(|(linear, slopes)| self.add_pulls(linear, slopes, (doc, units, fields), &mut by_unit));
        // The slopes are measured at points, so a little is left over; the larger pulls take more of it.
        let size = by_unit.iter().map(|pull| pull.abs()).sum::<f64>().max(f64::MIN_POSITIVE);
        let left_over = end - start - by_unit.iter().sum::<f64>();
        by_unit.iter_mut().for_each(|pull| *pull += left_over * (pull.abs() / size));
        Pulls { start, by_unit }
    }

    /// Adds what each unit adds to some weights' outputs, measured along `slopes`.
    fn add_pulls(
        &mut self,
        linear: &Linear,
        slopes: &[f64],
        (doc, units, fields): (&Doc, &[Unit], &[Range<usize>]),
        pulls: &mut [f64],
    ) {
        let (mut by_token, mut outputs) = (vec![0.0; doc.tokens().len()], vec![0.0; slopes.len()]);
        linear.pull(doc, fields, &mut self.scratch, slopes, &mut by_token);
        // The words of a hashtag share one token, which the first takes.
        for (pull, unit) in pulls.iter_mut().zip(units) {
            *pull += by_token[unit.tokens()].iter_mut().map(std::mem::take).sum::<f64>();
        }
        if let Some(encoding) = self.encoding.as_mut().filter(|_| !linear.layout.encoded.is_empty()) {
            let value = |numbers: &[f32]| {
                let mut outputs = vec![0.0; slopes.len()];
                add_dense(numbers, &linear.layout.encoded, &mut outputs);
                along(slopes, &outputs)
            };
            let read = among(units, &(fields[0].start..fields[fields.len() - 1].end));
            let shares = encoding.shares(doc, &units[read.clone()], fields, value);
            pulls[read].iter_mut().zip(shares).for_each(|(pull, share)| *pull += share);
        }
        self.read_passages(doc, units, fields, |field, first, passage| {
            for (pull, share) in pulls[first..].iter_mut().zip((0..passage.votes.len()).map(passage.sharer())) {
                outputs.fill(0.0);
                linear.add_summary(field, &share, &mut outputs);
                *pull += along(slopes, &outputs);
            }
        });
    }
}

/// The units that overlap some tokens.
#[inline]
pub(crate) fn among(units: &[Unit], tokens: &Range<usize>) -> Range<usize> {
    let end = units.partition_point(|unit| unit.tokens().start < tokens.end);
    units[..end].partition_point(|unit| unit.tokens().end <= tokens.start)..end
}

/// The units that a network alone reads: all, or those around a target.
#[inline]
fn voters(doc: &Doc, units: &[Unit], fields: &[Range<usize>]) -> Range<usize> {
    if doc.focus.is_some() { among(units, &fields[0]) } else { 0..units.len() }
}
