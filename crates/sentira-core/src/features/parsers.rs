//! Gives a text its trees, from a parser or from a parse that came with it.

use std::{ops::Range, sync::Arc};

use super::LanguageEvidence;
use crate::{
    storage::{FormatError, Sections},
    syntax::{CompactString, Parser, Parsing, Sentence, Tag, folded, is_address},
    text::{Branch, Doc, TextTables, Trees},
};

const SECTIONS: [&str; 8] =
    ["parser.0", "parser.1", "parser.2", "parser.3", "parser.4", "parser.5", "parser.6", "parser.7"];
/// A word of a given parse is looked for this many bytes ahead in the text.
const REACH: usize = 200;

/// A model's parsers, each with the class of its language. The first reads any text that has none.
#[derive(Clone, Default)]
pub(crate) struct Parsers(pub Vec<(usize, Arc<Parser>)>);

impl Parsers {
    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        sections.listed(("parsers", SECTIONS), Parser::load).map(Self)
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_listed(("parsers", SECTIONS), &self.0, Parser::to_bytes);
    }
}

/// Reuses its memory from one text to the next.
pub(crate) struct TreeReader<'p> {
    parsings: Vec<(usize, Parsing<'p>)>,
    spare: Doc,
}

impl<'p> TreeReader<'p> {
    pub fn new(Parsers(parsers): &'p Parsers) -> Self {
        Self {
            parsings: parsers.iter().map(|(class, parser)| (*class, Parsing::new(parser))).collect(),
            spare: Doc::default(),
        }
    }

    /// The trees of `text`, which `doc` was made from; `None` if it needs a parser and there is none.
    pub fn read(
        &mut self,
        tables: &TextTables,
        text: &str,
        doc: &Doc,
        given: Option<&[Sentence]>,
        evidence: Option<LanguageEvidence>,
    ) -> Option<Trees> {
        let Self { parsings, spare } = self;
        let mut grower = Grower { tables, text, doc, spare, trees: Trees::default(), token: 0 };
        // Bare words are no parse.
        let is_parse = |sentences: &&[Sentence]| {
            sentences.iter().flat_map(|own| &own.words).any(|word| word.tag.is_some() || word.head.is_some())
        };
        if let Some(sentences) = given.filter(is_parse) {
            let mut end = 0;
            for sentence in sentences {
                let forms = Vec::from_iter(sentence.words.iter().map(|word| folded(tables, &word.form, grower.spare)));
                grower.add(sentence, &forms, |span| {
                    let typed = sentence.text.get(span).unwrap_or_default();
                    let found = text[end..text.floor_char_boundary(end + typed.len() + REACH)].find(typed);
                    let bytes = found.map_or(end..end, |at| end + at..end + at + typed.len());
                    end = bytes.end;
                    bytes
                });
            }
        } else if !doc.tokens().is_empty() {
            let class = evidence.and_then(|own| own.best(|class| parsings.iter().any(|own| own.0 == class)));
            let index = parsings.iter().position(|own| Some(own.0) == class).unwrap_or(0);
            parsings.get_mut(index)?.1.for_each_sentence(text, |sentence, forms| {
                grower.add(&sentence, forms, |span| sentence.start + span.start..sentence.start + span.end);
            });
        }
        Some(grower.trees)
    }
}

struct Grower<'a> {
    tables: &'a TextTables,
    text: &'a str,
    doc: &'a Doc,
    spare: &'a mut Doc,
    trees: Trees,
    /// No later word is before this token.
    token: usize,
}

impl Grower<'_> {
    /// `place` gives the bytes in the text of each of the sentence's tokens, in order.
    fn add(
        &mut self,
        sentence: &Sentence,
        forms: &[CompactString],
        mut place: impl FnMut(Range<usize>) -> Range<usize>,
    ) {
        let count = self.doc.tokens().len();
        let is_kept = |word: usize| count > 0 && forms.get(word).is_some_and(|form| !is_address(form));
        let mut next = self.trees.len();
        let indexes = Vec::from_iter((0..forms.len()).map(|word| (next, next += usize::from(is_kept(word))).0));
        let mut numbers = 0..;
        for words in sentence.tokens() {
            let (bytes, span) =
                (place(words[0].span.clone()), |token: usize| self.doc.span(self.text, token..token + 1));
            self.token += (self.token + 1..count).take_while(|&token| span(token - 1).end <= bytes.start).count();
            let end =
                self.token + 1 + (self.token + 1..count).take_while(|&token| span(token).start < bytes.end).count();
            for (word, number) in words.iter().zip(&mut numbers).filter(|&(_, number)| is_kept(number)) {
                let is_own_lemma = word.lemma.is_empty() || word.lemma == word.form;
                let lemma =
                    if is_own_lemma { forms[number].clone() } else { folded(self.tables, &word.lemma, self.spare) };
                let head = word.head.and_then(|head| head.checked_sub(1)).filter(|&head| is_kept(head));
                self.trees.push(Branch {
                    form: &forms[number],
                    lemma: &lemma,
                    tag: word.tag.unwrap_or_default().as_str(),
                    relation: if word.head == Some(0) { "root" } else { &word.relation },
                    head: indexes[head.unwrap_or(number)],
                    tokens: self.token..end,
                    is_word: !matches!(word.tag, Some(Tag::Punct | Tag::Sym)),
                    is_negative: word.feature("Polarity") == Some("Neg"),
                });
            }
        }
    }
}
