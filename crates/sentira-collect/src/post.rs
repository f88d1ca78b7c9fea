//! One line of the output.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Post {
    pub id: String,
    pub text: String,
    pub language: Option<String>,
    pub account: String,
    pub date: Timestamp,
    pub url: String,
}

impl Post {
    pub fn to_line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("strings and a time are always JSON");
        line.push(b'\n');
        line
    }
}

/// The ISO 639-1 code of a BCP 47 tag, if it has one: `pt` for `pt-BR`.
pub(crate) fn language_code(tag: &str) -> Option<String> {
    let code = tag.trim().split(['-', '_']).next()?;
    (code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| code.to_ascii_lowercase())
}

/// A time that RFC 3339 can write again, which one before the year 0 is not.
pub(crate) fn parse_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().filter(|time: &Timestamp| !time.to_string().starts_with('-'))
}
