//! A recipe's hierarchy of labels.

use std::collections::HashSet;

use super::{Classifier, Recipe};

pub(super) const MOST_NODES: usize = 32;

impl Recipe {
    /// The hierarchy's nodes with their children: the root first, and each after its parent.
    pub(crate) fn nodes(&self) -> Vec<(&String, &Vec<String>)> {
        let is_root = |(name, _): &(&String, _)| !self.hierarchy.values().flatten().any(|child| child == *name);
        let (mut nodes, mut next) = (Vec::from_iter(self.hierarchy.iter().find(is_root)), 0);
        while let Some(&(_, children)) = nodes.get(next).filter(|_| nodes.len() < self.hierarchy.len()) {
            nodes.extend(children.iter().filter_map(|child| self.hierarchy.get_key_value(child)));
            next += 1;
        }
        nodes
    }

    /// The classifiers of a node, or with `None` the flat ones, as a recipe of their own.
    pub fn part(&self, node: Option<&str>) -> Self {
        let own = self.classifiers.iter().filter(|own| own.node.as_deref() == node);
        let classifiers = own.map(|own| Classifier { node: None, ..own.clone() }).collect();
        Self { classifiers, hierarchy: Default::default(), rules: None, ..self.clone() }
    }

    /// What is wrong with its hierarchy, if anything.
    pub(super) fn hierarchy_problem(&self) -> Option<String> {
        let named = || self.classifiers.iter().filter_map(|own| own.node.as_ref());
        let mut seen = HashSet::new();
        Some(if let Some(node) = named().find(|&node| !self.hierarchy.contains_key(node)) {
            format!("a classifier is of the node {node:?}, which is not in [hierarchy]")
        } else if self.hierarchy.len() > MOST_NODES {
            format!("its hierarchy has over {MOST_NODES} nodes; merge some")
        } else if let Some(child) = self.hierarchy.values().flatten().find(|&child| !seen.insert(child)) {
            format!("{child:?} is in the hierarchy twice; give it one parent")
        } else if self.nodes().len() < self.hierarchy.len() {
            "its hierarchy is no tree; every node but one must be listed under another, with no circle".into()
        } else {
            let bare = self.hierarchy.keys().find(|&node| !named().any(|own| own == node))?;
            format!("the node {bare:?} has no classifier; add a [[classifier]] with node = {bare:?}")
        })
    }
}
