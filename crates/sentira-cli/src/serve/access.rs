//! Who may use the server.

use std::net::IpAddr;

use anyhow::{Result, ensure};
use hyper::{HeaderMap, StatusCode, header, http::uri::Authority};
use subtle::ConstantTimeEq;

use super::reply::Refusal;

pub struct Access {
    token: Option<String>,
}

/// Whether a host is this machine, whatever a name server says.
fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|own: IpAddr| own.is_loopback())
}

impl Access {
    pub fn new(host: &str, token: Option<String>) -> Result<Self> {
        let token = token.map(|own| own.trim().to_owned());
        let is_sound = |own: &String| !own.is_empty() && own.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            token.iter().all(is_sound),
            "the token must be ASCII letters, digits and marks, with no spaces, and not empty"
        );
        ensure!(
            token.is_some() || is_loopback(host),
            "other machines could reach {host}; set SENTIRA_TOKEN or --token to a long random token, or leave out --host"
        );
        Ok(Self { token })
    }

    /// Keeps out other sites' pages, and names that were pointed at this machine.
    pub fn check_site(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST).and_then(|own| own.to_str().ok()).unwrap_or_default();
        let is_here = || !host.contains('@') && host.parse().is_ok_and(|own: Authority| is_loopback(own.host()));
        if self.token.is_none() && !is_here() {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "with no token, the Host must be localhost or a loopback address",
            ));
        }
        let is_own = |origin: &str| matches!(origin.split_once("://"), Some(("http" | "https", own)) if own.eq_ignore_ascii_case(host));
        match headers.get_all(header::ORIGIN).iter().all(|own| own.to_str().is_ok_and(is_own)) {
            true => Ok(()),
            false => Err(Refusal::new(StatusCode::FORBIDDEN, "a page from another Origin may not call this server")),
        }
    }

    pub fn check_token(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let Some(token) = &self.token else { return Ok(()) };
        match headers.get(header::AUTHORIZATION).and_then(|own| own.to_str().ok()?.split_once(' ')) {
            Some((scheme, given))
                if scheme.eq_ignore_ascii_case("bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into() =>
            {
                Ok(())
            }
            _ => {
                Err(Refusal::new(StatusCode::UNAUTHORIZED, "send the server's token as `Authorization: Bearer TOKEN`"))
            }
        }
    }
}
