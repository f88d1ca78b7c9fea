//! Weighs several classifiers' outputs on rows that they did not see. The weighted sum is fitted
//! as a logistic regression, which also calibrates it.

use crate::{dataset::Dataset, labels::Task, linear::softmax, network::sigmoid};

/// How strongly each weight is drawn to its prior, in rows' worth of evidence; and each bias to zero.
const WEIGHT_PULL: f64 = 8.0;
const BIAS_PULL: f64 = 1.0;
/// The biases of more labels than this hardly bear on each other. Leaving that out only shortens a step.
const MOST_COUPLED: usize = 16;

/// Something that speaks in a blend.
#[derive(Clone)]
pub(super) struct Member {
    /// For each row, what it adds to each output at a weight of one.
    pub outputs: Vec<f32>,
    /// The output that it adds to, if there is only one; it then has one number for each row.
    pub only: Option<usize>,
    /// Its weight before any row is seen.
    pub prior: f64,
    /// The lowest weight that it may have.
    pub least: f64,
    /// How strongly its weight is drawn to the prior.
    pub pull: f64,
}

impl Member {
    /// One that may not have its answer turned round, or when alone be silenced.
    pub fn positive(outputs: Vec<f32>, prior: f64) -> Self {
        Self { outputs, only: None, prior, least: 1e-3, pull: WEIGHT_PULL }
    }

    /// The root mean square of its outputs.
    pub fn size(&self) -> f64 {
        (self.outputs.iter().map(|&output| f64::from(output).powi(2)).sum::<f64>() / self.outputs.len().max(1) as f64)
            .sqrt()
            .max(0.05)
    }
}

pub(super) struct Blend {
    /// One for each member.
    pub weights: Vec<f64>,
    /// One for each output.
    pub bias: Vec<f64>,
    pub loss: f64,
}

struct Objective<'a> {
    dataset: &'a Dataset,
    rows: &'a [usize],
    members: &'a [Member],
    priors: Vec<f64>,
    pulls: Vec<f64>,
}

/// The loss at a point, with its first and second derivatives.
struct Shape {
    loss: f64,
    slopes: Vec<f64>,
    curves: Vec<Vec<f64>>,
}

impl Blend {
    /// Newton's method, with a weight held at its bound while the slope pushes against it.
    pub fn fit(dataset: &Dataset, rows: &[usize], members: &[Member]) -> Self {
        let outputs = dataset.labels.outputs();
        let priors: Vec<_> = members.iter().map(|member| member.prior).chain(vec![0.0; outputs]).collect();
        let pulls =
            members.iter().map(|member| member.size().powi(2) * member.pull).chain(vec![BIAS_PULL; outputs]).collect();
        let objective = Objective { dataset, rows, members, priors: priors.clone(), pulls };
        let (mut shape, mut point) = (objective.at(&priors), priors);
        for _ in 0..50 {
            let is_free = |&index: &usize| {
                index >= members.len() || point[index] > members[index].least || shape.slopes[index] < 0.0
            };
            let step = newton_step(&shape, &(0..point.len()).filter(is_free).collect::<Vec<_>>());
            if step.iter().zip(&shape.slopes).map(|(step, slope)| step * slope).sum::<f64>() < 1e-3 {
                break;
            }
            let tries = (0..20).map(|halvings| {
                let mut next: Vec<_> =
                    point.iter().zip(&step).map(|(own, step)| own - step / f64::from(1 << halvings)).collect();
                next.iter_mut().zip(members).for_each(|(weight, member)| *weight = weight.max(member.least));
                (objective.at(&next), next)
            });
            let Some(better) = { tries }.find(|(next, _)| next.loss < shape.loss) else { break };
            (shape, point) = better;
        }
        Self { bias: point.split_off(members.len()), weights: point, loss: shape.loss }
    }

    /// For each row, its outputs, from members that add to all of them.
    pub fn outputs(&self, members: &[Member]) -> Vec<f32> {
        let output = |index: usize| {
            let weighted =
                members.iter().zip(&self.weights).map(|(member, weight)| weight * f64::from(member.outputs[index]));
            (weighted.sum::<f64>() + self.bias[index % self.bias.len()]) as f32
        };
        (0..members[0].outputs.len()).map(output).collect()
    }
}

