//! Chooses the phrases that set one body of text apart, with near-duplicates merged.

use super::{
    contrast::{Facet, Tally},
    grams::Gram,
    index::Index,
};

const SHORTLIST: usize = 500;
/// A phrase must be this many times more usual here than elsewhere.
const LEAST_LIFT: f64 = 1.5;
/// A single word, alone or with plain praise or blame, says less than a phrase, so it must be this much stronger.
const SINGLE_WORD_HANDICAP: f64 = 3.0;
/// A phrase gives way to a longer one that is in this share of its rows: for one word, and for two.
const USUAL_COMPANY: [f64; 2] = [0.45, 0.75];
/// A phrase repeats another if this share of its rows have both; or the smaller share, if they have a word in common.
const OVERLAPS: [f64; 2] = [0.6, 0.25];

/// A merged phrase is named if it has one row for this many of the main one.
const RAREST_VARIANT: usize = 50;

/// What to look for.
pub(crate) struct Search<'a> {
    pub rows: &'a [usize],
    pub facet: Facet,
    pub here: &'a Tally,
    pub elsewhere: &'a Tally,
    /// The facet and the rest in the whole table. A phrase must belong to the facet there too.
    pub whole: &'a [Tally; 2],
    pub least_ratio: f64,
    pub count: usize,
}

#[derive(Clone)]
pub(super) struct Found {
    pub candidate: usize,
    pub gram: Gram,
    pub ratio: f64,
    pub rows: Vec<usize>,
}

/// A phrase, and those that were merged into it.
pub(super) type Chosen = (Found, Vec<Found>);

impl Index<'_> {
    /// The strongest first.
    pub(super) fn select(&self, search: &Search) -> Vec<Chosen> {
        let shortlist = self.shortlist(search);
        let mut chosen: Vec<Chosen> = Vec::new();
        for found in &shortlist {
            let found = fullest(found, &shortlist);
            let has_room = chosen.len() < search.count;
            match chosen.iter_mut().find(|(own, _)| found.repeats(own)) {
                Some((own, merged)) => {
                    let is_known =
                        |other: &Found| found.gram.is_within(&other.gram) || found.gram.has_same_content(&other.gram);
                    if !is_known(own)
                        && !merged.iter().any(is_known)
                        && own.gram.content().all(|stem| found.gram.stems().contains(&stem))
                        && found.rows.len() >= (own.rows.len() / RAREST_VARIANT).max(3)
                    {
                        merged.push(found.clone());
                    }
                }
                None if has_room => chosen.push((found.clone(), Vec::new())),
                None => {}
            }
        }
        chosen.sort_by(|(a, _), (b, _)| b.ratio.total_cmp(&a.ratio));
        chosen
    }

    fn shortlist(&self, search: &Search) -> Vec<Found> {
        let Search { here, elsewhere, whole: [facet, rest], .. } = search;
        let least_rows = (search.rows.len().max(1).ilog10()).clamp(2, 5) + u32::from(search.rows.len() >= 200);
        let candidates = self.candidates.iter().enumerate().filter(|&(candidate, _)| {
            here.rows[candidate] >= least_rows
                && here.lift(elsewhere, candidate) >= LEAST_LIFT
                && facet.lift(rest, candidate) >= LEAST_LIFT
        });
        let found = candidates.filter_map(|(candidate, gram)| {
            let ratio = here.log_likelihood(elsewhere, candidate);
            (ratio >= search.least_ratio).then_some(Found { candidate, gram: (*gram)?, ratio, rows: Vec::new() })
        });
        let mut shortlist: Vec<_> = found.collect();
        let strength = |own: &Found| own.ratio / if own.gram.telling == 1 { SINGLE_WORD_HANDICAP } else { 1.0 };
        shortlist.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        shortlist.truncate(SHORTLIST);

        let mut places = vec![u16::MAX; self.candidates.len()];
        shortlist.iter().zip(0..).for_each(|(found, place)| places[found.candidate] = place);
        for &row in search.rows {
            for mention in self.mentions(row) {
                if let Some(found) = shortlist.get_mut(usize::from(places[mention.candidate()]))
                    && search.facet.holds(&self.verdicts[row], mention.side())
                    && found.rows.last() != Some(&row)
                {
                    found.rows.push(row);
                }
            }
        }
        shortlist
    }
}

/// The longer phrase that this one is usually a part of, or itself.
fn fullest<'a>(found: &'a Found, all: &'a [Found]) -> &'a Found {
    let longer = all
        .iter()
        .filter(|other| other.gram.stems().len() > found.gram.stems().len() && found.gram.is_within(&other.gram));
    let usual = longer.filter(|other| {
        other.rows.len() as f64 >= USUAL_COMPANY[usize::from(found.gram.stems().len() > 1)] * found.rows.len() as f64
    });
    usual.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).unwrap_or(found)
}

impl Found {
    fn repeats(&self, other: &Self) -> bool {
        let (own, others) = (&self.gram, &other.gram);
        own.is_within(others)
            || others.is_within(own)
            || own.has_same_content(others)
            || own.shares_two_words(others)
            || {
                // A few hundred rows show the share well enough.
                let sample = self.rows.iter().step_by(self.rows.len().div_ceil(300));
                let both = sample.clone().filter(|row| other.rows.binary_search(row).is_ok()).count();
                both as f64 >= OVERLAPS[usize::from(own.shares_content(others))] * sample.count() as f64
            }
    }
}
