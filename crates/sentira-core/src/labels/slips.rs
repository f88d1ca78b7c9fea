//! Finds the few odd cells that would otherwise decide what kind of model is made.

use std::collections::BTreeSet;

use super::{
    LabelError, MAX_LABELS,
    counted::{Counted, Spellings},
    fail, spelling,
};

/// Something in under one row in this many may be a slip.
pub(super) const STRAY: usize = 50;
const AS_THEY_ARE: &str = "mend it, or pass --task classes to take the labels as they are";

/// Whether the cells are lists. `parts` is how many labels there would then be.
pub(super) fn has_several_labels(
    spellings: &Spellings,
    whole: &[Counted],
    parts: usize,
    is_numeric: bool,
) -> Result<bool, LabelError> {
    if spellings.keys().any(|cell| spelling::list(cell).is_some_and(|items| items.len() != 1)) {
        return Ok(true);
    }
    let alone: BTreeSet<_> = whole.iter().map(|label| spelling::identity(&label.name)).collect();
    let stands_alone = |part: &String| alone.contains(&spelling::identity(part));
    let several = spellings.iter().map(|(&cell, &rows)| (cell, rows, spelling::parts(cell)));
    let mut several = several.filter(|(.., parts)| parts.len() > 1);
    if is_numeric {
        let could_be_list = |parts: &[String]| parts.iter().all(stands_alone) && !["0", "5"].contains(&parts[1].trim());
        return several.find(|(.., parts)| could_be_list(parts)).map_or(Ok(false), |(cell, ..)| {
            fail(format!(
                "{cell:?} could be two labels or a decimal number; pass --task multi-label, classes or regression"
            ))
        });
    }
    // "Yes, always" is one label. "joy, love" is two if "joy" also stands alone, or if the parts
    // come in more combinations than there are parts.
    let several: Vec<_> = several.collect();
    let combines = parts < whole.len() || several.iter().any(|(.., parts)| parts.iter().any(stands_alone));
    let rows = several.iter().map(|&(_, rows, _)| rows).sum::<usize>();
    match several.first().filter(|_| combines && rows * STRAY < spellings.values().sum()) {
        Some((cell, ..)) => fail(format!(
            "{cell:?} looks like two labels, though nearly every row has only one; mend it, or pass --task multi-label or classes"
        )),
        None => Ok(combines),
    }
}

/// Refuses a stray word among ratings, a rating far from the rest, a misspelt label, and a stray one among polarities.
pub(super) fn check(found: &[Counted]) -> Result<(), LabelError> {
    if found.len() > MAX_LABELS {
        return Ok(());
    }
    let rows: usize = found.iter().map(|label| label.rows).sum();
    let words: Vec<_> = found.iter().filter(|label| spelling::number(&label.name).is_none()).collect();
    if let Some(word) = words.first().filter(|_| 10 * words.iter().map(|label| label.rows).sum::<usize>() < rows) {
        return fail(format!("{:?} is no number, so it is no rating; {AS_THEY_ARE}", word.name));
    }
    if words.is_empty() {
        check_ratings(found, AS_THEY_ARE)?;
    }
    for rare in words.iter().filter(|label| label.rows <= 2 && label.name.chars().count() >= 5) {
        let distance =
            |other: &Counted| strsim::osa_distance(&spelling::identity(&rare.name), &spelling::identity(&other.name));
        let has_digit = rare.name.contains(|letter: char| letter.is_ascii_digit());
        if let Some(meant) =
            words.iter().find(|other| !has_digit && other.rows >= 10 * rare.rows && distance(other) == 1)
        {
            return fail(format!("{:?} looks like a slip for {:?}; {AS_THEY_ARE}", rare.name, meant.name));
        }
    }
    let (polar, others): (Vec<&Counted>, Vec<_>) =
        words.iter().partition(|label| spelling::polarity(&label.name).is_some());
    // It would take away the others' order, and so every row's score.
    if let Some(stray) = others.first().filter(|_| {
        polar.len() >= 2
            && STRAY * others.iter().map(|own| own.rows).sum::<usize>() < rows
            && !others.iter().any(|own| own.name.eq_ignore_ascii_case("none"))
    }) {
        return fail(format!(
            "{:?} is no polarity, as nearly all the labels are; blank it to skip its rows, or pass --task classes to learn it",
            stray.name
        ));
    }
    Ok(())
}

/// Refuses a rating that is rare and far from the rest, such as 44 or 99 among stars.
pub(super) fn check_ratings(found: &[Counted], remedy: &str) -> Result<(), LabelError> {
    let rows: usize = found.iter().map(|label| label.rows).sum();
    let value = |label: &Counted| spelling::number(&label.name).unwrap_or_default();
    let usual = || found.iter().filter(|label| label.rows * STRAY >= rows);
    let [low, high] = [f64::min, f64::max].map(|end| usual().map(value).reduce(end).unwrap_or_default());
    let reach = (high - low).max(high.abs()).max(2.0);
    let far = found.iter().find(|label| !(low - reach..=high + reach).contains(&value(label)));
    let far =
        far.filter(|_| 10 * usual().map(|label| label.rows).sum::<usize>() > 9 * rows).map(|far| (far, low, high));
    // Among stars or marks out of ten, a gap shows a slip or a code for "no answer", even a frequent one.
    let beyond = |high: f64| {
        let (inside, outside): (Vec<_>, Vec<_>) = found.iter().partition(|label| (0.0..=high).contains(&value(label)));
        let is_near = |label: &&Counted| {
            (-0.5..=high + 1.0).contains(&value(label))
                || value(label) == -1.0 && inside.iter().any(|own| value(own) == 0.0)
        };
        let is_scale =
            inside.len() as f64 >= 0.8 * high && 10 * inside.iter().map(|label| label.rows).sum::<usize>() > 9 * rows;
        let low = inside.iter().copied().map(value).fold(high, f64::min);
        outside.first().filter(|_| is_scale && !outside.iter().any(is_near)).map(|&far| (far, low, high))
    };
    match far.or_else(|| beyond(5.0)).or_else(|| beyond(10.0)) {
        Some((far, low, high)) => {
            fail(format!("the rating {} is far from the rest, which run from {low} to {high}; {remedy}", far.name))
        }
        None => Ok(()),
    }
}
