//! What is asked of Jetstream, and what is made of its events.

use std::sync::mpsc;

use sentira_collect::{Ending, Options, Summary};
use serde_json::{Value, json};
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::harness::{Output, options, strings, up_to};
use crate::mock::jetstream::{Jetstream, POSTS, account, commit, create, delete, record, time, update};
use crate::mock::{parameter, parameters};

#[test]
fn posts_are_flat_and_filtered() {
    let mut repost = create(1, "ann", "repost");
    repost["commit"]["collection"] = json!("app.bsky.feed.repost");
    let server = Jetstream::of(vec![
        repost,
        commit(2, "create", "ann", "a", record("hallo", &["de"])),
        commit(3, "create", "ann", "b", json!({ "text": "no language" })),
        commit(4, "create", "ann", "c", record(" ", &["en"])),
        create(5, "bob", "d"),
        commit(6, "create", "ann", "e", record("très\nbien", &["de", "FR-ca"])),
        commit(7, "create", "ann", "f", json!({ "text": "undated", "langs": ["en"], "createdAt": "soon" })),
    ]);
    let output = Output::new();
    let (languages, accounts) = (strings(&["en", "fr"]), strings(&["did:plc:ann"]));
    let summary = output.collect(&Options { languages, accounts, ..up_to(2, &server.url) }).unwrap();
    assert_eq!(summary, Summary { total: 2, added: 2, edited: 0, removed: 0, malformed: 0, ending: Ending::Count });
    let expected = json!({
        "id": "at://did:plc:ann/app.bsky.feed.post/e", "text": "très\nbien", "language": "fr", "account": "did:plc:ann",
        "date": "2025-01-01T01:00:00.25Z", "url": "https://bsky.app/profile/did:plc:ann/post/e",
    });
    assert_eq!(output.posts()[0], expected);
    assert_eq!(output.column("date")[1], "2025-01-01T00:00:07Z");
}

#[test]
fn pasted_urls_become_one_subscription() {
    let own = format!("/subscribe?wantedCollections=a.b.c&compress=true&wantedDids=did:plc:ann&cursor={}&x=1", time(1));
    let server = Jetstream::of(vec![create(1, "ann", "a")]);
    for path in ["", "/", "/subscribe/", &own] {
        Output::new().collect(&up_to(1, &format!("{}{path}", server.url))).unwrap();
    }
    Output::new().collect(&Options { since: Some("2025-01-01".into()), ..up_to(1, &server.url) }).unwrap();
    let usual = format!("wantedCollections={POSTS}&maxMessageSizeBytes=4194304");
    let targets = server.targets();
    assert_eq!(targets[..3], vec![format!("/subscribe?{usual}"); 3]);
    assert_eq!(targets[3], format!("/subscribe?x=1&{usual}&cursor={}&wantedDids=did%3Aplc%3Aann", time(1)));
    assert_eq!(targets[4], format!("/subscribe?{usual}&cursor={}", time(0)));
}

#[test]
fn long_lists_of_accounts_stay_out_of_the_url() {
    let dids = |count| (0..count).map(|number| format!("did:plc:u{number}")).collect();
    let (sender, hellos) = mpsc::channel();
    let server = Jetstream::new(move |connection| {
        if connection.number == 0 {
            sender.send(connection.socket.read().unwrap()).unwrap();
        }
        connection.replay(&[create(1, "stranger", "a"), create(2, "u7", "b")]);
        connection.linger();
    });
    for count in [10_000, 10_001] {
        let output = Output::new();
        output.collect(&Options { accounts: dids(count), ..up_to(1, &server.url) }).unwrap();
        assert_eq!(output.texts(), ["b"]);
    }
    let hello: Value = serde_json::from_slice(&hellos.recv().unwrap().into_data()).unwrap();
    assert_eq!((&hello["type"], &hello["payload"]["wantedCollections"]), (&json!("options_update"), &json!([POSTS])));
    assert_eq!(hello["payload"]["wantedDids"].as_array().unwrap().len(), 10_000);
    let asked = |name| server.targets().iter().map(|target| parameters(target, name).len()).collect::<Vec<_>>();
    assert_eq!((asked("requireHello"), asked("wantedDids")), (vec![1, 0], vec![0, 0]));
}

