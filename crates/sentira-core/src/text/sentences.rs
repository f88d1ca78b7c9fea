//! Finds sentence boundaries among a text's tokens.

use std::ops::Range;

use super::{
    class::{HAN, UPPER},
    doc::{Doc, Kind},
    spelling::char_count,
    tables::{Pattern, TextTables},
};

impl TextTables {
    /// The token range of each sentence. Closing quotes and trailing emoji stay with their sentence.
    pub fn sentences(&self, doc: &Doc) -> Vec<Range<usize>> {
        let tokens = doc.tokens();
        let mut sentences = Vec::new();
        let (mut start, mut ended, mut has_words) = (0, false, false);
        let mut quoting = false;
        for (index, token) in tokens.iter().enumerate() {
            let is_quote = doc.form(token) == b"\"";
            quoting ^= is_quote;
            let opens =
                is_quote && quoting || ["¿", "¡", "(", "["].iter().any(|mark| mark.as_bytes() == doc.form(token));
            let trails = match token.kind {
                Kind::Emoji => true,
                Kind::Symbol => !opens && (index > 0 && doc.touches_next(index - 1) || !doc.touches_next(index)),
                _ => false,
            };
            if index > start && (token.starts_line || ended && !trails) {
                sentences.push(start..index);
                (start, ended, has_words) = (index, false, false);
            }
            // Numbers do not count, so that "1." begins an item rather than making one.
            has_words |= matches!(token.kind, Kind::Word | Kind::Hashtag | Kind::Han);
            ended |= (has_words || doc.form(token) != b".") && self.ends_sentence(doc, index);
        }
        sentences.extend((start < tokens.len()).then_some(start..tokens.len()));
        sentences
    }

    fn ends_sentence(&self, doc: &Doc, index: usize) -> bool {
        let tokens = doc.tokens();
        let next_is = |classes| tokens.get(index + 1).is_some_and(|next| doc.normal.is(next.start as usize, classes));
        match doc.form(&tokens[index]) {
            [b'!' | b'?', ..] => true,
            b".." => next_is(UPPER | HAN),
            b"." => {
                let Some(word) =
                    index.checked_sub(1).map(|before| &tokens[before]).filter(|word| word.kind == Kind::Word)
                else {
                    return true;
                };
                let form = doc.form(word);
                // A lone letter is an initial, as in "J. Smith" and "e.g.", but not in "so do I." or "it got an A."
                let before = index.checked_sub(2).map(|before| &tokens[before]);
                let after_small_word = before
                    .is_some_and(|before| before.kind == Kind::Word && !doc.normal.is(before.start as usize, UPPER));
                let is_pronoun_or_grade = matches!(form, b"i" | b"a") && after_small_word;
                let is_initial = char_count(form) == 1 && !is_pronoun_or_grade;
                let inside_a_name = doc.touches_next(index) && tokens[index + 1].kind == Kind::Word && !next_is(UPPER);
                !(is_initial || inside_a_name || self.find(Pattern::Abbreviation, form).is_some())
            }
            _ => false,
        }
    }
}
