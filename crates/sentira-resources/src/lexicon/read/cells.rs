//! What a lexicon's cells say.

use sentira_core::{labels, syntax::Tag};

use crate::lexicon::STRONG;

/// A column's name, with no case, spaces or punctuation.
pub(in crate::lexicon) fn name_of(cell: &str) -> String {
    cell.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(in crate::lexicon) fn number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| {
        // Accountants write a negative number in brackets, or with its sign last.
        let size = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(cell.strip_suffix('-'));
        labels::plain_number(size.unwrap_or(cell)).map(|number| if size.is_some() { -number } else { number }).ok_or(())
    });
    parsed.ok().filter(|number: &f64| number.abs() < 1e12).map(|number| number + 0.0)
}

/// A number, or what a polarity's name stands for.
pub(super) fn score(cell: &str) -> Option<f64> {
    number(cell).or_else(|| match &*cell.to_lowercase() {
        "both" | "mixed" | "positive/negative" => Some(0.0),
        "+" | "weakpos" => Some(1.0),
        "-" | "weakneg" => Some(-1.0),
        // A lone "n" is as likely a noun.
        name if name.chars().count() < 2 => None,
        name => labels::polarity(name).map(|own| f64::from(own.signum()) * if own.abs() > 1 { STRONG } else { 1.0 }),
    })
}

pub(in crate::lexicon) fn tag(cell: &str) -> Option<Tag> {
    match &*cell.to_lowercase() {
        "a" | "adjective" | "jj" => Some(Tag::Adj),
        "r" | "adverb" | "rb" => Some(Tag::Adv),
        "n" | "nn" => Some(Tag::Noun),
        "v" | "vblex" | "vb" => Some(Tag::Verb),
        "prop" | "np" => Some(Tag::Propn),
        name => name.parse().ok(),
    }
}

/// Whether a review's cell accepts its row. An empty one does not.
pub(super) fn is_yes(cell: &str) -> Option<bool> {
    let is_among = |words: &str| words.split(' ').any(|word| word == cell.to_lowercase());
    let is_yes = is_among("yes y true 1 x ok keep sí si ja wahr sim oui vrai verdadero да истина 是 ✓ ✔");
    (is_yes || is_among(" no n false 0 drop nein falsch não non faux falso нет ложь 否")).then_some(is_yes)
}

/// Whether two cells are the halves of a number such as -0,5.
pub(super) fn is_cut_decimal(first: &str, second: &str) -> bool {
    ["0", "-0", "+0"].contains(&first) && !second.is_empty() && second.bytes().all(|byte| byte.is_ascii_digit())
}
