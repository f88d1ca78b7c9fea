//! Finds what is in a text but not part of what it says: links, addresses, handles and HTML tags.

use std::ops::Range;

use super::{
    class::{DIGIT, EMOJI, HAN, LATIN, SPACE, UPPER, WORD},
    fold::Normal,
    tables::{Pattern, TextTables},
};

/// In bytes: Weibo allows 15 Chinese characters, and most names have no more than 7.
const LONGEST_HAN_HANDLE: usize = 45;
const USUAL_HAN_HANDLE: usize = 21;

pub(super) struct Markup {
    pub span: Range<usize>,
    pub breaks_line: bool,
    pub is_link: bool,
}

/// The markup that the symbol at `at` belongs to. It may start earlier, but not before `floor`.
#[inline]
pub(super) fn find(tables: &TextTables, text: &Normal, at: usize, floor: usize) -> Option<Markup> {
    let span = match text.bytes[at] {
        b'<' => return tag(tables, text, at),
        b':' => link_with_scheme(text, at, floor),
        b'.' => bare_link(tables, text, at, floor),
        b'@' => handle_or_address(text, at, floor),
        b'[' => colour_code(text, at),
        _ => None,
    };
    let Range { start, end } = span?;
    let bracketed = usize::from(start > floor && text.bytes[start - 1] == b'<' && text.bytes[end] == b'>');
    // The dot of "first.me@example.com" starts no link.
    let is_link = matches!(text.bytes[at], b':' | b'.') && text.bytes[end] != b'@';
    Some(Markup { span: start - bracketed..end + bracketed, breaks_line: false, is_link })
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
    if !is_tag || text.bytes[end] != b'>' {
        return None;
    }
    let holds_code = known == Some('{') && name == start + 1;
    let end = text.skip_while(end + 1, |offset| holds_code && text.bytes[offset] != b'<');
    Some(Markup { span: start..end, breaks_line: known == Some('\n'), is_link: false })
}

/// A terminal's escape sequence, as left in text copied from a log.
fn colour_code(text: &Normal, bracket: usize) -> Option<Range<usize>> {
    text.bytes[..bracket].last().filter(|&&before| before == 0x1b)?;
    let end = text.skip_while(bracket + 1, |offset| text.is(offset, DIGIT) || text.bytes[offset] == b';');
    text.bytes[end].is_ascii_alphabetic().then_some(bracket..end + 1)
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
    let has_path = domain.len() == 2 && text.bytes[end] == b'/' && text.classes[dot + 1..end] == [LATIN; 2];
    if !has_path && tables.find(Pattern::Domain, domain).is_none() {
        return None;
    }
    let host_end = name_end(text, end);
    let goes_on = text.bytes[host_end] == b'/' || b"?#:".contains(&text.bytes[host_end]) && text.is(host_end + 1, WORD);
    let end = if goes_on { link_end(text, host_end) } else { host_end };
    Some(name_start(text, dot, floor, b".-")..end)
}

fn handle_or_address(text: &Normal, at: usize, floor: usize) -> Option<Range<usize>> {
    let end = han_handle_end(text, at).unwrap_or_else(|| name_end(text, at + 1));
    if end == at + 1 {
        return None;
    }
    if text.follows(at, WORD) && text.bytes[at..end].contains(&b'.') {
        let start = name_start(text, at, floor, b"._+-");
        let before = &text.bytes[floor..start];
        return Some(floor + before.strip_suffix(b"mailto:").unwrap_or(before).len()..end);
    }
    // The dot of ".@name" and the colon of "@name: " belong to the handle.
    let has_dot = at > floor && text.bytes[at - 1] == b'.' && (at == 1 || text.follows(at - 1, SPACE));
    let has_colon = text.bytes[end] == b':' && text.is(end + 1, SPACE | HAN);
    Some(at - usize::from(has_dot)..end + usize::from(has_colon))
}

/// Chinese has no spaces, so a name runs into the sentence; it is a handle only if something closes
/// it. The text's end is the weakest sign of that, and a start in Latin letters makes it likelier
/// that the Chinese is the sentence.
fn han_handle_end(text: &Normal, at: usize) -> Option<usize> {
    let is_middle_dot =
        |offset: usize| text.bytes[offset - 1..=offset + 1].windows(2).any(|pair| pair == "·".as_bytes());
    let end = text.skip_while(at + 1, |offset| {
        offset <= at + LONGEST_HAN_HANDLE
            && (text.is(offset, HAN | WORD) || b"_-".contains(&text.bytes[offset]) || is_middle_dot(offset))
    });
    let han_bytes = (at..end).filter(|&offset| text.is(offset, HAN)).count();
    let (starts_han, is_short) = (text.is(at + 1, HAN), han_bytes <= USUAL_HAN_HANDLE);
    let closed = match text.bytes[end] {
        _ if end == text.len => starts_han && is_short,
        b':' | b'@' => true,
        _ => text.is(end, SPACE) && (starts_han || is_short),
    };
    (han_bytes > 0 && closed).then_some(end)
}

/// Goes back over letters and digits, and any of `joiners` that stands between two of them.
fn name_start(text: &Normal, end: usize, floor: usize, joiners: &[u8]) -> usize {
    let joins = |offset: usize| {
        joiners.contains(&text.bytes[offset]) && (text.follows(offset, WORD) || text.bytes[offset] == b'_')
    };
    let inside = |offset| text.is(offset, WORD) || joins(offset);
    (floor..end).rev().find(|&offset| !inside(offset)).map_or(floor, |offset| offset + 1)
}

/// Goes on over a user or host name, with its inner dots and hyphens.
fn name_end(text: &Normal, start: usize) -> usize {
    text.skip_while(start, |offset| match text.bytes[offset] {
        b'_' => true,
        // A capital after a dot starts a sentence.
        b'.' if text.is(offset + 1, UPPER) && !text.follows(offset, UPPER) => false,
        b'.' | b'-' => text.follows(offset, WORD) && text.is(offset + 1, LATIN | DIGIT),
        _ => text.is(offset, WORD),
    })
}

/// A link runs to a space, less the punctuation of the sentence around it.
fn link_end(text: &Normal, start: usize) -> usize {
    let mut end = text.skip_while(start, |offset| {
        // Chinese inside a host, path or query is part of the link; after its last letter, the
        // sentence goes on. A short link's code may end in a digit.
        let in_path = || {
            let slashes = || text.bytes[start..offset].iter().rev().take(200).filter(|&&byte| byte == b'/').count();
            text.follows(offset, HAN)
                || b"/=#-_+&%".contains(&text.bytes[offset - 1])
                || text.bytes[..offset].ends_with(b"www.")
                || text.follows(offset, DIGIT) && slashes() > 1
        };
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
