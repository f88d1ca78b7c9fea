//! Sentira's built-in model files, embedded in the program. Each has a feature of its own.
//!
//! The crate's licence covers its code. Each model's card (`sentira info`) credits the sources
//! that it was derived from, with their terms.

/// The sentiment model for English, Spanish, French, Russian and Chinese.
#[cfg(feature = "multilingual")]
pub static MULTILINGUAL: &[u8] = {
    /// Model files are read in place, which needs their sections on cache lines.
    #[repr(C, align(64))]
    struct Aligned<Bytes: ?Sized>(Bytes);

    static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("../models/multilingual.sentira"));
    &FILE.0
};
