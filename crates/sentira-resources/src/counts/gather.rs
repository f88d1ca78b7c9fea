//! The part of counting that threads share out: cutting texts into words.

use std::{ops::Range, sync::Arc};

use sentira_core::{
    labels,
    lexicon::{Entry, Matcher, Matches, Role, Standing},
    model::{Model, WordReader},
    storage::Key,
    text::{Doc, Kind, Language},
};

use super::Counting;

/// Starts the spelling of a negated word.
pub(crate) const NEGATED_MARK: &str = "¬";
/// Starts that of a word which the label may not be about.
pub(crate) const ASIDE_MARK: &str = "?";
/// What follows one of these in its sentence is not so, and a sad post often names a happy thing. Model-labelled.
const WISHES: &str = include_str!("wishes.txt");
/// Longer runs of letters are no words.
const LONGEST_WORD: usize = 60;

pub(super) struct Word {
    pub key: Key,
    spelling: Range<usize>,
    kind: Standing,
    /// Whether nothing but a space parts it from the word before.
    follows: bool,
}

impl Word {
    /// Whether it may go on with a phrase that `first` starts. A phrase that took in a negator would hide it,
    /// so one may only be what the phrase is about, as in "can't wait".
    #[inline]
    pub fn extends(&self, first: &Self) -> bool {
        self.follows
            && matches!(
                (first.kind, self.kind),
                (Standing::Free, Standing::Free) | (Standing::Acting, Standing::Negated | Standing::Idiomatic)
            )
    }
}

/// The words of some labelled texts, ready for [`Counts::add`](super::Counts::add).
#[derive(Default)]
pub struct Gathered {
    pub(super) labels: Vec<String>,
    /// Each text's label, and where its words end.
    texts: Vec<(usize, usize)>,
    words: Vec<Word>,
    spellings: Vec<u8>,
    /// How many rows had no label or no text.
    pub skipped: u64,
}

impl Gathered {
    pub(super) fn texts(&self) -> impl Iterator<Item = (usize, &[Word])> {
        self.texts.iter().scan(0, |start, &(label, end)| Some((label, &self.words[std::mem::replace(start, end)..end])))
    }

    pub(super) fn spelling(&self, word: &Word) -> &str {
        str::from_utf8(&self.spellings[word.spelling.clone()]).unwrap_or_default()
    }

    #[inline]
    fn push<'a>(&mut self, parts: impl Iterator<Item = &'a [u8]>, kind: Standing, follows: bool) {
        let start = self.spellings.len();
        parts.for_each(|part| self.spellings.extend_from_slice(part));
        let (key, spelling) = (Key::new(0, &self.spellings[start..]), start..self.spellings.len());
        self.words.push(Word { key, spelling, kind, follows });
    }

    /// Adds a text as the terms that `read` gives it, unless it says no or there is no label.
    fn with(&mut self, label: &str, read: impl FnOnce(&mut Self) -> bool) {
        let known = self.labels.iter().position(|own| own == label);
        if known.is_none() && labels::is_missing(label) || !read(self) {
            self.skipped += 1;
            return;
        }
        self.texts.push((known.unwrap_or(self.labels.len()), self.words.len()));
        self.labels.extend(known.is_none().then(|| label.to_owned()));
    }

    /// Adds a text as terms of the caller's own, such as its tags.
    pub fn add_terms(&mut self, terms: &[impl AsRef<str>], label: &str) {
        self.with(label, |own| {
            terms.iter().for_each(|term| own.push([term.as_ref().as_bytes()].into_iter(), Standing::Free, false));
            !terms.is_empty()
        });
    }
}

/// Cuts texts into words for counting. Make one for each thread.
pub struct Gatherer<'m> {
    reader: WordReader<'m>,
    /// Finds negators and their like, and has the wishes as its terms; absent if counting is plain.
    matcher: Option<Matcher>,
    matches: Matches,
    asides: Vec<bool>,
    /// The language that every text is taken to be in.
    pub language: Option<Language>,
}

impl<'m> Gatherer<'m> {
    /// It reads text as `model` does.
    pub fn new(model: &'m Model, counting: &Counting) -> Self {
        let negators =
            counting.negators.iter().map(|word| Entry { role: Some(Role::Negator), ..Entry::new(word, 0.0) });
        let entries = negators.chain(WISHES.split_whitespace().map(|word| Entry::new(word, 1.0)));
        let matcher = (!counting.is_plain).then(|| Matcher::new(model.text_tables(), Arc::new(entries.collect())));
        Self {
            reader: WordReader::new(model),
            matcher,
            matches: Matches::default(),
            asides: Vec::new(),
            language: None,
        }
    }

    /// Adds a text to `out`.
    pub fn add(&mut self, text: &str, label: &str, out: &mut Gathered) {
        let Self { reader, matcher, matches, asides, language } = self;
        out.with(label, |out| {
            reader.read_as(text, *language);
            let doc = reader.doc();
            if doc.tokens().is_empty() || doc.is_placeholder() {
                return false;
            }
            matcher.iter().for_each(|matcher| matcher.find(doc, 0..doc.tokens().len(), matches));
            find_asides(doc, matches, asides);
            let mut follows = false;
            for tokens in reader.words() {
                let own = &doc.tokens()[tokens.clone()];
                let is_word = matches!(own[0].kind, Kind::Word | Kind::Hashtag | Kind::Han)
                    && doc.form(&own[0]).len() <= LONGEST_WORD;
                let (kind, is_aside) = (matches.standing(tokens.start), is_word && asides[tokens.start]);
                if is_word || own[0].kind == Kind::Emoji && matcher.is_some() {
                    let mark = match kind {
                        Standing::Negated => Some(NEGATED_MARK),
                        _ => (is_aside || kind == Standing::Idiomatic).then_some(ASIDE_MARK),
                    };
                    let parts = mark.map(str::as_bytes).into_iter().chain(own.iter().map(|token| doc.form(token)));
                    out.push(parts, kind, follows && is_word && !is_aside && !own[0].starts_line());
                }
                follows = is_word && !is_aside;
            }
            true
        });
    }
}

/// For each token, whether it comes after a wish or before a contrast in its sentence. The label goes with the rest.
fn find_asides(doc: &Doc, matches: &Matches, asides: &mut Vec<bool>) {
    let mut wishes = matches.hits().iter().map(|hit| hit.tokens.end).peekable();
    let (mut sentence, mut is_wished) = (0, false);
    asides.clear();
    for token in 0..doc.tokens().len() {
        is_wished |= wishes.next_if_eq(&token).is_some();
        if doc.parts_sentences(token) {
            (sentence, is_wished) = (token, false);
        } else if matches.standing(token) == Standing::Contrasting {
            asides[sentence..].fill(true);
            (sentence, is_wished) = (token + 1, false);
        }
        asides.push(is_wished);
    }
}
