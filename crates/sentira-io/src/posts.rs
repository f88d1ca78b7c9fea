//! What is particular to the JSON that social networks' APIs give.

use serde_json::value::RawValue;

use crate::{
    columns::is_text_name,
    json::{self, Member},
};

/// Where a row that has no text of its own keeps it: in X's stream and archive, and in Bluesky's Jetstream and API.
pub(crate) const NESTED_TEXTS: [&str; 5] =
    ["data.text", "tweet.full_text", "commit.record.text", "post.record.text", "record.text"];
/// X cuts a long post's `text` short, and keeps the whole of it in one of these.
const WHOLE_TEXTS: [(&str, &str); 2] =
    [("note_tweet", "note_tweet.text"), ("extended_tweet", "extended_tweet.full_text")];
/// The members of a page of results that list its rows, and those that a page may have with none.
const LISTS: [&str; 9] = ["data", "statuses", "posts", "feed", "results", "items", "tweets", "reviews", "comments"];
const TRIMMINGS: [&str; 5] = ["meta", "errors", "includes", "search_metadata", "cursor"];

/// The whole of a post whose `text` was cut short.
#[inline]
pub(crate) fn whole_text<'a>(members: &[Member<'a>]) -> Option<&'a str> {
    let (_, path) = WHOLE_TEXTS.iter().find(|(name, _)| members.iter().any(|(own, _)| own == name))?;
    json::at_path(members, path).filter(|value| value.starts_with('"'))
}

/// Whether a stream's first object may be a page of rows.
pub(crate) fn may_be_paged(bytes: &[u8]) -> bool {
    let start = bytes.trim_ascii_start();
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first = if first_line.trim_ascii_end().ends_with(b"}") { first_line } else { start };
    let packed = String::from_iter(String::from_utf8_lossy(first).split_ascii_whitespace());
    let has_list = LISTS.iter().any(|name| packed.contains(&format!("\"{name}\":[{{")));
    packed.starts_with(['{', '[']) && (has_list || packed.starts_with("{\"meta\":{"))
}

/// Appends the rows of a page as lines, or any other line as it is.
pub(crate) fn write_rows(line: &[u8], out: &mut Vec<u8>) {
    let mut members = Vec::new();
    let is_object = str::from_utf8(line).is_ok_and(|line| json::members(line, &mut members).is_ok());
    let is_text = |(name, value): &Member| is_text_name(name) && value.starts_with('"');
    let rows = |(name, value): &Member| {
        let items: Vec<&RawValue> = serde_json::from_str(value).ok().filter(|_| LISTS.contains(&&**name))?;
        let rows = items.iter().map(|item| item.get().starts_with('{').then(|| [item.get(), "\n"].concat()));
        rows.collect::<Option<String>>()
    };
    match members.iter().find_map(rows).filter(|_| is_object && !members.iter().any(is_text)) {
        Some(rows) => out.extend(rows.bytes()),
        None if is_object && members.iter().all(|(name, _)| TRIMMINGS.contains(&&**name)) => {}
        None => out.extend(line),
    }
}
