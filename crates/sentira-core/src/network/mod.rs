//! The built-in model's network, in integers: embeddings, residual convolutions over three words,
//! then a vote from each word. Every CPU computes exactly the same numbers.

mod kernels;
mod layer;
mod pool;
mod summary;

use fearless_simd::Level;

pub use layer::WIDTH;
pub(crate) use layer::{Layer, ONE, State, TAPS};
pub use pool::{Pooled, Vote, sigmoid};
pub(crate) use summary::{POLARITY, Passage, SUMMARY};

use crate::{
    features::PLACES,
    storage::{Array, FormatError, Sections},
};
use layer::{TILE, ZERO};

/// The furthest that a convolution may reach to either side.
pub const MAX_DILATION: usize = 16;
const MAX_LAYERS: usize = 8;
/// Long texts are read this many words at a time, so that their states stay in the nearest cache.
const WINDOW: usize = 512;

/// A trained network.
#[derive(Clone)]
pub struct Network {
    embeddings: Array<State>,
    convolutions: Array<Layer>,
    dilations: Array<u32>,
    head: Array<Layer>,
    /// In a network for targets, what is added to a word's embedding in each place.
    places: Option<Array<State>>,
}

/// The memory that running a network needs.
pub struct Workspace {
    level: Level,
    states: [Vec<State>; 2],
}

impl Default for Workspace {
    fn default() -> Self {
        let len = WINDOW + 2 * MAX_DILATION * (MAX_LAYERS + 1) + TILE;
        Self { level: Level::new(), states: [vec![ZERO; len], vec![ZERO; len]] }
    }
}

impl Network {
    /// Rounds trained embeddings, and puts them with their layers.
    pub(crate) fn new(embeddings: &[[f32; WIDTH]], convolutions: Vec<Layer>, dilations: &[usize], head: Layer) -> Self {
        Self {
            embeddings: embeddings.iter().map(layer::round_state).collect::<Vec<_>>().into(),
            convolutions: convolutions.into(),
            dilations: dilations.iter().map(|&dilation| dilation as u32).collect::<Vec<_>>().into(),
            head: vec![head].into(),
            places: None,
        }
    }

    /// Makes it a network for targets.
    pub(crate) fn with_places(self, places: &[[f32; WIDTH]]) -> Self {
        Self { places: Some(places.iter().map(layer::round_state).collect::<Vec<_>>().into()), ..self }
    }

    /// Whether it reads the sentiment towards a target.
    pub fn is_aimed(&self) -> bool {
        self.places.is_some()
    }

    /// Each word's embedding, in floating point.
    pub fn embeddings(&self) -> impl Iterator<Item = [f32; WIDTH]> {
        self.embeddings.iter().map(|state| state.map(|value| (f32::from(value) - 128.0) / ONE))
    }

    /// Its convolutions, and its head.
    pub(crate) fn layers(&self) -> (&[Layer], &Layer) {
        (&self.convolutions, &self.head[0])
    }

    /// How many words it has embeddings for.
    pub fn id_count(&self) -> usize {
        self.embeddings.len()
    }

    /// Replaces `votes` with the vote of each of `words`, whose ids `id` gives.
    #[inline]
    pub fn vote<T>(&self, words: &[T], id: impl Fn(&T) -> u32, workspace: &mut Workspace, votes: &mut Vec<Vote>) {
        self.read(words, id, &[], workspace, votes, |_| {});
    }

    /// The same, given each word's place if there is a target. It passes `keep` their last states, a run at a time.
    #[inline]
    pub(crate) fn read<T>(
        &self,
        words: &[T],
        id: impl Fn(&T) -> u32,
        places: &[u8],
        workspace: &mut Workspace,
        votes: &mut Vec<Vote>,
        mut keep: impl FnMut(&[State]),
    ) {
        votes.clear();
        let embeddings = &*self.embeddings;
        let reach = self.dilations.iter().sum::<u32>() as usize;
        let [input, output] = &mut workspace.states;
        for start in (0..words.len()).step_by(WINDOW) {
            // With `reach` words of context on each side, a window's votes are exact.
            let end = (start + WINDOW).min(words.len());
            let context = start.saturating_sub(reach)..(end + reach).min(words.len());
            let len = context.len();
            for (state, word) in input[MAX_DILATION..].iter_mut().zip(&words[context.clone()]) {
                *state = embeddings[id(word) as usize];
            }
            if let Some(shifts) = self.places.as_deref() {
                for (state, &place) in input[MAX_DILATION..][..len].iter_mut().zip(places.iter().skip(context.start)) {
                    let shift = shifts[usize::from(place)];
                    *state = std::array::from_fn(|lane| state[lane].saturating_add_signed((shift[lane] ^ 128) as i8));
                }
            }
            for (layer, &dilation) in self.convolutions.iter().zip(&*self.dilations) {
                input[MAX_DILATION + len..][..MAX_DILATION].fill(ZERO);
                let from = &input[MAX_DILATION - dilation as usize..];
                let to = &mut output[MAX_DILATION..][..len.next_multiple_of(TILE)];
                kernels::convolve(workspace.level, layer, dilation as usize, from, to);
                std::mem::swap(input, output);
            }
            let states = &input[MAX_DILATION + start - context.start..][..(end - start).next_multiple_of(TILE)];
            kernels::vote(workspace.level, &self.head[0], states, votes);
            votes.truncate(end);
            keep(&states[..end - start]);
        }
    }

    pub(crate) fn load(sections: &Sections) -> Result<Self, FormatError> {
        let network = Self {
            embeddings: sections.array("network.embeddings")?,
            convolutions: sections.array("network.convolutions")?,
            dilations: sections.array("network.dilations")?,
            head: sections.array("network.head")?,
            places: sections.has("network.places").then(|| sections.array("network.places")).transpose()?,
        };
        let sound = network.dilations.len() == network.convolutions.len()
            && network.dilations.len() <= MAX_LAYERS
            && network.dilations.iter().all(|&dilation| dilation as usize <= MAX_DILATION)
            && network.convolutions.iter().all(Layer::is_sound)
            && network.places.as_ref().is_none_or(|places| places.len() == PLACES)
            && network.head[0].is_sound();
        sound.then_some(network).ok_or(FormatError::Damaged("network"))
    }

    pub(crate) fn store(&self, sections: &mut Sections) {
        sections.set_array("network.embeddings", &self.embeddings);
        sections.set_array("network.convolutions", &self.convolutions);
        sections.set_array("network.dilations", &self.dilations);
        sections.set_array("network.head", &self.head);
        self.places.iter().for_each(|places| sections.set_array("network.places", places));
    }
}
