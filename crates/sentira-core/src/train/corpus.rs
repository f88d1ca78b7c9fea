use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{matrix::Matrix, parses::Parses, revisions::Revisions};
use crate::{
    dataset::Dataset,
    features::{
        Encoded, Encoder, LanguageEvidence, Lists, Negators, REACH, Terms, Units, fingerprint, passage, script,
    },
    lexicon::{Categorizer, Lexicon, Matcher},
    model::{LANGUAGE_TOKENS, Model, Scorer},
    network::SUMMARY,
    normalize::revise,
    recipe::Recipe,
    storage::Key,
    text::Fields,
};

/// A data set's texts as features.
#[derive(Clone)]
pub(crate) struct Corpus<'a> {
    pub base: &'a Model,
    pub dataset: &'a Dataset,
    pub rows: Arc<Vec<RowFacts>>,
    pub matrices: Arc<Vec<Matrix>>,
    pub revisions: Arc<Revisions>,
    pub parses: Option<Arc<Parses>>,
    pub lists: Lists,
    /// For each row, the base network's summary of each field and then the encoder's states, if the recipe uses them.
    summaries: Arc<Vec<f32>>,
    /// How many of a row's numbers are the network's, and how many there are in all.
    pub network_width: usize,
    pub dense_width: usize,
    pub encoded: Arc<Encoded>,
}

pub(crate) struct RowFacts {
    pub fingerprint: Key,
    /// A placeholder has none, nor has a text that lacks its target. A row with none is not trained on, and is refused when it is scored.
    pub tokens: usize,
    pub language: Option<LanguageEvidence>,
    pub script: u64,
    pub focus: Option<Range<usize>>,
}

impl<'a> Corpus<'a> {
    /// Reads everything but the terms.
    pub fn new(base: &'a Model, dataset: &'a Dataset, summarise: bool, revisions: Revisions) -> Self {
        let (count, field_count) = (dataset.targets.len(), dataset.fields.len());
        let mut summaries = vec![[0.0; SUMMARY]; count * field_count * usize::from(summarise)];
        let mut places: Vec<_> = summaries.chunks_mut(field_count).collect();
        places.resize_with(count, Default::default);
        let memory = || (Fields::default(), Units::default(), Scorer::new(base));
        let rows = places.into_par_iter().enumerate().with_min_len(256).map_init(
            memory,
            |(fields, units, scorer), (row, place)| {
                let texts = dataset.texts(row);
                fields.read(&base.text, &texts, field_count);
                let (fingerprint, is_placeholder) = (fingerprint(fields.doc()), fields.doc().is_placeholder());
                revise(fields, &base.text, &texts, revisions.of(row));
                let has_target = fields.set_context(&base.text, &texts, dataset.context(row), REACH);
                base.vocabulary.encode_start(
                    &base.text,
                    fields.doc(),
                    if summarise { usize::MAX } else { LANGUAGE_TOKENS },
                    units,
                );
                if summarise {
                    scorer.read_passages(fields.doc(), units, fields.tokens(), |field, _, passage| {
                        place[field] = passage.summary()
                    });
                }
                let language = scorer.weigh_language(fields.doc(), units);
                RowFacts {
                    fingerprint,
                    tokens: if is_placeholder || !has_target { 0 } else { fields.doc().tokens().len() },
                    language,
                    script: script(fields.doc()),
                    focus: fields.doc().focus.clone(),
                }
            },
        );
        let (rows, lists) = (Arc::new(rows.collect()), Lists::none(&base.text));
        let width = field_count * SUMMARY * usize::from(summarise);
        Self {
            base,
            dataset,
            rows,
            matrices: Arc::default(),
            revisions: revisions.into(),
            parses: None,
            lists,
            summaries: summaries.into_flattened().into(),
            network_width: width,
            dense_width: width,
            encoded: Arc::default(),
        }
    }

    /// Adds an encoder's states to each row's summaries. It reads only the texts that are not `known`.
    pub fn encode(&mut self, encoder: &dyn Encoder, known: &Encoded) {
        let text = |fields: &mut Fields, row: usize| {
            self.read_in_context(row, fields);
            let whole = fields.whole(&self.dataset.texts(row));
            if self.rows[row].tokens == 0 { String::new() } else { passage(whole, fields.doc(), fields.tokens(), 0..0) }
        };
        let texts: Vec<_> =
            (0..self.rows.len()).into_par_iter().with_min_len(256).map_init(Fields::default, text).collect();
        let encoded = Encoded::new(encoder, texts.clone(), known);
        let rows =
            texts.iter().enumerate().flat_map(|(row, text)| [self.summary(row), encoded.get(text).unwrap_or_default()]);
        self.summaries = Arc::new(rows.flatten().copied().collect());
        (self.dense_width, self.encoded) = (self.network_width + encoder.width(), encoded.into());
    }

