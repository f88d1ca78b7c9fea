//! Splits a token that is several words: "don't", "du", "comprarlo".

use std::collections::{BTreeMap, BTreeSet, HashMap};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::{storage::Key, syntax::spelling::is_address};

/// An ending makes a rule if this many different tokens are split by it.
const LEAST_TOKENS: usize = 3;
const LONGEST_ENDING: usize = 8;

/// The words of whole tokens; and the words that an ending stands for, after the rest of its token.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Rules {
    tokens: BTreeMap<String, Vec<String>>,
    endings: BTreeMap<String, Vec<String>>,
}

/// The same, to look up.
#[derive(Clone)]
pub(super) struct Contractions {
    pub rules: Rules,
    by_key: HashMap<Key, Vec<String>>,
    /// Which bytes end any of them, since most tokens can be ruled out by that alone.
    last_bytes: [bool; 256],
}

/// How a token might be split.
pub(super) struct Split<'a> {
    /// What stays of its start, as a word.
    pub stem: &'a str,
    pub words: &'a [String],
}

impl Contractions {
    pub fn new(rules: Rules) -> Self {
        let all = || rules.tokens.iter().map(|own| (0, own)).chain(rules.endings.iter().map(|own| (1, own)));
        let all = || all().filter(|(_, (_, words))| !words.is_empty());
        let mut last_bytes = [false; 256];
        all().filter_map(|(_, (form, _))| form.bytes().last()).for_each(|byte| last_bytes[usize::from(byte)] = true);
        Self {
            by_key: all().map(|(space, (form, words))| (Key::new(space, form.as_bytes()), words.clone())).collect(),
            last_bytes,
            rules,
        }
    }

    /// From each contraction's folded form, and its words'.
    pub fn learn(examples: &[(CompactString, Vec<CompactString>)]) -> Self {
        let (mut counts, mut endings) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (token, words) in examples {
            *counts.entry((token, words)).or_default() += 1;
            if let Some(ending) = token.strip_prefix(words[0].as_str()).filter(|own| *own == words[1..].concat()) {
                endings.entry((ending, &words[1..])).or_default().insert(token);
            }
        }
        let owned =
            |form: &str, words: &[CompactString]| (form.to_owned(), words.iter().map(ToString::to_string).collect());
        let endings = endings.into_iter().filter(|(_, tokens)| tokens.len() >= LEAST_TOKENS);
        let endings = endings.map(|((ending, words), _)| owned(ending, words)).collect();
        // A token that its ending splits is left to that rule, which is then seen to be right sometimes.
        let general = Self::new(Rules { tokens: BTreeMap::new(), endings });
        let is_covered = |token: &str, words: &[CompactString]| {
            general.split(token).is_some_and(|own| own.stem == words[0] && words[1..] == *own.words)
        };
        let mut counts = Vec::from_iter(counts.into_iter().filter(|&((token, words), _)| !is_covered(token, words)));
        // Of two ways to split one token, the commoner is put in last, and stays.
        counts.sort_by_key(|&(_, count)| count);
        let tokens = counts.into_iter().map(|((token, words), _)| owned(token, words)).collect();
        Self::new(Rules { tokens, ..general.rules })
    }

    /// The rule for the whole token, or else for its longest ending.
    #[inline]
    pub fn split<'a>(&'a self, form: &'a str) -> Option<Split<'a>> {
        if !self.last_bytes[usize::from(form.bytes().last()?)] || is_address(form) {
            return None;
        }
        let find = |space, start: usize| {
            Some(Split { stem: &form[..start], words: self.by_key.get(&Key::new(space, &form.as_bytes()[start..]))? })
        };
        let starts = form.len().saturating_sub(LONGEST_ENDING).max(1)..form.len();
        find(0, 0).or_else(|| starts.filter(|&start| form.is_char_boundary(start)).find_map(|start| find(1, start)))
    }
}

impl Split<'_> {
    /// What bears on whether the token, which is the middle one of `around`, is split so.
    pub fn cues(&self, form: &str, shape: Key, around: [Key; 5], endings: [Key; 2], out: &mut Vec<Key>) {
        let rule = self
            .words
            .iter()
            .fold(Key::of_number(self.stem.is_empty().into()), |key, word| key.then(Key::new(0, word.as_bytes())));
        let [a, b, own, d, e] = around;
        let last = |letters: usize| {
            Key::new(0, &form.as_bytes()[self.stem.char_indices().nth_back(letters).map_or(0, |(start, _)| start)..])
        };
        out.clear();
        out.extend(
            [Key::default(), own, shape, last(0), last(1), last(2), a, b, d, e, a.then(b), endings[0], endings[1]]
                .map(|cue| rule.then(cue)),
        );
        // Whichever pronoun follows, it is the letters before it that show a verb.
        let is_pronoun =
            !self.stem.is_empty() && self.words[0].len() > 1 && self.words[0].starts_with(char::is_alphabetic);
        let stem_end = |letters| {
            Key::new(
                1,
                &self.stem.as_bytes()[self.stem.char_indices().nth_back(letters).map_or(0, |(start, _)| start)..],
            )
        };
        out.extend([0, 1, 2, 20].into_iter().filter(|_| is_pronoun).map(stem_end));
        out.iter_mut().zip(100..).for_each(|(cue, kind)| *cue = cue.offset(kind << 8));
    }

    /// Its words, spelt as they were typed wherever that can be seen.
    pub fn forms(&self, typed: &str) -> Vec<CompactString> {
        let words =
            || [self.stem].into_iter().filter(|stem| !stem.is_empty()).chain(self.words.iter().map(String::as_str));
        let plain: String = typed.to_lowercase().replace(['’', '`', '´'], "'");
        if plain == words().collect::<String>() && plain.chars().count() == typed.chars().count() {
            let mut letters = typed.chars();
            return words().map(|word| letters.by_ref().take(word.chars().count()).collect()).collect();
        }
        let mut forms: Vec<CompactString> = words().map(Into::into).collect();
        if typed.starts_with(char::is_uppercase) {
            let mut letters = forms[0].chars();
            forms[0] = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        }
        forms
    }
}
