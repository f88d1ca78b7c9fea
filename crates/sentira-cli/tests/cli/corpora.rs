//! `corpus`, and saved posts as input.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use serde_json::{Value, json};

use crate::{Folder, HOTELS, Run, analyze};

const POSTS: &str = include_str!("../../../../examples/posts.txt");

#[test]
fn labelled_posts_are_accounted_for_and_feed_train() {
    let folder = Folder::with("posts.txt", POSTS);
    let run = folder.run("corpus label posts.txt -o labelled.csv");
    let counts = "16 posts: 6 negative, 6 positive\n  dropped: 1 with no marker, 1 with both kinds, 1 retweeted, 0 with no words, 1 duplicated\n";
    assert_eq!(run.stderr, counts);
    let labelled = fs::read_to_string(folder.path("labelled.csv")).unwrap();
    assert!(labelled.starts_with("text,label\nSunshine and coffee on the balcony,positive\n"));
    for recipe in ["emoticon-tags", "emoticon-trigrams"] {
        folder.run(&format!("train labelled.csv --label label --recipe {recipe} -o m.sentira")).text();
        let run = Run::of(folder.command("analyze --model m.sentira"), "missed the train");
        assert_eq!(run.column("sentiment"), ["negative"]);
    }
}

#[test]
fn news_is_neutral_and_balance_is_the_same_on_any_threads() {
    let post = |number: usize| {
        let (account, face) = [("@Daily", ""), ("anna", ":("), ("anna", ":)"), ("ben", ":)")][number % 4];
        let word = String::from_iter(number.to_string().bytes().map(|digit| char::from(digit + 49)));
        format!("{}\n", json!({ "id": number, "text": format!("about {word} {face}"), "account": account }))
    };
    let folder = Folder::with("posts.jsonl", String::from_iter((0..40_000).map(post)));
    fs::write(folder.path("news.txt"), "# papers\r\ndaily\r\n").unwrap();
    let run = |threads| {
        folder
            .run(&format!("corpus label posts.jsonl --news-accounts news.txt --balance --keep id --threads {threads}"))
    };
    let (one, several) = (run(1), run(5));
    assert!(one.text() == several.text());
    let labels = one.column("label");
    assert_eq!(
        ["negative", "neutral", "positive"].map(|name| labels.iter().filter(|&own| own == name).count()),
        [10_000; 3]
    );
    assert_eq!(one.rows()[0], json!({ "text": "about a", "label": "neutral", "id": "0" }));
}

#[test]
fn a_run_that_labels_nothing_leaves_the_old_file() {
    let folder = Folder::with("posts.txt", "no face here\n");
    fs::write(folder.path("out.jsonl"), "old").unwrap();
    folder.run("corpus label posts.txt -o out.jsonl").fails_with(&["1 with no marker", "--markers"]);
    assert_eq!(fs::read_to_string(folder.path("out.jsonl")).unwrap(), "old");
}

#[test]
fn compare_takes_tags_or_words_between_any_labels() {
    let folder = Folder::with("hotels.csv", HOTELS);
    let figures = |flags| {
        let run = folder.run(&format!("corpus compare hotels.csv --label stars --json{flags}"));
        serde_json::from_str::<Value>(run.text()).unwrap()["comparisons"][0].clone()
    };
    let (tags, words) = (figures(""), figures(" --words --between 1,2 5"));
    let german =
        "text,label\nDas Essen war leider viel zu salzig,negative\nWir kommen sehr gerne wieder hierher,positive\n";
    Run::of(folder.command("corpus compare"), german).fails_with(&["no built-in parser", "--words"]);
    assert_eq!(tags["labels"], json!([["4", "5"], ["1", "2"]]));
    assert!(tags["terms"].as_array().unwrap().iter().any(|own| own["term"] == "VERB Tense=Past"));
    assert_eq!((&words["labels"], &words["terms"][0]["p"]), (&json!([["1", "2"], ["5"]]), &json!(1.0)));
    folder
        .run("corpus compare hotels.csv --label stars --words --between 1 9")
        .fails_with(&["\"9\"", "choose from \"1\""]);
}

