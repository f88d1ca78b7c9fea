//! Builds the models of emotions and of targets, beside the built-in one, from what training/facets.sh has made.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use sentira_core::{
    evaluate::{Measures, Report, confidence_loss, predict},
    features::{REACH, Units, fingerprint, place_units},
    learn::{Example, Goal, Start, TrainingSettings, WordPriors, train_network},
    model::{Analyzer, Card, Model},
    network::{WIDTH, sigmoid},
    storage::{Key, KeyFilter},
    text::{Context, Fields, Focus},
};
use serde::Deserialize;

use super::{examples::shards, read_text, read_toml};
use crate::data::{Data, Row, dataset_of_lists, dataset_with_targets, json_lines, lines};

const EMOTIONS: [&str; 6] = ["anger", "disgust", "fear", "joy", "sadness", "surprise"];
/// Their dev splits choose the thresholds of the emotions.
const EMOTION_SETS: [&str; 3] = ["es-brighter", "ru-brighter", "zh-brighter"];
/// Its dev split calibrates the model of targets.
const TARGET_SET: &str = "en-mams";
const FILTER_BYTES: usize = 300_000;

#[derive(clap::Args)]
pub struct Facets {
    /// Where the steps exchange their files.
    #[arg(long, default_value = "build/facets")]
    build: PathBuf,
    /// The settings.
    #[arg(long, default_value = "training/facets.toml")]
    settings: PathBuf,
}

/// A table of facets.toml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    card: Card,
    /// What each kind of row counts for.
    gold: f32,
    soft: f32,
    /// For emotions, a word alone; for targets, a written sentence.
    extra: f32,
    /// How many of the commonest words may change.
    #[serde(default)]
    words: usize,
    #[serde(default)]
    neutral_bias: f64,
    network: TrainingSettings,
}

#[derive(Deserialize)]
struct All {
    emotions: Settings,
    targets: Settings,
}

/// Turns rows into examples, and remembers their texts.
struct Encoder<'m> {
    base: &'m Model,
    fields: Fields,
    units: Units,
    examples: Vec<Example>,
    texts: Vec<Key>,
}

impl<'m> Encoder<'m> {
    fn new(base: &'m Model) -> Self {
        Self { base, fields: Fields::default(), units: Units::default(), examples: Vec::new(), texts: Vec::new() }
    }

    fn read(&mut self, text: &str) {
        self.fields.read(self.base.text_tables(), &[text], 1);
        self.base.vocabulary().encode(self.base.text_tables(), self.fields.doc(), &mut self.units);
    }

    fn add(&mut self, text: &str, context: &Context, goal: Goal, weight: f32) {
        self.read(text);
        if self.fields.set_context(self.base.text_tables(), &[text], context, REACH) {
            let (window, mut places) = (&self.fields.tokens()[0], Vec::new());
            let units = Vec::from_iter(self.units.iter().copied().filter(|own| window.contains(&own.tokens().start)));
            place_units(self.fields.doc(), &units, &mut places);
            self.examples.push(Example { ids: units.iter().map(|unit| unit.id).collect(), places, goal, weight });
            self.texts.push(fingerprint(self.fields.doc()));
        }
    }
}

impl Facets {
    /// Lists a spelling of each of the built-in model's words, which it holds only as hashes.
    pub fn write_words(&self, base: &Model) -> Result<()> {
        let (mut encoder, mut words) = (Encoder::new(base), vec![String::new(); base.vocabulary().id_count()]);
        let texts = self.rows(&["gold", "unlabelled"])?.into_iter().map(|row| row.text);
        let emoji = ('\u{2600}'..='\u{1faff}').map(String::from);
        for text in lines(&self.build.join("common.txt"))?.into_iter().chain(emoji).chain(texts) {
            encoder.read(&text);
            let doc = encoder.fields.doc();
            for parts in encoder.units.chunk_by(|a, b| a.tokens() == b.tokens()) {
                if let [unit] = parts
                    && unit.exact
                    && words[unit.id as usize].is_empty()
                {
                    words[unit.id as usize] =
                        doc.tokens()[unit.tokens()].iter().map(|own| String::from_utf8_lossy(doc.form(own))).collect();
                }
            }
        }
        eprintln!("{} words were not met", words.iter().filter(|word| word.is_empty()).count());
        Ok(fs::write(self.build.join("words.txt"), words.join("\n") + "\n")?)
    }

