//! Turns rows into training examples, through the same tokeniser and vocabulary as scoring.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sentira_core::{
    features::{Language, Unit, Units, Vocabulary, language_features},
    learn::{Example, Goal, LanguageExample},
    text::{Doc, TextTables},
};
use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::words::Words;
use crate::data::{Row, json_lines};

/// The classes of other languages, as teach/languages.py names them.
const OTHER_LANGUAGES: [&str; 3] = ["romance", "latin", "other"];
/// The share of Spanish and French rows that lose their accents, as people often type them.
const UNACCENTED_SHARE: f32 = 0.1;

/// What each kind of row counts for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    soft: f32,
    parallel: f32,
    gold: f32,
    written: f32,
    lexicons: f32,
    words: f32,
}

pub struct ExampleMaker<'a> {
    tables: &'a TextTables,
    vocabulary: &'a Vocabulary,
    doc: Doc,
    units: Units,
}

impl<'a> ExampleMaker<'a> {
    pub fn new(tables: &'a TextTables, vocabulary: &'a Vocabulary) -> Self {
        Self { tables, vocabulary, doc: Doc::default(), units: Units::default() }
    }

    fn encode(&mut self, text: &str) {
        self.tables.tokenize(text, &mut self.doc);
        self.vocabulary.encode(self.tables, &self.doc, &mut self.units);
    }

    pub fn sentiment_examples(&mut self, build: &Path, words: &Words, weights: &Weights) -> Result<Vec<Example>> {
        let shards = shards(build)?;
        let others = [
            ("parallel", weights.parallel),
            ("gold", weights.gold),
            ("written", weights.written),
            ("lexicons", weights.lexicons),
        ];
        let others = others.map(|(name, weight)| (build.join(format!("{name}.jsonl")), weight));

        let (mut examples, mut rng) = (Vec::new(), fastrand::Rng::with_seed(0));
        for (path, weight) in
            shards.into_iter().map(|shard| (shard, weights.soft)).chain(others).filter(|&(_, weight)| weight > 0.0)
        {
            for row in json_lines::<Row>(&path)? {
                let typed_plainly = matches!(&*row.language, "es" | "fr") && rng.f32() < UNACCENTED_SHARE;
                self.encode(&if typed_plainly {
                    row.text.nfd().filter(|&part| !is_combining_mark(part)).collect()
                } else {
                    row.text
                });
                let target = row.target.with_context(|| format!("{} has a row with no target", path.display()))?;
                let ids = self.units.iter().map(|unit| unit.id).collect();
                examples.push(Example {
                    ids,
                    places: Vec::new(),
                    goal: Goal::Polarity(target, row.strength),
                    weight: weight * row.weight,
                });
            }
        }
        let alone = |((target, strength), id)| Example {
            ids: vec![id],
            places: Vec::new(),
            goal: Goal::Polarity(target, Some(strength)),
            weight: weights.words,
        };
        examples.extend(words.opinions().zip(Vocabulary::RESERVED as u32..).map(alone));
        // Words that the model does not know are no evidence of a feeling.
        let unknown = |index: usize| vec![Vocabulary::UNKNOWN; 1 + index % 5];
        examples.extend((0..2000).map(|index| Example {
            ids: unknown(index),
            places: Vec::new(),
            goal: Goal::Polarity([0.1, 0.8, 0.1], None),
            weight: 1.0,
        }));
        Ok(examples)
    }

    /// A few words cut from each row, since short texts are the hard ones; and the whole row with
    /// stray words from others, since people borrow words and misspell their own.
    pub fn language_examples(&mut self, build: &Path, supported: &[Language]) -> Result<Vec<LanguageExample>> {
        let classes: Vec<&str> = supported.iter().map(Language::as_str).chain(OTHER_LANGUAGES).collect();
        let mut rng = fastrand::Rng::with_seed(0);
        let mut examples = Vec::new();
        let rows: Vec<Row> = json_lines(&build.join("languages.jsonl"))?;
        for row in &rows {
            let class = classes
                .iter()
                .position(|&class| class == row.language)
                .with_context(|| format!("no class for {}", row.language))?;
            self.encode(&row.text);
            let len = rng.usize(1..=5).min(self.units.len());
            let cut = &self.units[rng.usize(..=self.units.len() - len)..][..len];
            examples.extend(self.language_example(cut, class));
            let words = self.units.iter().filter(|unit| unit.is_word).count();
            let noise: Vec<_> = (0..rng.usize(..=words / 3))
                .filter_map(|_| stray_word(&rows[rng.usize(..rows.len())].text, &mut rng))
                .collect();
            self.encode(&format!("{} {}", row.text, noise.join(" ")));
            examples.extend(self.language_example(&self.units, class));
        }
        Ok(examples)
    }

    fn language_example(&self, units: &[Unit], class: usize) -> Option<LanguageExample> {
        let mut rows = Vec::new();
        language_features(self.tables, &self.doc, units, self.vocabulary.id_count(), |row| rows.push(row as u32));
        units.iter().any(|unit| unit.is_word).then_some(LanguageExample { rows, class })
    }
}

/// The files of the teacher's labels, in order.
pub fn shards(build: &Path) -> Result<Vec<PathBuf>> {
    let shards = fs::read_dir(build.join("soft")).context("there are no soft labels; run the label step")?;
    let mut shards = shards.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    shards.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    shards.sort();
    Ok(shards)
}

fn stray_word<'t>(text: &'t str, rng: &mut fastrand::Rng) -> Option<&'t str> {
    rng.choice(text.split(' ').filter(|word| word.is_ascii()).collect::<Vec<_>>())
}
