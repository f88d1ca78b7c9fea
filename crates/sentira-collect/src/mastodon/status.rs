//! What one of Mastodon's statuses means for the file.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::html::to_text;
use crate::Error;
use crate::post::{Post, language_code, parse_time};
use crate::run::Run;

/// A status that is not yet parsed, so that a malformed one does not spoil its page.
pub(super) type Raw = Box<RawValue>;

#[derive(Deserialize)]
struct Status {
    id: String,
    created_at: String,
    visibility: String,
    content: Option<String>,
    spoiler_text: Option<String>,
    language: Option<String>,
    reblog: Option<IgnoredAny>,
    account: Account,
    url: Option<String>,
    uri: Option<String>,
}

#[derive(Deserialize)]
struct Account {
    acct: String,
}

/// The id of a status or an account, however wrong the rest is.
pub(super) fn id_of(raw: &Raw) -> Option<String> {
    #[derive(Deserialize)]
    struct Entity {
        id: String,
    }
    serde_json::from_str::<Entity>(raw.get()).ok().map(|entity| entity.id)
}

/// Makes the file agree with a status, and gives its date unless it is malformed.
pub(super) fn apply(raw: &Raw, run: &mut Run) -> Result<Option<Timestamp>, Error> {
    let status = serde_json::from_str::<Status>(raw.get()).ok();
    let Some((date, status)) = status.and_then(|status| Some((parse_time(&status.created_at)?, status))) else {
        run.malformed += 1;
        return Ok(None);
    };
    // The warning is the author's text too, and is plain.
    let text =
        format!("{}\n\n{}", status.spoiler_text.unwrap_or_default(), to_text(&status.content.unwrap_or_default()));
    let post = Post {
        id: status.id,
        text: text.trim().to_owned(),
        language: status.language.as_deref().and_then(language_code),
        account: status.account.acct,
        date,
        url: status.url.or(status.uri).unwrap_or_default(),
    };
    if status.visibility == "public" && status.reblog.is_none() && run.filter.keeps(&post) {
        run.store.put(post, None)?;
    } else {
        run.store.remove(&post.id, None)?;
    }
    Ok(Some(date))
}
