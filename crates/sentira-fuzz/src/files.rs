//! Model files. An input changes one section of a saved one, so that it gets past the checksum.

use std::{fs, sync::LazyLock};

use sentira::{
    Analyzer, Model,
    normalize::{Normalizer, Normalizing},
    syntax::{Parser, Parsing},
};
use sentira_core::storage::Sections;

use super::{FIXTURES, TEXT, read};

/// An input is the whole of a section up to this long, and edits to a longer one.
const LONGEST_WHOLE: usize = 6000;

/// Every file, with the name of each of its sections.
static PARTS: LazyLock<Vec<(&[u8], &str)>> = LazyLock::new(|| {
    let mut paths =
        Vec::from_iter(fs::read_dir(FIXTURES).expect("it is in the repository").flatten().map(|own| own.path()));
    paths.sort();
    let files = |model: Model| {
        let inner = model.parsers().map(Parser::to_bytes).chain(model.normalizers().map(Normalizer::to_bytes));
        Vec::from_iter(inner.chain([model.to_bytes()]))
    };
    let parts = |file: &'static [u8]| {
        let names = file[32..].chunks(48).take(file[24].into()).filter_map(|entry| str::from_utf8(&entry[..32]).ok());
        names.map(move |name| (file, name.trim_end_matches('\0')))
    };
    paths.iter().filter_map(|path| Model::open(path).ok()).flat_map(files).flat_map(|own| parts(own.leak())).collect()
});

fn section(file: &[u8], name: &'static str) -> (Sections, Vec<u8>) {
    let sections = Sections::read(file).expect("it was saved whole");
    let bytes = sections.array::<u8>(name).expect("it is listed").to_vec();
    (sections, bytes)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |(&(file, name), number): (_, u16)| {
        let bytes = Some(section(file, name).1).filter(|own| own.len() <= LONGEST_WHOLE).unwrap_or(vec![0; 8]);
        [&number.to_le_bytes(), &bytes[..]].concat()
    };
    PARTS.iter().zip(0..).map(seed).collect()
}

pub fn check(input: &[u8]) {
    drop(Sections::read(input));
    let Some((&number, changes)) = input.split_first_chunk() else { return };
    let (file, name) = PARTS[usize::from(u16::from_le_bytes(number)) % PARTS.len()];
    let (mut sections, mut bytes) = section(file, name);
    match bytes.len() {
        ..=LONGEST_WHOLE => bytes = changes.to_vec(),
        len => {
            for &[a, b, c, value] in changes.as_chunks().0 {
                bytes[u32::from_le_bytes([a, b, c, 0]) as usize % len] = value;
            }
            bytes.truncate(len - changes.len() % 4 * 32);
        }
    }
    sections.set_array(name, &bytes.into());
    let file = sections.to_bytes();
    if sections.has("parser") {
        drop(Parser::read(&file[..]).map(|own| Parsing::new(&own).parse(TEXT)));
    } else if sections.has("normalizer") {
        drop(Normalizer::read(&file[..]).map(|own| Normalizing::new(&own).normalize("omg teh room was sooo gr8")));
    } else if let Ok(model) = Model::read(&file[..]) {
        model.confidence_at(0.3);
        [TEXT, "The room was not good at all. I want my money back!"]
            .iter()
            .for_each(|own| read(&mut Analyzer::new(&model), own));
    }
}
