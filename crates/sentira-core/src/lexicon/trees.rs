//! What negators and adverbs of degree do to a text's terms, going by its dependency trees
//! (Saralegi and San Vicente 2013, section 3.3.5).

use super::{Hit, Role};
use crate::text::Trees;

/// A negator above a word with one of these relations is in another clause.
const CLAUSES: [&str; 6] = ["ccomp", "advcl", "acl", "parataxis", "discourse", "vocative"];
/// No clause is deeper, and a given parse may go round in a circle.
const MOST_STEPS: usize = 6;

/// What a word's own dependents do to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Modified {
    is_negated: bool,
    /// Whether it has a subject or a "but", and so heads a clause even if it is joined to another word.
    stands_apart: bool,
    /// Its intensifiers, less its diminishers.
    degree: i32,
}

/// Gives each hit its value in a clause: a negative one reverses it, and otherwise an adverb adds or takes away `step`.
/// `roles` are the first tokens of the grammar's words and set phrases, in order.
pub(super) fn weigh(
    trees: &Trees,
    roles: &[(usize, Option<Role>)],
    step: f64,
    hits: &mut [Hit],
    modified: &mut Vec<Modified>,
) {
    let listed = |token: usize| roles.binary_search_by_key(&token, |own| own.0).ok().map(|found| roles[found].1);
    let relation = |word: usize| trees.get(word).relation.split(':').next().unwrap_or_default();
    modified.clear();
    modified.resize(trees.len(), Modified::default());
    for index in 0..trees.len() {
        let word = trees.get(index);
        modified[word.head].stands_apart |= relation(index) == "nsubj";
        match listed(word.tokens.start).unwrap_or(word.is_negative.then_some(Role::Negator)) {
            Some(Role::Negator) => {
                // "No actor is good" and "не очень хороший" negate what their word depends on.
                let passes_on = ["nsubj", "advmod"].contains(&relation(word.head));
                let negated = [index, word.head, if passes_on { trees.get(word.head).head } else { index }];
                negated.into_iter().for_each(|word| modified[word].is_negated = true);
            }
            Some(Role::Contrast) => modified[word.head].stands_apart = true,
            Some(Role::Intensifier) if word.head != index => modified[word.head].degree += 1,
            Some(Role::Diminisher) if word.head != index => modified[word.head].degree -= 1,
            _ => {}
        }
    }
    for hit in hits.iter_mut().filter(|hit| hit.score != 0.0) {
        let words = trees.within(hit.tokens.clone());
        // A term inside a longer Chinese word keeps what its neighbours made of it.
        let Some(first) = words.clone().next() else { continue };
        let top = words.clone().find(|&word| !words.contains(&trees.get(word).head)).unwrap_or(first);
        // A phrase such as "no good" holds its own negator, and a negator does not negate itself.
        let holds_one = listed(hit.tokens.start).is_some() || words.clone().any(|word| trees.get(word).is_negative);
        let up = |&word: &usize| {
            let own = trees.get(word);
            let is_apart = relation(word) == "conj" && (modified[word].stands_apart || own.tag == "VERB");
            (own.head != word && !is_apart && !CLAUSES.contains(&relation(word))).then_some(own.head)
        };
        let is_negated =
            !holds_one && std::iter::successors(Some(top), up).take(MOST_STEPS).any(|word| modified[word].is_negated);
        let stressed = (hit.score.abs() + step * f64::from(modified[top].degree.signum())).max(0.0);
        hit.value = if is_negated { -hit.score } else { stressed.copysign(hit.score) };
    }
}
