//! The five splits of Pak 2012, section 8.1. They share their reviews, and differ in what a model
//! can gain by remembering which entities are liked.

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    dataset::Dataset,
    evaluate::{Measures, Outcome},
    train::{Split, TrainError, Trainer},
};

/// With this many entities on each side, the thesis's quota for films is used as it is.
const AMPLE_ENTITIES: usize = 100;
const FEWEST_ENTITIES: usize = 2;
const FEWEST_TEST_ROWS: usize = 10;

/// How many reviews are taken of each entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Quota {
    /// Those with the polarity that is made its dominant one.
    pub dominant: usize,
    /// Those with the other.
    pub minor: usize,
}

impl Quota {
    /// The thesis's for films.
    pub const FILMS: Self = Self { dominant: 7, minor: 3 };
    /// The thesis's for products.
    pub const PRODUCTS: Self = Self { dominant: 3, minor: 1 };
}

/// Accuracy on each split.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct BiasScores {
    /// On entities that were not trained on.
    pub unbiased: f64,
    /// On reviews that go against those of their entity that were trained on.
    pub minor: f64,
    /// On the same reviews, with their entity's left out of training.
    pub minor_excluded: f64,
    /// On reviews that agree with those of their entity that were trained on.
    pub major: f64,
    /// On the same reviews, with their entity's left out of training.
    pub major_excluded: f64,
}

/// The chosen reviews: for each entity in turn, a quota's dominant ones and then its minor ones.
/// Entities take the two sides by turns.
pub struct BiasSplits {
    /// Just those reviews.
    pub dataset: Dataset,
    /// How many each entity has.
    pub quota: Quota,
}

/// An entity's rows with each of the two labels.
type Reviews = [Vec<usize>; 2];

impl BiasSplits {
    /// Draws from a data set with two labels and entities. With no quota, it takes the one that uses most rows.
    pub fn draw(dataset: &Dataset, quota: Option<Quota>, seed: u64) -> Result<Self, TrainError> {
        let entities = dataset.entities.as_ref().filter(|_| dataset.labels.names().len() == 2);
        let entities = entities.ok_or_else(|| TrainError("an audit takes two labels, and entities".into()))?;
        let (mut reviews, mut rows) = (vec![Reviews::default(); entities.names.len()], dataset.rows());
        let mut rng = fastrand::Rng::with_seed(seed);
        rng.shuffle(&mut rows);
        for row in rows {
            reviews[entities.of_row[row] as usize][usize::from(dataset.targets[row].labels.contains(1))].push(row);
        }
        rng.shuffle(&mut reviews);
        let quota = quota.unwrap_or_else(|| best_quota(&reviews));
        let [first, second] = sides(&reviews, quota);
        if first.len() < FEWEST_ENTITIES || 2 * first.len() * quota.minor < FEWEST_TEST_ROWS {
            return Err(TrainError(format!(
                "too few entities have reviews of both polarities: {} have {} of one and {} of the other, where an audit takes at least {}; use more rows, or an --entity column with fewer values",
                2 * first.len(),
                quota.dominant,
                quota.minor,
                (2 * FEWEST_ENTITIES).max(FEWEST_TEST_ROWS.div_ceil(quota.minor))
            )));
        }
        let take = |own: &Reviews, side: usize| [&own[side][..quota.dominant], &own[1 - side][..quota.minor]].concat();
        let rows: Vec<_> =
            first.iter().zip(second).flat_map(|(first, second)| [take(first, 0), take(second, 1)].concat()).collect();
        Ok(Self { dataset: dataset.select(&rows), quota })
    }

    /// How many entities there are.
    pub fn entities(&self) -> usize {
        self.dataset.targets.len() / (self.quota.dominant + self.quota.minor)
    }

    /// Which pair of entities a row is of, and its place among its entity's rows.
    fn place(&self, row: usize) -> (usize, usize) {
        let size = self.quota.dominant + self.quota.minor;
        (row / (2 * size), row % size)
    }

