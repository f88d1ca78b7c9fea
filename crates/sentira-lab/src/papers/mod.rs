//! Measures the papers' tables, and writes each between its markers in a page.

mod adjectives;
mod bias;
mod dgrams;
mod elhuyar;
mod emotions;
mod lexicons;
mod romip;

use std::{collections::BTreeMap, fmt::Display, fs, path::Path};

use anyhow::{Context, Result};

use crate::data::Data;

/// Each table's name, and its Markdown.
type Tables = Vec<(&'static str, String)>;
/// The figures that a paper printed, by table and row.
type Published = BTreeMap<String, Vec<Vec<f64>>>;

type Chapter = (&'static str, fn(&Data, &Published) -> Result<Tables>);
const CHAPTERS: [Chapter; 7] = [
    ("6", lexicons::tables),
    ("7", dgrams::tables),
    ("8", bias::tables),
    ("9", adjectives::tables),
    ("10", romip::tables),
    ("11", emotions::tables),
    ("elhuyar", elhuyar::tables),
];

pub fn write(data: &Data, path: &Path, only: Option<&str>) -> Result<()> {
    let mut page = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let published: Published = toml::from_str(include_str!("pak-2012.toml"))?;
    for (_, tables) in CHAPTERS.iter().filter(|(chapter, _)| only.is_none_or(|only| only == *chapter)) {
        for (name, table) in tables(data, &published)? {
            page = filled(&page, name, &table)
                .with_context(|| format!("{} has no markers for table {name}", path.display()))?;
        }
    }
    fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
}

fn filled(page: &str, name: &str, table: &str) -> Option<String> {
    let marker = format!("<!-- table {name} -->\n");
    let (before, rest) = page.split_once(&marker)?;
    Some(format!("{before}{marker}{table}{}", &rest[rest.find("<!-- end -->")?..]))
}

/// A table whose first column is text and whose others are figures.
fn markdown(header: &[impl Display], rows: impl IntoIterator<Item = (String, Vec<String>)>) -> String {
    let header: Vec<_> = header.iter().map(ToString::to_string).collect();
    let rows = rows.into_iter().map(|(name, cells)| format!("| {name} | {} |\n", cells.join(" | ")));
    format!("| {} |\n|---|{}\n{}", header.join(" | "), "--:|".repeat(header.len() - 1), rows.collect::<String>())
}

/// Each share as a percentage, with the paper's in brackets if it has one.
fn beside(own: impl IntoIterator<Item = f64>, paper: &[f64]) -> Vec<String> {
    let bracket = |index: usize| paper.get(index).map_or(String::new(), |figure| format!(" ({figure:.1})"));
    own.into_iter().enumerate().map(|(index, share)| format!("{:.1}{}", 100.0 * share, bracket(index))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_table_is_replaced() {
        let page = "a\n<!-- table 1 -->\nold\n<!-- end -->\n<!-- table 2 -->\nkept\n<!-- end -->\n";
        assert_eq!(filled(page, "1", "new\n").unwrap(), page.replace("old", "new"));
        assert_eq!(filled(page, "3", "new\n"), None);
    }
}
