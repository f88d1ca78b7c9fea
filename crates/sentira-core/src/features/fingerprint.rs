use crate::{
    storage::Key,
    text::{Doc, Kind},
};

/// What two copies of a text share, whatever their case, spacing, punctuation, handles and links,
/// and whether or not one is a retweet. A text with no letter or digit goes by its symbols.
pub fn fingerprint(doc: &Doc) -> Key {
    let words = doc.tokens().iter().filter(|token| !matches!(token.kind, Kind::Symbol | Kind::Emoji));
    let mut letters = Vec::new();
    for form in words.map(|token| doc.form(token)).skip_while(|&form| form == b"rt") {
        letters.extend(form.iter().filter(|byte| !byte.is_ascii_punctuation()));
    }
    if letters.is_empty() {
        doc.tokens().iter().for_each(|token| letters.extend(doc.form(token)));
    }
    Key::new(0, &letters)
}
