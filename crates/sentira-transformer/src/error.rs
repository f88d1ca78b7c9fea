/// A transformer that could not be opened. The message says why, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {name}: {problem}")]
pub struct Error {
    pub(crate) name: String,
    pub(crate) problem: String,
}

/// What went wrong, before it is known with which model.
pub(crate) type Result<T> = std::result::Result<T, String>;

pub(crate) fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(problem()) }
}

pub(crate) fn damaged(file: &str, why: impl std::fmt::Display) -> String {
    let why = why.to_string();
    format!("its {file} cannot be used ({}); copy or download it again", &why[..why.floor_char_boundary(200)])
}
