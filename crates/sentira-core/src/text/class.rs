//! The bits that describe a character. Punctuation and other symbols have none.

/// A letter of the Latin script.
pub const LATIN: u8 = 1;
/// A letter of the Cyrillic script.
pub const CYRILLIC: u8 = 2;
/// A letter of any other script but Han.
pub const OTHER_LETTER: u8 = 4;
/// A decimal digit.
pub const DIGIT: u8 = 8;
/// A letter that was typed as a capital.
pub const UPPER: u8 = 16;
/// White space or a control character.
pub const SPACE: u8 = 32;
/// A Chinese character.
pub const HAN: u8 = 64;
/// An emoji.
pub const EMOJI: u8 = 128;
/// Any letter of a script that puts spaces between words.
pub const LETTER: u8 = LATIN | CYRILLIC | OTHER_LETTER;
/// Anything that such a word is made of.
pub const WORD: u8 = LETTER | DIGIT;

/// Free of branches and tables, so that the compiler can apply it to 16 bytes at once.
#[inline(always)]
pub(super) fn of_ascii(byte: u8) -> u8 {
    let bit = |holds: bool, bit: u8| if holds { bit } else { 0 };
    bit(byte.is_ascii_alphabetic(), LATIN)
        | bit(byte.is_ascii_uppercase(), UPPER)
        | bit(byte.is_ascii_digit(), DIGIT)
        | bit(byte <= b' ', SPACE)
}

/// An ASCII character's normal form: lower case, and a backtick read as the apostrophe it stands in for.
#[inline(always)]
pub(super) fn fold_ascii(byte: u8) -> u8 {
    if byte == b'`' { b'\'' } else { byte.to_ascii_lowercase() }
}
