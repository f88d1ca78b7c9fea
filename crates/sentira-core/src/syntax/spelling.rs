//! What the parser sees of a word: its folded form, its ends and its shape.

use compact_str::CompactString;

use crate::{
    storage::Key,
    text::{Doc, TextTables},
};

/// The form, the shape, five suffixes and three prefixes.
pub(super) const CLUES: usize = 10;
const SUFFIXES: usize = 5;
const LONGEST_WORD: usize = 200;

const HANDLE: &str = "@name";
const LINK: &str = "a.link";

/// Whether a folded form is a link's or a handle's.
pub(crate) fn is_address(form: &str) -> bool {
    [HANDLE, LINK].contains(&form)
}

/// A word's form as Sentira reads it: folded, and with one mark for every link and one for every handle.
pub(crate) fn folded(tables: &TextTables, typed: &str, doc: &mut Doc) -> CompactString {
    let typed = &typed[..typed.floor_char_boundary(LONGEST_WORD)];
    let is_plain = typed.len() < 4 && typed.bytes().all(|byte| byte.is_ascii_digit())
        || typed.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_plain {
        let mut form = CompactString::new(typed);
        form.make_ascii_lowercase();
        return form;
    }
    tables.tokenize(typed, doc);
    let mut form = CompactString::default();
    doc.tokens().iter().for_each(|token| form.push_str(&String::from_utf8_lossy(doc.form(token))));
    match () {
        _ if !form.is_empty() => form,
        _ if typed.starts_with('@') => HANDLE.into(),
        _ if typed.starts_with('<') => "<tag>".into(),
        _ if typed.contains(['.', '/']) => LINK.into(),
        _ => typed.to_lowercase().into(),
    }
}

/// Runs of capitals, small letters, digits and other letters; any other character stands for itself.
pub(super) fn shape(typed: &str) -> Key {
    let (mut shape, mut last) = (0u64, [0; 2]);
    for letter in typed.chars().take(LONGEST_WORD) {
        let class = match letter {
            'a'..='z' => b'x',
            'A'..='Z' => b'X',
            _ if letter.is_numeric() => b'9',
            _ if letter.is_ascii() => letter as u8,
            _ if letter.is_lowercase() => b'x',
            _ if letter.is_uppercase() => b'X',
            _ if letter.is_alphabetic() => b'h',
            _ => b'*',
        };
        // A run is told as one, or two or more; of digits and Chinese characters, up to four.
        let longest = if matches!(class, b'9' | b'h') { 4 } else { 2 };
        last = [class, if last[0] == class { last[1].saturating_add(1) } else { 1 }];
        if last[1] <= longest && shape >> 48 == 0 {
            shape = shape << 8 | u64::from(class);
        }
    }
    Key::of_number(shape)
}

/// The form's own key comes first, and the shape's second.
pub(super) fn clues(form: &str, typed: &str) -> [Key; CLUES] {
    let mut clues = [Key::new(0, form.as_bytes()); CLUES];
    if form == HANDLE {
        // Treebanks have few handles, so one is read as a name that is not known.
        return std::array::from_fn(|index| if index == 1 { shape("Name") } else { Key::default() });
    }
    clues[1] = shape(typed);
    let mut starts = form.char_indices().rev().map(|(start, _)| start);
    let mut ends = form.char_indices().map(|(start, letter)| start + letter.len_utf8());
    for (index, clue) in clues.iter_mut().enumerate().skip(2) {
        let part = if index < 2 + SUFFIXES {
            starts.next().map(|start| &form[start..])
        } else {
            ends.next().map(|end| &form[..end])
        };
        *clue = Key::new(index as u8, part.unwrap_or_default().as_bytes());
    }
    // A Chinese word is short, and its characters mean much the same wherever they stand.
    if form.starts_with(|letter| ('\u{3400}'..='\u{9fff}').contains(&letter)) {
        for (place, letter) in [4, 5, 6, 9].into_iter().zip(form.chars()) {
            clues[place] = Key::of_number(letter.into()).offset(1);
        }
    }
    clues
}
