//! The fields that `analyze` adds to a row.

use sentira::{
    Analyzer, Language, Model, Prediction, Reading, Sentiment, Task,
    opinions::{OpinionReader, Opinions, Topics},
};
use sentira_io::{Added, Fields, Shape, write_json_string, write_number};

use crate::{
    json::{Spans, write_count, write_list, write_member},
    opinions,
};

/// The optional fields.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, clap::Args)]
pub struct Lists {
    /// Add the probability of each label
    #[arg(long)]
    pub probabilities: bool,
    /// Add the words behind each score, with contributions that add up to it
    #[arg(long)]
    pub explain: bool,
    /// Add each sentence, with its own score
    #[arg(long)]
    pub sentences: bool,
    /// Add which of anger, disgust, fear, joy, sadness and surprise each text shows
    #[arg(long)]
    pub emotions: bool,
    /// Add each clause's opinion: of what, in which words, how strong, and whose
    #[arg(long)]
    pub aspects: bool,
}

impl Lists {
    pub fn added(&self, prefix: &str, model: &Model, spans: Spans) -> Vec<Added> {
        use Shape::{Integer, List, Number, Text};
        let label = if model.labels().task() == Task::MultiLabel { List(Text.into()) } else { Text };
        let results = [("score", Number), ("confidence", Number), ("language", Text), ("status", Text)];
        let emotions = self.emotions.then(|| ("emotions", List(Text.into())));
        let sources = [model.lexicon().map(|_| ("entry", Text)), model.rules().map(|_| ("rule", Text))];
        let evidence = Vec::from_iter([("contribution", Number)].into_iter().chain(sources.into_iter().flatten()));
        let sentence =
            Vec::from_iter([("sentiment", label.clone())].into_iter().chain(results.clone()).chain(emotions.clone()));
        let scores = |model: &Model| Shape::object(model.labels().names().iter().map(|name| (name.as_str(), Number)));
        let lists = [
            model.escalation().map(|_| ("model", Text)),
            self.probabilities.then(|| ("probabilities", scores(model))),
            emotions,
            self.emotions.then(|| ("emotion_scores", scores(sentira::emotions()))),
            model.rules().map(|_| ("rules", spans.shape(&[("label", Text), ("line", Integer)]))),
            self.explain.then(|| ("evidence", spans.shape(&evidence))),
            self.sentences.then(|| ("sentences", spans.shape(&sentence))),
        ];
        let opinions = opinions::shapes(spans).into_iter().filter(|_| self.aspects);
        let ended = |(ending, shape)| Added { name: format!("{prefix}_{ending}"), shape };
        let others = results.into_iter().chain(lists.into_iter().flatten()).chain(opinions).map(ended);
        [Added { name: prefix.to_owned(), shape: label }].into_iter().chain(others).collect()
    }
}

/// Writes one model's results.
pub struct Writer<'a> {
    lists: &'a Lists,
    model: &'a Model,
    spans: Spans<'a>,
    emotions: Option<Analyzer<'static>>,
    opinions: Option<OpinionReader<'a>>,
}

impl<'a> Writer<'a> {
    /// `analyzer` is set up as the one whose readings it will be given.
    pub fn new(lists: &'a Lists, analyzer: Analyzer<'a>, spans: Spans<'a>, topics: Option<&'a Topics>) -> Self {
        let (model, emotions) =
            (analyzer.model(), lists.emotions.then(|| Analyzer::new(sentira::emotions()).told_as(&analyzer)));
        let opinions = lists.aspects.then(|| OpinionReader::new(sentira::builtin(), topics)).flatten();
        Self { lists, model, spans, emotions, opinions: opinions.map(|own| own.following(analyzer)) }
    }

