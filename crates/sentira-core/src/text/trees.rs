//! What features need of a text's syntax, in little memory.

use std::ops::Range;

/// The words of a text's sentences, end to end. Links and handles are left out.
#[derive(Clone, Default)]
pub(crate) struct Trees {
    nodes: Vec<Node>,
    strings: String,
}

#[derive(Clone)]
struct Node {
    /// Where its form, lemma, tag and relation start in `strings`, and how long each is.
    start: u32,
    lens: [u8; 4],
    head: u32,
    tokens: Range<u32>,
    is_word: bool,
    is_negative: bool,
}

/// One word.
pub(crate) struct Branch<'a> {
    /// Folded, as its lemma is.
    pub form: &'a str,
    pub lemma: &'a str,
    pub tag: &'a str,
    pub relation: &'a str,
    /// The index of its head; its own if it has none.
    pub head: usize,
    /// The text's tokens that it is, or is a part of. Never empty.
    pub tokens: Range<usize>,
    /// Whether it is no punctuation or symbol.
    pub is_word: bool,
    /// Whether it has `Polarity=Neg`.
    pub is_negative: bool,
}

impl Trees {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.strings.clear();
    }

    pub fn push(&mut self, Branch { form, lemma, tag, relation, head, tokens, is_word, is_negative }: Branch) {
        let start = self.strings.len() as u32;
        let lens = [form, lemma, tag, relation].map(|text| {
            let len = text.floor_char_boundary(u8::MAX.into());
            self.strings.push_str(&text[..len]);
            len as u8
        });
        let tokens = tokens.start as u32..tokens.end as u32;
        self.nodes.push(Node { start, lens, head: head as u32, tokens, is_word, is_negative });
    }

    #[inline]
    pub fn get(&self, index: usize) -> Branch<'_> {
        let Node { start, lens, head, ref tokens, is_word, is_negative } = self.nodes[index];
        let mut end = start as usize;
        let [form, lemma, tag, relation] = lens.map(|len| {
            end += usize::from(len);
            &self.strings[end - usize::from(len)..end]
        });
        let tokens = tokens.start as usize..tokens.end as usize;
        Branch { form, lemma, tag, relation, head: head as usize, tokens, is_word, is_negative }
    }

    /// The words that start among these tokens.
    pub fn within(&self, tokens: Range<usize>) -> Range<usize> {
        let before = |token: usize| self.nodes.partition_point(|node| (node.tokens.start as usize) < token);
        before(tokens.start)..before(tokens.end)
    }
}
