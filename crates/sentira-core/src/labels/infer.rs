//! Works out the task and the labels from a column.

use super::{
    LabelError, Labels, MAX_LABELS, POLARITIES, Scale, Task,
    counted::{self, Counted},
    fail, slips, spelling,
};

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

impl Labels {
    /// The labels that a column holds.
    pub fn infer(cells: &[impl AsRef<str>], options: LabelOptions) -> Result<Self, LabelError> {
        let spellings = counted::spellings(cells);
        let (rows, whole, split) = (spellings.values().sum(), counted::whole(&spellings), counted::split(&spellings));
        let is_numeric = whole.iter().all(|label| spelling::number(&label.name).is_some());
        let is_multi = match options.task {
            Some(task) => task == Task::MultiLabel,
            None => slips::has_several_labels(&spellings, &whole, split.len(), is_numeric)?,
        };
        let found = if is_multi { split } else { whole };
        match &found[..] {
            [] => return fail("it is empty in every row; name the column that holds the labels"),
            [only] => return fail(format!("every row has the label {:?}; a model needs examples of two", only.name)),
            _ => {}
        }
        let is_free = !is_multi && options.order.is_empty();
        if is_free && options.task.is_none() {
            slips::check(&found)?;
        }
        if is_free && is_numeric {
            return Self::of_ratings(found, rows, options);
        }
        if options.task == Some(Task::Regression) || options.classes.is_some() {
            return fail(match found.iter().find(|label| spelling::number(&label.name).is_none()) {
                Some(label) => format!("regression and --classes take ratings, and {:?} is no number", label.name),
                None => "regression and --classes take ratings, which come one to a row and need no --order".into(),
            });
        }
        Self::of_names(found, rows, is_multi, options.order)
    }

    /// Those that a classifier has these names for, and for each the index of its name. Stars and polarities get their order.
    pub(crate) fn of_classifier(names: &[String], is_multi: bool) -> Result<(Self, Vec<usize>), LabelError> {
        let plain =
            Self { task: if is_multi { Task::MultiLabel } else { Task::Classes }, ..Self::several(names.to_vec()) };
        if !plain.is_sound() {
            return fail(format!(
                "it has {} labels, where a model may have 2 to {MAX_LABELS}; choose another",
                names.len()
            ));
        }
        if let Some((_, name)) = names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)) {
            return fail(format!(
                "it has the label {name:?} twice; give each its own name in id2label, in config.json"
            ));
        }
        // Each comes often enough not to look like an id.
        let cells = Vec::from_iter(names.iter().cycle().take(4 * names.len()));
        let inferred = Self::infer(&cells, LabelOptions { task: Some(plain.task), ..LabelOptions::default() }).ok();
        let ordered = inferred.and_then(|own| plain.matching(&own).map(|order| (own, order)));
        Ok(ordered.unwrap_or_else(|| (plain, (0..names.len()).collect())))
    }

    fn of_ratings(mut found: Vec<Counted>, rows: usize, options: LabelOptions) -> Result<Self, LabelError> {
        let value = |label: &Counted| spelling::number(&label.name).unwrap_or_default();
        found.sort_by(|a, b| value(a).total_cmp(&value(b)));
        let values: Vec<_> = found.iter().map(value).collect();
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
            let name =
                |label: Counted| spelling::plain_number(&label.name).map_or(label.name, |number| number.to_string());
            let names = found.into_iter().map(name).collect();
            return Ok(Self { task, names, places: Some(places), scale: Some(scale) });
        };
        let names = match classes {
            2 => vec![POLARITIES[0], POLARITIES[2]],
            3 => POLARITIES.into(),
            5 => vec!["1", "2", "3", "4", "5"],
            _ => return fail(format!("ratings can be grouped into 2, 3 or 5 classes, not {classes}")),
        };
        let (low, high) = range(&found).filter(|_| !is_continuous).unwrap_or((low, high));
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

/// Sorts names that are all polarities, each a different one. Beside those, TASS's "none" is in the middle too.
fn places_by_name(names: &mut [String]) -> Option<Vec<f64>> {
    let is_none = |name: &String| name.eq_ignore_ascii_case("none");
    let rank = |name: &String| if is_none(name) { Some((0, true)) } else { Some((spelling::polarity(name)?, false)) };
    let mut ranks: Vec<_> = names.iter().map(rank).collect::<Option<_>>()?;
    ranks.sort();
    ranks.windows(2).all(|pair| pair[0] < pair[1]).then(|| {
        names.sort_by_key(rank);
        let strongest = ranks.iter().fold(1, |strongest, own| own.0.abs().max(strongest));
        ranks.iter().map(|own| f64::from(own.0) / f64::from(strongest)).collect()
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

/// The ends of the scale that ratings are on. Where nobody gave one star, or a stray row has none, it still starts at one.
pub(super) fn range(found: &[Counted]) -> Option<(f64, f64)> {
    let rated: Vec<_> =
        found.iter().map(|label| Some((spelling::number(&label.name)?, label.rows))).collect::<Option<_>>()?;
    let rows: usize = rated.iter().map(|&(_, rows)| rows).sum();
    let values =
        || rated.iter().filter(|&&(value, own)| value != 0.0 || own * slips::STRAY >= rows).map(|&(value, _)| value);
    let (low, high) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
    match high {
        ..=5.0 if low > 1.0 => Some((1.0, 5.0)),
        ..=10.0 if low > 1.0 => Some((1.0, 10.0)),
        _ => (low < high).then_some((low, high)),
    }
}
