//! The notes of the i2b2 2011 challenge (Pak 2012, Table 11.2): a sentence on each line of `NAME.txt`, and its
//! labels in `NAME.con.txt`.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use crate::escape::{write_json_bytes, write_json_string};

/// A file's name without its ending, and whether that is an annotation's.
fn name_of(path: &Path) -> Option<(String, bool)> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut endings = [(".con.txt", true), (".con", true), (".txt", false)].into_iter();
    endings.find_map(|(ending, annotates)| Some((name.strip_suffix(ending)?.to_owned(), annotates)))
}

/// Takes out each file that annotates a note: the one of its name beside it, or else the only one anywhere.
pub(crate) fn take_annotations(files: &mut Vec<PathBuf>) -> io::Result<HashMap<PathBuf, PathBuf>> {
    let (mut notes, mut others) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (path, (name, annotates)) in files.iter().filter_map(|path| Some((path, name_of(path)?))) {
        if annotates { others.push((name, path)) } else { notes.entry(name).or_default().push(path) }
    }
    let mut annotations = HashMap::new();
    for (named, path) in others.into_iter().filter_map(|(name, path)| Some((notes.get(&name)?, path))) {
        let note = named.iter().find(|own| own.parent() == path.parent() || named.len() == 1);
        if note.is_none_or(|&own| annotations.insert(own.clone(), path.clone()).is_some()) {
            let problem = "is not the one annotation of one note; give each note a name of its own";
            return Err(io::Error::other(format!("{} {problem}", path.display())));
        }
    }
    let taken = HashSet::<_>::from_iter(annotations.values());
    files.retain(|path| !taken.contains(path));
    Ok(annotations)
}

/// A row of JSON for each line of a note. With no annotations, its labels are not known.
pub(crate) fn rows(name: &str, note: &[u8], annotations: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let lines = Vec::from_iter(note.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
    let (annotations, mut labels) = (annotations.map(String::from_utf8_lossy), vec![Vec::new(); lines.len()]);
    let mut rest = annotations.as_deref().unwrap_or_default().trim();
    while !rest.is_empty() {
        let start = || rest.chars().take(40).collect::<String>();
        let ([first, last], label, after) = annotation(rest)
            .ok_or_else(|| format!("the annotation {:?} is not like c=\"text\" 2:0 2:5||e=\"label\"", start()))?;
        let own = labels
            .get_mut(first.wrapping_sub(1)..last.max(first))
            .filter(|_| first > 0 && !lines[first - 1].is_empty());
        let own = own.ok_or(format!("an annotation is of line {first}, and the note has no such sentence"))?;
        own.iter_mut().for_each(|own| own.push(label));
        rest = after.trim_start();
    }
    let mut out = Vec::new();
    for ((text, labels), number) in lines.iter().zip(labels).zip(1..).filter(|((text, _), _)| !text.is_empty()) {
        out.extend(b"{\"note\":");
        write_json_string(&mut out, name);
        out.extend(
            format!(",\"line\":{number},\"labels\":{}", serde_json::json!(annotations.as_ref().map(|_| labels)))
                .bytes(),
        );
        out.extend(b",\"text\":");
        write_json_bytes(&mut out, text);
        out.extend(b"}\n");
    }
    Ok(out)
}

/// The first annotation's first and last lines and its label, and what follows it.
fn annotation(text: &str) -> Option<([usize; 2], &str, &str)> {
    let (quoted, rest) = text.strip_prefix("c=\"")?.split_once("||")?;
    let (start, end) = quoted.rsplit_once('"')?.1.trim().split_once(char::is_whitespace)?;
    let line = |place: &str| place.split_once(':')?.0.trim().parse().ok();
    let (label, rest) = rest.trim_start().strip_prefix("e=\"")?.split_once('"')?;
    Some(([line(start)?, line(end)?], label, rest))
}
