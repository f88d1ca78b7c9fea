//! Language identification from the look-ups that scoring makes anyway: a known word votes through
//! its id, and only an unknown one is taken apart into letter n-grams.

use serde::{Deserialize, Serialize};

use super::vocabulary::{Unit, Vocabulary};
use crate::{
    storage::{Array, FormatError, Key, Sections},
    text::{Doc, Kind, TextTables, spelling},
};

/// The classes: a model's languages first, and groups of other languages in the rest.
pub const LANGUAGE_CLASSES: usize = 8;
/// Stored weights are logits times this.
const SCALE: f32 = 16.0;
/// In logits.
const CLEAR_LEAD: f32 = 3.0;
/// The first letters of a long word tell enough.
const LETTERS_READ: usize = 32;

// Key spaces; trigrams take four.
const FOREIGN: u8 = 0;
const WHOLE: u8 = 1;
const KIND: u8 = 2;
const SHARE: u8 = 3;
const TRIGRAM: u8 = 4;

/// Calls `emit` with the row of each feature, in a table for `id_count` words.
#[inline]
pub fn language_features(tables: &TextTables, doc: &Doc, units: &[Unit], id_count: usize, mut emit: impl FnMut(usize)) {
    emit(LanguageScorer::row_count(id_count) - 1);
    let hashed = |key: Key| id_count + key.bucket(id_count / 2);
    let (mut words, mut unknown, mut foreign) = (0, 0, 0);
    for (index, unit) in units.iter().enumerate() {
        words += usize::from(unit.is_word);
        if unit.exact {
            emit(unit.id as usize);
        } else if unit.is_word {
            let token = &doc.tokens()[unit.tokens().start];
            let is_name = index > 0 && doc.is_capitalised(token) || token.kind == Kind::Hashtag;
            let (bytes, len) = doc.form_with_tail(token);
            unknown += usize::from(!is_name);
            // A foreign letter tells more than the rest of its word, and does so in languages never seen.
            let letters = spelling::chars(&bytes[..len]).take(LETTERS_READ);
            if let Some(letter) = letters.clone().find(|letter| tables.plain_letter(letter).is_none()) {
                foreign += 1;
                [letter, &letter[..1]].into_iter().for_each(|bytes| emit(hashed(Key::new(FOREIGN, bytes))));
                // Scripts without spaces make few, long words.
                (0..letters.count().div_ceil(4)).for_each(|_| emit(hashed(Key::new(FOREIGN, b""))));
            } else {
                emit(hashed(Key::new(KIND, &[is_name.into(), (unit.id == Vocabulary::UNKNOWN).into(), bytes[0] >> 6])));
                spelling_features(bytes, len, is_name, |key| emit(hashed(key)));
            }
        }
    }
    // One strange word is ordinary, and a text that is mostly strange words is not.
    for (kind, count) in [unknown, foreign].into_iter().enumerate().filter(|&(_, count)| count > 0) {
        let (length, eighths) = (words.min(16).ilog2(), 8 * count / words);
        emit(hashed(Key::new(SHARE, &[kind as u8, length as u8, eighths as u8])));
    }
}

/// The features of a word that is not known, whose form is the first `len` bytes.
fn spelling_features(bytes: &[u8], len: usize, is_name: bool, mut emit: impl FnMut(Key)) {
    emit(Key::of_prefix(WHOLE, bytes, len));
    // A name from anywhere may stand in any language.
    if is_name {
        return;
    }
    // The starts of the last three letters; trigrams at an edge of the word are kept apart.
    let (mut starts, mut end) = ([0; 3], 0);
    for letter in spelling::chars(&bytes[..len]).take(LETTERS_READ) {
        starts = [starts[1], starts[2], end];
        end += letter.len();
        let space = TRIGRAM + u8::from(starts[0] == 0) + 2 * u8::from(end == len);
        emit(Key::of_prefix(space, &bytes[starts[0]..], end - starts[0]));
    }
}

/// A linear classifier over [`language_features`].
#[derive(Clone)]
pub struct LanguageScorer {
    rows: Array<[i8; LANGUAGE_CLASSES]>,
    id_count: usize,
}

impl LanguageScorer {
    /// How many rows go with a vocabulary: one for each id, half as many for hashed features, and the bias.
    pub fn row_count(id_count: usize) -> usize {
        id_count + id_count / 2 + 1
    }

    /// Rounds trained weights, of which there are [`Self::row_count`].
    pub fn from_weights(rows: &[[f32; LANGUAGE_CLASSES]], id_count: usize) -> Self {
        let rounded = rows.iter().map(|row| row.map(|weight| (weight * SCALE).round() as i8));
        Self { rows: rounded.collect::<Vec<_>>().into(), id_count }
    }

