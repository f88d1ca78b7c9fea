//! Everything that validation chooses: each classifier's cost, the blend, and the decision.

use super::{
    blend::{Blend, Member},
    corpus::Corpus,
    decision,
    mix::Mix,
    opinions::opinions,
};
use crate::{
    labels::Task,
    linear::{Decoder, add_dense},
    recipe::{Balance, Classifier, Learner, Recipe},
};

/// Two calibrated opinions that mostly agree are together a little surer than either.
const SHARE_APART: f64 = 0.6;

/// What the classifiers said of rows that they were not trained on.
#[derive(Clone, Default)]
pub(super) struct Held {
    pub rows: Vec<usize>,
    /// For each classifier, the columns of each row.
    pub outputs: Vec<Vec<f32>>,
}

impl Held {
    /// Just the rows that are `wanted`.
    pub fn only(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let kept = |all: &Vec<f32>| {
            let rows = all.chunks((all.len() / self.rows.len().max(1)).max(1)).zip(&self.rows);
            rows.filter(|(_, row)| wanted(**row)).flat_map(|(own, _)| own).copied().collect()
        };
        Self {
            rows: self.rows.iter().copied().filter(|&row| wanted(row)).collect(),
            outputs: self.outputs.iter().map(kept).collect(),
        }
    }

    pub fn join(parts: &[Self], classifiers: usize) -> Self {
        let outputs = |classifier: usize| parts.iter().flat_map(|part| &part.outputs[classifier]).copied().collect();
        Self {
            rows: parts.iter().flat_map(|part| &part.rows).copied().collect(),
            outputs: (0..classifiers).map(outputs).collect(),
        }
    }
}

pub(crate) struct Selection {
    /// For each classifier, the index of its cost.
    pub costs: Vec<usize>,
    /// The built-in model's [`opinions`].
    pub opinions: Vec<Vec<f32>>,
    /// Its members are the classifiers, then those.
    pub(super) blend: Blend,
    /// Each member's weight times the size of its outputs.
    pub strengths: Vec<f64>,
    pub(super) mix: Option<Mix>,
    pub decoder: Decoder,
}

/// Whether a recipe's labels come straight from its one classifier, with nothing chosen by validation.
pub(super) fn is_fixed(recipe: &Recipe, task: Task) -> bool {
    keeps_decision(recipe, task) && recipe.classifiers[0].cost.len() == 1
}

/// Whether validation only calibrates what the one classifier decides.
fn keeps_decision(recipe: &Recipe, task: Task) -> bool {
    let decides = |learner| (learner == Learner::Regression) == (task == Task::Regression);
    matches!(&recipe.classifiers[..], [only] if decides(only.learner)) && recipe.balance != Balance::Thresholds
}

impl Selection {
    pub(super) fn new(corpus: &Corpus, recipe: &Recipe, held: &Held) -> Self {
        let (dataset, task) = (corpus.dataset, corpus.dataset.labels.task());
        let best_cost = |(index, classifier): (usize, &Classifier)| {
            let loss = |cost| Blend::fit(dataset, &held.rows, &[member(corpus, recipe, held, index, cost)]).loss;
            let losses: Vec<_> = (0..classifier.cost.len()).filter(|_| classifier.cost.len() > 1).map(loss).collect();
            (0..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0)
        };
        let costs: Vec<_> = recipe.classifiers.iter().enumerate().map(best_cost).collect();
        let opinions = opinions(corpus, recipe, &held.rows);
        let members = members(corpus, recipe, held, &costs, &opinions);
        let is_remembered = !opinions.is_empty() && is_remembered(corpus, &held.rows);
        let blend = match keeps_decision(recipe, task) && task == Task::Regression {
            true => Blend { weights: vec![1.0], bias: vec![0.0], loss: 0.0 },
            false if is_remembered => blend_apart(corpus, recipe, &held.rows, &members),
            false => Blend::fit(dataset, &held.rows, &members),
        };
        let outputs = blend.outputs(&members);
        let mix =
            if keeps_decision(recipe, task) || is_remembered { None } else { Mix::fit(dataset, &held.rows, &outputs) };
        let outputs = Mix::apply(mix.as_ref(), outputs);
        let mut decoder = decision::decoder(dataset, recipe.balance, &held.rows, &outputs);
        if keeps_decision(recipe, task) {
            decoder.lean = blend.bias.iter().map(|bias| -bias).collect();
        }
        let strengths = members.iter().zip(&blend.weights).map(|(member, weight)| member.size() * weight).collect();
        Self { costs, opinions, blend, strengths, mix, decoder }
    }