impl Objective<'_> {
    fn at(&self, point: &[f64]) -> Shape {
        let (labels, members) = (&self.dataset.labels, self.members.len());
        let (weights, bias) = point.split_at(members);
        let mut shape =
            Shape { loss: 0.0, slopes: vec![0.0; point.len()], curves: vec![vec![0.0; point.len()]; point.len()] };
        for (index, (prior, pull)) in self.priors.iter().zip(&self.pulls).enumerate() {
            shape.loss += pull * (point[index] - prior).powi(2) / 2.0;
            (shape.slopes[index], shape.curves[index][index]) = (pull * (point[index] - prior), *pull);
        }
        let speaks = |member: usize, output: usize| self.members[member].only.is_none_or(|only| only == output);
        let speakers = |output| (0..members).filter(|&member| speaks(member, output)).collect();
        let speakers: Vec<Vec<_>> = (0..bias.len()).map(speakers).collect();
        let is_softmax = labels.task() == Task::Classes && bias.len() > 1;
        let (mut logits, mut means, mut inputs) = (bias.to_vec(), point.to_vec(), Vec::new());
        for (index, &row) in self.rows.iter().enumerate() {
            let target = &self.dataset.targets[row];
            let inputs_of = |output: usize| {
                speakers[output].iter().map(move |&member| {
                    let Member { outputs, only, .. } = &self.members[member];
                    (member, f64::from(outputs[only.map_or(index * bias.len() + output, |_| index)]))
                })
            };
            for (output, logit) in logits.iter_mut().enumerate() {
                *logit = bias[output] + inputs_of(output).map(|(member, value)| weights[member] * value).sum::<f64>();
            }
            if is_softmax {
                softmax(&mut logits);
            }
            means.fill(0.0);
            for (output, &logit) in logits.iter().enumerate() {
                let is_true = target.labels.contains(if bias.len() == 1 { 1 } else { output });
                let (truth, surprise) = (f64::from(u8::from(is_true)), |chance: f64| -chance.max(1e-300).ln());
                let (loss, slope, curve) = match labels.task() {
                    Task::Regression => {
                        // The factor makes a row worth about as much evidence as in the other tasks.
                        let error = logit - labels.place(target).unwrap_or(0.0);
                        (2.0 * error * error, 4.0 * error, 4.0)
                    }
                    _ if is_softmax => (if is_true { surprise(logit) } else { 0.0 }, logit - truth, logit),
                    _ => {
                        let own = sigmoid(if is_true { logit } else { -logit });
                        (surprise(own), (1.0 - own) * (1.0 - 2.0 * truth), own * (1.0 - own))
                    }
                };
                shape.loss += loss;
                inputs.clear();
                inputs.extend(inputs_of(output));
                inputs.push((members + output, 1.0));
                for &(first, value) in &inputs {
                    shape.slopes[first] += slope * value;
                    means[first] += curve * value;
                    inputs.iter().for_each(|&(second, other)| shape.curves[first][second] += curve * value * other);
                }
            }
            // Under a softmax, what moves every logit alike moves nothing.
            for (first, (curves, mean)) in shape.curves.iter_mut().zip(&means).enumerate().filter(|_| is_softmax) {
                let reach = if first < members || bias.len() <= MOST_COUPLED { point.len() } else { members };
                curves[..reach].iter_mut().zip(&means).for_each(|(curve, other)| *curve -= mean * other);
            }
        }
        shape
    }
}

/// Solves curves × step = slopes over the free indexes. The priors make it positive definite, so
/// elimination needs no pivots.
fn newton_step(shape: &Shape, free: &[usize]) -> Vec<f64> {
    let equation =
        |&first: &usize| free.iter().map(|&second| shape.curves[first][second]).chain([shape.slopes[first]]).collect();
    let mut equations: Vec<Vec<f64>> = free.iter().map(equation).collect();
    for pivot in 0..free.len() {
        let own: Vec<_> = equations[pivot].iter().map(|value| value / equations[pivot][pivot]).collect();
        for equation in equations.iter_mut().filter(|equation| equation[pivot] != 0.0) {
            let factor = equation[pivot];
            equation.iter_mut().zip(&own).for_each(|(value, own)| *value -= factor * own);
        }
        equations[pivot] = own;
    }
    let mut step = vec![0.0; shape.slopes.len()];
    free.iter().zip(&equations).for_each(|(&index, equation)| step[index] = equation[free.len()]);
    step
}