#[test]
fn deletions_and_edits_reach_posts_of_earlier_runs() {
    let authors = ["ann", "ann", "ann", "bob", "bob", "cat", "dan", "eve"];
    let mut events: Vec<_> =
        (0..).zip(authors).map(|(second, who)| create(second, who, &format!("p{second}"))).collect();
    events.extend([
        delete(10, "ann", "p0"),
        update(11, "ann", "p1", "edited"),
        commit(12, "update", "ann", "p2", record("geändert", &["de"])),
        account(13, "bob", Some("takendown")),
        account(14, "cat", Some("deleted")),
        account(15, "dan", Some("throttled")),
        account(16, "eve", None),
        create(17, "ann", "p0"),
    ]);
    events.extend((20..25).map(|second| create(second, "fay", &format!("p{second}"))));
    let (server, output) = (Jetstream::of(events), Output::new());
    let english = |count| Options { languages: strings(&["en"]), ..up_to(count, &server.url) };
    output.collect(&english(8)).unwrap();
    let summary = output.collect(&english(9)).unwrap();
    assert_eq!(summary, Summary { total: 9, added: 6, edited: 1, removed: 5, malformed: 0, ending: Ending::Count });
    assert_eq!(output.texts(), ["p0", "edited", "p6", "p7", "p20", "p21", "p22", "p23", "p24"]);
}

#[test]
fn a_replay_brings_back_neither_a_deleted_post_nor_an_old_text() {
    let first = [create(1, "ann", "a"), create(1, "ann", "b"), delete(2, "ann", "a"), update(3, "ann", "b", "new")];
    let events = first.into_iter().chain(["c", "d", "e"].map(|key| create(4, "ann", key))).collect();
    let (server, output) = (Jetstream::of(events), Output::new());
    output.collect(&up_to(3, &server.url)).unwrap();
    let summary = output.collect(&up_to(4, &server.url)).unwrap();
    assert_eq!((summary.added, summary.edited, summary.removed), (1, 0, 0));
    assert_eq!(output.texts(), ["new", "c", "d", "e"]);
}

#[test]
fn a_reconnection_rewinds_for_what_it_missed() {
    let mut future = create(0, "ann", "future");
    future["time_us"] = json!(time(100 * 365 * 86_400));
    let events = vec![create(10, "ann", "a"), create(20, "ann", "b"), future, create(18, "ann", "late")];
    let (server, output) = (Jetstream::dropping_after(3, events), Output::new());
    output.collect(&up_to(4, &server.url)).unwrap();
    assert_eq!(output.texts(), ["a", "b", "future", "late"]);
    let cursors: Vec<_> = server.targets().iter().map(|target| parameter(target, "cursor")).collect();
    assert_eq!(cursors, [None, Some(time(15).to_string())]);
}

#[test]
fn malformed_events_are_counted_and_skipped() {
    let server = Jetstream::new(|connection| {
        let untimed = r#"{"did":"did:plc:a","time_us":9223372036854775807}"#;
        for text in ["", "{", "[1]", &"[".repeat(9000), untimed, r#"{"did":"d","time_us":1,"kind":"commit"}"#] {
            connection.socket.send(Message::text(text)).unwrap();
        }
        connection.socket.send(Message::Frame(Frame::message(vec![0xFF], OpCode::Data(Data::Text), true))).unwrap();
        connection.replay(&[commit(1, "create", "ann", "a", json!({ "text": 5 })), create(2, "ann", "b")]);
        connection.linger();
    });
    let output = Output::new();
    assert_eq!(output.collect(&up_to(1, &server.url)).unwrap().malformed, 8);
    assert_eq!(output.texts(), ["b"]);
}

#[test]
fn a_stream_of_something_else_is_an_error() {
    let other = Jetstream::of(vec![json!({ "hello": 1 }); 100]);
    assert!(Output::new().refusal(&options(&other.url)).contains("not Jetstream's events"));
    let huge = Jetstream::new(|connection| _ = connection.socket.send(Message::binary(vec![0; 5 << 20])));
    assert!(Output::new().refusal(&options(&huge.url)).contains("after 12 tries: a message is over 4 MiB"));
}
