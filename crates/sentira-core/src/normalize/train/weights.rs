//! Learns the cues' weights from examples: a softmax over each word's candidates, held near the first weights.

use super::super::{
    Example, Normalizer, Normalizing,
    candidates::{Candidate, Way},
    cues::{Doubt, WEIGHTS, first_weights},
    normalizing::spell,
};

const STEPS: usize = 300;
const RATE: f32 = 0.4;
/// What a weight's squared distance from its first value costs.
const STIFFNESS: f32 = 2.0;

/// A candidate's cues, and whether it is right.
type Answer = (Vec<(u16, f32)>, bool);

pub fn learn(normalizer: &Normalizer, examples: &[Example]) -> Vec<f32> {
    let (questions, first) = (questions(normalizer, examples), first_weights());
    let (mut weights, mut squares, mut odds) = (first.clone(), vec![1e-3; WEIGHTS], Vec::new());
    for _ in 0..STEPS {
        let mut slopes = Vec::from_iter(weights.iter().zip(&first).map(|(own, first)| STIFFNESS * (own - first)));
        for answers in &questions {
            let score =
                |(cues, _): &Answer| cues.iter().map(|&(at, value)| weights[usize::from(at)] * value).sum::<f32>();
            odds.clear();
            odds.extend(answers.iter().map(|answer| f64::from(score(answer)).clamp(-300.0, 300.0).exp()));
            let all: f64 = odds.iter().sum();
            let right: f64 = answers.iter().zip(&odds).filter(|(answer, _)| answer.1).map(|(_, own)| own).sum();
            for ((cues, is_right), own) in answers.iter().zip(&odds) {
                let error = (own / all - if *is_right { own / right } else { 0.0 }) as f32;
                cues.iter().for_each(|&(at, value)| slopes[usize::from(at)] += error * value);
            }
        }
        // AdaGrad.
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square += slope * slope;
            *weight -= RATE * slope / square.sqrt();
        }
    }
    weights
}

/// The options for each paired word that has several, as they would be had that pair not been seen.
fn questions(normalizer: &Normalizer, examples: &[Example]) -> Vec<Vec<Answer>> {
    let (dictionary, mut normalizing, mut questions) =
        (&normalizer.dictionary, Normalizing::new(normalizer), Vec::new());
    for Example { text, pairs } in examples {
        normalizing.changes(text);
        let Normalizing { doc, doubts, .. } = &normalizing;
        for choice in &doubts.choices {
            let bytes = doc.span(text, doubts.words.all[choice.word].tokens.clone());
            let pair = pairs.get(pairs.partition_point(|own| own.0.start < bytes.start)).filter(|own| own.0 == bytes);
            let Some((_, normal)) = pair else { continue };
            let candidates = &doubts.candidates[choice.candidates.clone()];
            let spelt = |own: &Candidate| match own.way {
                Way::Keep => text[bytes.clone()].into(),
                _ => spell(dictionary, &choice.doubt, own),
            };
            let has_exact = candidates.iter().any(|own| spelt(own) == normal);
            let is_kept = text[bytes.clone()].to_lowercase() == normal.to_lowercase();
            let doubt = Doubt { kept: choice.doubt.kept.saturating_sub(is_kept.into()), ..choice.doubt };
            let option = |own: &Candidate| {
                let is_paired = spelt(own).to_lowercase() == normal.to_lowercase();
                let own = Candidate { count: own.count.saturating_sub(is_paired.into()), ..*own };
                let mut cues = Vec::new();
                let mut add = |at: usize, value: f32| cues.push((at as u16, value));
                doubt.cues(dictionary, &own, &mut add);
                doubt.fit(dictionary, &own, &choice.context, add);
                let is_right = if has_exact { spelt(&own) == normal } else { is_paired };
                (own.way != Way::Known || own.count + own.listed > 0).then_some((cues, is_right))
            };
            let options = Vec::from_iter(candidates.iter().filter_map(option));
            if options.len() > 1 && options.iter().any(|own| own.1) {
                questions.push(options);
            }
        }
    }
    questions
}
