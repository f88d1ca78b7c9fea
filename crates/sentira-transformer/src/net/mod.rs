//! The encoder. Windows of any lengths go through it end to end, so nothing is padded, and no
//! window's numbers depend on the others.

mod attention;
mod bytes;
mod dot;
mod floats;
mod linear;
mod math;
mod matrix;

use std::ops::Range;

use fearless_simd::Level;

use attention::{Attention, Projections};
use bytes::Rounded;
pub(crate) use linear::Linear;
pub use linear::Precision;
pub(crate) use math::{Activation, Norm};
use matrix::{Matrix, numbers, numbers_mut};

pub(crate) struct Layer {
    pub query: Linear,
    pub pair: Linear,
    pub merge: Linear,
    pub merged: Norm,
    pub widen: Linear,
    pub narrow: Linear,
    pub narrowed: Norm,
}

pub(crate) struct Net {
    pub level: Level,
    pub width: usize,
    pub heads: usize,
    pub words: Vec<f32>,
    /// What is added at each position, from the first.
    pub positions: Vec<f32>,
    pub embedded: Norm,
    pub layers: Vec<Layer>,
    /// A classifier's, which read the first token's state. Without them, the states are averaged.
    pub head: Option<[Linear; 2]>,
}

#[derive(Default)]
pub(crate) struct Workspace {
    states: Matrix,
    projections: Projections,
    inner: Matrix,
    change: Matrix,
    rounded: Rounded,
    attention: Attention,
}

impl Net {
    /// How many numbers it gives for a window.
    pub fn outputs(&self) -> usize {
        self.head.as_ref().map_or(self.width, |[_, last]| last.outputs)
    }

    /// Those of each window in turn.
    pub fn read(&self, windows: &[Vec<u32>], workspace: &mut Workspace) -> Vec<f32> {
        let rows = self.embed(windows, workspace);
        for (layer, left) in self.layers.iter().zip((0..self.layers.len()).rev()) {
            self.pass(layer, &rows, left == 0 && self.head.is_some(), workspace);
        }
        let Workspace { states, inner, change, rounded, .. } = workspace;
        let mut outputs = vec![0.0; windows.len() * self.outputs()];
        if let Some([first, last]) = &self.head {
            first.apply(self.level, states, rounded, inner);
            last.apply(self.level, inner, rounded, change);
        }
        for (window, outputs) in outputs.chunks_mut(self.outputs()).enumerate() {
            let (read, rows) =
                if self.head.is_some() { (&*change, window..window + 1) } else { (&*states, rows[window].clone()) };
            for row in rows.clone() {
                outputs.iter_mut().zip(numbers(read.row(row))).for_each(|(mean, own)| *mean += own / rows.len() as f32);
            }
        }
        outputs
    }

    /// Returns each window's rows.
    fn embed(&self, windows: &[Vec<u32>], Workspace { states, change, .. }: &mut Workspace) -> Vec<Range<usize>> {
        let rows = windows.iter().scan(0, |end, own| Some(std::mem::replace(end, *end + own.len())..*end));
        let tokens = windows.iter().flat_map(|own| own.iter().enumerate());
        let count = tokens.clone().count();
        states.reshape(count, self.width);
        change.reshape(count, self.width);
        for (row, (position, &id)) in tokens.enumerate() {
            for (matrix, table, index) in
                [(&mut *states, &self.words, id as usize), (change, &self.positions, position)]
            {
                let (own, padding) = numbers_mut(matrix.row_mut(row)).split_at_mut(self.width);
                own.copy_from_slice(&table[index * self.width..][..self.width]);
                padding.fill(0.0);
            }
        }
        self.embedded.add(self.level, change, states);
        rows.collect()
    }

    /// With `keeps_firsts`, only each window's first token goes on, which saves most of the layer.
    fn pass(&self, layer: &Layer, rows: &[Range<usize>], keeps_firsts: bool, workspace: &mut Workspace) {
        let (Workspace { states, projections, inner, change, rounded, attention }, level) = (workspace, self.level);
        layer.pair.apply(level, states, rounded, &mut projections.pairs);
        if keeps_firsts {
            states.keep(rows.iter().map(|own| own.start));
        }
        layer.query.apply(level, states, rounded, &mut projections.queries);
        let windows =
            rows.iter().zip(0..).map(|(own, at)| [if keeps_firsts { at..at + 1 } else { own.clone() }, own.clone()]);
        attention.attend(level, projections, windows, (self.heads, self.width), inner);
        layer.merge.apply(level, inner, rounded, change);
        layer.merged.add(level, change, states);
        layer.widen.apply(level, states, rounded, inner);
        layer.narrow.apply(level, inner, rounded, change);
        layer.narrowed.add(level, change, states);
    }
}

/// The baseline, the best level, and AVX2 too where something better hides it.
#[cfg(test)]
fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels
}
