//! `sentira train`.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use indicatif::DecimalBytes;
use sentira::{
    Dataset, Distiller, LabelOptions, Language, MAX_FILE_BYTES, Model, Recipe, TrainError, experiment::Assessment,
    report::Block,
};
use sentira_io::{Format, Output};

use crate::{
    figures::{Contender, comparison, refusals, warn_of_overlap},
    labelled::Labelled,
    lexicons,
    output::{check_differs, guarded},
    print::{self, counted, note},
    recipes::Changes,
    rules::Ruled,
    scoring::{check_can_parse, check_has_target, open_model},
    teacher,
    transformers::Arithmetic,
};

#[derive(clap::Args)]
#[command(mut_arg("precision", |own| own.requires("teacher")))]
#[command(mut_arg("label", |own| own.required(false).required_unless_present("teacher")))]
pub struct Arguments {
    /// The model file to write, which appears only when complete
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// In place of --label, learn what this model says of the texts: hf:OWNER/NAME, a folder or a model file
    #[arg(long, value_name = "MODEL", conflicts_with = "label")]
    teacher: Option<PathBuf>,
    /// A built-in recipe or a TOML file; `sentira info` lists the built-in ones
    #[arg(long, value_name = "NAME|FILE")]
    recipe: Option<String>,
    /// The code that the model reports for the rows' language, if that is not built in
    #[arg(long, value_name = "ISO")]
    lang: Option<Language>,
    /// Take features from this lexicon too: a file, or a built-in one's language
    #[arg(long, value_name = "FILE|ISO")]
    lexicon: Vec<PathBuf>,
    #[command(flatten)]
    ruled: Ruled,
    #[command(flatten)]
    rows: Labelled,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    arithmetic: Arithmetic,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// A label that is left out or misspelt would otherwise be passed over in silence.
fn warn_of_idle_labels(recipe: &Recipe, Dataset { labels, .. }: &Dataset) {
    let unknown = recipe.rules.iter().flat_map(|own| own.labels()).filter(|name| labels.find(name).is_none());
    let placed = Vec::from_iter(recipe.hierarchy.values().flatten().filter_map(|name| labels.find(name)));
    let has_flat = recipe.classifiers.iter().any(|own| own.node.is_none());
    let unplaced = labels.names().iter().enumerate().filter(|(label, _)| !has_flat && !placed.contains(label));
    for (names, problem) in [
        (Vec::from_iter(unknown.cloned()), "no row has these labels, so their rules decide nothing"),
        (
            unplaced.map(|own| own.1.clone()).collect(),
            "these labels are not in the hierarchy, so no classifier learns them",
        ),
    ] {
        if !names.is_empty() {
            note(format!("warning: {problem}: {}", names.join(", ")));
        }
    }
}

impl Arguments {
    fn open_teacher(&self) -> Result<Option<Cow<'static, Model>>> {
        let Some(name) = &self.teacher else { return Ok(None) };
        let teacher = open_model(Some(name), &self.ruled.categories()?, self.arithmetic)?;
        check_can_parse(&teacher, false)?;
        check_has_target(&teacher, self.rows.targets.is_given())?;
        Ok(Some(teacher))
    }

