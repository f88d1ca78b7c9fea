//! Reads a label as people write it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// What spreadsheets and data frames write for "no value".
const MISSING: [&str; 8] = ["", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"];

/// What may follow a rating, in the order in which it is taken off.
const UNITS: [&str; 13] = [
    "stars",
    "star",
    "estrellas",
    "estrella",
    "étoiles",
    "étoile",
    "星",
    "%",
    "/5",
    "/10",
    "/100",
    "outof5",
    "outof10",
];

/// What two spellings of one label share.
pub fn identity(label: &str) -> String {
    let label = &*single(label);
    match number(label) {
        Some(number) => number.to_string(),
        None => {
            let name = folded(label);
            super::POLARITIES.into_iter().find(|full| full[..3] == name).map_or(name, str::to_owned)
        }
    }
}

/// A name with no regard to case, spaces, Unicode form or a closing full stop.
pub(crate) fn folded(name: &str) -> String {
    let mut folded: String =
        name.nfkc().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect();
    folded.truncate(folded.strip_suffix(['.', '。']).filter(|rest| !rest.is_empty()).map_or(folded.len(), str::len));
    folded
}

/// A label without the brackets of a list of one.
pub(super) fn single(label: &str) -> Cow<'_, str> {
    list(label).and_then(|items| <[String; 1]>::try_from(items).ok()).map_or(label.into(), |[only]| only.into())
}

/// Whether a cell holds no label.
pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell.trim()))
}

/// The number that a label is, with a decimal point or a decimal comma.
pub fn plain_number(label: &str) -> Option<f64> {
    let parsed = folded(label).replacen(',', ".", 1).replacen('−', "-", 1).parse::<f64>().ok();
    // Adding zero makes -0 the same label as 0.
    parsed.filter(|number| number.abs() < 1e18).map(|number| number + 0.0)
}

/// The same, or the number in a rating such as "4 stars", "4/5" or "★★★★☆".
pub(super) fn number(label: &str) -> Option<f64> {
    let label = folded(&single(label));
    let stars = label.matches(['★', '⭐']).count();
    if stars > 0 && label.chars().all(|mark| "★⭐☆\u{fe0f}".contains(mark)) {
        return Some(stars as f64);
    }
    plain_number(UNITS.iter().fold(label.as_str(), |rest, unit| rest.strip_suffix(unit).unwrap_or(rest)))
}

/// From -2 to 2, if the name says.
pub fn polarity(label: &str) -> Option<i8> {
    let name = identity(label).replace(['_', '-'], "");
    let mut lines = include_str!("polarities.txt").lines().filter_map(|line| line.split_once(' '));
    lines.find_map(|(polarity, names)| polarity.parse().ok().filter(|_| names.split(' ').any(|known| known == name)))
}

/// The items of a list written as JSON or Python writes one.
pub(super) fn list(cell: &str) -> Option<Vec<String>> {
    let inner = cell.trim().strip_prefix('[')?.strip_suffix(']')?;
    let items = || inner.split(',').map(|item| item.trim().trim_matches(['\'', '"']).to_owned()).collect();
    let mut items: Vec<String> = serde_json::from_str(cell).unwrap_or_else(|_| items());
    items.retain(|item| !item.trim().is_empty());
    Some(items)
}

/// The labels in a cell of a multi-label column.
pub(super) fn parts(cell: &str) -> Vec<String> {
    let mut parts = list(cell).unwrap_or_else(|| cell.split([',', ';', '|']).map(str::to_owned).collect());
    parts.retain(|part| !part.trim().is_empty());
    parts
}
