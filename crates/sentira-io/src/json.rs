//! Reads a JSON object's members without decoding their values, so that they pass through untouched.

use std::{borrow::Cow, fmt};

use serde::de::{self, Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::{columns::same_name, error::Fault};

/// A name, and its value as JSON.
pub(crate) type Member<'a> = (Cow<'a, str>, &'a str);

/// Replaces `members` with those of the object on this line.
pub(crate) fn members<'a>(line: &'a str, members: &mut Vec<Member<'a>>) -> Result<(), Fault> {
    struct Members<'m, 'a>(&'m mut Vec<Member<'a>>);
    impl<'a> Visitor<'a> for Members<'_, 'a> {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                self.0.push((text_of(name.get()), value.get()));
            }
            Ok(())
        }
    }
    members.clear();
    if !line.trim_start().starts_with('{') {
        return Err(Fault::Json("it does not start with {".to_owned()));
    }
    let mut parser = serde_json::Deserializer::from_str(line);
    let parsed = parser.deserialize_map(Members(members)).and_then(|()| parser.end());
    parsed.map_err(|error| Fault::Json(error.to_string().replace(" line 1 ", " ")))
}

/// The value of the member with this name, in any case.
#[inline]
pub(crate) fn member<'a>(members: &[Member<'a>], wanted: &str) -> Option<&'a str> {
    let exact = members.iter().rfind(|(name, _)| name == wanted);
    exact.or_else(|| members.iter().find(|(name, _)| same_name(name, wanted))).map(|&(_, value)| value)
}

/// The value at a path such as `post.body` or `reviews.0.text`. A name may itself have dots in it.
pub(crate) fn at_path<'a>(own: &[Member<'a>], path: &str) -> Option<&'a str> {
    path.match_indices('.').find_map(|(dot, _)| {
        let (value, rest, mut inner) = (member(own, &path[..dot])?, &path[dot + 1..], Vec::new());
        if members(value, &mut inner).is_err() {
            let items: Vec<&RawValue> = serde_json::from_str(value).ok()?;
            inner = items.into_iter().enumerate().map(|(index, item)| (index.to_string().into(), item.get())).collect();
        }
        member(&inner, rest).or_else(|| at_path(&inner, rest))
    })
}

/// A valid JSON value as text: a string decoded, null empty, and anything else as it is written.
pub fn text_of(value: &str) -> Cow<'_, str> {
    /// Read as bytes, half of an emoji that was cut off is no error.
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(simdutf8::basic::from_utf8(bytes)
                .map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned))
        }
    }
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if memchr::memchr(b'\\', plain.as_bytes()).is_none() => plain.into(),
        Some(escaped) => {
            serde_json::Deserializer::from_str(value).deserialize_bytes(Lossy).map_or(escaped.into(), Cow::Owned)
        }
        None if value == "null" => "".into(),
        None => value.into(),
    }
}
