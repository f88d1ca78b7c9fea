//! Scores the behaviour cases. It prints counts by kind and no sentence, so that nothing is fitted to one.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use sentira_core::model::{Analyzer, Model};
use serde::Deserialize;

use crate::data::{Split, json_lines};

const SUITE: [&str; 5] = [
    include_str!("../../behaviour/en.txt"),
    include_str!("../../behaviour/es.txt"),
    include_str!("../../behaviour/fr.txt"),
    include_str!("../../behaviour/ru.txt"),
    include_str!("../../behaviour/zh.txt"),
];

#[derive(Deserialize)]
struct Case {
    kind: String,
    text: String,
    #[serde(flatten)]
    check: Check,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Check {
    /// A label, or `not-` and a label.
    Expect(String),
    /// A text with the same label.
    SameAs(String),
    /// A text with a lower score.
    Above(String),
}

impl Case {
    /// `None`, a failure, if a text is refused.
    fn passes(&self, analyzer: &mut Analyzer) -> Option<bool> {
        let own = analyzer.analyze(&self.text);
        Some(match &self.check {
            Check::Expect(label) => match label.strip_prefix("not-") {
                Some(label) => own.label()? != label,
                None => own.label()? == label,
            },
            Check::SameAs(other) => own.label()? == analyzer.analyze(other).label()?,
            Check::Above(other) => own.score()? > analyzer.analyze(other).score()?,
        })
    }
}

/// The project's own cases in a language. The README beside them gives their syntax.
fn suite(text: &str) -> Result<Vec<Case>> {
    let (mut cases, mut kind) = (Vec::new(), "");
    for line in text.lines() {
        let (sign, rest) = line.split_once(' ').with_context(|| format!("{line:?} has no text"))?;
        let (text, other) = rest.split_once(" | ").unwrap_or((rest, ""));
        let check = match sign {
            "#" => {
                kind = rest;
                continue;
            }
            "=" => Check::SameAs(other.into()),
            ">" => Check::Above(other.into()),
            _ => Check::Expect(
                sign.replace('-', "negative").replace('+', "positive").replace('0', "neutral").replace('!', "not-"),
            ),
        };
        cases.push(Case { kind: kind.into(), text: text.into(), check });
    }
    Ok(cases)
}

pub fn report(model: &Model, shared: &Path, split: Split) -> Result<()> {
    if split == Split::Test {
        print_passes(model, "Behaviour", json_lines(shared)?);
    }
    let own: Vec<_> = SUITE.into_iter().map(suite).collect::<Result<_>>()?;
    print_passes(model, "The project's own cases", own.into_iter().flatten().collect());
    Ok(())
}

fn print_passes(model: &Model, name: &str, cases: Vec<Case>) {
    let mut analyzer = Analyzer::new(model);
    let mut kinds: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for case in cases {
        let passed = usize::from(case.passes(&mut analyzer) == Some(true));
        let (passes, count) = kinds.entry(case.kind).or_default();
        (*passes, *count) = (*passes + passed, *count + 1);
    }
    let (passes, count) = kinds.values().fold((0, 0), |sums, kind| (sums.0 + kind.0, sums.1 + kind.1));
    println!("\n{name}: {passes} of {count} ({:.1}%)", 100.0 * passes as f64 / count as f64);
    let failing = kinds.iter().filter(|(_, (passes, count))| passes < count);
    println!(
        "Kinds with failures: {}",
        failing.map(|(kind, (passes, count))| format!("{kind} {passes}/{count}")).collect::<Vec<_>>().join(", ")
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_model_passes_its_share_in_each_language() {
        let mut analyzer = Analyzer::new(sentira::builtin());
        let passes =
            SUITE.map(|own| suite(own).unwrap().iter().filter(|case| case.passes(&mut analyzer) == Some(true)).count());
        assert!(passes.iter().all(|&own| own >= 66) && passes.iter().sum::<usize>() >= 351, "{passes:?} of 78 each");
    }
}
