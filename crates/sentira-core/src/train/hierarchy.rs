//! Trains a hierarchy of classifiers. Each node learns to tell its children apart, from the rows that reach it.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Split, Trainer, decision, selection::Held};
use crate::{
    dataset::{Column, Dataset},
    labels::{LabelSet, Labels, Target},
    linear::{Child, Linear, Tree},
    model::{Choice, Model},
    recipe::{Balance, Recipe},
};

/// A node that leads to some of a data set's labels.
pub(super) struct Node<'r> {
    name: &'r str,
    /// Each with the labels that it leads to.
    children: Vec<(Child, LabelSet)>,
}

/// The nodes of a recipe that lead to any of these labels, from the root.
pub(super) fn nodes<'r>(recipe: &'r Recipe, labels: &Labels) -> Vec<Node<'r>> {
    let mut nodes: Vec<Node> = Vec::new();
    for (name, children) in recipe.nodes().into_iter().rev() {
        let child = |name: &String| match recipe.hierarchy.contains_key(name) {
            true => nodes.iter().position(|own| own.name == name).map(|node| (Child::Node(node), nodes[node].labels())),
            false => labels.find(name).map(|label| (Child::Label(label), LabelSet::of(label))),
        };
        let children = Vec::from_iter(children.iter().filter_map(child));
        nodes.extend((!children.is_empty()).then_some(Node { name, children }));
    }
    nodes.reverse();
    let count = nodes.len();
    for (child, _) in nodes.iter_mut().flat_map(|node| &mut node.children) {
        if let Child::Node(node) = child {
            *node = count - 1 - *node;
        }
    }
    nodes
}

impl Node<'_> {
    fn labels(&self) -> LabelSet {
        self.children.iter().flat_map(|(_, labels)| labels.iter()).collect()
    }

    /// The rows with its children for labels, and no texts.
    fn dataset(&self, whole: &Dataset) -> Dataset {
        let labels = Labels::of_outputs(self.children.len());
        let target = |own: &Target| {
            let leads = |&child: &usize| own.labels.iter().any(|label| self.children[child].1.contains(label));
            let children = LabelSet::from_iter((0..self.children.len()).filter(leads));
            let labels = if labels.outputs() == 1 { LabelSet::of(children.iter().count()) } else { children };
            Target { labels, value: None }
        };
        Dataset {
            fields: whole.fields.iter().map(|own| Column { name: own.name.clone(), cells: Vec::new() }).collect(),
            targets: whole.targets.iter().map(target).collect(),
            entities: whole.entities.clone(),
            labels,
            ..whole.select(&[])
        }
    }
}

/// A node that has been trained.
struct Grown {
    linear: Linear,
    choices: Vec<Choice>,
    /// Its outputs for every row that was held out, whether or not that reaches it.
    held: Vec<f32>,
}

impl Trainer<'_> {
    /// The union of the hierarchy and any flat classifiers, each with the thresholds that suit it.
    pub(super) fn fit_hierarchy(&self, rows: &[usize], lists_terms: bool) -> Model {
        let (dataset, (splits, _)) = (self.dataset(), self.validation_splits(rows));
        let (nodes, count) = (nodes(&self.recipe, &dataset.labels), dataset.labels.outputs());
        let grown: Vec<_> =
            nodes.par_iter().enumerate().map(|(at, node)| self.grow(node, at == 0, rows, &splits)).collect();
        let children = nodes.iter().map(|node| node.children.iter().map(|own| own.0).collect()).collect();
        let mut tree = Tree { children, shifts: vec![0.0; count], nodes: Vec::new() };

        let held = Vec::from_iter(splits.iter().flat_map(|split| &split.test).copied());
        let logits = (0..held.len()).flat_map(|row| {
            let own = grown.iter().zip(&tree.children).map(|(node, own)| &node.held[row * own.len()..][..own.len()]);
            tree.logits(&Vec::from_iter(own))
        });
        let decoder = decision::decoder(dataset, self.recipe.balance, &held, &Vec::from_iter(logits));
        let flat = Self { recipe: self.recipe.part(None), ..self.clone() };
        let mut parts = match flat.recipe.classifiers.is_empty() {
            true => super::Parts::silent(&self.corpus, decoder.clone()),
            false => flat.parts(&flat.validate(rows), rows, lists_terms),
        };
        tree.shifts = decoder.lean.iter().zip(&parts.decoder.lean).map(|(own, flat)| (own - flat) as f32).collect();

        let mut choices = vec![(None, std::mem::take(&mut parts.choices).into_iter())];
        for (node, Grown { linear, choices: own, .. }) in nodes.iter().zip(grown) {
            tree.nodes.push(linear);
            choices.push((Some(node.name), own.into_iter()));
        }
        let chosen = self.recipe.classifiers.iter().map(|classifier| {
            let own = choices.iter_mut().find(|own| own.0 == classifier.node.as_deref()).and_then(|own| own.1.next());
            own.unwrap_or(Choice { cost: classifier.cost[0], share: 0.0 })
        });
        (parts.choices, parts.tree) = (chosen.collect(), Some(tree));
        self.assemble(parts, rows)
    }

    fn grow(&self, node: &Node, is_root: bool, rows: &[usize], splits: &[Split]) -> Grown {
        let (dataset, labels) = (node.dataset(self.dataset()), node.labels());
        let reaches = |row: usize| is_root || self.dataset().targets[row].labels.iter().any(|own| labels.contains(own));
        let reaching = |rows: &[usize]| Vec::from_iter(rows.iter().copied().filter(|&row| reaches(row)));
        let recipe = Recipe { balance: Balance::None, ..self.recipe.part(Some(node.name)) };
        let own = Trainer { base: self.base, corpus: Arc::new(self.corpus.relabelled(&dataset)), recipe, rules: None };
        let held = splits
            .par_iter()
            .map(|split| own.hold_out(&Split { train: reaching(&split.train), test: split.test.clone() }));
        let held = Held::join(&held.collect::<Vec<_>>(), own.recipe.classifiers.len());
        let selection = own.select(&[held.only(reaches)]);
        let (folded, choices) = own.fold(&selection, &reaching(rows));
        Grown {
            linear: folded.into_linear(&own.corpus),
            choices,
            held: selection.outputs(&own.corpus, &own.recipe, &held),
        }
    }
}