    /// Gives a value to each of [`Lists::added`].
    pub fn write(&mut self, prediction: &Prediction, reading: &mut Reading, texts: &[&str], fields: &mut Fields) {
        let Self { lists, model, spans, emotions, opinions } = self;
        match prediction.sentiment.filter(|_| model.labels().task() == Task::MultiLabel) {
            Some(sentiment) => fields.list(|out| write_labels(out, sentiment)),
            None => fields.text(prediction.label()),
        }
        fields.number(prediction.score());
        fields.number(prediction.confidence());
        fields.name(prediction.language.as_ref().map(Language::as_str));
        fields.name(Some(prediction.status.as_str()));
        if model.escalation().is_some() {
            fields.text(prediction.sentiment.map(|_| &*reading.model().card().name));
        }
        if lists.probabilities {
            write_probabilities(fields, model, reading.probabilities().filter(|_| prediction.sentiment.is_some()));
        }
        if let Some(analyzer) = emotions {
            let felt = prediction.sentiment.and_then(|_| analyzer.analyze_after(reading).sentiment);
            fields.list(|out| write_emotions(out, felt));
            write_probabilities(fields, analyzer.model(), analyzer.probabilities().filter(|_| felt.is_some()));
        }
        if model.rules().is_some() {
            fields.list(|out| {
                write_list(out, reading.rule_matches(), |out, own| {
                    spans.open(out, &own.span);
                    write_member(out, "label", Some(own.label), write_json_string);
                    write_member(out, "line", Some(own.line), write_count);
                    out.push(b'}');
                });
            });
        }
        if lists.explain {
            fields.list(|out| write_evidence(out, model, *spans, reading));
        }
        if lists.sentences {
            fields.list(|out| {
                write_list(out, reading.sentences(), |out, sentence| {
                    spans.open(out, &sentence.span);
                    write_prediction(out, model, &sentence.prediction);
                    if let Some(analyzer) = emotions {
                        write_member(
                            out,
                            "emotions",
                            Some(analyzer.analyze(sentence.span.text).sentiment),
                            write_emotions,
                        );
                    }
                    out.push(b'}');
                });
            });
        }
        if let Some(reader) = opinions {
            let polarities = model.labels().polarity();
            let side = prediction
                .sentiment
                .map(|own| own.chosen.first().zip(polarities).map_or(0.0, |(label, all)| all[label]));
            opinions::write(*spans, &side.map_or_else(Opinions::default, |_| reader.read(texts)), side, fields);
        }
    }
}

fn write_evidence(out: &mut Vec<u8>, model: &Model, spans: Spans, reading: &mut Reading) {
    write_list(out, reading.evidence(), |out, word| {
        spans.open(out, &word.span);
        write_member(out, "contribution", Some(word.contribution), write_number);
        if model.lexicon().is_some() {
            write_member(out, "entry", word.entry.as_deref(), write_json_string);
        }
        if model.rules().is_some() {
            write_member(out, "rule", word.rule.as_deref(), write_json_string);
        }
        out.push(b'}');
    });
}

fn write_prediction(out: &mut Vec<u8>, model: &Model, prediction: &Prediction) {
    match model.labels().task() {
        Task::MultiLabel => write_member(out, "sentiment", prediction.sentiment, write_labels),
        _ => write_member(out, "sentiment", prediction.label(), write_json_string),
    }
    write_member(out, "score", prediction.score(), write_number);
    write_member(out, "confidence", prediction.confidence(), write_number);
    write_member(out, "language", prediction.language.as_ref().map(Language::as_str), write_json_string);
    write_member(out, "status", Some(prediction.status.as_str()), write_json_string);
}

fn write_labels(out: &mut Vec<u8>, sentiment: Sentiment) {
    write_list(out, sentiment.labels(), write_json_string);
}

fn write_emotions(out: &mut Vec<u8>, felt: Option<Sentiment>) {
    write_list(out, felt.into_iter().flat_map(Sentiment::labels), write_json_string);
}

fn write_probabilities(fields: &mut Fields, model: &Model, probabilities: impl Iterator<Item = f64>) {
    let mut named = model.labels().names().iter().zip(probabilities).peekable();
    if named.peek().is_none() {
        return fields.empty();
    }
    fields.list(|out| {
        for (index, (name, probability)) in named.enumerate() {
            out.push(if index == 0 { b'{' } else { b',' });
            write_json_string(out, name);
            out.push(b':');
            write_number(out, probability);
        }
        out.push(b'}');
    });
}
