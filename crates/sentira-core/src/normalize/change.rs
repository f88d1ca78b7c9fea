use std::ops::Range;

use compact_str::CompactString;

/// One part of a text, and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Where it is in the text as typed.
    pub bytes: Range<usize>,
    /// One word or several.
    pub replacement: CompactString,
    /// What was amiss.
    pub reason: Reason,
}

/// Why a word was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// An abbreviation or a colloquial form.
    Informal,
    /// Repeated letters.
    Repeats,
    /// A missing or wrong accent or apostrophe.
    Accent,
    /// Any other misspelling.
    Spelling,
    /// Words run together.
    Split,
    /// Laughter, or another interjection.
    Interjection,
    /// A shouted run, or a name with no capital.
    Capitals,
    /// A link.
    Link,
}

impl Reason {
    /// Its name in output.
    pub fn as_str(self) -> &'static str {
        ["informal", "repeats", "accent", "spelling", "split", "interjection", "capitals", "link"][self as usize]
    }
}

/// Appends `text` with its changes made.
pub fn apply(text: &str, changes: &[Change], out: &mut String) {
    let mut done = 0;
    for Change { bytes, replacement, .. } in changes {
        out.extend([&text[done..bytes.start], replacement]);
        done = bytes.end;
    }
    out.push_str(&text[done..]);
}
