//! What a model predicts: its labels, their order, and how cells of a label column become them.

mod counted;
mod infer;
mod set;
mod slips;
mod spelling;

use serde::{Deserialize, Serialize};

pub use infer::LabelOptions;
pub use set::{LabelSet, MAX_LABELS};
pub(crate) use spelling::folded;
pub use spelling::{identity, is_missing, plain_number, polarity};

/// The built-in model's labels.
const POLARITIES: [&str; 3] = ["negative", "neutral", "positive"];

/// The kind of thing that is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// One label for each text.
    Classes,
    /// Any number of labels for each text.
    MultiLabel,
    /// A number, and the label whose part of the scale it falls in.
    Regression,
}

/// Labels that cannot be learnt or measured. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LabelError(String);

fn fail<T>(problem: impl Into<String>) -> Result<T, LabelError> {
    Err(LabelError(problem.into()))
}

/// What a row should be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its labels.
    pub labels: LabelSet,
    /// Its rating, if labels are numbers.
    pub value: Option<f64>,
}

/// The numbers behind labels that are ratings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The lowest rating.
    pub low: f64,
    /// The highest.
    pub high: f64,
    /// The ratings at which each label ends and the next begins.
    pub cuts: Vec<f64>,
    /// Whether a label stands for a band of ratings, and not for one.
    pub banded: bool,
}

impl Scale {
    /// Equal fifths of the range; three classes are two, one and two of them, and two are its halves.
    fn in_bands(low: f64, high: f64, classes: usize) -> Self {
        let shares: &[f64] = match classes {
            2 => &[0.5],
            3 => &[0.4, 0.6],
            _ => &[0.2, 0.4, 0.6, 0.8],
        };
        Self { low, high, cuts: shares.iter().map(|share| low + share * (high - low)).collect(), banded: true }
    }

    /// The label that a rating falls under. One on a cut goes towards the middle.
    pub fn label(&self, value: f64) -> usize {
        self.cuts.partition_point(|&cut| cut < value || cut == value && self.place(cut) <= 0.0)
    }

    /// A rating as a place from -1 to 1.
    pub fn place(&self, value: f64) -> f64 {
        2.0 * (value - self.low) / (self.high - self.low) - 1.0
    }

    /// The rating at a place from -1 to 1.
    pub fn value(&self, place: f64) -> f64 {
        self.low + (place + 1.0) / 2.0 * (self.high - self.low)
    }

    /// `None` for a rating that lies exactly between the only two classes.
    fn target(&self, value: f64) -> Option<Target> {
        (self.cuts != [value]).then(|| Target { labels: LabelSet::of(self.label(value)), value: Some(value) })
    }
}

/// A model's labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    task: Task,
    names: Vec<String>,
    places: Option<Vec<f64>>,
    scale: Option<Scale>,
}

impl Labels {
    /// Negative, neutral and positive.
    pub fn polarities() -> Self {
        let names = POLARITIES.map(str::to_owned).into();
        Self { task: Task::Classes, names, places: Some(vec![-1.0, 0.0, 1.0]), scale: None }
    }

    /// Labels of which a text may have any.
    pub(crate) fn several(names: Vec<String>) -> Self {
        Self { task: Task::MultiLabel, names, places: None, scale: None }
    }

    /// Nameless labels with this many outputs, each a yes or a no.
    pub(crate) fn of_outputs(count: usize) -> Self {
        let several = Self::several(vec![String::new(); count.max(2)]);
        if count == 1 { Self { task: Task::Classes, ..several } } else { several }
    }

    /// Those of rules that stand alone: the three polarities if they name no others, and otherwise their own.
    pub(crate) fn of_rules(names: &[String]) -> Self {
        let is_polarity = |name: &String| POLARITIES.contains(&&*spelling::identity(name));
        if names.iter().all(is_polarity) { Self::polarities() } else { Self::several(names.to_vec()) }
    }

