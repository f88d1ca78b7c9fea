//! Labelled rows, in memory.

use std::{collections::HashMap, sync::Arc};

use crate::{
    labels::{LabelError, LabelOptions, Labels, Target, folded},
    syntax::Sentence,
    text::Context,
};

/// One column of a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// A cell for each row.
    pub cells: Vec<String>,
}

impl Column {
    /// A column from anything that holds text.
    pub fn new(name: &str, cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { name: name.to_owned(), cells: cells.into_iter().map(Into::into).collect() }
    }
}

/// Rows sorted into named groups, such as products or domains.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// Each group's name, as it first appears.
    pub names: Vec<String>,
    /// Each row's group.
    pub of_row: Vec<u32>,
}

impl Groups {
    /// What blank cells are called when they are one group.
    pub const BLANK: &str = "(blank)";

    /// Names that differ only in case or spacing are one group. Each blank cell is a group of its own.
    pub fn new<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut groups, mut known) = (Self::default(), HashMap::new());
        for cell in cells {
            let next = groups.names.len() as u32;
            let identity = folded(cell);
            let group = if identity.is_empty() { next } else { *known.entry(identity).or_insert(next) };
            groups.names.extend((group == next).then(|| cell.trim().to_owned()));
            groups.of_row.push(group);
        }
        groups
    }

    /// The same with the blank cells together.
    pub fn pooling_blanks<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(cells.into_iter().map(|cell| if cell.trim().is_empty() { Self::BLANK } else { cell }))
    }
}

/// The rows of a table that have a label.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The text columns.
    pub fields: Vec<Column>,
    /// What the targets refer to.
    pub labels: Labels,
    /// Labels in the rows that are not among those, numbered after them.
    pub unknown_labels: Vec<String>,
    /// What each row should be given.
    pub targets: Vec<Target>,
    /// Each row's index in the table.
    pub origins: Vec<usize>,
    /// What each row is about.
    pub entities: Option<Groups>,
    /// Each row's parse, if the rows came with them. A row with no sentences has none.
    pub parses: Option<Vec<Arc<[Sentence]>>>,
    /// Each row's target and position; empty if no row has either.
    pub contexts: Vec<Context<'static>>,
    /// How many of the table's rows were left out for having no label.
    pub unlabelled: usize,
}

impl Dataset {
    /// Infers the task and the labels from `label`, which has a cell for each row of `fields`.
    pub fn new(fields: Vec<Column>, label: &[impl AsRef<str>], options: LabelOptions) -> Result<Self, LabelError> {
        Self::with_labels(fields, label, Labels::infer(label, options)?)
    }

    /// Reads `label` as labels that are already known, such as a model's.
    pub fn with_labels(mut fields: Vec<Column>, label: &[impl AsRef<str>], labels: Labels) -> Result<Self, LabelError> {
        let (targets, unknown_labels) = labels.read(label)?;
        for Column { cells, .. } in &mut fields {
            cells.resize(targets.len(), String::new());
            let mut labelled = targets.iter().map(Option::is_some);
            cells.retain(|_| labelled.next() == Some(true));
        }
        let origins: Vec<_> = (0..targets.len()).filter(|&row| targets[row].is_some()).collect();
        let (unlabelled, targets) = (targets.len() - origins.len(), targets.into_iter().flatten().collect());
        Ok(Self {
            fields,
            labels,
            unknown_labels,
            targets,
            origins,
            entities: None,
            parses: None,
            contexts: Vec::new(),
            unlabelled,
        })
    }

    /// Says what each row is about, from a cell for each row of the table.
    pub fn with_entities(self, cells: &[impl AsRef<str>]) -> Self {
        Self { entities: Some(Groups::new(self.own(cells))), ..self }
    }

    /// Gives it a parse for each row of the table, which a recipe then takes in place of a parser's.
    pub fn with_parses(self, parses: &[Arc<[Sentence]>]) -> Self {
        let own = self.origins.iter().map(|&row| parses.get(row).cloned().unwrap_or_default());
        Self { parses: Some(own.collect()), ..self }
    }

    /// Gives it a target or a position for each row of the table.
    pub fn with_contexts(self, contexts: &[Context]) -> Self {
        let own = self.origins.iter().map(|&row| contexts.get(row).cloned().unwrap_or_default().into_owned());
        Self { contexts: own.collect(), ..self }
    }

    /// What came with a row.
    pub fn context(&self, row: usize) -> &Context<'static> {
        self.contexts.get(row).unwrap_or(&Context { target: None, position: None })
    }

    /// Whether its labels are of the sentiment towards targets.
    pub fn has_targets(&self) -> bool {
        self.contexts.iter().any(|own| own.target.is_some())
    }

    /// The parse that came with a row.
    pub fn parse(&self, row: usize) -> Option<&[Sentence]> {
        Some(&self.parses.as_ref()?[row])
    }

    /// Groups its rows by another column of the table, with the blank cells together.
    pub fn domains(&self, cells: &[impl AsRef<str>]) -> Groups {
        Groups::pooling_blanks(self.own(cells))
    }

    fn own<'c>(&self, cells: &'c [impl AsRef<str>]) -> impl Iterator<Item = &'c str> {
        self.origins.iter().map(|&row| cells.get(row).map_or("", AsRef::as_ref))
    }

    /// The index of each row.
    pub fn rows(&self) -> Vec<usize> {
        (0..self.targets.len()).collect()
    }

    /// A row's text in each field.
    pub fn texts(&self, row: usize) -> Vec<&str> {
        self.fields.iter().map(|field| field.cells[row].as_str()).collect()
    }

    /// The name of each label that the targets may hold.
    pub fn label_names(&self) -> Vec<&str> {
        self.labels.names().iter().chain(&self.unknown_labels).map(String::as_str).collect()
    }

    /// How many of `rows` have each of those labels.
    pub fn label_counts(&self, rows: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.label_names().len()];
        rows.iter().flat_map(|&row| self.targets[row].labels.iter()).for_each(|label| counts[label] += 1);
        counts
    }

    /// Just these rows.
    pub fn select(&self, rows: &[usize]) -> Self {
        let field = |field: &Column| Column::new(&field.name, rows.iter().map(|&row| &field.cells[row]));
        let entities = |all: &Groups| Groups {
            names: all.names.clone(),
            of_row: rows.iter().map(|&row| all.of_row[row]).collect(),
        };
        Self {
            fields: self.fields.iter().map(field).collect(),
            labels: self.labels.clone(),
            unknown_labels: self.unknown_labels.clone(),
            targets: rows.iter().map(|&row| self.targets[row]).collect(),
            origins: rows.iter().map(|&row| self.origins[row]).collect(),
            entities: self.entities.as_ref().map(entities),
            parses: self.parses.as_ref().map(|all| rows.iter().map(|&row| all[row].clone()).collect()),
            contexts: rows.iter().filter_map(|&row| self.contexts.get(row).cloned()).collect(),
            unlabelled: 0,
        }
    }
}
