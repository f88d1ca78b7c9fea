//! Chooses the vocabulary, and reads what the teacher made of each word.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use sentira_core::{
    features::{Vocabulary, VocabularyEntry},
    learn::WordPriors,
    network::{WIDTH, sigmoid},
    text::{Doc, Kind, TextTables, spelling},
};
use unicode_properties::UnicodeEmoji;

use super::read_text;
use crate::data::{Row, json_lines, lines};

/// A word that only the corpora know must occur this often.
const MIN_COUNT: f64 = 4.0;
/// How many of the most frequent words with a clear polarity are found despite a typing slip.
const FORGIVEN_WORDS: usize = 9000;
const INFLECTED_WORDS: usize = 24_000;

/// Each language's most frequent forms, in the corpora and in general use, most frequent first.
pub fn choose(tables: &TextTables, build: &Path, quotas: &BTreeMap<String, usize>) -> Result<Vec<String>> {
    let general: BTreeMap<String, BTreeMap<String, f64>> =
        serde_json::from_str(&read_text(&build.join("frequencies.json"))?)?;
    let mut rows: Vec<Row> = json_lines(&build.join("all.jsonl"))?;
    rows.extend(json_lines(&build.join("written.jsonl"))?);
    let lexicons: Vec<Row> = json_lines(&build.join("lexicons.jsonl"))?;
    let mut doc = Doc::default();
    // With `whole`, a text of up to four Chinese characters is one word.
    let mut add = |frequencies: &mut HashMap<String, f64>, text: &str, whole: bool, amount: f64| {
        tables.tokenize(text, &mut doc);
        let tokens = doc.tokens().iter().filter(|token| token.kind != Kind::Hashtag);
        let mut forms: Vec<_> = tokens.map(|token| String::from_utf8_lossy(doc.form(token)).into_owned()).collect();
        if whole && forms.len() <= 4 && doc.tokens().iter().all(|token| token.kind == Kind::Han) {
            forms = vec![forms.concat()];
        }
        for form in forms.into_iter().filter(|form| !form.is_empty() && spelling::elongations(form.as_bytes()) == 0) {
            *frequencies.entry(form).or_default() += amount;
        }
    };
    let mut chosen: HashMap<String, f64> = HashMap::new();
    for (language, &quota) in quotas {
        let mut frequencies = HashMap::new();
        rows.iter()
            .filter(|row| row.language == *language)
            .for_each(|row| add(&mut frequencies, &row.text, false, 1.0));
        let total: f64 = frequencies.values().sum();
        frequencies.retain(|_, count| *count >= MIN_COUNT);
        frequencies.values_mut().for_each(|count| *count /= total);
        for (word, &frequency) in general.get(language).with_context(|| format!("no frequencies for {language}"))? {
            add(&mut frequencies, word, true, frequency);
        }
        // A word with a polarity is worth more than its frequency.
        lexicons
            .iter()
            .filter(|row| row.language == *language)
            .for_each(|row| add(&mut frequencies, &row.text, true, 1e-6));
        for (form, frequency) in by_frequency(frequencies).into_iter().take(quota) {
            *chosen.entry(form).or_default() += frequency;
        }
    }
    // The teacher can read even the rarest emoji by its name.
    for emoji in ('\u{2600}'..='\u{1faff}').filter(|character| character.is_emoji_char()) {
        add(&mut chosen, &emoji.to_string(), false, 1e-9);
    }
    Ok(without_misspellings(tables, by_frequency(chosen)))
}

fn by_frequency(frequencies: HashMap<String, f64>) -> Vec<(String, f64)> {
    let mut sorted: Vec<_> = frequencies.into_iter().collect();
    sorted.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    sorted
}

/// Drops a form such as "decu" or "terible", which is better read as its far commoner twin.
fn without_misspellings(tables: &TextTables, sorted: Vec<(String, f64)>) -> Vec<String> {
    let mut commonest = HashMap::new();
    let kept = sorted.into_iter().filter(|(form, frequency)| {
        let mut loose = Vec::new();
        spelling::loosen(tables, form.as_bytes(), &mut loose);
        let letters = form.chars().filter(|letter| letter.is_alphabetic()).count();
        let &mut (twin_frequency, twin_letters) = commonest.entry(loose).or_insert((*frequency, letters));
        // Short words that differ by a doubled letter are different words: "ben" and "been".
        twin_frequency < 10.0 * frequency || letters < 4 || letters != twin_letters && letters < 6
    });
    kept.map(|(form, _)| form).collect()
}

/// The vocabulary's forms, each with the teacher's vector: three class logits, a strength logit,
/// then the components of its state.
pub struct Words {
    forms: Vec<String>,
    vectors: Vec<[f32; WIDTH]>,
}

impl Words {
    pub fn read(build: &Path) -> Result<Self> {
        let forms = lines(&build.join("words.txt"))?;
        let vectors =
            bytemuck::pod_collect_to_vec(&fs::read(build.join("vectors.f32")).context("cannot read vectors.f32")?);
        ensure!(
            !vectors.is_empty() && vectors.len().is_multiple_of(forms.len()),
            "vectors.f32 is not of words.txt; run the embed step again"
        );
        Ok(Self { forms, vectors })
    }

    /// For each word, the teacher's class probabilities and strength.
    pub fn opinions(&self) -> impl Iterator<Item = ([f32; 3], f32)> {
        self.vectors.iter().step_by(self.vectors.len() / self.forms.len()).map(|logits| {
            let odds = [0, 1, 2].map(|class| logits[class].exp());
            (odds.map(|own| own / odds.iter().sum::<f32>()), sigmoid(logits[3].into()) as f32)
        })
    }

    /// Near spellings cost space, so they go to the words that would be missed most.
    pub fn entries(&self) -> Vec<VocabularyEntry> {
        let mut polar_so_far = 0;
        let entry = |(form, ([negative, _, positive], _)): (&String, ([f32; 3], f32))| {
            let polar = (positive - negative).abs() > 0.6;
            polar_so_far += usize::from(polar);
            let (inflects, forgives_slips) =
                (polar && polar_so_far <= INFLECTED_WORDS, polar && polar_so_far <= FORGIVEN_WORDS);
            VocabularyEntry { form: form.clone(), inflects, forgives_slips }
        };
        self.forms.iter().zip(self.opinions()).map(entry).collect()
    }

    /// The words of each paragraph of `alike` share the embedding of the first, and their mean vector.
    pub fn into_priors(self, alike: &str) -> WordPriors {
        let rows = self.vectors.len() / self.forms.len();
        let mut vectors = vec![[0.0; WIDTH]; Vocabulary::RESERVED * rows];
        vectors.extend(self.vectors);
        let ids: HashMap<&str, usize> = self.forms.iter().map(String::as_str).zip(Vocabulary::RESERVED..).collect();
        let mut shared: Vec<u32> = (0..(vectors.len() / rows) as u32).collect();
        for paragraph in alike.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')) {
            let group: Vec<usize> = paragraph.split_whitespace().filter_map(|word| ids.get(word).copied()).collect();
            let Some(&first) = group.first() else { continue };
            for row in 0..rows {
                let mean = |lane: usize| {
                    group.iter().map(|id| vectors[id * rows + row][lane]).sum::<f32>() / group.len() as f32
                };
                vectors[first * rows + row] = std::array::from_fn(mean);
            }
            group.iter().for_each(|&id| shared[id] = first as u32);
        }
        WordPriors { vectors, shared }
    }
}
