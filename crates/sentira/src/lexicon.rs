//! Lexicons: the built-in ones, and reading, building, translating and checking others.
//!
//! A lexicon corrects a model, labels texts by itself, or lends features to a [recipe](crate::Recipe::with_lexicon).
//!
//! ```
//! use sentira::{Analyzer, lexicon};
//!
//! let jargon = lexicon::read(sentira::builtin(), "sick\t1\nmid\t-0.5\n", None)?.lexicon;
//! let corrected = sentira::builtin().with_overlay(jargon)?;
//! let mut analyzer = Analyzer::new(&corrected);
//!
//! assert_eq!(analyzer.analyze("That solo was sick").label(), Some("positive"));
//! let evidence = analyzer.read("The album is mid").evidence();
//! assert_eq!(evidence.last().unwrap().entry.as_deref(), Some("mid"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! From raw posts to a classifier, with no labels and none of the built-in model's knowledge:
//!
//! ```
//! use sentira::{Analyzer, corpus::*, counts::*, lexicon};
//!
//! let (model, counting) = (sentira::builtin(), Counting::default());
//! let markers = Markers::new(model, &[Family::Western], Vec::new());
//! let (mut labeller, mut gatherer) = (Labeller::new(&markers), Gatherer::new(model, &counting));
//! let mut gathered = Gathered::default();
//! for post in ["zon :)", "wat een zon :-)", "zon vandaag :D", "regen :(", "weer regen :(", "regen vandaag :'("] {
//!     let post = labeller.label(post, false).unwrap();
//!     gatherer.add(&post.text, Polarity::NAMES[post.label as usize], &mut gathered);
//! }
//! let mut counts = Counts::new(counting);
//! counts.add(&gathered)?;
//!
//! let classifier = model.of_lexicon(lexicon::build(model, &counts, &Default::default())?);
//! assert_eq!(Analyzer::new(&classifier).analyze("Morgen regen").label(), Some("negative"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::{Arc, LazyLock, OnceLock};

use sentira_core::text::Language;
pub use sentira_models::LEXICON_CREDITS as CREDITS;
use sentira_models::LEXICONS;
pub use sentira_resources::lexicon::*;

/// The built-in lexicon of a language.
pub fn builtin(language: Language) -> Option<&'static Arc<Lexicon>> {
    static READ: LazyLock<Vec<OnceLock<Arc<Lexicon>>>> = LazyLock::new(|| vec![OnceLock::new(); LEXICONS.len()]);
    let index = LEXICONS.iter().position(|&(own, _)| own == language.as_str())?;
    let parse = || read(crate::builtin(), LEXICONS[index].1, None).expect("a built-in lexicon is sound").lexicon.into();
    Some(READ[index].get_or_init(parse))
}
