//! Reads a label as people write it.

use std::borrow::Cow;

/// What spreadsheets and data frames write for "no value".
const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "<na>", "nan", "null"];

/// What two spellings of one label share.
pub(super) fn identity(label: &str) -> String {
    let label = &*single(label);
    match number(label) {
        Some(number) => number.to_string(),
        None => label.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect(),
    }
}

/// A label without the brackets of a list of one.
pub(super) fn single(label: &str) -> Cow<'_, str> {
    list(label).and_then(|items| <[String; 1]>::try_from(items).ok()).map_or(label.into(), |[only]| only.into())
}

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell.trim()))
}

/// The number that a label is, with a decimal point or a decimal comma.
pub(super) fn number(label: &str) -> Option<f64> {
    let parsed = single(label).trim().replacen(',', ".", 1).replacen('−', "-", 1).parse::<f64>().ok();
    // Adding zero makes -0 the same label as 0.
    parsed.filter(|number| number.abs() < 1e18).map(|number| number + 0.0)
}

/// From -2 to 2, if the name says.
pub(super) fn polarity(label: &str) -> Option<i8> {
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
