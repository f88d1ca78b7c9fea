//! Finds a lexicon's terms in a text, the longest first.

use std::{ops::Range, sync::Arc};

use super::{
    Grammar, Lexicon, Matches, Role,
    spellings::{NO_WORD, Spellings, SpellingsBuilder},
    trees,
};
use crate::{
    storage::{FormatError, Key, KeyTable, KeyTableBuilder, Sections},
    text::{Doc, Kind, Language, TextTables},
};

/// The most words of a term that can be found.
pub(super) const LONGEST_PHRASE: usize = 32;
/// A term this far up its lexicon's scores is a strong one.
const STRONG_SHARE: f64 = 0.9;

/// A lexicon that is ready to be looked for. Share one between threads, and give each its own [`Matches`].
#[derive(Clone)]
pub struct Matcher {
    lexicon: Arc<Lexicon>,
    grammar: Arc<Grammar>,
    tables: TextTables,
    spellings: Spellings,
    /// From a node and the next word to the next node.
    steps: KeyTable,
    /// For each word, the node that it starts.
    firsts: Vec<u32>,
    nodes: Vec<Node>,
    /// The sizes of a strong term's score, and of a usual one's.
    strong: f64,
    usual: f64,
}

/// A run of words that is a term, or starts one.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The first of its entries, and how many there are.
    pub entry: u32,
    pub entries: u32,
    pub score: f64,
    pub role: Option<Role>,
    /// The languages in which the grammar lists it, or all if it is the lexicon that does.
    pub languages: u8,
    continues: bool,
}

/// Languages that share a script share words, such as "sin" and "but". The rest are known by their letters.
fn language_bit(language: Option<Language>) -> u8 {
    match language.as_ref().map(Language::as_str) {
        Some("en" | "ru" | "zh") => 1,
        Some("es") => 2,
        Some("fr") => 4,
        _ => 8,
    }
}

fn step(node: u32, word: u32) -> Key {
    Key::of_number(u64::from(node) << 32 | u64::from(word))
}

#[derive(Default)]
struct Builder {
    spellings: SpellingsBuilder,
    steps: KeyTableBuilder,
    firsts: Vec<u32>,
    nodes: Vec<Node>,
    doc: Doc,
}

impl Builder {
    /// `None` if the term holds nothing that a text's tokens could be.
    fn node(&mut self, tables: &TextTables, term: &str, inflects: bool) -> Option<&mut Node> {
        let Self { spellings, steps, firsts, nodes, doc } = self;
        let tokens = tables.tokenize_term(term, doc);
        let is_star = |index: usize| {
            let ends_word = || doc.tokens()[index - 1].kind == Kind::Word && doc.touches_next(index - 1);
            (tokens.start + 1..tokens.end).contains(&index)
                && doc.form(&doc.tokens()[index]) == b"*"
                && ends_word()
                && !doc.touches_next(index)
        };
        let mut node = None::<u32>;
        for index in tokens.clone().filter(|&index| !is_star(index) && !doc.is_hyphen(index)) {
            let (token, new) = (&doc.tokens()[index], nodes.len() as u32);
            let word = spellings.number(tables, token.kind, doc.form(token), is_star(index + 1), inflects);
            firsts.resize(firsts.len().max(word as usize + 1), NO_WORD);
            let next = match node {
                Some(node) => {
                    nodes[node as usize].continues = true;
                    steps.insert(step(node, word), new)
                }
                None => &mut firsts[word as usize],
            };
            *next = new.min(*next);
            nodes.extend((*next == new).then(Node::default));
            node = Some(*next);
        }
        Some(&mut nodes[node? as usize])
    }
}

impl Matcher {
    /// Its terms are folded as a text is, so case, width and the spelling of an emoticon do not matter.
    pub fn new(tables: &TextTables, lexicon: Arc<Lexicon>) -> Self {
        Self::with_grammar(tables, lexicon, Grammar::builtin().clone())
    }

    fn with_grammar(tables: &TextTables, lexicon: Arc<Lexicon>, grammar: Arc<Grammar>) -> Self {
        let mut builder = Builder::default();
        for (language, word, role) in grammar.words().filter(|_| !lexicon.is_plain) {
            // "Noted" is no form of "not".
            if let Some(node) = builder.node(tables, &word, word.contains(' ') && role.is_none()) {
                node.role = node.role.or(role);
                node.languages |=
                    if word.chars().all(|letter| letter < 'а') { language_bit(Some(language)) } else { !0 };
            }
        }
        for (entry, index) in lexicon.entries.iter().zip(0..) {
            let Some(node) = builder.node(tables, &entry.term, true) else { continue };
            if entry.role.is_some() {
                (node.role, node.languages) = (entry.role, !0);
            }
            if entry.role.is_none() || entry.score != 0.0 {
                (node.entry, node.entries) = (if node.entries == 0 { index } else { node.entry }, node.entries + 1);
                node.score += (entry.score - node.score) / f64::from(node.entries);
            }
        }
        let Builder { spellings, steps, firsts, nodes, .. } = builder;
        let (spellings, steps, strong) = (spellings.build(), steps.build(), lexicon.size_at(STRONG_SHARE));
        Self {
            usual: lexicon.size_at(0.5),
            lexicon,
            grammar,
            tables: tables.clone(),
            spellings,
            steps,
            firsts,
            nodes,
            strong,
        }
    }

