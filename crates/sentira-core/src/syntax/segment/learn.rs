//! Learns a treebank's tokens and contractions.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Segmenter, Token,
    contractions::Contractions,
    joins::{self, LONGEST, find_known, key_of},
    judge::Judge,
    pieces::{Piece, cut},
    split_cues,
};
use crate::{
    storage::{Key, KeyTable},
    syntax::{sentence::Sentence, spelling::folded},
    text::{Doc, MAX_TEXT_BYTES, TextTables},
};

/// A token is known to a sentence only if another of this many parts of the treebank has it, or
/// the judge would learn that every token is known.
const PARTS: usize = 10;

/// A sentence's pieces, and whether each joins the one before.
struct Cut<'a> {
    sentence: &'a Sentence,
    pieces: Vec<Piece>,
    joins: Vec<bool>,
}

impl<'a> Cut<'a> {
    fn new(tables: &TextTables, sentence: &'a Sentence, doc: &mut Doc) -> Self {
        let mut pieces = Vec::new();
        tables.tokenize(&sentence.text, doc);
        cut(tables, &sentence.text, doc, &mut pieces);
        let starts_token =
            |piece: &Piece| sentence.words.binary_search_by_key(&piece.bytes.start, |word| word.span.start).is_ok();
        Self { sentence, joins: pieces.iter().map(|piece| piece.touches && !starts_token(piece)).collect(), pieces }
    }

    fn tokens(&self) -> impl Iterator<Item = &[Piece]> {
        let mut start = 0;
        let ends = (1..=self.pieces.len()).filter(|&end| self.joins.get(end) != Some(&true));
        ends.map(move |end| &self.pieces[std::mem::replace(&mut start, end)..end])
    }

    /// The folded words of a token, if it is a contraction.
    fn words_of(&self, token: &Token, tables: &TextTables, doc: &mut Doc) -> Option<Vec<compact_str::CompactString>> {
        let words = &self.sentence.words;
        let words = &words[words.partition_point(|word| word.span.start < token.bytes.start)..];
        let words = &words[..words.partition_point(|word| word.span.end <= token.bytes.end)];
        (words.len() > 1).then(|| words.iter().map(|word| folded(tables, &word.form, doc)).collect())
    }
}

impl Segmenter {
    /// `listed` are words from outside the treebank, which help where words have no spaces between them.
    pub fn learn(tables: &TextTables, treebank: &[Sentence], listed: &[String]) -> Self {
        let (mut doc, mut pieces) = (Doc::default(), Vec::new());
        let fitting = treebank.iter().filter(|sentence| sentence.text.len() <= MAX_TEXT_BYTES);
        let cuts: Vec<_> = fitting.map(|sentence| Cut::new(tables, sentence, &mut doc)).collect();
        let is_compound = |pieces: &&[Piece]| (2..=LONGEST).contains(&pieces.len());
        let part = |index: usize| 1u32 << (index * PARTS / cuts.len());
        let (mut parts, mut contractions) = (HashMap::<Key, u32>::new(), Vec::new());
        for (index, cut) in cuts.iter().enumerate() {
            cut.tokens()
                .filter(is_compound)
                .for_each(|pieces| *parts.entry(key_of(pieces)).or_default() |= part(index));
            contractions.extend(
                cut.tokens()
                    .map(Token::of)
                    .filter_map(|token| Some((token.form.clone(), cut.words_of(&token, tables, &mut doc)?))),
            );
        }
        let contractions = Contractions::learn(&contractions);
        let mut key_of_word = |word: &String| {
            let word = &word[..word.floor_char_boundary(200)];
            tables.tokenize(word, &mut doc);
            cut(tables, word, &doc, &mut pieces);
            Some(&pieces[..]).filter(is_compound).map(key_of)
        };
        let listed: HashSet<Key> = listed.iter().filter_map(&mut key_of_word).collect();

        let (mut cases, mut matches, mut cues) = (Vec::new(), <[Vec<_>; 2]>::default(), Vec::new());
        for (index, cut) in cuts.iter().enumerate() {
            find_known(
                &cut.pieces,
                |key| parts.get(&key).is_some_and(|parts| parts & !part(index) != 0),
                &mut matches[0],
            );
            find_known(&cut.pieces, |key| listed.contains(&key), &mut matches[1]);
            let mut start = 0;
            for (at, piece) in cut.pieces.iter().enumerate() {
                if piece.touches {
                    joins::cues(&cut.pieces, start, at, &matches, &mut cues);
                    cases.push((cues.clone(), cut.joins[at]));
                }
                start = if cut.joins[at] { start } else { at };
            }
            let tokens: Vec<_> = cut.tokens().map(Token::of).collect();
            for (at, token) in tokens.iter().enumerate() {
                if let Some(split) = contractions.split(&token.form) {
                    split_cues(&cut.sentence.text, &tokens, at, &split, &mut cues);
                    cases.push((cues.clone(), cut.words_of(token, tables, &mut doc).is_some()));
                }
            }
        }
        let mut known = BTreeMap::<Key, u32>::new();
        parts
            .keys()
            .map(|key| (key, 1))
            .chain(listed.iter().map(|key| (key, 2)))
            .for_each(|(&key, bit)| *known.entry(key).or_default() |= bit);
        Self {
            judge: Judge::learn(&cases),
            known: KeyTable::of(&Vec::from_iter(known)),
            contractions,
            stops: stops(&cuts),
        }
    }
}

/// The marks that end one sentence in twenty, and are seldom anywhere else.
fn stops(cuts: &[Cut]) -> Vec<String> {
    let mut counts = BTreeMap::<&str, [usize; 2]>::new();
    for Cut { pieces, .. } in cuts {
        for (at, piece) in pieces
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.form.contains(|letter: char| letter.is_ascii() || letter.is_alphanumeric()))
        {
            counts.entry(&piece.form).or_default()[usize::from(at + 1 == pieces.len())] += 1;
        }
    }
    let is_stop = |[inside, last]: [usize; 2]| 20 * last >= cuts.len() && last >= 10 * inside;
    counts.into_iter().filter(|&(_, counts)| is_stop(counts)).map(|(form, _)| form.to_owned()).collect()
}
