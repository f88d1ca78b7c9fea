//! The model file: a header, a directory, then named sections. docs/model.md has the layout.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use bytemuck::{Pod, Zeroable};
use bytes::Bytes;
use memmap2::MmapMut;
use serde::{Serialize, de::DeserializeOwned};

use super::{Array, KeyTable};

/// The newest layout that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;
const MAGIC: [u8; 8] = *b"SENTIRA\0";
const ALIGNMENT: usize = 64;
/// The largest model file: 4 GiB.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// One for each class of language.
const LANGUAGES_NESTED: usize = 8;

/// Why some bytes are not a usable model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file could not be read.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("it is not a Sentira model; check the path")]
    Foreign,
    /// It is another kind of model, where a normaliser is wanted.
    #[error("it is no normaliser; name a file that `sentira train-normalizer` made")]
    NoNormalizer,
    /// It is a normaliser, where a model of sentiment is wanted.
    #[error("it is a normaliser, and no model of sentiment; give it to --normalizer")]
    Normalizer,
    /// It is another kind of model, where a parser is wanted.
    #[error("it is no parser; name a file that `sentira train-parser` made")]
    NoParser,
    /// It is a parser, where a model of sentiment is wanted.
    #[error("it is a parser, and no model of sentiment; give it to --parser")]
    Parser,
    /// The encoder that it was trained on cannot be had.
    #[error("{0}")]
    Encoder(String),
    /// A later release wrote it.
    #[error("it has format version {0}, and this release reads up to {FORMAT_VERSION}; upgrade Sentira")]
    Newer(u32),
    /// Its end is missing.
    #[error("it is truncated after {0} bytes; copy it again")]
    Truncated(usize),
    /// The named part is wrong.
    #[error("it is damaged (bad {0}); copy it again")]
    Damaged(&'static str),
}

/// A model file that could not be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the model {}: {cause}", path.display())]
pub struct OpenError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: FormatError,
}

/// Opens a file, and reads it with `read`.
pub(crate) fn open<T>(path: &Path, read: impl FnOnce(File) -> Result<T, FormatError>) -> Result<T, OpenError> {
    File::open(path)
        .map_err(FormatError::from)
        .and_then(read)
        .map_err(|cause| OpenError { path: path.to_owned(), cause })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// CRC-32 of everything after the header.
    checksum: u32,
    file_len: u64,
    section_count: u64,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(FormatError::Foreign);
        }
        let header = bytes.get(..size_of::<Self>()).ok_or(FormatError::Truncated(bytes.len()))?;
        let header: Self = bytemuck::pod_read_unaligned(header);
        if header.version > FORMAT_VERSION {
            return Err(FormatError::Newer(header.version));
        }
        if header.version == 0 || !(size_of::<Self>() as u64..=MAX_FILE_BYTES).contains(&header.file_len) {
            return Err(FormatError::Damaged("header"));
        }
        Ok(header)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    name: [u8; 32],
    offset: u64,
    len: u64,
}

/// The named parts of a model file.
#[derive(Default)]
pub struct Sections(BTreeMap<[u8; 32], Bytes>);

impl Sections {
    /// Uses bytes that are part of the program, aligned to 64, with no copy.
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, FormatError> {
        Self::parse(&Bytes::from_static(bytes))
    }

    /// Reads a whole file into aligned memory.
    pub fn read(mut reader: impl Read) -> Result<Self, FormatError> {
        let mut start = Vec::new();
        reader.by_ref().take(size_of::<Header>() as u64).read_to_end(&mut start)?;
        // One byte more than it should have shows a file that has too many.
        let mut memory = MmapMut::map_anon(Header::parse(&start)?.file_len as usize + 1)?;
        // Look-ups land anywhere in a model, and with small pages each would also miss the TLB.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let len = io::copy(&mut start.chain(reader).take(memory.len() as u64), &mut &mut memory[..])?;
        Self::parse(&Bytes::from_owner(memory).slice(..len as usize))
    }

