use crate::{
    storage::Key,
    text::{Doc, Kind},
};

/// What two copies of a text share, whatever their case, spacing, punctuation, handles, links
/// and reference numbers,
/// and whether or not one is a retweet. A text of nothing but symbols goes by those.
pub fn fingerprint(doc: &Doc) -> Key {
    let words = doc.tokens().iter().filter(|token| token.kind != Kind::Symbol);
    let mut letters = Vec::new();
    for form in words.map(|token| doc.form(token)).skip_while(|&form| form == b"rt").filter(|form| !is_reference(form))
    {
        letters.extend(form.iter().filter(|byte| !b"'.,:".contains(byte)));
    }
    if letters.is_empty() {
        doc.tokens().iter().for_each(|token| letters.extend(doc.form(token)));
    }
    Key::new(0, &letters)
}

fn is_reference(form: &[u8]) -> bool {
    form.iter().filter(|byte| byte.is_ascii_digit()).count() >= 4
}
