//! What people say: the phrases that set some rows apart from others.

mod compounds;
mod contrast;
mod grams;
mod index;
mod reader;
mod select;
mod words;

use std::{cmp::Reverse, collections::BTreeMap};

pub(crate) use contrast::{Facet, Tally};
pub(crate) use index::Index;
pub(crate) use select::Search;
use serde::Serialize;

use self::{grams::for_each_gram, reader::Reader, select::Found, words::unaccented};
use crate::quote::{Quote, excerpt, letters_hash};

/// Values of G² that chance gives one time in 20, and one in 1,000.
pub(crate) const LIKELY: f64 = 3.84;
pub(crate) const CERTAIN: f64 = 10.83;

/// This many rows are read again for a phrase's spellings and quotes, or this many bytes.
const ROWS_REVISITED: usize = 150;
const BYTES_REVISITED: usize = 300_000;
const LONGEST_PHRASE: usize = 60;
const MOST_VARIANTS: usize = 4;
/// A quote of about this many bytes gives the context, and is quick to read.
const BEST_QUOTE_BYTES: f64 = 110.0;

/// Something that people keep saying.
#[derive(Clone, Debug, Serialize)]
pub struct Phrase {
    /// Its usual spelling.
    pub text: String,
    /// How many rows have it, in any spelling.
    pub rows: usize,
    /// How many have it among those that these are compared with.
    pub rows_elsewhere: usize,
    /// The log-likelihood ratio of the difference, G².
    pub log_likelihood: f64,
    /// Other spellings, and near-duplicates that are not listed apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    /// Sentences that have it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quotes: Vec<Quote>,
}

impl Index<'_> {
    /// The strongest first. With any quotes come the variants too.
    pub fn phrases(&self, search: &Search, quote_count: usize) -> Vec<Phrase> {
        let (mut reader, mut quoted) = (Reader::new(self.scoring, &self.compounds), std::collections::HashSet::new());
        let phrases = self.select(search).into_iter().filter_map(|(found, merged)| {
            let (spellings, mut quotes) = self.revisit(&mut reader, &found, search.facet);
            let mut spellings = spellings.into_iter();
            let (text, mut variants) = (spellings.next()?, Vec::new());
            if quote_count > 0 {
                let merged = merged.iter().take(2 * MOST_VARIANTS);
                let merged = merged.filter_map(|own| self.revisit(&mut reader, own, search.facet).0.into_iter().next());
                variants = telling_variants(&text, spellings, merged);
            }
            quotes =
                quotes.into_iter().filter(|quote| quoted.insert(letters_hash(&quote.text))).take(quote_count).collect();
            let rows_elsewhere = search.elsewhere.rows[found.candidate] as usize;
            let log_likelihood = crate::split::rounded(found.ratio);
            Some(Phrase { text, rows: found.rows.len(), rows_elsewhere, log_likelihood, variants, quotes })
        });
        phrases.collect()
    }

    /// A phrase's spellings, the most usual first, and its sentences, the most telling first.
    fn revisit(&self, reader: &mut Reader, found: &Found, facet: Facet) -> (Vec<String>, Vec<Quote>) {
        let (table, mut bytes) = (self.scoring.rows, 0);
        let size = |row: usize| table.texts.iter().map(|column| column.cells[row].len()).sum::<usize>();
        let mut rows: Vec<_> = found.rows.iter().copied().step_by(found.rows.len().div_ceil(ROWS_REVISITED)).collect();
        rows.sort_by_key(|&row| size(row));
        let (mut spellings, mut sentences) = (BTreeMap::<String, usize>::new(), Vec::new());
        for row in rows {
            bytes += size(row);
            if bytes > BYTES_REVISITED && !spellings.is_empty() {
                break;
            }
            let mut is_counted = false;
            reader.read_row(row, |sentence| {
                for_each_gram(sentence.words, |gram, words| {
                    if gram.key() != found.gram.key() || !facet.holds(&self.verdicts[row], sentence.side) || is_counted
                    {
                        return;
                    }
                    is_counted = true;
                    let (field, phrase) = sentence.typed.span(words);
                    let whole = sentence.typed.span(0..sentence.typed.iter().len()).1;
                    let text = &table.texts[field].cells[row];
                    let spelling = excerpt(&text[phrase.clone()], LONGEST_PHRASE).to_lowercase();
                    *spellings.entry(spelling.clone()).or_default() += 1;
                    let appeal = sentence.sureness - (whole.len() as f64 / BEST_QUOTE_BYTES).ln().abs() / 2.0;
                    sentences.push((
                        spelling,
                        appeal,
                        self.scoring.quote(row, &self.verdicts[row]).around(text, whole, phrase),
                    ));
                });
            });
        }
        let mut spellings = Vec::from_iter(spellings);
        spellings.sort_by_key(|(spelling, rows)| (Reverse(*rows), spelling.len()));
        let usual = spellings.iter().enumerate().filter(|&(rank, &(_, rows))| rank == 0 || rows > 1);
        let usual: Vec<_> = usual.map(|(_, (spelling, _))| spelling.clone()).collect();
        let merit =
            |(spelling, appeal, _): &(String, f64, Quote)| appeal + 0.25 * f64::from(u8::from(*spelling == usual[0]));
        sentences.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        (usual, sentences.into_iter().map(|(.., quote)| quote).collect())
    }
}

/// Those that add a word, and not just an ending or another order.
fn telling_variants(
    text: &str,
    spellings: impl Iterator<Item = String>,
    merged: impl Iterator<Item = String>,
) -> Vec<String> {
    let mut said = unaccented(text);
    let mut adds = |variant: &String| {
        let plain = unaccented(variant);
        let start = |word: &str| word.chars().take(4).collect::<String>();
        let is_new = plain.split([' ', '\'', '-', '#']).any(|word| word.len() > 3 && !said.contains(&start(word)));
        said.extend(is_new.then_some(plain));
        is_new
    };
    let mut variants: Vec<_> = spellings.filter(&mut adds).take(MOST_VARIANTS / 2).collect();
    variants.extend(merged.filter(adds).take(MOST_VARIANTS - variants.len()));
    variants
}
