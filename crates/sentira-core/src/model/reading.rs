use std::ops::{Deref, Range};

use super::{
    Analyzer, Model, Spanner,
    prediction::{Evidence, Prediction, RuleMatch, STEPS, Sentence, Sentiment, Span, Status, in_steps},
    scorer::Pulls,
};
use crate::{
    features::Unit,
    labels::Task,
    lexicon::Hit,
    rules::Found,
    text::{Fields, Kind},
};

/// A text's fields, with no need to allocate for one.
#[derive(Clone, Copy)]
pub(super) enum Texts<'t> {
    One([&'t str; 1]),
    Several(&'t [&'t str]),
}

impl<'t> Deref for Texts<'t> {
    type Target = [&'t str];

    fn deref(&self) -> &[&'t str] {
        match self {
            Self::One(text) => text,
            Self::Several(texts) => texts,
        }
    }
}

/// A text that has just been scored.
pub struct Reading<'a, 'm, 't> {
    pub(super) analyzer: &'a mut Analyzer<'m>,
    pub(super) texts: Texts<'t>,
    prediction: Prediction<'m>,
    /// Whether the analyser has since scored a sentence.
    moved_on: bool,
}

impl<'a, 'm, 't> Reading<'a, 'm, 't> {
    pub(super) fn new(analyzer: &'a mut Analyzer<'m>, texts: Texts<'t>, prediction: Prediction<'m>) -> Self {
        Self { analyzer, texts, prediction, moved_on: false }
    }

