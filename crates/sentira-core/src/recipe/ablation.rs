//! Takes a recipe's features apart, to show what each adds (Saralegi and San Vicente 2013, Table 4).

use super::{Classifier, FromLexicon, Recipe};

/// A kind of feature's name, and what takes it out of a classifier.
type Kind = (&'static str, fn(&mut Classifier));

/// The first of these that a recipe has is its core.
const KINDS: [Kind; 19] = [
    ("words", |own| own.words.clear()),
    ("lemmas", |own| own.lemmas.clear()),
    ("lexicon lemmas", |own| own.from_lexicon.retain(|&kind| kind != FromLexicon::Lemmas)),
    ("lexicon words", |own| own.from_lexicon.retain(|&kind| kind != FromLexicon::Words)),
    ("characters", |own| own.characters.clear()),
    ("dgrams", |own| own.dgrams.clear()),
    ("lemma dgrams", |own| own.lemma_dgrams.clear()),
    ("tags", |own| own.tags.clear()),
    ("signals", |own| own.signals = false),
    ("lexicon scores", |own| own.from_lexicon.retain(|&kind| kind != FromLexicon::Scores)),
    ("lexicon syntax", |own| own.from_lexicon.retain(|&kind| kind != FromLexicon::Syntax)),
    ("categories", |own| own.categories = false),
    ("buckets", |own| own.buckets = false),
    ("keywords", |own| own.keywords.clear()),
    ("position", |own| own.position = false),
    ("sides", |own| own.sides = false),
    ("arcs", |own| own.arcs = None),
    ("built-in states", |own| own.builtin = false),
    ("encoder states", |own| own.encoded = false),
];

impl Recipe {
    /// Named recipes: a baseline of word or lemma counts with its first learner, its core feature alone, that
    /// with each other in turn, and the whole.
    pub fn ablations(&self) -> Vec<(String, Self)> {
        // A node could not do without its features, so the parts are flat.
        let mut flat = Self { hierarchy: Default::default(), rules: None, ..self.clone() };
        flat.task = self.label_options().task.filter(|_| !self.hierarchy.is_empty()).or(self.task);
        flat.classifiers.iter_mut().for_each(|own| own.node = None);
        let without = |dropped: &mut dyn Iterator<Item = &Kind>| {
            let mut recipe = flat.clone();
            dropped.for_each(|(_, remove)| recipe.classifiers.iter_mut().for_each(remove));
            recipe
        };
        let own =
            Vec::from_iter(KINDS.iter().filter(|&kind| without(&mut [kind].into_iter()) != flat).map(|kind| kind.0));
        let only = |names: &[&str]| {
            let mut recipe = without(&mut KINDS.iter().filter(|kind| !names.contains(&kind.0)));
            recipe.classifiers.retain(Classifier::has_features);
            (names.join(" + "), recipe)
        };
        let mut baseline = without(&mut KINDS.iter());
        baseline.classifiers.truncate(1);
        let name = if self.needs_parse() { "baseline of lemmas" } else { "baseline of words" };
        for first in &mut baseline.classifiers {
            *if self.needs_parse() { &mut first.lemmas } else { &mut first.words } = vec![1];
        }
        let (core, others) = own.split_at(own.len().min(1));
        let pairs = others.iter().filter(|_| others.len() > 1).map(|&other| only(&[core[0], other]));
        let parts = (!others.is_empty()).then(|| only(core)).into_iter().chain(pairs);
        let baseline = (baseline != *self).then(|| (name.to_owned(), baseline));
        baseline.into_iter().chain(parts).chain([("all".to_owned(), self.clone())]).collect()
    }
}
