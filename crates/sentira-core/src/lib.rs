//! Sentira's engine: text analysis, the model and its trainer.
//!
//! This crate holds no resources; the `sentira` crate adds the built-in model, and is the one
//! that most programs want. Each module imports only those before it in this order: [`storage`],
//! [`text`], [`features`], [`network`], [`learn`], [`model`], [`evaluate`].

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are read in place");

pub mod evaluate;
pub mod features;
pub mod learn;
pub mod model;
pub mod network;
pub mod storage;
pub mod text;