    /// Reads each kind of term that the recipe uses, in each field.
    pub fn read_terms(&mut self, recipe: &Recipe, lexicon: Option<Matcher>) {
        let mut wanted: Vec<(Terms, u32)> = Vec::new();
        for classifier in &recipe.classifiers {
            for terms in classifier.terms() {
                let min_rows = classifier.min_rows;
                match wanted.iter_mut().find(|known| known.0 == terms) {
                    Some(known) => known.1 = known.1.min(min_rows),
                    None => wanted.push((terms, min_rows)),
                }
            }
        }
        let (tables, dataset) = (&self.base.text, self.dataset);
        let signals =
            recipe.classifiers.iter().any(|own| own.signals).then(|| Matcher::new(tables, Lexicon::signals().into()));
        let counts_categories = recipe.classifiers.iter().any(|own| own.categories || own.buckets);
        let categories = counts_categories.then(|| Categorizer::new(tables, &recipe.categories, |_| true));
        self.lists = Lists { negators: Negators::new(tables, &recipe.negators), lexicon, signals, categories };
        let blocks: Vec<_> =
            (0..dataset.fields.len()).flat_map(|field| wanted.iter().map(move |wanted| (field, wanted))).collect();
        let matrix = |(field, (terms, min_rows)): (usize, &(Terms, u32))| {
            Matrix::new(
                |row, fields| self.read_row(row, terms, fields),
                self.rows.len(),
                &self.lists,
                (field, terms.clone()),
                *min_rows,
            )
        };
        self.matrices = Arc::new(blocks.into_par_iter().with_max_len(1).map(matrix).collect());
    }

    /// Tokenises a row, as any normaliser has left it.
    pub fn read(&self, row: usize, fields: &mut Fields) {
        let texts = self.dataset.texts(row);
        fields.read(&self.base.text, &texts, texts.len());
        revise(fields, &self.base.text, &texts, self.revisions.of(row));
    }

    /// The same, and gives it its language and its context.
    fn read_in_context(&self, row: usize, fields: &mut Fields) {
        self.read(row, fields);
        fields.set_language(self.base.builtin_language(self.rows[row].language.as_ref()));
        if !self.dataset.contexts.is_empty() {
            fields.set_context(&self.base.text, &self.dataset.texts(row), self.dataset.context(row), REACH);
        }
    }

    /// The same, and its trees if these terms need them.
    fn read_row(&self, row: usize, terms: &Terms, fields: &mut Fields) {
        self.read_in_context(row, fields);
        if let Some(parses) = self.parses.as_ref().filter(|_| terms.needs_parse()) {
            fields.set_trees(parses.rows[row].clone());
        }
    }

    /// Those of these rows that can be trained on.
    pub fn with_text(&self, rows: &[usize]) -> Vec<usize> {
        rows.iter().copied().filter(|&row| self.rows[row].tokens > 0).collect()
    }

    /// A row's summaries, end to end.
    #[inline]
    pub fn summary(&self, row: usize) -> &[f32] {
        &self.summaries[row * self.dense_width..][..self.dense_width]
    }

    /// The same rows with other labels.
    pub fn relabelled(&self, dataset: &'a Dataset) -> Self {
        Self { dataset, ..self.clone() }
    }

    /// Terms, each a matrix and an id in it, as people would write them.
    pub fn names(&self, terms: &[(usize, u32)]) -> Vec<String> {
        let names_in = |(index, matrix): (usize, &Matrix)| {
            let ids: Vec<_> = terms.iter().filter(|term| term.0 == index).map(|term| term.1).collect();
            if ids.is_empty() {
                Vec::new()
            } else {
                matrix.names(|row, fields| self.read_row(row, &matrix.terms, fields), &self.lists, &ids)
            }
            .into_iter()
        };
        let mut names: Vec<_> = self.matrices.iter().enumerate().map(names_in).collect();
        terms.iter().filter_map(|&(matrix, _)| names[matrix].next()).collect()
    }
}
