use sentira_core::{dataset::Column, model::UnsupportedLanguage};

/// Why there is no report. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The table is empty.
    #[error("it has no rows to report on")]
    NoRows,
    /// A column does not hold what it was named for.
    #[error("in the column {name:?}, {problem}")]
    Column {
        /// Its name.
        name: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// The model does not know the language that was named.
    #[error(transparent)]
    Language(#[from] UnsupportedLanguage),
}

impl ReportError {
    pub(crate) fn column(column: &Column, problem: impl Into<String>) -> Self {
        Self::Column { name: column.name.clone(), problem: problem.into() }
    }
}
