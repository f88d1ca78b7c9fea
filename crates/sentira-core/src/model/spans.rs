use std::ops::Range;

use super::Span;

/// Makes spans of a field, counting characters from each to the next.
pub(crate) struct Spanner<'t> {
    pub field: usize,
    pub text: &'t str,
    byte: usize,
    char: usize,
}

impl<'t> Spanner<'t> {
    pub fn new(field: usize, text: &'t str) -> Self {
        Self { field, text, byte: 0, char: 0 }
    }

    pub fn span(&mut self, bytes: Range<usize>) -> Span<'t> {
        let between = self.text[self.byte.min(bytes.start)..self.byte.max(bytes.start)].chars().count();
        (self.char, self.byte) =
            (if bytes.start < self.byte { self.char - between } else { self.char + between }, bytes.start);
        let text = &self.text[bytes.clone()];
        Span { field: self.field, text, bytes, chars: self.char..self.char + text.chars().count() }
    }
}
