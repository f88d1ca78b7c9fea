//! `sentira evaluate`.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use sentira::{
    Dataset, Groups, LabelOptions, Labels, Recipe, TrainError, Trainer,
    evaluate::{Measures, Overlap, Report, by_sign, in_polarities, majority, predict_by},
    experiment::{Assessment, DomainTable, cross_validate},
    report::Block,
};
use serde_json::json;

use crate::{
    figures::{Contender, by_label, comparison, details, domains, refusals, warn, warn_of_overlap},
    labelled::Labelled,
    lexicons,
    output::Figures,
    print::{Both, counted, excerpt, percent},
    recipes::Changes,
    scoring::{Scoring, Window, check_can_parse},
    transformers::naming_advice,
    translation::Translation,
};

const USUAL_FOLDS: u16 = 5;

#[derive(clap::Args)]
#[command(group(
    clap::ArgGroup::new("cross")
        .args(["recipe", "ablation", "folds", "domain", "entity", "from_scratch", "task", "classes", "order", "balance", "negators", "parser", "encoder", "seed"])
        .multiple(true)
        .conflicts_with_all(["model", "emotions", "window", "translate_with", "escalate"])
))]
pub struct Arguments {
    #[command(flatten)]
    scoring: Scoring,
    /// Measure the built-in model of emotions
    #[arg(long, conflicts_with_all = ["model", "lexicon", "rules", "escalate"])]
    emotions: bool,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    translation: Translation,
    /// Cross-validate this recipe instead of measuring a model; give it again to compare several
    #[arg(long, value_name = "NAME|FILE", value_delimiter = ',')]
    recipe: Vec<String>,
    /// Also cross-validate the recipe's features apart, to show what each adds
    #[arg(long)]
    ablation: bool,
    /// Cross-validate in this many folds [default: 5]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=1000))]
    folds: Option<u16>,
    /// Also train on each value of this column and test on each
    #[arg(long, value_name = "COL")]
    domain: Option<String>,
    #[command(flatten)]
    rows: Labelled,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    figures: Figures,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { recipe, folds, domain, rows, changes, .. } = arguments;
    let trains = !recipe.is_empty()
        || arguments.ablation
        || folds.is_some()
        || domain.is_some()
        || rows.entity.is_some()
        || *changes != Changes::default();
    if trains { of_recipes(arguments) } else { of_model(arguments) }
}

