//! Fetches one file from the Hub.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use ring::digest::{Context, SHA256};
use ureq::{
    Agent, Body,
    http::{Method, Request, Response},
    tls::{RootCerts, TlsConfig},
};

use super::{Hub, is_hash};

const COMMIT: &str = "x-repo-commit";
const MOST_REDIRECTS: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub enum Failure {
    Unreachable(String),
    Refused(String),
}

pub struct Download {
    pub commit: String,
    /// A large file's SHA-256, or a small one's hash in Git.
    tag: Option<String>,
    body: Body,
}

fn agent(hub: &Hub) -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is much lighter than aws-lc")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        // The commit and the hash are on the redirect, so it is followed here.
        .max_redirects(0)
        .http_status_as_error(false)
        .user_agent(concat!("sentira/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_recv_response(Some(hub.patience));
    config.build().new_agent()
}

/// A URL up to its path.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(end, _)| &url[..end])
}

/// Asks what `file` is at a revision of the model at `url`, and then for its bytes at that commit.
pub fn ask(hub: &Hub, url: &str, revision: &str, file: &str) -> Result<Option<Download>, Failure> {
    let agent = agent(hub);
    let Some(head) = follow(hub, &agent, Method::HEAD, format!("{url}/resolve/{revision}/{file}"))? else {
        return Ok(None);
    };
    let hash = |name| header(&head, name).map(|own| own.trim_start_matches("W/").trim_matches('"').to_lowercase());
    let commit = hash(COMMIT).filter(|own| is_hash(own, 40)).ok_or_else(|| foreign(hub, "names no commit"))?;
    let tag = hash("x-linked-etag").or(hash("etag")).filter(|own| is_hash(own, 40) || is_hash(own, 64));
    let response = follow(hub, &agent, Method::GET, format!("{url}/resolve/{commit}/{file}"))?;
    let body = response.ok_or_else(|| foreign(hub, "lost the file"))?.into_body();
    (hub.on_download)(&format!("{}/{file}", &url[hub.endpoint.len() + 1..]), body.content_length());
    Ok(Some(Download { commit, tag, body }))
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

/// The endpoint's, without any password.
fn host(hub: &Hub) -> &str {
    origin(&hub.endpoint).rsplit(['@', '/']).next().unwrap_or_default()
}

fn foreign(hub: &Hub, what: &str) -> Failure {
    Failure::Refused(format!("{} {what}, unlike Hugging Face; check HF_ENDPOINT and any proxy", host(hub)))
}

/// Follows redirects, or with HEAD until one names the commit. `None` if there is no such file.
fn follow(hub: &Hub, agent: &Agent, method: Method, mut url: String) -> Result<Option<Response<Body>>, Failure> {
    let host = host(hub);
    for _ in 0..MOST_REDIRECTS {
        let mut request = Request::builder().method(&method).uri(&url);
        if let Some(token) = hub.token.as_ref().filter(|_| origin(&url) == origin(&hub.endpoint)) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let response = request.body(()).map_err(Into::into).and_then(|own| agent.run(own)).map_err(|error| {
            let remedy = "check the network, HTTPS_PROXY and HF_ENDPOINT, or name a folder that holds the model";
            Failure::Unreachable(format!("{host} cannot be reached ({error}); {remedy}"))
        })?;
        let is_told = method == Method::HEAD && header(&response, COMMIT).is_some();
        return Err(
            match (response.status().as_u16(), header(&response, "location"), header(&response, "x-error-code")) {
                (300..=399, Some(next), _) if !is_told => {
                    url = if next.starts_with('/') { format!("{}{next}", origin(&url)) } else { next.to_owned() };
                    continue;
                }
                (200, ..) | (300..=399, Some(_), _) => return Ok(Some(response)),
                (404, _, None | Some("EntryNotFound")) => return Ok(None),
                (404, _, Some("RevisionNotFound")) => {
                    Failure::Refused(format!("{host} has no such revision of it; check what follows the @"))
                }
                (401 | 403 | 404, ..) => Failure::Refused(format!(
                    "{host} has no such model, or keeps it private; check the name, or accept its terms and set HF_TOKEN"
                )),
                (status @ (429 | 500..), ..) => {
                    Failure::Unreachable(format!("{host} answered {status}; try again later"))
                }
                (status, ..) => foreign(hub, &format!("answered {status}")),
            },
        );
    }
    Err(foreign(hub, "redirects without end"))
}

impl Download {
    /// Returns the name that the cache gives it.
    pub fn save(self, file: &mut File, patience: Duration) -> io::Result<String> {
        let mut hash = Context::new(&SHA256);
        // The client can limit only a whole body's time, so a thread does the waiting.
        let ((sender, chunks), mut body) = (mpsc::sync_channel(16), self.body.into_reader());
        let mut next = move || {
            let mut chunk = Vec::new();
            body.by_ref().take(1 << 16).read_to_end(&mut chunk).map(|_| chunk)
        };
        thread::Builder::new().spawn(move || while sender.send(next()).is_ok() {})?;
        while let chunk = chunks.recv_timeout(patience).map_err(|_| io::Error::other("it stalled"))??
            && !chunk.is_empty()
        {
            sentira_core::stop::check();
            hash.update(&chunk);
            file.write_all(&chunk)?;
        }
        let hash = hex(hash);
        if self.tag.as_ref().is_some_and(|tag| tag.len() == hash.len() && *tag != hash) {
            return Err(io::Error::other("it does not have the hash that the server named"));
        }
        file.sync_all().map(|()| self.tag.unwrap_or(hash))
    }
}

pub fn hex(hash: Context) -> String {
    hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
