//! Runs a parser.

use compact_str::CompactString;

use super::{
    net::{self, shape::Outputs},
    parser::Parser,
    score::ParseScores,
    segment::{
        self,
        pieces::{Piece, cut},
    },
    sentence::{Sentence, Word},
    spelling::{CLUES, clues, folded},
};
use crate::{
    storage::Key,
    text::{Doc, MAX_TEXT_BYTES},
};

/// A longer sentence is parsed in parts, which keeps the time in proportion to the text.
const LONGEST_PART: usize = 128;

/// Parses texts, reusing its memory from one to the next. Make one for each thread.
pub struct Parsing<'p> {
    parser: &'p Parser,
    doc: Doc,
    pieces: Vec<Piece>,
    segments: segment::Workspace,
    annotator: Annotator,
}

#[derive(Default)]
struct Annotator {
    clues: Vec<[Key; CLUES]>,
    network: net::Workspace,
}

impl<'p> Parsing<'p> {
    /// Ready for any number of texts.
    pub fn new(parser: &'p Parser) -> Self {
        Self {
            parser,
            doc: Doc::default(),
            pieces: Vec::new(),
            segments: Default::default(),
            annotator: Annotator::default(),
        }
    }

    /// The sentences of a text, each a tree with one root.
    pub fn parse(&mut self, text: &str) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        self.for_each_sentence(text, |sentence, _| sentences.push(sentence));
        sentences
    }

    /// The same, one at a time, with each word's folded form.
    pub fn for_each_sentence(&mut self, text: &str, mut each: impl FnMut(Sentence, &[CompactString])) {
        let Self { parser, doc, pieces, segments, annotator } = self;
        let mut start = 0;
        while start < text.len() {
            let part = &text[start..text.floor_char_boundary(start + MAX_TEXT_BYTES)];
            parser.text.tokenize(part, doc);
            cut(&parser.text, part, doc, pieces);
            parser.segmenter.segment(part, pieces, segments, |mut sentence, forms| {
                crate::stop::check();
                annotator.annotate(parser, &mut sentence.words, forms);
                sentence.start += start;
                each(sentence, forms);
            });
            start += part.len();
        }
    }

    /// Keeps a sentence's words, and gives them new tags, lemmas and heads.
    pub fn annotate(&mut self, sentence: &mut Sentence) {
        let forms =
            Vec::from_iter(sentence.words.iter().map(|word| folded(&self.parser.text, &word.form, &mut self.doc)));
        self.annotator.annotate(self.parser, &mut sentence.words, &forms);
    }

    /// How well it does on a treebank's words, and then on its raw text.
    pub fn measure(&mut self, treebank: &[Sentence]) -> [ParseScores; 2] {
        let mut own = treebank.to_vec();
        own.iter_mut().for_each(|sentence| self.annotate(sentence));
        let mut text = String::new();
        for sentence in treebank {
            text.extend([if sentence.starts_paragraph() { "\n" } else { " " }, &sentence.text]);
        }
        [own, self.parse(&text)].map(|found| ParseScores::new(treebank, &found))
    }
}

impl Annotator {
    fn annotate(&mut self, parser: &Parser, words: &mut [Word], forms: &[CompactString]) {
        let (mut start, mut root) = (0, None);
        while start < words.len() {
            let part = start..start + part_len(&forms[start..]);
            self.clues.clear();
            self.clues.extend(part.clone().map(|word| clues(&forms[word], &words[word].form)));
            parser.network.read(&self.clues, parser.inventory.relations.len(), &mut self.network);
            let net::Workspace { outputs, decoder, relations, .. } = &self.network;
            for (index, word) in words[part.clone()].iter_mut().enumerate() {
                let (tag, features) = parser.inventory.choose(&outputs[index][Outputs::TAGS]);
                let (head, relation) = match (decoder.heads[index], root) {
                    (0, None) => (0, "root"),
                    (0, Some(root)) => (root, "parataxis"),
                    (head, _) => (start + head, parser.inventory.relations[relations[index]].as_str()),
                };
                root = root.or((head == 0).then_some(start + index + 1));
                (word.tag, word.features, word.head, word.relation) =
                    (Some(tag), features, Some(head), relation.into());
                word.lemma = parser.lemmatiser.lemma(word);
            }
            start = part.end;
        }
    }
}

/// All the words, or those up to the last punctuation that fits.
fn part_len(forms: &[CompactString]) -> usize {
    let is_break = |&len: &usize| [",", ";", ":", ".", "..", "、"].contains(&forms[len - 1].as_str());
    if forms.len() <= LONGEST_PART {
        forms.len()
    } else {
        (LONGEST_PART / 2..=LONGEST_PART).rfind(is_break).unwrap_or(LONGEST_PART / 2)
    }
}
