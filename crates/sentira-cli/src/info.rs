//! `sentira info`.

use std::{
    fmt::{self, Write as _},
    io::{self, Write as _},
    path::PathBuf,
};

use anyhow::Result;
use sentira::{Label, Language, Model, Terms};

use crate::scoring::open_model;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model file [default: the built-in model]
    model: Option<PathBuf>,
    /// Print the card and the recipe as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let model = open_model(arguments.model.as_deref())?;
    let mut card = String::new();
    if arguments.json {
        writeln!(card, "{:#}", serde_json::json!({ "card": model.card(), "recipe": model.recipe() }))?;
    } else {
        write_card(&mut card, &model)?;
    }
    Ok(io::stdout().write_all(sentira_io::printable(&card).as_bytes())?)
}

fn write_card(out: &mut String, model: &Model) -> fmt::Result {
    let card = model.card();
    let languages: Vec<_> = model.recipe().languages.iter().map(Language::as_str).collect();
    writeln!(out, "{}\n\n{}\n\nLimits: {}\n", card.name, card.description, card.limits)?;
    writeln!(out, "Languages: {}", languages.join(", "))?;
    writeln!(out, "Labels: {}", Label::ALL.map(Label::as_str).join(", "))?;
    writeln!(out, "Words: {}", indicatif::HumanCount(model.word_count() as u64))?;
    let headings = [
        (Terms::Open, "Sources with stated terms"),
        (
            Terms::Unstated,
            "Sources with no stated terms: their makers published them with no licence for the data itself",
        ),
    ];
    for (terms, heading) in headings {
        writeln!(out, "\n{heading}")?;
        for source in card.sources.iter().filter(|source| source.terms == terms) {
            writeln!(out, "  {}: {}\n    Terms: {}", source.name, source.credit, source.licence)?;
        }
    }
    write!(out, "\nRecipe\n{}", model.recipe())
}
