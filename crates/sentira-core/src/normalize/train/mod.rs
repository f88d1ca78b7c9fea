//! Makes a normaliser from clean text and whatever else there is.

mod counts;
mod layout;
mod weights;

use super::{
    Example, Normalizer, NormalizerCard, NormalizerError, Normalizing, Rules,
    cues::{first_weights, restrain},
};
use crate::text::TextTables;
use counts::Counts;

const FEWEST_WORDS: usize = 100;
/// Where clean text is the only list of words, one text in this many is at first held out, up to a limit...
const HELD_OUT: [usize; 2] = [10, 20_000];
/// ...to make the normaliser so cautious that it changes no more than this share of their words.
const MOST_CHANGED: f64 = 0.0015;

/// What a normaliser is made from. Only `texts` is needed.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// Its name and credit.
    pub card: NormalizerCard,
    /// Well-spelt texts, for the language model.
    pub texts: Vec<String>,
    /// The correct words, names with their capitals. Without any, the words of the texts are correct.
    pub words: Vec<String>,
    /// How often words occur in a larger corpus, which need not be clean.
    pub frequencies: Vec<(String, f64)>,
    /// Texts with their words' normal spellings.
    pub examples: Vec<Example>,
    /// Informal spellings.
    pub rules: Rules,
}

impl Normalizer {
    /// Learns from the material. The same material gives the same normaliser.
    pub fn train(tables: &TextTables, material: &Material) -> Result<Self, NormalizerError> {
        let mut counts = Counts::default();
        let step = HELD_OUT[0].max(material.texts.len() / HELD_OUT[1]);
        let part = |is_held: bool| {
            let texts = material.texts.iter().zip(1..).filter(move |(_, number)| (number % step == 0) == is_held);
            texts.map(|(text, _)| text.as_str())
        };
        counts.add(tables, part(false));
        let caution = material.words.is_empty().then(|| Self::of(tables, material, &counts).caution(part(true)));
        counts.add(tables, part(true));
        if counts.words < FEWEST_WORDS {
            return Err(NormalizerError(format!(
                "too little text: {} words, where a normaliser takes {FEWEST_WORDS} and works well from a million",
                counts.words
            )));
        }
        let mut normalizer = Self::of(tables, material, &counts);
        let mut weights = normalizer.weights.to_vec();
        caution.into_iter().for_each(|caution| restrain(&mut weights, caution));
        normalizer.weights = weights.into();
        Ok(normalizer)
    }

    fn of(tables: &TextTables, material: &Material, counts: &Counts) -> Self {
        let (dictionary, alphabet) = layout::dictionary(tables, material, counts);
        let pairs = material.examples.iter().map(|own| own.pairs.len()).sum();
        let mut normalizer = Self {
            card: NormalizerCard { words: counts.words, pairs, ..material.card.clone() },
            text: tables.clone(),
            rules: Rules { forms: Vec::new(), ..material.rules.clone() },
            weights: first_weights().into(),
            alphabet,
            dictionary,
        };
        // The first weights choose each word's neighbours for the second.
        for _ in 0..2 {
            normalizer.weights = weights::learn(&normalizer, &material.examples).into();
        }
        normalizer
    }

    /// How much less likely every guess must be for it to leave clean texts nearly alone.
    fn caution<'a>(&self, texts: impl Iterator<Item = &'a str>) -> f32 {
        let (mut normalizing, mut margins, mut words) = (Normalizing::new(self), Vec::new(), 0);
        for text in texts {
            normalizing.changes(text);
            margins.extend(normalizing.doubts.choices.iter().map(|own| own.margin).filter(|&own| own > 0.0));
            words += normalizing.doubts.words.style.words;
        }
        margins.sort_by(|a, b| b.total_cmp(a));
        margins.get((words as f64 * MOST_CHANGED) as usize).copied().unwrap_or(0.0)
    }
}