    fn rows(&self, names: &[&str]) -> Result<Vec<Row>> {
        Ok(names
            .iter()
            .map(|name| json_lines(&self.build.join(format!("{name}.jsonl"))))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// The labelled rows and the teacher's, each with what it counts for.
    fn weighted(&self, settings: &Settings) -> Result<Vec<(Row, f32)>> {
        let soft =
            shards(&self.build)?.iter().map(|path| json_lines(path)).collect::<Result<Vec<Vec<Row>>>>()?.concat();
        let gold = self.rows(&["gold"])?.into_iter().map(|row| (settings.gold * row.weight, row));
        Ok(gold.chain(soft.into_iter().map(|row| (settings.soft, row))).map(|(weight, row)| (row, weight)).collect())
    }

    fn card(&self, settings: &Settings, base: &Model) -> Result<Card> {
        let mut sources: Vec<sentira::Source> = serde_json::from_str(&read_text(&self.build.join("sources.json"))?)?;
        sources.extend(base.card().sources.iter().cloned());
        sources.sort_by(|a, b| a.name.cmp(&b.name));
        sources.dedup_by(|a, b| a.name == b.name);
        Ok(Card { sources, ..settings.card.clone() })
    }

    pub fn train_emotions(&self, base: &Model, data: &Data) -> Result<()> {
        let (settings, mut encoder) = (read_toml::<All>(&self.settings)?.emotions, Encoder::new(base));
        for (row, weight) in self.weighted(&settings)? {
            row.emotions
                .into_iter()
                .for_each(|own| encoder.add(&row.text, &Context::default(), Goal::Labels(own), weight));
        }
        let network = base.network().context("the base has no network")?;
        let taught: Vec<[f32; WIDTH]> = bytemuck::pod_collect_to_vec(&fs::read(self.build.join("vectors.f32"))?);
        let mut vectors = Vec::new();
        for ((own, taught), id) in network.embeddings().zip(taught.chunks(taught.len() / network.id_count())).zip(0..) {
            // The first numbers of a word's vector are the teacher's logits for it alone.
            let logits = taught[0][..EMOTIONS.len()].iter().map(|&logit| Some(sigmoid(logit.into()) as f32));
            encoder.examples.push(Example {
                ids: vec![id],
                places: Vec::new(),
                goal: Goal::Labels(logits.collect()),
                weight: settings.extra,
            });
            vectors.extend(taught.iter().chain([&own]));
        }
        let priors = WordPriors { vectors, shared: WordPriors::of(network).shared };
        let start = Start { priors: &priors, tuned: None, leanings: &[] };
        let (network, readout) =
            train_network(&encoder.examples, start, &settings.network, |loss| eprintln!("loss {loss:.4}"));
        let bare = base
            .with_network(self.card(&settings, base)?, network, 0.0, 1.0)
            .remembering(KeyFilter::new(encoder.texts, FILTER_BYTES));
        let model = |thresholds: [f64; 6]| {
            bare.clone().with_readout(&Vec::from_iter(EMOTIONS.into_iter().zip(thresholds)), &readout)
        };

        let mut tried = Vec::new();
        for threshold in (4..=10).map(|step| f64::from(step) / 20.0) {
            let (model, mut f1s) = (model([threshold; 6]), Vec::new());
            for name in EMOTION_SETS {
                let dataset = dataset_of_lists(&data.corpus(name, "dev")?, Some(model.labels()))?;
                f1s.push(Report::new(&dataset, &predict(&model, &dataset, &dataset.rows())).measures.macro_f1);
            }
            eprintln!("threshold {threshold}: macro-F1 {f1s:.3?}");
            tried.push((f1s.iter().sum::<f64>(), threshold));
        }
        let best = tried.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.5, |own| own.1);
        save(&model([best; 6]), base, &self.build.join("emotions.facet"))
    }

    pub fn train_targets(&self, base: &Model, data: &Data) -> Result<()> {
        let (settings, mut encoder) = (read_toml::<All>(&self.settings)?.targets, Encoder::new(base));
        let (mut analyzer, written) =
            (Analyzer::new(base), self.rows(&["written"])?.into_iter().map(|row| (row, settings.extra)));
        for (row, weight) in self.weighted(&settings)?.into_iter().chain(written) {
            // Nothing says how strong a feeling towards a target is, so a plain sentence lends its own.
            let whole = row
                .spans
                .first()
                .and_then(|_| analyzer.analyze(&row.text).sentiment)
                .filter(|own| own.confidence > 0.9);
            for (start, end, target) in &row.spans {
                let target: [f32; 3] = target[..].try_into()?;
                let agrees =
                    whole.filter(|own| own.chosen.first().is_some_and(|label| label != 1 && target[label] > 0.5));
                let strength =
                    agrees.and_then(|own| Some((2.0 * own.score?.abs() / own.confidence - 1.0).clamp(0.0, 1.0) as f32));
                encoder.add(&row.text, &Focus::Chars(*start..*end).into(), Goal::Polarity(target, strength), weight);
            }
        }
        eprintln!("{} examples", encoder.examples.len());
        let network = base.network().context("the base has no network")?;
        let priors = WordPriors::of(network);
        let start = Start { priors: &priors, tuned: Some((network, &priors.free(settings.words))), leanings: &[] };
        let (network, _) =
            train_network(&encoder.examples, start, &settings.network, |loss| eprintln!("loss {loss:.4}"));

        let (card, dev) =
            (self.card(&settings, base)?, dataset_with_targets(&data.corpus(TARGET_SET, "dev")?, Some(base.labels()))?);
        let model = |temperature| base.with_network(card.clone(), network.clone(), settings.neutral_bias, temperature);
        let costed = (14..=32)
            .map(|step| f64::from(step) / 20.0)
            .map(|own| (confidence_loss(&predict(&model(own), &dev, &dev.rows())), own));
        let temperature = costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |own| own.1);
        let model = model(temperature).remembering(KeyFilter::new(encoder.texts, FILTER_BYTES));
        eprintln!(
            "temperature {temperature}; accuracy {:.3}",
            Measures::of(&predict(&model, &dev, &dev.rows())).accuracy
        );
        save(&model, base, &self.build.join("targets.facet"))
    }
}

/// Also writes the whole model beside the file, to be measured with `--model`.
fn save(model: &Model, base: &Model, path: &Path) -> Result<()> {
    fs::write(path.with_extension("sentira"), model.to_bytes())?;
    Ok(fs::write(path, model.to_bytes_beside(base)?)?)
}
