//! What `analyze` does to a row, wherever the row comes from.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use sentira::{Analyzer, Context, Language, Model, Prediction, Status, opinions::Topics};
use sentira_io::{Added, Annotator, Fields, Shape};

use crate::{
    contexts::Contexts,
    fields::{Lists, Writer},
    json::Spans,
    parsed::sentences,
    scoring::{Window, analyzer},
    summary::Counts,
    translation::Translation,
};

pub struct Analysis {
    pub model: Cow<'static, Model>,
    pub lang: Option<Language>,
    pub target: Option<Window>,
    pub lists: Lists,
    pub topics: Option<Topics>,
    pub translation: Translation,
    pub prefix: String,
    pub text_columns: Vec<String>,
    pub contexts: Contexts,
}

/// The start of the new fields' names.
pub fn prefix(given: &str) -> Result<String> {
    let prefix = given.trim_end_matches('_');
    ensure!(!prefix.is_empty(), "--prefix is empty; give the new columns a name, such as --prefix predicted");
    Ok(prefix.to_owned())
}

impl Analysis {
    pub fn added(&self) -> Vec<Added> {
        let mut added = self.lists.added(&self.prefix, &self.model, Spans(&self.text_columns));
        let name = format!("{}_translation", self.prefix);
        added.extend(self.translation.is_wanted().then_some(Added { name, shape: Shape::Text }));
        added
    }

    pub fn worker(&self) -> Worker<'_> {
        let analyzer = || analyzer(&self.model, self.lang, self.target).expect("the language was checked");
        Worker {
            analyzer: analyzer(),
            writer: Writer::new(&self.lists, analyzer(), Spans(&self.text_columns), self.topics.as_ref()),
            counts: Counts::default(),
            has_sentences: self.lists.sentences,
            text_columns: self.text_columns.len(),
            contexts: &self.contexts,
            translation: &self.translation,
            translated: Default::default(),
        }
    }
}

pub struct Worker<'m> {
    analyzer: Analyzer<'m>,
    writer: Writer<'m>,
    pub counts: Counts,
    has_sentences: bool,
    /// How many of a row's cells are its texts. Those of its context come next, and then those of its parse.
    text_columns: usize,
    contexts: &'m Contexts,
    translation: &'m Translation,
    /// The texts and context of each row to come, if they are translated.
    translated: std::vec::IntoIter<(Vec<String>, Context<'static>)>,
}

impl Annotator for Worker<'_> {
    fn preview(&mut self, rows: &mut dyn Iterator<Item = Vec<String>>) -> Result<(), String> {
        if !self.translation.is_wanted() && !self.analyzer.model().is_slow() {
            return Ok(());
        }
        let split = |mut texts: Vec<String>| {
            let others = texts.split_off(self.text_columns);
            let context = self.contexts.of(&Vec::from_iter(others.iter().map(String::as_str)), &texts[0]).into_owned();
            (texts, context)
        };
        let (mut texts, mut contexts): (Vec<_>, Vec<_>) = rows.map(split).unzip();
        if self.translation.is_wanted() {
            let translated = self.translation.of_rows(texts.iter_mut().flatten(), contexts.iter_mut());
            translated.map_err(|error| format!("{error:#}"))?;
        }
        self.analyzer.preview(|analyzer| {
            for (texts, context) in texts.iter().zip(&contexts) {
                let texts = Vec::from_iter(texts.iter().map(String::as_str));
                let mut reading = analyzer.read_in(&texts, context);
                if self.has_sentences {
                    reading.sentences();
                }
            }
        });
        self.translated = Vec::from_iter(texts.into_iter().zip(contexts)).into_iter();
        Ok(())
    }

    fn annotate(&mut self, cells: &[&str], fields: &mut Fields) -> Result<(), String> {
        let (texts, others) = cells.split_at(cells.len().min(self.text_columns));
        let (others, parse) = others.split_at(others.len().min(self.contexts.columns.len()));
        if !self.translation.is_wanted() {
            return self.score(texts, &self.contexts.of(others, texts.first().unwrap_or(&"")), parse, fields);
        }
        let (texts, context) = texts.first().and_then(|_| self.translated.next()).unwrap_or_default();
        self.score(&Vec::from_iter(texts.iter().map(String::as_str)), &context, &[], fields)?;
        fields.text(texts.first().map(|_| texts.join("\n")).as_deref());
        Ok(())
    }
}

impl Worker<'_> {
    #[inline]
    fn score(&mut self, texts: &[&str], context: &Context, parse: &[&str], fields: &mut Fields) -> Result<(), String> {
        let first = self.analyzer.model();
        let mut reading = match parse.first().filter(|cell| !cell.trim().is_empty()) {
            Some(_) => self.analyzer.read_parsed(texts, &sentences(parse)?, context),
            None => self.analyzer.read_in(texts, context),
        };
        let prediction = if texts.is_empty() { Prediction::unscored(Status::BadRow) } else { reading.prediction() };
        self.counts.add(&prediction);
        self.counts.escalated += u64::from(!std::ptr::eq(reading.model(), first));
        self.writer.write(&prediction, &mut reading, texts, fields);
        Ok(())
    }
}
