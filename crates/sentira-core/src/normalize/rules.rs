//! What a normaliser is told of a language, beside what it learns.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::NormalizerError;

const MOST_REWRITES: usize = 200;

/// A language's informal spellings. It parses from TOML.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Abbreviations and colloquial forms, as `"xq > porque | por qué"`.
    pub(super) forms: Vec<Rule>,
    /// Letters that are typed for others, as `"k > qu"`. `^` is a word's start, and `$` its end.
    pub(super) letters: Vec<Rule>,
    /// Interjections that are repeated and jumbled, as "ja" is in "jajjaja".
    pub(super) interjections: Vec<String>,
}

/// What is typed, and what it may stand for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Rule {
    pub typed: String,
    pub meant: Vec<String>,
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts = text.split_once('>').filter(|(typed, _)| !typed.trim().is_empty());
        let (typed, meant) = parts.ok_or(format!("{text:?} is no rule; write it as \"typed > meant | meant\""))?;
        Ok(Self {
            typed: typed.trim().to_lowercase(),
            meant: meant.split('|').map(|own| own.trim().to_owned()).collect(),
        })
    }
}

impl From<Rule> for String {
    fn from(Rule { typed, meant }: Rule) -> Self {
        format!("{typed} > {}", meant.join(" | "))
    }
}

impl FromStr for Rules {
    type Err = NormalizerError;

    fn from_str(text: &str) -> Result<Self, NormalizerError> {
        let rules: Self = toml::from_str(text).map_err(|error| NormalizerError(error.to_string()))?;
        if rules.letters.iter().map(|rule| rule.meant.len()).sum::<usize>() > MOST_REWRITES {
            return Err(NormalizerError(format!("it has over {MOST_REWRITES} rules for letters; keep the commonest")));
        }
        Ok(rules)
    }
}

impl Rule {
    /// Calls `each` with every result of applying it once: what comes before, what is meant, and what comes after.
    #[inline]
    pub fn apply(&self, word: &str, mut each: impl FnMut([&str; 3])) {
        let (at_start, at_end) = (self.typed.starts_with('^'), self.typed.ends_with('$'));
        let typed = &self.typed[usize::from(at_start)..self.typed.len() - usize::from(at_end)];
        let Some(last) = word.len().checked_sub(typed.len()) else { return };
        for start in if at_end { last } else { 0 }..=if at_start { 0 } else { last } {
            let is_here = typed.bytes().zip(&word.as_bytes()[start..]).all(|(wanted, &own)| wanted == own);
            if is_here && word.is_char_boundary(start) {
                self.meant.iter().for_each(|meant| each([&word[..start], meant, &word[start + typed.len()..]]));
            }
        }
    }
}
