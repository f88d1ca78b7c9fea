//! How well a lexicon agrees with a reference (Pak 2012, section 6.3).

use sentira_core::{
    lexicon::{Entry, Lexicon},
    model::Model,
    syntax::{Parser, Parsing, Tag},
};
use serde::Serialize;

use super::{
    correlation::{kendall, ranks, spearman},
    merge::by_term,
    witness::language_of,
};
use crate::rounded;

/// A lexicon beside a reference.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// On every term that they share.
    pub all: Agreement,
    /// On those that the lexicon's corpus had often; `None` if it has no counts.
    pub frequent: Option<Agreement>,
    /// On the adjectives; `None` if there is no way to tell them.
    pub adjectives: Option<Agreement>,
    /// The shared terms.
    #[serde(skip)]
    pub pairs: Vec<Pair>,
}

/// A term that both have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// As the reference spells it.
    pub term: String,
    /// Its value in the reference and in the lexicon, both on the reference's scale.
    pub values: [f64; 2],
    /// Its score in each, where zero is neutral.
    pub scores: [f64; 2],
    /// Whether it is among [`Comparison::frequent`].
    pub is_frequent: bool,
    /// Whether it is among [`Comparison::adjectives`].
    pub is_adjective: bool,
}

/// Agreement on some terms. A figure is `None` if there are too few to give one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// How many there are.
    pub terms: usize,
    /// Their share of the reference's terms; for adjectives, of its adjectives.
    pub coverage: f64,
    /// Kendall's tau-b.
    pub kendall: Option<f64>,
    /// Spearman's rho.
    pub spearman: Option<f64>,
    /// The mean squared error (equation 6.3).
    pub mse: Option<f64>,
    /// Of those that both call positive or negative, the share that they call the same.
    pub polarity_agreement: Option<f64>,
}

impl Pair {
    /// Each one's rank in the reference and in the lexicon, as a share of them all.
    pub fn places(pairs: &[&Self]) -> Vec<[f64; 2]> {
        let [x, y] = Self::ranks(pairs);
        x.into_iter().zip(y).map(|(x, y)| [x, y].map(|rank| (rank - 0.5) / pairs.len() as f64)).collect()
    }

    fn ranks(pairs: &[&Self]) -> [Vec<f64>; 2] {
        [0, 1].map(|side| ranks(&Vec::from_iter(pairs.iter().map(|pair| pair.values[side]))))
    }
}

impl Agreement {
    fn of<'a>(pairs: impl Iterator<Item = &'a Pair>, among: usize) -> Self {
        let pairs = Vec::from_iter(pairs);
        let [x, y] = Pair::ranks(&pairs);
        let mean =
            |values: Vec<f64>| (!values.is_empty()).then(|| rounded(values.iter().sum::<f64>() / values.len() as f64));
        let signs = pairs.iter().map(|pair| pair.scores[0] * pair.scores[1]).filter(|&product| product != 0.0);
        Self {
            terms: pairs.len(),
            coverage: rounded(pairs.len() as f64 / among.max(1) as f64),
            kendall: kendall(&x, &y).map(rounded),
            spearman: spearman(&x, &y).map(rounded),
            mse: mean(pairs.iter().map(|pair| (pair.values[0] - pair.values[1]).powi(2)).collect()),
            polarity_agreement: mean(signs.map(|product| f64::from(u8::from(product > 0.0))).collect()),
        }
    }
}

impl Comparison {
    /// A term is frequent from `min_count`. If neither lexicon has parts of speech, `parser` tags each
    /// word by itself; by default, the one that `model` lends for the reference's language.
    pub fn new(model: &Model, lexicon: &Lexicon, reference: &Lexicon, min_count: u64, parser: Option<&Parser>) -> Self {
        let [own, known] = [lexicon, reference].map(|own| by_term(model.text_tables(), own));
        let [own_top, known_top] = [lexicon, reference].map(|own| own.size_at(1.0));
        // A score that has been edited leaves its valence behind.
        let is_rated = |lexicon: &Lexicon| {
            lexicon.entries.iter().all(|own| own.valence.is_some_and(|valence| (valence - 5.0) * own.score >= 0.0))
        };
        let [own_is_rated, is_rated] = [lexicon, reference].map(is_rated);
        let language = language_of(model, reference.entries.iter().map(|entry| entry.term.as_str()));
        let lent = language.and_then(|language| model.lent_parser(language));
        let has_tags = |lexicon: &Lexicon| lexicon.entries.iter().any(|entry| entry.tag.is_some());
        let (reference_has_tags, is_tagged) = (has_tags(reference), has_tags(reference) || has_tags(lexicon));
        let mut parsing = parser.or(lent.as_deref()).filter(|_| !reference_has_tags).map(Parsing::new);
        let (mut pairs, mut adjectives) = (Vec::new(), 0);
        for (identity, known) in &known {
            let own = own.get(identity);
            let given = known.tag.or(own.and_then(|own| own.tag));
            let is_adjective = given.or_else(|| tag_alone(parsing.as_mut()?, known)) == Some(Tag::Adj);
            adjectives += usize::from(is_adjective);
            let Some(own) = own else { continue };
            let share =
                own.valence.filter(|_| own_is_rated).map_or(own.score / own_top, |valence| (valence - 5.0) / 4.0);
            pairs.push(Pair {
                term: known.term.clone(),
                values: match known.valence.filter(|_| is_rated) {
                    Some(valence) => [valence, 5.0 + 4.0 * share],
                    None => [known.score, known_top * share],
                },
                scores: [known.score, own.score],
                is_frequent: own.count.is_some_and(|count| count >= min_count),
                is_adjective,
            });
        }
        let has_counts = lexicon.entries.iter().any(|entry| entry.count.is_some());
        Self {
            all: Agreement::of(pairs.iter(), known.len()),
            frequent: has_counts.then(|| Agreement::of(pairs.iter().filter(|pair| pair.is_frequent), known.len())),
            adjectives: (is_tagged || parsing.is_some())
                .then(|| Agreement::of(pairs.iter().filter(|pair| pair.is_adjective), adjectives)),
            pairs,
        }
    }
}

fn tag_alone(parsing: &mut Parsing, entry: &Entry) -> Option<Tag> {
    match &parsing.parse(&entry.term.to_lowercase()).first()?.words[..] {
        [only] => only.tag,
        _ => None,
    }
}
