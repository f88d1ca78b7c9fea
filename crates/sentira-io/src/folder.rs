//! A folder of text files, as JSON Lines: each file is a row, and its sub-folder is its label. If it has
//! i2b2's annotations, each line of a file is a row.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
};

use encoding_rs::Encoding;
use walkdir::WalkDir;

use crate::{
    batch::MAX_ROW_BYTES,
    decoding::decoded,
    escape::{write_json_bytes, write_json_string},
    notes,
};

/// Sub-folders whose texts have no label, as in the IMDb release.
const UNLABELLED: [&str; 3] = ["unsup", "unlabelled", "unlabeled"];

pub(crate) struct Folder {
    /// How many text files were left out for lying beside sub-folders.
    pub passed_over: usize,
    root: PathBuf,
    files: std::vec::IntoIter<PathBuf>,
    /// By their notes.
    annotations: HashMap<PathBuf, PathBuf>,
    encoding: Option<&'static Encoding>,
    row: Cursor<Vec<u8>>,
}

pub(crate) fn is_text_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt")) && path.is_file()
}

impl Folder {
    pub fn open(root: &Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let is_hidden =
            |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        let mut files = Vec::new();
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
            files.push(entry?.into_path());
        }
        let annotations = notes::take_annotations(&mut files)?;
        files.retain(|path| is_text_file(path));
        // Files that lie beside the sub-folders, or beside theirs, are notes and lists of sources.
        let folders: HashSet<_> = files.iter().flat_map(|path| path.ancestors().skip(2)).map(Path::to_owned).collect();
        let count = files.len();
        files.retain(|path| path.parent().is_none_or(|own| !folders.contains(own)));
        if files.is_empty() {
            return Err(io::Error::other(
                "the folder has no .txt files; name a table, or a folder with a text in each file",
            ));
        }
        Ok(Self {
            root: root.to_owned(),
            passed_over: count - files.len(),
            files: files.into_iter(),
            annotations,
            encoding,
            row: Cursor::default(),
        })
    }

    fn contents(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        decoded(std::fs::File::open(path)?, self.encoding).take(MAX_ROW_BYTES as u64 + 1).read_to_end(&mut text)?;
        Ok(text)
    }

    fn row_of(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (text, inside) = (self.contents(path)?, path.strip_prefix(&self.root).unwrap_or(path));
        if !self.annotations.is_empty() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let own = self.annotations.get(path).map(|own| self.contents(own)).transpose()?;
            return notes::rows(&name, &text, own.as_deref()).map_err(io::Error::other);
        }
        let label = inside.parent().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let mut row = b"{\"file\":".to_vec();
        write_json_string(&mut row, &inside.to_string_lossy());
        row.extend(b",\"label\":");
        match label.filter(|label| !UNLABELLED.iter().any(|name| label.eq_ignore_ascii_case(name))) {
            Some(label) => write_json_string(&mut row, &label),
            None => row.extend(b"null"),
        }
        row.extend(b",\"text\":");
        write_json_bytes(&mut row, text.trim_ascii_end());
        row.extend(b"}\n");
        Ok(row)
    }
}

impl Read for Folder {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.row.position() == self.row.get_ref().len() as u64
            && let Some(path) = self.files.next()
        {
            let row = self.row_of(&path).map_err(|cause| io::Error::other(format!("{}: {cause}", path.display())))?;
            self.row = Cursor::new(row);
        }
        self.row.read(bytes)
    }
}
