//! A file or a pipe, as a stream of UTF-8 bytes.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use same_file::Handle;

use crate::{error::Error, format::is_gzip};

/// Big enough that locks and system calls are rare, and small enough to stay in the cache.
const READ_BYTES: usize = 128 << 10;

pub(crate) struct Source {
    pub name: String,
    /// Present for a regular file, whether named or redirected to standard input.
    pub file: Option<Handle>,
    reader: Box<dyn Read + Send>,
    gzip: bool,
    pub transcoded: bool,
    pub ended: bool,
}

impl Source {
    pub fn open(path: Option<&Path>, encoding: Option<&str>) -> Result<Self, Error> {
        let name = path.map_or("standard input".to_owned(), |path| path.display().to_string());
        let unknown = |label| {
            Error::file(&name, format!("{label:?} is no known encoding; try windows-1252, windows-1251 or gb18030"))
        };
        let encoding =
            encoding.map(|label| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label))).transpose()?;
        let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let open = || -> io::Result<(Box<dyn Read + Send>, _)> {
            let Some(path) = path else { return Ok((Box::new(io::stdin()), Handle::stdin().ok())) };
            let file = File::open(path)?;
            let handle = Handle::from_file(file.try_clone()?).ok();
            Ok((if is_gzip(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) }, handle))
        };
        let (bytes, handle) = open().map_err(|cause| Error::Read { file: name.clone(), cause })?;
        // UTF-8 passes unchecked, so that a bad byte can be reported with its row.
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(true)
            .build(bytes);
        let file = handle.filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()));
        Ok(Self {
            name,
            file,
            reader: Box::new(reader),
            gzip: path.is_some_and(is_gzip),
            transcoded: encoding.is_some(),
            ended: false,
        })
    }

    /// Appends the next bytes. From a pipe, that is what has arrived; it waits for no more.
    pub fn read_more(&mut self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let start = bytes.len();
        bytes.resize(start + READ_BYTES, 0);
        let mut end = start;
        while !self.ended && end < bytes.len() && (end == start || self.file.is_some()) {
            match self.reader.read(&mut bytes[end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => end += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) if self.gzip && cause.raw_os_error().is_none() => {
                    return Err(Error::file(
                        &self.name,
                        format!("it is not a whole gzip file ({cause}); copy it again, or drop .gz from its name"),
                    ));
                }
                Err(cause) => return Err(Error::Read { file: self.name.clone(), cause }),
            }
        }
        bytes.truncate(end);
        Ok(())
    }
}

/// How much of a file has been read, from 0 to 1.
pub(crate) fn share_read(mut file: &File) -> Option<f64> {
    Some(file.stream_position().ok()? as f64 / file.metadata().ok()?.len().max(1) as f64)
}

/// A small file's text: UTF-8, or whatever its byte-order mark says. `None` if it is not valid.
pub fn decode(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    (!had_errors).then_some(text)
}
