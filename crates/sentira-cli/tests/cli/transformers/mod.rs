//! Hugging Face models, with tiny ones that are made here.

mod hub;
mod scoring;
mod tiny;
mod training;

use crate::Folder;

pub const TEXTS: &str = "The food was great\nawful room. I hate it!\n\nnot bad, and the staff is very good\n";

/// With `texts.txt`, and a folder for each family.
pub fn models() -> Folder {
    let folder = Folder::with("texts.txt", TEXTS);
    tiny::FAMILIES.iter().for_each(|family| tiny::write(family, &folder.path(family)));
    folder
}

/// Changes a text file in a folder.
fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(folder.path(name)).unwrap();
    assert!(text.contains(old), "{name} lacks {old}");
    std::fs::write(folder.path(name), text.replace(old, new)).unwrap();
}
