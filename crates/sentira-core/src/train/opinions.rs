//! The built-in model's own logits of polarity and of neutrality, as members of a blend. With few
//! rows, a blend falls back on them.

use super::corpus::Corpus;
use crate::{
    evaluate::agreement,
    labels::Task,
    network::{POLARITY, SUMMARY},
    recipe::Recipe,
};

/// Labels that only have an order are taken for polarities if the rows show it by this many standard errors.
const LEAST_AGREEMENT: f64 = 2.0;

/// Each opinion as a matrix from summaries to outputs. There are none unless the labels of `rows` are about polarity.
pub(super) fn opinions(corpus: &Corpus, recipe: &Recipe, rows: &[usize]) -> Vec<Vec<f32>> {
    if !recipe.uses_builtin() || recipe.classifiers.len() == 1 || corpus.base.trained.is_some() {
        return Vec::new();
    }
    let (labels, fields) = (&corpus.dataset.labels, corpus.dataset.fields.len());
    let polarity = |row: usize| corpus.summary(row).iter().skip(POLARITY).step_by(SUMMARY).take(fields).sum::<f32>();
    // 1 may stand for praise, or for a complaint.
    let direction = match agreement(corpus.dataset, rows.iter().map(|&row| (row, polarity(row).into()))) {
        _ if labels.names_polarities() => 1.0,
        agreement if agreement.abs() >= LEAST_AGREEMENT => agreement.signum() as f32,
        _ => return Vec::new(),
    };
    let leanings = labels.leanings();
    let polar: Vec<_> = leanings.iter().map(|leaning| direction * leaning.unwrap_or(0.0) as f32).collect();
    let neutral: Vec<_> = leanings.iter().map(|&leaning| f32::from(u8::from(leaning == Some(0.0)))).collect();
    let effects = match (labels.task(), labels.outputs()) {
        // A logit of four is about as sure as the built-in model gets.
        (Task::Regression, _) => [vec![direction / 4.0], vec![0.0]],
        (_, 1) => [polar, neutral].map(|effects| vec![effects[1] - effects[0]]),
        _ => [polar, neutral],
    };
    let matrix = |(number, effects): (usize, Vec<f32>)| {
        let mut matrix = vec![0.0; SUMMARY * effects.len()];
        matrix[number * effects.len()..]
            .iter_mut()
            .zip(&effects)
            .for_each(|(own, effect)| *own = effect / fields as f32);
        effects.iter().any(|&effect| effect != 0.0).then(|| matrix.repeat(fields))
    };
    (POLARITY..).zip(effects).filter_map(matrix).collect()
}
