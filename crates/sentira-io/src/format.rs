use std::{path::Path, str::FromStr};

use crate::{compression::Compression, error::Error};

/// A kind of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One text a line, perhaps after fastText's labels.
    Text,
    /// Cells separated by commas; when read, by semicolons, tabs or pipes too.
    Csv,
    /// Cells separated by tabs.
    Tsv,
    /// One JSON object a line.
    JsonLines,
    /// A JSON array; when read, any run of JSON objects too.
    Json,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "txt" | "text" | "ft" | "train" | "valid" | "test" => Ok(Self::Text),
            "csv" => Ok(Self::Csv),
            "tsv" | "tab" => Ok(Self::Tsv),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "json" => Ok(Self::Json),
            _ => Err(format!("{name:?} is not one of the formats txt, csv, tsv, jsonl and json")),
        }
    }
}

impl Format {
    /// Whether a file's name says that it is a table.
    pub fn is_table(path: &Path) -> bool {
        matches!(Self::of_path(path, ""), Ok(Some(_)))
    }

    /// The format that a path's extension names, if it has one; `flag` is the way to override it.
    pub(crate) fn of_path(path: &Path, flag: &str) -> Result<Option<Self>, Error> {
        let plain = if Compression::of_path(path).is_some() { path.with_extension("") } else { path.to_owned() };
        let named = plain.extension().map(|extension| extension.to_string_lossy().parse()).transpose();
        named.map_err(|problem| {
            Error::file(&path.display().to_string(), format!("{problem}; use one of those, or name it with {flag}"))
        })
    }
}
