//! Fast, explained, offline sentiment analysis for English, Spanish, French, Russian and Chinese.
//!
//! ```
//! let prediction = sentira::analyze("¡Me encanta este sitio!");
//! assert_eq!(prediction.label(), Some(sentira::Label::Positive));
//! assert_eq!(prediction.language.unwrap().as_str(), "es");
//! ```
//!
//! A text that cannot be scored says why, and is never called neutral:
//!
//! ```
//! use sentira::Status;
//!
//! assert_eq!(sentira::analyze("  ").status, Status::Empty);
//! assert_eq!(sentira::analyze("Das Essen war leider kalt.").status, Status::UnsupportedLanguage);
//! ```
//!
//! # Explanations and sentences
//!
//! An [`Analyzer`] reads a text once and then answers questions about it.
//!
//! ```
//! use sentira::{Analyzer, Label};
//!
//! let mut analyzer = Analyzer::new(sentira::builtin());
//! let mut reading = analyzer.read("The view was lovely. The bed was awful!");
//!
//! let total: f64 = reading.evidence().iter().map(|word| word.contribution).sum();
//! assert!((total - reading.prediction().score().unwrap()).abs() < 1e-9);
//!
//! let sentences = reading.sentences();
//! assert_eq!(sentences[1].span.text, "The bed was awful!");
//! assert_eq!(sentences[1].prediction.label(), Some(Label::Negative));
//! ```
//!
//! # Threads and model files
//!
//! A [`Model`] is shared, and each thread has its own analyser. No text's result depends on another's.
//!
//! ```
//! use sentira::Analyzer;
//!
//! // Or `sentira::Model::open("my.sentira")?`.
//! let model = sentira::builtin();
//! let texts = ["Отличный фильм", "Quel ennui", "服务很好", "What a mess"];
//! let scores: Vec<_> = std::thread::scope(|scope| {
//!     let score_all = |part: &[&str]| {
//!         let mut analyzer = Analyzer::new(model);
//!         part.iter().map(|text| analyzer.analyze(text).score()).collect::<Vec<_>>()
//!     };
//!     let workers: Vec<_> = texts.chunks(2).map(|part| scope.spawn(move || score_all(part))).collect();
//!     workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
//! });
//! assert_eq!(scores, texts.map(|text| sentira::analyze(text).score()));
//! ```

use std::{cell::RefCell, sync::LazyLock};

pub use sentira_core::{
    model::{
        Analyzer, Card, Evidence, Label, Language, Model, OpenError, Prediction, Reading, Recipe, Sentence, Sentiment,
        Source, Span, Status, Terms, UnsupportedLanguage,
    },
    storage::FormatError,
    text::MAX_TEXT_BYTES,
};

/// The built-in model. It is part of the program, and is checked on first use.
pub fn builtin() -> &'static Model {
    static MODEL: LazyLock<Model> =
        LazyLock::new(|| Model::from_static(sentira_models::MULTILINGUAL).expect("the built-in model is sound"));
    &MODEL
}

/// Scores a text with the built-in model. Each thread keeps an [`Analyzer`] for this, so calling
/// it in a loop is as fast as holding one.
pub fn analyze(text: &str) -> Prediction {
    thread_local! {
        static ANALYZER: RefCell<Analyzer<'static>> = RefCell::new(Analyzer::new(builtin()));
    }
    ANALYZER.with_borrow_mut(|analyzer| analyzer.analyze(text))
}
