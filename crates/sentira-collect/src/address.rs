//! A URL as someone pasted it, taken apart.

use std::net::IpAddr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use ureq::http::Uri;

use crate::Error;

/// What a browser's address bar shows plainly, as it does letters outside ASCII, and a request may not hold.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');

pub(crate) type Query = Vec<(String, String)>;

pub(crate) struct Address {
    scheme: String,
    pub host: String,
    pub port: u16,
    /// With no slash at its end.
    pub path: String,
    pub query: Query,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, Error> {
        const MALFORMED: Error = Error::Url("is malformed; write it as https://HOST or wss://HOST");
        if percent_decode_str(url).decode_utf8_lossy().to_lowercase().contains("access_token=") {
            return Err(Error::SecretInUrl);
        }
        let url = url.trim().split('#').next().unwrap_or_default();
        let implied = if url.contains("/subscribe") { "wss" } else { "https" };
        let (scheme, rest) = url.split_once("://").unwrap_or((implied, url));
        let scheme = scheme.to_ascii_lowercase();
        let usual_port = usual_port(&scheme)
            .ok_or(Error::Url("names neither service; start it with https:// for Mastodon or wss:// for Jetstream"))?;
        if rest.starts_with('@') {
            return Err(Error::Url("is an account's name; write it as https://HOST/@USER"));
        }
        if rest.split(['/', '?']).next().is_some_and(|authority| authority.contains('@')) {
            return Err(Error::SecretInUrl);
        }
        let uri: Uri = format!("{scheme}://{}", utf8_percent_encode(rest, UNSAFE)).parse().map_err(|_| MALFORMED)?;
        let authority = uri.authority().filter(|authority| !authority.host().is_empty()).ok_or(MALFORMED)?;
        let has_port = authority.as_str() != authority.host();
        Ok(Self {
            scheme,
            host: authority.host().to_ascii_lowercase(),
            port: if has_port { authority.port_u16().ok_or(MALFORMED)? } else { usual_port },
            path: uri.path().trim_end_matches('/').to_owned(),
            query: form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
        })
    }

    pub fn is_websocket(&self) -> bool {
        self.scheme.starts_with("ws")
    }

    pub fn is_encrypted(&self) -> bool {
        matches!(self.scheme.as_str(), "https" | "wss")
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.bare_host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// The host without the brackets of an IPv6 address.
    pub fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub fn origin(&self) -> String {
        let Self { scheme, host, port, .. } = self;
        if usual_port(scheme) == Some(*port) {
            format!("{scheme}://{host}")
        } else {
            format!("{scheme}://{host}:{port}")
        }
    }
}

fn usual_port(scheme: &str) -> Option<u16> {
    match scheme {
        "http" | "ws" => Some(80),
        "https" | "wss" => Some(443),
        _ => None,
    }
}

pub(crate) fn pair(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

pub(crate) fn with_query(path: &str, query: &[(String, String)]) -> String {
    if query.is_empty() {
        return path.to_owned();
    }
    format!("{path}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    // These are only parsed: the integration tests connect, so they name nothing but their own mocks.
    #[test]
    fn origins_are_written_one_way() {
        for (pasted, origin) in [
            (" Social.Example.org/ ", "https://social.example.org"),
            ("HTTPS://social.example.org:443/tags/кот#top", "https://social.example.org"),
            ("stream.example.org/subscribe", "wss://stream.example.org"),
            ("ws://[::1]:6008?cursor=1", "ws://[::1]:6008"),
        ] {
            assert_eq!(Address::parse(pasted).unwrap().origin(), origin);
        }
        for pasted in ["", "https://", "https://example.org:99999", "ftp://example.org", "@ann@example.org", "a b"] {
            assert!(matches!(Address::parse(pasted), Err(Error::Url(_))), "{pasted}");
        }
    }
}
