//! Joins lexicons.

use std::collections::BTreeMap;

use sentira_core::{
    lexicon::{Entry, Lexicon},
    model::Model,
    text::{Doc, Kind, TextTables},
};

use crate::rounded;

/// What a strong word weighs, where others weigh one (Saralegi and San Vicente 2013, section 3.3.5).
pub const STRONG: f64 = 1.6;

/// What the spellings of one term share.
pub(super) fn identity(tables: &TextTables, term: &str, doc: &mut Doc) -> Vec<u8> {
    let tokens = tables.tokenize_term(term, doc);
    let mut identity = Vec::new();
    for token in tokens.filter(|&index| !doc.is_hyphen(index)).map(|index| &doc.tokens()[index]) {
        identity.extend([if token.kind == Kind::Hashtag { b"#" } else { b" " }, doc.form(token)].into_iter().flatten());
    }
    identity
}

/// One entry for each term, with the mean of its scores.
pub(super) fn by_term(tables: &TextTables, lexicon: &Lexicon) -> BTreeMap<Vec<u8>, Entry> {
    let (mut doc, mut senses) = (Doc::default(), BTreeMap::<_, Vec<&Entry>>::new());
    lexicon
        .entries
        .iter()
        .for_each(|entry| senses.entry(identity(tables, &entry.term, &mut doc)).or_default().push(entry));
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

/// Makes each of these terms weigh at least [`STRONG`] times the lexicon's usual one. Returns those that it lacks.
pub fn strengthen<'a>(model: &Model, lexicon: &mut Lexicon, terms: &'a [Entry]) -> Vec<&'a str> {
    let (mut doc, size) = (Doc::default(), rounded(STRONG * lexicon.size_at(0.5)));
    let mut identity = |entry: &Entry| identity(model.text_tables(), &entry.term, &mut doc);
    let mut listed = BTreeMap::from_iter(terms.iter().map(|entry| (identity(entry), Some(entry.term.as_str()))));
    for entry in lexicon.entries.iter_mut().filter(|entry| entry.score != 0.0) {
        if let Some(missing) = listed.get_mut(&identity(entry)) {
            (*missing, entry.valence, entry.score) = (None, None, entry.score.abs().max(size).copysign(entry.score));
        }
    }
    listed.into_values().flatten().collect()
}
