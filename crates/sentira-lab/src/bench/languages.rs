//! How often other languages are refused, and the model's own are not.

use std::collections::BTreeMap;

use anyhow::Result;
use sentira_core::model::{Analyzer, Model, Status};

use crate::data::{Data, IN_DOMAIN, Split, lines};

/// The languages that teach/languages.py keeps out of training.
const HELD_OUT: [&str; 6] = ["bel", "dan", "eus", "hun", "mkd", "tha"];

pub fn report(model: &Model, data: &Data, split: Split) -> Result<()> {
    let mut analyzer = Analyzer::new(model);
    let mut row = |name: &str, texts: &[&str], language: Option<&str>| {
        let predictions: Vec<_> = texts.iter().map(|text| analyzer.analyze(text)).collect();
        let percent = |count: usize| 100.0 * count as f64 / texts.len() as f64;
        let refused =
            percent(predictions.iter().filter(|prediction| prediction.status == Status::UnsupportedLanguage).count());
        let named = predictions
            .iter()
            .filter(|prediction| prediction.language.is_some_and(|own| Some(own.as_str()) == language));
        let named = language.map_or(String::new(), |_| format!("{:.1}%", percent(named.count())));
        println!("| {name} | {} | {refused:.2}% | {named} |", texts.len());
    };
    println!("\n| Texts | Rows | Refused | Language named rightly |\n|---|--:|--:|--:|");

    let news = lines(&data.folder.join("languages/ntrex-other/sentences.tsv.gz"))?;
    let mut by_language: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (language, text) in news.iter().skip(1).filter_map(|line| line.split_once('\t')) {
        by_language.entry(language).or_default().push(text);
    }
    // The first 300 sentences of each language are for training.
    let sentences = |wanted: &dyn Fn(&str) -> bool| -> Vec<&str> {
        let range = if split == Split::Dev { 300..400 } else { 400..600 };
        by_language
            .iter()
            .filter(|(language, _)| wanted(language))
            .flat_map(|(_, texts)| &texts[range.clone()])
            .copied()
            .collect()
    };
    row(
        "News, other languages seen in training",
        &sentences(&|name| name != "zho-TW" && !HELD_OUT.contains(&name)),
        None,
    );
    row("News, languages held out", &sentences(&|name| HELD_OUT.contains(&name)), None);
    for language in HELD_OUT.into_iter().chain(["glg", "cat", "ukr", "bul"]) {
        row(&format!("News, {language}"), &sentences(&|name| name == language), None);
    }
    row("News, Traditional Chinese", &sentences(&|name| name == "zho-TW"), Some("zh"));

    for name in ["de-umsab", "it-umsab", "pt-umsab"].into_iter().chain(IN_DOMAIN) {
        let rows = if split == Split::Test { data.corpus(name, "test")? } else { data.labelled(name, split)? };
        let texts: Vec<&str> = rows.iter().map(|row| row.text.as_str()).collect();
        row(name, &texts, IN_DOMAIN.contains(&name).then(|| &name[..2]));
    }
    Ok(())
}