    /// The unbiased, minor and major splits.
    pub fn splits(&self) -> [Split; 3] {
        let Quota { dominant, minor } = self.quota;
        let tested_pairs = (self.entities() / 2 * minor / (dominant + minor)).max(1);
        let rows = |is_in: &dyn Fn((usize, usize)) -> bool| {
            self.dataset.rows().into_iter().filter(|&row| is_in(self.place(row))).collect()
        };
        [
            Split { train: rows(&|(pair, _)| pair >= tested_pairs), test: rows(&|(pair, _)| pair < tested_pairs) },
            Split { train: rows(&|(_, place)| place < dominant), test: rows(&|(_, place)| place >= dominant) },
            Split {
                train: rows(&|(_, place)| place < dominant - minor),
                test: rows(&|(_, place)| (dominant - minor..dominant).contains(&place)),
            },
        ]
    }

    /// Measures a trainer of [`Self::dataset`]. The thesis trains a model without each entity; here
    /// the entities are dealt into `groups`, and a model is trained without each group.
    pub fn score(&self, trainer: &Trainer, groups: usize) -> BiasScores {
        let groups = groups.min(self.entities() / 2);
        let accuracy = |outcomes: &[Outcome]| Measures::of(outcomes).accuracy;
        let measure = |(index, split): (usize, Split)| {
            let Split { train, test } = trainer.split(split.train, split.test);
            let settings = trainer.validate(&train);
            let outcomes = |train: &[usize], test: &[usize]| trainer.predict(&trainer.fit_with(&settings, train), test);
            let without = |group: usize| {
                let only = |rows: &[usize], inside| {
                    rows.iter()
                        .copied()
                        .filter(|&row| (self.place(row).0 % groups == group) == inside)
                        .collect::<Vec<_>>()
                };
                outcomes(&only(&train, false), &only(&test, true))
            };
            // The unbiased split's entities are left out already.
            let excluded: Vec<_> =
                (0..if index == 0 { 0 } else { groups }).into_par_iter().flat_map_iter(without).collect();
            [accuracy(&outcomes(&train, &test)), accuracy(&excluded)]
        };
        let scores: Vec<_> = self.splits().into_par_iter().enumerate().map(measure).collect();
        let [[unbiased, _], [minor, minor_excluded], [major, major_excluded]] = [scores[0], scores[1], scores[2]];
        BiasScores { unbiased, minor, minor_excluded, major, major_excluded }
    }
}

/// Equally many entities whose dominant label is the first, and the second. One that could be
/// either goes where there are fewer.
fn sides(reviews: &[Reviews], quota: Quota) -> [Vec<&Reviews>; 2] {
    let suits =
        |own: &Reviews| [0, 1].map(|side| own[side].len() >= quota.dominant && own[1 - side].len() >= quota.minor);
    let suited = |wanted: [bool; 2]| reviews.iter().filter(move |own| suits(own) == wanted);
    let mut sides: [Vec<_>; 2] = [suited([true, false]).collect(), suited([false, true]).collect()];
    suited([true, true]).for_each(|own| sides[usize::from(sides[1].len() < sides[0].len())].push(own));
    let count = sides[0].len().min(sides[1].len());
    sides.iter_mut().for_each(|side| side.truncate(count));
    sides
}

fn best_quota(reviews: &[Reviews]) -> Quota {
    let entities = |quota| sides(reviews, quota)[0].len();
    if entities(Quota::FILMS) >= AMPLE_ENTITIES {
        return Quota::FILMS;
    }
    // A few large entities can give many reviews each.
    let larger = (0..10).map(|doublings| Quota { dominant: 7 << doublings, minor: 3 << doublings });
    let usable = larger.chain([Quota::PRODUCTS]).filter(|&quota| entities(quota) >= FEWEST_ENTITIES);
    usable.max_by_key(|&quota| entities(quota) * (quota.dominant + quota.minor)).unwrap_or(Quota::PRODUCTS)
}
