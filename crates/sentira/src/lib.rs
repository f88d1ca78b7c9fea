//! Fast, explained, offline sentiment analysis for English, Spanish, French, Russian and Chinese.
//!
//! ```
//! let prediction = sentira::analyze("¡Me encanta este sitio!");
//! assert_eq!(prediction.label(), Some("positive"));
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
//! use sentira::Analyzer;
//!
//! let mut analyzer = Analyzer::new(sentira::builtin());
//! let mut reading = analyzer.read("The view was lovely. The bed was awful!");
//!
//! let total: f64 = reading.evidence().iter().map(|word| word.contribution).sum();
//! assert!((total - reading.prediction().score().unwrap()).abs() < 1e-9);
//!
//! let sentences = reading.sentences();
//! assert_eq!(sentences[1].span.text, "The bed was awful!");
//! assert_eq!(sentences[1].prediction.label(), Some("negative"));
//! ```
//!
//! # Emotions, targets and opinions
//!
//! ```
//! use sentira::{Analyzer, Focus, opinions::OpinionReader};
//!
//! let felt = Analyzer::new(sentira::emotions()).analyze("I am so scared of tomorrow").sentiment.unwrap();
//! assert_eq!(Vec::from_iter(felt.labels()), ["fear"]);
//!
//! let text = ["The screen is great but the battery dies fast"];
//! let mut analyzer = Analyzer::new(sentira::targets());
//! let towards = analyzer.read_in(&text, &Focus::Phrase("screen".into()).into()).prediction();
//! assert_eq!(towards.label(), Some("positive"));
//!
//! let opinions = OpinionReader::new(sentira::builtin(), None).unwrap().read(&text);
//! assert_eq!(opinions.all[1].topic.as_deref(), Some("battery"));
//! assert_eq!(opinions.whole(None).polarity.as_str(), "mixed");
//! ```
//!
//! # Rules
//!
//! ```
//! let rules = "refund: <want> ..3 money back".parse()?;
//! let model = sentira::builtin().of_rules(rules, &Default::default())?;
//! assert_eq!(sentira::Analyzer::new(&model).analyze("She wanted her money back").label(), Some("refund"));
//! # Ok::<(), sentira::RuleError>(())
//! ```
//!
//! # Training
//!
//! [`train`] makes a model from labelled rows, and measures it on rows that it had not seen.
//!
//! ```
//! use sentira::{Analyzer, Column, Dataset};
//!
//! let things = ["parcel", "order", "refund", "invoice", "reply", "table", "sofa", "lamp"];
//! let late = things.map(|thing| (format!("still waiting for my {thing}"), "chase"));
//! let done = things.map(|thing| (format!("the {thing} came today"), "close"));
//! let (texts, labels): (Vec<_>, Vec<_>) = late.into_iter().chain(done).unzip();
//!
//! let recipe = sentira::recipe("default").unwrap();
//! let dataset = Dataset::new(vec![Column::new("text", texts)], &labels, recipe.label_options())?;
//! let (model, assessment) = sentira::train(&dataset, &recipe)?;
//!
//! assert!(assessment.report.measures.accuracy > assessment.majority.accuracy);
//! assert_eq!(Analyzer::new(&model).analyze("Waiting for a chair").label(), Some("chase"));
//! // `std::fs::write("my.sentira", model.to_bytes())?` saves it.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`evaluate`] measures a model, and [`experiment`] has cross-validation, the domain table and the
//! audit. They run on rayon's current thread pool, and give the same numbers on any.
//!
//! # Reports
//!
//! [`report()`] says how people feel, about what, and what changed.
//!
//! ```
//! use sentira::{Column, report::{Options, Rows}};
//!
//! let texts = ["The battery died, awful.", "Terrible: my battery died!", "Lovely screen", "I love the bright screen"];
//! let rows = Rows { texts: vec![Column::new("text", texts.repeat(3))], ..Rows::default() };
//! let report = sentira::report(sentira::builtin(), &rows, &Options::default())?;
//!
//! assert_eq!(report.themes[0].phrases[0].text, "battery died");
//! assert!(report.to_html().contains("<mark>battery died</mark>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`lexicon`] corrects a model with your own terms, and with [`corpus`] and [`counts`] makes one from raw posts.
//! [`normalize`] mends their spelling.
//!
//! # Syntax
//!
//! ```
//! use sentira::syntax::Parsing;
//!
//! let mut parsing = Parsing::new(sentira::parser("en".parse().unwrap()).unwrap());
//! let sentences = parsing.parse("I didn't like the endings.");
//! let endings = &sentences[0].words[5];
//!
//! assert_eq!((endings.lemma.as_str(), endings.relation.as_str(), endings.head), ("ending", "obj", Some(4)));
//! assert!(sentences[0].to_string().contains("2-3\tdidn't"));
//! ```
//!
//! # Transformers
//!
//! With the feature `transformers`, a Hugging Face classifier is a [`Model`] like any other.
//!
//! ```no_run
//! # #[cfg(feature = "transformers")] {
//! use sentira::{Analyzer, transformer::Transformers};
//!
//! let name = "hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english";
//! let model = Transformers::default().classifier(sentira::builtin(), name)?;
//! let (mut analyzer, texts) = (Analyzer::new(&model), ["A joy to watch", "Two hours that I want back"]);
//! // It is quicker on many texts at once.
//! analyzer.preview(|own| texts.iter().for_each(|text| _ = own.analyze(text)));
//! assert_eq!(analyzer.analyze(texts[0]).label(), Some("POSITIVE"));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Model::escalating`] asks one only where a fast model is unsure, [`Recipe::with_encoder`] trains on its states,
//! and a [`Distiller`] teaches its answers to the built-in network.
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