    /// Whether a term could ever be found: a link, a handle or a whole paragraph cannot.
    pub fn can_find(tables: &TextTables, term: &str, doc: &mut Doc) -> bool {
        (1..=LONGEST_PHRASE).contains(&tables.tokenize_term(term, doc).len())
    }

    /// The lexicon.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    pub(crate) fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// The size of a strong term's score.
    pub(crate) fn strong(&self) -> f64 {
        self.strong
    }

    /// Finds the terms among some tokens, in the language that the text has been given.
    pub fn find(&self, doc: &Doc, tokens: Range<usize>, out: &mut Matches) {
        self.number_words(doc, tokens.clone(), out);
        self.find_terms(doc, tokens, out);
    }

    /// The same for a text that has been parsed. Its lemmas are looked for too, and its trees say what is negated or stressed.
    pub(crate) fn find_parsed(&self, doc: &Doc, tokens: Range<usize>, out: &mut Matches) {
        self.number_words(doc, tokens.clone(), out);
        for word in doc.trees.within(tokens.clone()).map(|word| doc.trees.get(word)) {
            let [first, second] = &mut out.words[word.tokens.start - tokens.start];
            if let Some(lemma) =
                self.spellings.of_lemma(word.lemma).filter(|_| word.tokens.len() == 1 && word.lemma != word.form)
            {
                (*first, *second) = (if first == second { lemma } else { *first }, lemma);
            }
        }
        self.find_terms(doc, tokens, out);
        trees::weigh(&doc.trees, &out.roles, self.usual, &mut out.hits, &mut out.modified);
    }

    #[inline]
    fn number_words(&self, doc: &Doc, tokens: Range<usize>, out: &mut Matches) {
        let own = &doc.tokens()[tokens];
        out.words.clear();
        if self.lexicon.is_plain {
            out.words.extend(own.iter().map(|token| [self.spellings.exact(doc, token).unwrap_or(NO_WORD); 2]));
        } else {
            self.spellings.nearest((&self.tables, &self.grammar), doc, own, &mut out.remembered, &mut out.words);
        }
    }

    #[inline]
    fn find_terms(&self, doc: &Doc, tokens: Range<usize>, out: &mut Matches) {
        let (language, mut index) = (language_bit(doc.language()), tokens.start);
        out.start(tokens.start);
        while index < tokens.end {
            out.mind_breaks(doc, index);
            let words = &out.words[index - tokens.start..];
            let longest = |word| self.longest(doc, index, word, words, language);
            // A word that is listed only within a phrase may be a form of one that is listed alone.
            match longest(words[0][0]).or_else(|| longest(words[0][1])) {
                Some((node, end)) => {
                    let languages = node.languages & language;
                    let role = node.role.filter(|_| languages != 0 && !self.lexicon.is_plain);
                    out.take(index..end, Node { role, languages, ..*node });
                    index = end;
                }
                None => {
                    out.pass(index..index + 1);
                    index += 1;
                }
            }
        }
    }

    /// The longest term that starts with a word at a token, and its end. `words` start there too.
    #[inline(always)]
    fn longest(&self, doc: &Doc, first: usize, word: u32, words: &[[u32; 2]], language: u8) -> Option<(&Node, usize)> {
        let (mut number, mut len, mut longest) = (*self.firsts.get(word as usize)?, 1, None);
        loop {
            let node = self.nodes.get(number as usize)?;
            if node.entries > 0 || node.languages & language != 0 {
                longest = Some((node, first + len));
            }
            if !node.continues || len >= words.len().min(LONGEST_PHRASE) {
                return longest;
            }
            len += usize::from(doc.is_hyphen(first + len));
            let word = words.get(len).filter(|_| !doc.tokens()[first + len].starts_line());
            let Some(next) = word.and_then(|&[word, _]| self.steps.get(step(number, word))) else { return longest };
            (number, len) = (next, len + 1);
        }
    }

    /// `None` if the file has no such section.
    pub(crate) fn load(
        sections: &Sections,
        name: &'static str,
        text: &TextTables,
    ) -> Result<Option<Self>, FormatError> {
        let read = || sections.json(name).map(|(lexicon, grammar)| (Arc::new(lexicon), Arc::new(grammar)));
        Ok(sections
            .has(name)
            .then(read)
            .transpose()?
            .map(|(lexicon, grammar)| Self::with_grammar(text, lexicon, grammar)))
    }

    pub(crate) fn store(&self, sections: &mut Sections, name: &'static str) {
        sections.set_json(name, &(&*self.lexicon, &*self.grammar));
    }
}
