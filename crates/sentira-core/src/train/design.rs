//! The vectors that a classifier learns from. They are never written out: a term's value is
//! worked out from its count as it is read.

use super::{corpus::Corpus, lesson::Lesson, weighting::Weighting};
use crate::{
    network::{POLARITY, SUMMARY},
    recipe::Classifier,
};

/// The standard deviation given to each of the network's states, and to its three pooled outputs,
/// which say more and so are held back less.
const STATE_DEVIATION: f32 = 0.1;
const POOLED_DEVIATION: f32 = 0.5;

pub(super) struct Design<'c> {
    pub corpus: &'c Corpus<'c>,
    pub lesson: Lesson,
    /// The index of each matrix that it reads, and the weighting of its terms.
    pub parts: Vec<(usize, Weighting)>,
    /// For each number of a row's summaries, its mean and its squared scale; empty if they are not used.
    pub centres: Vec<(f32, f32)>,
    pub has_bias: bool,
}

impl<'c> Design<'c> {
    pub fn new(corpus: &'c Corpus, lesson: Lesson, classifier: &Classifier) -> Self {
        let used = corpus
            .matrices
            .iter()
            .enumerate()
            .filter(|(_, matrix)| classifier.terms().any(|terms| terms == matrix.terms));
        let entities = corpus.dataset.entities.as_ref();
        let parts =
            used.map(|(index, matrix)| (index, Weighting::new(matrix, &lesson, entities, classifier))).collect();
        let centres = if classifier.is_dense() { centres(corpus, &lesson.rows, classifier) } else { Vec::new() };
        Self { corpus, lesson, parts, centres, has_bias: classifier.bias }
    }

    /// How many features there are: each part's terms, then the summaries, then the bias.
    pub fn width(&self) -> usize {
        self.parts.iter().map(|(_, weighting)| weighting.squares.len()).sum::<usize>() + self.centres.len() + 1
    }

    /// The squared scale of each feature in an output.
    pub fn squares(&self, output: usize) -> impl Iterator<Item = f32> {
        let terms =
            self.parts.iter().flat_map(move |(_, own)| (0..own.squares.len()).map(move |id| own.square(id, output)));
        terms.chain(self.centres.iter().map(|&(_, square)| square)).chain([f32::from(u8::from(self.has_bias))])
    }

    /// Calls `each` with the features of the lesson's row at `index`, and their values before scaling.
    #[inline(always)]
    pub fn for_each(&self, index: usize, each: impl FnMut(usize, f32)) {
        self.for_each_of(self.lesson.rows[index], |part| self.parts[part].1.shrinkages[index], each);
    }

    /// The same for any row of the corpus, given its shrinkage in each part.
    #[inline(always)]
    pub fn for_each_of(&self, row: usize, shrinkage: impl Fn(usize) -> f32, mut each: impl FnMut(usize, f32)) {
        let mut offset = 0;
        for (part, (matrix, weighting)) in self.parts.iter().enumerate() {
            let (factors, shrinkage) = (weighting.view.counting.factors(), shrinkage(part));
            for (id, count) in self.corpus.matrices[*matrix].row(row) {
                each(offset + id as usize, shrinkage * factors[usize::from(count)]);
            }
            offset += weighting.squares.len();
        }
        for (number, (&(mean, _), value)) in self.centres.iter().zip(self.corpus.summary(row)).enumerate() {
            each(offset + number, value - mean);
        }
        each(offset + self.centres.len(), 1.0);
    }
}

fn centres(corpus: &Corpus, rows: &[usize], classifier: &Classifier) -> Vec<(f32, f32)> {
    let mut sums = vec![[0.0; 2]; corpus.dense_width];
    for &row in rows {
        for ([sum, squares], &value) in sums.iter_mut().zip(corpus.summary(row)) {
            (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value).powi(2));
        }
    }
    let centre = |(number, sums): (usize, &[f64; 2])| {
        let [mean, mean_square] = sums.map(|sum| sum / rows.len().max(1) as f64);
        let wanted = match number.checked_sub(corpus.network_width) {
            // An encoder's states are together about as long as a unit, however many they are.
            Some(_) if classifier.encoded => ((corpus.dense_width - corpus.network_width) as f32).sqrt().recip(),
            None if classifier.builtin && number % SUMMARY < POLARITY => STATE_DEVIATION,
            None if classifier.builtin => POOLED_DEVIATION,
            _ => 0.0,
        };
        (mean as f32, wanted.powi(2) / (mean_square - mean * mean + 1e-3) as f32)
    };
    sums.iter().enumerate().map(centre).collect()
}
