use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tungstenite::handshake::server::Request;
use tungstenite::{Message, WebSocket};

use super::{listen, parameter};

pub const POSTS: &str = "app.bsky.feed.post";

/// The cursor for this many seconds into 2025.
pub fn time(second: i64) -> i64 {
    (1_735_689_600 + second) * 1_000_000
}

pub fn commit(second: i64, operation: &str, who: &str, key: &str, record: Value) -> Value {
    json!({
        "did": format!("did:plc:{who}"), "time_us": time(second), "kind": "commit",
        "commit": { "rev": "r", "operation": operation, "collection": POSTS, "rkey": key, "record": record },
    })
}

pub fn record(text: &str, languages: &[&str]) -> Value {
    json!({ "$type": POSTS, "text": text, "langs": languages, "createdAt": "2025-01-01T02:00:00.250+01:00" })
}

/// A post in English whose text is its key.
pub fn create(second: i64, who: &str, key: &str) -> Value {
    commit(second, "create", who, key, record(key, &["en"]))
}

pub fn update(second: i64, who: &str, key: &str, text: &str) -> Value {
    commit(second, "update", who, key, record(text, &["en"]))
}

pub fn delete(second: i64, who: &str, key: &str) -> Value {
    commit(second, "delete", who, key, Value::Null)
}

pub fn account(second: i64, who: &str, status: Option<&str>) -> Value {
    let did = format!("did:plc:{who}");
    let account = json!({ "did": did, "active": status.is_none(), "status": status });
    json!({ "did": did, "time_us": time(second), "kind": "account", "account": account })
}

pub struct Connection {
    pub number: usize,
    pub socket: WebSocket<TcpStream>,
    cursor: Option<i64>,
}

impl Connection {
    /// Sends the events from the cursor on.
    pub fn replay(&mut self, events: &[Value]) {
        for event in events.iter().filter(|event| event["time_us"].as_i64() >= self.cursor) {
            let _ = self.socket.send(Message::text(event.to_string()));
        }
    }

    /// Says nothing until the client leaves.
    pub fn linger(&mut self) {
        while self.socket.read().is_ok() {}
    }
}

pub struct Jetstream {
    pub url: String,
    targets: Arc<Mutex<Vec<String>>>,
}

impl Jetstream {
    /// The connection is dropped when `serve` returns.
    #[allow(clippy::result_large_err, reason = "tungstenite sets the callback's type")]
    pub fn new(serve: impl Fn(&mut Connection) + Send + Sync + 'static) -> Self {
        let targets = Arc::new(Mutex::new(Vec::new()));
        let log = targets.clone();
        let authority = listen(move |number, stream| {
            let mut cursor = None;
            let inspect = |request: &Request, response| {
                let target = request.uri().to_string();
                cursor = parameter(&target, "cursor").map(|cursor| cursor.parse().unwrap());
                log.lock().unwrap().push(target);
                Ok(response)
            };
            let Ok(socket) = tungstenite::accept_hdr(stream, inspect) else { return };
            serve(&mut Connection { number, socket, cursor });
        });
        Self { url: format!("ws://{authority}"), targets }
    }

    pub fn of(events: Vec<Value>) -> Self {
        Self::new(move |connection| {
            connection.replay(&events);
            connection.linger();
        })
    }

    /// Drops the first connection after this many events.
    pub fn dropping_after(count: usize, events: Vec<Value>) -> Self {
        Self::new(move |connection| {
            if connection.number == 0 {
                return connection.replay(&events[..count]);
            }
            connection.replay(&events);
            connection.linger();
        })
    }

    /// The path and query of each connection.
    pub fn targets(&self) -> Vec<String> {
        self.targets.lock().unwrap().clone()
    }
}
