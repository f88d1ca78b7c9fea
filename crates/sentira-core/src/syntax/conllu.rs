//! Reads and writes CoNLL-U, the format of Universal Dependencies.

use std::{fmt, ops::Range};

use super::{
    sentence::{Sentence, Tag, Word, composed, is_gap},
    tree::word_in_cycle,
};

const NO_SPACE: &str = "SpaceAfter=No";

/// A line that is not CoNLL-U.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ConlluError {
    /// Counted from 1.
    pub line: usize,
    /// The cause and the remedy.
    pub problem: String,
}

/// Takes lines, and gives each sentence as it ends. Empty nodes, which are no part of a tree, are left out.
#[derive(Default)]
pub struct ConlluReader {
    line: usize,
    sentence: Sentence,
    word_lines: Vec<usize>,
    /// A multiword token's last word, its bytes and its line.
    token: Option<(usize, Range<usize>, usize)>,
    has_space: bool,
}

/// Every sentence of a text in CoNLL-U.
pub fn read_conllu(text: &str) -> Result<Vec<Sentence>, ConlluError> {
    let mut reader = ConlluReader::default();
    text.lines().chain([""]).filter_map(|line| reader.push(line).transpose()).collect()
}

fn shown(cell: &str) -> String {
    format!("{:?}", &cell[..cell.floor_char_boundary(40)])
}

impl ConlluReader {
    /// Takes the next line. After the last, give it an empty one.
    pub fn push(&mut self, line: &str) -> Result<Option<Sentence>, ConlluError> {
        self.line += 1;
        // Files that were joined keep their byte-order marks, and a spreadsheet pads short lines with tabs.
        let line = &*composed(line.trim_matches([' ', '\r', '\n', '\u{feff}']));
        match line.strip_prefix('#') {
            _ if line.trim().is_empty() => return self.end_sentence(),
            Some(comment) => self.sentence.comments.push(comment.trim().to_owned()),
            None => self.push_word(line).map_err(|problem| ConlluError { line: self.line, problem })?,
        }
        Ok(None)
    }

    fn push_word(&mut self, line: &str) -> Result<(), String> {
        let mut cells: Vec<_> = line.split('\t').map(|cell| cell.trim_matches(' ')).collect();
        while cells.len() > 10 && cells.pop_if(|last| last.is_empty()).is_some() {}
        let [id, form, lemma, tag, _, features, head, relation, _, notes] = cells[..] else {
            return Err(format!(
                "it has {} of CoNLL-U's ten columns; separate them with tabs, and write _ in an empty one",
                cells.len()
            ));
        };
        let next = self.sentence.words.len() + 1;
        let numbers = |separator| {
            id.split_once(separator).and_then(|(a, b)| Some((a.parse::<usize>().ok()?, b.parse::<usize>().ok()?)))
        };
        if numbers('.').is_some() {
            return Ok(());
        }
        if form.trim().is_empty() {
            return Err("its second column is empty; write the word there".to_owned());
        }
        if let Some((first, last)) = numbers('-') {
            if first != next || last <= first || self.token.is_some() {
                return Err(format!(
                    "the range {} does not cover the next words, from {next}; put it just before them",
                    shown(id)
                ));
            }
            self.token = Some((last, self.push_token(form, notes), self.line));
            return Ok(());
        }
        if id.parse() != Ok(next) {
            return Err(format!(
                "its id is {} where {next} is due; number words from 1, and end each sentence with an empty line",
                shown(id)
            ));
        }
        let known = |cell: &'_ str| (cell != "_" && !cell.is_empty()).then(|| cell.to_owned());
        let tag = known(tag).map(|tag| {
            tag.parse::<Tag>()
                .map_err(|()| format!("{} is no universal part of speech; write one such as NOUN, or _", shown(&tag)))
        });
        let head = known(head).map(|head| {
            head.parse().map_err(|_| format!("its head {} is no word's number; write one, 0 or _", shown(&head)))
        });
        let span = self.token.as_ref().map(|(_, span, _)| span.clone()).unwrap_or_else(|| self.push_token(form, notes));
        self.token.take_if(|(last, ..)| *last == next);
        let notes: Vec<_> = notes.split('|').filter(|&note| note != NO_SPACE && !["_", ""].contains(&note)).collect();
        self.sentence.words.push(Word {
            form: form.into(),
            lemma: known(lemma).unwrap_or_default().into(),
            tag: tag.transpose()?,
            features: known(features).unwrap_or_default().into(),
            head: head.transpose()?,
            relation: known(relation).unwrap_or_default().into(),
            span,
            notes: notes.join("|").into(),
        });
        self.word_lines.push(self.line);
        Ok(())
    }

