//! Mends words that mix scripts, such as "great" typed with a Cyrillic "е".

use std::ops::Range;

use super::{
    class::{CYRILLIC, DIGIT, LATIN},
    fold::Normal,
    tables::{Pattern, TextTables},
};

/// Appends the word in the one script that can spell all of it, or unchanged if neither can.
/// Where both can, the rest of the text decides.
pub(super) fn repair(
    tables: &TextTables,
    text: &Normal,
    word: Range<usize>,
    mostly_cyrillic: bool,
    form: &mut Vec<u8>,
) {
    let mut scripts = [(LATIN, Pattern::LatinLookalike), (CYRILLIC, Pattern::CyrillicLookalike)];
    if mostly_cyrillic {
        scripts.reverse();
    }
    let form_start = form.len();
    'scripts: for (script, lookalikes) in scripts {
        let mut at = word.start;
        while at < word.end {
            let letter = &text.bytes[at..text.char_end(at)];
            if text.is(at, script | DIGIT) || letter == b"'" {
                form.extend(letter);
            } else if let Some(twin) = tables.find(lookalikes, letter) {
                form.extend(twin.encode_utf8(&mut [0; 4]).bytes());
            } else {
                form.truncate(form_start);
                continue 'scripts;
            }
            at += letter.len();
        }
        return;
    }
    form.extend(&text.bytes[word]);
}