mod embedded;
mod facets;
pub mod lexicon;
pub mod normalize;
mod parsers;
mod recipes;

use std::{cell::RefCell, sync::LazyLock};

#[cfg(feature = "emotions")]
pub use facets::emotions;
#[cfg(feature = "targets")]
pub use facets::targets;
pub use parsers::{parser, train_parser};
pub use recipes::{recipe, recipes};
pub use sentira_core::{
    dataset::{Column, Dataset, Groups},
    evaluate, experiment,
    features::{Encoder, Language},
    labels::{LabelError, LabelOptions, LabelSet, Labels, MAX_LABELS, Scale, Target, Task},
    model::{
        Analyzer, Card, Choice, EscalationError, Evidence, Model, OverlayError, Prediction, Reading, RuleMatch,
        Sentence, Sentiment, Source, Span, Status, StrongTerm, Terms, Training, UnsupportedLanguage, WordReader, Words,
    },
    opinions,
    recipe::{
        Balance, Classifier, FromLexicon, Learner, NamedEncoder, NamedLexicon, Negation, Recipe, RecipeError, Weight,
        nearest,
    },
    rules::{RuleError, Rules},
    stop::Stop,
    storage::{FormatError, MAX_FILE_BYTES, OpenError},
    syntax,
    text::{Context, Focus, Kind, MAX_TEXT_BYTES},
    train::{Distiller, EntityTerm, Split, TermStatistics, TrainError, Trainer, Vectorizer},
};
pub use sentira_report as report;
pub use sentira_resources::{ResourceError, corpus, counts};
#[cfg(feature = "transformers")]
pub use sentira_transformer as transformer;

/// The built-in model. It is part of the program, and is checked on first use.
pub fn builtin() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        let model = Model::from_static(sentira_models::MULTILINGUAL).expect("the built-in model is sound");
        model.lending(sentira_core::model::Lender {
            parser,
            normalizer: |language| normalize::builtin(language).cloned(),
            lexicon: |language| lexicon::builtin(language).cloned(),
            emotions: facets::lent_emotions,
            targets: facets::lent_targets,
        })
    });
    &MODEL
}

/// Scores a text with the built-in model. Each thread keeps an [`Analyzer`] for this, so calling
/// it in a loop is as fast as holding one.
pub fn analyze(text: &str) -> Prediction<'static> {
    thread_local! {
        static ANALYZER: RefCell<Analyzer<'static>> = RefCell::new(Analyzer::new(builtin()));
    }
    ANALYZER.with_borrow_mut(|analyzer| analyzer.analyze(text))
}

/// Trains a recipe on every row, starting from the built-in model. The assessment comes from rows
/// that neither training nor the choice of settings had seen when they were scored.
pub fn train(dataset: &Dataset, recipe: &Recipe) -> Result<(Model, experiment::Assessment), TrainError> {
    let (model, outcomes) = Trainer::new(builtin(), dataset, recipe)?.train();
    Ok((model, experiment::Assessment::new(builtin(), dataset, &outcomes)))
}

/// Scores the rows with a model, and reports on them.
pub fn report(
    model: &Model,
    rows: &report::Rows,
    options: &report::Options,
) -> Result<report::Report, report::ReportError> {
    report::Report::new(builtin(), model, rows, options)
}
