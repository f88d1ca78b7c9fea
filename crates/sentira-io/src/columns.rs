//! Finds columns: those that are named, and the one that evidently holds the text.

use crate::options::ReadOptions;

/// What text columns are called, in lower case and with letters only.
const TEXT_NAMES: &str = "text texts review reviews reviewbody comment comments tweet tweets post content body message \
    sentence feedback verbatim texto comentario comentarios reseña mensaje texte avis commentaire commentaires \
    текст отзыв отзывы комментарий сообщение 文本 评论 内容 评价 评论内容 評論 內容";

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim().chars().flat_map(char::to_lowercase));
    a.eq(b)
}

pub(crate) fn is_text_name(name: &str) -> bool {
    let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let known = |word: &str| TEXT_NAMES.split_whitespace().any(|known| known == word);
    known(&letters) || letters.strip_suffix("text").is_some_and(|kind| kind == "full" || known(kind))
}

/// Whether a cell is the name of a column that is wanted, and so marks the header.
pub(crate) fn names_column(cell: &str, options: &ReadOptions) -> bool {
    let is_named = |wanted: &String| same_name(cell, wanted) || wanted.split(',').any(|part| same_name(cell, part));
    let is_other = |name: &str| same_name(cell, name) && !is_number(name);
    match options.required_text() {
        [] => {
            is_text_name(cell)
                || options.usual_text.iter().any(is_named)
                || options.others.iter().any(|other| is_other(&other.name))
        }
        wanted => wanted.iter().any(is_named),
    }
}

pub(crate) fn is_number(cell: &str) -> bool {
    cell.trim().parse().is_ok_and(f64::is_finite)
}

/// Three words, or the Chinese for as much.
pub(crate) fn is_prose(cell: &str) -> bool {
    let words = cell.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count();
    words >= 3 || cell.chars().filter(|letter| ('\u{4e00}'..='\u{9fff}').contains(letter)).count() >= 5
}

/// The columns that pass the first test that any passes.
fn first_found<const N: usize>(names: &[String], tests: [&dyn Fn(usize) -> bool; N]) -> Vec<usize> {
    let found = tests.into_iter().map(|test| (0..names.len()).filter(|&index| test(index)).collect::<Vec<_>>());
    { found }.find(|found| !found.is_empty()).unwrap_or_default()
}

pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().take(30).map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
}

/// Which of `names` are called this, in its own case or else in any, or else have this number.
pub(crate) fn named(names: &[String], wanted: &str) -> Vec<usize> {
    let is_numbered = |index: usize| wanted.parse() == Ok(index + 1);
    first_found(names, [&|index| names[index] == wanted, &|index| same_name(&names[index], wanted), &is_numbered])
}

/// The names, with a column's number added to any that is a repeat. JSON and Parquet readers need that.
pub(crate) fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let free = |(index, name): (usize, &String)| {
        let mut name = name.clone();
        while !taken.insert(name.clone()) {
            name = format!("{name}_{}", index + 1);
        }
        name
    };
    names.into_iter().enumerate().map(free).collect()
}

/// The column with this name or number; or what is wrong and what to do with `flag`.
pub(crate) fn named_column(names: &[String], wanted: &str, flag: &str) -> Result<usize, String> {
    match named(names, wanted)[..] {
        [index] => Ok(index),
        [] => Err(format!("there is no column {wanted:?}; choose one of {} with {flag}", listed(names))),
        _ => Err(format!("several columns are called {wanted:?}; give {flag} a column number")),
    }
}

/// The text columns, given the first rows; or what is wrong and what to do.
pub(crate) fn text_columns(
    names: &[String],
    rows: &[Vec<String>],
    options: &ReadOptions,
) -> Result<Vec<usize>, String> {
    let named = |wanted: &str| named_column(names, wanted, "--text");
    let mut columns = Vec::new();
    for wanted in options.required_text() {
        // A survey's question may have commas in it, and is still one name.
        match named(wanted) {
            Err(_) if wanted.contains(',') && !options.text.is_empty() => {
                columns.extend(wanted.split(',').map(named).collect::<Result<Vec<_>, _>>()?)
            }
            Err(_) if options.text.is_empty() => {
                return Err(format!(
                    "there is no column {wanted:?}; the model reads {}, so name a column for each with --text",
                    listed(&options.usual_text)
                ));
            }
            found => columns.push(found?),
        }
    }
    if (1..columns.len()).any(|index| columns[..index].contains(&columns[index])) {
        return Err("--text names a column twice".to_owned());
    }
    if !columns.is_empty() {
        return Ok(columns);
    }
    let taken: Vec<_> = options.others.iter().filter_map(|other| named(&other.name).ok()).collect();
    let is_free = |index: usize| !taken.contains(&index);
    let cells = |index: usize| rows.iter().filter_map(move |row| row.get(index)).filter(|cell| !cell.trim().is_empty());
    let only_numbers = |index| cells(index).count() > 0 && cells(index).all(|cell| is_number(cell));
    let tests: [&dyn Fn(usize) -> bool; 5] = [
        &|index| is_free(index) && options.usual_text.iter().any(|usual| same_name(&names[index], usual)),
        &|index| is_free(index) && same_name(&names[index], "text"),
        &|index| is_free(index) && is_text_name(&names[index]) && !only_numbers(index),
        &|index| is_free(index) && names.len() == 1 + taken.len() && (taken.is_empty() || !only_numbers(index)),
        &|index| is_free(index) && 3 * cells(index).filter(|cell| is_prose(cell)).count() > cells(index).count(),
    ];
    match &first_found(names, tests)[..] {
        &[index] => Ok(vec![index]),
        [] => Err(format!("no column is evidently the text; choose one of {} with --text", listed(names))),
        several => Err(format!(
            "the text could be in any of {}; choose with --text and a name or a column number",
            listed(several.iter().map(|&index| &names[index]))
        )),
    }
}

/// A name for a message: short, and with control characters escaped.
pub(crate) fn quoted(name: &str) -> String {
    match name.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    }
}