#[test]
fn saved_api_json_is_ordinary_input() {
    let (good, bad) = (json!({ "id": "1", "text": "Lovely day" }), json!({ "id": "2", "text": "Awful day" }));
    let long = json!({ "id": "2", "text": "Lovely d…", "note_tweet": { "text": "Awful day" } });
    let event = |post: &Value| json!({ "did": "did:plc:a", "kind": "commit", "commit": { "record": post } });
    let files = [
        ("a.json", format!("{:#}", json!({ "meta": { "result_count": 2 }, "data": [good, long] }))),
        (
            "a.jsonl",
            format!("{}\n{}\n{}\n", json!({ "data": [good] }), json!({ "meta": {} }), json!({ "data": [bad] })),
        ),
        ("a.json", json!({ "statuses": [{ "full_text": "Lovely day" }, { "full_text": "Awful day" }] }).to_string()),
        ("a.jsonl", format!("{}\n{}\n", json!({ "data": good, "matching_rules": [] }), json!({ "data": bad }))),
        ("a.jsonl", format!("{}\n{}\n", event(&good), event(&bad))),
    ];
    for (name, contents) in files {
        assert_eq!(analyze(name, &contents, "").column("sentiment"), ["positive", "negative"], "{contents}");
    }
    let stream = format!("{}\n{}\n", json!({ "did": "did:plc:a", "kind": "identity" }), event(&good));
    assert_eq!(analyze("a.jsonl", stream, "").column("sentiment_status"), ["empty", "ok"]);
    let archive = format!("window.YTD.tweets.part0 = {:#}", json!([{ "tweet": { "full_text": "Lovely day" } }]));
    assert_eq!(analyze("tweets.js", archive, "").column("sentiment"), ["positive"]);
}

#[test]
fn rows_that_hold_lists_are_no_pages() {
    let rows = "{\"items\":[{\"text\":\"Awful\"}],\"title\":\"What a lovely day\"}\n{\"items\":[],\"title\":null}\n{\"title\":\"cut\n";
    let run = analyze("a.jsonl", rows, "--text title --keep-going");
    assert_eq!(run.column("sentiment_status"), ["ok", "empty", "bad_row"]);
    let page = json!({ "data": [{ "text": "Awful" }, { "text": "Lovely day" }] });
    assert_eq!(analyze("a.jsonl", page.to_string(), "--text data.1.text").column("sentiment"), ["positive"]);
    let own = json!({ "summary": "What a lovely day", "data": { "text": "An awful day again" } });
    assert_eq!(analyze("a.jsonl", own.to_string(), "").column("sentiment"), ["positive"]);
}

#[test]
fn collect_sends_the_environments_token_and_writes_ordinary_input() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = Folder::with("unused", "");
    let mut command =
        folder.command(&format!("corpus collect http://{} --count 1 -o posts.jsonl", server.local_addr().unwrap()));
    command.env("SENTIRA_MASTODON_TOKEN", "secret");
    let answer = std::thread::spawn(move || {
        let (mut stream, _) = server.accept().unwrap();
        let request =
            Vec::from_iter(BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        let status = json!([{
            "id": "7", "created_at": "2026-01-01T00:00:00Z", "visibility": "public", "language": "en",
            "content": "<p>Lovely day :)</p>", "account": { "id": "1", "acct": "anna" },
        }]);
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n{status}")
            .unwrap();
        request.join("\n")
    });
    let run = Run::of(command, "");
    assert!(run.succeeded && run.stderr.contains("holds 1 post"), "{}", run.stderr);
    assert!(answer.join().unwrap().contains("Bearer secret"));
    assert_eq!(folder.run("corpus label posts.jsonl").rows(), [json!({ "text": "Lovely day", "label": "positive" })]);
}
