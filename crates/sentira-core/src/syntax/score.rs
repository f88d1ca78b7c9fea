//! Measures a parse against the right one, as the CoNLL 2018 shared task did.

use std::ops::Range;

use serde::Serialize;

use super::sentence::{Sentence, Word};

/// F1 scores, from 0 to 1. Where the words are the right ones, each is a plain accuracy.
/// One that the treebank has nothing for is not a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ParseScores {
    /// Sentences with the right ends.
    pub sentences: f64,
    /// Tokens with the right ends.
    pub tokens: f64,
    /// Words, once contractions are split.
    pub words: f64,
    /// Words with the right part of speech.
    pub upos: f64,
    /// With the right value, or none, for every feature that parsers predict.
    pub features: f64,
    /// With the right lemma.
    pub lemmas: f64,
    /// With the right head.
    pub uas: f64,
    /// With the right head and relation, subtypes aside.
    pub las: f64,
}

/// Every word in a row. Places count the bytes that are not spaces, so two cuts of one text agree on them.
#[derive(Default)]
struct Flat<'a> {
    sentences: Vec<Range<usize>>,
    tokens: Vec<Range<usize>>,
    words: Vec<Placed<'a>>,
}

struct Placed<'a> {
    word: &'a Word,
    token: Range<usize>,
    is_part: bool,
    /// The index of its head among all words.
    head: Option<usize>,
}

impl<'a> Flat<'a> {
    fn new(sentences: &'a [Sentence]) -> Self {
        let (mut flat, mut end) = (Self::default(), 0);
        for sentence in sentences {
            let (start, first) = (end, flat.words.len());
            for words in sentence.tokens() {
                let typed = sentence.text.get(words[0].span.clone()).unwrap_or_default();
                let token = end..end + typed.split_whitespace().map(str::len).sum::<usize>();
                let head = |word: &Word| Some(first + word.head?.checked_sub(1)?);
                flat.words.extend(words.iter().map(|word| Placed {
                    word,
                    token: token.clone(),
                    is_part: words.len() > 1,
                    head: head(word),
                }));
                end = token.end;
                flat.tokens.push(token);
            }
            flat.sentences.push(start..end);
        }
        flat
    }
}

/// For each of the parse's words, the right word that it is, if any.
fn align(right: &[Placed], found: &[Placed]) -> Vec<Option<usize>> {
    let mut next = 0;
    let mut matching = |own: &Placed| {
        next += right[next..].partition_point(|other| other.token.end <= own.token.start);
        // The words of a contraction have no places of their own, and are known by their forms.
        let is_same = |other: &Placed| match own.is_part || other.is_part {
            true => own.word.form.to_lowercase() == other.word.form.to_lowercase(),
            false => own.token == other.token,
        };
        next += right[next..].iter().take_while(|other| other.token.start < own.token.end).position(is_same)? + 1;
        Some(next - 1)
    };
    found.iter().map(&mut matching).collect()
}

impl ParseScores {
    /// Both must be of the same text, spaces aside.
    pub fn new(right: &[Sentence], found: &[Sentence]) -> Self {
        let (right, found) = (Flat::new(right), Flat::new(found));
        let f1 = |same: usize, total: usize| 2.0 * same as f64 / total as f64;
        let spans = |right: &[Range<usize>], found: &[Range<usize>]| {
            let is_right = |own: &&Range<usize>| {
                right.binary_search_by_key(&(own.start, own.end), |other| (other.start, other.end)).is_ok()
            };
            f1(found.iter().filter(is_right).count(), right.len() + found.len())
        };
        let aligned = align(&right.words, &found.words);
        // A word that the treebank leaves open counts neither way.
        let words = |is_open: fn(&Word) -> bool, is_right: &dyn Fn(&Placed, &Placed) -> bool| {
            let pairs =
                aligned.iter().zip(&found.words).filter_map(|(other, own)| Some((&right.words[(*other)?], own)));
            let open =
                right.words.iter().chain(pairs.clone().map(|(other, _)| other)).filter(|own| is_open(own.word)).count();
            let same = pairs.filter(|(other, own)| !is_open(other.word) && is_right(other, own)).count();
            f1(same, right.words.len() + found.words.len() - open)
        };
        let has_head = |other: &Placed, own: &Placed| {
            own.head.map_or(other.word.head == Some(0), |head| aligned[head].is_some() && aligned[head] == other.head)
        };
        Self {
            sentences: spans(&right.sentences, &found.sentences),
            tokens: spans(&right.tokens, &found.tokens),
            words: words(|_| false, &|_, _| true),
            upos: words(|own| own.tag.is_none(), &|other, own| other.word.tag == own.word.tag),
            features: words(|_| false, &|other, own| {
                super::inventory::FEATURES.iter().all(|name| other.word.feature(name) == own.word.feature(name))
            }),
            lemmas: words(|own| own.lemma.is_empty(), &|other, own| other.word.lemma == own.word.lemma),
            uas: words(|own| own.head.is_none(), &has_head),
            las: words(|own| own.head.is_none(), &|other, own| {
                has_head(other, own) && other.word.universal_relation() == own.word.universal_relation()
            }),
        }
    }
}
