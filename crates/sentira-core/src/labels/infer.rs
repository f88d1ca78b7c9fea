//! Works out the task and the labels from a column.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{LabelError, Labels, MAX_LABELS, POLARITIES, Scale, Task, spelling};

/// More distinct numbers than this are a continuous scale. It allows half points from 0 to 10.
const MOST_RATINGS: usize = 21;
/// Whole numbers beyond this are ids, years or counts.
const LARGEST_RATING: f64 = 1000.0;

/// What the user has said of the labels.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelOptions<'a> {
    /// The task; inferred if absent.
    pub task: Option<Task>,
    /// Ratings are grouped into this many classes: 2, 3 or 5.
    pub classes: Option<usize>,
    /// The labels from lowest to highest; if empty, their names may show an order.
    pub order: &'a [String],
}

/// A label in its commonest spelling.
struct Counted {
    name: String,
    rows: usize,
}

fn fail<T>(problem: impl Into<String>) -> Result<T, LabelError> {
    Err(LabelError(problem.into()))
}

impl Labels {
    /// The labels that a column holds.
    pub fn infer(cells: &[impl AsRef<str>], options: LabelOptions) -> Result<Self, LabelError> {
        let mut spellings = BTreeMap::<&str, usize>::new();
        let filled = cells.iter().map(AsRef::as_ref).filter(|cell| !spelling::is_missing(cell));
        filled.for_each(|cell| *spellings.entry(cell).or_default() += 1);
        let rows: usize = spellings.values().sum();
        let whole = count(spellings.iter().map(|(&cell, &rows)| (cell.to_owned(), rows)));
        let split = count(
            spellings.iter().flat_map(|(cell, &rows)| spelling::parts(cell).into_iter().map(move |part| (part, rows))),
        );

        let numbers: Option<Vec<_>> = whole.iter().map(|label| spelling::number(&label.name)).collect();
        let has_lists = spellings.keys().any(|cell| spelling::list(cell).is_some_and(|items| items.len() != 1));
        // "Yes, always" is one label. "joy, love" is two if "joy" also stands alone, or if the
        // parts come in more combinations than there are parts.
        let alone: BTreeSet<_> = whole.iter().map(|label| spelling::identity(&label.name)).collect();
        let has_lone_part =
            |parts: Vec<String>| parts.len() > 1 && parts.iter().any(|part| alone.contains(&spelling::identity(part)));
        let combines =
            split.len() < whole.len() || whole.iter().any(|label| has_lone_part(spelling::parts(&label.name)));
        let looks_multi = has_lists || numbers.is_none() && combines;
        let is_multi = options.task.map_or(looks_multi, |task| task == Task::MultiLabel);
        let found = if is_multi { split } else { whole };
        match &found[..] {
            [] => return fail("it is empty in every row; name the column that holds the labels"),
            [only] => return fail(format!("every row has the label {:?}; a model needs examples of two", only.name)),
            _ => {}
        }
        let wants_numbers = options.task == Some(Task::Regression) || options.classes.is_some();
        match numbers.filter(|_| !is_multi && options.order.is_empty()) {
            Some(numbers) => Self::of_ratings(numbers, rows, options),
            None if wants_numbers && (is_multi || !options.order.is_empty()) => {
                fail("regression and --classes take ratings, which have their own order and come one to a row")
            }
            None => {
                let words = || found.iter().filter(|label| spelling::number(&label.name).is_none());
                let is_stray = options.task.is_none()
                    && options.order.is_empty()
                    && 10 * words().map(|label| label.rows).sum::<usize>() < rows;
                match words().next().filter(|_| !is_multi && (wants_numbers || is_stray)) {
                    Some(Counted { name, .. }) => fail(format!(
                        "{name:?} is no number, so it is no rating; mend it, or pass --task classes to take each value as a label"
                    )),
                    None => Self::of_names(found, rows, is_multi, options.order),
                }
            }
        }
    }

