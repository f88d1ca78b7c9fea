//! Scores a sentence's clauses, and finds the words that carry each opinion.

use std::ops::Range;

use super::{
    Act, Opinion, Polarity,
    aspects::{self, Candidate, Link},
    clauses::{Clause, Clauses},
    tree::Tree,
};
use crate::{
    model::{Analyzer, Scorer, Sentiment, Spanner, among},
    syntax::Tag,
    text::Language,
};

/// A noun that is only somewhere in its clause is judged if the model is this sure.
const SURE_OF_LOOSE: f64 = 0.75;
/// And so is a clause that names nothing.
const SURE_OF_UNNAMED: f64 = 0.7;
/// An opinion's words each pull this share as hard as its strongest.
const LEAST_PULL: f64 = 0.35;

/// Scores the clauses of the text that `plain` has read.
pub(super) struct ClauseScorer<'m> {
    pub plain: Analyzer<'m>,
    pub aimed: Scorer<'m>,
}

pub(super) struct SentenceReader<'a, 'm, 't> {
    pub judge: &'a mut ClauseScorer<'m>,
    pub spanner: &'a mut Spanner<'t>,
    pub tree: &'a Tree<'a>,
    pub clauses: &'a Clauses,
    pub language: Language,
    pub paragraph: usize,
}

impl<'t> SentenceReader<'_, '_, 't> {
    pub fn read(&mut self, candidates: &[Candidate], takes_unnamed: bool, out: &mut Vec<Opinion<'t>>) {
        let Self { tree, clauses, .. } = *self;
        for (index, clause) in clauses.all.iter().enumerate().filter(|(_, own)| !own.is_reporting) {
            let before = out.len();
            for own in
                candidates.iter().filter(|own| clauses.of_word[own.word] == index && Some(own.word) != clause.holder)
            {
                let is_kept = |polarity, confidence| match own.link {
                    Link::Predicated => true,
                    Link::Close => polarity != Polarity::Neutral || clause.act != Act::Judgement,
                    Link::Loose => polarity != Polarity::Neutral && confidence >= SURE_OF_LOOSE,
                };
                out.extend(self.opinion(clause, Some(own), true, is_kept));
            }
            if out.len() == before {
                // In "the screen is bright but small", the second clause takes the first one's subject.
                let is_joined = tree.relation(clause.head) == "conj" && tree.dependent(clause.head, "nsubj").is_none();
                let subject =
                    tree.head(clause.head).filter(|_| is_joined).and_then(|head| tree.dependent(head, "nsubj"));
                let named = candidates.iter().find(|own| Some(own.word) == subject);
                let is_sure = |polarity, confidence| polarity != Polarity::Neutral && confidence >= SURE_OF_UNNAMED;
                if named.is_some() || takes_unnamed && (clause.words.len() > 1 || clause.act == Act::Judgement) {
                    out.extend(
                        self.opinion(clause, named, false, |a, b| is_sure(a, b) || clause.act != Act::Judgement),
                    );
                }
            }
        }
    }

    /// With `is_aimed`, the clause is scored towards the candidate, and otherwise as a whole.
    fn opinion(
        &mut self,
        clause: &Clause,
        candidate: Option<&Candidate>,
        is_aimed: bool,
        is_kept: impl Fn(Polarity, f64) -> bool,
    ) -> Option<Opinion<'t>> {
        let Self { judge: ClauseScorer { plain, aimed }, spanner, tree, .. } = self;
        let (Analyzer { scorer, fields, units, .. }, bytes) = (plain, tree.bytes(clause.words.clone()));
        let focus = candidate.filter(|_| is_aimed).map(|own| fields.tokens_of(0, own.bytes.clone()));
        let (scorer, tokens) = (if focus.is_some() { aimed } else { scorer }, [fields.tokens_of(0, bytes.clone())]);
        fields.set_focus(focus);
        let units = Some(&units[among(units, &tokens[0])]).filter(|own| !own.is_empty())?;
        let decision = scorer.decide(fields.doc(), units, &tokens, Some(self.language));
        let Sentiment { chosen, score, confidence, .. } = Sentiment::new(&[], decision);
        let (polarity, score) = ([Polarity::Negative, Polarity::Neutral, Polarity::Positive][chosen.first()?], score?);
        // "Please improve the service" is no praise of it.
        let is_wish = clause.act != Act::Judgement && polarity == Polarity::Positive;
        let (polarity, score) = if is_wish { (Polarity::Neutral, 0.0) } else { (polarity, score) };
        if !is_kept(polarity, confidence) {
            return None;
        }
        let pulls = scorer.pulls(fields.doc(), units, &tokens, score).by_unit;
        let pull = |word: usize| {
            let own = among(units, &fields.tokens_of(0, tree.bytes(word..word + 1)));
            pulls[own].iter().sum::<f64>() * score.signum()
        };
        let is_free = |&word: &usize| {
            let is_named = candidate.is_some_and(|own| own.bytes.contains(&tree.bytes(word..word + 1).start));
            !is_named && matches!(tree.tag(word), Tag::Adj | Tag::Verb | Tag::Adv | Tag::Noun | Tag::Intj | Tag::Sym)
        };
        let pulled = Vec::from_iter(clause.words.clone().filter(is_free).map(|word| (word, pull(word))));
        let words: Vec<_> = carriers(tree, &pulled, candidate.map(|own| own.word))
            .into_iter()
            .map(|own| &spanner.text[tree.bytes(own)])
            .collect();
        if words.is_empty() && clause.act == Act::Judgement && candidate.is_some_and(|own| own.link != Link::Predicated)
        {
            return None;
        }
        Some(Opinion {
            clause: spanner.span(bytes),
            aspect: candidate.map(|own| spanner.span(own.bytes.clone())),
            topic: candidate.map(|own| own.topic.clone()),
            holder: clause.holder.map(|word| &spanner.text[tree.bytes(aspects::described(tree, word))]),
            act: clause.act,
            relation: clause.relation,
            paragraph: self.paragraph,
            words,
            polarity,
            score,
            confidence,
        })
    }
}

/// The runs of words that carry an opinion: those that pull hardest, and the adjectives of the thing judged.
fn carriers(tree: &Tree, pulls: &[(usize, f64)], named: Option<usize>) -> Vec<Range<usize>> {
    let strongest = pulls.iter().fold(f64::MIN_POSITIVE, |most, own| own.1.max(most));
    let is_said = |word: usize| {
        named.is_some_and(|named| {
            tree.head(named) == Some(word) && tree.relation(named) == "nsubj" || tree.head(word) == Some(named)
        })
    };
    let is_carrier =
        |&&(word, pull): &&(usize, f64)| pull >= LEAST_PULL * strongest || tree.tag(word) == Tag::Adj && is_said(word);
    let mut runs = Vec::from_iter(pulls.iter().filter(is_carrier).map(|own| aspects::modified(tree, own.0)));
    runs.sort_by_key(|own| own.start);
    runs.dedup_by(|next, last| (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some());
    runs
}
