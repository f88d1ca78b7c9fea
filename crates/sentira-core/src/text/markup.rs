//! Finds what is in a text but not part of what it says: links, addresses, handles and HTML tags.

use std::ops::Range;

use super::{
    class::{DIGIT, EMOJI, HAN, LATIN, SPACE, WORD},
    fold::Normal,
    tables::{Pattern, TextTables},
};

/// Weibo allows 15 Chinese characters.
const LONGEST_HAN_HANDLE: usize = 45;

pub(super) struct Markup {
    pub span: Range<usize>,
    pub breaks_line: bool,
}

/// The markup that the symbol at `at` belongs to. It may start earlier, but not before `floor`.
#[inline]
pub(super) fn find(tables: &TextTables, text: &Normal, at: usize, floor: usize) -> Option<Markup> {
    let span = match text.bytes[at] {
        b'<' => return tag(tables, text, at),
        b':' => link_with_scheme(text, at, floor),
        b'.' => bare_link(tables, text, at, floor),
        b'@' => handle_or_address(text, at, floor),
        _ => None,
    };
    span.map(|span| Markup { span, breaks_line: false })
}

fn tag(tables: &TextTables, text: &Normal, start: usize) -> Option<Markup> {
    let name = start + 1 + usize::from(text.bytes[start + 1] == b'/');
    let name_end = text.skip_while(name, |offset| text.is(offset, LATIN | DIGIT));
    // Stopping at the next `<` keeps the search linear.
    let end = name_end + memchr::memchr2(b'<', b'>', text.bytes.get(name_end..text.len)?)?;
    let attributes = &text.bytes[name_end..end];
    let known = tables.find(Pattern::Tag, &text.bytes[name..name_end]);
    let is_tag = match known {
        // "a<b and c>d" is no bold tag.
        Some(_) => attributes.contains(&b'=') || attributes.iter().all(|byte| b" /".contains(byte)),
        None => {
            attributes.starts_with(b"!--") || text.is(name, LATIN) && attributes.windows(2).any(|pair| pair == b"=\"")
        }
    };
    (is_tag && text.bytes[end] == b'>').then_some(Markup { span: start..end + 1, breaks_line: known == Some('\n') })
}

fn link_with_scheme(text: &Normal, colon: usize, floor: usize) -> Option<Range<usize>> {
    if !text.bytes[colon..].starts_with(b"://") || !text.follows(colon, LATIN) {
        return None;
    }
    // A web link is often glued to the word before it.
    let web = [&b"https"[..], b"http"].into_iter().find(|scheme| text.bytes[floor..colon].ends_with(scheme));
    let start = web.map_or_else(|| name_start(text, colon, floor, b""), |scheme| colon - scheme.len());
    Some(start..link_end(text, colon + 3))
}

/// "www.anything", "example.com" or "bit.ly/x"; but "bad.it broke" is two sentences.
fn bare_link(tables: &TextTables, text: &Normal, dot: usize, floor: usize) -> Option<Range<usize>> {
    if !text.follows(dot, WORD) || !text.is(dot + 1, WORD) {
        return None;
    }
    if text.bytes[floor..dot].ends_with(b"www") && !text.follows(dot - 3, WORD) {
        return Some(dot - 3..link_end(text, dot + 1));
    }
    let end = text.skip_while(dot + 1, |offset| text.is(offset, WORD));
    let domain = &text.bytes[dot + 1..end];
    let has_path =
        (2..=4).contains(&domain.len()) && text.bytes[end] == b'/' && domain.iter().all(u8::is_ascii_alphabetic);
    if !has_path && tables.find(Pattern::Domain, domain).is_none() {
        return None;
    }
    let host_end = name_end(text, end);
    let end = if matches!(text.bytes[host_end], b'/' | b'?') { link_end(text, host_end) } else { host_end };
    Some(name_start(text, dot, floor, b".-")..end)
}

fn handle_or_address(text: &Normal, at: usize, floor: usize) -> Option<Range<usize>> {
    // Chinese has no spaces, so a name runs into the sentence unless something closes it.
    let han_end = text.skip_while(at + 1, |offset| {
        offset <= at + LONGEST_HAN_HANDLE && (text.is(offset, HAN | WORD) || b"_-".contains(&text.bytes[offset]))
    });
    let closed = text.is(han_end, SPACE) || b":@".contains(&text.bytes[han_end]);
    let end = if text.is(at + 1, HAN) && closed { han_end } else { name_end(text, at + 1) };
    if end == at + 1 {
        return None;
    }
    let is_address = text.follows(at, WORD) && text.bytes[at..end].contains(&b'.');
    Some(if is_address { name_start(text, at, floor, b"._+-") } else { at }..end)
}

/// Goes back over letters and digits, and any of `joiners` that stands between two of them.
fn name_start(text: &Normal, end: usize, floor: usize, joiners: &[u8]) -> usize {
    let inside = |offset| text.is(offset, WORD) || joiners.contains(&text.bytes[offset]) && text.follows(offset, WORD);
    (floor..end).rev().find(|&offset| !inside(offset)).map_or(floor, |offset| offset + 1)
}

/// Goes on over a user or host name, with its inner dots and hyphens.
fn name_end(text: &Normal, start: usize) -> usize {
    text.skip_while(start, |offset| match text.bytes[offset] {
        b'_' => true,
        b'.' | b'-' => text.follows(offset, WORD) && text.is(offset + 1, LATIN | DIGIT),
        _ => text.is(offset, WORD),
    })
}

/// A link runs to a space, less the punctuation of the sentence around it.
fn link_end(text: &Normal, start: usize) -> usize {
    let mut end = text.skip_while(start, |offset| {
        // Chinese in a path or query is part of the link; after anything else, the sentence goes on.
        let in_path = || text.follows(offset, HAN) || b"/=#".contains(&text.bytes[offset - 1]);
        !(text.is(offset, SPACE | EMOJI) || b"<>\"".contains(&text.bytes[offset]) || text.is(offset, HAN) && !in_path())
    });
    let count = |bracket| text.bytes[start..end].iter().filter(|&&byte| byte == bracket).count();
    let mut unopened = count(b')').saturating_sub(count(b'('));
    while end > start {
        match text.bytes[end - 1] {
            b')' if unopened > 0 => unopened -= 1,
            b'.' | b',' | b'!' | b'?' | b':' | b';' | b'\'' | b'(' | b']' => {}
            _ => break,
        }
        end -= 1;
    }
    end
}