    /// The result for the whole text.
    pub fn prediction(&self) -> Prediction<'m> {
        self.prediction
    }

    /// The model that gave it: the analyser's own, or the one that it [escalates](Model::escalating) to.
    pub fn model(&self) -> &'m Model {
        self.analyzer.model()
    }

    /// The same as [`Analyzer::probabilities`], for the whole text; none if it was not scored.
    pub fn probabilities(&mut self) -> impl Iterator<Item = f64> {
        self.come_back();
        self.analyzer.probabilities().filter(|_| self.prediction.sentiment.is_some())
    }

    /// The words behind the score, in the text's order. Their contributions add up to it exactly;
    /// words that add nothing at four decimals are left out, unless a lexicon lists them. Where labels have no order they add up
    /// to the confidence instead, or with several labels to the probability of the likeliest.
    pub fn evidence(&mut self) -> Vec<Evidence<'t>> {
        let Some(sentiment) = self.prediction.sentiment else { return Vec::new() };
        self.come_back();
        let Model { ruling: Some(ruling), labels, .. } = self.analyzer.scorer.model else {
            return self.shares(sentiment.score.unwrap_or(0.0));
        };
        let own_score = self.analyzer.scorer.unruled_score.unwrap_or(0.0);
        let mut evidence = if ruling.is_alone { Vec::new() } else { self.shares(own_score) };
        // The rule that decides makes up whatever the words do not.
        let total =
            sentiment.score.or((labels.task() == Task::Classes || ruling.is_alone).then_some(sentiment.confidence));
        let rest = total
            .map_or(0.0, |total| in_steps(total - evidence.iter().map(|own| own.contribution).sum::<f64>()) / STEPS);
        let found = &self.analyzer.scorer.ruled.found;
        let placed = |own: &Found| (own.line, self.analyzer.fields.span(&self.texts, own.tokens.clone()));
        let decisive = ruling.decisive(found).map(|(index, _)| placed(&found[index]));
        evidence.extend(self.rule_matches().into_iter().map(|RuleMatch { span, label, line }| {
            let contribution = if decisive == Some((line, (span.field, span.bytes.clone()))) { rest } else { 0.0 };
            Evidence { span, contribution, entry: None, rule: Some(label.to_owned()) }
        }));
        evidence.sort_by_key(|own| (own.span.field, own.span.bytes.start));
        evidence
    }

    /// What the model's rules match, in the text's order.
    pub fn rule_matches(&mut self) -> Vec<RuleMatch<'m, 't>> {
        let Some(rules) = self.analyzer.scorer.model.rules().filter(|_| self.prediction.status == Status::Ok) else {
            return Vec::new();
        };
        self.come_back();
        let (mut found, mut spans) =
            (self.analyzer.scorer.ruled.found.clone(), Spans::new(self.texts, &self.analyzer.fields));
        found.sort_by_key(|own| own.tokens.start);
        found
            .into_iter()
            .map(|own| RuleMatch { span: spans.next(own.tokens), label: &rules.labels()[own.label], line: own.line })
            .collect()
    }

    /// Leaves the analyser as it was once it had scored the whole text.
    fn come_back(&mut self) {
        let Analyzer { scorer, fields, units, .. } = self.analyzer.with_all_units();
        if std::mem::take(&mut self.moved_on) {
            scorer.decide(fields.doc(), units, fields.tokens(), self.prediction.language);
        }
    }

    /// Each word's share of what the model said before any rule.
    fn shares(&mut self, score: f64) -> Vec<Evidence<'t>> {
        let Analyzer { scorer, fields, units, replaced, .. } = &mut *self.analyzer;
        let model = scorer.model;
        let mut shares =
            Shares { model, spans: Spans::new(self.texts, fields), evidence: Vec::new(), pulled: 0.0, shown: 0.0 };
        if let Some(judge) = &model.judge {
            let hits = scorer.matches.hits();
            let total: f64 = hits.iter().map(|hit| judge.pull(hit)).sum();
            // Terms that cancel are shown all the same.
            let per_pull = if score == 0.0 { 1.0 / (hits.len() as f64).sqrt() } else { score / total };
            hits.iter().for_each(|hit| shares.add(hit.tokens.clone(), judge.pull(hit) * per_pull, Some(hit)));
            return shares.evidence;
        }
        let Pulls { start, by_unit } = scorer.pulls(fields.doc(), units, fields.tokens(), score);
        shares.add(0..0, start, None);
        let (mut pulls, mut replaced) = (by_unit.into_iter(), replaced.iter().peekable());
        for parts in units.chunk_by(|a, b| a.tokens() == b.tokens()) {
            let (tokens, pull) = (parts[0].tokens(), pulls.by_ref().take(parts.len()).sum());
            shares.add(tokens.clone(), pull, replaced.next_if(|hit| hit.tokens == tokens));
        }
        shares.evidence
    }

    /// Each sentence, scored as if it stood alone in its field. A text that was not scored has none.
    pub fn sentences(&mut self) -> Vec<Sentence<'m, 't>> {
        if self.prediction.status != Status::Ok {
            return Vec::new();
        }
        self.moved_on = true;
        let Analyzer { scorer, fields, units, .. } = self.analyzer.with_all_units();
        let (mut spans, mut sentences) = (Spans::new(self.texts, fields), Vec::new());
        for_each_sentence(scorer.model, fields, units, |tokens, units, within| {
            sentences
                .push(Sentence { prediction: scorer.score(fields.doc(), units, within), span: spans.next(tokens) });
        });
        sentences
    }

    /// Calls `each` with every sentence's words, and its sentiment in the language of the whole text.
    pub fn for_each_passage(&mut self, mut each: impl FnMut(Sentiment<'m>, Words)) {
        let Some(whole) = self.prediction.sentiment else { return };
        self.moved_on = true;
        let Analyzer { scorer, fields, units, .. } = self.analyzer.with_all_units();
        let (model, count) = (scorer.model, units.len());
        for_each_sentence(model, fields, units, |_, units, within| {
            let mut own = || scorer.decide(fields.doc(), units, within, self.prediction.language);
            let sentiment = if units.len() == count { whole } else { Sentiment::new(model.labels.names(), own()) };
            each(sentiment, Words { texts: &self.texts, fields, units });
        });
    }
}

