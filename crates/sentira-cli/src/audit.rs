//! `sentira audit`.

use anyhow::Result;
use sentira::{
    Dataset,
    experiment::{Audit, BiasScores},
};

use crate::{
    figures::warn_of_overlap,
    labelled::Labelled,
    print::{self, columns, counted, excerpt, percent, row},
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
}

pub fn run(Arguments { recipe, rows, changes }: &Arguments) -> Result<()> {
    let recipe = changes.recipe(recipe.as_deref(), true)?;
    let (dataset, _) =
        rows.open(&[], None)?.read(|fields, labels| Dataset::new(fields, labels, recipe.label_options()))?;
    let audit = rows.work("auditing", || Audit::new(sentira::builtin(), &dataset, &recipe))?;
    let reviews = audit.entities * (audit.quota.dominant + audit.quota.minor);
    warn_of_overlap(audit.seen_by_builtin, reviews, "the built-in model's");
    if rows.json {
        print::json(&audit, serde_json::json!({ "unlabelled": dataset.unlabelled }))
    } else {
        Ok(print::result(&(scores(&audit) + &terms(&audit)))?)
    }
}

fn scores(audit: &Audit) -> String {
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
    let table = columns(&[header].into_iter().chain(variants.map(line)).collect::<Vec<_>>(), |column| column == 0);
    let tested = entities * quota.minor;
    // Half the width of a 95% interval, at its widest.
    let chance = 0.98 / (tested as f64).sqrt();
    let cost = |own: &BiasScores| match own.minor_excluded - own.minor {
        cost if cost > chance => format!("{} points", percent(cost)),
        _ => "no more than chance could".to_owned(),
    };
    let left_out = match audit.not_polar {
        0 => String::new(),
        rows => format!("Left out as neither positive nor negative: {}.\n", counted(rows, "row")),
    };
    format!(
        "Accuracy on {entities} entities, each with {} reviews one way and {} the other\n{table}
  unbiased: the entities tested were not trained on
  minor:    the reviews tested go against those of their entity that were trained on
  major:    they agree with them
  excluded: the same reviews, with their entity left out of training

On reviews that go against the rest, having seen the entity costs {};
with no normalisation, {}.
With about {} in each test, a figure may be up to {} points out by chance.\n{left_out}",
        quota.dominant,
        quota.minor,
        cost(scores),
        cost(&each.none),
        counted(tested, "review"),
        percent(chance),
    )
}

fn terms(audit: &Audit) -> String {
    if audit.terms.is_empty() {
        return "\nWith no normalisation, the model leans on no entity-specific term.\n".to_owned();
    }
    let mut rows = vec![row("term", ["speaks for", "weight", "rows", "entities", "mostly about"])];
    rows.extend(audit.terms.iter().map(|own| {
        let numbers = [format!("{:.2}", own.weight), own.rows.to_string(), own.entities.to_string()];
        row(excerpt(&own.term, 40), [own.label.clone()].into_iter().chain(numbers).chain([excerpt(&own.entity, 40)]))
    }));
    let table = columns(&rows, |column| !(2..5).contains(&column));
    format!("\nEntity-specific terms that a model of all the rows leans on, with no normalisation\n{table}")
}
