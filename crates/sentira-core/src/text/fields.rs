//! A text in several fields, such as a title, pros and cons.

use std::ops::Range;

use super::{Context, Doc, Kind, Language, MAX_TEXT_BYTES, TextTables, Token, Trees};

/// The fields of one row, tokenised as the lines of one text.
#[derive(Default)]
pub struct Fields {
    doc: Doc,
    joined: String,
    /// Where each field starts in `joined`.
    offsets: Vec<usize>,
    tokens: Vec<Range<usize>>,
    /// If it was revised: the new text, and where each change is in that and in the typed one.
    revised: String,
    moves: Vec<[Range<usize>; 2]>,
}

impl Fields {
    /// Tokenises `texts` as `count` fields: missing ones are empty, and surplus ones join the last.
    /// Says no, and holds no tokens, if together they are over [`MAX_TEXT_BYTES`].
    #[inline]
    pub fn read(&mut self, tables: &TextTables, texts: &[impl AsRef<str>], count: usize) -> bool {
        crate::stop::check();
        self.offsets.clear();
        self.moves.clear();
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
        self.divide(count);
        fits
    }

    /// Tokenises the fields that were just read again, with some bytes of their [whole](Self::whole) text
    /// replaced. Spans stay those of what was typed, and what was shouted still counts as that.
    pub(crate) fn revise<'a>(
        &mut self,
        tables: &TextTables,
        texts: &[&str],
        changes: impl Iterator<Item = (Range<usize>, &'a str)>,
    ) {
        let (mut revised, mut moves) = (std::mem::take(&mut self.revised), std::mem::take(&mut self.moves));
        let (typed, mut done, mut shouted) = (self.whole(texts), 0, Vec::new());
        revised.clear();
        for (bytes, replacement) in changes {
            revised.extend([&typed[done..bytes.start], replacement]);
            let (new, old) = (revised.len() - replacement.len()..revised.len(), &typed[bytes.clone()]);
            shouted
                .extend((old.contains(char::is_uppercase) && !old.contains(char::is_lowercase)).then(|| new.clone()));
            done = bytes.end;
            moves.push([new, bytes]);
        }
        revised.push_str(&typed[done..]);
        if !moves.is_empty() && revised.len() <= MAX_TEXT_BYTES {
            tables.tokenize(&revised, &mut self.doc);
            shouted.into_iter().for_each(|bytes| self.doc.shout(bytes));
            self.moves = moves;
            self.divide(self.tokens.len());
        }
        self.revised = revised;
    }

    /// The typed bytes that some of the revised text stands for.
    fn typed(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let last = |offset: usize| self.moves[..self.moves.partition_point(|own| own[0].start < offset)].last();
        let shifted = |offset: usize, [new, old]: &[Range<usize>; 2]| old.end + offset.saturating_sub(new.end);
        let start =
            last(start + 1).map_or(start, |own| if start < own[0].end { own[1].start } else { shifted(start, own) });
        start..last(end).map_or(end, |own| shifted(end, own))
    }

    #[inline]
    fn divide(&mut self, count: usize) {
        self.tokens.clear();
        let (tokens, mut start) = (self.doc.tokens(), 0);
        for next in 1..=count {
            let typed = |token: &Token| self.typed(self.doc.normal.original_offset(token.start)..0).start;
            let is_before = |offset: usize| tokens.partition_point(|token| typed(token) < offset);
            let end = self.offsets.get(next).filter(|_| next < count).map_or(tokens.len(), |&offset| is_before(offset));
            self.tokens.push(start..end);
            start = end;
        }
    }

    /// All the tokens.
    #[inline]
    pub fn doc(&self) -> &Doc {
        &self.doc
    }

    /// The text that the tokens are of, given the fields that were read.
    pub(crate) fn whole<'a>(&'a self, texts: &[&'a str]) -> &'a str {
        match texts {
            _ if !self.moves.is_empty() => &self.revised,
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

    /// Finds the target in the fields that were read, and keeps to `window` tokens on each side of it in its own.
    /// Says no if they lack it.
    pub fn set_context(&mut self, tables: &TextTables, texts: &[&str], context: &Context, window: usize) -> bool {
        self.doc.position.set(context.position);
        let Some(target) = &context.target else { return true };
        let typed = target.bytes(texts).map(|(field, bytes)| self.tokens_of(field, bytes));
        let Some(focus) = typed.or_else(|| target.tokens(tables, &self.doc)) else { return false };
        if let Some(own) = self.tokens.iter_mut().find(|own| own.start <= focus.start && focus.end <= own.end) {
            *own = focus.start.saturating_sub(window).max(own.start)..focus.end.saturating_add(window).min(own.end);
        }
        self.doc.focus = Some(focus);
        true
    }

    pub(crate) fn set_focus(&mut self, tokens: Option<Range<usize>>) {
        self.doc.focus = tokens;
    }

    /// The tokens that overlap some bytes of one of the texts that were read.
    pub(crate) fn tokens_of(&self, text: usize, bytes: Range<usize>) -> Range<usize> {
        let original = |offset| self.doc.normal.original_offset(offset);
        let (typed, start) =
            (|token: &Token| self.typed(original(token.start)..original(token.end)), self.offsets[text]);
        let first = self.doc.tokens.partition_point(|token| typed(token).end <= start + bytes.start);
        first..self.doc.tokens.partition_point(|token| typed(token).start < start + bytes.end).max(first)
    }

    /// The tokens of each field.
    #[inline]
    pub fn tokens(&self) -> &[Range<usize>] {
        &self.tokens
    }

    /// Which of `texts` a non-empty run of tokens starts in, and the bytes of it that they cover.
    pub fn span(&self, texts: &[&str], tokens: Range<usize>) -> (usize, Range<usize>) {
        let bytes = self.typed(self.doc.span(self.whole(texts), tokens));
        let index = self.offsets.partition_point(|&offset| offset <= bytes.start) - 1;
        (index, bytes.start - self.offsets[index]..texts[index].len().min(bytes.end - self.offsets[index]))
    }
}
