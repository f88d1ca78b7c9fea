//! Which languages a trained model scores. It refuses the rest rather than guess from no evidence.

use std::cmp::Reverse;

use super::corpus::{Corpus, RowFacts};
use crate::features::{Acceptance, LANGUAGE_CLASSES};

/// A language is the model's if more than one training row in this many would otherwise be refused as it.
const RAREST_LANGUAGE: usize = 1000;
/// Slang and jargon can look foreign. The margin for refusing grows by these many logits, until
/// under one training row in [`RAREST_REFUSAL`] is refused.
const LENIENCES: [f64; 4] = [0.0, 1.0, 2.0, 4.0];
const RAREST_REFUSAL: usize = 2000;
/// A model holds the parser and the lexicon of a language that one row in this many has.
const RAREST_USUAL: usize = 50;

impl Corpus<'_> {
    /// The class of the rows' commonest language, then those of any others that are not rare.
    pub fn usual_classes(&self) -> Vec<usize> {
        let mut counts: [(usize, usize); LANGUAGE_CLASSES] = std::array::from_fn(|class| (class, 0));
        self.rows.iter().filter_map(|row| row.language?.best(|_| true)).for_each(|class| counts[class].1 += 1);
        counts.sort_by_key(|&(_, rows)| Reverse(rows));
        let usual = counts[1..].iter().filter(|&&(_, rows)| rows * RAREST_USUAL >= self.rows.len());
        counts[..1].iter().chain(usual).map(|&(class, _)| class).collect()
    }

    /// The languages of these rows; and the base's own, if it lends its knowledge and most rows are in one of them.
    pub fn acceptance(&self, rows: &[usize], uses_builtin: bool) -> Acceptance {
        let evidence = || rows.iter().filter_map(|&row| self.rows[row].language.as_ref());
        let refused = |acceptance: &Acceptance| {
            let mut counts = [0; LANGUAGE_CLASSES];
            let refused = evidence().filter(|own| own.judge(acceptance).is_none());
            refused.filter_map(|own| own.best(|_| true)).for_each(|class| counts[class] += 1);
            counts
        };
        let base = self.base.acceptance();
        let mut own = Acceptance { classes: [false; LANGUAGE_CLASSES], ..base };
        let counts = refused(&own);
        let main = (0..LANGUAGE_CLASSES).rev().max_by_key(|&class| counts[class]).unwrap_or(0);
        if uses_builtin && base.classes[main] {
            own = base;
        }
        own.classes[main] = true;
        let scripts = rows.iter().fold(0, |scripts, &row| scripts | self.rows[row].script);
        let lenient = |classes| {
            LENIENCES.map(|more| Acceptance {
                classes,
                margin: base.margin + more,
                brevity_margin: base.brevity_margin,
                scripts,
            })
        };
        // Only rows that are plainly in another language count towards it.
        let counts = refused(&lenient(own.classes)[LENIENCES.len() - 1]);
        own.classes = std::array::from_fn(|class| own.classes[class] || counts[class] > rows.len() / RAREST_LANGUAGE);
        let [strict @ .., loosest] = lenient(own.classes);
        let is_enough = |own: &Acceptance| refused(own).iter().sum::<usize>() <= rows.len() / RAREST_REFUSAL;
        strict.into_iter().find(is_enough).unwrap_or(loosest)
    }

    /// Whether a model scores a row that has text.
    pub fn is_scored(&self, row: usize, acceptance: &Acceptance) -> bool {
        let RowFacts { language, script, .. } = self.rows[row];
        language.is_none_or(|evidence| self.base.judge(&evidence, acceptance, || script).is_some())
    }
}
