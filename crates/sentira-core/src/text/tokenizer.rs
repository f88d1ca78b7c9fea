//! Splits a folded text into tokens.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::{
    class::{CYRILLIC, DIGIT, EMOJI, HAN, LATIN, LETTER, SPACE, UPPER, WORD},
    doc::{Doc, Kind, Token},
    fold::Normal,
    lookalikes, markup,
    run::Run,
    spelling::last_char_start,
    tables::{Pattern, TextTables},
};

/// English endings that are words of their own: "it" + "'s". Other apostrophes end the word
/// before them, as in French "l'" + "hôtel", except that "n't" stays whole.
const CLITICS: [&[u8]; 6] = [b"s", b"m", b"d", b"re", b"ve", b"ll"];
const SMILE: &[u8] = b"))";
const FROWN: &[u8] = b"((";

struct Tokenizer<'a> {
    tables: &'a TextTables,
    text: &'a Normal,
    tokens: &'a mut Vec<Token>,
    rewritten: &'a mut Vec<u8>,
    links: &'a mut Vec<Range<u32>>,
    starts_line: bool,
    open_brackets: usize,
    /// Where the last link, handle or tag ended.
    markup_end: usize,
    mostly_cyrillic: Option<bool>,
}

pub(super) fn tokenize(tables: &TextTables, doc: &mut Doc) {
    let Doc { normal: text, tokens, rewritten, links, .. } = doc;
    links.clear();
    tokens.clear();
    rewritten.clear();
    let mut tokenizer = Tokenizer {
        tables,
        text,
        tokens,
        rewritten,
        links,
        starts_line: false,
        open_brackets: 0,
        markup_end: 0,
        mostly_cyrillic: None,
    };
    dispatch!(Level::new(), simd => tokenizer.read_all(simd));
    // A bracket that ends the text opens nothing.
    if tokenizer.tokens.last().is_some_and(|last| last.kind == Kind::Symbol && text.bytes[last.start as usize] == b'(')
    {
        tokenizer.make_face(FROWN);
    }
}