    fn push_token(&mut self, form: &str, notes: &str) -> Range<usize> {
        let text = &mut self.sentence.text;
        text.extend(self.has_space.then_some(' '));
        text.push_str(form);
        self.has_space = !notes.split('|').any(|note| note == NO_SPACE);
        text.len() - form.len()..text.len()
    }

    fn end_sentence(&mut self) -> Result<Option<Sentence>, ConlluError> {
        let fail = |line, problem: String| Err(ConlluError { line, problem });
        if let Some((last, _, line)) = self.token {
            return fail(line, format!("its range runs to word {last}, past the end of the sentence; shorten it"));
        }
        // Comments that stand alone belong to the next sentence.
        if self.sentence.words.is_empty() {
            return Ok(None);
        }
        let Self { sentence, word_lines: lines, .. } =
            std::mem::replace(self, Self { line: self.line, ..Self::default() });
        let count = sentence.words.len();
        if let Some(word) = sentence.words.iter().position(|word| word.head > Some(count)) {
            return fail(
                lines[word],
                format!("its head is past the sentence's {count} words; write a word's number, or 0"),
            );
        }
        match sentence.heads().and_then(|heads| word_in_cycle(&heads)) {
            Some(word) => {
                fail(lines[word], "its heads lead back to it, and never to the root; mend one of them".to_owned())
            }
            None => Ok(Some(sentence)),
        }
    }
}

/// Text that can be a cell: on one line, with single spaces, and never empty.
struct Cell<'a>(&'a str);

impl fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = self.0.split(is_gap).filter(|part| !part.is_empty());
        out.write_str(parts.next().unwrap_or("_"))?;
        parts.try_for_each(|part| write!(out, " {part}"))
    }
}

/// Its comments and words in CoNLL-U, with the empty line that ends them.
impl fmt::Display for Sentence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_text =
            |comment: &&String| comment.strip_prefix("text").is_some_and(|rest| rest.trim_start().starts_with('='));
        for comment in self.comments.iter().filter(|comment| !is_text(comment)) {
            writeln!(out, "# {}", Cell(comment))?;
        }
        // Its tokens must spell it, so markup between them becomes a space.
        let (mut text, mut end) = (String::with_capacity(self.text.len()), 0);
        for span in self.tokens().map(|words| &words[0].span) {
            text.extend([
                if span.start == end { "" } else { " " },
                &composed(self.text.get(span.clone()).unwrap_or_default()),
            ]);
            end = span.end;
        }
        writeln!(out, "# text = {}", Cell(&text))?;
        let mut id = 0;
        for words in self.tokens() {
            let span = words[0].span.clone();
            let touches_next = self.words.get(id + words.len()).is_some_and(|next| next.span.start == span.end);
            if words.len() > 1 {
                let (form, notes) = (
                    Cell(&composed(self.text.get(span).unwrap_or_default())),
                    if touches_next { NO_SPACE } else { "_" },
                );
                writeln!(out, "{}-{}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{notes}", id + 1, id + words.len())?;
            }
            for word in words {
                id += 1;
                let [form, lemma, features, relation] =
                    [&word.form, &word.lemma, &word.features, &word.relation].map(|cell| Cell(cell));
                write!(out, "{id}\t{form}\t{lemma}\t{}\t_\t{features}\t", word.tag.map_or("_", Tag::as_str))?;
                match word.head {
                    Some(head) => write!(out, "{head}")?,
                    None => out.write_str("_")?,
                }
                match (touches_next && words.len() == 1, word.notes.as_str()) {
                    (true, "") => writeln!(out, "\t{relation}\t_\t{NO_SPACE}")?,
                    (true, notes) => writeln!(out, "\t{relation}\t_\t{}|{NO_SPACE}", Cell(notes))?,
                    (false, notes) => writeln!(out, "\t{relation}\t_\t{}", Cell(notes))?,
                }
            }
        }
        writeln!(out)
    }
}
