//! Sentira's built-in model files, embedded in the program. Each has a feature of its own.
//!
//! The crate's licence covers its code. Each model's card (`sentira info`) credits the sources
//! that it was derived from, with their terms.

#[allow(unused_macros)]
macro_rules! embedded {
    ($name:literal) => {{
        /// Model files are read in place, which needs their sections on cache lines.
        #[repr(C, align(64))]
        struct Aligned<Bytes: ?Sized>(Bytes);

        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!("../models/", $name)));
        &FILE.0
    }};
}

/// The sentiment model for English, Spanish, French, Russian and Chinese.
#[cfg(feature = "multilingual")]
pub static MULTILINGUAL: &[u8] = embedded!("multilingual.sentira");

/// What the model of emotions does not share with that one, if its feature is on.
pub static EMOTIONS: Option<&[u8]> = cfg_select! {
    feature = "emotions" => Some(embedded!("emotions.facet")),
    _ => None,
};

/// The same for the model of targets.
pub static TARGETS: Option<&[u8]> = cfg_select! {
    feature = "targets" => Some(embedded!("targets.facet")),
    _ => None,
};

/// Each parser whose feature is on, with its language.
pub static PARSERS: &[(&str, &[u8])] = &[
    #[cfg(feature = "parser-en")]
    ("en", embedded!("en.parser")),
    #[cfg(feature = "parser-es")]
    ("es", embedded!("es.parser")),
    #[cfg(feature = "parser-fr")]
    ("fr", embedded!("fr.parser")),
    #[cfg(feature = "parser-ru")]
    ("ru", embedded!("ru.parser")),
    #[cfg(feature = "parser-zh")]
    ("zh", embedded!("zh.parser")),
];

/// Each normaliser whose feature is on, with its language.
pub static NORMALIZERS: &[(&str, &[u8])] = &[
    #[cfg(feature = "normalizer-en")]
    ("en", embedded!("en.normalizer")),
    #[cfg(feature = "normalizer-es")]
    ("es", embedded!("es.normalizer")),
];

/// Each lexicon as TSV, with its language, if their feature is on.
pub static LEXICONS: &[(&str, &str)] = &[
    #[cfg(feature = "lexicons")]
    ("en", include_str!("../lexicons/en.tsv")),
    #[cfg(feature = "lexicons")]
    ("es", include_str!("../lexicons/es.tsv")),
    #[cfg(feature = "lexicons")]
    ("fr", include_str!("../lexicons/fr.tsv")),
    #[cfg(feature = "lexicons")]
    ("ru", include_str!("../lexicons/ru.tsv")),
    #[cfg(feature = "lexicons")]
    ("zh", include_str!("../lexicons/zh.tsv")),
];

/// What the lexicons were derived from.
pub static LEXICON_CREDITS: &str = include_str!("../lexicons/credits.txt");
