//! `sentira serve`, on a loopback port of its own for each test.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{EXAMPLE, Folder, analyze};

struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
    folder: Folder,
}

impl Server {
    fn start(flags: &str) -> Self {
        let folder = Folder::with("secret.txt", "price\n");
        let mut command = folder.command(format!("serve --port 0 {flags}").trim_end());
        let mut child = command.env_remove("SENTIRA_TOKEN").env("TMPDIR", folder.path("")).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on http://").expect(&line).to_owned();
        Self { child, log, address, folder }
    }

    fn begin(&self, start: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        write!(stream, "{start} HTTP/1.1\r\n{host}Connection: close\r\n{headers}\r\n").unwrap();
        stream
    }

    fn send(&self, start: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = self.begin(start, &format!("{headers}Content-Length: {}\r\n", body.len()));
        stream.write_all(body).unwrap();
        answer(stream)
    }

    fn wait_for_queue(&self, len: usize) {
        let is_so = |_| {
            thread::sleep(Duration::from_millis(20));
            self.send("GET /metrics", "", b"").1.contains(&format!("sentira_queued {len}\n"))
        };
        assert!((0..1000).any(is_so), "the queue never had {len}");
    }

    fn analyze(&self, body: Value) -> (u16, Value) {
        let (status, body) = self.send("POST /v1/analyze", "", body.to_string().as_bytes());
        (status, body.parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
    }
}

fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

#[test]
fn answers_are_the_command_lines() {
    let server = Server::start("");
    for flags in [&[][..], &["probabilities", "explain", "sentences", "emotions", "aspects"]] {
        let mut expected =
            analyze("a.csv", EXAMPLE, &Vec::from_iter(flags.iter().map(|own| format!("--{own}"))).join(" ")).rows();
        let texts = Vec::from_iter(expected.iter().map(|row| row["text"].clone()));
        expected.iter_mut().for_each(|row| row.as_object_mut().unwrap().retain(|key, _| key.starts_with("sentiment")));
        let with = |mut body: Value| {
            flags.iter().for_each(|flag| body[flag] = true.into());
            server.analyze(body).1
        };
        assert_eq!(Vec::from_iter(texts.iter().map(|text| with(json!({ "text": text })))), expected);
        let many = |rows: &[Value]| Vec::from_iter(rows.iter().cycle().take(500).cloned());
        assert_eq!(with(json!({ "texts": many(&texts) })), json!({ "results": many(&expected) }));
    }
    assert_eq!(server.analyze(json!({ "texts": [] })).1, json!({ "results": [] }));
    assert_eq!(server.analyze(json!({ "text": null })).1["sentiment_status"], "empty");
    let metrics = server.send("GET /metrics", "", b"").1;
    assert!(
        metrics.contains(&format!("sentira_texts_total {}", 2 * (EXAMPLE.lines().count() - 1) + 1001)),
        "{metrics}"
    );
}

#[test]
fn a_requests_own_lexicon_rules_and_targets_reach_no_other() {
    let (server, text) = (Server::start(""), "The screen is great but the battery is sick");
    let plain = server.analyze(json!({ "text": text }));
    let aimed = server.analyze(json!({ "texts": [text, text, text], "targets": ["screen", [28, 35], "x"] })).1;
    assert_eq!(
        [0, 1, 2].map(|at| aimed["results"][at]["sentiment"].as_str()),
        [Some("positive"), Some("negative"), None]
    );
    let own = json!({ "text": text, "lexicon": { "sick": 1 }, "rules": "x: @part", "categories": { "part": ["screen"] }, "prefix": "p" });
    let own = server.analyze(own).1;
    assert_eq!([&own["p"], &own["p_rules"][0]["text"]], ["positive", "screen"]);
    assert_eq!(server.analyze(json!({ "text": text })), plain);
}

#[test]
fn mistakes_are_named_and_no_request_names_a_path() {
    let server = Server::start("");
    for (body, problem) in [
        (json!({}), "`text` or `texts`"),
        (json!({ "text": ["a"] }), "`texts`"),
        (json!({ "text": "a", "lang": "de" }), "does not know"),
        (json!({ "texts": ["a"], "targets": [] }), "one for each"),
        (json!({ "text": "a", "model": "secret.txt" }), "unknown field"),
        (json!({ "text": "a", "translate_with": "true" }), "unknown field"),
        (json!({ "text": "a", "topics": "secret.txt" }), "list of names"),
        (json!({ "text": "a", "rules": "secret.txt" }), "line 1, column 1"),
    ] {
        let (status, answer) = server.analyze(body);
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(problem), "{status} {answer}");
    }
    let status = |start: &str| server.send(start, "", b"text\nLovely\n").0;
    assert_eq!(["GET /secret.txt", "GET /v1/analyze", "POST /v1/analyze"].map(status), [404, 405, 400]);
    assert_eq!(status("POST /v1/table/report?name=a.csv&topics=secret.txt"), 400);
    assert_eq!(status("POST /v1/table/scored?name=a.csv&text=--model=secret.txt"), 400);
    assert_eq!(status("POST /v1/table/scored?name=../made.csv"), 200);
    assert_eq!(server.folder.names(), ["secret.txt"]);
}