fn of_model(Arguments { scoring, emotions, window, translation, rows, figures, .. }: &Arguments) -> Result<()> {
    scoring.check_output(figures.path())?;
    let target = rows.targets.is_given().then_some(*window);
    let model = if *emotions { Cow::Borrowed(sentira::emotions()) } else { scoring.open(target)? };
    scoring.analyzer(&model, target)?;
    let source = rows.open(model.fields(), None, model.recipe().is_some_and(Recipe::uses_position))?;
    let destination = figures.open(Some(&source.table))?;
    let mut is_translated = false;
    let (mut dataset, _) = source.read(|fields, cells| {
        let polarities = polarities_for_stars(model.labels(), cells);
        is_translated = polarities.is_some();
        Dataset::with_labels(fields, cells, polarities.map_or_else(|| model.labels().for_column(cells), Ok)?)
    })?;
    check_can_parse(&model, dataset.parses.is_some())?;
    let list = |names: &[String]| {
        names.iter().take(20).map(|name| format!("{:?}", excerpt(name, 40))).collect::<Vec<_>>().join(", ")
    };
    let (unknown, known) = (list(&dataset.unknown_labels), list(model.labels().names()));
    ensure!(
        dataset.label_counts(&dataset.rows()).iter().take(model.labels().names().len()).any(|&count| count > 0),
        "{}: the model knows none of its labels ({unknown}), only {known}; {}",
        rows.input.name(),
        naming_advice(model.labels()).unwrap_or("check --label, or train a model on these")
    );
    let mut blocks = Vec::from_iter((!unknown.is_empty()).then(|| {
        warn(format!("the model does not know the labels {unknown}, so their rows count as wrong; it knows {known}"))
    }));

    translation.of_dataset(&mut dataset)?;
    let analyzer = || scoring.analyzer(&model, target).expect("--lang was checked");
    let outcomes = rows.input.run("scoring", || predict_by(analyzer, &dataset, &dataset.rows()))?;
    let outcomes = if is_translated { in_polarities(model.labels(), &dataset, outcomes) } else { outcomes };
    let escalated = model.escalation().map(|_| outcomes.iter().filter(|own| own.is_escalated).count());
    let (report, overlap) = (Report::new(&dataset, &outcomes), Overlap::of(&model, &outcomes));
    blocks.extend(warn_of_overlap(overlap.trained, report.rows, "the model's"));
    blocks.extend(warn_of_overlap(overlap.builtin, report.rows, "the built-in model's"));
    let majority = Measures::of(&majority(&dataset, &outcomes));
    let signed = by_sign(&dataset, &outcomes).map(|outcomes| Measures::of(&outcomes));
    let more = json!({
        "majority": majority, "by_sign": signed, "seen_by_model": overlap.trained, "seen_by_builtin": overlap.builtin,
        "unknown_labels": dataset.unknown_labels, "unlabelled": dataset.unlabelled, "escalated": escalated,
    });
    let signed = signed.as_ref().map(|own| Contender::baseline("by the score's sign", own));
    let contenders = [
        Some(Contender::measured("the model", &report)),
        signed,
        Some(Contender::baseline("majority baseline", &majority)),
    ];
    let table = comparison(contenders.into_iter().flatten(), dataset.labels.task());
    blocks.extend([Block::Heading(format!("Measured on {}, with 95% intervals", counted(report.rows, "row"))), table]);
    let share = |count: usize| percent(count as f64 / report.rows as f64);
    blocks.extend(escalated.map(|own| Block::Text(format!("Escalated: {} ({}%).", counted(own, "row"), share(own)))));
    blocks.extend(refusals(&report).into_iter().chain(details(&report)));
    let title = format!("Evaluation of {}", excerpt(&model.card().name, 60));
    destination.write_blocks(&Both { figures: &report, more }, &title, rows.input.title(), blocks)
}

/// A column's own labels, if they are named polarities and the model gives stars.
fn polarities_for_stars(own: &Labels, cells: &[String]) -> Option<Labels> {
    own.scale().filter(|scale| !scale.banded)?;
    Labels::infer(cells, LabelOptions::default())
        .ok()
        .filter(|found| found.scale().is_none() && found.polarity().is_some())
}

/// What cross-validation found of one recipe.
#[derive(serde::Serialize)]
struct Finding<'a> {
    recipe: &'a str,
    #[serde(flatten)]
    assessment: Assessment,
    domains: Option<DomainTable>,
}

