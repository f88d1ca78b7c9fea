//! Scores the behaviour cases. It prints counts by kind and no sentence, so that nothing is fitted to one.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use sentira_core::model::{Analyzer, Model};
use serde::Deserialize;

use crate::data::json_lines;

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

pub fn report(model: &Model, cases: &Path) -> Result<()> {
    let mut analyzer = Analyzer::new(model);
    let mut kinds: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for case in json_lines::<Case>(cases)? {
        let passed = usize::from(case.passes(&mut analyzer) == Some(true));
        let (passes, count) = kinds.entry(case.kind).or_default();
        (*passes, *count) = (*passes + passed, *count + 1);
    }
    let (passes, count) = kinds.values().fold((0, 0), |sums, kind| (sums.0 + kind.0, sums.1 + kind.1));
    println!("\nBehaviour: {passes} of {count} ({:.1}%)", 100.0 * passes as f64 / count as f64);
    let failing = kinds.iter().filter(|(_, (passes, count))| passes < count);
    println!(
        "Kinds with failures: {}",
        failing.map(|(kind, (passes, count))| format!("{kind} {passes}/{count}")).collect::<Vec<_>>().join(", ")
    );
    Ok(())
}
