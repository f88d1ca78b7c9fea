//! Says what part each word can play in a phrase, and which words count as the same.

use std::{collections::HashMap, hash::BuildHasher, sync::LazyLock};

use foldhash::quality::FixedState;
use rust_stemmers::{Algorithm, Stemmer};
use sentira_core::{
    features::Language,
    model::{Analyzer, Model},
    text::Kind,
};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A word that the built-in model scores this strongly by itself is a sentiment word.
const STRONG_SCORE: f64 = 0.65;
const LONGEST_WORD: usize = 60;
const MOST_REMEMBERED: usize = 400_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// Punctuation or an emoji, which no phrase crosses.
    Break,
    /// It may lie inside a phrase, and does not count.
    Stop,
    Negator,
    /// A negator that may follow its word, as "pas" does.
    LateNegator,
    Number,
    /// A unit of time, with any number before it.
    Duration,
    /// Plain praise or blame.
    Verdict,
    /// It says how someone feels, and not about what.
    Sentiment,
    Content,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pub role: Role,
    /// Shared by a word's forms; and by all negators, all numbers, all units of time, all plain praise and all plain blame.
    pub stem: u64,
}

impl Word {
    fn new(role: Role, stem: &str) -> Self {
        Self { role, stem: FixedState::default().hash_one(stem) }
    }

    pub fn of_role(role: Role) -> Self {
        Self::new(role, "")
    }

    fn negator() -> Self {
        Self::new(Role::Negator, "[negators]")
    }

    fn number() -> Self {
        Self::new(Role::Number, "[numbers]")
    }
}

/// One language's lists.
struct Lists {
    code: &'static str,
    algorithm: Option<Algorithm>,
    by_form: foldhash::HashMap<String, Word>,
    by_stem: HashMap<String, Word>,
}

static LISTS: LazyLock<[Lists; 5]> = LazyLock::new(|| {
    [
        Lists::new("en", Some(Algorithm::English), include_str!("lists/en.txt")),
        Lists::new("es", Some(Algorithm::Spanish), include_str!("lists/es.txt")),
        Lists::new("fr", Some(Algorithm::French), include_str!("lists/fr.txt")),
        Lists::new("ru", Some(Algorithm::Russian), include_str!("lists/ru.txt")),
        Lists::new("zh", None, include_str!("lists/zh.txt")),
    ]
});

impl Lists {
    fn new(code: &'static str, algorithm: Option<Algorithm>, text: &str) -> Self {
        let mut lists = Self { code, algorithm, by_form: Default::default(), by_stem: HashMap::new() };
        let mut list = "";
        for entry in text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
            let stem = lists.stem(entry);
            let word = match list {
                _ if entry.starts_with('[') => {
                    list = entry;
                    continue;
                }
                "[negators]" => Word::negator(),
                "[late-negators]" => Word { role: Role::LateNegator, ..Word::negator() },
                "[numbers]" => Word::number(),
                "[durations]" => Word::new(Role::Duration, list),
                "[stop]" => Word::of_role(Role::Stop),
                "[feeling]" => Word::new(Role::Sentiment, &stem),
                _ => Word::new(Role::Verdict, list),
            };
            lists.by_form.entry(unaccented(entry)).or_insert(word);
            if matches!(word.role, Role::Sentiment | Role::Verdict) {
                lists.by_stem.insert(stem, word);
            }
        }
        lists
    }

    fn stem(&self, form: &str) -> String {
        unaccented(&self.algorithm.map_or(form.into(), |algorithm| Stemmer::create(algorithm).stem(form)))
    }
}

/// Whether a Chinese word is in the lists.
pub(super) fn is_listed(form: &[u8]) -> bool {
    str::from_utf8(form).is_ok_and(|form| LISTS[LISTS.len() - 1].by_form.contains_key(form))
}

/// People often leave accents out.
pub(super) fn unaccented(form: &str) -> String {
    if form.is_ascii() { form.to_owned() } else { form.nfd().filter(|&letter| !is_combining_mark(letter)).collect() }
}

/// Looks words up, and remembers them.
pub(super) struct WordCache<'m> {
    builtin: &'m Model,
    known: foldhash::HashMap<u64, Word>,
    judges: HashMap<Language, Analyzer<'m>>,
}

impl<'m> WordCache<'m> {
    pub fn new(builtin: &'m Model) -> Self {
        Self { builtin, known: Default::default(), judges: HashMap::new() }
    }

    #[inline]
    pub fn word(&mut self, language: Option<Language>, kind: Kind, form: &[u8]) -> Word {
        match kind {
            Kind::Number => return Word::number(),
            Kind::Symbol if matches!(form, b"-" | b"'" | b"+" | b"&") => return Word::of_role(Role::Stop),
            Kind::Symbol | Kind::Emoji => return Word::of_role(Role::Break),
            _ if form.len() > LONGEST_WORD => return Word::of_role(Role::Break),
            Kind::Word | Kind::Hashtag | Kind::Han => {}
        }
        let key = FixedState::default().hash_one((language, form));
        self.known.get(&key).copied().unwrap_or_else(|| {
            if self.known.len() >= MOST_REMEMBERED {
                self.known.clear();
            }
            let word = self.look_up(language, &String::from_utf8_lossy(form));
            *self.known.entry(key).or_insert(word)
        })
    }

    fn look_up(&mut self, language: Option<Language>, form: &str) -> Word {
        let found = language.and_then(|own| Some((own, LISTS.iter().find(|lists| lists.code == own.as_str())?)));
        let Some((own, lists)) = found else { return Word::new(Role::Content, form) };
        // English turns up among every language, and short texts are mistaken for one another's.
        let english = || LISTS[0].by_form.get(form).filter(|word| word.role == Role::Stop);
        if let Some(&word) = lists.by_form.get(&unaccented(form)).or_else(english) {
            return word;
        }
        let stem = lists.stem(form);
        lists.by_stem.get(&stem).copied().unwrap_or_else(|| {
            let in_language = || Analyzer::new(self.builtin).with_language(own).unwrap_or(Analyzer::new(self.builtin));
            let score = self.judges.entry(own).or_insert_with(in_language).analyze(form).score();
            let is_strong = score.is_some_and(|score| score.abs() >= STRONG_SCORE);
            Word::new(if is_strong { Role::Sentiment } else { Role::Content }, &stem)
        })
    }
}
