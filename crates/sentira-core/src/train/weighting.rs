//! What each term weighs, from the training rows alone (Pak 2012, section 8.2).

use super::{
    lesson::Lesson,
    matrix::Matrix,
    spread::{Spread, Spreads},
};
use crate::{
    dataset::Groups,
    linear::{Counting, View},
    recipe::{Classifier, Weight},
};

/// A term's value in a text is the factor of its count, times its scale, times the text's shrinkage.
pub(super) struct Weighting {
    pub view: View,
    /// For each term, the mean over the outputs of its squared scale; zero if it is left out.
    pub squares: Vec<f32>,
    /// For each term and output, its squared scale; empty if that is the same for every output.
    by_output: Vec<f32>,
    outputs: usize,
    /// With one output, whether each term is likelier off its side than on it; empty if the weight ignores sides.
    pub is_against: Vec<bool>,
    /// The shrinkage of each of the lesson's rows.
    pub shrinkages: Vec<f32>,
}

impl Weighting {
    pub fn new(matrix: &Matrix, lesson: &Lesson, entities: Option<&Groups>, classifier: &Classifier) -> Self {
        let spreads = Spreads::new(matrix, &lesson.rows, entities);
        let rows = lesson.rows.len() as f32;
        let square = |(id, term): (usize, &Spread)| {
            if term.rows < classifier.min_rows.max(1) {
                return 0.0;
            }
            let idf = if classifier.weight == Weight::TfIdf {
                1.0 + ((rows + 1.0) / (term.rows as f32 + 1.0)).ln()
            } else {
                1.0
            };
            let average_tf = if classifier.average_tf { spreads.average_tf(id) } else { 1.0 };
            let entity_proportion = if classifier.entity_proportion { spreads.entity_proportion(id) } else { 1.0 };
            (idf * entity_proportion * spreads.entity_spread(id).powi(classifier.entity_spread.into()) / average_tf)
                .powi(2)
        };
        let mut squares: Vec<_> = spreads.terms.iter().enumerate().map(square).collect();
        let (mut by_output, mut is_against) = (Vec::new(), Vec::new());
        if matches!(classifier.weight, Weight::DeltaTfIdf | Weight::NbRatio) {
            by_output = log_ratios(matrix, lesson, &spreads, &squares, classifier.weight);
            is_against.extend(by_output.iter().take_while(|_| lesson.outputs == 1).map(|&ratio| ratio < 0.0));
            for (square, ratios) in squares.iter_mut().zip(by_output.chunks_mut(lesson.outputs)) {
                ratios.iter_mut().for_each(|ratio| *ratio = ratio.powi(2) * *square);
                *square = ratios.iter().sum::<f32>() / lesson.outputs as f32;
            }
        }
        let counting = match classifier.weight {
            Weight::Binary | Weight::NbRatio => Counting::Once,
            Weight::Tf | Weight::DeltaTfIdf => Counting::Each,
            Weight::TfIdf => Counting::Log,
        };
        let view = View { counting, l2: classifier.l2 };
        let weighting = Self { view, squares, by_output, is_against, outputs: lesson.outputs, shrinkages: Vec::new() };
        Self { shrinkages: lesson.rows.iter().map(|&row| weighting.shrinkage(matrix, row)).collect(), ..weighting }
    }

    pub fn shrinkage(&self, matrix: &Matrix, row: usize) -> f32 {
        let factors = self.view.counting.factors();
        let squares =
            matrix.row(row).map(|(id, count)| factors[usize::from(count)].powi(2) * self.squares[id as usize]);
        if self.view.l2 { self.view.shrinkage(squares.sum()) } else { 1.0 }
    }

    #[inline]
    pub fn square(&self, id: usize, output: usize) -> f32 {
        self.by_output.get(id * self.outputs + output).copied().unwrap_or(self.squares[id])
    }
}

/// For each term and output, how much likelier the term is on the output's side than off it.
fn log_ratios(matrix: &Matrix, lesson: &Lesson, spreads: &Spreads, squares: &[f32], weight: Weight) -> Vec<f32> {
    let outputs = lesson.outputs;
    let (mut inside, mut rows_inside) = (vec![0u32; squares.len() * outputs], vec![0.0; outputs]);
    for (&row, sides) in lesson.rows.iter().zip(&lesson.sides) {
        for output in sides.iter() {
            rows_inside[output] += 1.0;
            matrix.row(row).for_each(|(id, _)| inside[id as usize * outputs + output] += 1);
        }
    }
    let smoothing = if weight == Weight::NbRatio { 1.0 } else { 0.5 };
    let sides = |id: usize, output: usize| {
        let inside = inside[id * outputs + output];
        [inside, spreads.terms[id].rows - inside].map(|rows| rows as f32 + smoothing)
    };
    // Equation 8.4 takes the sides to be the same size. Dividing by their sizes changes nothing if they are.
    let mut sizes: Vec<[f64; 2]> =
        rows_inside.iter().map(|&rows| [rows + 0.5, lesson.rows.len() as f64 - rows + 0.5]).collect();
    if weight == Weight::NbRatio {
        sizes.fill([1e-9; 2]);
        for id in (0..squares.len()).filter(|&id| squares[id] > 0.0) {
            for (output, size) in sizes.iter_mut().enumerate() {
                *size = std::array::from_fn(|side| size[side] + f64::from(sides(id, output)[side]));
            }
        }
    }
    let imbalances: Vec<_> = sizes.iter().map(|[inside, outside]| (outside / inside) as f32).collect();
    let mut ratios = Vec::with_capacity(inside.len());
    for id in 0..squares.len() {
        ratios.extend(imbalances.iter().enumerate().map(|(output, imbalance)| {
            let [inside, outside] = sides(id, output);
            (inside / outside * imbalance).ln()
        }));
    }
    ratios
}