    /// A teacher's `probabilities` tune the network, unless something asks for a recipe or the rows need one.
    fn train(
        &self,
        dataset: &Dataset,
        recipe: &Recipe,
        (teacher, probabilities): (&str, &[Vec<f32>]),
    ) -> Result<(Model, Assessment), TrainError> {
        let is_plain = self.recipe.is_none()
            && self.changes.is_plain()
            && self.lexicon.is_empty()
            && recipe.rules.is_none()
            && self.rows.entity.is_none();
        let distiller = is_plain.then(|| Distiller::new(sentira::builtin(), dataset, probabilities, recipe.seed));
        let Some((model, outcomes)) = distiller.transpose()?.flatten().map(|own| own.train(teacher)) else {
            return sentira::train(dataset, recipe);
        };
        Ok((model, Assessment::new(sentira::builtin(), dataset, &outcomes)))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (started, Arguments { output: path, rows, .. }) = (Instant::now(), arguments);
    ensure!(path != Path::new("-"), "a model cannot go to standard output; give -o a file name");
    ensure!(
        !Format::is_table(path),
        "{} is named like a table, and a model is none; give -o a name such as model.sentira",
        path.display()
    );
    lexicons::check_output(Some(path), &arguments.lexicon)?;
    let lexicon = lexicons::for_recipe(&arguments.lexicon)?;
    arguments.ruled.check_output(Some(path))?;
    let name = arguments.recipe.as_deref().unwrap_or(rows.usual_recipe());
    let mut recipe = arguments.ruled.apply(arguments.changes.recipe(name, lexicon)?)?;
    arguments.changes.check_parser(std::slice::from_ref(&recipe))?;
    recipe.language = arguments.lang.or(recipe.language);
    check_differs(Some(path), arguments.recipe.as_deref().map(Path::new), "recipe")?;
    check_differs(Some(path), recipe.parser.as_deref().map(Path::new), "parser")?;
    check_differs(Some(path), arguments.teacher.as_deref(), "teacher")?;
    let source = rows.open(&[], None, recipe.uses_position())?;
    let output = guarded(|| Output::create_file(path, Some(&source.table)))?;
    let (teacher, mut probabilities) = (arguments.open_teacher()?, Vec::new());
    let teach = |fields: &[_], contexts: &[sentira::Context]| {
        let label = |own| teacher::label(own, arguments.lang, (fields, contexts), &rows.input);
        let cells;
        (cells, probabilities) = teacher.as_deref().map(label).transpose()?.unwrap_or_default();
        Ok(cells)
    };
    let (dataset, _) = source.read_labelling(teach, |fields, cells| match (&teacher, recipe.label_options()) {
        (Some(own), LabelOptions { task: None, classes: None, order: [] }) => {
            Dataset::with_labels(fields, cells, own.labels().clone())
        }
        (_, options) => Dataset::new(fields, cells, options),
    })?;

    warn_of_idle_labels(&recipe, &dataset);
    let name = teacher.as_ref().map_or("", |own| &own.card().name);
    let (model, assessment) =
        rows.input.work("training", || arguments.train(&dataset, &recipe, (name, &probabilities)))?;
    let bytes = model.to_bytes();
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "the model would be over the limit of 4 GiB; raise min_rows in its recipe"
    );
    output.save(&bytes)?;

    let learnt = model.card().training.as_ref().map_or(0, |training| training.rows);
    if !rows.input.quiet {
        if learnt < dataset.targets.len() {
            let or_target = if dataset.has_targets() { ", or whose text lacks its target" } else { "" };
            note(format!("  skipped: {} with no text{or_target}", counted(dataset.targets.len() - learnt, "row")));
        }
        note(format!(
            "wrote {} ({}) in {:.2} s",
            path.display(),
            DecimalBytes(bytes.len() as u64),
            started.elapsed().as_secs_f64()
        ));
    }
    if recipe.uses_builtin() {
        warn_of_overlap(assessment.seen_by_builtin, assessment.report.rows, "the built-in model's");
    }
    if arguments.json {
        let more = serde_json::json!({ "trained_rows": learnt, "unlabelled": dataset.unlabelled });
        return print::json(&assessment, more);
    }
    let contenders =
        [Contender::measured("this recipe", &assessment.report)].into_iter().chain(Contender::baselines(&assessment));
    let heading = Block::Heading(format!(
        "{} {} held out from training and from the choice of settings, with 95% intervals",
        if teacher.is_some() { "Agreement with the teacher on" } else { "Measured on" },
        counted(assessment.report.rows, if dataset.has_targets() { "different target" } else { "different text" })
    ));
    let blocks =
        [heading, comparison(contenders, dataset.labels.task())].into_iter().chain(refusals(&assessment.report));
    Ok(print::result(&print::document(&Vec::from_iter(blocks)))?)
}