/// Turns pulls into evidence, in the text's order.
struct Shares<'a, 't> {
    model: &'a Model,
    spans: Spans<'a, 't>,
    evidence: Vec<Evidence<'t>>,
    pulled: f64,
    shown: f64,
}

impl Shares<'_, '_> {
    fn add(&mut self, tokens: Range<usize>, pull: f64, hit: Option<&Hit>) {
        self.pulled += pull;
        // Rounding the running sum, not each term, keeps the total exact.
        let steps = in_steps(self.pulled) - self.shown;
        self.shown += steps;
        if steps != 0.0 || hit.is_some() {
            let nowhere = Span { field: 0, text: "", bytes: 0..0, chars: 0..0 };
            let span = if tokens.is_empty() { nowhere } else { self.spans.next(tokens) };
            let entry = hit.zip(self.model.lexicon()).map(|(hit, lexicon)| lexicon.entries[hit.entry].term.clone());
            // A normaliser may have made several words of one.
            match self.evidence.last_mut().filter(|last| last.span == span && !span.bytes.is_empty()) {
                Some(last) => last.contribution = (in_steps(last.contribution) + steps) / STEPS,
                None => self.evidence.push(Evidence { span, contribution: steps / STEPS, entry, rule: None }),
            }
        }
    }
}

/// Calls `each` with a sentence's tokens, its units, and its tokens in each field.
fn for_each_sentence(
    model: &Model,
    fields: &Fields,
    units: &[Unit],
    mut each: impl FnMut(Range<usize>, &[Unit], &[Range<usize>]),
) {
    let (mut rest, mut within) = (units, Vec::new());
    let position = fields.doc().position.get();
    for (tokens, number) in model.text.sentences(fields.doc()).into_iter().zip(1..) {
        fields.doc().position.set(position.or(Some(number)));
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|unit| unit.tokens().start < tokens.end));
        let inside = |token: usize| token.clamp(tokens.start, tokens.end);
        within.clear();
        within.extend(fields.tokens().iter().map(|field| inside(field.start)..inside(field.end)));
        each(tokens, own, &within);
    }
    fields.doc().position.set(position);
}

/// The words, numbers and marks of a sentence, as the model cut them.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    texts: &'a [&'a str],
    fields: &'a Fields,
    units: &'a [Unit],
}

impl<'a> Words<'a> {
    /// Whether a link or a handle, which is no word, comes just before this one.
    pub fn follows_link(self, word: usize) -> bool {
        !self.fields.doc().mark_before(self.units[word].tokens().start).is_empty()
    }

    /// Each one's kind and normal form. A hashtag comes once for each word in it.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (Kind, &'a [u8])> {
        let doc = self.fields.doc();
        self.units.iter().map(|unit| {
            let tokens = &doc.tokens()[unit.tokens()];
            let len: usize = tokens.iter().map(|token| doc.form(token).len()).sum();
            (tokens[0].kind, &doc.form_with_tail(&tokens[0]).0[..len])
        })
    }

    /// The field that a non-empty run of them is in, and its bytes there.
    pub fn span(self, words: Range<usize>) -> (usize, Range<usize>) {
        self.fields.span(self.texts, self.units[words.start].tokens().start..self.units[words.end - 1].tokens().end)
    }
}

/// Makes spans of tokens.
struct Spans<'f, 't> {
    texts: Texts<'t>,
    fields: &'f Fields,
    spanner: Spanner<'t>,
}

impl<'f, 't> Spans<'f, 't> {
    fn new(texts: Texts<'t>, fields: &'f Fields) -> Self {
        Self { texts, fields, spanner: Spanner::new(usize::MAX, "") }
    }

    fn next(&mut self, tokens: Range<usize>) -> Span<'t> {
        let (field, bytes) = self.fields.span(&self.texts, tokens);
        if field != self.spanner.field {
            self.spanner = Spanner::new(field, self.texts[field]);
        }
        self.spanner.span(bytes)
    }
}
