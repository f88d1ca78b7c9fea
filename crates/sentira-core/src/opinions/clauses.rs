//! Cuts a sentence into clauses, and finds who speaks in each.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{Act, Relation, cues::Cues, tree::Tree};
use crate::syntax::Tag;

pub(super) struct Clause {
    pub head: usize,
    /// From its first word to its last. Those of another clause may lie between.
    pub words: Range<usize>,
    pub act: Act,
    pub relation: Option<Relation>,
    /// The word that names who holds its opinions.
    pub holder: Option<usize>,
    /// Whether all it does is report another.
    pub is_reporting: bool,
}

pub(super) struct Clauses {
    pub all: Vec<Clause>,
    /// Each word's.
    pub of_word: Vec<usize>,
}

impl Clauses {
    /// `marks` are the labels of the cues' matches, each with its words.
    pub fn new(tree: &Tree, cues: &Cues, marks: &[(&str, Range<usize>)]) -> Self {
        let in_turns =
            BTreeSet::from_iter(marks.iter().filter(|own| own.0.starts_with("con")).flat_map(|own| own.1.clone()));
        let has_turn = |word: usize| tree.dependents(word).any(|own| own < word && in_turns.contains(&own));
        let starts_clause = |&word: &usize| {
            let has_subject = || tree.dependent(word, "nsubj").is_some();
            match tree.relation(word) {
                "root" | "parataxis" => true,
                "conj" | "advcl" | "ccomp" | "dep" | "appos" => has_subject() || has_turn(word),
                "obl" | "nmod" => has_turn(word),
                _ => false,
            }
        };
        // Whatever the parse says, no clause runs across ", but".
        let turns = marks.iter().filter(|(label, own)| *label == "contrast" && tree.tag(own.start) == Tag::Cconj);
        let cuts = Vec::from_iter(turns.map(|own| own.1.start).filter(|&at| at > 0 && tree.tag(at - 1) == Tag::Punct));
        let part = |word: usize| cuts.partition_point(|&cut| cut <= word);
        let leaves = |word: &usize| tree.head(*word).is_some_and(|head| part(head) != part(*word));
        let (mut heads, mut leads) = (Vec::from_iter((0..tree.words.len()).filter(starts_clause)), BTreeMap::new());
        let strays =
            (0..tree.words.len()).filter(leaves).filter(|&word| !matches!(tree.tag(word), Tag::Punct | Tag::Cconj));
        heads.iter().copied().chain(strays).for_each(|word| _ = leads.entry(part(word)).or_insert(word));
        heads.extend(leads.values());
        heads.sort_unstable();
        heads.dedup();
        let above = |word: &usize| leads.get(&part(*word)).copied().filter(|_| leaves(word)).or(tree.head(*word));
        let clause_of = |word| std::iter::successors(Some(word), above).find_map(|own| heads.binary_search(&own).ok());
        let of_word = Vec::from_iter((0..tree.words.len()).map(|word| clause_of(word).unwrap_or(0)));
        let clause = |&head: &usize| Clause {
            head,
            words: head..head + 1,
            act: Act::Judgement,
            relation: None,
            holder: None,
            is_reporting: false,
        };
        let mut all = Vec::from_iter(heads.iter().map(clause));
        for word in (0..tree.words.len()).filter(|&word| tree.tag(word) != Tag::Punct && tree.relation(word) != "cc") {
            if let Some(Clause { words, .. }) = all.get_mut(of_word[word]) {
                *words = words.start.min(word)..words.end.max(word + 1);
            }
        }
        let mut clauses = Self { all, of_word };
        clauses.take_marks(tree, marks);
        clauses.find_holders(tree, cues);
        clauses
    }

    fn take_marks(&mut self, tree: &Tree, marks: &[(&str, Range<usize>)]) {
        for (label, words) in marks {
            let Some(clause) = self.all.get_mut(self.of_word[words.end - 1]) else { continue };
            match *label {
                "contrast" => clause.relation = clause.relation.or(Some(Relation::Contrast)),
                "concession" => clause.relation = Some(Relation::Concession),
                "request" => clause.act = Act::Request,
                "suggestion" if clause.act == Act::Judgement => clause.act = Act::Suggestion,
                "source" => {
                    let is_named = |&word: &usize| {
                        tree.is_noun(word) && !["compound", "nmod"].contains(&&*tree.words[word].relation)
                    };
                    let next = || (words.end..tree.words.len()).take(5);
                    let holder = next().find(is_named).or_else(|| next().find(|&word| tree.is_noun(word)));
                    self.all.iter_mut().for_each(|own| own.holder = holder);
                }
                _ => {}
            }
        }
    }

    fn find_holders(&mut self, tree: &Tree, cues: &Cues) {
        let speaks = |verb: &usize| tree.tag(*verb) == Tag::Verb && cues.speech.has(&tree.words[*verb]);
        for index in 0..self.all.len() {
            // A clause that is joined to a reported one is reported too.
            let joined = std::iter::successors(Some(self.all[index].head), |&own| {
                tree.head(own).filter(|_| tree.relation(own) == "conj")
            });
            let first = joined.last().unwrap_or_default();
            let above =
                tree.head(first).filter(|_| ["ccomp", "parataxis"].contains(&tree.relation(first))).filter(speaks);
            let beside = || tree.dependents(first).filter(|&own| tree.relation(own) == "parataxis").find(speaks);
            let Some(verb) = above.or_else(beside).filter(|&verb| self.of_word[verb] != index) else { continue };
            self.all[self.of_word[verb]].is_reporting = true;
            let subject = tree.dependent(verb, "nsubj").filter(|&own| !cues.writer.has(&tree.words[own]));
            self.all[index].holder = subject.or(self.all[index].holder);
        }
    }
}
