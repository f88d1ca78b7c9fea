//! Numbers and names, as a page writes them. Templates pass a value or a reference as they please.

use std::borrow::Borrow;

use sentira_core::features::Language;

pub(super) fn count(number: impl Borrow<usize>) -> String {
    let digits = number.borrow().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as "1 row" and "1,200 rows".
pub fn counted(number: impl Borrow<usize>, noun: &str) -> String {
    format!("{} {noun}{}", count(number.borrow()), if *number.borrow() == 1 { "" } else { "s" })
}

pub(super) fn ratio(part: impl Borrow<usize>, whole: impl Borrow<usize>) -> f64 {
    *part.borrow() as f64 / (*whole.borrow()).max(1) as f64
}

pub(super) fn percent(share: impl Borrow<f64>) -> String {
    format!("{:.1}%", 100.0 * share.borrow())
}

pub(super) fn whole_percent(share: impl Borrow<f64>) -> String {
    format!("{:.0}%", 100.0 * share.borrow())
}

/// Net sentiment, from −100 to +100.
pub(super) fn points(net: impl Borrow<f64>) -> String {
    match (100.0 * net.borrow()).round() as i32 {
        0 => "0".to_owned(),
        points => format!("{points:+}").replace('-', "−"),
    }
}

pub(super) fn quoted<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| format!("“{text}”")).collect::<Vec<_>>().join(", ")
}

pub(super) fn language(language: impl Borrow<Option<Language>>) -> String {
    let Some(code) = language.borrow().as_ref().map(Language::as_str) else { return "language not told".to_owned() };
    let names = [("en", "English"), ("es", "Spanish"), ("fr", "French"), ("ru", "Russian"), ("zh", "Chinese")];
    names.into_iter().find(|&(own, _)| own == code).map_or(code, |(_, name)| name).to_owned()
}
