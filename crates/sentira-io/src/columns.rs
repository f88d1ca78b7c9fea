//! Decides which column holds the text.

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

pub(crate) fn is_number(cell: &str) -> bool {
    cell.trim().parse().is_ok_and(f64::is_finite)
}

/// Three words, or the Chinese for as much.
pub(crate) fn is_prose(cell: &str) -> bool {
    let words = cell.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count();
    words >= 3 || cell.chars().filter(|letter| ('\u{4e00}'..='\u{9fff}').contains(letter)).count() >= 5
}

/// The index of the text column, given the first rows; or what is wrong and what to do.
pub(crate) fn text_column(names: &[String], rows: &[Vec<String>], wanted: Option<&str>) -> Result<usize, String> {
    let matching = |test: &dyn Fn(usize) -> bool| (0..names.len()).filter(|&index| test(index)).collect::<Vec<_>>();
    let list =
        |indexes: &[usize]| indexes.iter().take(30).map(|&index| quoted(&names[index])).collect::<Vec<_>>().join(", ");
    let all = list(&matching(&|_| true));
    let cells = |index: usize| rows.iter().filter_map(move |row| row.get(index)).filter(|cell| !cell.trim().is_empty());
    let only_numbers = |index| cells(index).count() > 0 && cells(index).all(|cell| is_number(cell));

    let candidates = match wanted {
        Some(wanted) => vec![
            matching(&|index| names[index] == wanted),
            matching(&|index| same_name(&names[index], wanted)),
            matching(&|index| wanted.parse() == Ok(index + 1)),
        ],
        None => vec![
            matching(&|index| same_name(&names[index], "text")),
            matching(&|index| is_text_name(&names[index]) && !only_numbers(index)),
            matching(&|_| names.len() == 1),
            matching(&|index| 3 * cells(index).filter(|cell| is_prose(cell)).count() > cells(index).count()),
        ],
    };
    match (candidates.iter().find(|found| !found.is_empty()).map(Vec::as_slice), wanted) {
        (Some(&[index]), _) => Ok(index),
        (Some(several), _) => Err(format!(
            "the text could be in any of {}; choose with --text and a name or a column number",
            list(several)
        )),
        (None, Some(wanted)) => Err(format!("there is no column {wanted:?}; choose one of {all} with --text")),
        (None, None) => Err(format!("no column is evidently the text; choose one of {all} with --text")),
    }
}

/// A name for a message: short, and with control characters escaped.
pub(crate) fn quoted(name: &str) -> String {
    match name.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    }
}
