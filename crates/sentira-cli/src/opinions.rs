//! The fields that `--aspects` adds.

use sentira::opinions::{Opinion, Opinions, Polarity, Rollup};
use sentira_io::{Fields, Shape, write_json_string, write_number};

use crate::json::{Spans, write_count, write_list, write_member};

/// Each field's name after the prefix, and its shape.
pub fn shapes(spans: Spans) -> [(&'static str, Shape); 4] {
    use Shape::{Boolean, Integer, List, Number, Text};
    let texts = || List(Text.into());
    let opinion = [
        ("topic", Text),
        ("opinion", texts()),
        ("sentiment", Text),
        ("score", Number),
        ("intensity", Text),
        ("confidence", Number),
        ("kind", Text),
        ("holder", Text),
        ("relation", Text),
        ("clause", Text),
        ("clause_start", Integer),
        ("clause_end", Integer),
        ("paragraph", Integer),
    ];
    let paragraph = [("sentiment", Text), ("intensity", Text), ("topics", texts()), ("justification", Text)];
    [
        ("aspects", spans.shape(&opinion)),
        ("paragraphs", spans.shape(&paragraph)),
        ("mixed", Boolean),
        ("justification", Text),
    ]
}

/// `side` is above zero if the row's label is positive and below if it is negative; `None` if it was not scored.
pub fn write(spans: Spans, opinions: &Opinions, side: Option<f64>, fields: &mut Fields) {
    fields.list(|out| write_list(out, &opinions.all, |out, own| write_opinion(out, spans, own)));
    fields.list(|out| {
        write_list(out, opinions.paragraphs.iter().enumerate(), |out, (index, span)| {
            let Rollup { polarity, topics, justification, .. } = opinions.paragraph(index);
            spans.open(out, span);
            write_member(out, "sentiment", Some(polarity.as_str()), write_json_string);
            write_member(out, "intensity", justification.and_then(Opinion::intensity), write_json_string);
            write_member(out, "topics", Some(topics), |out, own| write_list(out, own, write_json_string));
            write_member(out, "justification", justification.map(|own| own.clause.text), write_json_string);
            out.push(b'}');
        });
    });
    let whole = opinions.whole(side.filter(|&side| side != 0.0));
    fields.boolean(side.map(|_| whole.polarity == Polarity::Mixed));
    fields.text(whole.justification.map(|own| own.clause.text));
}

fn write_opinion(out: &mut Vec<u8>, spans: Spans, own: &Opinion) {
    match &own.aspect {
        Some(aspect) => spans.open(out, aspect),
        None => spans.open_nowhere(out, own.clause.field),
    }
    write_member(out, "topic", own.topic.as_deref(), write_json_string);
    write_member(out, "opinion", Some(own.words.iter().copied()), |out, own| write_list(out, own, write_json_string));
    write_member(out, "sentiment", Some(own.polarity.as_str()), write_json_string);
    write_member(out, "score", Some(own.score), write_number);
    write_member(out, "intensity", own.intensity(), write_json_string);
    write_member(out, "confidence", Some(own.confidence), write_number);
    write_member(out, "kind", Some(own.act.as_str()), write_json_string);
    write_member(out, "holder", own.holder, write_json_string);
    write_member(out, "relation", own.relation.map(|own| own.as_str()), write_json_string);
    write_member(out, "clause", Some(own.clause.text), write_json_string);
    for (key, number) in
        [("clause_start", own.clause.chars.start), ("clause_end", own.clause.chars.end), ("paragraph", own.paragraph)]
    {
        write_member(out, key, Some(number), write_count);
    }
    out.push(b'}');
}
