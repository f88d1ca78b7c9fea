//! Joins lexicons.

use std::collections::BTreeMap;

use sentira_core::{
    lexicon::{Entry, Lexicon},
    model::Model,
    text::{Doc, TextTables},
};

use crate::rounded;

/// One entry for each term, with the mean of its scores.
pub(super) fn by_term(tables: &TextTables, lexicon: &Lexicon) -> BTreeMap<Vec<u8>, Entry> {
    let (mut doc, mut senses) = (Doc::default(), BTreeMap::<_, Vec<&Entry>>::new());
    lexicon
        .entries
        .iter()
        .for_each(|entry| senses.entry(tables.identity(&entry.term, &mut doc)).or_default().push(entry));
    let joined = |senses: Vec<&Entry>| {
        let mean = |of: fn(&Entry) -> Option<f64>| {
            senses.iter().map(|own| of(own)).sum::<Option<f64>>().map(|sum| rounded(sum / senses.len() as f64))
        };
        Entry {
            term: senses[0].term.clone(),
            score: mean(|own| Some(own.score)).unwrap_or_default(),
            role: senses.iter().find_map(|own| own.role),
            valence: mean(|own| own.valence),
            count: senses.iter().filter_map(|own| own.count).max(),
            tag: senses.iter().filter_map(|own| own.tag).min(),
        }
    };
    senses.into_iter().map(|(identity, senses)| (identity, joined(senses))).collect()
}

/// The terms of them all, once each and in order. A later lexicon overrules an earlier one. Scores are kept as
/// they are, and so are the first lexicon's threshold and way of reading.
pub fn merge(model: &Model, lexicons: &[Lexicon]) -> Lexicon {
    let entries = BTreeMap::from_iter(lexicons.iter().flat_map(|lexicon| by_term(model.text_tables(), lexicon)));
    let (threshold, is_plain) = lexicons.first().map_or((0.0, false), |first| (first.threshold, first.is_plain));
    Lexicon { entries: entries.into_values().collect(), threshold, is_plain }
}
