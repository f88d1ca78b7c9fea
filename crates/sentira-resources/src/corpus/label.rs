//! Labels a post by the emoticons in it, and takes them out.

use std::{ops::Range, sync::Arc};

use sentira_core::{
    features::fingerprint,
    lexicon::{Entry, Hit, Lexicon, Matcher, Matches},
    model::Model,
    text::{Doc, Kind, MAX_TEXT_BYTES, TextTables},
};

/// Taking markers out may leave what reads as another. After this many rounds the post is given up.
const MOST_ROUNDS: usize = 8;
/// The most characters in the name of one of Weibo's faces.
const LONGEST_NAME: usize = 5;

/// A kind of built-in marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Such as `:-)`.
    Western,
    /// Such as `^_^`.
    Eastern,
    /// Such as 🙂.
    Emoji,
    /// Brackets that open or close nothing, in Cyrillic text.
    Brackets,
    /// Such as `[哈哈]`.
    Weibo,
}

impl Family {
    /// Every family, with its name.
    pub const NAMED: [(Self, &'static str); 5] = [
        (Self::Western, "western"),
        (Self::Eastern, "eastern"),
        (Self::Emoji, "emoji"),
        (Self::Brackets, "brackets"),
        (Self::Weibo, "weibo"),
    ];

    /// That of a marker with this first token, as it was typed.
    fn of(form: &[u8], typed: &str) -> Self {
        let is_upright = || {
            typed.chars().next() == typed.chars().next_back()
                || typed.contains(|mark| "_.\\".contains(mark) && !typed.contains([':', '<']) || "_﹏▽∇".contains(mark))
                || typed == ">.<"
        };
        match form {
            b"[" => Self::Weibo,
            b"))" | b"((" => Self::Brackets,
            _ if typed.chars().all(|mark| mark >= '☀' && !('︐'..='￯').contains(&mark) || mark == '\u{200d}') => {
                Self::Emoji
            }
            _ if is_upright() => Self::Eastern,
            _ => Self::Western,
        }
    }
}

/// A post's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Polarity {
    Negative,
    Neutral,
    Positive,
}

impl Polarity {
    /// Each one's name, in order.
    pub const NAMES: [&'static str; 3] = ["negative", "neutral", "positive"];
}

/// Why a post has no label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// It has no marker.
    Unmarked,
    /// It has markers of both kinds, or is a news account's and has one.
    Mixed,
    /// It passes on another's post, with no word of its own.
    Retweet,
    /// It has no words beside its markers.
    Wordless,
}

/// A labelled post.
#[derive(Clone, Debug, PartialEq)]
pub struct Post {
    /// Its author's own words, with no markers.
    pub text: String,
    /// What the markers showed.
    pub label: Polarity,
    /// What it shares with its duplicates, whatever their case, punctuation, emoji, handles and links.
    pub fingerprint: u64,
}

/// The markers that label posts.
pub struct Markers {
    tables: TextTables,
    families: Vec<Family>,
    /// The user's, then the built-in ones.
    matchers: [Matcher; 2],
}

impl Markers {
    /// Posts are labelled by these families, and by the terms of `own`, which overrule them. Built-in
    /// markers of other families label nothing, and are taken out all the same.
    pub fn new(model: &Model, families: &[Family], own: Vec<Entry>) -> Self {
        let tables = model.text_tables();
        let matcher = |entries| Matcher::new(tables, Arc::new(Lexicon { entries, threshold: 0.0, is_plain: true }));
        Self {
            tables: tables.clone(),
            families: families.into(),
            matchers: [own, Lexicon::faces().entries].map(matcher),
        }
    }
}

/// Labels posts, reusing its memory. Make one for each thread.
pub struct Labeller<'a> {
    markers: &'a Markers,
    doc: Doc,
    matches: [Matches; 2],
    /// The bytes of each marker, and its score if it counts.
    found: Vec<(Range<usize>, f64)>,
}

impl<'a> Labeller<'a> {
    /// Ready for any number of posts.
    pub fn new(markers: &'a Markers) -> Self {
        Self { markers, doc: Doc::default(), matches: Default::default(), found: Vec::new() }
    }

