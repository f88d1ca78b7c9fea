//! Labels raw posts by their emoticons, and compares the texts of two labels (Pak 2012, section 6.2).

mod compare;
mod label;

pub use compare::{Contrast, Difference, tags};
pub use label::{Dropped, Family, Labeller, Markers, Polarity, Post};
