//! Rewrites a JSON array, pages of JSON, fastText's lines or CoNLL-U as JSON Lines while it is read.

use crate::{batch::MAX_ROW_BYTES, conllu::Documents, escape::write_json_bytes, posts};

const LABEL_MARK: &[u8] = b"__label__";

pub(crate) enum Rewriter {
    Json(JsonItems),
    /// Lines, or else items, that may each list many rows; and the start of one whose end has not come.
    Pages(Option<JsonItems>, Vec<u8>),
    /// Holds the start of a line whose end has not come.
    FastText(Vec<u8>),
    Conllu(Documents),
}

impl Rewriter {
    /// Whether a stream starts as a JSON array of objects does.
    pub fn is_json_array(bytes: &[u8]) -> bool {
        bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).take(3).eq(b"[{\"")
    }

    pub fn is_fasttext(bytes: &[u8]) -> bool {
        bytes.trim_ascii_start().starts_with(LABEL_MARK)
    }

    /// Appends what the next bytes become; or says what is wrong and what to do.
    pub fn push(&mut self, bytes: &[u8], at_end: bool, out: &mut Vec<u8>) -> Result<(), String> {
        match self {
            Self::Json(items) => items.push_checked(bytes, at_end, out)?,
            Self::Pages(items, pending) => {
                let searched = pending.len();
                match items {
                    Some(items) => items.push_checked(bytes, at_end, pending)?,
                    None => pending.extend(bytes),
                }
                let whole = memchr::memrchr(b'\n', &pending[searched..]).map_or(0, |end| searched + end + 1);
                let whole = if at_end { pending.len() } else { whole };
                pending[..whole].split_inclusive(|&byte| byte == b'\n').for_each(|line| posts::write_rows(line, out));
                pending.drain(..whole);
                if pending.len() > 16 * MAX_ROW_BYTES {
                    return Err("one of its objects is over the limit of 1 GiB; save its rows as JSON Lines".to_owned());
                }
            }
            Self::Conllu(documents) => documents.push(bytes, at_end, out)?,
            Self::FastText(pending) => {
                pending.extend_from_slice(bytes);
                let unended = memchr::memrchr2(b'\n', b'\r', bytes).map_or(pending.len(), |end| bytes.len() - end - 1);
                let whole = pending.len() - if at_end { 0 } else { unended };
                pending[..whole]
                    .split(|byte| b"\r\n".contains(byte))
                    .for_each(|line| write_fasttext(line.trim_ascii(), out));
                pending.drain(..whole);
                if pending.len() > MAX_ROW_BYTES {
                    return Err("a line is over the limit of 64 MiB for a row; split it".to_owned());
                }
            }
        }
        Ok(())
    }
}

fn write_fasttext(mut line: &[u8], out: &mut Vec<u8>) {
    if line.is_empty() {
        return;
    }
    let mut labels = Vec::new();
    while let Some(rest) = line.strip_prefix(LABEL_MARK) {
        let (label, rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
        labels.push(label);
        line = rest.trim_ascii_start();
    }
    let [open, close]: [&[u8]; 2] = match labels.len() {
        0 => [b"null", b""],
        1 => [b"", b""],
        _ => [b"[", b"]"],
    };
    out.extend([b"{\"label\":", open].concat());
    for (index, label) in labels.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write_json_bytes(out, label);
    }
    out.extend([close, b",\"text\":"].concat());
    write_json_bytes(out, line);
    out.extend(b"}\n");
}

/// Puts each item of an array, or each of a run of objects, on a line of its own. An item that is
/// no object becomes the text of one. Whether an item is valid is left to the row's reader.
#[derive(Default)]
pub(crate) struct JsonItems {
    in_array: bool,
    /// Brackets open within the item.
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// Whether the item is being written as a text.
    wrapped: bool,
}

impl JsonItems {
    fn push_checked(&mut self, bytes: &[u8], at_end: bool, out: &mut Vec<u8>) -> Result<(), String> {
        self.push(bytes, out);
        let is_open = self.in_array || self.in_string || self.depth > 0;
        if at_end && is_open {
            Err("its JSON ends before a bracket or a quote is closed; copy it again".to_owned())
        } else {
            Ok(())
        }
    }

    fn push(&mut self, mut bytes: &[u8], out: &mut Vec<u8>) {
        while let Some((&byte, rest)) = bytes.split_first() {
            if self.in_string {
                let plain =
                    if self.escaped { 0 } else { memchr::memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len() - 1) };
                // A line break in a string is invalid; as a tab it stays so, and splits no row.
                out.extend(
                    bytes[..=plain].iter().map(|&byte| if matches!(byte, b'\n' | b'\r') { b'\t' } else { byte }),
                );
                self.in_string = self.escaped || bytes[plain] != b'"';
                self.escaped = !self.escaped && bytes[plain] == b'\\';
                bytes = &bytes[plain + 1..];
            } else {
                self.push_structure(byte, out);
                bytes = rest;
            }
        }
    }

    fn push_structure(&mut self, byte: u8, out: &mut Vec<u8>) {
        match (byte, self.depth) {
            (b'\n' | b'\r' | b'\t' | b' ', _) => {}
            (b'[', 0) if !self.in_array => self.in_array = true,
            (b',' | b']', 0) => {
                out.extend(if std::mem::take(&mut self.wrapped) { &b"}\n"[..] } else { b"" });
                self.in_array &= byte == b',';
            }
            _ => {
                if self.depth == 0 && byte != b'{' && self.in_array && !std::mem::replace(&mut self.wrapped, true) {
                    out.extend(b"{\"text\":");
                }
                out.push(byte);
                self.in_string = byte == b'"';
                self.depth = (self.depth + usize::from(b"{[".contains(&byte)))
                    .saturating_sub(usize::from(b"}]".contains(&byte)));
                out.extend((byte == b'}' && self.depth == 0 && !self.wrapped).then_some(b'\n'));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_array_gives_its_items_however_it_arrives(texts in prop::collection::vec("[a \"\\\\\n,\\]\\[{}é]{0,8}", 0..6), piece in 1..9usize) {
            let item = |(index, text): (usize, &String)| [json!({ "a": [text, { "b": 1 }], text: null }), json!(text), json!(null)][index % 3].clone();
            let items: Vec<_> = texts.iter().enumerate().map(item).collect();
            let (mut rewriter, mut out) = (Rewriter::Json(JsonItems::default()), Vec::new());
            for bytes in serde_json::to_vec_pretty(&items).unwrap().chunks(piece) {
                rewriter.push(bytes, false, &mut out).unwrap();
            }
            rewriter.push(b"", true, &mut out).unwrap();
            let rows: Vec<Value> = str::from_utf8(&out).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let wrapped = |item: Value| if item.is_object() { item } else { json!({ "text": item }) };
            prop_assert_eq!(rows, Vec::from_iter(items.into_iter().map(wrapped)));
        }
    }
}
