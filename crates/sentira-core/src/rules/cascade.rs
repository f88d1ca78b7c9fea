//! Runs rules one after another. Each takes its longest matches from the left, among the words that no earlier one took.
//!
//! A match has at most 127 tokens, so every way of matching from one token fits in the bits of a number, and
//! nothing backtracks: the time is the text's length times the rules' size.

use std::{collections::HashMap, ops::Range};

use super::{Atom, Parsed, Pattern, RuleError, Rules, fail};
use crate::{
    lexicon::{Categories, Categorizer, Matches},
    storage::Key,
    syntax::{CompactString, Tag, folded},
    text::{Doc, Kind, TextTables},
};

/// Bit *n* stands for the place *n* tokens after a match's start.
type Offsets = u128;

/// An atom, folded as a text is.
#[derive(Clone)]
enum Test {
    Forms(Vec<Key>),
    Prefix(Vec<u8>),
    Word(Option<CompactString>, Option<Tag>),
    Category(usize),
}

/// Rules that are ready to be run.
#[derive(Clone)]
pub(crate) struct Cascade {
    pub rules: Rules,
    pub categorizer: Option<Categorizer>,
    tests: Vec<Test>,
    /// The rules that can start with a form or a lemma; and for each rule, whether it can start with any.
    starters: HashMap<Key, Vec<u32>>,
    starts_anywhere: Vec<bool>,
}

/// A rule's match.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub label: usize,
    pub line: usize,
    pub tokens: Range<usize>,
}

/// The memory that running rules needs.
#[derive(Default)]
pub(crate) struct Workspace {
    /// In the order of the rules.
    pub found: Vec<Found>,
    /// Each token's key, until a rule takes it.
    free: Vec<Option<Key>>,
    starts: Vec<(u32, usize)>,
    matches: Matches,
    categories: Vec<(Range<usize>, usize)>,
}

fn lemma_key(lemma: &str) -> Key {
    Key::new(1, lemma.as_bytes())
}

impl Cascade {
    pub fn new(tables: &TextTables, rules: Rules, categories: &Categories) -> Result<Self, RuleError> {
        let is_named = |name: &str| {
            rules.0.atoms.iter().any(|(atom, _)| matches!(atom, Atom::Category(own) if is_same(own, name)))
        };
        let categorizer = categories.names().any(is_named).then(|| Categorizer::new(tables, categories, is_named));
        Self::with_categorizer(tables, rules, categorizer)
    }

    pub fn with_categorizer(
        tables: &TextTables,
        rules: Rules,
        categorizer: Option<Categorizer>,
    ) -> Result<Self, RuleError> {
        let (mut doc, mut tests) = (Doc::default(), Vec::new());
        for (atom, place) in &rules.0.atoms {
            let mut forms = |text: &str| {
                let tokens = tables.tokenize_term(text, &mut doc);
                Vec::from_iter(doc.tokens()[tokens].iter().map(|token| doc.form(token).to_vec()))
            };
            tests.push(match atom {
                Atom::Text(text) => match forms(text) {
                    forms if forms.is_empty() => {
                        return fail(*place, "links, handles and spaces make no token; leave this out");
                    }
                    forms => Test::Forms(forms.iter().map(|form| Key::new(0, form)).collect()),
                },
                Atom::Prefix(text) => match &forms(text)[..] {
                    [only] => Test::Prefix(only.clone()),
                    _ => return fail(*place, "* may end only a single word"),
                },
                Atom::Word { lemma, tag } => Test::Word(lemma.as_ref().map(|own| folded(tables, own, &mut doc)), *tag),
                Atom::Category(name) => {
                    match categorizer.iter().flat_map(Categorizer::names).position(|own| is_same(own, name)) {
                        Some(category) => Test::Category(category),
                        None => {
                            return fail(
                                *place,
                                format!("there is no category {name}; name a file that has it with --categories"),
                            );
                        }
                    }
                }
            });
        }
        let mut cascade =
            Self { rules: rules.clone(), categorizer, tests, starters: HashMap::new(), starts_anywhere: Vec::new() };
        for (rule, number) in rules.0.rules.iter().zip(0..) {
            let mut firsts = Vec::new();
            cascade.add_firsts(rule.pattern, &mut firsts);
            cascade.starts_anywhere.push(firsts.contains(&None));
            for key in firsts.into_iter().flatten() {
                let own = cascade.starters.entry(key).or_default();
                own.extend((own.last() != Some(&number)).then_some(number));
            }
        }
        Ok(cascade)
    }

    /// Adds the keys that a pattern can start with, `None` standing for any. Says whether it may be empty.
    fn add_firsts(&self, pattern: usize, firsts: &mut Vec<Option<Key>>) -> bool {
        let first = match &self.rules.0.patterns[pattern] {
            Pattern::Start | Pattern::End => return true,
            &Pattern::Optional(inner) => return self.add_firsts(inner, firsts) | true,
            Pattern::Sequence(parts) => return parts.iter().all(|&part| self.add_firsts(part, firsts)),
            Pattern::Choice(options) => return options.iter().filter(|&&own| self.add_firsts(own, firsts)).count() > 0,
            &Pattern::Atom(atom) => match &self.tests[atom] {
                Test::Forms(keys) => Some(keys[0]),
                Test::Word(Some(lemma), _) => Some(lemma_key(lemma)),
                _ => None,
            },
            Pattern::Not(_) | Pattern::Gap(..) => None,
        };
        firsts.push(first);
        false
    }

