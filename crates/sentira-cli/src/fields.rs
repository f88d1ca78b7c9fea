//! The fields that `analyze` adds to a row.

use sentira::{Language, Model, Prediction, Reading, Sentiment, Span, Task};
use sentira_io::{Added, Fields, Shape, write_json_string, write_number};

use crate::json::{write_list, write_member, write_offsets};

/// The optional fields.
#[derive(Clone, Copy, clap::Args)]
pub struct Lists {
    /// Add the words behind each score, with contributions that add up to it
    #[arg(long)]
    explain: bool,
    /// Add each sentence, with its own score
    #[arg(long)]
    sentences: bool,
}

impl Lists {
    /// With several text columns, each span says which it is in.
    pub fn added(self, prefix: &str, model: &Model, text_columns: usize) -> Vec<Added> {
        use Shape::{Integer, List, Number, Object, Text};
        let label = if model.labels().task() == Task::MultiLabel { List(Text.into()) } else { Text };
        let results = [("score", Number), ("confidence", Number), ("language", Text), ("status", Text)];
        let spans = |more: &[(&'static str, Shape)]| {
            let column = &[("column", Text)][..usize::from(text_columns > 1)];
            List(Object([&[("text", Text)], column, &[("start", Integer), ("end", Integer)], more].concat()).into())
        };
        let shown = &[("contribution", Number), ("entry", Text)][..1 + usize::from(model.lexicon().is_some())];
        let evidence = self.explain.then(|| ("evidence", spans(shown)));
        let sentences =
            self.sentences.then(|| ("sentences", spans(&[&[("sentiment", label.clone())], &results[..]].concat())));
        let ended = |(ending, shape)| Added { name: format!("{prefix}_{ending}"), shape };
        let others = results.into_iter().chain(evidence).chain(sentences).map(ended);
        [Added { name: prefix.to_owned(), shape: label }].into_iter().chain(others).collect()
    }
}

/// Writes one model's results.
pub struct Writer<'a> {
    pub lists: Lists,
    pub task: Task,
    /// Whether evidence says which entry each word was found as.
    pub has_lexicon: bool,
    /// The text columns. With several, each span says which it is in.
    pub columns: &'a [String],
}

impl Writer<'_> {
    /// Gives a value to each of [`Lists::added`].
    pub fn write(&self, prediction: &Prediction, reading: &mut Reading, fields: &mut Fields) {
        match prediction.sentiment.filter(|_| self.task == Task::MultiLabel) {
            Some(sentiment) => fields.list(|out| write_labels(out, sentiment)),
            None => fields.text(prediction.label()),
        }
        fields.number(prediction.score());
        fields.number(prediction.confidence());
        fields.name(prediction.language.as_ref().map(Language::as_str));
        fields.name(Some(prediction.status.as_str()));
        if self.lists.explain {
            fields.list(|out| {
                write_list(out, reading.evidence(), |out, word| {
                    self.write_span(out, &word.span);
                    write_member(out, "contribution", Some(word.contribution), write_number);
                    if self.has_lexicon {
                        write_member(out, "entry", word.entry.as_deref(), write_json_string);
                    }
                    out.push(b'}');
                });
            });
        }
        if self.lists.sentences {
            fields.list(|out| {
                write_list(out, reading.sentences(), |out, sentence| {
                    self.write_span(out, &sentence.span);
                    self.write_prediction(out, &sentence.prediction);
                    out.push(b'}');
                });
            });
        }
    }

    /// Opens an object with a span's members.
    fn write_span(&self, out: &mut Vec<u8>, span: &Span) {
        out.extend_from_slice(b"{\"text\":");
        write_json_string(out, span.text);
        if self.columns.len() > 1 {
            write_member(out, "column", Some(self.columns[span.field].as_str()), write_json_string);
        }
        write_offsets(out, &span.chars);
    }

    fn write_prediction(&self, out: &mut Vec<u8>, prediction: &Prediction) {
        match self.task {
            Task::MultiLabel => write_member(out, "sentiment", prediction.sentiment, write_labels),
            _ => write_member(out, "sentiment", prediction.label(), write_json_string),
        }
        write_member(out, "score", prediction.score(), write_number);
        write_member(out, "confidence", prediction.confidence(), write_number);
        write_member(out, "language", prediction.language.as_ref().map(Language::as_str), write_json_string);
        write_member(out, "status", Some(prediction.status.as_str()), write_json_string);
    }
}

fn write_labels(out: &mut Vec<u8>, sentiment: Sentiment) {
    write_list(out, sentiment.labels(), write_json_string);
}
