//! Rules in a model: as the whole of it, or beside whatever else it has.

use std::ops::Range;

use super::{Card, Model};
use crate::{
    features::Parsers,
    labels::{LabelSet, Labels, Task},
    lexicon::{Categories, Categorizer},
    linear::Decision,
    rules::{Cascade, Found, RuleError, Rules, Workspace},
    storage::{FormatError, Sections},
    text::{Doc, TextTables},
};

#[derive(Clone)]
pub(crate) struct Ruling {
    pub cascade: Cascade,
    /// For each of the rules' labels, the model's that it is.
    labels: Vec<Option<usize>>,
    pub is_alone: bool,
}

impl Model {
    /// A model that goes by rules alone. It reads text as this one does, with the parsers that this one lends.
    pub fn of_rules(&self, rules: Rules, categories: &Categories) -> Result<Self, RuleError> {
        let card = Card {
            name: "rules".to_owned(),
            description: "Gives a text the label of each rule that matches it.".to_owned(),
            limits: "It knows only its rules, and takes them to be right: its confidence is always 1.".to_owned(),
            sources: Vec::new(),
            training: None,
        };
        Self { card, ..self.bare() }.with_rules(rules, categories, self)
    }

    /// The same model with these rules, in place of any that it has. Where it gives one label, the first rule that matches
    /// with one of its labels decides; where it gives several, each adds its own. `lender` lends any parsers that it lacks.
    pub fn with_rules(&self, rules: Rules, categories: &Categories, lender: &Self) -> Result<Self, RuleError> {
        let mut parsers = self.parsers.clone();
        if rules.needs_parse() && !self.needs_parse() {
            let lent = lender
                .settings
                .languages
                .iter()
                .enumerate()
                .filter_map(|(class, &own)| Some((class, lender.lent_parser(own)?)));
            parsers = Parsers(lent.collect());
        }
        let is_alone = self.network.is_none() && self.trained.is_none() && self.judge.is_none();
        let labels = if is_alone { Labels::of_rules(rules.labels()) } else { self.labels.clone() };
        let ruling = Ruling { is_alone, ..Ruling::new(Cascade::new(&self.text, rules, categories)?, &labels) };
        let ruled = Self { ruling: Some(ruling), labels, parsers, ..self.clone() };
        let escalating = self.escalation.as_ref().and_then(|own| ruled.escalating(&own.model, own.below).ok());
        Ok(escalating.unwrap_or(ruled))
    }

    /// The rules that it has.
    pub fn rules(&self) -> Option<&Rules> {
        Some(&self.ruling.as_ref()?.cascade.rules)
    }
}

impl Ruling {
    pub fn new(cascade: Cascade, labels: &Labels) -> Self {
        Self { labels: cascade.rules.labels().iter().map(|name| labels.find(name)).collect(), cascade, is_alone: false }
    }

    /// Also gives a model of rules alone its labels.
    pub fn load(sections: &Sections, text: &TextTables, labels: &mut Labels) -> Result<Option<Self>, FormatError> {
        let mut load = || {
            let (rules, is_alone): (Rules, bool) = sections.json("rules")?;
            if is_alone && !sections.has("labels") {
                *labels = Labels::of_rules(rules.labels());
            }
            let cascade =
                Cascade::with_categorizer(text, rules, Categorizer::load(sections, "rules.categories", text)?);
            Ok(Self { is_alone, ..Self::new(cascade.map_err(|_| FormatError::Damaged("rules"))?, labels) })
        };
        sections.has("rules").then(&mut load).transpose()
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_json("rules", &(&self.cascade.rules, self.is_alone));
        self.cascade.categorizer.iter().for_each(|own| own.store(sections, "rules.categories"));
    }

    pub fn find(&self, doc: &Doc, fields: &[Range<usize>], workspace: &mut Workspace) {
        workspace.found.clear();
        fields.iter().for_each(|tokens| self.cascade.run(doc, tokens.clone(), workspace));
        workspace.found.sort_by_key(|own| own.line);
    }

    /// What a model of rules alone says of a text that none matches.
    pub fn silence(labels: &Labels) -> Decision {
        let is_polar = labels.task() == Task::Classes;
        let labels = LabelSet::from_iter(is_polar.then_some(1));
        Decision { labels, score: is_polar.then_some(0.0), confidence: 1.0 }
    }

    /// The first match whose label the model has, and that label.
    pub fn decisive(&self, found: &[Found]) -> Option<(usize, usize)> {
        found.iter().enumerate().find_map(|(index, own)| Some((index, self.labels[own.label]?)))
    }

    /// What the matches make of the model's own decision.
    pub fn amend(&self, labels: &Labels, found: &[Found], own: Decision) -> Decision {
        match self.decisive(found) {
            Some(_) if labels.task() == Task::MultiLabel => {
                let ruled = found.iter().filter_map(|found| self.labels[found.label]);
                Decision { labels: own.labels.iter().chain(ruled).collect(), ..own }
            }
            Some((_, label)) if !own.labels.contains(label) => {
                let scale = labels.scale().filter(|_| labels.task() == Task::Regression);
                let score = labels.places().map(|places| scale.map_or(places[label], |own| own.value(places[label])));
                Decision { labels: LabelSet::of(label), score, confidence: 1.0 }
            }
            _ => own,
        }
    }
}
