//! What is particular to the JSON that social networks' APIs give.

use serde_json::value::RawValue;

use crate::json::{self, Member};

/// Where a row that has no text of its own keeps it: in X's stream and archive, and in Bluesky's Jetstream and API.
pub(crate) const NESTED_TEXTS: [&str; 5] =
    ["data.text", "tweet.full_text", "commit.record.text", "post.record.text", "record.text"];
/// X cuts a long post's `text` short, and keeps the whole of it in one of these.
const WHOLE_TEXTS: [(&str, &str); 3] =
    [("note_tweet", "note_tweet.text"), ("extended_tweet", "extended_tweet.full_text"), ("full_text", "full_text")];
/// The members of a page of results that list its rows, and the only others that a page may have.
const LISTS: [&str; 9] = ["data", "statuses", "posts", "feed", "results", "items", "tweets", "reviews", "comments"];
const TRIMMINGS: [&str; 11] = [
    "meta",
    "errors",
    "includes",
    "search_metadata",
    "cursor",
    "hitsTotal",
    "count",
    "total",
    "page",
    "next",
    "previous",
];
/// What comes before the array in X's archive.
pub(crate) const ARCHIVE_START: &[u8] = b"window.YTD.";

/// The whole of a post whose `text` was cut short.
#[inline]
pub(crate) fn whole_text<'a>(members: &[Member<'a>]) -> Option<&'a str> {
    let (_, path) = WHOLE_TEXTS.iter().find(|(name, _)| members.iter().any(|(own, _)| own == name))?;
    json::member(members, path).or_else(|| json::at_path(members, path)).filter(|value| value.starts_with('"'))
}

fn is_of_page(name: &str) -> bool {
    LISTS.contains(&name) || TRIMMINGS.contains(&name)
}

/// Whether a stream starts as a page of rows does, and none of the `wanted` columns is in the page itself.
pub(crate) fn may_be_paged<'a>(bytes: &[u8], mut wanted: impl Iterator<Item = &'a str>) -> bool {
    let packed = String::from_iter(String::from_utf8_lossy(bytes).split_ascii_whitespace());
    let first = packed.trim_start_matches('[').strip_prefix("{\"").and_then(|rest| rest.split('"').next());
    first.is_some_and(is_of_page)
        && LISTS.iter().any(|name| packed.contains(&format!("\"{name}\":[{{")))
        && !wanted.any(|path| path.split('.').next().is_some_and(is_of_page))
}

/// Appends the rows of a page as lines, or any other line as it is.
pub(crate) fn write_rows(line: &[u8], out: &mut Vec<u8>) {
    let mut members = Vec::new();
    let is_object = str::from_utf8(line).is_ok_and(|line| json::members(line, &mut members).is_ok());
    let is_page = is_object && members.iter().all(|(name, _)| is_of_page(name));
    let rows = |(name, value): &Member| {
        let items: Vec<&RawValue> = serde_json::from_str(value).ok().filter(|_| is_page && LISTS.contains(&&**name))?;
        items
            .iter()
            .map(|item| item.get().starts_with('{').then(|| [item.get(), "\n"].concat()))
            .collect::<Option<String>>()
    };
    match (members.iter().find_map(rows), &members[..]) {
        (Some(rows), _) => out.extend(rows.bytes()),
        // X's page with no results.
        (None, [(name, _)]) if is_page && name == "meta" => {}
        (None, _) => out.extend(line),
    }
}
