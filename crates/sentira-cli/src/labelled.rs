//! The options of every command that reads labelled rows.

use anyhow::{Context, Result};
use sentira::{Column, Dataset, LabelError, Task};
use sentira_io::{OtherColumn, Table};

use crate::{
    contexts::{Contexts, Targets},
    input::Input,
    parsed::{Parsed, all_sentences},
    print::{counted, note},
};

const NAMES_LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Labelled {
    #[command(flatten)]
    pub input: Input,
    /// The column of labels, ratings, or lists of labels
    #[arg(long, value_name = "COL", required = true)]
    label: Option<String>,
    /// The column that says what each row is about, such as a product
    #[arg(long, value_name = "COL")]
    pub entity: Option<String>,
    #[command(flatten)]
    pub targets: Targets,
    #[command(flatten)]
    parsed: Parsed,
}

/// A table that is open, and not yet read.
pub struct Source<'a> {
    options: &'a Labelled,
    pub table: Table,
    others: Vec<OtherColumn>,
    contexts: Contexts,
}

impl Labelled {
    /// The name of the recipe that suits the rows, if none is asked for.
    pub fn usual_recipe(&self) -> &'static str {
        match (self.targets.is_given(), &self.entity) {
            (true, _) => "default-target",
            (_, Some(_)) => "default-entity",
            _ => "default",
        }
    }

    /// `fields` are the columns that a model was trained on.
    pub fn open(&self, fields: &[String], domain: Option<&String>, uses_position: bool) -> Result<Source<'_>> {
        let named = [(self.label.as_ref(), "--label"), (self.entity.as_ref(), "--entity"), (domain, "--domain")];
        let others: Vec<_> =
            named.into_iter().filter_map(|(name, flag)| Some(OtherColumn { name: name?.clone(), flag })).collect();
        let table = self.input.open(fields, &[others.clone(), self.targets.named()].concat())?;
        Ok(Source { options: self, contexts: self.targets.in_table(&table, uses_position), table, others })
    }
}

impl Source<'_> {
    /// Reads the rows, makes a data set of the text columns and the label's cells, and says what it
    /// holds. Also returns the domain's cells, if there is one.
    pub fn read(
        self,
        make: impl FnOnce(Vec<Column>, &[String]) -> Result<Dataset, LabelError>,
    ) -> Result<(Dataset, Option<Vec<String>>)> {
        self.read_labelling(|_, _| Ok(Vec::new()), make)
    }

    /// The same, but if no column of labels is named, `teach` gives its cells.
    pub fn read_labelling(
        self,
        teach: impl FnOnce(&[Column], &[sentira::Context]) -> Result<Vec<String>>,
        make: impl FnOnce(Vec<Column>, &[String]) -> Result<Dataset, LabelError>,
    ) -> Result<(Dataset, Option<Vec<String>>)> {
        let Labelled { input, label, entity, parsed, .. } = self.options;
        let (names, title_rows) = (self.table.text_columns(), self.table.title_rows());
        let columns = [self.others.clone(), self.contexts.columns.clone(), parsed.columns(&self.table)].concat();
        let mut loaded = self.table.load(&columns, input.keep_going)?;
        let own = self.others.len()..self.others.len() + self.contexts.columns.len();
        let parses = all_sentences(&loaded, own.end)?;
        let context = |(row, text): (usize, &String)| {
            let cells = Vec::from_iter(loaded.others[own.clone()].iter().map(|cells| cells[row].as_str()));
            self.contexts.of(&cells, text).into_owned()
        };
        let contexts = Vec::from_iter(loaded.texts[0].iter().enumerate().filter(|_| !own.is_empty()).map(context));
        loaded.others.truncate(self.others.len());
        let fields: Vec<_> = names.into_iter().zip(loaded.texts).map(|(name, cells)| Column { name, cells }).collect();
        let mut others = loaded.others.into_iter();
        let (labels, place) = match label {
            Some(name) => (others.next().unwrap_or_default(), format!("column {name:?}")),
            None => (teach(&fields, &contexts)?, "teacher's answers".to_owned()),
        };
        let mut dataset = make(fields, &labels).with_context(|| format!("{}, {place}", input.name()))?;
        anyhow::ensure!(!dataset.targets.is_empty(), "{}: no row has a label in the {place}", input.name());
        if let Some(cells) = entity.as_ref().and_then(|_| others.next()) {
            anyhow::ensure!(
                cells != labels,
                "--entity names the label; name the column that says what each row is about"
            );
            anyhow::ensure!(
                cells.iter().any(|cell| !cell.trim().is_empty()),
                "{}: the --entity column is empty in every row",
                input.name()
            );
            dataset = dataset.with_entities(&cells);
        }
        if !contexts.is_empty() {
            dataset = dataset.with_contexts(&contexts);
        }
        if !parses.is_empty() {
            dataset = dataset.with_parses(&Vec::from_iter(parses.into_iter().map(Into::into)));
        }
        if !input.quiet {
            note(describe(&dataset));
            let is_multi = dataset.labels.task() == Task::MultiLabel;
            let unlabelled = match label {
                None => "that the teacher did not score",
                Some(_) if is_multi => "with no label (write [] for a row that has none of them)",
                Some(_) => "with no label",
            };
            let bad = loaded.bad_rows.len();
            let left_out = [
                (title_rows, "above the header"),
                (dataset.unlabelled - bad, unlabelled),
                (bad, "that could not be read"),
            ];
            for (count, reason) in left_out.into_iter().filter(|&(count, _)| count > 0) {
                note(format!("  skipped: {} {reason}", counted(count, "row")));
            }
            loaded.bad_rows.iter().take(5).for_each(|bad| note(format!("  bad row: {bad}")));
        }
        dataset.unlabelled -= loaded.bad_rows.len();
        Ok((dataset, others.next()))
    }
}

fn describe(dataset: &Dataset) -> String {
    let (labels, names) = (&dataset.labels, dataset.label_names());
    let fields: Vec<_> = dataset.fields.iter().map(|field| format!("{:?}", field.name)).collect();
    let counts = names.iter().zip(dataset.label_counts(&dataset.rows()));
    let mut listed: Vec<_> = counts.map(|(name, count)| format!("{name} ({count})")).take(NAMES_LISTED).collect();
    listed.extend((names.len() > NAMES_LISTED).then(|| format!("and {} more", names.len() - NAMES_LISTED)));
    let task = match (labels.task(), labels.places()) {
        (Task::Regression, _) => "regression",
        (Task::MultiLabel, _) => "multi-label",
        (Task::Classes, Some(_)) => "classes, lowest first",
        (Task::Classes, None) => "classes, with no score since they show no order (see --order)",
    };
    let rows = counted(dataset.targets.len(), "labelled row");
    let mut text = format!("{rows} of {}\n  {task}: {}", fields.join(", "), listed.join(", "));
    if let Some(scale) = labels.scale().filter(|scale| scale.banded) {
        let cuts: Vec<_> = scale.cuts.iter().map(|cut| format!("{cut:.2}")).collect();
        text += &format!("\n  ratings from {} to {} are cut into those at {}", scale.low, scale.high, cuts.join(", "));
        if let [_] = cuts[..] {
            text += "; one on the cut has no label";
        }
    }
    text
}
