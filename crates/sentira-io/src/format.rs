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
    /// A sheet of an Excel workbook.
    Xlsx,
    /// Apache Parquet.
    Parquet,
    /// Parsed sentences, as Universal Dependencies writes them.
    Conllu,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "txt" | "text" | "ft" | "train" | "valid" | "test" => Ok(Self::Text),
            "csv" => Ok(Self::Csv),
            "tsv" | "tab" => Ok(Self::Tsv),
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "json" | "js" => Ok(Self::Json),
            "xlsx" | "xlsm" => Ok(Self::Xlsx),
            "conllu" | "conll" => Ok(Self::Conllu),
            "parquet" | "pq" => Ok(Self::Parquet),
            _ => {
                Err(format!("{name:?} is not one of the formats txt, csv, tsv, jsonl, json, xlsx, parquet and conllu"))
            }
        }
    }
}

impl Format {
    pub(crate) fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }

    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Xlsx | Self::Parquet)
    }

    /// What to do with a file that starts with these bytes, if it is no text.
    pub(crate) fn advice_on_start(bytes: &[u8]) -> Option<String> {
        if let Some(kind) = Compression::of_start(bytes) {
            let (extension, name) = (kind.extension(), kind.name());
            return Some(format!("it is compressed; end its name with .{extension}, or pipe it through {name} -d"));
        }
        let starts: [(&[u8], &str); 3] = [
            (b"PK\x03\x04", "it is a workbook or a zip archive; pass --format xlsx, or unpack it"),
            (b"PAR1\x15", "it is Parquet; pass --format parquet"),
            (b"\xd0\xcf\x11\xe0", "it is an old or locked Excel workbook; save it as .xlsx, with no password"),
        ];
        starts.into_iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, advice)| advice.to_owned())
    }

    /// Whether a file's name says that it is a table.
    pub fn is_table(path: &Path) -> bool {
        matches!(Self::of_path(path, None), Ok(Some(_)))
    }

    /// The format that a path's extension names, if it has one; `flag` is the way to override it.
    pub(crate) fn of_path(path: &Path, flag: Option<&str>) -> Result<Option<Self>, Error> {
        let plain = if Compression::of_path(path).is_some() { path.with_extension("") } else { path.to_owned() };
        let named = plain.extension().map(|extension| extension.to_string_lossy().parse()).transpose();
        named.map_err(|problem| {
            let or_flag = flag.map_or(String::new(), |flag| format!(", or name it with {flag}"));
            Error::file(&path.display().to_string(), format!("{problem}; save it as one of those{or_flag}"))
        })
    }
}