    /// The label that a recipe or a rule means by this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        let plain = |name: &str| {
            let identity = spelling::identity(name);
            if identity.starts_with(char::is_alphabetic) { identity.replace(['_', '-', '/'], "") } else { identity }
        };
        self.names.iter().position(|own| plain(own) == plain(name)).or_else(|| self.synonym(name))
    }

    /// For each of another's labels, the index of this one's that means the same, if they are the same set.
    pub(crate) fn matching(&self, other: &Self) -> Option<Vec<usize>> {
        let order: Vec<_> = other.names.iter().map(|name| self.find(name)).collect::<Option<_>>()?;
        let is_alike = self.task == other.task
            && [order.len(), LabelSet::from_iter(order.clone()).iter().count()] == [self.names.len(); 2];
        is_alike.then_some(order)
    }

    /// The kind of thing that is predicted.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The labels, from lowest to highest if they have an order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Where each label lies from -1 to 1, if they have an order.
    pub fn places(&self) -> Option<&[f64]> {
        self.places.as_deref()
    }

    /// The numbers behind them, if they are ratings.
    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    /// How many numbers a linear model needs to tell them apart.
    pub fn outputs(&self) -> usize {
        match self.task {
            Task::Regression => 1,
            Task::Classes if self.names.len() == 2 => 1,
            _ => self.names.len(),
        }
    }

    /// Each label's polarity from -1 to 1, where its name or its place in an order shows one.
    pub fn leanings(&self) -> Vec<Option<f64>> {
        let named = self.names.iter().map(|name| spelling::polarity(name));
        let strongest = named.clone().flatten().fold(1, |strongest, polarity| polarity.abs().max(strongest));
        match &self.places {
            Some(places) => places.iter().copied().map(Some).collect(),
            // A lone "N" or "good" among other labels may mean anything.
            None if named.clone().flatten().count() < 2 || self.task == Task::MultiLabel => {
                vec![None; self.names.len()]
            }
            None => named.map(|polarity| Some(f64::from(polarity?) / f64::from(strongest))).collect(),
        }
    }

    /// The same, with zero where none is shown, if some lean each way.
    pub fn polarity(&self) -> Option<Vec<f64>> {
        let leanings: Vec<_> = self.leanings().into_iter().map(Option::unwrap_or_default).collect();
        let has_both = leanings.iter().any(|&own| own < 0.0) && leanings.iter().any(|&own| own > 0.0);
        has_both.then_some(leanings)
    }

    /// Whether their names say which are positive. A mere order may run either way, or be about something else.
    pub(crate) fn names_polarities(&self) -> bool {
        self.scale.is_none() && self.names.iter().filter_map(|name| spelling::polarity(name)).count() >= 2
    }

    /// Where a row lies from -1 to 1, if the labels have an order.
    pub fn place(&self, target: &Target) -> Option<f64> {
        match (&self.scale, target.value) {
            (Some(scale), Some(value)) => Some(scale.place(value)),
            _ => self.places.as_ref()?.get(target.labels.first()?).copied(),
        }
    }

    /// Reads a column as these labels; a cell with no label gives `None`. Also returns the labels
    /// that are not among them, which the targets number after the model's own.
    pub fn read(&self, cells: &[impl AsRef<str>]) -> Result<(Vec<Option<Target>>, Vec<String>), LabelError> {
        let mut identities: Vec<_> = self.names.iter().map(|name| spelling::identity(name)).collect();
        let mut unknown = Vec::new();
        let mut index = |label: &str| {
            let identity = spelling::identity(label);
            let known = identities.iter().position(|known| *known == identity).or_else(|| self.synonym(label));
            if known.is_none() && identities.len() == MAX_LABELS {
                let problem = format!("it has over {MAX_LABELS} labels, so it looks like an id; name another column");
                return Err(LabelError(problem));
            }
            Ok(known.unwrap_or_else(|| {
                identities.push(identity);
                unknown.push(label.trim().to_owned());
                identities.len() - 1
            }))
        };
        let mut read = |cell: &str| {
            let value = spelling::number(cell);
            Ok(match (&self.scale, value) {
                _ if spelling::is_missing(cell) => None,
                (Some(scale), Some(value)) if scale.banded || self.task == Task::Regression => scale.target(value),
                _ if self.task == Task::MultiLabel => {
                    let labels = spelling::parts(cell).iter().map(|part| index(part)).collect::<Result<_, _>>()?;
                    Some(Target { labels, value: None })
                }
                (scale, value) => Some(Target { labels: LabelSet::of(index(cell)?), value: scale.as_ref().and(value) }),
            })
        };
        // A column repeats a few spellings many times.
        let mut known = std::collections::HashMap::new();
        let targets = cells.iter().map(|cell| match known.get(cell.as_ref()) {
            Some(&target) => Ok(target),
            None => read(cell.as_ref()).inspect(|&target| _ = known.insert(cell.as_ref(), target)),
        });
        Ok((targets.collect::<Result<_, _>>()?, unknown))
    }

    /// The labels to read a column as, to measure a model of these: they themselves, or if they are
    /// polarities and it holds only numbers, bands of its ratings.
    pub fn for_column(&self, cells: &[impl AsRef<str>]) -> Result<Self, LabelError> {
        let polarities: Vec<_> = self.names.iter().map(|name| spelling::polarity(name)).collect();
        let is_plain = self.task == Task::Classes
            && self.scale.is_none()
            && matches!(*polarities, [Some(-1), Some(1)] | [Some(-1), Some(0), Some(1)]);
        let found = counted::whole(&counted::spellings(cells));
        let Some((low, high)) = infer::range(&found).filter(|_| is_plain) else { return Ok(self.clone()) };
        slips::check_ratings(&found, "mend it")?;
        Ok(self.clone().on_scale(low, high))
    }

    /// The same polarities, as bands of the ratings from `low` to `high`.
    pub fn on_scale(self, low: f64, high: f64) -> Self {
        Self { scale: Some(Scale::in_bands(low, high, self.names.len())), ..self }
    }

    /// The label that means the same, as "positive" does for "P", and for "very good" if none is stronger.
    fn synonym(&self, label: &str) -> Option<usize> {
        let with = |polarity: i8| self.names.iter().position(|name| spelling::polarity(name) == Some(polarity));
        spelling::polarity(label).and_then(|polarity| with(polarity).or_else(|| with(polarity.signum())))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let count = self.names.len();
        let is_scale = |scale: &Scale| scale.low < scale.high && scale.cuts.len() + 1 == count && self.places.is_some();
        (2..=MAX_LABELS).contains(&count)
            && self.places.as_ref().is_none_or(|places| places.len() == count)
            && self.scale.as_ref().map_or(self.task != Task::Regression, is_scale)
    }
}
