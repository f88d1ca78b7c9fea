//! Chooses how calibrated outputs become labels.

use crate::{
    dataset::Dataset,
    evaluate::{Measures, Outcome},
    labels::Task,
    linear::Decoder,
    recipe::Balance,
};

/// Leaning towards rare labels must gain this many points of macro recall for each point of accuracy that it costs.
const RECALL_PER_ACCURACY: f64 = 3.0;
const F1_GIVEN_UP: f64 = 0.005;
/// The last of the way gains next to nothing.
const MOST_TENTHS: u8 = 8;
/// With fewer rows than this, half way does better than whatever they happen to show.
const ROWS_TO_MEASURE_LEAN: usize = 1000;

/// `outputs` are those of `rows`, which the classifiers were not trained on.
pub(super) fn decoder(dataset: &Dataset, balance: Balance, rows: &[usize], outputs: &[f32]) -> Decoder {
    let width = dataset.labels.outputs();
    let plain = Decoder { lean: vec![0.0; width], spread: 1.0 };
    match (dataset.labels.task(), balance) {
        (Task::Regression, _) => Decoder { spread: spread(dataset, rows, outputs), ..plain },
        (_, Balance::None) => plain,
        (Task::MultiLabel, _) => {
            Decoder { lean: (0..width).map(|label| lean_for_f1(dataset, rows, outputs, label)).collect(), ..plain }
        }
        (Task::Classes, Balance::Weights | Balance::Sample) => leaning(dataset, rows, 1.0),
        (Task::Classes, Balance::Thresholds) if rows.len() < ROWS_TO_MEASURE_LEAN => leaning(dataset, rows, 0.5),
        (Task::Classes, Balance::Thresholds) => best_leaning(dataset, rows, outputs).unwrap_or(plain),
    }
}

/// The furthest lean that is worth its price in accuracy, and keeps macro-F1 near its best.
fn best_leaning(dataset: &Dataset, rows: &[usize], outputs: &[f32]) -> Option<Decoder> {
    let measured = |tenths: u8| {
        let (decoder, mut memory) = (leaning(dataset, rows, f64::from(tenths) / 10.0), Vec::new());
        let outcomes = rows.iter().zip(outputs.chunks(dataset.labels.outputs())).map(|(&row, outputs)| {
            Outcome::new(dataset, row, Default::default(), Some(decoder.decide(&dataset.labels, outputs, &mut memory)))
        });
        (Measures::of(&outcomes.collect::<Vec<_>>()), decoder)
    };
    let tried: Vec<_> = (0..=MOST_TENTHS).map(measured).collect();
    let plain = tried[0].0;
    let pays =
        |own: &Measures| own.macro_recall - plain.macro_recall >= RECALL_PER_ACCURACY * (plain.accuracy - own.accuracy);
    let paying: Vec<_> = tried.into_iter().filter(|(own, _)| pays(own)).collect();
    let best_f1 = paying.iter().map(|(own, _)| own.macro_f1).fold(0.0, f64::max);
    paying.into_iter().rfind(|(own, _)| own.macro_f1 >= best_f1 - F1_GIVEN_UP).map(|(_, decoder)| decoder)
}

/// Takes away this share of what each label gains by being common.
fn leaning(dataset: &Dataset, rows: &[usize], share: f64) -> Decoder {
    let mut lean: Vec<_> = dataset.label_counts(rows).iter().map(|&count| -share * (count as f64 + 5.0).ln()).collect();
    if let [first, second] = lean[..] {
        lean = vec![second - first];
    }
    Decoder { lean, spread: 1.0 }
}

/// The threshold that is best for a label's F1 is half that F1 (Lipton et al., 2014). It is
/// steadier than the threshold at which these rows happened to do best.
fn lean_for_f1(dataset: &Dataset, rows: &[usize], outputs: &[f32], label: usize) -> f64 {
    let truths = rows.iter().map(|&row| dataset.targets[row].labels.contains(label));
    let mut ranked: Vec<_> = outputs.iter().skip(label).step_by(dataset.labels.outputs()).zip(truths.clone()).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(a.0));
    let (truths, mut hits, mut best) = (truths.filter(|&is| is).count(), 0, 0.0f64);
    for (index, &(_, is)) in ranked.iter().enumerate() {
        hits += usize::from(is);
        best = best.max(2.0 * hits as f64 / (truths + index + 1) as f64);
    }
    // A text that shows nothing must not get the label, even where that would suit F1.
    let least = (1.1 * truths as f64 / rows.len() as f64).clamp(0.1, 0.5);
    let threshold = if truths == 0 { 0.5 } else { (best / 2.0).max(least) };
    ((1.0 - threshold) / threshold).ln()
}

/// The spread of errors under which confidence best predicts being right.
fn spread(dataset: &Dataset, rows: &[usize], outputs: &[f32]) -> f64 {
    let loss = |spread: f64| {
        let (decoder, mut memory) = (Decoder { lean: vec![0.0], spread }, Vec::new());
        let losses = rows.iter().zip(outputs).map(|(&row, &output)| {
            let decision = decoder.decide(&dataset.labels, &[output], &mut memory);
            let is_right = decision.labels == dataset.targets[row].labels;
            -(if is_right { decision.confidence } else { 1.0 - decision.confidence }).max(1e-3).ln()
        });
        losses.sum::<f64>()
    };
    let spreads = (0..40).map(|step| 0.9f64.powi(step));
    spreads.map(|spread| (loss(spread), spread)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, spread)| spread)
}
