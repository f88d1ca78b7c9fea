//! `sentira audit`.

use anyhow::Result;
use sentira::{
    Dataset,
    experiment::{Audit, BiasScores},
    report::Block,
};

use crate::{
    figures::warn_of_overlap,
    labelled::Labelled,
    output::Figures,
    print::{Both, counted, excerpt, percent, row},
    recipes::Changes,
};

#[derive(clap::Args)]
#[command(mut_arg("entity", |entity| entity.required(true)))]
pub struct Arguments {
    /// A built-in recipe or a TOML file [default: the one that `train --entity` uses]
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<String>,
    #[command(flatten)]
    rows: Labelled,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    figures: Figures,
}

pub fn run(Arguments { recipe, rows, changes, figures }: &Arguments) -> Result<()> {
    let recipe = changes.recipe(recipe.as_deref().unwrap_or(rows.usual_recipe()), None)?;
    changes.check_parser(std::slice::from_ref(&recipe))?;
    let source = rows.open(&[], None, recipe.uses_position())?;
    let destination = figures.open(Some(&source.table))?;
    let (dataset, _) = source.read(|fields, labels| Dataset::new(fields, labels, recipe.label_options()))?;
    let audit = rows.input.work("auditing", || Audit::new(sentira::builtin(), &dataset, &recipe))?;
    let reviews = audit.entities * (audit.quota.dominant + audit.quota.minor);
    let warning = warn_of_overlap(audit.seen_by_builtin, reviews, "the built-in model's");
    let blocks = warning.into_iter().chain(scores(&audit)).chain(terms(&audit)).collect();
    let more = serde_json::json!({ "unlabelled": dataset.unlabelled });
    destination.write_blocks(&Both { figures: &audit, more }, "Audit", rows.input.title(), blocks)
}

fn scores(audit: &Audit) -> Vec<Block> {
    let Audit { scores, normalisations: each, entities, quota, .. } = audit;
    let line = |(name, own): (&str, &BiasScores)| {
        row(name, [own.unbiased, own.minor, own.minor_excluded, own.major, own.major_excluded].map(percent))
    };
    let variants = [
        ("the recipe as it is", scores),
        ("no normalisation", &each.none),
        ("average tf", &each.average_tf),
        ("entity proportion", &each.entity_proportion),
        ("both", &each.both),
    ];
    let header = row("", ["unbiased", "minor", "minor excluded", "major", "major excluded"]);
    let table = Block::table([header].into_iter().chain(variants.map(line)).collect(), |column| column == 0);
    let tested = entities * quota.minor;
    // Half the width of a 95% interval, at its widest.
    let chance = 0.98 / (tested as f64).sqrt();
    let cost = |own: &BiasScores| match own.minor_excluded - own.minor {
        cost if cost > chance => format!("{} points", percent(cost)),
        _ => "nothing that can be told from chance".to_owned(),
    };
    let (dominant, minor) = (quota.dominant, quota.minor);
    let heading =
        format!("Accuracy on {entities} entities, each with {dominant} reviews one way and {minor} the other");
    let key = [
        ["test", "meaning"],
        ["unbiased", "the entities tested were not trained on"],
        ["minor", "the reviews tested go against those of their entity that were trained on"],
        ["major", "they agree with them"],
        ["excluded", "the same reviews, with their entity left out of training"],
    ];
    let key = Block::table(key.map(|[name, meaning]| row(name, [meaning])).into(), |_| true);
    let sentences = [
        format!("On reviews that go against the rest, having seen the entity costs {}.", cost(scores)),
        format!(
            "Without the normalisation that plays down words tied to one entity, it would cost {}.",
            cost(&each.none)
        ),
        format!(
            "With about {} in each test, a figure may be up to {} points out by chance.",
            counted(tested, "review"),
            percent(chance)
        ),
    ];
    let left_out = (audit.not_polar > 0)
        .then(|| format!("Left out as neither positive nor negative: {}.", counted(audit.not_polar, "row")));
    let findings = sentences.into_iter().chain(left_out).map(Block::Text);
    findings.chain([Block::Heading(heading), table, key]).collect()
}

fn terms(audit: &Audit) -> Vec<Block> {
    if audit.terms.is_empty() {
        return vec![Block::Text("With no normalisation, the model leans on no entity-specific term.".to_owned())];
    }
    let mut rows = vec![row("term", ["speaks for", "weight", "rows", "entities", "mostly about"])];
    rows.extend(audit.terms.iter().map(|own| {
        let numbers = [format!("{:.2}", own.weight), own.rows.to_string(), own.entities.to_string()];
        row(excerpt(&own.term, 40), [own.label.clone()].into_iter().chain(numbers).chain([excerpt(&own.entity, 40)]))
    }));
    let heading = "Entity-specific terms that a model of all the rows leans on, with no normalisation";
    vec![Block::Heading(heading.to_owned()), Block::table(rows, |column| !(2..5).contains(&column))]
}
