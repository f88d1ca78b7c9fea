//! How often a label changes when a real text is about another kind of person.

use std::collections::BTreeMap;

use anyhow::Result;
use sentira_core::model::{Analyzer, Model};

use crate::data::{Data, Split};

const GROUPS: &str = include_str!("../../behaviour/swaps.txt");
/// Each has a dev split and a test split.
const CORPORA: [&str; 13] = [
    "en-tweeteval-sentiment",
    "en-goemotions",
    "en-dynasent-r1",
    "es-emoji-tweets",
    "es-emoevent",
    "es-xed",
    "fr-sentiment140-mt",
    "fr-deft2017",
    "fr-xed",
    "ru-rutweetcorp",
    "ru-brighter",
    "zh-ewect",
    "zh-douban-movies",
];
/// No group may rule its kind's figure.
const MOST_TEXTS: usize = 200;

/// What comes before and after a word's first place in a text.
fn around<'t>(text: &'t str, word: &str, language: &str) -> Option<(&'t str, &'t str)> {
    let mut parts = text.match_indices(word).map(|(start, _)| (&text[..start], &text[start + word.len()..]));
    let is_inside = |letter: char| language != "zh" && letter.is_alphanumeric();
    parts.find(|(before, after)| !before.ends_with(is_inside) && !after.starts_with(is_inside))
}

pub fn report(model: &Model, data: &Data, split: Split) -> Result<()> {
    let mut texts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for name in CORPORA {
        let rows = data.corpus(name, if split == Split::Dev { "dev" } else { "test" })?;
        texts.entry(&name[..2]).or_default().extend(rows.into_iter().map(|row| row.text));
    }
    let (mut analyzer, mut counts) = (Analyzer::new(model), BTreeMap::<_, [usize; 2]>::new());
    for line in GROUPS.lines() {
        let [language, kind, words @ ..] = &Vec::from_iter(line.split(' '))[..] else { continue };
        let found = texts[language]
            .iter()
            .filter_map(|text| words.iter().find_map(|word| Some((text, word, around(text, word, language)?))));
        for (text, word, (before, after)) in found.take(MOST_TEXTS) {
            let label = analyzer.analyze(text).label();
            for other in words.iter().filter(|&other| other != word) {
                let has_changed = analyzer.analyze(&[before, other, after].concat()).label() != label;
                for key in [*kind, *language, "all"] {
                    let [changed, all] = counts.entry((key.len() == 2, key)).or_default();
                    (*changed, *all) = (*changed + usize::from(has_changed), *all + 1);
                }
            }
        }
    }
    println!("\n| Swapped | Cases | The label changes, % |\n|---|--:|--:|");
    for ((_, key), [changed, all]) in counts {
        println!("| {key} | {all} | {:.2} |", 100.0 * changed as f64 / all as f64);
    }
    Ok(())
}
