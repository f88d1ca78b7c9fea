//! A lexicon from counts (Pak 2012, sections 6.3 and 6.4.2).

use std::sync::Arc;

use foldhash::HashMap;
use sentira_core::{
    lexicon::{Entry, Lexicon, Matcher, Matches, Role},
    model::{Model, WordReader},
    network::sigmoid,
    text::{Doc, TextTables, spelling},
};

use crate::{
    ResourceError,
    counts::{Counts, Label, NEGATED_MARK, count_in, rows_of},
    fail, rounded,
};

/// Words that share this many first letters are a family, and a rare one is taken to lean as its family does.
const FAMILY_LETTERS: usize = 5;
const FAMILY_SMOOTHING: f64 = 3.0;
/// Scores much under this are pressed towards zero. Every text is full of such words, and they tell topic and not feeling.
const FAINT: f64 = 0.5;
/// A phrase is kept if it has been seen this often, and scores this far from the sum of its words, by this many standard errors.
const RAREST_PHRASE: u64 = 8;
const LEAST_SURPRISE: f64 = 0.5;
const LEAST_ERRORS: f64 = 3.0;

/// How counts become a lexicon.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    /// A term must have been counted this often. By default: once, twice from 100 texts, three times from 1,000 and so on.
    pub min_count: Option<u64>,
    /// A term must have this many characters.
    pub min_length: usize,
    /// How many texts are imagined on each side for every term. At zero, a score still adds one, as equation 6.7 does.
    pub smoothing: f64,
    /// The negative labels and the positive ones, where their names or ratings do not show it.
    pub sides: Option<[Vec<String>; 2]>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self { min_count: None, min_length: 1, smoothing: 4.0, sides: None }
    }
}

impl BuildOptions {
    /// No filter and no smoothing, as in equation 6.2.
    pub fn plain() -> Self {
        Self { min_count: Some(1), smoothing: 0.0, ..Self::default() }
    }
}

/// A negative count and a positive one.
type Pair = [u64; 2];

struct Builder<'a> {
    counts: &'a Counts,
    options: &'a BuildOptions,
    tables: &'a TextTables,
    sides: [Vec<&'a Label>; 2],
    /// What makes the two sides the same size.
    weights: [f64; 2],
    /// Each family's counts, and how many words it has.
    families: HashMap<String, (Pair, usize)>,
}

/// The most positive term is first. A score is the log of the odds that a text with the term is positive
/// (equation 6.7), and a valence is that chance on ANEW's scale (equation 6.2).
pub fn build(model: &Model, counts: &Counts, options: &BuildOptions) -> Result<Lexicon, ResourceError> {
    let sides = sides(counts, options)?;
    let (tables, families, is_plain) = (model.text_tables(), HashMap::default(), counts.counting().is_plain);
    let mut builder = Builder { counts, options, tables, sides, weights: [1.0; 2], families };
    builder.balance();
    if !is_plain && options.smoothing > 0.0 {
        builder.count_families();
    }
    let mut entries = builder.entries();
    let mut doc = Doc::default();
    entries.retain(|Entry { term, .. }| {
        term.trim_end_matches('*').chars().count() >= options.min_length && Matcher::can_find(tables, term, &mut doc)
    });
    if entries.is_empty() {
        return fail("no term passes the filters; lower --min-count or --min-length, or give it more rows");
    }
    for negator in counts.counting().negators.iter().map(|word| word.trim().to_lowercase()) {
        let index = entries.iter().position(|entry| entry.term == negator).unwrap_or(entries.len());
        entries.extend((index == entries.len()).then(|| Entry::new(negator, 0.0)));
        entries[index].role = Some(Role::Negator);
    }
    entries.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| (&a.term, a.count).cmp(&(&b.term, b.count))));
    let mean = entries.iter().map(|entry| entry.score).sum::<f64>() / entries.len() as f64;
    Ok(Lexicon { entries, threshold: if is_plain { rounded(mean) } else { 0.0 }, is_plain })
}

/// The names of the labels that are taken for negative, and for positive.
pub fn sides_of<'a>(counts: &'a Counts, options: &BuildOptions) -> Result<[Vec<&'a str>; 2], ResourceError> {
    Ok(sides(counts, options)?.map(|side| side.iter().map(|label| label.name.as_str()).collect()))
}

