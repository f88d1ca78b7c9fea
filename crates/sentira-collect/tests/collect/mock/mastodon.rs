use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{listen, parameter, parameters};

/// Small, so that a few statuses make several pages.
const PAGE_SIZE: usize = 4;

/// A public status in English whose text is its id, posted on that day of January.
pub fn status(id: u32, account: &str) -> Value {
    json!({
        "id": id.to_string(), "created_at": format!("2025-01-{:02}T12:00:00.000Z", id.min(31)),
        "visibility": "public", "language": "en", "content": format!("<p>{id}</p>"), "spoiler_text": "",
        "reblog": null, "account": { "acct": account }, "url": format!("https://example.org/@{account}/{id}"),
    })
}

pub fn statuses(ids: impl IntoIterator<Item = u32>) -> Vec<Value> {
    ids.into_iter().map(|id| status(id, "ann")).collect()
}

pub fn response(code: u16, headers: &[&str], body: impl ToString) -> String {
    let (headers, body): (String, _) =
        (headers.iter().map(|header| format!("{header}\r\n")).collect(), body.to_string());
    format!("HTTP/1.1 {code} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n{body}", body.len())
}

pub fn not_found() -> String {
    response(404, &[], json!({ "error": "Record not found" }))
}

#[derive(Clone)]
pub struct Request {
    pub number: usize,
    pub target: String,
    pub authorization: Option<String>,
}

pub struct Mastodon {
    pub url: String,
    /// Oldest first.
    pub statuses: Arc<Mutex<Vec<Value>>>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mastodon {
    pub fn of(statuses: Vec<Value>) -> Self {
        Self::new(statuses, |_| None)
    }

    /// Answers as Mastodon does, unless `instead` gives a response.
    pub fn new(statuses: Vec<Value>, instead: impl Fn(&Request) -> Option<String> + Send + Sync + 'static) -> Self {
        let (statuses, requests) = (Arc::new(Mutex::new(statuses)), Arc::new(Mutex::new(Vec::new())));
        let (held, log) = (statuses.clone(), requests.clone());
        let authority = listen(move |number, mut stream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
            let authorization = head.iter().find_map(|line| line.strip_prefix("authorization: ")).map(str::to_owned);
            let request = Request { number, target: target.to_owned(), authorization };
            log.lock().unwrap().push(request.clone());
            let response = instead(&request).unwrap_or_else(|| answer(target, &held.lock().unwrap()));
            let _ = stream.write_all(response.as_bytes());
        });
        Self { url: format!("http://{authority}"), statuses, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn targets(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.target).collect()
    }
}

fn answer(target: &str, all: &[Value]) -> String {
    let by = |name: &str| all.iter().filter(|status| status["account"]["acct"] == name).collect::<Vec<_>>();
    let with_id = |id: &str| all.iter().find(|status| status["id"] == id);
    match target.split('?').next().unwrap().split('/').skip(3).collect::<Vec<_>>()[..] {
        ["timelines", ..] => page(target, all.iter().collect()),
        ["accounts", "lookup"] => match parameter(target, "acct").filter(|name| !by(name).is_empty()) {
            Some(name) => response(200, &[], json!({ "id": format!("id-{name}") })),
            None => not_found(),
        },
        ["accounts", id, "statuses"] => page(target, by(&id[3..])),
        ["statuses"] => response(
            200,
            &[],
            json!(parameters(target, "id[]").iter().filter_map(|id| with_id(id)).collect::<Vec<_>>()),
        ),
        ["statuses", id] => with_id(id).map_or_else(not_found, |status| response(200, &[], status)),
        _ => not_found(),
    }
}

fn page(target: &str, mut page: Vec<&Value>) -> String {
    let id = |status: &Value| status["id"].as_str().unwrap().parse::<u32>().unwrap();
    let bound = |name| parameter(target, name).map(|id| id.parse::<u32>().unwrap());
    let (above, below) = (bound("min_id").or(bound("since_id")).unwrap_or(0), bound("max_id").unwrap_or(u32::MAX));
    page.retain(|status| above < id(status) && id(status) < below);
    if bound("min_id").is_some() {
        page.truncate(PAGE_SIZE);
    }
    page.reverse();
    page.truncate(PAGE_SIZE);
    let [first, .., last] = page[..] else { return response(200, &[], json!(page)) };
    let link = format!(r#"Link: </?max_id={}>; rel="next", </?min_id={}>; rel="prev""#, id(last), id(first));
    response(200, &[&link], json!(page))
}
