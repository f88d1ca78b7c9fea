//! A text in several fields, such as a title, pros and cons.

use std::ops::Range;

use super::{Doc, Kind, Language, MAX_TEXT_BYTES, TextTables, Token, Trees};

/// The fields of one row, tokenised as the lines of one text.
#[derive(Default)]
pub struct Fields {
    doc: Doc,
    joined: String,
    /// Where each field starts in `joined`.
    offsets: Vec<usize>,
    tokens: Vec<Range<usize>>,
}

impl Fields {
    /// Tokenises `texts` as `count` fields: missing ones are empty, and surplus ones join the last.
    /// Says no, and holds no tokens, if together they are over [`MAX_TEXT_BYTES`].
    #[inline]
    pub fn read(&mut self, tables: &TextTables, texts: &[impl AsRef<str>], count: usize) -> bool {
        self.offsets.clear();
        let mut len = 0;
        for text in texts {
            self.offsets.push(len);
            len += text.as_ref().len() + 1;
        }
        let fits = len <= MAX_TEXT_BYTES + 1;
        self.joined.clear();
        match texts {
            _ if !fits => tables.tokenize("", &mut self.doc),
            [text] => tables.tokenize(text.as_ref(), &mut self.doc),
            _ => {
                texts.iter().for_each(|text| self.joined.extend([text.as_ref(), "\n"]));
                self.joined.pop();
                tables.tokenize(&self.joined, &mut self.doc);
            }
        }
        self.tokens.clear();
        let (tokens, mut start) = (self.doc.tokens(), 0);
        for next in 1..=count {
            let is_before =
                |offset: usize| tokens.partition_point(|token| self.doc.normal.original_offset(token.start) < offset);
            let end = self.offsets.get(next).filter(|_| next < count).map_or(tokens.len(), |&offset| is_before(offset));
            self.tokens.push(start..end);
            start = end;
        }
        fits
    }

    /// All the tokens.
    #[inline]
    pub fn doc(&self) -> &Doc {
        &self.doc
    }

    /// The text that the tokens are of, given the fields that were read.
    pub(crate) fn whole<'a>(&'a self, texts: &[&'a str]) -> &'a str {
        match texts {
            [text] if text.len() <= MAX_TEXT_BYTES => text,
            _ => &self.joined,
        }
    }

    pub(crate) fn set_trees(&mut self, trees: Trees) {
        self.doc.trees = trees;
    }

    pub(crate) fn set_language(&mut self, language: Option<Language>) {
        self.doc.language = language;
    }

    /// Makes each run of tokens one word with another form and the same span, and changes the run to
    /// where that word now is. The runs come in order, and each is within a field.
    pub(crate) fn respell<'a>(&mut self, runs: impl Iterator<Item = (&'a mut Range<usize>, &'a str)>) {
        let Doc { normal, tokens, rewritten, .. } = &mut self.doc;
        let ends = Vec::from_iter(self.tokens.iter().map(|field| tokens.get(field.end).map(|next| next.start)));
        let (mut read, mut written) = (0, 0);
        for (run, form) in runs {
            tokens.copy_within(read..run.start, written);
            written += run.start - read;
            let (form_start, form_len) = ((normal.len + rewritten.len()) as u32, form.len() as u32);
            rewritten.extend(form.bytes());
            let end = tokens[run.end - 1].end;
            tokens[written] = Token { end, form_start, form_len, kind: Kind::Word, ..tokens[run.start] };
            (read, *run) = (run.end, written..written + 1);
            written += 1;
        }
        tokens.drain(written..read);
        let mut start = 0;
        for (field, end) in self.tokens.iter_mut().zip(ends) {
            *field = start..end.map_or(tokens.len(), |end| tokens.partition_point(|token| token.start < end));
            start = field.end;
        }
    }

    /// The tokens of each field.
    #[inline]
    pub fn tokens(&self) -> &[Range<usize>] {
        &self.tokens
    }

    /// Which of `texts` a non-empty run of tokens starts in, and the bytes of it that they cover.
    pub fn span(&self, texts: &[&str], tokens: Range<usize>) -> (usize, Range<usize>) {
        let bytes = self.doc.span(self.whole(texts), tokens);
        let index = self.offsets.partition_point(|&offset| offset <= bytes.start) - 1;
        (index, bytes.start - self.offsets[index]..texts[index].len().min(bytes.end - self.offsets[index]))
    }
}
