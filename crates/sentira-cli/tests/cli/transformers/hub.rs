//! Downloads, from a stand-in for the Hub on a loopback port.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
};

use super::models;
use crate::{Folder, Run};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const ANALYZE: &str = "analyze texts.txt --model hf:own/tiny";

#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    CutShort,
    WrongHash,
    Busy,
    Stall,
}

#[derive(Default)]
struct State {
    fault: Fault,
    /// Each request's head.
    asked: Vec<String>,
}

struct Hub {
    folder: Folder,
    port: u16,
    state: Arc<Mutex<State>>,
}

impl Hub {
    /// It serves the folder `bert` as own/tiny, and sends requests for the weights on to another port.
    fn start() -> Self {
        let (folder, state) = (models(), Arc::<Mutex<State>>::default());
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [port, store] = listeners.each_ref().map(|own| own.local_addr().unwrap().port());
        for listener in listeners {
            let (files, state) = (folder.path("bert"), state.clone());
            std::thread::spawn(move || {
                let mut stalled = Vec::new();
                for mut stream in listener.incoming().map(Result::unwrap) {
                    let head = Vec::from_iter(
                        BufReader::new(&stream).lines().map(Result::unwrap).take_while(|own| !own.is_empty()),
                    );
                    let (path, mut state) = (head[0].split(' ').nth(1).unwrap(), state.lock().unwrap());
                    let mut body = fs::read(files.join(path.rsplit('/').next().unwrap())).unwrap_or_default();
                    let tag =
                        if state.fault == Fault::WrongHash { "ab".repeat(32) } else { format!("{:040x}", body.len()) };
                    let start = match () {
                        _ if state.fault == Fault::Busy => "503 Busy".to_owned(),
                        _ if path.starts_with("/store/") => "200 OK".to_owned(),
                        _ if !path.starts_with("/own/tiny/resolve/") => "401 Unauthorized".to_owned(),
                        _ if body.is_empty() => "404 Not Found\r\nX-Error-Code: EntryNotFound".to_owned(),
                        _ if path.ends_with(".safetensors") => format!(
                            "302 Found\r\nX-Repo-Commit: {COMMIT}\r\nX-Linked-Etag: \"{tag}\"\r\nLocation: http://127.0.0.1:{store}/store/model.safetensors"
                        ),
                        _ => format!("200 OK\r\nX-Repo-Commit: {COMMIT}\r\nETag: \"{:040x}\"", body.len()),
                    };
                    let answer =
                        format!("HTTP/1.1 {start}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
                    let most = if matches!(state.fault, Fault::CutShort | Fault::Stall) { 5000 } else { usize::MAX };
                    body.truncate(if head[0].starts_with("HEAD") { 0 } else { most });
                    state.asked.push(head.join("\n"));
                    drop(stream.write_all(&[answer.as_bytes(), &body].concat()));
                    stalled.extend((state.fault == Fault::Stall).then_some(stream));
                }
            });
        }
        Self { folder, port, state }
    }

    fn run(&self, arguments: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.folder.command(arguments);
        command
            .env_clear()
            .env("HF_HOME", self.folder.path("home"))
            .env("HF_ENDPOINT", format!("http://127.0.0.1:{}/", self.port));
        command.envs(variables.iter().copied());
        Run::of(command, "")
    }

    /// The requests since this was last called.
    fn asked(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().asked)
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let hub = Hub::start();
    let expected = hub.run("analyze texts.txt --model bert", &[]).rows();
    assert!(hub.asked().is_empty());
    assert_eq!(hub.run(ANALYZE, &[("HF_TOKEN", "secret")]).rows(), expected);
    let asked = hub.asked();
    assert!(asked.iter().all(|own| own.contains("Bearer secret") != own.starts_with("GET /store/")), "{asked:?}");

    let cache = hub.folder.path("home/hub/models--own--tiny");
    assert_eq!(fs::read_to_string(cache.join("refs/main")).unwrap(), COMMIT);
    let weights = fs::read(cache.join(format!("snapshots/{COMMIT}/model.safetensors"))).unwrap();
    assert!(weights == fs::read(cache.join(format!("blobs/{:040x}", weights.len()))).unwrap());
    assert_eq!(hub.run(&format!("{ANALYZE}@{COMMIT}"), &[]).rows(), expected);
    assert_eq!(hub.run(ANALYZE, &[]).rows(), expected);
    assert!(hub.asked().is_empty());
}

#[test]
fn a_failed_download_leaves_nothing_and_says_what_to_do() {
    let hub = Hub::start();
    hub.run(ANALYZE, &[("HF_HUB_OFFLINE", "1")]).fails_with(&["not in the Hugging Face cache", "HF_HUB_OFFLINE"]);
    hub.run("analyze texts.txt --model hf:../own", &[]).fails_with(&["hf:OWNER/NAME"]);
    assert!(hub.asked().is_empty());
    hub.run("analyze texts.txt --model hf:own/other", &[]).fails_with(&["no such model", "HF_TOKEN"]);
    for (fault, message) in [
        (Fault::Busy, "try again later"),
        (Fault::CutShort, "run the command again"),
        (Fault::Stall, "stalled"),
        (Fault::WrongHash, "hash"),
    ] {
        hub.state.lock().unwrap().fault = fault;
        hub.run(ANALYZE, &[("HF_HUB_DOWNLOAD_TIMEOUT", "3")]).fails_with(&[message]);
    }
    let cache = hub.folder.path("home/hub/models--own--tiny");
    let count = |name: &str| fs::read_dir(cache.join(name)).unwrap().count();
    assert_eq!([count("blobs"), count(&format!("snapshots/{COMMIT}"))], [3; 2]);
    hub.state.lock().unwrap().fault = Fault::None;
    assert_eq!(hub.run(ANALYZE, &[]).rows().len(), 4);
    fs::remove_file(cache.join(format!("snapshots/{COMMIT}/tokenizer_config.json"))).unwrap();
    hub.run(ANALYZE, &[("HF_HUB_OFFLINE", "1")]).fails_with(&["tokenizer_config.json is not in"]);
}

#[test]
fn a_model_file_downloads_nothing() {
    let hub = Hub::start();
    fs::write(hub.folder.path("rows.csv"), include_str!("../../../../../examples/labelled.csv")).unwrap();
    hub.run("train rows.csv --label label --encoder hf:own/tiny -o m", &[]).text();
    let expected = hub.run("analyze texts.txt --model m", &[]).rows();
    fs::remove_dir_all(hub.folder.path("home")).unwrap();
    hub.asked();
    let fetch = format!("info hf:own/tiny@{COMMIT}");
    hub.run("analyze texts.txt --model m", &[]).fails_with(&[&format!("`sentira {fetch}`")]);
    assert!(hub.asked().is_empty());
    hub.run(&fetch, &[]).text();
    assert_eq!(hub.run("analyze texts.txt --model m", &[]).rows(), expected);
}