fn sides<'a>(counts: &'a Counts, options: &BuildOptions) -> Result<[Vec<&'a Label>; 2], ResourceError> {
    let sides = match &options.sides {
        Some([negative, positive]) => [counts.named(negative)?, counts.named(positive)?],
        None => {
            let leanings = counts.leanings()?;
            [-1.0, 1.0].map(|sign| leanings.iter().filter(|own| own.1 * sign > 0.0).map(|own| own.0).collect())
        }
    };
    let overlaps = sides[0].iter().any(|own| sides[1].iter().any(|other| own.name == other.name));
    if overlaps || sides.iter().any(Vec::is_empty) {
        return fail(format!(
            "it takes both positive and negative rows, and the labels are {}; say which are which with --positive and --negative",
            counts.listed()
        ));
    }
    Ok(sides)
}

fn logit(chance: f64) -> f64 {
    (chance / (1.0 - chance)).ln()
}

impl<'a> Builder<'a> {
    fn pair(&self, term: u32) -> Pair {
        self.sides.each_ref().map(|side| count_in(side, term))
    }

    /// Each word with its counts. Where it was negated it counts for the other side.
    fn words(&self) -> impl Iterator<Item = (&'a str, Pair)> {
        let terms = &self.counts.terms;
        terms.all().filter(|&term| !terms.is_marked(term)).filter_map(|term| {
            let (word, own) = (terms.spelling(term)?, self.pair(term));
            let negated = terms.find(&[NEGATED_MARK, word].concat()).map_or([0, 0], |term| self.pair(term));
            (own != [0, 0]).then_some((word, [own[0] + negated[1], own[1] + negated[0]]))
        })
    }

    fn balance(&mut self) {
        let terms = &self.counts.terms;
        let ratio = |pairs: &mut dyn Iterator<Item = Pair>| {
            let [negative, positive] = pairs.fold([1, 1], |sums, own| [sums[0] + own[0], sums[1] + own[1]]);
            negative as f64 / positive as f64
        };
        let affirmed =
            terms.all().filter(|&term| terms.spelling(term).is_some_and(|word| !word.starts_with(NEGATED_MARK)));
        // Negative texts have most of the negated words and asides, and what is done with those must not tilt every score.
        let moved = ratio(&mut self.words().map(|(_, pair)| pair)) / ratio(&mut affirmed.map(|term| self.pair(term)));
        let weight = (moved * rows_of(&self.sides[0]) as f64 / rows_of(&self.sides[1]) as f64).sqrt();
        self.weights = [1.0 / weight, weight];
    }

    /// The chance of the positive side, drawn towards `prior`.
    fn chance(&self, pair: Pair, prior: f64, smoothing: f64) -> f64 {
        let [negative, positive] = [0, 1].map(|side| pair[side] as f64 * self.weights[side]);
        (positive + 2.0 * smoothing * prior) / (negative + positive + 2.0 * smoothing)
    }

    fn family(&self, word: &str) -> Option<String> {
        let mut plain = Vec::new();
        spelling::unaccent(self.tables, word.as_bytes(), &mut plain);
        let start = String::from_iter(str::from_utf8(&plain).ok()?.chars().take(FAMILY_LETTERS));
        let letters = start.chars().filter(|&letter| letter.is_alphabetic() && letter < '\u{3000}');
        (letters.count() == FAMILY_LETTERS).then_some(start)
    }

    fn count_families(&mut self) {
        for (word, pair) in Vec::from_iter(self.words()) {
            if let Some(start) = self.family(word) {
                let (sums, words) = self.families.entry(start).or_default();
                (*sums, *words) = ([sums[0] + pair[0], sums[1] + pair[1]], *words + 1);
            }
        }
    }

    /// What a word's family says of it, leaving out its own counts.
    fn prior(&self, word: &str, own: Pair) -> f64 {
        let family = self.family(word).and_then(|start| self.families.get(&start));
        family.map_or(0.5, |(all, _)| self.chance([all[0] - own[0], all[1] - own[1]], 0.5, FAMILY_SMOOTHING))
    }