#[test]
fn a_table_is_scored_and_reported_on_as_by_the_commands() {
    let (server, workbook) = (Server::start(""), include_bytes!("../fixtures/titled.xlsx"));
    let folder = Folder::with("a.csv", EXAMPLE);
    let sent = |path: &str, body| server.send(&format!("POST /v1/table/{path}"), "", body);
    assert_eq!(
        sent("scored?name=a.csv&emotions=true", EXAMPLE.as_bytes()).1,
        folder.run("analyze a.csv --emotions").text()
    );
    assert_eq!(
        sent("report?name=a.csv&group=product", EXAMPLE.as_bytes()).1,
        folder.run("report a.csv --group product").text()
    );
    assert_eq!(sent("columns?name=a.csv", b"a,b\n1,2\n").1, r#"{"columns":["a","b"],"text":[]}"#);
    assert!(sent("scored?name=a.csv", b"text\nQu\xe9 desastre\n").1.contains("--encoding"));
    assert_eq!(sent("scored?name=A.XLSX", workbook).0, 200);
    let (status, problem) = sent("report?name=mine.csv&date=gone", EXAMPLE.as_bytes());
    assert!(status == 400 && problem.starts_with(r#"{"error":"mine.csv: "#), "{problem}");
}

#[test]
fn other_sites_and_other_machines_are_kept_out() {
    let open = Server::start("");
    let status = |server: &Server, headers: &str| server.send("POST /v1/analyze", headers, br#"{"text":"a"}"#).0;
    let sites = [
        "Host: [::1]:80\r\n",
        "Origin: http://localhost\r\n",
        "Host: localhost.example\r\n",
        "Origin: http://localhost:1\r\n",
        "Origin: null\r\n",
    ];
    assert_eq!(sites.map(|own| status(&open, own)), [200, 200, 403, 403, 403]);
    open.folder
        .command("serve --host 0.0.0.0")
        .env_remove("SENTIRA_TOKEN")
        .output()
        .map(|own| {
            assert!(!own.status.success() && String::from_utf8_lossy(&own.stderr).contains("token"));
        })
        .unwrap();

    let locked = Server::start("--token sesame");
    let tokens = ["", "Authorization: Bearer sesam\r\n", "Authorization: Bearer sesame\r\nHost: a.example\r\n"];
    assert_eq!(tokens.map(|own| status(&locked, own)), [401, 401, 200]);
    assert_eq!(["GET /health", "GET /metrics"].map(|start| locked.send(start, "", b"").0), [200, 401]);
}

#[test]
fn large_and_slow_requests_are_refused() {
    let server = Server::start("--timeout 1");
    assert_eq!(
        answer(server.begin("POST /v1/analyze", "Content-Length: 99999999999\r\nExpect: 100-continue\r\n")).0,
        413
    );
    assert_eq!(server.send("POST /v1/analyze", "", &vec![b' '; 9 << 20]).0, 413);
    assert_eq!(server.analyze(json!({ "texts": vec!["a"; 10_001] })).0, 413);
    assert_eq!(server.analyze(json!({ "text": "a", "rules": "x: a\n".repeat(101) })).0, 413);
    assert_eq!(
        server.send("POST /v1/table/scored?name=a.csv", "Content-Type: multipart/form-data\r\n", b"text\na").0,
        415
    );
    assert_eq!(server.send("POST /v1/analyze", "Content-Encoding: gzip\r\n", b"x").0, 415);
    assert_eq!(answer(server.begin("POST /v1/analyze", "Content-Length: 9\r\n")).0, 408);
    assert_eq!(TcpStream::connect(&server.address).unwrap().read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_table_that_unpacks_too_far_is_refused() {
    let names = String::from_iter((0..5000).map(|column| format!(",c{column}")));
    let ragged = format!("text{names}\n{}", "Good\n".repeat(30_000));
    assert_eq!(Server::start("").send("POST /v1/table/report?name=a.csv", "", ragged.as_bytes()).0, 413);
}

#[test]
fn work_stops_when_its_client_goes() {
    let (server, gaps) = (Server::start(""), "_? ".repeat(10));
    let rules = format!("$a = {gaps}\n$b = {}\n{}", "$a ".repeat(10), "x: $b $b ..30 z\n".repeat(99));
    let body = json!({ "text": "good ".repeat(12_000), "rules": rules }).to_string();
    let mut stream = server.begin("POST /v1/analyze", &format!("Content-Length: {}\r\n", body.len()));
    stream.write_all(body.as_bytes()).unwrap();
    server.wait_for_queue(1);
    assert_eq!(server.analyze(json!({ "text": "Good", "prefix": "p" })).1["p"], "positive");
    drop(stream);
    server.wait_for_queue(0);
}

#[cfg(unix)]
#[test]
fn a_full_queue_is_refused_at_once_and_a_signal_loses_no_answer() {
    let mut server = Server::start("--threads 1 --translate-with ./wait");
    let script = server.folder.path("wait");
    std::fs::write(&script, "#!/bin/sh\nwhile [ -e wait ] && [ ! -e go ]; do sleep 0.1; done; cat\n").unwrap();
    std::fs::set_permissions(script, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let body = json!({ "text": "A private and lovely text" });
    thread::scope(|scope| {
        let waiting = Vec::from_iter((0..64).map(|_| scope.spawn(|| server.analyze(body.clone()))));
        server.wait_for_queue(64);
        let refused = server.analyze(body.clone()).0;
        std::process::Command::new("sh").args(["-c", &format!("kill {}", server.child.id())]).status().unwrap();
        while TcpStream::connect(&server.address).is_ok() {
            thread::sleep(Duration::from_millis(20));
        }
        std::fs::write(server.folder.path("go"), "").unwrap();
        assert_eq!(refused, 429);
        assert!(waiting.into_iter().all(|own| own.join().unwrap().1["sentiment"] == "positive"));
    });
    assert!(server.child.wait().unwrap().success());
    assert_eq!(server.log.fill_buf().unwrap(), b"");
}

#[test]
fn a_transformers_answers_are_the_command_lines() {
    let (folder, texts) = (crate::transformers::models(), Vec::from_iter(crate::transformers::TEXTS.lines()));
    for flag in ["--model", "--escalate-below 0.9 --escalate"] {
        let flags = format!("{flag} {}", folder.path("roberta").display());
        let mut rows = folder.run(&format!("analyze texts.txt --explain {flags}")).rows();
        rows.iter_mut().for_each(|row| row.as_object_mut().unwrap().retain(|name, _| name.starts_with("sentiment")));
        assert_eq!(
            Server::start(&flags).analyze(json!({ "texts": texts, "explain": true })),
            (200, json!({ "results": rows }))
        );
    }
}
