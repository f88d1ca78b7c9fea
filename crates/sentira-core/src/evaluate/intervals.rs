use super::{Measures, Outcome, tally::Tally};
use crate::{dataset::Dataset, storage::Key};

const RESAMPLES: usize = 1000;
/// Groups beyond this many are dealt into as many bundles, which vary as much in sum and cost less.
const MOST_BUNDLES: usize = 2000;

impl Measures<[f64; 2]> {
    /// 95% bootstrap intervals. Rows of one entity are drawn together, or with no entities copies of a text.
    pub fn intervals(dataset: &Dataset, outcomes: &[Outcome]) -> Self {
        let entities = dataset.entities.as_ref();
        let group = |outcome: &Outcome| {
            entities.map_or(outcome.fingerprint, |own| Key::of_number(own.of_row[outcome.row].into()))
        };
        let mut sorted: Vec<_> = outcomes.iter().collect();
        sorted.sort_by_key(|outcome| group(outcome));
        let groups: Vec<_> = sorted.chunk_by(|a, b| group(a) == group(b)).collect();
        let count = groups.len().min(MOST_BUNDLES);
        let bundle = |first| Tally::of(groups[first..].iter().step_by(count).flat_map(|group| group.iter().copied()));
        let (bundles, mut rng): (Vec<_>, _) = ((0..count).map(bundle).collect(), fastrand::Rng::with_seed(0));
        let resample = |_| {
            let mut tally = Tally::default();
            (0..count).for_each(|_| tally.add(&bundles[rng.u32(..count as u32) as usize]));
            tally.measures()
        };
        let samples: Vec<_> = (0..RESAMPLES).map(resample).collect();
        let interval = |measure: fn(&Measures) -> Option<f64>| {
            let mut values: Vec<_> = samples.iter().filter_map(measure).collect();
            values.sort_by(f64::total_cmp);
            let tail = values.len() / 40;
            Some([*values.get(tail)?, values[values.len() - 1 - tail]])
        };
        // Where every row is right, or wrong, so is every sample. Wilson's interval says how little that proves.
        let doubt = 3.84 / (groups.len() as f64 + 3.84);
        let share = |measure| {
            interval(measure).map_or([0.0, 1.0], |[low, high]: [f64; 2]| [low.min(1.0 - doubt), high.max(doubt)])
        };
        Self {
            accuracy: share(|own| Some(own.accuracy)),
            macro_precision: share(|own| Some(own.macro_precision)),
            macro_recall: share(|own| Some(own.macro_recall)),
            macro_f1: share(|own| Some(own.macro_f1)),
            micro_precision: share(|own| Some(own.micro_precision)),
            micro_recall: share(|own| Some(own.micro_recall)),
            micro_f1: share(|own| Some(own.micro_f1)),
            mse: interval(|own| own.mse),
        }
    }
}
