//! Writes the lists in added fields, as JSON.

pub fn write_list<T>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Vec<u8>, T)) {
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
        out.extend_from_slice(itoa::Buffer::new().format(offset).as_bytes());
    }
}
