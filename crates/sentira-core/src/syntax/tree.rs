//! Finds the best tree, given a score for every arc. A head is a word's number from 1, or 0 for the root.

/// A word that is its own ancestor, if there is one.
pub(super) fn word_in_cycle(heads: &[usize]) -> Option<usize> {
    // Each word is marked by the walk that first reaches it.
    let mut walks = vec![usize::MAX; heads.len()];
    (0..heads.len()).find_map(|start| {
        let mut word = start;
        while walks[word] == usize::MAX {
            walks[word] = start;
            word = heads[word].checked_sub(1)?;
        }
        (walks[word] == start).then_some(word)
    })
}

/// Reuses its memory from one sentence to the next.
#[derive(Default)]
pub(super) struct Decoder {
    /// For the words from `a` to `b`, at `a * len + b`: the best score with `a` heading them all; the
    /// same at `b * len + a`, so that either end can be run along; and with an arc from `a` to `b`.
    whole: Vec<f32>,
    whole_by_end: Vec<f32>,
    arc: Vec<f32>,
    pub heads: Vec<usize>,
}

/// The largest sum of a pair.
#[inline(always)]
fn best_sum(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).fold(f32::MIN, |best, (a, b)| if a + b > best { a + b } else { best })
}

/// The place of the first largest value.
#[inline(always)]
pub(super) fn best(values: impl IntoIterator<Item = f32>) -> usize {
    let first = (0, f32::NEG_INFINITY);
    values.into_iter().enumerate().fold(first, |best, (at, value)| if value > best.1 { (at, value) } else { best }).0
}

impl Decoder {
    /// `scores` has a row for each word, and a column for each head; a word's own column is for the root.
    pub fn decode(&mut self, scores: &[f32], len: usize) {
        self.heads.clear();
        let likeliest = scores.chunks_exact(len).map(|row| best(row.iter().copied()));
        self.heads.extend(likeliest.enumerate().map(|(word, head)| if head == word { 0 } else { head + 1 }));
        // Most often the likeliest heads make a tree already, and its arcs may then cross.
        if self.heads.iter().filter(|&&head| head == 0).count() != 1 || word_in_cycle(&self.heads).is_some() {
            self.eisner(scores, len);
        }
    }

    /// The best tree with one root and no crossing arcs (Eisner 1996).
    fn eisner(&mut self, scores: &[f32], len: usize) {
        let Self { whole, whole_by_end, arc, heads } = self;
        for chart in [&mut *whole, whole_by_end, arc] {
            chart.clear();
            chart.resize(len * len, 0.0);
        }
        let run = |row: usize, from: usize, to: usize| row * len + from..row * len + to;
        for (left, right) in (1..len).flat_map(|width| (width..len).map(move |right| (right - width, right))) {
            let halves = best_sum(&whole[run(left, left, right)], &whole[run(right, left + 1, right + 1)]);
            arc[left * len + right] = halves + scores[right * len + left];
            arc[right * len + left] = halves + scores[left * len + right];
            for (head, end, from, to) in [(left, right, left + 1, right + 1), (right, left, left, right)] {
                let score = best_sum(&arc[run(head, from, to)], &whole_by_end[run(end, from, to)]);
                (whole[head * len + end], whole_by_end[end * len + head]) = (score, score);
            }
        }
        let root =
            best((0..len).map(|word| scores[word * len + word] + whole[word * len] + whole[word * len + len - 1]));
        heads[root] = 0;
        let mut spans = vec![(root, 0), (root, len - 1)];
        while let Some((head, end)) = spans.pop() {
            let between = if head < end { head + 1..end + 1 } else { end..head };
            if between.is_empty() {
                continue;
            }
            let child = between.start + best(between.map(|child| arc[head * len + child] + whole[child * len + end]));
            let (left, right) = (head.min(child), head.max(child));
            let middle =
                left + best((left..right).map(|middle| whole[left * len + middle] + whole[right * len + middle + 1]));
            heads[child] = head + 1;
            spans.extend([(child, end), (left, middle), (right, middle + 1)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_tree(heads: &[usize]) -> bool {
        heads.iter().filter(|&&head| head == 0).count() == 1 && word_in_cycle(heads).is_none()
    }

    #[test]
    fn eisner_finds_the_best_of_all_trees_with_no_crossing() {
        let (mut rng, mut decoder) = (fastrand::Rng::with_seed(1), Decoder::default());
        for len in (1..=5usize).cycle().take(100) {
            let scores: Vec<f32> = (0..len * len).map(|_| f32::from(rng.i8(..))).collect();
            let score = |heads: &[usize]| {
                (0..len).map(|word| scores[word * len + heads[word].checked_sub(1).unwrap_or(word)] as i32).sum::<i32>()
            };
            let crosses = |heads: &[usize]| {
                let arcs = || heads.iter().zip(1..).map(|(&head, word)| (head.min(word), head.max(word)));
                arcs().any(|(a, b)| arcs().any(|(c, d)| a < c && c < b && b < d))
            };
            let all = (0..(len + 1).pow(len as u32))
                .map(|code| Vec::from_iter((0..len).map(|word| code / (len + 1).pow(word as u32) % (len + 1))));
            let expected = all.filter(|heads| is_tree(heads) && !crosses(heads)).map(|heads| score(&heads)).max();
            decoder.decode(&scores, len);
            assert!(is_tree(&decoder.heads) && Some(score(&decoder.heads)) >= expected);
            decoder.eisner(&scores, len);
            assert!(is_tree(&decoder.heads) && Some(score(&decoder.heads)) == expected);
        }
    }

    #[test]
    fn scores_that_are_no_numbers_still_give_a_tree() {
        let mut decoder = Decoder::default();
        for score in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            decoder.decode(&[score; 36], 6);
            assert!(is_tree(&decoder.heads));
        }
    }
}
