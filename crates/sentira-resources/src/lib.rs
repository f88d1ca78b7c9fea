//! Makes sentiment resources with no labelled text: corpora from raw posts, and lexicons from those
//! or from another language's (Pak 2012, chapter 6; Saralegi and San Vicente 2013, section 3.2).
//!
//! Each tool takes a model, for its way of reading text. None draws on its knowledge of sentiment
//! unless it is given as evidence.

pub mod corpus;
pub mod counts;
pub mod lexicon;

use sentira_core::lexicon::rounded;

/// Input that cannot be used. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ResourceError(String);

fn fail<T>(problem: impl Into<String>) -> Result<T, ResourceError> {
    Err(ResourceError(problem.into()))
}