impl Tokenizer<'_> {
    #[inline(always)]
    fn read_all(&mut self, simd: impl Simd) {
        let (bytes, classes) = (&self.text.bytes[..], &self.text.classes[..]);
        let (mut at, len) = (0, self.text.len);
        while at < len {
            let class = classes[at];
            at = if class & WORD != 0 {
                self.word(at, &Run::scan(simd, classes, at))
            } else if class & SPACE != 0 {
                self.starts_line |= matches!(bytes[at], b'\n' | b'\r');
                at + 1
            } else if class == HAN && bytes[at] & 0xf0 == 0xe0 {
                // Nearly all are three bytes, and saying so lets the processor run ahead.
                self.push(at..at + 3, Kind::Han)
            } else if class & (HAN | EMOJI) != 0 {
                self.push(at..self.text.char_end(at), if class == HAN { Kind::Han } else { Kind::Emoji })
            } else {
                self.symbol(at)
            };
            at += usize::from(bytes[at] == b' ');
        }
    }

    /// Adds a token whose form is its text, and returns its end.
    #[inline(always)]
    fn push(&mut self, span: Range<usize>, kind: Kind) -> usize {
        self.push_cased(span, kind, false)
    }

    #[inline(always)]
    fn push_cased(&mut self, span: Range<usize>, kind: Kind, shouted: bool) -> usize {
        let (start, end) = (span.start as u32, span.end as u32);
        let starts_line = std::mem::take(&mut self.starts_line);
        self.tokens.push(Token { start, end, form_start: start, form_len: end - start, kind, shouted, starts_line });
        span.end
    }

    fn last(&mut self) -> &mut Token {
        self.tokens.last_mut().expect("a token was just added")
    }

    /// Gives the last token the form that `write` appends.
    fn rewrite(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.rewritten.len();
        write(self.rewritten);
        self.last().form_len = (self.rewritten.len() - start) as u32;
        self.last().form_start = (self.text.len + start) as u32;
    }

    #[inline(always)]
    fn word(&mut self, start: usize, run: &Run) -> usize {
        let text = self.text;
        let mut end = run.end;
        if !text.is(end, SPACE) {
            if end == text.char_end(start)
                && let Some(end) = self.emoticon(start)
            {
                return end;
            }
            end = self.past_inner_punctuation(end);
        }
        // What is left of a link that was cut short or masked.
        if text.bytes[start..].starts_with(b"http")
            && matches!(&text.bytes[start..end], b"http" | b"https")
            && text.bytes[end] != b':'
        {
            return end;
        }
        self.push_word(start..end, run, Kind::Word)
    }

    #[inline(always)]
    fn push_word(&mut self, span: Range<usize>, run: &Run, kind: Kind) -> usize {
        let is_word = run.scripts != 0;
        let shouted = is_word & !run.has_small_letter & (span.len() > 2);
        self.push_cased(span.clone(), if is_word { kind } else { Kind::Number }, shouted);
        if run.scripts.count_ones() > 1 {
            self.repair_lookalikes(span.clone());
        }
        span.end
    }

    /// Extends a word over its apostrophe, or a number over its separators.
    fn past_inner_punctuation(&self, mut end: usize) -> usize {
        let text = self.text;
        if text.bytes[end] == b'\'' && text.is(end + 1, LATIN) {
            let after = Run::at(&text.classes, end + 1).end;
            return match &text.bytes[end + 1..after] {
                b"t" => after,
                ending if CLITICS.contains(&ending) => end,
                _ => end + 1,
            };
        }
        while matches!(text.bytes[end], b'.' | b',' | b':') && text.follows(end, DIGIT) && text.is(end + 1, DIGIT) {
            end = Run::at(&text.classes, end + 1).end;
        }
        end
    }

    #[cold]
    fn repair_lookalikes(&mut self, word: Range<usize>) {
        let (tables, text) = (self.tables, self.text);
        let count = |class| text.classes[..text.len].iter().filter(|&&bits| bits & class != 0).count();
        // A Cyrillic letter is two bytes.
        let mostly_cyrillic = *self.mostly_cyrillic.get_or_insert_with(|| count(CYRILLIC) > 2 * count(LATIN));
        self.rewrite(|form| lookalikes::repair(tables, text, word, mostly_cyrillic, form));
    }

    #[inline(never)]
    fn symbol(&mut self, start: usize) -> usize {
        let text = self.text;
        let first_end = text.char_end(start);
        if !text.is(first_end, SPACE) {
            if let Some(markup) = markup::find(self.tables, text, start, self.markup_end) {
                return self.skip(&markup);
            }
            if let Some(end) = self.emoticon(start) {
                return end;
            }
        }
        match text.bytes[start] {
            b'#' => return self.hashtag(first_end),
            b'(' | b')' => return self.brackets(start),
            b'\'' if text.is(first_end, LATIN) && text.follows(start, WORD) => {
                let end = Run::at(&text.classes, first_end).end;
                if CLITICS.contains(&&text.bytes[first_end..end]) {
                    return self.push(start..end, Kind::Word);
                }
            }
            _ => {}
        }
        let end = self.past_repeats(start..first_end);
        self.push(start..end, Kind::Symbol);
        // "!!" and "!!!!!" are one form.
        self.last().form_len = (end - start).min(2 * (first_end - start)) as u32;
        end
    }

    /// The end of the run that repeats this character.
    #[inline(always)]
    fn past_repeats(&self, character: Range<usize>) -> usize {
        let (bytes, width) = (&self.text.bytes, character.len());
        let end = self.text.skip_while(character.end, |offset| bytes[offset] == bytes[offset - width]);
        if width == 1 { end } else { end - (end - character.end) % width }
    }

    /// Passes over markup, taking back whatever of it was already read as tokens.
    fn skip(&mut self, markup: &markup::Markup) -> usize {
        let start = markup.span.start as u32;
        let bytes = &self.text.bytes;
        let past_mark = |token: &Token| token.start + u32::from(bytes[token.start as usize] == b'#');
        while let Some(token) = self.tokens.pop_if(|token| past_mark(token) >= start) {
            self.starts_line |= token.starts_line;
        }
        if let Some(token) = self.tokens.last_mut().filter(|token| token.end > start) {
            (token.end, token.form_start, token.form_len) = (start, past_mark(token), start - past_mark(token));
        }
        self.starts_line |= markup.breaks_line;
        self.links.extend(markup.is_link.then_some(start..markup.span.end as u32));
        self.markup_end = markup.span.end;
        markup.span.end
    }

    /// Reads the longest emoticon that starts here, if there is one.
    fn emoticon(&mut self, start: usize) -> Option<usize> {
        let text = self.text;
        let find = |pattern, end: usize| self.tables.find_prefix(pattern, &text.bytes[start..], end - start);
        let (mut end, mut found) = (text.char_end(start), None);
        while !text.is(end, SPACE | HAN) {
            end = text.char_end(end);
            if find(Pattern::EmoticonStart, end).is_none() {
                break;
            }
            found = find(Pattern::Emoticon, end).map(|emoji| (end, emoji)).or(found);
        }
        let (end, emoji) = found?;
        let last = start + last_char_start(&text.bytes[start..end]);
        let end = self.past_repeats(last..end);
        // Text may be glued to a smile, but "note:(see" and "time:days" hold no emoticon.
        if text.is(end, WORD | HAN) && !matches!(text.bytes[last], b')' | b'^') {
            return None;
        }
        self.push(start..end, Kind::Emoji);
        self.rewrite(|form| form.extend(emoji.encode_utf8(&mut [0; 4]).bytes()));
        Some(end)
    }

    /// Russian writers smile with brackets that close nothing, and frown with ones that open nothing.
    fn brackets(&mut self, start: usize) -> usize {
        let text = self.text;
        let (end, face) = if text.bytes[start] == b'(' {
            let end = self.past_repeats(start..start + 1);
            let trails = text.is(end, SPACE | EMOJI) && (text.follows(start, WORD) || end - start > 1);
            if !trails {
                self.open_brackets += end - start;
                return self.push(start..end, Kind::Symbol);
            }
            (end, FROWN)
        } else {
            let numbers_an_item =
                text.follows(start, DIGIT) || text.follows(start, LATIN) && !text.follows(start - 1, WORD);
            if self.open_brackets > 0 || numbers_an_item && text.bytes[start + 1] != b')' {
                self.open_brackets = self.open_brackets.saturating_sub(1);
                return self.push(start..start + 1, Kind::Symbol);
            }
            (self.past_repeats(start..start + 1), SMILE)
        };
        self.push(start..end, Kind::Emoji);
        self.make_face(face);
        end
    }

    fn make_face(&mut self, face: &[u8]) {
        self.last().kind = Kind::Emoji;
        self.rewrite(|form| form.extend(face));
    }

    /// Splits a hashtag at underscores, digits and capitals. Its `#` is in the first part's span but not its form.
    fn hashtag(&mut self, mut start: usize) -> usize {
        let text = self.text;
        let small = |offset| text.is(offset, LETTER) && !text.is(offset, UPPER);
        let (mark, first) = (start as u32 - 1, self.tokens.len());
        while text.is(start, WORD) {
            let mut run = Run::empty(start);
            loop {
                let (before, here) = (run.end, text.char_end(run.end));
                run.take(text.classes[before], here);
                let new_word = text.is(here, UPPER) && (small(before) || small(text.char_end(here)));
                if new_word || !text.is(here, WORD) || text.is(here, DIGIT) != text.is(before, DIGIT) {
                    break;
                }
            }
            start = self.push_word(start..run.end, &run, Kind::Hashtag);
            start = text.skip_while(start, |offset| text.bytes[offset] == b'_');
        }
        if let Some(token) = self.tokens.get_mut(first) {
            token.start = mark;
        }
        start
    }
}
