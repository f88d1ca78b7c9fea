//! What the ranker knows of a candidate. A candidate's score is the weighted sum of its cues.

use super::{
    candidates::{Candidate, USUAL_SLIP, Way},
    dictionary::{Dictionary, Entry, Id, flag},
    letters::Marks,
    words::{Case, Style},
};
use crate::storage::Key;

/// A weight of each cue is shared, and another belongs to each family of ways.
const FAMILIES: usize = 7;
const OUTLINED: usize = 1;
const TOLD: usize = 6;
const HABITS: usize = 2048;
pub const WEIGHTS: usize = CUES.len() * (1 + FAMILIES) + HABITS;

macro_rules! cues {
    ($($(#[$doc:meta])* $name:ident = $weight:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Cue { $($(#[$doc])* $name),* }
        /// The weights that training starts from, and all that there are if it has no pairs.
        const CUES: &[f32] = &[$($weight),*];
    };
}

cues! {
    // How it was found.
    Change = 0.0,
    Capital = -3.0,
    Outline = 4.0,
    Interjection = 6.0,
    Rewrite = 1.5,
    Rewrites = -1.0,
    Missing = -1.0,
    Extra = -1.5,
    Wrong = -2.0,
    Swap = -0.5,
    Skeleton = -1.5,
    Split = -2.0,
    ThirdPart = -1.5,
    Via = 0.0,
    /// A missing letter is a vowel, or a wrong one is on the next key.
    UsualSlip = 1.0,
    // What the rules and the pairs say.
    Listed = 5.0,
    ListedFirst = 1.0,
    Paired = 1.5,
    PairedTimes = 1.0,
    // What differs.
    AddsAccent = 0.0,
    DropsAccent = -2.5,
    AddsDouble = -1.5,
    DropsDouble = 0.0,
    KeepsDouble = 0.5,
    KeepsTriple = -3.0,
    AddsApostrophe = -1.0,
    DropsApostrophe = -4.0,
    OtherStart = -1.0,
    AddsCapital = 0.0,
    LacksCapital = -1.0,
    // What it is.
    Frequency = 1.0,
    IsName = -1.0,
    IsUnlisted = -4.0,
    ShortPart = -1.5,
    Cohesion = 1.0,
    // How it fits.
    After = 1.0,
    Before = 1.0,
    // What was typed. These tell changing from keeping.
    TypedCorrect = -3.0,
    TypedFrequency = -1.0,
    TypedKept = 0.0,
    TypedUnseen = 0.0,
    TypedListed = 0.0,
    TypedName = -1.0,
    TypedLength = 1.0,
    TypedOneLetter = -1.0,
    TypedTriple = 2.0,
    TypedDoubleEnd = 1.0,
    TypedDigit = -3.0,
    TypedCapital = -1.5,
    TypedCapitalWithin = -2.0,
    TypedShouted = -2.0,
    TypedMixed = -4.0,
    NearCapital = -0.5,
    // What the rest of its text is like.
    NearStrange = -0.5,
    AmongStrange = -2.0,
    AmongHasty = 2.0,
    InPost = 0.5,
    InProse = -0.5,
    TextLength = 0.0,
    Tidy = -1.0,
    TidyAndCorrect = -2.0,
}

/// Makes guesses less likely by `caution`. What a rule or a pair says is no guess, even if the texts lack
/// its word, and nor is shortening a run of one letter.
pub fn restrain(weights: &mut [f32], caution: f32) {
    let mut add = |family: usize, cue: Cue, value: f32| weights[CUES.len() * (1 + family) + cue as usize] += value;
    (0..TOLD).for_each(|family| add(family, Cue::Change, -caution));
    add(OUTLINED, Cue::TypedTriple, caution);
    add(TOLD, Cue::IsUnlisted, -2.0 * CUES[Cue::IsUnlisted as usize]);
}

pub fn first_weights() -> Vec<f32> {
    CUES.iter().copied().chain(std::iter::repeat(0.0)).take(WEIGHTS).collect()
}

/// A word that has candidates, in its text.
#[derive(Clone, Copy)]
pub struct Doubt {
    pub id: Option<Id>,
    pub marks: Marks,
    pub case: Case,
    pub first_letter: char,
    pub letters: usize,
    pub is_correct: bool,
    /// In how many pairs it stayed as it was.
    pub kept: u16,
    pub starts_sentence: bool,
    pub ends_doubled: bool,
    pub has_digit: bool,
    /// How many of its two neighbours have a capital within a sentence.
    pub capital_neighbours: u8,
}

/// What a doubtful word's text is like, once its other words have been chosen.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The words on each side.
    pub neighbours: [Option<Id>; 2],
    /// How many of those, and what share of all, are unknown and stay so, as in a foreign text.
    pub strange_neighbours: u8,
    pub strange_share: f32,
    /// How many are changed.
    pub hasty: usize,
    pub style: Style,
    /// Whether none is, and it starts with a capital.
    pub is_tidy: bool,
}

fn family(candidate: &Candidate) -> usize {
    match candidate.way {
        Way::Keep | Way::Capital => 0,
        _ if candidate.listed > 0 || candidate.count > 0 => TOLD,
        Way::Outline => OUTLINED,
        Way::Interjection => 2,
        Way::Rewrite | Way::Rewrites => 3,
        Way::Missing | Way::Extra | Way::Wrong | Way::Swap | Way::Skeleton => 4,
        Way::Split => 5,
        Way::Known => TOLD,
    }
}

/// Gives `each` the index of every weight that a cue has, with the cue's value.
struct Cues<F> {
    family: usize,
    each: F,
}

impl<F: FnMut(usize, f32)> Cues<F> {
    #[inline(always)]
    fn add(&mut self, cue: Cue, value: impl Into<f32>) {
        let value = value.into();
        if value != 0.0 {
            (self.each)(cue as usize, value);
            (self.each)(CUES.len() * (1 + self.family) + cue as usize, value);
        }
    }
}

impl Doubt {
    /// The cues that do not depend on which words its neighbours become.
    #[inline]
    pub fn cues(&self, dictionary: &Dictionary, candidate: &Candidate, mut each: impl FnMut(usize, f32)) {
        for habit in candidate.habits.into_iter().filter(|&habit| habit != 0) {
            each(WEIGHTS - HABITS + Key::of_number(habit).bucket(HABITS), 1.0);
        }
        let cues = &mut Cues { family: family(candidate), each };
        cues.add(Cue::Listed, candidate.listed > 0);
        cues.add(Cue::ListedFirst, candidate.listed == 1);
        if candidate.count > 0 {
            cues.add(Cue::Paired, true);
            cues.add(Cue::PairedTimes, f32::from(candidate.count).ln());
        }
        if candidate.way != Way::Keep {
            self.of_way(candidate, cues);
            self.of_words(dictionary, candidate, cues);
            self.of_typed(self.id.map(|id| dictionary.entry(id)), cues);
        }
    }

    /// The cues of how it fits its text.
    #[inline]
    pub fn fit(&self, dictionary: &Dictionary, candidate: &Candidate, context: &Context, each: impl FnMut(usize, f32)) {
        let ([before, after], [first, last]) = (context.neighbours, self.edges(dictionary, candidate));
        let mut cues = Cues { family: family(candidate), each };
        cues.add(Cue::After, dictionary.lift(before, first));
        cues.add(Cue::Before, dictionary.lift(last, after));
        if candidate.way != Way::Keep {
            cues.add(Cue::NearStrange, context.strange_neighbours);
            cues.add(Cue::AmongStrange, context.strange_share);
            cues.add(Cue::AmongHasty, context.hasty.min(3) as f32 / 3.0);
            cues.add(Cue::InPost, context.style.is_post);
            cues.add(Cue::InProse, context.style.is_prose);
            cues.add(Cue::TextLength, context.style.words.min(30) as f32 / 15.0 - 1.0);
            cues.add(Cue::Tidy, context.is_tidy);
            cues.add(Cue::TidyAndCorrect, context.is_tidy && self.is_correct);
        }
    }

    /// A candidate's first word and its last.
    #[inline]
    pub fn edges(&self, dictionary: &Dictionary, candidate: &Candidate) -> [Option<Id>; 2] {
        match candidate.parts {
            [0, ..] => [self.id; 2],
            [only, 0, _] => dictionary.edges(only),
            [first, ..] => [Some(first), candidate.parts().last()],
        }
    }

    #[inline(always)]
    fn of_way(&self, candidate: &Candidate, cues: &mut Cues<impl FnMut(usize, f32)>) {
        cues.add(Cue::Change, true);
        cues.add(Cue::Via, candidate.via.is_some());
        cues.add(Cue::UsualSlip, candidate.habits[1] == USUAL_SLIP);
        cues.add(Cue::ThirdPart, candidate.parts[2] != 0);
        let cue = match candidate.way {
            Way::Keep | Way::Known => return,
            Way::Capital => Cue::Capital,
            Way::Outline => Cue::Outline,
            Way::Interjection => Cue::Interjection,
            Way::Rewrite => Cue::Rewrite,
            Way::Rewrites => Cue::Rewrites,
            Way::Missing => Cue::Missing,
            Way::Extra => Cue::Extra,
            Way::Wrong => Cue::Wrong,
            Way::Swap => Cue::Swap,
            Way::Skeleton => Cue::Skeleton,
            Way::Split => Cue::Split,
        };
        cues.add(cue, true);
    }

    #[inline(always)]
    fn of_words(&self, dictionary: &Dictionary, candidate: &Candidate, cues: &mut Cues<impl FnMut(usize, f32)>) {
        let (mut frequency, mut last) = (f32::MAX, None);
        for id in candidate.parts() {
            let entry = dictionary.entry(id);
            frequency = frequency.min(entry.frequency());
            cues.add(Cue::IsName, entry.is(flag::NAME) && !entry.is(flag::COMMON));
            cues.add(Cue::IsUnlisted, !entry.is(flag::NAME | flag::COMMON));
            if entry.is(flag::CASED) {
                cues.add(if candidate.is_cased { Cue::AddsCapital } else { Cue::LacksCapital }, true);
            }
            if candidate.way == Way::Split {
                cues.add(Cue::ShortPart, dictionary.spelling(id).chars().nth(2).is_none());
                cues.add(Cue::Cohesion, dictionary.lift(last.replace(id), Some(id)));
            }
        }
        cues.add(Cue::Frequency, frequency - 4.0);
        if matches!(candidate.way, Way::Known | Way::Split | Way::Interjection | Way::Capital) {
            return;
        }
        let spelling = dictionary.spelling(candidate.via.unwrap_or(candidate.parts[0]));
        let (own, typed) = (Marks::of(spelling), self.marks);
        cues.add(Cue::AddsAccent, own.accents & !typed.accents != 0);
        cues.add(Cue::DropsAccent, typed.accents & !own.accents != 0);
        cues.add(Cue::AddsDouble, own.doubles & !typed.doubles != 0);
        cues.add(Cue::DropsDouble, typed.doubles & !typed.triples & !own.doubles != 0);
        cues.add(Cue::KeepsDouble, own.doubles & typed.doubles != 0);
        cues.add(Cue::KeepsTriple, own.triples != 0);
        cues.add(Cue::AddsApostrophe, own.has_apostrophe && !typed.has_apostrophe);
        cues.add(Cue::DropsApostrophe, typed.has_apostrophe && !own.has_apostrophe);
        let first = spelling.chars().flat_map(char::to_lowercase).next().map(super::letters::plain);
        cues.add(Cue::OtherStart, first != Some(self.first_letter));
    }

    #[inline(always)]
    fn of_typed(&self, entry: Option<Entry>, cues: &mut Cues<impl FnMut(usize, f32)>) {
        cues.add(Cue::TypedCorrect, self.is_correct);
        cues.add(Cue::TypedFrequency, entry.map_or(0.0, |own| (own.frequency() - 2.0).max(0.0)));
        cues.add(Cue::TypedKept, if self.kept > 0 { f32::from(self.kept).ln_1p() } else { 0.0 });
        cues.add(Cue::TypedListed, entry.is_some_and(|own| own.is(flag::NAME | flag::COMMON)));
        cues.add(Cue::TypedUnseen, entry.is_none_or(|own| own.frequency == 0));
        cues.add(Cue::TypedName, entry.is_some_and(|own| own.is(flag::NAME | flag::CASED)));
        cues.add(Cue::TypedLength, (self.letters.min(10) as f32 - 5.0) / 3.0);
        cues.add(Cue::TypedOneLetter, self.letters == 1);
        cues.add(Cue::TypedTriple, self.marks.triples != 0);
        cues.add(Cue::TypedDoubleEnd, self.ends_doubled);
        cues.add(Cue::TypedDigit, self.has_digit);
        cues.add(Cue::TypedCapital, self.case == Case::Capital);
        cues.add(Cue::TypedCapitalWithin, self.case == Case::Capital && !self.starts_sentence);
        cues.add(Cue::TypedShouted, self.case == Case::Shouted);
        cues.add(Cue::TypedMixed, self.case == Case::Mixed);
        cues.add(Cue::NearCapital, self.capital_neighbours);
    }
}
