//! A hierarchy of classifiers (Pak 2012, section 11.3.1). A label's probability is the product of those on the way to it.

use serde::{Deserialize, Serialize};

use super::Linear;
use crate::{
    features::Lists,
    network::sigmoid,
    storage::{FormatError, Sections},
};

/// The logit of a label that nothing gives.
pub(crate) const NEVER: f32 = -30.0;

/// What one of a node's outputs leads to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Child {
    Label(usize),
    /// A later node.
    Node(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tree {
    /// Those of each node, from the root.
    pub children: Vec<Vec<Child>>,
    /// For each label, what is added to its logit to be like the flat classifiers', whose threshold then applies.
    pub shifts: Vec<f32>,
    #[serde(skip)]
    pub nodes: Vec<Linear>,
}

impl Tree {
    /// Each label's logit, from every node's outputs.
    pub fn logits(&self, outputs: &[impl AsRef<[f32]>]) -> Vec<f32> {
        let (mut reaches, mut logits) = (vec![1.0; self.children.len()], vec![NEVER; self.shifts.len()]);
        for (node, (children, outputs)) in self.children.iter().zip(outputs).enumerate() {
            for (&child, &output) in children.iter().zip(outputs.as_ref()) {
                let chance = (reaches[node] * sigmoid(output.into())).clamp(1e-12, 1.0 - 1e-12);
                match child {
                    Child::Node(next) => reaches[next] = chance,
                    Child::Label(label) => logits[label] = (chance / (1.0 - chance)).ln() as f32 + self.shifts[label],
                }
            }
        }
        logits
    }

    /// A label's probability before any word is read; and for each node on the way to it, the slopes that
    /// lead from there to `end`.
    pub fn explain(&self, label: usize, outputs: &[Vec<f32>], end: f64) -> (f64, Vec<(&Linear, Vec<f64>)>) {
        let biases = Vec::from_iter(self.nodes.iter().map(|node| &node.layout.bias));
        let start = sigmoid(self.logits(&biases)[label].into());
        let slope = |rise: f64, run: f64| if run.abs() < 1e-9 { 0.0 } else { rise / run };
        let (per_log, mut wanted, mut path) = (slope(end - start, (end / start).ln()), Child::Label(label), Vec::new());
        for (node, children) in self.children.iter().enumerate().rev() {
            let Some(output) = children.iter().position(|&own| own == wanted) else { continue };
            let [from, to] = [biases[node], &outputs[node]].map(|own| f64::from(own[output]));
            let mut slopes = vec![0.0; children.len()];
            slopes[output] = per_log * slope((sigmoid(to).max(1e-12) / sigmoid(from).max(1e-12)).ln(), to - from);
            path.push((&self.nodes[node], slopes));
            wanted = Child::Node(node);
        }
        (start, path)
    }

    pub fn load(sections: &Sections, lists: &Lists, fields: usize, labels: usize) -> Result<Self, FormatError> {
        let (mut tree, files): (Self, _) = (sections.json("tree")?, sections.files("tree.nodes")?);
        let is_sound = |child: &Child| match *child {
            Child::Label(label) => label < labels,
            Child::Node(node) => node < files.len(),
        };
        let are_sound = |children: &Vec<Child>| !children.is_empty() && children.iter().all(is_sound);
        if files.len() != tree.children.len() || tree.shifts.len() != labels || !tree.children.iter().all(are_sound) {
            return Err(FormatError::Damaged("tree"));
        }
        let nodes =
            files.iter().zip(&tree.children).map(|(file, own)| Linear::load(file, lists.clone(), fields, own.len()));
        tree.nodes = nodes.collect::<Result<_, _>>()?;
        Ok(tree)
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_json("tree", self);
        sections.set_files("tree.nodes", self.nodes.iter().map(|node| Sections::of(|own| node.store(own))));
    }
}
