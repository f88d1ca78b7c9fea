//! What negators, contrasts and adverbs of degree do to the terms of a text, going by their order alone.

use std::ops::Range;

use super::{Role, matcher::Node, spellings::Remembered, trees::Modified};
use crate::text::{Doc, Kind};

/// A negator reaches this many words, unless punctuation comes first.
const NEGATOR_REACH: usize = 4;
/// The factors for a term that is played up, and for one that is played down.
const MORE: f64 = 1.5;
const LESS: f64 = 0.5;

/// A term in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The index of its first entry in the lexicon.
    pub entry: usize,
    /// The text's tokens that it is.
    pub tokens: Range<usize>,
    /// Its score in the lexicon.
    pub score: f64,
    /// Its score where it stands.
    pub value: f64,
    /// What it does to others.
    pub role: Option<Role>,
}

/// Whether a token means what it would alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It does.
    Free,
    /// It is a word such as "but".
    Contrasting,
    /// It negates or stresses, or starts a set phrase such as "no doubt".
    Acting,
    /// It goes on with such a phrase.
    Idiomatic,
    /// It is within a negator's reach.
    Negated,
}

/// What one [`Matcher`](super::Matcher) found in a text. Reuse it for that matcher's next.
#[derive(Default)]
pub struct Matches {
    pub(super) hits: Vec<Hit>,
    /// The first token of each word that acts on others, and of each set phrase.
    pub(super) roles: Vec<(usize, Option<Role>)>,
    pub(super) modified: Vec<Modified>,
    /// The runs of tokens that are not free, in order.
    standings: Vec<(Range<usize>, Standing)>,
    pub(super) words: Vec<[u32; 2]>,
    pub(super) remembered: Remembered,
    /// How many more words the last negator reaches.
    reach: usize,
    /// The first hit of this sentence, and whether it has had a contrast.
    sentence: (usize, bool),
    /// The token just after the last adverb of degree, and its factor.
    degree: (usize, f64),
}

impl Matches {
    /// The terms, in the text's order.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// How a token stands.
    pub fn standing(&self, token: usize) -> Standing {
        let next = self.standings.get(self.standings.partition_point(|(run, _)| run.end <= token));
        next.filter(|(run, _)| run.contains(&token)).map_or(Standing::Free, |&(_, standing)| standing)
    }

    /// The mean value of the terms (Pak 2012, equation 6.6), if there are any.
    pub fn mean(&self) -> Option<f64> {
        (!self.hits.is_empty()).then(|| self.hits.iter().map(|hit| hit.value).sum::<f64>() / self.hits.len() as f64)
    }

    pub(super) fn start(&mut self, token: usize) {
        self.hits.clear();
        self.standings.clear();
        self.roles.clear();
        (self.reach, self.sentence, self.degree) = (0, (0, false), (token, 1.0));
    }

    /// Ends a negator's reach or a sentence, if the next token does.
    #[inline(always)]
    pub(super) fn mind_breaks(&mut self, doc: &Doc, index: usize) {
        let token = &doc.tokens()[index];
        let is_mark = matches!(token.kind, Kind::Symbol | Kind::Emoji);
        if !(is_mark | token.starts_line()) {
            return;
        }
        if doc.parts_sentences(index) {
            (self.reach, self.sentence) = (0, (self.hits.len(), false));
        } else if self.reach > 0 && doc.form(token) != b"\"" && !doc.is_hyphen(index) {
            self.reach = 0;
        }
    }

    /// Passes the next word or term, and says whether it is negated.
    #[inline(always)]
    pub(super) fn pass(&mut self, tokens: Range<usize>) -> bool {
        let is_negated = self.reach > 0;
        if is_negated {
            self.reach -= 1;
            self.standings.push((tokens, Standing::Negated));
        }
        is_negated
    }

    /// Takes the next term.
    #[inline]
    pub(super) fn take(&mut self, tokens: Range<usize>, node: Node) {
        let role = node.role;
        let is_negated = !matches!(role, Some(Role::Negator | Role::Contrast)) && self.pass(tokens.clone());
        if !is_negated && node.languages != 0 {
            let second = tokens.start + 1;
            let first = if role == Some(Role::Contrast) { Standing::Contrasting } else { Standing::Acting };
            self.standings.extend([(tokens.start..second, first), (second..tokens.end, Standing::Idiomatic)]);
        }
        if node.entries > 0 {
            let score = if is_negated { Role::negated(node.score) } else { node.score };
            // "Not very good" is milder than "not good".
            let degree = if self.degree.0 == tokens.start && !is_negated { self.degree.1 } else { 1.0 };
            let value = score * degree * if self.sentence.1 { MORE } else { 1.0 };
            self.hits.push(Hit { entry: node.entry as usize, tokens: tokens.clone(), score: node.score, value, role });
        }
        self.roles.extend((node.languages != 0).then_some((tokens.start, role)));
        match role {
            None => {}
            Some(Role::Negator) => self.reach = NEGATOR_REACH,
            Some(Role::Intensifier) => self.degree = (tokens.end, MORE),
            Some(Role::Diminisher) => self.degree = (tokens.end, LESS),
            Some(Role::Contrast) => {
                let before = self.hits[self.sentence.0..].iter_mut().filter(|hit| hit.tokens != tokens);
                before.for_each(|hit| hit.value *= LESS);
                (self.reach, self.sentence) = (0, (self.hits.len(), true));
            }
        }
    }
}