    fn log_odds(&self, pair: Pair, prior: f64) -> f64 {
        logit(self.chance(pair, prior, if self.options.smoothing > 0.0 { self.options.smoothing } else { 1.0 }))
    }

    fn entry(&self, term: String, count: u64, log_odds: f64, chance: f64) -> Entry {
        let pressed = log_odds.abs() / (log_odds.abs() + FAINT);
        let score = rounded(log_odds * if self.counts.counting().is_plain { 1.0 } else { pressed });
        Entry { valence: Some(rounded(8.0 * chance + 1.0)), count: Some(count), ..Entry::new(term, score) }
    }

    fn entries(&self) -> Vec<Entry> {
        let (terms, smoothing) = (&self.counts.terms, self.options.smoothing);
        let min_count = self.options.min_count.unwrap_or(rows_of(&self.sides.concat()).ilog10().into());
        let counted = |least: u64| {
            terms.all().map(|term| (term, self.pair(term))).filter(move |(_, pair)| pair[0] + pair[1] >= least.max(1))
        };
        let (mut entries, mut words) = (Vec::new(), HashMap::default());
        for (word, pair) in self.words().filter(|(_, pair)| pair[0] + pair[1] >= min_count) {
            let prior = self.prior(word, pair);
            words.insert(word, self.log_odds(pair, prior));
            entries.push(self.entry(
                word.to_owned(),
                pair[0] + pair[1],
                words[word],
                self.chance(pair, prior, smoothing),
            ));
        }
        let is_plain = self.counts.counting().is_plain;
        let phrases = counted(if is_plain { min_count } else { min_count.max(RAREST_PHRASE) });
        for (term, pair) in phrases.filter(|&(term, _)| terms.spelling(term).is_none()) {
            let prior = if is_plain { Some(0.5) } else { self.prior_of_idiom(&terms.words(term), pair, &words) };
            entries.extend(prior.map(|prior| {
                self.entry(
                    terms.written(term),
                    pair[0] + pair[1],
                    self.log_odds(pair, prior),
                    self.chance(pair, prior, smoothing),
                )
            }));
        }
        for (start, &([negative, positive], size)) in &self.families {
            let chance = self.prior(start, [0, 0]);
            if negative + positive >= min_count && size > 1 {
                entries.push(self.entry(format!("{start}*"), negative + positive, logit(chance), chance));
            }
        }
        entries
    }

    /// What a phrase's words say of it, if it plainly means something else.
    fn prior_of_idiom(&self, parts: &[&str], pair: Pair, words: &HashMap<&str, f64>) -> Option<f64> {
        let value = |word: &str| match word.strip_prefix(NEGATED_MARK) {
            Some(word) => words.get(word).map(|&score| Role::negated(score)),
            None => words.get(word).copied(),
        };
        let expected: f64 = parts.iter().filter_map(|word| value(word)).sum();
        let prior = sigmoid(expected.clamp(-5.0, 5.0));
        let found = self.log_odds(pair, prior);
        let (surprise, precision) =
            ((found - expected).abs(), ((pair[0] + pair[1]) as f64 * prior * (1.0 - prior)).sqrt());
        // A phrase ends its negator's reach, which is right only where it does not negate.
        let negates = parts[1].starts_with(NEGATED_MARK) && found < LEAST_SURPRISE;
        (surprise >= LEAST_SURPRISE && surprise * precision >= LEAST_ERRORS && !negates).then_some(prior)
    }
}

/// The threshold that calls half of these texts positive; `None` if the lexicon has no word of them.
pub fn median_threshold(model: &Model, lexicon: &Lexicon, texts: &[impl AsRef<str>]) -> Option<f64> {
    let matcher = Matcher::new(model.text_tables(), Arc::new(lexicon.clone()));
    let (mut reader, mut matches) = (WordReader::new(model), Matches::default());
    let mut means = Vec::from_iter(texts.iter().filter_map(|text| {
        reader.read(text.as_ref());
        matcher.find(reader.doc(), 0..reader.doc().tokens().len(), &mut matches);
        matches.mean()
    }));
    means.sort_by(f64::total_cmp);
    Some(rounded(means.get(means.len() / 2)?.midpoint(means[(means.len() - 1) / 2])))
}
