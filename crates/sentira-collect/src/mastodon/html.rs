//! A status's HTML as plain text.

use html5gum::{Token, Tokenizer};

/// Tags go and their text stays, so a link that is shown shortened comes out whole.
pub(super) fn to_text(html: &str) -> String {
    let mut text = String::new();
    // The line breaks that are due before any more text.
    let mut breaks = 0;
    for Ok(token) in Tokenizer::new(html) {
        match token {
            Token::StartTag(tag) if tag.name.as_slice() == b"br" => breaks += 1,
            Token::StartTag(tag) => breaks = breaks.max(breaks_around(&tag.name)),
            Token::EndTag(tag) => breaks = breaks.max(breaks_around(&tag.name)),
            // Space between blocks is only the layout of the markup.
            Token::String(piece) if breaks > 0 && piece.trim_ascii().is_empty() => {}
            Token::String(piece) => {
                text.extend(std::iter::repeat_n('\n', std::mem::take(&mut breaks)));
                text.push_str(&String::from_utf8_lossy(&piece));
            }
            _ => {}
        }
    }
    text.trim().to_owned()
}

fn breaks_around(tag: &[u8]) -> usize {
    match tag {
        b"p" | b"blockquote" | b"pre" | b"ul" | b"ol" | [b'h', b'1'..=b'6'] => 2,
        b"li" | b"div" => 1,
        _ => 0,
    }
}
