//! Makes patterns of the pieces.

use std::{collections::HashMap, iter::Peekable, vec};

use super::{
    Parsed, Pattern, Place, Rule, RuleError, fail,
    lexer::{Piece, pieces},
};

const MOST_BYTES: usize = 1 << 20;
const MOST_DEPTH: usize = 50;
/// In all the rules together, with each sub-pattern written out wherever it is used.
const MOST_PARTS: usize = 200_000;
const MOST_LABELS: usize = 256;

#[derive(Clone, Copy)]
struct Shape {
    parts: usize,
    depth: usize,
    may_be_empty: bool,
    negates: bool,
}

struct Parser {
    pieces: Peekable<vec::IntoIter<(Piece, Place)>>,
    /// That of the last piece that was taken.
    place: Place,
    parsed: Parsed,
    shapes: Vec<Shape>,
    names: HashMap<String, usize>,
}

pub(super) fn parse(source: &str) -> Result<Parsed, RuleError> {
    if source.len() > MOST_BYTES {
        return fail((1, 1), "the rules are over the limit of 1 MiB; put long lists of words in categories");
    }
    let (pieces, parsed) =
        (pieces(source)?.into_iter().peekable(), Parsed { source: source.to_owned(), ..Parsed::default() });
    let (mut parser, mut parts) =
        (Parser { pieces, place: (1, 1), parsed, shapes: Vec::new(), names: HashMap::new() }, 0);
    while let Some((piece, place)) = parser.pieces.next() {
        parser.place = place;
        match piece {
            Piece::Definition(name) => {
                let pattern = parser.choice(0)?;
                if parser.names.insert(name.clone(), pattern).is_some() {
                    return fail(place, format!("${name} is defined twice; rename one"));
                }
            }
            Piece::Label(label) => parts += parser.rule(label, place)?,
            Piece::Mark(')') => return fail(place, "this ) closes nothing"),
            _ => {
                return fail(
                    place,
                    "start a rule with its label, as in `love: I adore you`, or a sub-pattern with `$name =`",
                );
            }
        }
        if parts > MOST_PARTS {
            return fail(
                place,
                format!("with their sub-patterns written out, the rules have over {MOST_PARTS} parts; use categories"),
            );
        }
    }
    if parser.parsed.labels.is_empty() {
        return fail(parser.place, "there is no rule that gives a label; write one as `love: I adore you`");
    }
    Ok(parser.parsed)
}

impl Parser {
    /// Returns how many parts it has.
    fn rule(&mut self, label: String, place: Place) -> Result<usize, RuleError> {
        let pattern = self.choice(0)?;
        if self.shapes[pattern].may_be_empty {
            return fail(place, "this rule could match no word at all; make a part of it required");
        }
        let labels = &mut self.parsed.labels;
        let label = (!label.eq_ignore_ascii_case("ignore")).then(|| {
            let known = labels.iter().position(|own| own.to_lowercase() == label.to_lowercase());
            known.unwrap_or_else(|| (labels.len(), labels.push(label)).0)
        });
        if labels.len() > MOST_LABELS {
            return fail(place, format!("there are over {MOST_LABELS} labels; merge some"));
        }
        self.parsed.rules.push(Rule { label, line: place.0, pattern });
        Ok(self.shapes[pattern].parts)
    }

    fn take(&mut self, mark: char) -> bool {
        self.pieces.next_if(|own| own.0 == Piece::Mark(mark)).map(|(_, place)| self.place = place).is_some()
    }

    fn choice(&mut self, depth: usize) -> Result<usize, RuleError> {
        // A list that runs over several lines may start with a bar too.
        self.take('|');
        let mut options = vec![self.sequence(depth)?];
        while self.take('|') {
            options.push(self.sequence(depth)?);
        }
        if let [only] = options[..] { Ok(only) } else { self.add(Pattern::Choice(options)) }
    }

    fn sequence(&mut self, depth: usize) -> Result<usize, RuleError> {
        let mut parts = Vec::new();
        while let Some(part) = self.part(depth)? {
            parts.push(if self.take('?') { self.add(Pattern::Optional(part))? } else { part });
        }
        match parts[..] {
            [] => fail(self.place, "a pattern must follow this"),
            [only] => Ok(only),
            _ => self.add(Pattern::Sequence(parts)),
        }
    }

    /// `None` at the end of a sequence.
    fn part(&mut self, depth: usize) -> Result<Option<usize>, RuleError> {
        let ends = |piece: &Piece| matches!(piece, Piece::Label(_) | Piece::Definition(_) | Piece::Mark('|' | ')'));
        let Some((piece, place)) = self.pieces.next_if(|own| !ends(&own.0)) else { return Ok(None) };
        self.place = place;
        let pattern = match piece {
            _ if depth > MOST_DEPTH => return self.too_deep(),
            Piece::Name(name) => {
                let unknown = || fail(place, format!("${name} is not defined; put `${name} = ...` on a line above"));
                return self.names.get(&name).map_or_else(unknown, |&pattern| Ok(Some(pattern)));
            }
            Piece::Mark('(') => {
                let inner = self.choice(depth + 1)?;
                return if self.take(')') { Ok(Some(inner)) } else { fail(place, "this ( is not closed") };
            }
            Piece::Mark('!') => match self.part(depth + 1)? {
                // Each ! tries its pattern from every place, so one within another would multiply the time.
                Some(inner) if self.shapes[inner].negates => {
                    return fail(place, "a ! cannot hold another; use `ignore`");
                }
                Some(inner) => Pattern::Not(inner),
                None => return fail(place, "! needs a pattern after it; write \"!\" for the mark"),
            },
            Piece::Mark('^') => Pattern::Start,
            Piece::Mark('$') => Pattern::End,
            Piece::Gap(least, most) => Pattern::Gap(least, most),
            Piece::Atom(atom) => {
                self.parsed.atoms.push((atom, place));
                Pattern::Atom(self.parsed.atoms.len() - 1)
            }
            _ => return fail(place, "? needs a pattern before it; write \"?\" for the mark"),
        };
        self.add(pattern).map(Some)
    }

    fn too_deep<T>(&self) -> Result<T, RuleError> {
        fail(self.place, format!("patterns are nested over {MOST_DEPTH} deep; flatten them"))
    }

    fn add(&mut self, pattern: Pattern) -> Result<usize, RuleError> {
        let inner = match &pattern {
            Pattern::Not(own) | Pattern::Optional(own) => std::slice::from_ref(own),
            Pattern::Sequence(own) | Pattern::Choice(own) => own,
            _ => &[],
        };
        let shapes = || inner.iter().map(|&own| self.shapes[own]);
        let may_be_empty = match pattern {
            Pattern::Atom(_) | Pattern::Not(_) | Pattern::Gap(1.., _) => false,
            Pattern::Sequence(_) => shapes().all(|own| own.may_be_empty),
            Pattern::Choice(_) => shapes().any(|own| own.may_be_empty),
            _ => true,
        };
        let parts = shapes().fold(1, |sum: usize, own| sum.saturating_add(own.parts)).min(MOST_PARTS + 1);
        let negates = matches!(pattern, Pattern::Not(_)) || shapes().any(|own| own.negates);
        let depth = 1 + shapes().map(|own| own.depth).max().unwrap_or(0);
        if depth > MOST_DEPTH {
            return self.too_deep();
        }
        self.shapes.push(Shape { parts, depth, may_be_empty, negates });
        self.parsed.patterns.push(pattern);
        Ok(self.shapes.len() - 1)
    }
}
