//! Patterns over forms, lemmas, tags and categories that give labels, run as a cascade (Pak 2012, section 11.3.2).

mod cascade;
mod lexer;
mod parser;

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

pub(crate) use cascade::{Cascade, Found, Workspace};

use crate::syntax::Tag;

/// Rules, as docs/rules.md describes them. They parse from text, and display as it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rules(Arc<Parsed>);

#[derive(Debug, Default, PartialEq)]
struct Parsed {
    source: String,
    /// In the order in which they first come.
    labels: Vec<String>,
    rules: Vec<Rule>,
    /// Each refers only to those before it, so that none repeats without bound.
    patterns: Vec<Pattern>,
    atoms: Vec<(Atom, Place)>,
}

#[derive(Debug, PartialEq)]
struct Rule {
    /// `None` for `ignore`.
    label: Option<usize>,
    line: usize,
    pattern: usize,
}

#[derive(Debug, PartialEq)]
enum Pattern {
    Atom(usize),
    /// One token at which this does not start.
    Not(usize),
    /// From the first number of tokens to the second.
    Gap(u8, u8),
    Start,
    End,
    Optional(usize),
    Sequence(Vec<usize>),
    Choice(Vec<usize>),
}

#[derive(Debug, PartialEq)]
enum Atom {
    Text(String),
    Prefix(String),
    Word { lemma: Option<String>, tag: Option<Tag> },
    Category(String),
}

/// A line and a column, from 1.
type Place = (usize, usize);

/// Rules that cannot be used. The message says where, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
#[non_exhaustive]
pub struct RuleError {
    /// The line, from 1.
    pub line: usize,
    /// The character in it, from 1.
    pub column: usize,
    /// What is wrong.
    pub problem: String,
}

fn fail<T>((line, column): Place, problem: impl Into<String>) -> Result<T, RuleError> {
    Err(RuleError { line, column, problem: problem.into() })
}

impl Rules {
    /// The labels that they give.
    pub fn labels(&self) -> &[String] {
        &self.0.labels
    }

    /// Whether they name lemmas or tags.
    pub fn needs_parse(&self) -> bool {
        self.0.atoms.iter().any(|(atom, _)| matches!(atom, Atom::Word { .. }))
    }
}

impl FromStr for Rules {
    type Err = RuleError;

    fn from_str(source: &str) -> Result<Self, RuleError> {
        parser::parse(source).map(|parsed| Self(parsed.into()))
    }
}

impl TryFrom<String> for Rules {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        source.parse().map_err(|error| format!("in its rules, {error}"))
    }
}

impl From<Rules> for String {
    fn from(rules: Rules) -> Self {
        rules.to_string()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.source)
    }
}