    /// `None` if there are no words to tell by. `features` is memory to work in.
    #[inline]
    pub(crate) fn weigh(
        &self,
        tables: &TextTables,
        doc: &Doc,
        units: &[Unit],
        features: &mut Vec<u32>,
    ) -> Option<LanguageEvidence> {
        let words = units.iter().filter(|unit| unit.is_word).count();
        (words > 0).then(|| {
            // The rows are listed first, so that their cache misses overlap.
            features.clear();
            language_features(tables, doc, units, self.id_count, |row| features.push(row as u32));
            LanguageEvidence { sums: sum_rows(&self.rows, features), words }
        })
    }

    pub(crate) fn id_count(&self) -> usize {
        self.id_count
    }

    pub(crate) fn load(sections: &Sections) -> Result<Self, FormatError> {
        let rows: Array<_> = sections.array("language.weights")?;
        let id_count = 2 * rows.len() / 3;
        let id_count =
            [id_count, id_count.saturating_sub(1)].into_iter().find(|&count| Self::row_count(count) == rows.len());
        id_count.map(|id_count| Self { rows, id_count }).ok_or(FormatError::Damaged("language.weights"))
    }

    pub(crate) fn store(&self, sections: &mut Sections) {
        sections.set_array("language.weights", &self.rows);
    }
}

/// Which texts a model scores.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Acceptance {
    /// For each class, whether it is one of the model's.
    pub classes: [bool; LANGUAGE_CLASSES],
    /// A text is refused if another class leads those, in logits, by more than this...
    pub margin: f64,
    /// ...plus this over the number of its words.
    pub brevity_margin: f64,
    /// The [`script`]s of its training rows. The classes of other languages are too rough to tell Thai from Arabic.
    pub scripts: u64,
}

/// A bit for the run of 256 code points that the text's longest word starts in; zero for Latin and Chinese.
pub(crate) fn script(doc: &Doc) -> u64 {
    let words = doc.tokens().iter().filter(|token| token.kind == Kind::Word);
    let longest = words.map(|token| doc.form(token)).max_by_key(|form| form.len()).unwrap_or_default();
    let first = str::from_utf8(longest).ok().and_then(|word| word.chars().next()).map_or(0, u32::from);
    if first < 0x300 { 0 } else { 1 << (first >> 8).min(63) }
}

/// How much a text looks like each class.
#[derive(Clone, Copy)]
pub(crate) struct LanguageEvidence {
    sums: [i64; LANGUAGE_CLASSES],
    words: usize,
}

impl LanguageEvidence {
    /// Whether one class is so far ahead that more words would hardly change it.
    #[inline]
    pub fn is_clear(&self) -> bool {
        let best = self.sums.into_iter().max().unwrap_or_default();
        self.sums.iter().filter(|&&sum| (best - sum) as f32 <= CLEAR_LEAD * SCALE).count() == 1
    }

    /// The likeliest of the classes that `among` passes.
    #[inline]
    pub fn best(&self, among: impl Fn(usize) -> bool) -> Option<usize> {
        (0..LANGUAGE_CLASSES).rev().filter(|&class| among(class)).max_by_key(|&class| self.sums[class])
    }

    /// The likeliest accepted class; `None` if the text is refused.
    #[inline]
    pub fn judge(&self, acceptance: &Acceptance) -> Option<usize> {
        let Acceptance { classes: accepted, margin, brevity_margin, .. } = acceptance;
        let best = self.best(|class| accepted[class])?;
        let Some(other) = self.best(|class| !accepted[class]) else { return Some(best) };
        let excess = (self.sums[other] - self.sums[best]) as f64 / f64::from(SCALE) - margin;
        (excess <= 0.0 || excess <= brevity_margin / self.words as f64).then_some(best)
    }
}

/// Adds four classes at a time, each offset by 128 in 16 bits of a word, which 256 rows cannot overflow.
fn sum_rows(rows: &[[i8; LANGUAGE_CLASSES]], chosen: &[u32]) -> [i64; LANGUAGE_CLASSES] {
    const EACH: u64 = u64::MAX / 0xffff;
    let mut sums = [-128 * chosen.len() as i64; LANGUAGE_CLASSES];
    for chunk in chosen.chunks(256) {
        let mut halves = [0; 2];
        for &row in chunk {
            let offset = bytemuck::cast::<_, u64>(rows[row as usize]) ^ (EACH * 0x8080);
            halves[0] += offset & (EACH * 0xff);
            halves[1] += offset >> 8 & (EACH * 0xff);
        }
        for (class, sum) in sums.iter_mut().enumerate() {
            *sum += i64::from((halves[class % 2] >> (16 * (class / 2))) as u16);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_sums_agree_with_plain_ones() {
        let rows = [[127, -128, 0, 1, -1, 50, -50, 7], [127, -128, 3, -9, 100, 0, 2, -7]];
        let chosen: Vec<u32> = (0..1000).map(|index| u32::from(index % 3 == 0)).collect();
        let plain = |class: usize| chosen.iter().map(|&row| i64::from(rows[row as usize][class])).sum::<i64>();
        assert_eq!(sum_rows(&rows, &chosen), std::array::from_fn(plain));
    }
}
