//! Cuts rules into pieces.

use super::{Atom, Place, RuleError, fail};
use crate::syntax::Tag;

const LONGEST_GAP: u8 = 30;
/// These end a word, and are words themselves only in quotes.
const MARKS: &str = "()|?!^$:=<>@\"“”[]{}+";

#[derive(Debug, PartialEq)]
pub(super) enum Piece {
    /// `label:`, which starts a rule.
    Label(String),
    /// `$name =`, which starts a sub-pattern.
    Definition(String),
    Name(String),
    Atom(Atom),
    Gap(u8, u8),
    Mark(char),
}

pub(super) fn pieces(source: &str) -> Result<Vec<(Piece, Place)>, RuleError> {
    let mut pieces = Vec::new();
    let lines = source.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (line, number) in lines.zip(1..) {
        let (mut rest, mut column, mut is_first) = (line, 1, true);
        while let Some(start) = rest.find(|letter: char| !letter.is_whitespace()) {
            column += rest[..start].chars().count();
            rest = &rest[start..];
            if rest.starts_with('#') {
                break;
            }
            let heading = std::mem::take(&mut is_first).then(|| heading(rest)).flatten();
            if heading.is_none() && column == 1 && !rest.starts_with(['|', ')']) {
                return fail(
                    (number, 1),
                    "start a rule with its label, as in `love: I adore you`; indent a line that continues one",
                );
            }
            let (piece, after) =
                heading.map_or_else(|| piece(rest), Ok).or_else(|problem| fail((number, column), problem))?;
            pieces.push((piece, (number, column)));
            column += rest[..rest.len() - after.len()].chars().count();
            rest = after;
        }
    }
    Ok(pieces)
}

/// What a line starts with if it starts a rule or a sub-pattern, and the rest of it.
fn heading(line: &str) -> Option<(Piece, &str)> {
    if let Some(rest) = line.strip_prefix('$') {
        let (name, rest) = word(rest);
        return Some((
            Piece::Definition(name.to_lowercase()),
            rest.trim_start().strip_prefix('=').filter(|_| !name.is_empty())?,
        ));
    }
    let (label, rest) = line.split_once([':', '：'])?;
    let is_label = !label.is_empty() && !label.contains(|mark| mark == '#' || mark != '+' && MARKS.contains(mark));
    is_label.then(|| (Piece::Label(label.trim_end().to_owned()), rest))
}

fn word(text: &str) -> (&str, &str) {
    let ends = |&(at, letter): &(usize, char)| {
        letter.is_whitespace() || MARKS.contains(letter) || text[at..].starts_with("..")
    };
    text.split_at(text.char_indices().find(ends).map_or(text.len(), |own| own.0))
}

/// The first piece of a text, and the rest.
fn piece(text: &str) -> Result<(Piece, &str), String> {
    let mut letters = text.chars();
    let (first, rest) = (letters.next().unwrap_or_default(), letters.as_str());
    let quoted = || rest.split_once(['"', '”']).ok_or("this quote is not closed on its line");
    Ok(match (first, word(rest)) {
        ('"' | '“', _) => quoted().map(|(inner, rest)| (Piece::Atom(Atom::Text(inner.to_owned())), rest))?,
        ('<', _) => {
            let (inner, rest) =
                rest.split_once('>').ok_or("this < is not closed; write <lemma>, <TAG> or <lemma.TAG>")?;
            (Piece::Atom(analysed(inner.trim())?), rest)
        }
        ('@', ("", _)) => return Err("@ needs a category's name, such as @Positiv".into()),
        ('@', (name, rest)) => (Piece::Atom(Atom::Category(name.to_owned())), rest),
        ('$', (name, rest)) if !name.is_empty() => (Piece::Name(name.to_lowercase()), rest),
        ('(' | ')' | '|' | '?' | '!' | '^' | '$', _) => (Piece::Mark(first), rest),
        ('.', _) if rest.starts_with('.') => {
            let after = rest.trim_start_matches('.').trim_start_matches(|digit: char| digit.is_ascii_digit());
            let most = text[..text.len() - after.len()].trim_start_matches('.').parse().ok();
            let most = most.filter(|most| (1..=LONGEST_GAP).contains(most));
            (
                Piece::Gap(0, most.ok_or(format!("a gap needs its most tokens, from 1 to {LONGEST_GAP}, as in ..3"))?),
                after,
            )
        }
        (':' | '=', _) => {
            return Err(format!("start each rule on a line of its own, or write \"{first}\" for the mark"));
        }
        _ if MARKS.contains(first) => {
            return Err(format!("{first} means nothing here; write \"{first}\" for the mark"));
        }
        _ => match word(text) {
            ("_", rest) => (Piece::Gap(1, 1), rest),
            ("*", _) => {
                return Err("nothing repeats without bound; write _ for any token, or ..3 for up to three".into());
            }
            (word, _) if word.trim_end_matches('*').contains('*') => {
                return Err("* may only end a word; put the word in quotes if it has one".into());
            }
            (word, rest) => {
                let prefix = word.strip_suffix('*').map(|start| Atom::Prefix(start.to_owned()));
                (Piece::Atom(prefix.unwrap_or_else(|| Atom::Text(word.to_owned()))), rest)
            }
        },
    })
}

/// What is between angle brackets.
fn analysed(inner: &str) -> Result<Atom, String> {
    let is_capitals = inner.len() > 1 && inner.bytes().all(|byte| byte.is_ascii_uppercase());
    let (lemma, tag) = match inner.rsplit_once('.') {
        Some((lemma, tag)) if !tag.is_empty() => (Some(lemma).filter(|own| !own.is_empty()), Some(tag)),
        _ if is_capitals => (None, Some(inner)),
        _ => (Some(inner), None),
    };
    if lemma.is_some_and(|lemma| lemma.is_empty() || lemma.contains(|own: char| own.is_whitespace() || own == '|')) {
        return Err("angle brackets hold one word; write <be> <able>, or (<be> | <get>)".into());
    }
    let unknown = |name| format!("{name} is no part of speech; choose from {}", Tag::ALL.map(Tag::as_str).join(", "));
    let tag = tag.map(|name| name.parse().map_err(|()| unknown(name))).transpose()?;
    Ok(Atom::Word { lemma: lemma.map(str::to_owned), tag })
}
