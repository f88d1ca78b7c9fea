//! Finds the things that a clause may judge, by the dependency tree.

use std::ops::Range;

use super::{cues::Cues, tree::Tree};
use crate::syntax::Tag;

/// How plainly the tree shows that a noun is judged.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Link {
    /// It is only somewhere in the clause.
    Loose,
    /// It is a subject or an object, or has an adjective.
    Close,
    /// An adjective is said of it.
    Predicated,
}

/// A thing that may be judged.
pub(super) struct Candidate {
    /// The word that says which clause it is in, and all its bytes.
    pub word: usize,
    pub bytes: Range<usize>,
    pub topic: String,
    pub link: Link,
}

/// A sentence's nouns that may be judged, in order.
pub(super) fn nouns(tree: &Tree, cues: &Cues) -> Vec<Candidate> {
    let mut all = Vec::<Candidate>::new();
    for (word, link) in (0..tree.words.len()).filter_map(|word| Some((word, link(tree, cues, word)?))) {
        let bytes = tree.bytes(name(tree, word));
        // A noun within another's name is no thing of its own.
        while all.pop_if(|last| bytes.start <= last.bytes.start).is_some() {}
        if all.last().is_none_or(|last| last.bytes.end <= bytes.start) {
            let (own, within) = (&tree.words[word], |offset: usize| offset - tree.sentence.start);
            let [before, after] = [within(bytes.start)..own.span.start, own.span.end..within(bytes.end)]
                .map(|own| &tree.sentence.text[own]);
            all.push(Candidate { word, topic: [before, &own.lemma, after].concat().to_lowercase(), bytes, link });
        }
    }
    all
}

/// `None` for a word that is no noun, is a part of another, or names nothing to judge.
fn link(tree: &Tree, cues: &Cues, word: usize) -> Option<Link> {
    let is_part = ["compound", "flat", "fixed", "amod", "vocative", "discourse"].contains(&tree.relation(word));
    if !tree.is_noun(word) || is_part || cues.vague.has(&tree.words[word]) {
        return None;
    }
    let has_adjective = tree.dependents(word).any(|own| tree.relation(own) == "amod" || tree.tag(own) == Tag::Adj);
    // In "the service was a disaster", the second noun is the opinion.
    if let Some(subject) = tree.dependent(word, "nsubj") {
        let is_named = tree.is_noun(subject) && !cues.vague.has(&tree.words[subject]);
        return (!is_named).then_some(if has_adjective { Link::Close } else { Link::Loose });
    }
    let joined = std::iter::successors(Some(word), |&own| tree.head(own).filter(|_| tree.relation(own) == "conj"));
    let first = joined.take_while(|&own| tree.is_noun(own)).last().unwrap_or(word);
    let is_said =
        tree.head(first).is_some_and(|head| tree.tag(head) == Tag::Adj || tree.dependent(head, "cop").is_some());
    match tree.relation(first) {
        "nsubj" if is_said => Some(Link::Predicated),
        _ if has_adjective => Some(Link::Close),
        "nsubj" | "obj" | "root" => Some(Link::Close),
        _ if tree.tag(word) == Tag::Propn || tree.words[word].relation.ends_with("mod:unmarked") => None,
        _ => Some(Link::Loose),
    }
}

/// A noun with the others that make one name with it, as in "battery life" and "carta de vinos".
fn name(tree: &Tree, word: usize) -> Range<usize> {
    let is_bare_complement = |own: usize| {
        let is_of = |mark: usize| ["de", "à"].contains(&&*tree.words[mark].lemma);
        let mut dependents = tree.dependents(own);
        tree.relation(own) == "nmod"
            && dependents.next().is_some_and(|mark| is_of(mark) && mark + 1 == own)
            && dependents.next().is_none()
    };
    let is_bare_modifier = |own: usize| {
        tree.relation(own) == "nmod"
            && tree.is_noun(own)
            && tree.head(own) == Some(own + 1)
            && tree.dependent(own, "case").is_none()
    };
    tree.phrase(word, |own| match tree.relation(own) {
        "compound" | "flat" => true,
        "case" => tree.head(own).is_some_and(|head| head != word && is_bare_complement(head)),
        "punct" => tree.words[own].form == "-" && tree.head(own).is_some_and(|head| tree.relation(head) == "compound"),
        _ => is_bare_complement(own) || is_bare_modifier(own),
    })
}

/// A word with what negates or stresses it, as in "not very good".
pub(super) fn modified(tree: &Tree, word: usize) -> Range<usize> {
    tree.phrase(word, |own| {
        ["advmod", "fixed", "compound"].contains(&tree.relation(own))
            || tree.words[own].feature("Polarity") == Some("Neg")
    })
}

/// A noun with all that says which it is, as in "my elder sister".
pub(super) fn described(tree: &Tree, word: usize) -> Range<usize> {
    tree.phrase(word, |own| {
        ["det", "amod", "compound", "flat", "nummod", "nmod"].contains(&tree.relation(own))
            || tree.relation(own) == "case" && tree.head(own) != Some(word)
    })
}