    fn of_ratings(mut values: Vec<f64>, rows: usize, options: LabelOptions) -> Result<Self, LabelError> {
        values.sort_by(f64::total_cmp);
        let (low, high) = (values[0], values[values.len() - 1]);
        let is_continuous = values.len() > MOST_RATINGS;
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let hardly_repeats = values.len() >= 10 && 10 * values.len() > 9 * rows;
        let is_id = is_whole && (hardly_repeats || is_continuous && high.max(-low) > LARGEST_RATING);
        let task = options.task.unwrap_or(if is_continuous { Task::Regression } else { Task::Classes });
        if is_id && options.task != Some(Task::Regression) {
            return fail(format!(
                "it looks like an id: {} different whole numbers in {rows} rows; name the column that holds the labels, or pass --task regression",
                values.len()
            ));
        }
        let Some(classes) = options.classes.or(is_continuous.then_some(5)) else {
            let cuts = values.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
            let scale = Scale { low, high, cuts, banded: false };
            let places = values.iter().map(|&value| scale.place(value)).collect();
            let names = values.iter().map(f64::to_string).collect();
            return Ok(Self { task, names, places: Some(places), scale: Some(scale) });
        };
        let names = match classes {
            2 => vec![POLARITIES[0], POLARITIES[2]],
            3 => POLARITIES.into(),
            5 => vec!["1", "2", "3", "4", "5"],
            _ => return fail(format!("ratings can be grouped into 2, 3 or 5 classes, not {classes}")),
        };
        let (low, high) = range(&values).filter(|_| !is_continuous).unwrap_or((low, high));
        let names = names.into_iter().map(str::to_owned).collect();
        Ok(Self { task, names, places: Some(evenly(classes)), scale: Some(Scale::in_bands(low, high, classes)) })
    }

    fn of_names(found: Vec<Counted>, rows: usize, is_multi: bool, order: &[String]) -> Result<Self, LabelError> {
        if found.len() > MAX_LABELS || found.len() >= 10 && 2 * found.len() > rows {
            return fail(format!(
                "it looks like an id or free text: {} different values in {rows} rows, where a model may have {MAX_LABELS} labels; name the column that holds the labels",
                found.len()
            ));
        }
        let mut names: Vec<_> = found.into_iter().map(|label| label.name).collect();
        let task = if is_multi { Task::MultiLabel } else { Task::Classes };
        let places = match order {
            [] if is_multi => None,
            [] => places_by_name(&mut names),
            _ if is_multi => return fail("its rows have several labels, which can have no order; leave out --order"),
            _ => Some(places_by_order(&mut names, order)?),
        };
        Ok(Self { task, names, places, scale: None })
    }
}

/// Merges the spellings of each label.
fn count(spellings: impl Iterator<Item = (String, usize)>) -> Vec<Counted> {
    let mut labels = BTreeMap::<String, BTreeMap<String, usize>>::new();
    for (spelling, rows) in spellings {
        let tidy = spelling::single(&spelling).split_whitespace().collect::<Vec<_>>().join(" ");
        *labels.entry(spelling::identity(&spelling)).or_default().entry(tidy).or_default() += rows;
    }
    let counted = labels.into_values().filter_map(|spellings| {
        let rows = spellings.values().sum();
        // Lower case sorts last, and so wins a tie.
        let (name, _) = spellings.into_iter().rev().min_by_key(|&(_, rows)| Reverse(rows))?;
        Some(Counted { name, rows })
    });
    counted.collect()
}

/// Sorts names that are all polarities, each a different one.
fn places_by_name(names: &mut [String]) -> Option<Vec<f64>> {
    let mut polarities: Vec<_> = names.iter().map(|name| spelling::polarity(name)).collect::<Option<_>>()?;
    polarities.sort();
    polarities.windows(2).all(|pair| pair[0] < pair[1]).then(|| {
        names.sort_by_key(|name| spelling::polarity(name));
        let strongest = polarities.iter().fold(1, |strongest, polarity| polarity.abs().max(strongest));
        polarities.iter().map(|&polarity| f64::from(polarity) / f64::from(strongest)).collect()
    })
}

fn places_by_order(names: &mut [String], order: &[String]) -> Result<Vec<f64>, LabelError> {
    let rank = |name: &String| order.iter().position(|listed| spelling::identity(listed) == spelling::identity(name));
    if let Some(name) = names.iter().find(|name| rank(name).is_none()) {
        return fail(format!("it has the label {name:?}, which the order lacks; list every label, lowest first"));
    }
    names.sort_by_key(rank);
    let places = evenly(order.len());
    Ok(names.iter().filter_map(rank).map(|rank| places[rank]).collect())
}

fn evenly(count: usize) -> Vec<f64> {
    (0..count).map(|index| 2.0 * index as f64 / (count - 1) as f64 - 1.0).collect()
}

/// The ends of the scale that ratings are on. Where nobody gave one star, it still starts at one.
pub(super) fn range(values: &[f64]) -> Option<(f64, f64)> {
    let (low, high) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
    match high {
        ..=5.0 if low > 1.0 => Some((1.0, 5.0)),
        ..=10.0 if low > 1.0 => Some((1.0, 10.0)),
        _ => (low < high).then_some((low, high)),
    }
}
