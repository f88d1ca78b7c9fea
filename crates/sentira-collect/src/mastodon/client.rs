//! Requests to one Mastodon server, within its rate limit.
//!
//! Every URL is built here from the user's origin, and no redirect is followed, so the token goes nowhere else.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, Timeout};

use crate::address::{Address, with_query};
use crate::error::excerpt;
use crate::retry::{Backoff, Failure, header, until_reset};
use crate::run::{Run, Step};
use crate::{Error, Notice};

const MAX_RESPONSE_BYTES: u64 = 16 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) type Answer = Response<Vec<u8>>;

pub(crate) struct Client {
    pub(super) server: String,
    token: Option<String>,
    agent: Agent,
    backoff: Backoff,
    /// When the rate limit, now used up, starts again.
    held_until: Option<Instant>,
}

impl Client {
    pub fn new(address: &Address, token: Option<&str>) -> Result<Self, Error> {
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        if token.is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::Token("holds a space or an unusual character; set it to the token alone"));
        }
        if token.is_some() && !address.is_encrypted() && !address.is_loopback() {
            return Err(Error::Token("is not sent over plain http; start the URL with https://, or unset it"));
        }
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(crate::tls::provider());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            // A proxy could read a token that is sent to this machine in the clear.
            .proxy(if address.is_loopback() { None } else { Proxy::try_from_env() })
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("sentira/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(REQUEST_TIMEOUT));
        Ok(Self {
            server: address.origin(),
            token: token.map(str::to_owned),
            agent: config.build().new_agent(),
            backoff: Backoff::new(address.origin()),
            held_until: None,
        })
    }

    /// The first answer that is not a passing failure.
    pub(super) fn get(&mut self, path: &str, query: &[(String, String)], run: &mut Run) -> Step<Answer> {
        self.ask(path, query, u32::MAX, run)
    }

    /// The same, but the server's own error is the answer once it has come `patience` times.
    pub(super) fn ask(
        &mut self,
        path: &str,
        query: &[(String, String)],
        mut patience: u32,
        run: &mut Run,
    ) -> Step<Answer> {
        loop {
            if let Some(wait) = self.held_until.take().and_then(|end| end.checked_duration_since(Instant::now())) {
                (run.notify)(Notice::RateLimited(wait));
                run.sleep(wait)?;
            }
            let mut request = self.agent.get(format!("{}{}", self.server, with_query(path, query)));
            if let Some(token) = &self.token {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            let answer = run.wait_for(move || {
                let (head, mut body) = request.call()?.into_parts();
                Ok(Answer::from_parts(head, body.with_config().limit(MAX_RESPONSE_BYTES).read_to_vec()?))
            })?;
            let failure = match answer {
                Ok(answer) => {
                    if header(answer.headers(), "x-ratelimit-remaining") == Some("0") {
                        self.held_until = until_reset(answer.headers()).map(|wait| Instant::now() + wait);
                    }
                    patience = patience.saturating_sub(answer.status().is_server_error().into());
                    let Some(failure) =
                        Failure::from_status(answer.status(), answer.headers()).filter(|_| patience > 0)
                    else {
                        self.backoff.reset();
                        return Ok(answer);
                    };
                    failure
                }
                Err(error) => self.failure(error),
            };
            self.backoff.endure(failure, run)?;
        }
    }

    /// The body of a success, or else what to tell the user.
    pub(super) fn read<T: DeserializeOwned>(&self, answer: &Answer) -> Result<T, Error> {
        let status = answer.status();
        if status.is_success() {
            return serde_json::from_slice(answer.body())
                .map_err(|_| self.error("does not answer as Mastodon does; check the URL".into()));
        }
        let said = complaint(answer).map_or(status.to_string(), |said| format!("{status}: {}", self.quote(&said)));
        Err(match (status.as_u16(), header(answer.headers(), "location")) {
            // A closed timeline answers 422 to a request that is not a user's.
            (401 | 403 | 422, _) => Error::Refused { server: self.server.clone(), answer: said },
            (300..=399, Some(location)) => {
                let place = self.quote(location.split('?').next().unwrap_or_default());
                self.error(format!("redirects to {place}; give that URL if it is the one you mean"))
            }
            _ => self.error(format!("answered {said}; check the URL")),
        })
    }

    fn failure(&self, error: ureq::Error) -> Failure {
        match error {
            ureq::Error::Io(error) => Failure::from_io(&error),
            ureq::Error::Timeout(Timeout::Global) => Failure::silent(),
            ureq::Error::BodyExceedsLimit(limit) => {
                Failure::Lasting(self.error(format!("sent an answer of over {} MiB; check the URL", limit >> 20)))
            }
            other => Failure::Unreachable(self.quote(&other.to_string())),
        }
    }

    fn error(&self, problem: String) -> Error {
        Error::Server { server: self.server.clone(), problem }
    }

    /// The server's words, which may repeat the token.
    fn quote(&self, text: &str) -> String {
        excerpt(&self.token.as_ref().map_or(text.to_owned(), |token| text.replace(token, "…")))
    }
}

/// Whether Mastodon itself says that there is no such thing. A proxy's error page is no reason to delete a post.
pub(super) fn is_gone(answer: &Answer) -> bool {
    answer.status() == StatusCode::GONE || answer.status() == StatusCode::NOT_FOUND && complaint(answer).is_some()
}

fn complaint(answer: &Answer) -> Option<String> {
    Some(serde_json::from_slice::<Value>(answer.body()).ok()?.get("error")?.as_str()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    // Making a client connects to nothing.
    #[test]
    fn a_token_goes_in_the_clear_only_to_loopback() {
        let is_allowed = |url, token| Client::new(&Address::parse(url).unwrap(), token).is_ok();
        for url in ["https://example.org", "http://localhost:3000", "http://127.0.0.1", "http://[::1]:3000"] {
            assert!(is_allowed(url, Some("secret")), "{url}");
        }
        for url in ["http://example.org", "http://localhost.example.org", "http://127.0.0.1.example.org"] {
            assert!(!is_allowed(url, Some("secret")) && is_allowed(url, None), "{url}");
        }
    }
}