    fn parse(bytes: &Bytes) -> Result<Self, FormatError> {
        let header = Header::parse(bytes)?;
        if (bytes.len() as u64) < header.file_len {
            return Err(FormatError::Truncated(bytes.len()));
        }
        let body = &bytes[size_of::<Header>()..];
        if bytes.len() as u64 != header.file_len || crc32fast::hash(body) != header.checksum {
            return Err(FormatError::Damaged("checksum"));
        }
        let mut entries = body.chunks_exact(size_of::<Entry>()).map(bytemuck::pod_read_unaligned::<Entry>);
        let section = |_| {
            let entry = entries.next()?;
            let end = entry.offset.checked_add(entry.len).filter(|&end| end <= header.file_len)?;
            Some((entry.name, bytes.slice(entry.offset as usize..end as usize)))
        };
        let sections = (0..header.section_count).map(section).collect::<Option<_>>();
        sections.map(Self).ok_or(FormatError::Damaged("directory"))
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; size_of::<Header>() + self.0.len() * size_of::<Entry>()];
        for (index, (&name, section)) in self.0.iter().enumerate() {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            let entry = Entry { name, offset: bytes.len() as u64, len: section.len() as u64 };
            let place = size_of::<Header>() + index * size_of::<Entry>();
            bytes[place..][..size_of::<Entry>()].copy_from_slice(bytemuck::bytes_of(&entry));
            bytes.extend_from_slice(section);
        }
        let header = Header {
            magic: MAGIC,
            version: FORMAT_VERSION,
            checksum: crc32fast::hash(&bytes[size_of::<Header>()..]),
            file_len: bytes.len() as u64,
            section_count: self.0.len() as u64,
        };
        bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        bytes
    }

    /// Whether there is such a section.
    pub fn has(&self, name: &'static str) -> bool {
        self.0.contains_key(&padded(name))
    }

    /// A section of JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &'static str) -> Result<T, FormatError> {
        serde_json::from_slice(&self.array(name)?).map_err(|_| FormatError::Damaged(name))
    }

    /// Stores a value as JSON.
    pub fn set_json(&mut self, name: &'static str, value: &impl Serialize) {
        self.set_array(name, &serde_json::to_vec(value).expect("a model is plain data").into());
    }

    /// A section as a non-empty array.
    pub fn array<T: Pod>(&self, name: &'static str) -> Result<Array<T>, FormatError> {
        let bytes = self.0.get(&padded(name)).filter(|bytes| !bytes.is_empty());
        bytes.cloned().and_then(Array::from_bytes).ok_or(FormatError::Damaged(name))
    }

    /// A section that is a whole file.
    pub fn nested(&self, name: &'static str) -> Result<Self, FormatError> {
        Self::parse(&self.array::<u8>(name)?.bytes())
    }

    /// Whole files in the sections `names`, each with its key from the section `list`, if there is one.
    pub fn listed<K: DeserializeOwned, T>(
        &self,
        (list, names): (&'static str, [&'static str; LANGUAGES_NESTED]),
        load: fn(&Self) -> Result<T, FormatError>,
    ) -> Result<Vec<(K, Arc<T>)>, FormatError> {
        let keys: Vec<K> = if self.has(list) { self.json(list)? } else { Vec::new() };
        let file = |(key, name)| Ok((key, load(&self.nested(name)?)?.into()));
        keys.into_iter().zip(names).map(file).collect()
    }

    /// Stores them.
    pub fn set_listed<K: Serialize, T>(
        &mut self,
        (list, names): (&'static str, [&'static str; LANGUAGES_NESTED]),
        files: &[(K, Arc<T>)],
        to_bytes: fn(&T) -> Vec<u8>,
    ) {
        if !files.is_empty() {
            self.set_json(list, &Vec::from_iter(files.iter().map(|own| &own.0)));
        }
        files.iter().zip(names).for_each(|((_, own), name)| self.set_array(name, &to_bytes(own).into()));
    }

    /// A section that is whole files, end to end.
    pub fn files(&self, name: &'static str) -> Result<Vec<Self>, FormatError> {
        let (mut rest, mut files) = (self.array::<u8>(name)?.bytes(), Vec::new());
        while !rest.is_empty() {
            let len = (Header::parse(&rest)?.file_len as usize).min(rest.len());
            files.push(Self::parse(&rest.slice(..len))?);
            rest = rest.slice(len.next_multiple_of(ALIGNMENT).min(rest.len())..);
        }
        Ok(files)
    }

    /// Stores whole files.
    pub fn set_files(&mut self, name: &'static str, files: impl Iterator<Item = Self>) {
        let mut bytes = Vec::new();
        for file in files {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            bytes.extend(file.to_bytes());
        }
        self.set_array(name, &bytes.into());
    }

    /// Those that `store` sets.
    pub fn of(store: impl FnOnce(&mut Self)) -> Self {
        let mut sections = Self::default();
        store(&mut sections);
        sections
    }

    /// Less those that `base` has just as they are.
    pub fn without(mut self, base: &Self) -> Self {
        self.0.retain(|name, bytes| base.0.get(name) != Some(bytes));
        self
    }

    /// With those of `base` that it lacks.
    pub fn over(self, mut base: Self) -> Self {
        base.0.extend(self.0);
        base
    }

    /// A section as a key table.
    pub fn keys(&self, name: &'static str) -> Result<KeyTable, FormatError> {
        KeyTable::new(self.array(name)?).ok_or(FormatError::Damaged(name))
    }

    /// Stores an array.
    pub fn set_array<T: Pod>(&mut self, name: &'static str, array: &Array<T>) {
        self.0.insert(padded(name), array.bytes());
    }

    /// Stores a key table.
    pub fn set_keys(&mut self, name: &'static str, table: &KeyTable) {
        self.set_array(name, &table.buckets);
    }
}

fn padded(name: &str) -> [u8; 32] {
    std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        let mut sections = Sections::default();
        sections.set_array("odd", &Array::from(vec![1u8, 2, 3]));
        sections.set_array("wide", &Array::from(vec![7u64, 8]));
        sections.to_bytes()
    }

    #[test]
    fn sections_come_back_typed() {
        let sections = Sections::read(&file()[..]).unwrap();
        assert_eq!(*sections.array::<u64>("wide").unwrap(), [7, 8]);
        assert!(matches!(sections.array::<u16>("odd"), Err(FormatError::Damaged("odd"))));
        assert!(matches!(sections.array::<u8>("absent"), Err(FormatError::Damaged("absent"))));
    }

    #[test]
    fn every_cut_is_named_as_one() {
        let bytes = file();
        for len in MAGIC.len()..bytes.len() {
            assert!(matches!(Sections::read(&bytes[..len]), Err(FormatError::Truncated(at)) if at == len));
        }
    }

    #[test]
    fn every_flipped_byte_is_noticed() {
        for index in 0..file().len() {
            let mut bytes = file();
            bytes[index] ^= 0x40;
            assert!(Sections::read(&bytes[..]).is_err(), "byte {index}");
        }
    }
}
