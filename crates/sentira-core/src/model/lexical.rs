//! A lexicon in a model: as the whole of it, or as an overlay that corrects it.

use std::{ops::Range, sync::Arc};

use super::{Card, Model, WordReader};
use crate::{
    features::{Acceptance, LANGUAGE_CLASSES},
    labels::LabelSet,
    lexicon::{Hit, Lexicon, Matcher, Matches, Role},
    linear::Decision,
    storage::{FormatError, Sections},
    text::{Doc, Fields, TextTables},
};

/// A lexicon's languages are told from runs of this many terms, of which it needs at least...
const TERMS_A_SAMPLE: usize = 20;
/// ...this many, and one in this many must be in a language.
const FEWEST_SAMPLES: usize = 5;
const RAREST_LANGUAGE: usize = 12;
const MOST_SAMPLES: usize = 120;

/// An overlay's term is neutral under this score, and strong from this share of the strongest.
const FAINTEST: f64 = 0.15;
const STRONG_SHARE: f64 = 0.7;
/// A language that is not built in is told roughly, so a text must look foreign by this many more logits.
pub(super) const LENIENCE: f64 = 4.0;

/// A model that an overlay cannot correct.
#[derive(Debug, thiserror::Error)]
#[error("a lexicon corrects the built-in model, or one that was trained from it on polarities, and this is neither")]
pub struct OverlayError;

/// A lexicon that labels texts by itself.
#[derive(Clone)]
pub(crate) struct Judge {
    pub matcher: Matcher,
    pub acceptance: Acceptance,
}

/// A lexicon whose terms are read as common words of the same strength, so that the network
/// negates and weighs them as it does those.
#[derive(Clone)]
pub(crate) struct Overlay {
    pub matcher: Matcher,
    /// The score that stands for the strongest feeling.
    full: f64,
}

impl Model {
    /// A model that goes by a lexicon alone (Pak 2012, section 6.4.2). It reads text, and tells
    /// languages apart, as this one does, and has none of its knowledge of sentiment.
    pub fn of_lexicon(&self, lexicon: impl Into<Arc<Lexicon>>) -> Self {
        let lexicon = lexicon.into();
        let card = Card {
            name: "lexicon".to_owned(),
            description: format!(
                "Labels a text by whether the mean score of its terms is above {}.",
                lexicon.threshold
            ),
            limits: "It knows only its terms, and its confidence is not calibrated.".to_owned(),
            sources: Vec::new(),
            training: None,
        };
        let (classes, usual) = (self.classes_of(&lexicon), self.builtin_acceptance());
        let lenience = if classes[self.settings.languages.len()..].contains(&true) { LENIENCE } else { 0.0 };
        let acceptance = Acceptance { classes, scripts: !0, margin: usual.margin + lenience, ..usual };
        let judge = Some(Judge { matcher: Matcher::new(&self.text, lexicon), acceptance });
        Self { card, judge, ..self.bare() }
    }

    /// The same model, but reading a lexicon's terms as the lexicon says.
    pub fn with_overlay(&self, lexicon: impl Into<Arc<Lexicon>>) -> Result<Self, OverlayError> {
        let applies = self.network.is_some() && self.labels.polarity().is_some();
        let overlay = applies.then(|| Overlay::new(Matcher::new(&self.text, lexicon.into()))).ok_or(OverlayError)?;
        Ok(Self { overlay: Some(overlay), ..self.clone() })
    }

    /// The lexicon that it is, or that corrects it.
    pub fn lexicon(&self) -> Option<&Lexicon> {
        let matcher = self.judge.as_ref().map(|own| &own.matcher).or(self.overlay.as_ref().map(|own| &own.matcher));
        matcher.map(Matcher::lexicon)
    }

    /// The classes of a lexicon's languages; all of them if it is too small to tell.
    fn classes_of(&self, lexicon: &Lexicon) -> [bool; LANGUAGE_CLASSES] {
        let (mut reader, mut counts) = (WordReader::new(self), [0; LANGUAGE_CLASSES]);
        let samples = lexicon.entries.chunks_exact(TERMS_A_SAMPLE);
        for sample in samples.clone().step_by(samples.len() / MOST_SAMPLES + 1) {
            let terms = sample.iter().map(|entry| entry.term.as_str()).filter(|term| !term.ends_with('*'));
            reader.read(&Vec::from_iter(terms).join(", "));
            reader.evidence.iter().filter_map(|own| own.best(|_| true)).for_each(|class| counts[class] += 1);
        }
        let total: usize = counts.iter().sum();
        counts.map(|count| total < FEWEST_SAMPLES || count * RAREST_LANGUAGE >= total)
    }
}

impl Judge {
    pub fn load(sections: &Sections, text: &TextTables) -> Result<Option<Self>, FormatError> {
        let whole = |matcher| Ok(Self { matcher, acceptance: sections.json("judge.languages")? });
        Matcher::load(sections, "judge.lexicon", text)?.map(whole).transpose()
    }

    pub fn store(&self, sections: &mut Sections) {
        self.matcher.store(sections, "judge.lexicon");
        sections.set_json("judge.languages", &self.acceptance);
    }

    /// What a term adds to a text's total, in strong words.
    #[inline]
    pub fn pull(&self, hit: &Hit) -> f64 {
        (hit.value - self.matcher.lexicon().threshold) / self.matcher.strong()
    }

    #[inline]
    pub fn decide(&self, doc: &Doc, tokens: Range<usize>, matches: &mut Matches) -> Decision {
        self.matcher.find(doc, tokens, matches);
        let total: f64 = matches.hits().iter().map(|hit| self.pull(hit)).sum();
        let score = total / (total * total + matches.hits().len().max(1) as f64).sqrt();
        // Terms that cancel may leave a rounding error.
        let label = if score.abs() < 1e-9 { 1 } else { 2 * usize::from(score > 0.0) };
        Decision { labels: LabelSet::of(label), score: Some(score), confidence: (1.0 + score.abs()) / 2.0 }
    }
}

impl Overlay {
    pub fn new(matcher: Matcher) -> Self {
        Self { full: matcher.lexicon().size_at(1.0).max(1.0), matcher }
    }

    /// Replaces `hits` with the terms of each field. Negators and contrasts are left to the network.
    pub fn find(&self, fields: &Fields, matches: &mut Matches, hits: &mut Vec<Hit>) {
        hits.clear();
        for tokens in fields.tokens() {
            self.matcher.find(fields.doc(), tokens.clone(), matches);
            hits.extend(
                matches.hits().iter().filter(|hit| !matches!(hit.role, Some(Role::Negator | Role::Contrast))).cloned(),
            );
        }
    }

    /// Makes each term one token, its stand-in, and leaves that as the hit's.
    pub fn apply(&self, fields: &mut Fields, hits: &mut [Hit]) {
        let (grammar, language) = (self.matcher.grammar(), fields.doc().language());
        let steps = |score: f64| {
            let cuts = [FAINTEST, STRONG_SHARE * self.full].into_iter().filter(|&cut| score.abs() >= cut);
            cuts.count() as i8 * score.signum() as i8
        };
        fields.respell(hits.iter_mut().map(|hit| (&mut hit.tokens, grammar.stand_in(language, steps(hit.score)))));
    }
}
