use super::{Measures, Outcome, tally::Tally};

const RESAMPLES: usize = 1000;
/// Groups beyond this many are dealt into as many bundles, which vary as much in sum and cost less.
const MOST_BUNDLES: usize = 2000;

impl Measures<[f64; 2]> {
    /// 95% bootstrap intervals. Copies of a text are drawn together.
    pub fn intervals(outcomes: &[Outcome]) -> Self {
        let mut sorted: Vec<_> = outcomes.iter().collect();
        sorted.sort_by_key(|outcome| outcome.fingerprint);
        let groups: Vec<_> = sorted.chunk_by(|a, b| a.fingerprint == b.fingerprint).collect();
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
        Self {
            accuracy: interval(|own| Some(own.accuracy)).unwrap_or_default(),
            macro_precision: interval(|own| Some(own.macro_precision)).unwrap_or_default(),
            macro_recall: interval(|own| Some(own.macro_recall)).unwrap_or_default(),
            macro_f1: interval(|own| Some(own.macro_f1)).unwrap_or_default(),
            micro_precision: interval(|own| Some(own.micro_precision)).unwrap_or_default(),
            micro_recall: interval(|own| Some(own.micro_recall)).unwrap_or_default(),
            micro_f1: interval(|own| Some(own.micro_f1)).unwrap_or_default(),
            mse: interval(|own| own.mse),
        }
    }
}
