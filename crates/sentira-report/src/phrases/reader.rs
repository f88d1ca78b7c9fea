//! Reads one row: its verdict, and each sentence's side and words.

use sentira_core::{
    model::{Analyzer, Prediction, Status, Words},
    text::Kind,
};

use super::{
    compounds::Compounds,
    grams::Placed,
    words::{Role, Word, WordCache, is_listed},
};
use crate::{
    scoring::{Scoring, Verdict},
    side::Side,
};

const LONGEST_COMPOUND_BYTES: usize = 12;
/// A sentence goes against the rest of its text only if the model is this sure.
const SURE_OF_EXCEPTION: f64 = 0.7;

pub(super) struct Reader<'a> {
    scoring: &'a Scoring<'a>,
    analyzer: Analyzer<'a>,
    cache: WordCache<'a>,
    compounds: &'a Compounds,
    words: Vec<Placed>,
}

pub(super) struct Sentence<'a> {
    pub side: Side,
    /// How sure the model is of that side, from this sentence alone.
    pub sureness: f64,
    /// Each with its place among `typed`.
    pub words: &'a [Placed],
    pub typed: Words<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(scoring: &'a Scoring<'a>, compounds: &'a Compounds) -> Self {
        Self {
            scoring,
            analyzer: scoring.analyzer(),
            cache: WordCache::new(scoring.builtin),
            compounds,
            words: Vec::new(),
        }
    }

    pub fn read_row(&mut self, row: usize, mut each: impl FnMut(Sentence)) -> Verdict {
        if self.scoring.rows.bad.binary_search(&row).is_ok() {
            return self.scoring.verdict(&Prediction::unscored(Status::BadRow));
        }
        let texts = &self.scoring.rows.texts_of(row);
        let Self { scoring, analyzer, cache, compounds, words } = self;
        let mut reading = analyzer.read_fields(texts);
        let verdict = scoring.verdict(&reading.prediction());
        reading.for_each_passage(|sentiment, typed| {
            cut(typed, compounds, |kind, form| cache.word(verdict.language, kind, form), words);
            // A plain statement in a complaint is part of the complaint.
            let (side, sureness) = match scoring.side(&sentiment) {
                Side::Neutral => (verdict.side, 0.0),
                own if own == verdict.side || sentiment.confidence >= SURE_OF_EXCEPTION => (own, sentiment.confidence),
                _ => (Side::Neutral, 0.0),
            };
            each(Sentence { side, sureness, words, typed });
        });
        verdict
    }

    /// The stems of a name, in each language's reading of it.
    pub fn stems_of_name(&mut self, name: &str) -> Vec<u64> {
        let (mut doc, mut stems) = (Default::default(), Vec::new());
        let model = self.scoring.model;
        model.text_tables().tokenize(&name[..name.floor_char_boundary(200)], &mut doc);
        for language in self.scoring.builtin.languages().into_iter().map(Some).chain([None]) {
            stems.extend(doc.tokens().iter().map(|own| self.cache.word(language, own.kind, doc.form(own)).stem));
        }
        stems
    }
}

/// Replaces `words` with those of a sentence, joining Chinese ones that are listed or learnt as one.
fn cut(typed: Words, compounds: &Compounds, mut look_up: impl FnMut(Kind, &[u8]) -> Word, words: &mut Vec<Placed>) {
    words.clear();
    // The Chinese word so far, and where its last part starts.
    let (mut run, mut last_part) = (Vec::new(), 0);
    for (place, (kind, form)) in typed.iter().enumerate() {
        if typed.follows_link(place) {
            words.push((Word::of_role(Role::Break), place..place));
            run.clear();
        }
        if kind == Kind::Han
            && !run.is_empty()
            && let Some((word, own)) = words.last_mut()
        {
            let len = run.len();
            run.extend_from_slice(form);
            let is_learnt = word.role == Role::Content && compounds.contains(&run[last_part..]);
            if is_learnt && run.len() <= LONGEST_COMPOUND_BYTES || is_listed(&run) {
                (*word, own.end, last_part) = (look_up(kind, &run), place + 1, len);
                continue;
            }
        }
        run.clear();
        run.extend_from_slice(if kind == Kind::Han { form } else { b"" });
        last_part = 0;
        words.push((look_up(kind, form), place..place + 1));
    }
    words.dedup_by(|(word, place), (before, start)| {
        let is_one = matches!((before.role, word.role), (Role::Number, Role::Number | Role::Duration));
        if is_one {
            (*before, start.end) = (*word, place.end);
        }
        is_one
    });
}
