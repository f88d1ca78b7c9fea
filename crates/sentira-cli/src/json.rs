//! Writes the lists in added fields, as JSON.

use sentira::Span;
use sentira_io::{Shape, write_json_string};

/// Writes spans of a row's text columns. With several, each span says which it is in.
#[derive(Clone, Copy)]
pub struct Spans<'a>(pub &'a [String]);

impl Spans<'_> {
    /// That of a list of spans with more members.
    pub fn shape(self, more: &[(&'static str, Shape)]) -> Shape {
        use Shape::{Integer, List, Text};
        let column = &[("column", Text)][..usize::from(self.0.len() > 1)];
        List(Shape::object([&[("text", Text)], column, &[("start", Integer), ("end", Integer)], more].concat()).into())
    }

    /// Opens an object with a span's members.
    pub fn open(self, out: &mut Vec<u8>, span: &Span) {
        out.extend_from_slice(b"{\"text\":");
        write_json_string(out, span.text);
        self.write_column(out, span.field);
        write_offsets(out, &span.chars);
    }

    /// The same for no span of a field.
    pub fn open_nowhere(self, out: &mut Vec<u8>, field: usize) {
        out.extend_from_slice(b"{\"text\":null");
        self.write_column(out, field);
        out.extend_from_slice(b",\"start\":null,\"end\":null");
    }

    fn write_column(self, out: &mut Vec<u8>, field: usize) {
        if self.0.len() > 1 {
            write_member(out, "column", Some(self.0[field].as_str()), write_json_string);
        }
    }
}

pub fn write_count(out: &mut Vec<u8>, count: usize) {
    out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
}

pub fn write_list<T>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Vec<u8>, T)) {
    out.push(b'[');
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(b']');
}

pub fn write_member<T>(out: &mut Vec<u8>, key: &str, value: Option<T>, write: impl Fn(&mut Vec<u8>, T)) {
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

/// Writes a range's members.
pub fn write_offsets(out: &mut Vec<u8>, chars: &std::ops::Range<usize>) {
    for (key, offset) in [("start", chars.start), ("end", chars.end)] {
        write_key(out, key);
        write_count(out, offset);
    }
}