    /// The blend's outputs for each row.
    pub(super) fn outputs(&self, corpus: &Corpus, recipe: &Recipe, held: &Held) -> Vec<f32> {
        Mix::apply(self.mix.as_ref(), self.blend.outputs(&members(corpus, recipe, held, &self.costs, &self.opinions)))
    }
}

/// Whether the labels are the built-in model's own, and it was trained on most of these rows.
fn is_remembered(corpus: &Corpus, rows: &[usize]) -> bool {
    let (labels, texts) = (&corpus.dataset.labels, corpus.base.network_texts.as_ref());
    let seen = rows.iter().filter(|&&row| texts.is_some_and(|own| own.contains(corpus.rows[row].fingerprint))).count();
    labels.names_polarities() && labels.names().len() <= 3 && 4 * seen > 3 * rows.len()
}

/// On rows that it remembers, the built-in model would take the whole blend. So the classifiers that owe it
/// nothing are blended alone, and its opinion, which is calibrated already, counts as much as they do.
fn blend_apart(corpus: &Corpus, recipe: &Recipe, rows: &[usize], members: &[Member]) -> Blend {
    let is_own = |index: &usize| recipe.classifiers.get(*index).is_some_and(|own| !own.builtin);
    let own = (0..members.len())
        .filter(is_own)
        .map(|index| Member { prior: 2.0 * members[index].prior, ..members[index].clone() });
    let blend = Blend::fit(corpus.dataset, rows, &Vec::from_iter(own));
    let mut fitted = blend.weights.iter().copied();
    let whole = |index| if is_own(&index) { fitted.next() } else { (index >= recipe.classifiers.len()).then_some(1.0) };
    let weights = (0..members.len()).map(whole).map(|own| SHARE_APART * own.unwrap_or(0.0)).collect();
    Blend { weights, bias: blend.bias.iter().map(|own| SHARE_APART * own).collect(), ..blend }
}

/// What a classifier's one number adds to each output, if it has only one and the labels have more.
pub(super) fn fan(corpus: &Corpus, learner: Learner) -> Option<Vec<f32>> {
    let labels = &corpus.dataset.labels;
    let places = || labels.leanings().iter().map(|leaning| leaning.unwrap_or(0.0) as f32).collect();
    (learner == Learner::Regression && labels.outputs() > 1).then(places)
}

fn member(corpus: &Corpus, recipe: &Recipe, held: &Held, index: usize, cost: usize) -> Member {
    let (classifier, labels) = (&recipe.classifiers[index], &corpus.dataset.labels);
    let fan = fan(corpus, classifier.learner);
    let width = if fan.is_some() { 1 } else { labels.outputs() };
    let own = held.outputs[index].chunks(width).skip(cost).step_by(classifier.cost.len()).flatten();
    let outputs = match &fan {
        Some(fan) => own.flat_map(|output| fan.iter().map(move |place| output * place)).collect(),
        None => own.copied().collect(),
    };
    let mut member = Member::positive(outputs, 1.0);
    if labels.task() != Task::Regression {
        member.prior /= member.size();
    }
    member
}

fn members(corpus: &Corpus, recipe: &Recipe, held: &Held, costs: &[usize], opinions: &[Vec<f32>]) -> Vec<Member> {
    let outputs = corpus.dataset.labels.outputs();
    let share = if opinions.is_empty() { 1.0 } else { 0.5 };
    let classifiers = costs.iter().enumerate().map(|(index, &cost)| {
        let member = member(corpus, recipe, held, index, cost);
        Member { prior: share * member.prior / costs.len() as f64, ..member }
    });
    let opinion = |matrix: &Vec<f32>| {
        let mut all = vec![0.0; held.rows.len() * outputs];
        all.chunks_mut(outputs).zip(&held.rows).for_each(|(own, &row)| add_dense(corpus.summary(row), matrix, own));
        Member::positive(all, 1.0)
    };
    classifiers.chain(opinions.iter().map(opinion)).collect()
}
