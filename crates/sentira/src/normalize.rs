//! Rewrites the spelling of posts as edited text has it.
//!
//! ```
//! use sentira::normalize::{Normalizing, builtin};
//!
//! let mut normalizing = Normalizing::new(builtin("es".parse().unwrap()).unwrap());
//! assert_eq!(normalizing.normalize("Holaaa @ana, tambien kiero ir"), "Hola @ana, también quiero ir");
//! assert_eq!(normalizing.changes("ya voi")[0].bytes, 3..6);
//! ```

use std::sync::Arc;

pub use sentira_core::normalize::*;
use sentira_core::text::Language;

use crate::embedded::Embedded;

/// The built-in normaliser of a language. It is part of the program, and is checked on first use.
pub fn builtin(language: Language) -> Option<&'static Arc<Normalizer>> {
    static ALL: Embedded<Normalizer> = Embedded::new(sentira_models::NORMALIZERS);
    ALL.get(language, Normalizer::from_static)
}

/// Learns a normaliser.
pub fn train(material: &Material) -> Result<Normalizer, NormalizerError> {
    Normalizer::train(crate::builtin().text_tables(), material)
}
