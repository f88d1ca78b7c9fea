use std::sync::Arc;

use super::{
    Encoding, Model,
    prediction::{Prediction, STEPS, Sentiment, Status, in_steps},
    reading::{Reading, Texts},
    scorer::Scorer,
};
use crate::{
    features::{Encoded, Language, REACH, TreeReader, Units, fingerprint},
    labels::Task,
    lexicon::Hit,
    network::sigmoid,
    normalize::{Stage, revise},
    storage::Key,
    syntax::Sentence,
    text::{Context, Doc, Fields, Trees},
};

/// A model with no network needs words only to tell the language, and this many tokens tell it.
pub(crate) const LANGUAGE_TOKENS: usize = 64;
/// A model that was not made for targets reads this many tokens to each side of one.
const USUAL_WINDOW: usize = 8;

/// A language that a model was not made for.
#[derive(Debug, thiserror::Error)]
#[error("the model does not know the language {language}; it knows {}", known.iter().map(Language::as_str).collect::<Vec<_>>().join(", "))]
pub struct UnsupportedLanguage {
    /// The one that was asked for.
    pub language: Language,
    /// The model's own.
    pub known: Vec<Language>,
}

/// Scores texts with a model, reusing its memory from one to the next. Make one for each thread.
pub struct Analyzer<'m> {
    pub(crate) scorer: Scorer<'m>,
    pub(crate) fields: Fields,
    pub(crate) units: Units,
    /// Present if the model normalises.
    stage: Option<Stage<'m>>,
    /// Present if the model needs a parse.
    trees: Option<TreeReader<'m>>,
    /// The terms that the model's overlay replaced in the last text.
    pub(super) replaced: Vec<Hit>,
    window: usize,
    /// That of the model that it escalates to, and whether that answered last.
    second: Option<Box<Self>>,
    has_escalated: bool,
}