    /// A post by a news account is neutral.
    pub fn label(&mut self, post: &str, is_news: bool) -> Result<Post, Dropped> {
        let own = own_words(post);
        self.find(&own[..own.floor_char_boundary(MAX_TEXT_BYTES)]);
        if own.len() < post.len() && self.doc.tokens().iter().all(|token| token.kind == Kind::Symbol) {
            return Err(Dropped::Retweet);
        }
        let has = |sign: f64| self.found.iter().any(|(_, score)| score * sign > 0.0);
        let label = match (has(-1.0), is_news, has(1.0)) {
            (false, false, false) => return Err(Dropped::Unmarked),
            (true, false, false) => Polarity::Negative,
            (false, true, false) => Polarity::Neutral,
            (false, false, true) => Polarity::Positive,
            _ => return Err(Dropped::Mixed),
        };
        let mut text = own.trim().to_owned();
        for round in 0..MOST_ROUNDS {
            if self.found.is_empty() {
                break;
            }
            text = without(if round == 0 { own } else { &text }, &self.found);
            self.find(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
        }
        let has_word =
            self.doc.tokens().iter().any(|token| matches!(token.kind, Kind::Word | Kind::Hashtag | Kind::Han));
        let post = || Post { text, label, fingerprint: fingerprint(&self.doc).bits() };
        (has_word && self.found.is_empty()).then(post).ok_or(Dropped::Wordless)
    }

    fn find(&mut self, text: &str) {
        let Self { markers, doc, matches, found } = self;
        markers.tables.tokenize(text, doc);
        let (doc, count) = (&*doc, doc.tokens().len());
        for (matcher, matches) in markers.matchers.iter().zip(&mut *matches) {
            if !matcher.lexicon().entries.is_empty() {
                matcher.find(doc, 0..count, matches);
            }
        }
        let [own, built_in] = [matches[0].hits(), matches[1].hits()];
        let is_free = |token: usize| {
            let next = own.get(own.partition_point(|hit| hit.tokens.end <= token));
            next.is_none_or(|hit: &Hit| !hit.tokens.contains(&token))
        };
        let is_cyrillic = !text.is_ascii() && text.contains(|letter| ('А'..='я').contains(&letter));
        found.clear();
        found.extend(own.iter().map(|hit| (doc.span(text, hit.tokens.clone()), hit.score)));
        let form = |token: usize| doc.tokens().get(token).map_or(&[][..], |token| doc.form(token));
        let mut add = |mut tokens: Range<usize>, own: &[u8], score: f64| {
            let typed = &text[doc.span(text, tokens.clone())];
            let (family, before) = (Family::of(own, typed), tokens.start.wrapping_sub(1));
            let glued = (tokens.start > 0 && doc.touches_next(before)).then(|| form(before));
            // As in "p<3", "C:/" and the items of a list.
            let is_notation = match glued.and_then(|word| str::from_utf8(word).ok()) {
                Some(word) if typed == ")" => ["а", "б", "в", "г"].contains(&word),
                Some(word) => {
                    word.len() == 1
                        && word != "u"
                        && word.as_bytes()[0].is_ascii_alphabetic()
                        && ["<3", ":/", ":\\"].contains(&typed)
                }
                None => false,
            };
            let counts = markers.families.contains(&family) && (family != Family::Brackets || is_cyrillic);
            if is_free(tokens.start) && !is_notation && (family != Family::Brackets || is_cyrillic || typed.len() > 1) {
                if family == Family::Eastern && glued == Some(b"(") && form(tokens.end) == b")" {
                    tokens = before..tokens.end + 1;
                }
                found.push((doc.span(text, tokens), if counts { score } else { 0.0 }));
            }
        };
        built_in.iter().for_each(|hit| add(hit.tokens.clone(), form(hit.tokens.start), hit.score));
        let mut is_closed = false;
        for (index, token) in
            doc.tokens().iter().enumerate().rev().filter(|(_, token)| token.kind == Kind::Symbol && !text.is_ascii())
        {
            is_closed |= doc.form(token) == b")";
            match doc.form(token) {
                // A frown that is glued to the next word shows only by never closing. One bracket may be a slip.
                [b'(', more @ ..] if is_cyrillic && !is_closed => {
                    add(index..index + 1, b"((", if more.is_empty() { 0.0 } else { -1.0 })
                }
                // Weibo's other faces label nothing, and would be read as words.
                b"[" => {
                    let letters = doc.tokens()[index + 1..]
                        .iter()
                        .take(LONGEST_NAME)
                        .take_while(|own| own.kind == Kind::Han)
                        .count();
                    if letters > 0 && form(index + letters + 1) == b"]" {
                        add(index..index + letters + 2, b"[", 0.0);
                    }
                }
                _ => {}
            }
        }
        found.sort_by_key(|(bytes, _)| bytes.start);
    }
}

/// What comes before any post that is passed on, as `RT @name` and Weibo's `//@name` do.
fn own_words(post: &str) -> &str {
    let opens = post.trim_start().get(..3).is_some_and(|start| ["RT ", "RT:"].contains(&start));
    let before_handles = post.match_indices('@').find_map(|(at, _)| {
        let before = post[..at].trim_end_matches([' ', ':', '.']);
        let (own, mark) = before.split_at_checked(before.len().checked_sub(2)?)?;
        (mark == "//" || mark.eq_ignore_ascii_case("rt") && !own.ends_with(char::is_alphanumeric)).then_some(own)
    });
    if opens { "" } else { before_handles.unwrap_or(post) }
}

/// A gap is closed, or left as one space.
fn without(text: &str, markers: &[(Range<usize>, f64)]) -> String {
    let (mut kept, mut start) = (String::with_capacity(text.len()), 0);
    for bytes in markers.iter().map(|(bytes, _)| bytes.clone()).chain(std::iter::once(text.len()..text.len())) {
        let part =
            text[start..bytes.start.max(start)].trim_matches(|mark: char| mark.is_whitespace() || mark == '\u{fe0f}');
        let is_chinese = |letter: char| letter >= '\u{3000}';
        let touches = kept.is_empty() || part.is_empty() || kept.ends_with(is_chinese) && part.starts_with(is_chinese);
        kept.extend([if touches { "" } else { " " }, part]);
        start = bytes.end.max(start);
    }
    kept
}
