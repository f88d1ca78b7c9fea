//! Compares spellings letter by letter, in any alphabet.

use unicode_normalization::char::decompose_canonical;

/// A letter without its accent.
#[inline]
pub fn plain(letter: char) -> char {
    let mut first = letter.is_ascii().then_some(letter);
    if first.is_none() {
        decompose_canonical(letter, |part| _ = first.get_or_insert(part));
    }
    first.unwrap_or(letter)
}

/// Writes the *outline* of some small letters: no accents, apostrophes or repeats.
#[inline]
pub fn outline(letters: impl Iterator<Item = char>, out: &mut String) {
    out.clear();
    let mut last = ' ';
    for letter in letters.filter(|&letter| letter != '\'').map(plain) {
        if letter != last {
            out.push(letter);
        }
        last = letter;
    }
}

pub fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'а' | 'е' | 'и' | 'о' | 'у' | 'ы' | 'э' | 'ю' | 'я')
}

/// Whether their keys are side by side, on the usual Latin and Russian keyboards.
pub fn are_adjacent(first: char, second: char) -> bool {
    const ROWS: &str = "qwertyuiop asdfghjkl zxcvbnm йцукенгшщзхъ фывапролджэ ячсмитьбю";
    ROWS.chars().zip(ROWS.chars().skip(1)).any(|keys| keys == (first, second) || keys == (second, first))
}

/// Writes an outline's first letter and its other consonants, as people abbreviate.
pub fn skeleton(outline: &str, out: &mut String) {
    out.clear();
    out.extend(outline.char_indices().filter(|&(at, letter)| at == 0 || !is_vowel(letter)).map(|(_, letter)| letter));
}

pub fn is_subsequence(short: &str, long: &str) -> bool {
    let mut letters = long.chars().flat_map(char::to_lowercase).map(plain);
    short.chars().all(|letter| letters.any(|own| own == letter))
}

/// What a word has beyond its outline. Each letter has one bit of each set.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks {
    pub accents: u64,
    pub doubles: u64,
    pub triples: u64,
    pub has_apostrophe: bool,
}

impl Marks {
    pub fn of(word: &str) -> Self {
        let (mut marks, mut last) = (Self::default(), [' '; 2]);
        for letter in word.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)) {
            let bare = plain(letter);
            marks.has_apostrophe |= letter == '\'';
            marks.accents |= if bare == letter { 0 } else { bit(letter) };
            marks.doubles |= if bare == last[1] { bit(bare) } else { 0 };
            marks.triples |= if [bare; 2] == last { bit(bare) } else { 0 };
            last = [last[1], bare];
        }
        marks
    }
}

pub fn bit(letter: char) -> u64 {
    1 << (letter as u32 % 64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_word_share_an_outline() {
        let of = |word: &str| {
            let mut out = String::new();
            outline(word.chars(), &mut out);
            out
        };
        assert_eq!([of("mañanaaá"), of("don't"), of("žluťoučký"), of("ещёё")], ["manana", "dont", "zlutoucky", "еще"]);
        assert!(is_subsequence("mnn", "Mañana") && !is_subsequence("mnm", "mañana"));
    }
}