/// Where a text's trees come from, if the model needs them.
#[derive(Clone, Copy)]
pub(crate) enum Syntax<'a> {
    /// From these sentences, or else from the model's parsers.
    Given(Option<&'a [Sentence]>),
    Known(&'a Trees),
}

impl<'m> Analyzer<'m> {
    /// An analyser that identifies each text's language.
    pub fn new(model: &'m Model) -> Self {
        let trees = model.needs_parse().then(|| TreeReader::new(&model.parsers));
        let window = if model.needs_target() { REACH } else { USUAL_WINDOW };
        let (fields, units, replaced) = Default::default();
        let stage = model.trained.as_ref().and_then(|own| Stage::new(&own.normalizers));
        let second = model.escalation().map(|own| Self::new(own).into());
        Self { scorer: Scorer::new(model), fields, units, stage, trees, replaced, window, second, has_escalated: false }
    }

    /// Gives it texts that its model's encoder has read already.
    pub(crate) fn knowing(mut self, known: &Arc<Encoded>) -> Self {
        self.scorer.encoding.iter_mut().for_each(|own| own.known = known.clone());
        self
    }

    /// Lets a [slow](Model::is_slow) model read many texts at once, on rayon's threads, which is much quicker and gives the same results.
    /// `ask` reads them as they are about to be read; what it is told means nothing. For other models it is not called.
    pub fn preview(&mut self, mut ask: impl FnMut(&mut Self)) {
        for is_second in [false, true] {
            if self.encoding(is_second).map(Encoding::listen).is_some() {
                ask(self);
                self.encoding(is_second).into_iter().for_each(Encoding::catch_up);
            }
        }
    }

    fn encoding(&mut self, is_second: bool) -> Option<&mut Encoding<'m>> {
        if is_second { self.second.as_deref_mut()? } else { self }.scorer.encoding.as_mut()
    }

    /// Takes every text to be in the language that another analyser does, if its model knows that.
    pub fn told_as(mut self, other: &Analyzer) -> Self {
        self.scorer.language = other.scorer.language.filter(|own| self.model().languages().contains(own));
        self
    }

    /// Its model.
    pub fn model(&self) -> &'m Model {
        self.scorer.model
    }

    /// Given a target, reads only this many tokens to each side of it (Pak 2012, section 9.2.2).
    pub fn with_window(self, window: usize) -> Self {
        Self { window, second: self.second.map(|own| own.with_window(window).into()), ..self }
    }

    /// The calibrated probability of each label in what it last scored, whatever any rules made of that. A regression,
    /// a lexicon and rules alone have none.
    pub fn probabilities(&self) -> impl Iterator<Item = f64> {
        let Scorer { model, outputs, probabilities, .. } =
            &self.second.as_deref().filter(|_| self.has_escalated).unwrap_or(self).scorer;
        let apart = outputs.iter().filter(|_| model.labels.task() == Task::MultiLabel);
        apart.map(|&logit| sigmoid(logit.into())).chain(probabilities.iter().copied()).map(|own| in_steps(own) / STEPS)
    }

    /// Calls `each` with the column and the value of each term of a text, if its model is a
    /// [`Vectorizer`](crate::train::Vectorizer)'s.
    pub fn vectorize(&mut self, fields: &[&str], each: impl FnMut(usize, f32)) {
        if let Some(trained) = &self.scorer.model.trained
            && !matches!(self.read_fields(fields).prediction().status, Status::Empty | Status::BadRow)
        {
            trained.linear.values(self.fields.doc(), self.fields.tokens(), &mut self.scorer.scratch, each);
        }
    }

    /// Scores the text that another analyser has read, with the same tokens where its model cuts texts alike.
    pub fn analyze_after(&mut self, reading: &Reading) -> Prediction<'m> {
        let (other, texts, language) = (&*reading.analyzer, reading.texts, reading.prediction().language);
        let (model, doc) = (self.scorer.model, other.doc());
        let is_plain =
            |own: &Analyzer| own.stage.is_none() && own.trees.is_none() && own.scorer.model.overlay.is_none();
        let is_alike = model.vocabulary.is_shared_with(&other.scorer.model.vocabulary)
            && [model, other.scorer.model].iter().all(|own| own.network.is_some() && own.fields().len() < 2)
            && is_plain(self)
            && is_plain(other)
            && doc.focus.is_none()
            && !model.needs_target()
            && language.is_some_and(|own| model.settings.languages.contains(&own));
        if !is_alike {
            return self.read_fields(&texts).prediction();
        }
        let decision = self.scorer.decide(doc, &other.units, other.fields.tokens(), language);
        Prediction { status: Status::Ok, sentiment: Some(Sentiment::new(model.labels.names(), decision)), language }
    }

    /// Takes every text to be in `language`, so that none is refused. A trained model, a lexicon or rules take any.
    pub fn with_language(mut self, language: Language) -> Result<Self, UnsupportedLanguage> {
        let Model { settings, trained, network, .. } = self.scorer.model;
        if trained.is_none() && network.is_some() && !settings.languages.contains(&language) {
            return Err(UnsupportedLanguage { language, known: settings.languages.clone() });
        }
        self.scorer.language = Some(language);
        self.second.iter_mut().for_each(|own| own.scorer.language = Some(language));
        Ok(self)
    }

    /// The text that it last read.
    pub(crate) fn doc(&self) -> &Doc {
        self.fields.doc()
    }

    /// That of the last text, whose fields these are, as it was typed.
    pub(crate) fn fingerprint(&mut self, texts: &[&str]) -> Key {
        if !self.replaced.is_empty() || self.stage.is_some() {
            self.fields.read(&self.scorer.model.text, texts, 1);
        }
        fingerprint(self.doc())
    }

    /// Scores a text.
    pub fn analyze(&mut self, text: &str) -> Prediction<'m> {
        self.read(text).prediction()
    }

    /// Scores a text, and keeps what is needed to explain it or to score its sentences.
    pub fn read<'t>(&mut self, text: &'t str) -> Reading<'_, 'm, 't> {
        self.read_texts(Texts::One([text]), Syntax::Given(None), &Context::default())
    }

    /// The same for a text in several fields, in the order of [`Model::fields`]. A model with one
    /// field reads them all as one text.
    pub fn read_fields<'t>(&mut self, fields: &'t [&'t str]) -> Reading<'_, 'm, 't> {
        self.read_in(fields, &Context::default())
    }

    /// The same for a text that has a target, or a place in a document.
    pub fn read_in<'t>(&mut self, fields: &'t [&'t str], context: &Context) -> Reading<'_, 'm, 't> {
        self.read_with(fields, Syntax::Given(None), context)
    }

    /// The same for a text that has been parsed already. A model that needs a parse takes this one.
    pub fn read_parsed<'t>(
        &mut self,
        fields: &'t [&'t str],
        sentences: &[Sentence],
        context: &Context,
    ) -> Reading<'_, 'm, 't> {
        self.read_with(fields, Syntax::Given(Some(sentences)), context)
    }

    #[inline]
    pub(crate) fn read_with<'t>(
        &mut self,
        fields: &'t [&'t str],
        syntax: Syntax,
        context: &Context,
    ) -> Reading<'_, 'm, 't> {
        self.read_texts(Texts::Several(fields), syntax, context)
    }

    /// Finds any units of the last text that scoring it did not need.
    pub(super) fn with_all_units(&mut self) -> &mut Self {
        let (model, doc) = (self.scorer.model, self.fields.doc());
        if self.units.last().is_some_and(|last| last.tokens().end < doc.tokens().len()) {
            model.vocabulary.encode(&model.text, doc, &mut self.units);
        }
        self
    }

    #[inline]
    fn read_texts<'t>(&mut self, texts: Texts<'t>, syntax: Syntax, context: &Context) -> Reading<'_, 'm, 't> {
        let Self { scorer, fields, units, stage, trees, replaced, window, .. } = self;
        let model = scorer.model;
        let mut fits = fields.read(&model.text, &texts, model.fields().len().max(1));
        let (is_placeholder, mut evidence) = (fields.doc().is_placeholder(), None);
        // A parse that comes with a text is of its words as they are.
        if let Some(stage) = stage.as_mut().filter(|_| trees.is_none() || !matches!(syntax, Syntax::Given(Some(_)))) {
            let changes = stage.changes(fields.whole(&texts), scorer.language_of(fields.doc(), units));
            revise(fields, &model.text, &texts, changes);
        }
        let language = |scorer: &Scorer, evidence: &Option<_>| {
            scorer.language.or_else(|| model.builtin_language(evidence.as_ref()))
        };
        if model.judge.is_some() || model.overlay.is_some() {
            evidence = scorer.glance(fields.doc(), units);
            fields.set_language(language(scorer, &evidence));
        }
        if let Some(overlay) = &model.overlay {
            overlay.find(fields, &mut scorer.matches, replaced);
            if !replaced.is_empty() {
                overlay.apply(fields, replaced);
            }
        }
        if model.judge.is_none() || trees.is_some() {
            let needed = if model.network.is_some() { usize::MAX } else { LANGUAGE_TOKENS };
            model.vocabulary.encode_start(&model.text, fields.doc(), needed, units);
            // A parser is chosen by the text's own language, whatever it is taken to be in.
            let is_wanted = scorer.language.is_none() || trees.is_some();
            evidence = is_wanted.then(|| scorer.weigh_language(fields.doc(), units)).flatten();
        }
        if model.trained.is_some() || model.ruling.is_some() {
            fields.set_language(language(scorer, &evidence));
        }
        if let Some(reader) = trees {
            let (text, doc) = (fields.whole(&texts), fields.doc());
            let trees = match syntax {
                Syntax::Known(trees) => Some(trees.clone()),
                Syntax::Given(given) => reader.read(&model.text, text, doc, given, evidence),
            };
            fits &= trees.map(|trees| fields.set_trees(trees)).is_some();
        }
        if let Some(encoding) = &mut scorer.encoding {
            fields.whole(&texts).clone_into(&mut encoding.typed);
        }
        let prediction = if fits && is_placeholder {
            Prediction::unscored(Status::Empty)
        } else if fits && !fields.set_context(&model.text, &texts, context, *window) {
            Prediction::unscored(if fields.doc().tokens().is_empty() { Status::Empty } else { Status::TargetNotFound })
        } else if fits {
            scorer.score_with(fields.doc(), units, fields.tokens(), evidence)
        } else {
            Prediction::unscored(Status::BadRow)
        };
        match &model.escalation {
            Some(own) => self.escalate(texts, syntax, context, prediction, own.below),
            None => Reading::new(self, texts, prediction),
        }
    }

    /// The second model's reading, if this one's is in doubt and that one does not refuse the text.
    #[cold]
    fn escalate<'t>(
        &mut self,
        texts: Texts<'t>,
        syntax: Syntax,
        context: &Context,
        own: Prediction<'m>,
        below: f64,
    ) -> Reading<'_, 'm, 't> {
        let is_in_doubt = own.confidence().map_or(own.status == Status::UnsupportedLanguage, |own| own < below)
            && !self.scorer.encoding.as_ref().is_some_and(Encoding::is_listening);
        let second = self.second.as_mut().filter(|_| is_in_doubt);
        let theirs = second
            .map(|own| own.read_texts(texts, syntax, context).prediction())
            .filter(|own| own.status == Status::Ok);
        self.has_escalated = theirs.is_some();
        match theirs {
            Some(theirs) => Reading::new(self.second.as_mut().expect("it has just answered"), texts, theirs),
            None => Reading::new(self, texts, own),
        }
    }
}
