//! A model, and scoring with it.

mod analyzer;
mod card;
mod encoding;
mod escalation;
mod facet;
mod file;
mod lexical;
mod prediction;
mod reading;
mod ruling;
mod scorer;
mod settings;
mod spans;
mod trained;
mod words;

use std::{fmt, path::Path, sync::Arc};

pub use analyzer::{Analyzer, UnsupportedLanguage};
pub(crate) use analyzer::{LANGUAGE_TOKENS, Syntax};
pub use card::{Card, Choice, Source, StrongTerm, Terms, Training};
use encoding::Encoding;
use escalation::Escalation;
pub use escalation::EscalationError;
pub use lexical::OverlayError;
use lexical::{Judge, Overlay};
pub use prediction::{Evidence, Prediction, RuleMatch, Sentence, Sentiment, Span, Status};
pub use reading::{Reading, Words};
pub(crate) use ruling::Ruling;
pub(crate) use scorer::{Scorer, among};
pub use settings::{NetworkSettings, Scoring};
pub(crate) use spans::Spanner;
pub(crate) use trained::{Head, Trained};
pub use words::WordReader;

use crate::{
    features::{Acceptance, LANGUAGE_CLASSES, Language, LanguageEvidence, LanguageScorer, Parsers, Vocabulary},
    labels::Labels,
    lexicon::Lexicon,
    network::Network,
    normalize::Normalizer,
    recipe::Recipe,
    storage::{KeyFilter, OpenError},
    syntax::Parser,
    text::TextTables,
};

/// Everything needed to score text: a network, linear weights that were trained on a user's rows
/// and may draw on one, or a lexicon. It is immutable: share one between threads, and give each thread an [`Analyzer`].
#[derive(Clone)]
pub struct Model {
    pub(crate) card: Card,
    pub(crate) labels: Labels,
    pub(crate) settings: NetworkSettings,
    pub(crate) text: TextTables,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) languages: LanguageScorer,
    pub(crate) network: Option<Network>,
    /// The fingerprints of the texts that the network was trained on.
    pub(crate) network_texts: Option<KeyFilter>,
    pub(crate) trained: Option<Trained>,
    judge: Option<Judge>,
    overlay: Option<Overlay>,
    pub(crate) ruling: Option<Ruling>,
    escalation: Option<Escalation>,
    pub(crate) parsers: Parsers,
    lender: Lender,
}

/// What a model lends to those that are trained from it, and to reports.
#[derive(Clone, Copy)]
pub struct Lender {
    /// A parser.
    pub parser: fn(Language) -> Option<&'static Arc<Parser>>,
    /// A normaliser.
    pub normalizer: fn(Language) -> Option<Arc<Normalizer>>,
    /// A lexicon.
    pub lexicon: fn(Language) -> Option<Arc<Lexicon>>,
    /// Its sibling for emotions.
    pub emotions: fn() -> Option<&'static Model>,
    /// Its sibling for the sentiment towards a target.
    pub targets: fn() -> Option<&'static Model>,
}

const LENDS_NOTHING: Lender =
    Lender { parser: |_| None, normalizer: |_| None, lexicon: |_| None, emotions: || None, targets: || None };

impl Model {
    /// Puts together a network and the parts that were made for its vocabulary.
    pub fn new(
        card: Card,
        settings: NetworkSettings,
        text: TextTables,
        vocabulary: Vocabulary,
        languages: LanguageScorer,
        network: Network,
    ) -> Self {
        let (labels, network, network_texts) = (Labels::polarities(), Some(network), None);
        Self {
            card,
            labels,
            settings,
            text,
            vocabulary,
            languages,
            network,
            network_texts,
            trained: None,
            judge: None,
            overlay: None,
            ruling: None,
            escalation: None,
            parsers: Parsers::default(),
            lender: LENDS_NOTHING,
        }
    }

    /// One that reads text as this does, and knows nothing else.
    fn bare(&self) -> Self {
        let (labels, parsers) = (Labels::polarities(), Parsers::default());
        Self {
            labels,
            parsers,
            network: None,
            network_texts: None,
            trained: None,
            judge: None,
            overlay: None,
            ruling: None,
            escalation: None,
            ..self.clone()
        }
    }

    /// What it lends.
    pub fn lender(&self) -> &Lender {
        &self.lender
    }

    /// Whether it scores the sentiment towards a target, and so no text without one.
    #[inline]
    pub fn needs_target(&self) -> bool {
        self.network.as_ref().is_some_and(Network::is_aimed) || self.recipe().is_some_and(|recipe| recipe.target)
    }

    /// Whether its features or its rules need lemmas, tags or dependencies.
    pub fn needs_parse(&self) -> bool {
        self.recipe().is_some_and(Recipe::needs_parse) || self.rules().is_some_and(|rules| rules.needs_parse())
    }

    /// Gives its network the [`fingerprint`](crate::features::fingerprint)s of the texts that it was trained on.
    pub fn remembering(self, texts: KeyFilter) -> Self {
        Self { network_texts: Some(texts), ..self }
    }

    /// Gives it the parsers, normalisers and lexicons that a recipe may need, when it is trained from. They are not saved with it.
    pub fn lending(self, lender: Lender) -> Self {
        Self { lender, ..self }
    }

