//! Sentira's engine: text analysis, the model and its trainer.
//!
//! This crate holds no resources; the `sentira` crate adds the built-in model, and is the one
//! that most programs want. Each module imports only those before it in this order: [`stop`], [`storage`],
//! [`text`], [`normalize`], [`syntax`], [`lexicon`], [`rules`], [`features`], [`network`], [`learn`], [`labels`], [`recipe`], `linear`, [`model`],
//! [`opinions`], [`dataset`], [`evaluate`], [`train`], [`experiment`].

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are read in place");

pub mod dataset;
pub mod evaluate;
pub mod experiment;
pub mod features;
pub mod labels;
pub mod learn;
pub mod lexicon;
mod linear;
pub mod model;
pub mod network;
pub mod normalize;
pub mod opinions;
pub mod recipe;
pub mod rules;
pub mod stop;
pub mod storage;
pub mod syntax;
pub mod text;
pub mod train;
