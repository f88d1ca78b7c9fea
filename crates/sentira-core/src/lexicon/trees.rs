//! What negators and adverbs of degree do to a text's terms, going by its dependency trees
//! (Saralegi and San Vicente 2013, section 3.3.5).

use super::{Hit, Role};
use crate::text::Trees;

/// A negator above a word with one of these relations is in another clause.
const CLAUSES: [&str; 7] = ["conj", "ccomp", "advcl", "acl", "parataxis", "discourse", "vocative"];
/// No clause is deeper, and a given parse may go round in a circle.
const MOST_STEPS: usize = 6;

/// What a word's own dependents do to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Modified {
    is_negated: bool,
    /// Its intensifiers, less its diminishers.
    degree: i32,
}

/// Gives each hit its value in a clause. An adverb adds or takes away `step`, and a negative clause reverses the sum.
/// `roles` are the tokens that have one, in order.
pub(super) fn weigh(trees: &Trees, roles: &[(usize, Role)], step: f64, hits: &mut [Hit], modified: &mut Vec<Modified>) {
    modified.clear();
    modified.resize(trees.len(), Modified::default());
    for index in 0..trees.len() {
        let word = trees.get(index);
        let role = roles.binary_search_by_key(&word.tokens.start, |own| own.0).ok().map(|found| roles[found].1);
        match role.or(word.is_negative.then_some(Role::Negator)).filter(|_| word.head != index) {
            Some(Role::Negator) => modified[word.head].is_negated = true,
            Some(Role::Intensifier) => modified[word.head].degree += 1,
            Some(Role::Diminisher) => modified[word.head].degree -= 1,
            _ => {}
        }
    }
    for hit in hits {
        let words = trees.within(hit.tokens.clone());
        let top = words.clone().find(|&word| !words.contains(&trees.get(word).head)).or(words.clone().next());
        // A phrase such as "no good" holds its own negator, and a negator does not negate itself.
        let holds_one = roles.binary_search_by_key(&hit.tokens.start, |own| own.0).is_ok()
            || words.len() > 1 && words.clone().any(|word| trees.get(word).is_negative);
        let up = |&word: &usize| {
            let own = trees.get(word);
            let ends_clause = CLAUSES.contains(&own.relation.split(':').next().unwrap_or_default());
            (own.head != word && !ends_clause).then_some(own.head)
        };
        let is_negated =
            !holds_one && std::iter::successors(top, up).take(MOST_STEPS).any(|word| modified[word].is_negated);
        let degree = top.map_or(0, |word| modified[word].degree.signum());
        let size = (hit.score.abs() + step * f64::from(degree)).max(0.0) * f64::from(u8::from(hit.score != 0.0));
        hit.value = size.copysign(if is_negated { -hit.score } else { hit.score });
    }
}
