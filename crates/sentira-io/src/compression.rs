//! gzip and Zstandard, chosen by a file's name.

use std::{
    io::{self, Read, Write},
    path::Path,
};

use flate2::{read::MultiGzDecoder, write::GzEncoder};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    const ALL: [Self; 2] = [Self::Gzip, Self::Zstd];

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|own| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(own.extension())))
    }

    /// The one whose files start with these bytes.
    pub fn of_start(bytes: &[u8]) -> Option<Self> {
        let starts: [&[u8]; 2] = [b"\x1f\x8b", b"\x28\xb5\x2f\xfd"];
        Self::ALL.into_iter().find(|&own| bytes.starts_with(starts[own as usize]))
    }

    pub fn extension(self) -> &'static str {
        ["gz", "zst"][self as usize]
    }

    /// Its name, which is also its program's.
    pub fn name(self) -> &'static str {
        ["gzip", "zstd"][self as usize]
    }

    pub fn reader(self, file: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(file)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::new(file)?;
                // Archives of posts are often made with `--long=31`.
                decoder.window_log_max(31)?;
                Box::new(decoder)
            }
        })
    }

    /// A file of either kind may be many such pieces end to end, so each worker compresses its own batch.
    pub fn compress(self, bytes: &[u8]) -> Vec<u8> {
        let compressed = match self {
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(2));
                encoder.write_all(bytes).and_then(|()| encoder.finish())
            }
            Self::Zstd => zstd::bulk::compress(bytes, 1),
        };
        compressed.expect("writing to memory cannot fail")
    }
}
