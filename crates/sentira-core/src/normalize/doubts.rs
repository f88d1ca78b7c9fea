//! Finds a text's doubtful words, and chooses among each one's candidates.

use std::ops::Range;

use super::{
    Normalizer,
    candidates::{Candidate, Finder, Typed},
    cues::{Context, Doubt},
    dictionary::{Id, PAUSE, flag, key},
    letters::{Marks, plain},
    words::{Case, Word, Words},
};
use crate::text::Doc;

/// In bytes. Nothing longer is changed.
const LONGEST_WORD: usize = 200;
const LONGEST_ACRONYM: usize = 4;
/// A candidate that is this far behind before the context is read cannot win.
const HOPELESS: f32 = 7.0;

/// What the dictionary says of a word.
#[derive(Clone, Copy)]
pub struct Standing {
    pub id: Option<Id>,
    /// Whether it is right in small letters, or else with the capital that it has.
    pub is_common: bool,
    pub is_correct: bool,
    /// Whether it is neither of those, nor a number, nor taken for another word.
    is_strange: bool,
}

/// A doubtful word.
pub struct Choice {
    pub word: usize,
    pub doubt: Doubt,
    pub context: Context,
    pub candidates: Range<usize>,
    pub chosen: usize,
    /// How far the best change is ahead of keeping the word.
    pub margin: f32,
}

/// Reuses its memory from one text to the next.
#[derive(Default)]
pub struct Doubts {
    pub words: Words,
    pub standings: Vec<Standing>,
    pub choices: Vec<Choice>,
    pub candidates: Vec<Candidate>,
    /// Each candidate's, out of context.
    scores: Vec<f32>,
    /// For each word, the first and the last of those that it is taken for.
    edges: Vec<[Option<Id>; 2]>,
    finder: Finder,
}

impl Doubts {
    pub fn read(&mut self, normalizer: &Normalizer, doc: &Doc) {
        self.words.read(doc);
        self.standings.clear();
        self.standings.extend(self.words.all.iter().map(|word| standing(normalizer, word, self.words.form(word))));
        self.find_candidates(normalizer);
        if !self.choices.is_empty() {
            self.guess(normalizer);
            self.choose(normalizer);
        }
    }

    fn find_candidates(&mut self, normalizer: &Normalizer) {
        let Self { words, standings, choices, candidates, finder, .. } = self;
        choices.clear();
        candidates.clear();
        let is_name = |word: &Word| word.case == Case::Capital && !word.starts_sentence;
        let is_careless =
            |(word, own): (&Word, &Standing)| word.case == Case::Small && !word.is_fixed && !own.is_correct;
        let is_careful = !words.style.has_small_start && !words.all.iter().zip(&*standings).any(is_careless);
        for (index, (word, standing)) in words.all.iter().zip(&*standings).enumerate() {
            let (id, form) = (standing.id, words.form(word));
            let is = |flags| id.is_some_and(|id| normalizer.dictionary.entry(id).is(flags));
            let is_correct = standing.is_correct && (is_careful || is_name(word) || !is(flag::UNACCENTED));
            if word.is_fixed || is_correct && !is(flag::INFORMAL) || form.len() > LONGEST_WORD {
                continue;
            }
            let neighbours = || [index.wrapping_sub(1), index + 1].into_iter().filter_map(|own| words.all.get(own));
            let (marks, letters, start) = (Marks::of(form), form.chars().count(), candidates.len());
            let is_acronym = word.case == Case::Shouted
                && letters <= LONGEST_ACRONYM
                && neighbours().all(|own| own.case != Case::Shouted);
            let typed = Typed {
                form,
                id,
                marks,
                is_correct,
                is_word: standing.is_correct,
                has_capital: word.case != Case::Small,
                is_name: marks.triples == 0 && (is_name(word) || is_acronym || word.case == Case::Mixed),
            };
            finder.find(normalizer, typed, candidates);
            let mut last_letters = form.chars().rev();
            let doubt = Doubt {
                id,
                marks,
                letters,
                is_correct: standing.is_correct,
                kept: candidates[start].count,
                case: word.case,
                first_letter: form.chars().next().map_or(' ', plain),
                starts_sentence: word.starts_sentence,
                ends_doubled: last_letters.next() == last_letters.next(),
                has_digit: form.bytes().any(|byte| byte.is_ascii_digit()),
                capital_neighbours: neighbours().filter(|own| is_name(own)).count() as u8,
            };
            let (context, candidates) = (Context::default(), start..candidates.len());
            choices.push(Choice { word: index, doubt, context, candidates, chosen: start, margin: 0.0 });
        }
    }