fn of_recipes(
    Arguments { scoring, recipe, ablation, folds, domain, rows, changes, figures, .. }: &Arguments,
) -> Result<()> {
    let mut names: Vec<_> = recipe.iter().map(String::as_str).collect();
    names.extend(names.is_empty().then_some(rows.usual_recipe()));
    scoring.check_output(figures.path())?;
    let lexicon = lexicons::for_recipe(&scoring.lexicon)?;
    let recipes = names
        .iter()
        .map(|&name| scoring.ruled.apply(changes.recipe(name, lexicon.clone())?))
        .map(|recipe| recipe.map(|own| Recipe { language: scoring.lang.or(own.language), ..own }))
        .collect::<Result<Vec<_>>>()?;
    changes.check_parser(&recipes)?;
    ensure!(!ablation || recipes.len() == 1, "--ablation takes one recipe apart; name only one");
    // The whole recipe comes first, since the top-level figures are the first's.
    let mut parts = if *ablation { recipes[0].ablations() } else { Vec::new() };
    parts.rotate_right(usize::from(*ablation));
    let (names, recipes): (Vec<_>, Vec<_>) = if *ablation {
        parts.iter().map(|(name, recipe)| (name.as_str(), recipe.clone())).unzip()
    } else {
        (names, recipes)
    };
    let mut datasets = Vec::new();
    let source = rows.open(&[], domain.as_ref(), recipes.iter().any(Recipe::uses_position))?;
    let destination = figures.open(Some(&source.table))?;
    let (first, domain_cells) = source.read(|fields, cells| {
        // Recipes may read the labels differently: one as classes, and one by regression.
        let own = |recipe: &Recipe| Dataset::new(fields.clone(), cells, recipe.label_options());
        datasets = recipes[1..].iter().map(own).collect::<Result<_, _>>()?;
        Dataset::new(fields, cells, recipes[0].label_options())
    })?;
    ensure!(
        datasets.iter().all(|own| own.labels.names() == first.labels.names()),
        "the recipes group the labels differently, so their figures could not be compared; evaluate them one at a time"
    );
    datasets.iter_mut().for_each(|own| {
        (own.entities, own.parses, own.contexts) =
            (first.entities.clone(), first.parses.clone(), first.contexts.clone())
    });
    let groups: Option<Groups> = domain_cells.map(|cells| first.domains(&cells));

    let folds = usize::from(folds.unwrap_or(USUAL_FOLDS));
    let findings = rows.input.work("cross-validating", || {
        let (builtin, mut splits, mut last) = (sentira::builtin(), Vec::new(), None::<Trainer>);
        let findings =
            [&first].into_iter().chain(&datasets).zip(&recipes).zip(names).map(|((dataset, recipe), name)| {
                // A later recipe takes over the parses of the one before.
                let trainer = match last.take() {
                    Some(last) => last.with_recipe(dataset, recipe),
                    None => Trainer::new(builtin, dataset, recipe),
                };
                let trainer = &*last.insert(trainer?);
                // Every recipe gets the same folds.
                if splits.is_empty() {
                    splits = trainer.folds(folds)?;
                }
                let domains = groups.as_ref().map(|groups| DomainTable::new(trainer, groups, &splits)).transpose()?;
                Ok(Finding {
                    recipe: name,
                    assessment: Assessment::new(builtin, dataset, &cross_validate(trainer, &splits)),
                    domains,
                })
            });
        findings.collect::<Result<Vec<_>, TrainError>>()
    })?;
    let shared = &findings[0].assessment;
    let seen = if recipes.iter().any(Recipe::uses_builtin) { shared.seen_by_builtin } else { 0 };
    let mut blocks = Vec::from_iter(warn_of_overlap(seen, shared.report.rows, "the built-in model's"));
    let contenders = findings.iter().map(|own| Contender::measured(own.recipe, &own.assessment.report));
    let table = comparison(contenders.chain(Contender::baselines(shared)), first.labels.task());
    let kept = if first.entities.is_some() { "each entity and each text" } else { "each text" };
    let measured = counted(shared.report.rows, "row");
    let heading = format!("Measured on {measured} in {folds} folds, with {kept} on one side only, and 95% intervals");
    blocks.extend([Block::Heading(heading), table]);
    if *ablation {
        let reports = findings[1..].iter().chain(&findings[..1]).map(|own| (own.recipe, &own.assessment.report));
        blocks.extend([Block::Heading("Accuracy, and the F1 of each label".to_owned()), by_label(reports)]);
    }
    for Finding { recipe, assessment: Assessment { report, .. }, domains: table } in
        &findings[..if *ablation { 1 } else { findings.len() }]
    {
        blocks.push(Block::Heading(if *ablation {
            "The whole recipe".to_owned()
        } else {
            format!("The recipe {recipe}")
        }));
        blocks.extend(refusals(report).into_iter().chain(details(report)).chain(table.iter().flat_map(domains)));
    }
    let more = json!({ "folds": folds, "unlabelled": first.unlabelled, "recipes": findings });
    destination.write_blocks(&Both { figures: &findings[0], more }, "Cross-validation", rows.input.title(), blocks)
}
