//! The built-in model's siblings, which share its words and its way of reading text.

use std::sync::LazyLock;

use sentira_core::model::Model;

fn open(bytes: Option<&'static [u8]>) -> Option<Model> {
    bytes.map(|bytes| crate::builtin().open_beside(bytes).expect("a built-in file is sound"))
}

pub(crate) fn lent_emotions() -> Option<&'static Model> {
    static MODEL: LazyLock<Option<Model>> = LazyLock::new(|| open(sentira_models::EMOTIONS));
    MODEL.as_ref()
}

pub(crate) fn lent_targets() -> Option<&'static Model> {
    static MODEL: LazyLock<Option<Model>> = LazyLock::new(|| open(sentira_models::TARGETS));
    MODEL.as_ref()
}

/// The built-in model of anger, disgust, fear, joy, sadness and surprise. A text may have several, or none.
#[cfg(feature = "emotions")]
pub fn emotions() -> &'static Model {
    lent_emotions().expect("its feature is on")
}

/// The built-in model of the sentiment towards a word or phrase; see [`Analyzer::read_in`](crate::Analyzer::read_in).
#[cfg(feature = "targets")]
pub fn targets() -> &'static Model {
    lent_targets().expect("its feature is on")
}
