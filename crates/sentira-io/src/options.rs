use crate::format::Format;

/// How to read a table.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Overrides the file's extension.
    pub format: Option<Format>,
    /// The text columns' names, or their numbers from 1. One item may list several, with commas.
    pub text: Vec<String>,
    /// The text columns to take if none is named. Several must all be there; one may be absent.
    pub usual_text: Vec<String>,
    /// Other columns to read, which are therefore not the text.
    pub others: Vec<OtherColumn>,
    /// A workbook's sheet: its name, or its number from 1.
    pub sheet: Option<String>,
    /// A WHATWG encoding label, for a file that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<String>,
    /// The first row is data; columns are named `column1` and so on.
    pub no_header: bool,
    /// The most bytes that it may unpack to, counting a byte for each cell.
    pub most_bytes: Option<usize>,
}

/// A column that is wanted beside the text.
#[derive(Clone, Debug)]
pub struct OtherColumn {
    /// Its name, or its number from 1.
    pub name: String,
    /// The option that named it, for messages.
    pub flag: &'static str,
}

impl ReadOptions {
    pub(crate) fn check_size(&self, bytes: usize) -> Result<(), String> {
        let passed = self.most_bytes.filter(|&most| bytes > most);
        passed.map_or(Ok(()), |most| Err(format!("it unpacks to over the limit of {} MiB; split it", most >> 20)))
    }

    /// The text columns that a table must have.
    pub(crate) fn required_text(&self) -> &[String] {
        if self.text.is_empty() && self.usual_text.len() > 1 { &self.usual_text } else { &self.text }
    }

    /// The names that may be paths to nested texts.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.text.iter().flat_map(|names| names.split(',')).chain(self.usual_text.iter().map(String::as_str))
    }

    /// Whether the user has named a column, so that the input must be a table.
    pub(crate) fn names_columns(&self) -> bool {
        !self.text.is_empty() || !self.others.is_empty()
    }
}
