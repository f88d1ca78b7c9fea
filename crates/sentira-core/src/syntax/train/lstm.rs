//! One direction of one layer, over several sentences at once, with its gradient.

use fearless_simd::{Level, dispatch};

use super::weights::{Floats, Map, add};
use crate::syntax::net::shape::{GATES, HIDDEN, STATE, step, tanh};

/// The order in which words are read: every sentence's first, then every second, and so on.
#[derive(Default)]
pub(super) struct Schedule {
    /// For each direction, the word that is read in each place.
    words: [Vec<usize>; 2],
    /// The first place of each time step, and the end of the last.
    starts: Vec<usize>,
}

impl Schedule {
    /// The sentences lie end to end, the longest first.
    pub fn new(lens: &[usize]) -> Self {
        let mut schedule = Self { starts: vec![0], ..Self::default() };
        for time in 0..lens[0] {
            let mut first = 0;
            for &len in lens.iter().take_while(|&&len| len > time) {
                schedule.words[0].push(first + time);
                schedule.words[1].push(first + len - 1 - time);
                first += len;
            }
            schedule.starts.push(schedule.words[0].len());
        }
        schedule
    }
}

/// What the forward pass leaves for the backward one, in the order of reading.
#[derive(Default)]
pub(super) struct Lstm {
    inputs: Floats,
    gates: Floats,
    /// As each step found them; and its memory as it left it.
    hidden: Floats,
    memory: Floats,
    new_memory: Floats,
    slopes: Floats,
}

fn rows<const N: usize>(values: &mut [f32]) -> &mut [[f32; N]] {
    values.as_chunks_mut().0
}

impl Lstm {
    /// Adds its half to each word's state.
    pub fn forward(
        &mut self,
        [input, recurrent]: &[Map; 2],
        schedule: &Schedule,
        direction: usize,
        inputs: &[f32],
        states: &mut [f32],
    ) {
        let (words, width) = (&schedule.words[direction], input.inputs);
        self.inputs.reset(inputs.len());
        self.inputs
            .chunks_exact_mut(width)
            .zip(words)
            .for_each(|(own, word)| own.copy_from_slice(&inputs[word * width..][..width]));
        input.forward(&self.inputs, &mut self.gates);
        [&mut self.hidden, &mut self.memory, &mut self.new_memory]
            .into_iter()
            .for_each(|own| own.reset(words.len() * HIDDEN));
        for (time, places) in schedule.starts.windows(2).enumerate() {
            let (start, end) = (places[0], places[1]);
            recurrent
                .add_forward(&self.hidden[start * HIDDEN..end * HIDDEN], &mut self.gates[start * GATES..end * GATES]);
            let next_end = schedule.starts.get(time + 2).copied().unwrap_or(end);
            dispatch!(Level::new(), _ => for place in start..end {
                let (mut memory, mut hidden) = (rows::<HIDDEN>(&mut self.memory)[place], [0.0; HIDDEN]);
                step(&mut rows(&mut self.gates)[place], &mut memory, &mut hidden);
                add(&mut states[words[place] * STATE + direction * HIDDEN..], &hidden);
                rows(&mut self.new_memory)[place] = memory;
                let next = end + place - start;
                if next < next_end {
                    (rows(&mut self.memory)[next], rows(&mut self.hidden)[next]) = (memory, hidden);
                }
            });
        }
    }

    /// Given the states' slopes, adds to the inputs' and to the two maps' gradients.
    pub fn backward(
        &mut self,
        [input, recurrent]: &[Map; 2],
        schedule: &Schedule,
        direction: usize,
        state_slopes: &[f32],
        input_slopes: &mut [f32],
        gradients: &mut [Floats; 2],
    ) {
        let (words, sentences) = (&schedule.words[direction], schedule.starts[1]);
        let (mut from_hidden, mut from_memory) = (Floats::zeros(sentences * HIDDEN), Floats::zeros(sentences * HIDDEN));
        for places in schedule.starts.windows(2).rev() {
            let (start, end) = (places[0], places[1]);
            dispatch!(Level::new(), _ => for place in start..end {
                let mut hidden = std::mem::replace(&mut rows::<HIDDEN>(&mut from_hidden)[place - start], [0.0; HIDDEN]);
                add(&mut hidden, &state_slopes[words[place] * STATE + direction * HIDDEN..]);
                let memories = [&rows(&mut self.memory)[place], &rows(&mut self.new_memory)[place]];
                step_back(&mut rows(&mut self.gates)[place], memories, &hidden, &mut rows(&mut from_memory)[place - start]);
            });
            recurrent.add_backward(&self.gates[start * GATES..end * GATES], &mut from_hidden[..(end - start) * HIDDEN]);
        }
        input.add_gradient(&self.inputs, &self.gates, true, &mut gradients[0]);
        recurrent.add_gradient(
            &self.hidden[sentences * HIDDEN..],
            &self.gates[sentences * GATES..],
            false,
            &mut gradients[1],
        );
        self.slopes.reset(self.inputs.len());
        input.add_backward(&self.gates, &mut self.slopes);
        self.slopes
            .chunks_exact(input.inputs)
            .zip(words)
            .for_each(|(own, word)| add(&mut input_slopes[word * input.inputs..], own));
    }
}

/// Replaces the gates with their slopes, and the new memory's slope with the old one's.
#[inline(always)]
fn step_back(
    gates: &mut [f32; GATES],
    [old, new]: [&[f32; HIDDEN]; 2],
    hidden: &[f32; HIDDEN],
    memory: &mut [f32; HIDDEN],
) {
    for lane in 0..HIDDEN {
        let (input, forget, output, candidate) =
            (gates[lane], gates[HIDDEN + lane], gates[2 * HIDDEN + lane], gates[3 * HIDDEN + lane]);
        let shown = tanh(new[lane]);
        let slope = memory[lane] + hidden[lane] * output * (1.0 - shown * shown);
        gates[lane] = slope * candidate * input * (1.0 - input);
        gates[HIDDEN + lane] = slope * old[lane] * forget * (1.0 - forget);
        gates[2 * HIDDEN + lane] = hidden[lane] * shown * output * (1.0 - output);
        gates[3 * HIDDEN + lane] = slope * input * (1.0 - candidate * candidate);
        // Slopes that fade along a sentence would become subnormal.
        memory[lane] = slope * forget + 1e-15;
    }
}
