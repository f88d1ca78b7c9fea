//! A file, a folder or a pipe, as a stream of UTF-8 bytes.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

use encoding_rs::Encoding;
use same_file::Handle;

use crate::{
    batch::BATCH_BYTES, compression::Compression, decoding::decoded, error::Error, folder::Folder, rewrite::Rewriter,
};

pub(crate) struct Source {
    pub name: String,
    /// Present for a regular file, whether named or redirected to standard input.
    file: Option<Handle>,
    pub is_folder: bool,
    /// How many of a folder's text files were left out.
    pub passed_over: usize,
    pub reader: Box<dyn Read + Send>,
    compression: Option<Compression>,
    rewriter: Option<Rewriter>,
    pub transcoded: bool,
    pub ended: bool,
}

impl Source {
    pub fn open(path: Option<&Path>, encoding: Option<&str>) -> Result<Self, Error> {
        let name = name_of(path);
        let unknown = |label| {
            Error::file(&name, format!("{label:?} is no known encoding; try windows-1252, windows-1251 or gb18030"))
        };
        let encoding =
            encoding.map(|label| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label))).transpose()?;
        let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let is_folder = path.is_some_and(Path::is_dir);
        let (compression, mut passed_over) = (path.filter(|_| !is_folder).and_then(Compression::of_path), 0);
        let mut open = || -> io::Result<(Box<dyn Read + Send>, _)> {
            let Some(path) = path else { return Ok((Box::new(decoded(io::stdin(), encoding)), Handle::stdin().ok())) };
            if is_folder {
                let folder = Folder::open(path, encoding)?;
                passed_over = folder.passed_over;
                return Ok((Box::new(folder), None));
            }
            let file = File::open(path)?;
            let handle = Handle::from_file(file.try_clone()?).ok();
            let bytes = match compression {
                Some(compression) => compression.reader(file)?,
                None => Box::new(file),
            };
            Ok((Box::new(decoded(bytes, encoding)), handle))
        };
        let (reader, handle) = open().map_err(|cause| Error::Read { file: name.clone(), cause })?;
        let file = handle.filter(is_file);
        let transcoded = encoding.is_some();
        Ok(Self { name, file, is_folder, passed_over, reader, compression, rewriter: None, transcoded, ended: false })
    }

    /// How much of a file has been read, from 0 to 1.
    pub fn share_read(&self) -> Option<f64> {
        let mut file = self.file.as_ref()?.as_file();
        Some(file.stream_position().ok()? as f64 / file.metadata().ok()?.len().max(1) as f64)
    }

    /// From now on rewrites what is read, starting with `bytes`, which have been.
    pub fn rewrite(&mut self, rewriter: Rewriter, bytes: &mut Vec<u8>) -> Result<(), Error> {
        self.rewriter = Some(rewriter);
        self.rewrite_from(0, bytes)
    }

    fn rewrite_from(&mut self, start: usize, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let Some(rewriter) = &mut self.rewriter else { return Ok(()) };
        rewriter.push(&bytes.split_off(start), self.ended, bytes).map_err(|problem| Error::file(&self.name, problem))
    }

    /// Appends the next bytes. From a pipe, that is what has arrived; it waits for no more.
    pub fn read_more(&mut self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let start = bytes.len();
        bytes.resize(start + BATCH_BYTES, 0);
        let mut end = start;
        while !self.ended && end < bytes.len() && (end == start || self.file.is_some() || self.is_folder) {
            match self.reader.read(&mut bytes[end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => end += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) if let Some(kind) = self.compression.filter(|_| cause.raw_os_error().is_none()) => {
                    let (name, extension) = (kind.name(), kind.extension());
                    return Err(Error::file(
                        &self.name,
                        format!(
                            "it is not a whole {name} file ({cause}); copy it again, or drop .{extension} from its name"
                        ),
                    ));
                }
                Err(cause) => return Err(Error::Read { file: self.name.clone(), cause }),
            }
        }
        bytes.truncate(end);
        self.rewrite_from(start, bytes)
    }
}

pub(crate) fn name_of(path: Option<&Path>) -> String {
    path.map_or("standard input".to_owned(), |path| path.display().to_string())
}

/// A file that can be read in any order. A pipe or a compressed file is first copied to a temporary one.
pub(crate) fn seekable(path: Option<&Path>) -> io::Result<File> {
    let mut stream: Box<dyn Read> = match (path.map(File::open).transpose()?, path.and_then(Compression::of_path)) {
        (None, _) => Box::new(io::stdin()),
        (Some(file), Some(compression)) => compression.reader(file)?,
        (Some(file), None) if file.metadata()?.is_file() => return Ok(file),
        (Some(pipe), None) => Box::new(pipe),
    };
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut stream, &mut copy)?;
    copy.rewind().map(|()| copy)
}

pub(crate) fn is_file(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}
