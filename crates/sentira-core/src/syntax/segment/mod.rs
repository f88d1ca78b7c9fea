//! From pieces to a treebank's own tokens, words and sentences. Sentences end where Sentira's
//! rules say, and the rest is learnt from the treebank.

mod contractions;
mod joins;
mod judge;
mod learn;
pub(super) mod pieces;

use std::ops::Range;

use compact_str::CompactString;

use self::{
    contractions::{Contractions, Split},
    joins::{Matches, find_known},
    judge::Judge,
    pieces::Piece,
};
use super::{
    sentence::{Sentence, Word, composed},
    spelling::shape,
};
use crate::storage::{FormatError, Key, KeyTable, Sections};

#[derive(Clone)]
pub(super) struct Segmenter {
    judge: Judge,
    /// Tokens of several pieces. A value's first bit is for the treebank's, and its second for a word list's.
    known: KeyTable,
    contractions: Contractions,
    /// The treebank's own full stops, such as the danda, where Sentira's rules do not know them.
    stops: Vec<String>,
}

/// A run of pieces.
pub(super) struct Token {
    bytes: Range<usize>,
    form: CompactString,
    key: Key,
    starts_sentence: bool,
}

#[derive(Default)]
pub(super) struct Workspace {
    matches: [Vec<Matches>; 2],
    cues: Vec<Key>,
    tokens: Vec<Token>,
}

impl Token {
    fn of(pieces: &[Piece]) -> Self {
        let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
        let form: CompactString =
            if let [only] = pieces { only.form.clone() } else { pieces.iter().map(|own| own.form.as_str()).collect() };
        Self {
            bytes: first.bytes.start..last.bytes.end,
            key: Key::new(0, form.as_bytes()),
            form,
            starts_sentence: first.starts_sentence,
        }
    }
}

/// What bears on whether the token `at` is split.
fn split_cues(text: &str, tokens: &[Token], at: usize, split: &Split, out: &mut Vec<Key>) {
    let token = |offset: isize| at.checked_add_signed(offset).and_then(|index| tokens.get(index));
    let around = [-2, -1, 0, 1, 2].map(|offset| token(offset).map(|own| own.key).unwrap_or_default());
    let endings = [-1, 1].map(|offset| {
        token(offset)
            .map(|own| Key::new(0, &own.form.as_bytes()[own.form.len().saturating_sub(3)..]))
            .unwrap_or_default()
    });
    split.cues(&tokens[at].form, shape(&text[tokens[at].bytes.clone()]), around, endings, out);
}

impl Segmenter {
    /// Calls `each` with every sentence, whose words have only forms and spans, and with their folded forms.
    pub fn segment(
        &self,
        text: &str,
        pieces: &[Piece],
        space: &mut Workspace,
        mut each: impl FnMut(Sentence, &[CompactString]),
    ) {
        self.join(pieces, space);
        let Workspace { cues, tokens, .. } = space;
        let (mut first, mut folded) = (0, Vec::new());
        for own in
            tokens.chunk_by(|last, next| !next.starts_sentence && !self.stops.iter().any(|stop| *stop == last.form))
        {
            let start = own[0].bytes.start;
            let mut sentence = Sentence { start, words: Vec::with_capacity(own.len() + 2), ..Sentence::default() };
            folded.clear();
            for (at, token) in (first..).zip(own) {
                let (typed, span) =
                    (&*composed(&text[token.bytes.clone()]), token.bytes.start - start..token.bytes.end - start);
                let word = |form| Word { form, span: span.clone(), ..Word::default() };
                let split = self.contractions.split(&token.form).filter(|split| {
                    split_cues(text, tokens, at, split, cues);
                    self.judge.says_yes(cues)
                });
                if let Some(split) = split {
                    sentence.words.extend(split.forms(typed).into_iter().map(word));
                    folded.extend(
                        (!split.stem.is_empty())
                            .then(|| split.stem.into())
                            .into_iter()
                            .chain(split.words.iter().map(Into::into)),
                    );
                } else {
                    sentence.words.push(word(typed.into()));
                    folded.push(token.form.clone());
                }
            }
            first += own.len();
            sentence.text = text[start..own[own.len() - 1].bytes.end].to_owned();
            each(sentence, &folded);
        }
    }

    fn join(&self, pieces: &[Piece], Workspace { matches, cues, tokens }: &mut Workspace) {
        for (bit, matches) in matches.iter_mut().enumerate() {
            find_known(pieces, |key| self.known.get(key).is_some_and(|lists| lists >> bit & 1 == 1), matches);
        }
        tokens.clear();
        let mut start = 0;
        for at in 1..=pieces.len() {
            let joins = pieces.get(at).is_some_and(|piece| piece.touches) && {
                joins::cues(pieces, start, at, matches, cues);
                self.judge.says_yes(cues)
            };
            if !joins {
                tokens.push(Token::of(&pieces[start..at]));
                start = at;
            }
        }
    }

    pub fn load(sections: &Sections) -> Result<Self, FormatError> {
        Ok(Self {
            judge: Judge(sections.keys("segment.weights")?),
            known: sections.keys("segment.known")?,
            contractions: Contractions::new(sections.json("segment.contractions")?),
            stops: sections.json("segment.stops")?,
        })
    }

    pub fn store(&self, sections: &mut Sections) {
        sections.set_keys("segment.weights", &self.judge.0);
        sections.set_keys("segment.known", &self.known);
        sections.set_json("segment.stops", &self.stops);
        sections.set_json("segment.contractions", &self.contractions.rules);
    }
}
