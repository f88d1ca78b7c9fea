//! The fields that `analyze` adds to a row.

use sentira::{Label, Language, Prediction, Reading, Span};
use sentira_io::{Fields, write_json_string, write_number};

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
    pub fn names(self, prefix: &str) -> Vec<String> {
        let always = ["", "_score", "_confidence", "_language", "_status"];
        let endings =
            always.into_iter().chain(self.explain.then_some("_evidence")).chain(self.sentences.then_some("_sentences"));
        endings.map(|ending| format!("{prefix}{ending}")).collect()
    }

    /// Gives a value to each of [`Self::names`].
    pub fn write(self, prediction: &Prediction, reading: &mut Reading, fields: &mut Fields) {
        fields.name(prediction.label().map(Label::as_str));
        fields.number(prediction.score());
        fields.number(prediction.sentiment.map(|sentiment| sentiment.confidence));
        fields.name(prediction.language.as_ref().map(Language::as_str));
        fields.name(Some(prediction.status.as_str()));
        if self.explain {
            fields.list(|out| {
                write_spans(
                    out,
                    &reading.evidence(),
                    |word| &word.span,
                    |out, word| {
                        write_key(out, "contribution");
                        write_number(out, word.contribution);
                    },
                );
            });
        }
        if self.sentences {
            fields.list(|out| {
                write_spans(
                    out,
                    &reading.sentences(),
                    |sentence| &sentence.span,
                    |out, sentence| write_prediction(out, &sentence.prediction),
                );
            });
        }
    }
}

/// A JSON list with an object for each item: its span, then whatever `write_rest` adds.
fn write_spans<T>(out: &mut Vec<u8>, items: &[T], span: impl Fn(&T) -> &Span, write_rest: impl Fn(&mut Vec<u8>, &T)) {
    out.push(b'[');
    for (index, item) in items.iter().enumerate() {
        let Span { text, chars, .. } = span(item);
        out.extend((index > 0).then_some(b','));
        out.extend_from_slice(b"{\"text\":");
        write_json_string(out, text);
        for (key, offset) in [("start", chars.start), ("end", chars.end)] {
            write_key(out, key);
            out.extend_from_slice(itoa::Buffer::new().format(offset).as_bytes());
        }
        write_rest(out, item);
        out.push(b'}');
    }
    out.push(b']');
}

fn write_prediction(out: &mut Vec<u8>, prediction: &Prediction) {
    write_member(out, "sentiment", prediction.label().map(Label::as_str), write_json_string);
    write_member(out, "score", prediction.score(), write_number);
    write_member(out, "confidence", prediction.sentiment.map(|sentiment| sentiment.confidence), write_number);
    write_member(out, "language", prediction.language.as_ref().map(Language::as_str), write_json_string);
    write_member(out, "status", Some(prediction.status.as_str()), write_json_string);
}

fn write_member<T>(out: &mut Vec<u8>, key: &str, value: Option<T>, write: impl Fn(&mut Vec<u8>, T)) {
    write_key(out, key);
    match value {
        Some(value) => write(out, value),
        None => out.extend_from_slice(b"null"),
    }
}

#[inline(always)]
fn write_key(out: &mut Vec<u8>, key: &str) {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(key.as_bytes());
    out.extend_from_slice(b"\":");
}
