//! Words in named categories, and finding them in a text.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use super::{Entry, Matcher, Matches};
use crate::{
    storage::{FormatError, Sections},
    text::{Doc, TextTables},
};

/// Named sets of words and phrases, such as the General Inquirer's, or a list of topics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Categories(BTreeMap<String, BTreeSet<String>>);

impl Categories {
    /// How the name of a bucket of valence, arousal and dominance starts.
    pub const BUCKET: &str = "vad-";

    /// Puts a term in a category.
    pub fn add(&mut self, category: &str, term: &str) {
        self.0.entry(category.to_owned()).or_default().insert(term.to_lowercase());
    }

    /// Takes in another's terms.
    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, terms)| self.0.entry(name).or_default().extend(terms));
    }

    /// The categories' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// A category's terms, in lower case.
    pub fn terms(&self, category: &str) -> impl Iterator<Item = &str> {
        self.0.get(category).into_iter().flatten().map(String::as_str)
    }
}

/// Categories that are ready to be looked for. A term is found with other endings too, as a lexicon's is.
#[derive(Clone)]
pub(crate) struct Categorizer {
    matcher: Matcher,
    /// The categories' names, and those of each of the matcher's entries.
    members: Arc<(Vec<String>, Vec<Vec<u32>>)>,
}

impl Categorizer {
    /// Of the categories whose names are `wanted`.
    pub fn new(tables: &TextTables, categories: &Categories, wanted: impl Fn(&str) -> bool) -> Self {
        let (mut names, mut terms, mut doc) = (Vec::new(), BTreeMap::new(), Doc::default());
        for (name, number) in categories.names().filter(|name| wanted(name)).zip(0..) {
            names.push(name.to_owned());
            for term in categories.terms(name) {
                let (_, own) =
                    terms.entry(tables.identity(term, &mut doc)).or_insert((Entry::new(term, 1.0), Vec::new()));
                own.extend((own.last() != Some(&number)).then_some(number));
            }
        }
        let (entries, of_entry): (Vec<_>, _) = terms.into_values().unzip();
        Self {
            matcher: Matcher::new(tables, Arc::new(entries.into_iter().collect())),
            members: (names, of_entry).into(),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.members.0
    }

    pub fn name(&self, category: usize) -> &str {
        &self.members.0[category]
    }

    /// The tokens of each term that is found, once with each of its categories.
    pub fn find<'a>(
        &'a self,
        doc: &Doc,
        tokens: Range<usize>,
        matches: &'a mut Matches,
    ) -> impl Iterator<Item = (Range<usize>, usize)> + use<'a> {
        self.matcher.find(doc, tokens, matches);
        matches
            .hits()
            .iter()
            .flat_map(|hit| self.members.1[hit.entry].iter().map(|&own| (hit.tokens.clone(), own as usize)))
    }

    /// `None` if the file has no such section.
    pub fn load(sections: &Sections, name: &'static str, tables: &TextTables) -> Result<Option<Self>, FormatError> {
        let load = || {
            let own = sections.nested(name)?;
            let matcher = Matcher::load(&own, "terms", tables)?.ok_or(FormatError::Damaged(name))?;
            let (names, of_entry): (Vec<String>, Vec<Vec<u32>>) = own.json("members")?;
            let is_sound = of_entry.len() == matcher.lexicon().entries.len()
                && of_entry.iter().flatten().all(|&category| (category as usize) < names.len());
            is_sound.then(|| Self { matcher, members: (names, of_entry).into() }).ok_or(FormatError::Damaged(name))
        };
        sections.has(name).then(load).transpose()
    }

    pub fn store(&self, sections: &mut Sections, name: &'static str) {
        let own = Sections::of(|own| {
            self.matcher.store(own, "terms");
            own.set_json("members", &*self.members);
        });
        sections.set_array(name, &own.to_bytes().into());
    }
}