    /// Chooses for each word by itself.
    fn guess(&mut self, Normalizer { dictionary, weights, .. }: &Normalizer) {
        let (weights, Self { standings, choices, candidates, scores, edges, .. }) = (&**weights, self);
        scores.clear();
        edges.clear();
        edges.extend(standings.iter().map(|own| [own.id; 2]));
        for choice in choices {
            let own = choice.candidates.clone();
            for candidate in &candidates[own.clone()] {
                let mut score = 0.0;
                choice.doubt.cues(dictionary, candidate, |index, value| score += weights[index] * value);
                scores.push(score);
            }
            choice.chosen = own.fold(choice.chosen, |best, own| if scores[own] > scores[best] { own } else { best });
            edges[choice.word] = choice.doubt.edges(dictionary, &candidates[choice.chosen]);
            standings[choice.word].is_strange &= !choice.is_change();
        }
    }

    /// Chooses again from left to right, now in the light of the other choices.
    fn choose(&mut self, Normalizer { dictionary, weights, .. }: &Normalizer) {
        let (weights, Self { words, standings, choices, candidates, scores, edges, .. }) = (&**weights, self);
        let style = words.style;
        let strange = standings.iter().filter(|own| own.is_strange).count();
        let changed = choices.iter().filter(|own| own.is_change()).count();
        for choice in choices {
            let (word, doubt, keep) = (choice.word, choice.doubt, choice.candidates.start);
            let is_strange = |word: usize| u8::from(standings.get(word).is_some_and(|own| own.is_strange));
            let edge = |word: usize, side: usize| edges.get(word).map_or(Some(PAUSE), |own| own[side]);
            let hasty = changed - usize::from(choice.is_change());
            let context = Context {
                neighbours: [edge(word.wrapping_sub(1), 1), edge(word + 1, 0)],
                strange_neighbours: is_strange(word.wrapping_sub(1)) + is_strange(word + 1),
                strange_share: (strange - usize::from(is_strange(word))) as f32 / (style.words + 1) as f32,
                is_tidy: !style.has_small_start && hasty == 0,
                style,
                hasty,
            };
            let fitted = |index: usize| {
                let mut score = scores[index];
                doubt.fit(dictionary, &candidates[index], &context, |index, value| score += weights[index] * value);
                (index, score)
            };
            let hopeful =
                (keep + 1..choice.candidates.end).filter(|&own| scores[own] + HOPELESS >= scores[choice.chosen]);
            let best = hopeful.map(fitted).reduce(|best, own| if own.1 > best.1 { own } else { best });
            choice.margin = best.map_or(f32::MIN, |(_, score)| score - fitted(keep).1);
            choice.chosen = best.filter(|_| choice.margin > 0.0).map_or(keep, |(index, _)| index);
            choice.context = context;
            edges[word] = doubt.edges(dictionary, &candidates[choice.chosen]);
        }
    }
}

impl Choice {
    pub fn is_change(&self) -> bool {
        self.chosen != self.candidates.start
    }
}

#[inline]
fn standing(Normalizer { dictionary, .. }: &Normalizer, word: &Word, form: &str) -> Standing {
    if word.is_pause() {
        return Standing { id: Some(PAUSE), is_common: false, is_correct: true, is_strange: false };
    }
    let id = dictionary.find(key(form));
    let entry = id.map(|id| dictionary.entry(id));
    let is_common = entry.map_or_else(|| dictionary.rare.contains(key(form)), |own| own.is(flag::COMMON));
    let is = |flags| entry.is_some_and(|own| own.is(flags));
    let is_correct =
        is_common || word.case != Case::Small && is(flag::NAME | flag::CASED) || !form.contains(char::is_alphabetic);
    Standing { id, is_common, is_correct, is_strange: !is_correct && !is(flag::NAME | flag::CASED) && !word.is_fixed }
}
