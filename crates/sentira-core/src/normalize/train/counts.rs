//! Counts the words of clean text, how each is capitalised, and which follows which.

use std::collections::{BTreeMap, HashMap};

use compact_str::CompactString;

use super::super::words::{Case, Words};
use crate::text::{Doc, Kind, MAX_TEXT_BYTES, TextTables};

#[derive(Default)]
pub struct Counts {
    pub words: usize,
    /// Each form's place in `forms`. Punctuation's is empty.
    pub places: HashMap<CompactString, u32>,
    pub forms: Vec<Counted>,
    pub bigrams: HashMap<[u32; 2], u32>,
}

#[derive(Default)]
pub struct Counted {
    pub form: CompactString,
    pub count: u32,
    /// Within sentences that have both cases: how often it is in small letters, and has each other spelling.
    pub small: u32,
    pub cased: BTreeMap<CompactString, u32>,
}

impl Counts {
    pub fn add<'a>(&mut self, tables: &TextTables, texts: impl Iterator<Item = &'a str>) {
        let (mut doc, mut words, pause) = (Doc::default(), Words::default(), self.place(""));
        for text in texts.filter(|text| text.len() <= MAX_TEXT_BYTES) {
            tables.tokenize(text, &mut doc);
            words.read(&doc);
            let count = |case: Case| words.all.iter().filter(|word| !word.is_pause() && word.case == case).count();
            let shows_case = (1..count(Case::Small)).contains(&(count(Case::Capital) + count(Case::Shouted)));
            let mut last = pause;
            for word in words.all.iter().filter(|word| doc.tokens()[word.tokens.start].kind != Kind::Hashtag) {
                let place = self.place(words.form(word));
                self.follow(std::mem::replace(&mut last, place), place);
                let counted = &mut self.forms[place as usize];
                match word.case {
                    _ if !shows_case || word.starts_sentence || word.is_pause() => {}
                    Case::Small => counted.small += 1,
                    _ => *counted.cased.entry(text[doc.span(text, word.tokens.clone())].into()).or_default() += 1,
                }
                self.words += usize::from(!word.is_pause());
            }
            self.follow(last, pause);
        }
    }

    fn follow(&mut self, first: u32, second: u32) {
        if first != second || !self.forms[first as usize].form.is_empty() {
            self.forms[second as usize].count += 1;
            *self.bigrams.entry([first, second]).or_default() += 1;
        }
    }

    fn place(&mut self, form: &str) -> u32 {
        self.places.get(form).copied().unwrap_or_else(|| {
            self.places.insert(form.into(), self.forms.len() as u32);
            self.forms.push(Counted { form: form.into(), ..Counted::default() });
            self.forms.len() as u32 - 1
        })
    }
}

impl Counted {
    /// Its spelling, if it usually has capitals.
    pub fn usual_case(&self) -> Option<&str> {
        let all: u32 = self.cased.values().sum();
        let (spelling, _) = self.cased.iter().max_by_key(|&(_, count)| count)?;
        (all > 1 && all > 2 * self.small && spelling.to_lowercase() == self.form).then_some(spelling)
    }
}
