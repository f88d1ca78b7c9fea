//! Answers and refusals.

use http_body_util::Full;
use hyper::{
    Response, StatusCode,
    body::Bytes,
    header::{self, HeaderValue},
};

use crate::{print::note, translation};

pub type Reply = Response<Full<Bytes>>;

pub const JSON: &str = "application/json";
pub const HTML: &str = "text/html; charset=utf-8";
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn reply(kind: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    let headers = reply.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.extend((kind == HTML).then(|| (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(PAGE_POLICY))));
    reply
}

pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn bad(error: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "the server is full; try again in a moment")
    }

    /// For an error of the work itself. A translator's command is the operator's own, and may hold a key.
    pub fn of_work(message: &str) -> Self {
        if message.contains(translation::FAILURE) { Self::failed(message) } else { Self::bad(message) }
    }

    /// The cause is the operator's to see, and not the client's.
    pub fn failed(error: impl std::fmt::Display) -> Self {
        note(format!("error: {error:#}"));
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log says why")
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = reply(JSON, serde_json::json!({ "error": self.message }).to_string());
        *reply.status_mut() = self.status;
        let advice = match self.status {
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, "1")),
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        reply.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        reply
    }
}