    /// The parser that it lends for a language.
    pub fn lent_parser(&self, language: Language) -> Option<Arc<Parser>> {
        (self.lender.parser)(language).cloned()
    }

    /// The parser that it lends for the language that `name` is, or else the one in that file.
    pub fn named_parser(&self, name: impl AsRef<Path>) -> Result<Arc<Parser>, OpenError> {
        let lent = name.as_ref().to_str().and_then(|own| self.lent_parser(own.parse().ok()?));
        lent.map_or_else(|| Parser::open(name).map(Arc::new), Ok)
    }

    /// The same for a normaliser.
    pub fn named_normalizer(&self, name: impl AsRef<Path>) -> Result<Arc<Normalizer>, OpenError> {
        let lent = name.as_ref().to_str().and_then(|own| self.lent_normalizer(own.parse().ok()?));
        lent.map_or_else(|| Normalizer::open(name).map(Arc::new), Ok)
    }

    pub(crate) fn lent_normalizer(&self, language: Language) -> Option<Arc<Normalizer>> {
        (self.lender.normalizer)(language)
    }

    /// The normalisers inside a trained model.
    pub fn normalizers(&self) -> impl Iterator<Item = &Normalizer> {
        self.trained.iter().flat_map(|trained| &trained.normalizers.0).map(|(_, own)| &**own)
    }

    pub(crate) fn lent_lexicon(&self, language: Language) -> Option<Arc<Lexicon>> {
        (self.lender.lexicon)(language)
    }

    /// The parsers inside it. One that [needs a parse](Self::needs_parse) but
    /// that has none scores only texts that come with theirs.
    pub fn parsers(&self) -> impl Iterator<Item = &Parser> {
        self.parsers.0.iter().map(|(_, parser)| &**parser)
    }

    /// What it is and where it came from.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// What it predicts.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The settings of its network; or for a trained model, of the one that it started from.
    pub fn settings(&self) -> &NetworkSettings {
        &self.settings
    }

    /// The recipe of a trained model, with every default spelt out.
    pub fn recipe(&self) -> Option<&Recipe> {
        self.trained.as_ref().map(|trained| &trained.recipe)
    }

    /// The columns that a trained model read, in the order in which it takes them.
    pub fn fields(&self) -> &[String] {
        self.trained.as_ref().map_or(&[], |trained| &trained.head.fields)
    }

    /// The tables with which it tokenises.
    pub fn text_tables(&self) -> &TextTables {
        &self.text
    }

    /// How many words and symbols it knows, or for a trained model or a lexicon how many terms.
    pub fn term_count(&self) -> usize {
        match (&self.trained, &self.judge) {
            (Some(trained), _) => trained.linears().map(|own| own.len()).sum(),
            (_, Some(judge)) => judge.matcher.lexicon().entries.len(),
            _ => self.vocabulary.id_count() - Vocabulary::RESERVED,
        }
    }

    /// The languages that it scores and has a code for.
    pub fn languages(&self) -> Vec<Language> {
        let built_in =
            self.settings.languages.iter().zip(self.acceptance().classes).filter(|&(_, is)| is).map(|(&own, _)| own);
        self.named_language().map_or_else(|| built_in.collect(), |named| vec![named])
    }

    /// The language that its recipe names, if that is not built in.
    pub(crate) fn named_language(&self) -> Option<Language> {
        self.recipe()?.language.filter(|own| !self.settings.languages.contains(own))
    }

    /// Whether it was trained on, and so scores, languages that it cannot tell apart.
    pub fn scores_other_languages(&self) -> bool {
        self.acceptance().classes[self.settings.languages.len()..].contains(&true)
    }

    /// The class of a text's language; `None` if it is refused. Its script matters only if that is not built in.
    #[inline]
    pub(crate) fn judge(
        &self,
        evidence: &LanguageEvidence,
        acceptance: &Acceptance,
        script: impl FnOnce() -> u64,
    ) -> Option<usize> {
        let is_known = |&class: &usize| class < self.settings.languages.len() || script() & !acceptance.scripts == 0;
        evidence.judge(acceptance).filter(is_known)
    }

    /// A text's language, if it is a built-in one.
    #[inline]
    pub(crate) fn builtin_language(&self, evidence: Option<&LanguageEvidence>) -> Option<Language> {
        self.settings.languages.get(evidence?.judge(&self.builtin_acceptance())?).copied()
    }

    #[inline]
    pub(crate) fn acceptance(&self) -> Acceptance {
        match (&self.trained, &self.judge) {
            (Some(trained), _) => trained.head.acceptance,
            (_, Some(judge)) => judge.acceptance,
            // Rules name their own words, in whatever language.
            _ if self.network.is_none() => {
                Acceptance { classes: [true; LANGUAGE_CLASSES], scripts: !0, ..self.builtin_acceptance() }
            }
            _ => self.builtin_acceptance(),
        }
    }

    #[inline]
    fn builtin_acceptance(&self) -> Acceptance {
        let NetworkSettings { languages, scoring, .. } = &self.settings;
        Acceptance {
            classes: std::array::from_fn(|class| class < languages.len()),
            margin: scoring.refusal_margin,
            brevity_margin: scoring.brevity_margin,
            scripts: 0,
        }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Model").field("name", &self.card.name).finish_non_exhaustive()
    }
}