    /// Adds the matches among some tokens to those that `workspace` has found.
    pub fn run(&self, doc: &Doc, tokens: Range<usize>, workspace: &mut Workspace) {
        let Workspace { found, free, starts, matches, categories } = workspace;
        free.clear();
        free.extend(doc.tokens()[tokens.clone()].iter().map(|token| Some(Key::new(0, doc.form(token)))));
        categories.clear();
        if let Some(categorizer) = &self.categorizer {
            categories.extend(categorizer.find(doc, tokens.clone(), matches));
        }
        let words = doc.trees.within(tokens.clone()).map(|word| doc.trees.get(word));
        let keys = free
            .iter()
            .flatten()
            .copied()
            .zip(tokens.clone())
            .chain(words.map(|own| (lemma_key(own.lemma), own.tokens.start)));
        starts.clear();
        starts.extend(
            keys.flat_map(|(key, token)| self.starters.get(&key).into_iter().flatten().map(move |&rule| (rule, token))),
        );
        starts.sort_unstable();

        let mut rest = &starts[..];
        for ((rule, &anywhere), number) in self.rules.0.rules.iter().zip(&self.starts_anywhere).zip(0..) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|own| own.0 == number).count());
            let mut done = tokens.start;
            for start in tokens.clone().take_while(|_| anywhere).chain(own.iter().map(|own| own.1)) {
                crate::stop::check();
                let attempt = Attempt {
                    parsed: &self.rules.0,
                    tests: &self.tests,
                    doc,
                    tokens: &tokens,
                    free,
                    categories,
                    start,
                };
                if let Some(len) =
                    (start >= done).then(|| attempt.ends(rule.pattern, 1)).and_then(Offsets::checked_ilog2)
                {
                    done = start + len as usize;
                    free[start - tokens.start..done - tokens.start].fill(None);
                    found.extend(rule.label.map(|label| Found { label, line: rule.line, tokens: start..done }));
                }
            }
        }
    }
}

fn is_same(name: &str, other: &str) -> bool {
    let folded = |name: &str| name.to_lowercase().replace(' ', "_");
    folded(name) == folded(other)
}

/// Matching from one token.
struct Attempt<'a> {
    parsed: &'a Parsed,
    tests: &'a [Test],
    doc: &'a Doc,
    tokens: &'a Range<usize>,
    free: &'a [Option<Key>],
    categories: &'a [(Range<usize>, usize)],
    start: usize,
}

impl Attempt<'_> {
    /// Where a pattern can end, if it starts at any of these places.
    fn ends(&self, pattern: usize, from: Offsets) -> Offsets {
        match &self.parsed.patterns[pattern] {
            _ if from == 0 => 0,
            Pattern::Sequence(parts) => parts.iter().fold(from, |from, &part| self.ends(part, from)),
            Pattern::Choice(options) => options.iter().fold(0, |ends, &option| ends | self.ends(option, from)),
            &Pattern::Optional(inner) => from | self.ends(inner, from),
            &Pattern::Atom(atom) => self.step(from, |token| self.end_of(&self.tests[atom], token)),
            &Pattern::Not(inner) => self.step(from, |token| {
                let is_other = self.key(token).is_some() && self.ends(inner, 1 << (token - self.start)) == 0;
                is_other.then_some(token + 1)
            }),
            &Pattern::Gap(least, most) => {
                let next = |&from: &Offsets| Some(self.step(from, |token| (!self.is_end(token)).then_some(token + 1)));
                std::iter::successors(Some(from), next)
                    .take(usize::from(most) + 1)
                    .skip(least.into())
                    .fold(0, |all, own| all | own)
            }
            Pattern::Start => self.step(from, |token| self.is_start(token).then_some(token)),
            Pattern::End => self.step(from, |token| self.is_end(token).then_some(token)),
        }
    }

    fn step(&self, mut from: Offsets, end_of: impl Fn(usize) -> Option<usize>) -> Offsets {
        let mut ends = 0;
        while from != 0 {
            let end = end_of(self.start + from.trailing_zeros() as usize).filter(|&end| end <= self.tokens.end);
            ends |= end.and_then(|end| Offsets::checked_shl(1, (end - self.start) as u32)).unwrap_or(0);
            from &= from - 1;
        }
        ends
    }

    fn key(&self, token: usize) -> Option<Key> {
        // A match stays on its line.
        self.free
            .get(token - self.tokens.start)?
            .filter(|_| token == self.start || !self.doc.tokens()[token].starts_line())
    }

    fn is_start(&self, token: usize) -> bool {
        let follows_mark = || self.doc.tokens()[token - 1].kind == Kind::Symbol && self.doc.parts_sentences(token - 1);
        token == self.tokens.start
            || token < self.tokens.end && (self.doc.tokens()[token].starts_line() || follows_mark())
    }

    fn is_end(&self, token: usize) -> bool {
        token >= self.tokens.end || token > self.start && self.doc.parts_sentences(token)
    }

    fn end_of(&self, test: &Test, token: usize) -> Option<usize> {
        self.key(token)?;
        let Self { doc, categories, .. } = self;
        match test {
            Test::Forms(keys) => {
                keys.iter().zip(token..).all(|(&key, at)| self.key(at) == Some(key)).then_some(token + keys.len())
            }
            Test::Prefix(start) => doc.form(&doc.tokens()[token]).starts_with(start).then_some(token + 1),
            Test::Word(lemma, tag) => {
                let mut words = doc.trees.within(token..token + 1).map(|word| doc.trees.get(word));
                let word = words.find(|own| {
                    lemma.as_ref().is_none_or(|lemma| lemma == own.lemma)
                        && tag.is_none_or(|tag| tag.as_str() == own.tag)
                });
                Some(word?.tokens.end)
            }
            &Test::Category(wanted) => {
                let here = categories[categories.partition_point(|own| own.0.start < token)..].iter();
                here.take_while(|own| own.0.start == token).find(|own| own.1 == wanted).map(|own| own.0.end)
            }
        }
    }
}
