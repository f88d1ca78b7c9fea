use std::sync::{Arc, OnceLock};

use sentira_core::{storage::FormatError, text::Language};

/// A file for each of up to five languages, opened when it is first wanted.
pub(crate) struct Embedded<T> {
    files: &'static [(&'static str, &'static [u8])],
    opened: [OnceLock<Arc<T>>; 5],
}

impl<T> Embedded<T> {
    pub const fn new(files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self { files, opened: [const { OnceLock::new() }; 5] }
    }

    pub fn get(&self, language: Language, open: fn(&'static [u8]) -> Result<T, FormatError>) -> Option<&Arc<T>> {
        let ((_, bytes), opened) = self.files.iter().zip(&self.opened).find(|(own, _)| own.0 == language.as_str())?;
        Some(opened.get_or_init(|| open(bytes).expect("a built-in file is sound").into()))
    }
}
