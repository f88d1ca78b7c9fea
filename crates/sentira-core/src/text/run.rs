//! Finds the end of a run of letters and digits, and what it is made of, from its bytes' classes.

use fearless_simd::{prelude::*, u8x16};

use super::class::{CYRILLIC, LATIN, LETTER, OTHER_LETTER, UPPER, WORD};

#[derive(Debug, PartialEq)]
pub(super) struct Run {
    pub end: usize,
    /// The [`LETTER`] bits of its characters.
    pub scripts: u8,
    pub has_small_letter: bool,
}

impl Run {
    pub fn empty(start: usize) -> Self {
        Self { end: start, scripts: 0, has_small_letter: false }
    }

    /// Grows to `end`, over a character of this class.
    pub fn take(&mut self, class: u8, end: usize) {
        self.scripts |= class & LETTER;
        self.has_small_letter |= class & LETTER != 0 && class & UPPER == 0;
        self.end = end;
    }

    /// The run that starts here.
    pub fn at(classes: &[u8], start: usize) -> Self {
        let mut run = Self::empty(start);
        classes[start..].iter().take_while(|&&class| class & WORD != 0).for_each(|&class| run.take(class, run.end + 1));
        run
    }

    /// The same, 16 classes at a time, so that a word's length causes no branch.
    #[inline(always)]
    pub fn scan<S: Simd>(simd: S, classes: &[u8], start: usize) -> Self {
        let mut run = Self::empty(start);
        loop {
            let chunk = u8x16::from_slice(simd, &classes[run.end..][..16]);
            let len = (!having(chunk, WORD)).trailing_zeros();
            let inside = (1 << len) - 1;
            for script in [LATIN, CYRILLIC, OTHER_LETTER] {
                run.scripts |= script * u8::from(having(chunk, script) & inside != 0);
            }
            run.has_small_letter |= having(chunk, LETTER) & !having(chunk, UPPER) & inside != 0;
            run.end += len as usize;
            if len < 16 {
                return run;
            }
        }
    }
}

/// A bit for each class that has any of `bits`.
#[inline(always)]
fn having<S: Simd>(classes: u8x16<S>, bits: u8) -> u32 {
    !(classes & bits).simd_eq(0).to_bitmask() as u32 & 0xffff
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::text::class::{DIGIT, SPACE};

    #[test]
    fn the_scan_agrees_with_the_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(1);
        let inside = [LATIN | UPPER, DIGIT, CYRILLIC | UPPER, LATIN, OTHER_LETTER];
        for case in 0..2000 {
            let mut classes: Vec<u8> = (0..case % 40).map(|_| inside[rng.usize(..=case % 7 % 5)]).collect();
            classes.push(SPACE);
            classes.extend((0..16).map(|_| rng.u8(..)));
            for level in [Level::new(), Level::baseline()] {
                assert_eq!(dispatch!(level, simd => Run::scan(simd, &classes, 0)), Run::at(&classes, 0));
            }
        }
    }
}
