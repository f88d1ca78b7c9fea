//! Which of Mastodon's timelines are read, how they are paged, and what is made of their statuses.

use std::thread;
use std::time::Duration;

use sentira_collect::{Ending, Notice, Options};
use serde_json::{Value, json};

use crate::harness::{Output, options, strings, up_to};
use crate::mock::mastodon::{Mastodon, not_found, response, status, statuses};
use crate::mock::{parameter, parameters};

fn changed(id: u32, field: &str, value: Value) -> Value {
    let mut status = status(id, "ann");
    status[field] = value;
    status
}

#[test]
fn public_statuses_become_plain_text() {
    let html = "<p>a &amp; b&#39;s &lt;3<br />  <a href=\"x\">#<span>tag</span></a></p>\n<p><a><span class=\"invisible\">\
                https://</span><span>example.org</span></a></p><ul><li>one</li><li>two</li></ul>";
    let mut rich = changed(7, "content", json!(html));
    (rich["spoiler_text"], rich["language"]) = (json!("x < y"), json!("zh-TW"));
    let server = Mastodon::of(vec![
        changed(1, "language", Value::Null),
        changed(2, "visibility", json!("unlisted")),
        changed(3, "visibility", json!("direct")),
        changed(4, "account", json!(5)),
        changed(5, "reblog", status(1, "bob")),
        changed(6, "content", json!("")),
        rich,
    ]);
    let output = Output::new();
    let summary = output.collect(&options(&server.url)).unwrap();
    assert_eq!((summary.total, summary.malformed, summary.ending), (2, 1, Ending::Exhausted));
    let expected = json!({
        "id": "7", "text": "x < y\n\na & b's <3\n#tag\n\nhttps://example.org\n\none\ntwo", "language": "zh",
        "account": "ann", "date": "2025-01-07T12:00:00Z", "url": "https://example.org/@ann/7",
    });
    assert_eq!(output.posts()[0], expected);
    assert_eq!(output.column("language"), ["zh", "null"]);
}

#[test]
fn pasted_urls_name_their_timelines() {
    for (path, asked) in [
        ("", "timelines/public?limit=40"),
        ("/", "timelines/public?limit=40"),
        ("/public/local", "timelines/public?local=true&limit=40"),
        ("/api/v1/timelines/public?local=true&limit=2", "timelines/public?local=true&limit=40"),
        ("/api/v1/timelines/tag/x?min_id=1", "timelines/tag/x?since_id=1&limit=40"),
        ("/tags/é/", "timelines/tag/%C3%A9?limit=40"),
        ("/@Ann", "accounts/id-ann/statuses?limit=40&exclude_reblogs=true"),
        ("/@ann@127.0.0.1", "accounts/id-ann/statuses?limit=40&exclude_reblogs=true"),
    ] {
        let server = Mastodon::of(statuses([2]));
        assert_eq!(Output::new().collect(&up_to(1, &format!("{}{path}", server.url))).unwrap().total, 1);
        assert_eq!(server.targets().pop().unwrap(), format!("/api/v1/{asked}"));
    }
}

#[test]
fn a_later_run_goes_further_back_and_then_forward() {
    let (server, output) = (Mastodon::of(statuses(1..=9)), Output::new());
    assert_eq!(output.collect(&up_to(3, &server.url)).unwrap().ending, Ending::Count);
    server.statuses.lock().unwrap().extend(statuses(10..=19));
    assert_eq!(output.collect(&options(&server.url)).unwrap().added, 16);
    assert_eq!(output.texts(), (1..=9).rev().chain(10..=19).map(|id| id.to_string()).collect::<Vec<_>>());
}

#[test]
fn since_ends_the_paging() {
    let mut all = statuses(1..=20);
    all[16]["created_at"] = json!("2020-01-01T00:00:00Z");
    let (server, output) = (Mastodon::of(all), Output::new());
    output.collect(&Options { since: Some("2025-01-15".into()), ..options(&server.url) }).unwrap();
    assert_eq!(output.texts(), ["20", "19", "18", "16", "15"]);
    assert_eq!(
        server.targets().iter().filter_map(|target| parameter(target, "max_id")).collect::<Vec<_>>(),
        ["17", "13"]
    );
}

#[test]
fn accounts_take_turns_or_filter_a_named_timeline() {
    let server =
        Mastodon::of((1..=18).map(|id| status(id, ["ann", "bob", "Cat@example.org"][id as usize % 3])).collect());
    let output = Output::new();
    let both = |count| Options { accounts: strings(&["@bob", "ann", "gone"]), ..up_to(count, &server.url) };
    output.collect(&both(4)).unwrap();
    let (_, notices) = output.notices(&both(10));
    assert_eq!(output.texts(), ["18", "15", "12", "9", "16", "13", "10", "7", "6", "3"]);
    assert_eq!(notices, [Notice::Rechecking(4), Notice::NoSuchAccount("gone".into())]);

    let (output, tag) = (Output::new(), format!("{}/tags/x", server.url));
    output.collect(&Options { accounts: strings(&["@cat@example.org"]), ..up_to(3, &tag) }).unwrap();
    assert_eq!(output.texts(), ["17", "14", "11"]);
    assert!(Output::new().refusal(&options(&format!("{}/@gone", server.url))).contains("has no such account"));
}

#[test]
fn the_link_gives_the_cursor_and_cannot_loop() {
    let server = Mastodon::new(vec![], |request| {
        let (page, next) = match parameter(&request.target, "max_id").as_deref() {
            _ if request.target.contains("min_id") => return None,
            None => (statuses([9]), "x"),
            Some("x") => (vec![], "y"),
            _ => (statuses([5]), "x"),
        };
        Some(response(200, &[&format!("Link: </?max_id={next}>; rel=\"next\"")], json!(page)))
    });
    let output = Output::new();
    let (summary, notices) = output.notices(&options(&server.url));
    assert_eq!((summary.ending, notices), (Ending::Exhausted, vec![Notice::PagesRepeat]));
    assert_eq!(output.texts(), ["9", "5"]);

    let endless = Mastodon::new(vec![], |request| {
        Some(response(200, &[&format!("Link: </?max_id={}>; rel=next", request.number)], json!(statuses([1]))))
    });
    assert_eq!(Output::new().collect(&options(&endless.url)).unwrap().total, 1);
    assert_eq!(endless.targets().len(), 4);
}

#[test]
fn a_later_run_learns_of_deletions_and_edits() {
    for (batch_answer, singles) in [(None, 1), (Some(not_found()), 25), (Some(response(200, &[], "[]")), 25)] {
        let server = Mastodon::new(statuses(1..=30), move |request| {
            batch_answer.clone().filter(|_| request.target.starts_with("/api/v1/statuses?"))
        });
        let output = Output::new();
        output.collect(&up_to(25, &server.url)).unwrap();
        let mut held = server.statuses.lock().unwrap();
        (held[28]["content"], held[27]["visibility"]) = (json!("edited"), json!("private"));
        held.pop();
        drop(held);
        assert_eq!(output.collect(&Options { recheck: false, ..up_to(25, &server.url) }).unwrap().removed, 0);
        let summary = output.collect(&up_to(25, &server.url)).unwrap();
        assert_eq!((summary.total, summary.added, summary.edited, summary.removed), (25, 2, 1, 2));
        let texts = output.texts();
        assert_eq!((&texts[..2], &texts[23..]), (&strings(&["edited", "27"])[..], &strings(&["5", "4"])[..]));
        assert_eq!(server.targets().iter().filter(|target| target.starts_with("/api/v1/statuses/")).count(), singles);
    }
}

#[test]
fn a_slow_check_leaves_time_to_collect_and_goes_on_in_the_next_run() {
    let first_batch = "/api/v1/statuses?id%5B%5D=11&";
    let server = Mastodon::new(statuses(10..=40), move |request| {
        thread::sleep(Duration::from_millis(if request.target.starts_with(first_batch) { 1000 } else { 0 }));
        None
    });
    let output = Output::new();
    output.collect(&up_to(30, &server.url)).unwrap();
    let summary = output.collect(&Options { duration: Some(Duration::from_secs(2)), ..up_to(31, &server.url) });
    assert_eq!(summary.unwrap().added, 1);
    output.collect(&up_to(31, &server.url)).unwrap();
    let first_id = |target: &String| parameters(target, "id[]").into_iter().next();
    assert_eq!(server.targets().iter().filter_map(first_id).collect::<Vec<_>>(), ["11", "31", "20"]);
}

#[test]
fn a_post_that_cannot_be_checked_stays_and_holds_up_nothing() {
    for code in [403, 500] {
        let server = Mastodon::new(statuses(1..=3), move |request| {
            (request.target.starts_with("/api/v1/statuses?") || request.target.ends_with("statuses/2"))
                .then(|| response(code, &[], "{}"))
        });
        let output = Output::new();
        output.collect(&up_to(9, &server.url)).unwrap();
        *server.statuses.lock().unwrap() = statuses([1, 2, 4]);
        output.collect(&up_to(9, &server.url)).unwrap();
        assert_eq!(output.texts(), ["2", "1", "4"]);
    }
}

#[test]
fn an_error_page_deletes_nothing() {
    let server = Mastodon::new(statuses(1..=2), |request| (request.number > 0).then(|| response(404, &[], "<html>")));
    let output = Output::new();
    output.collect(&up_to(2, &server.url)).unwrap();
    assert!(output.refusal(&up_to(2, &server.url)).contains("answered 404"));
    assert_eq!(output.texts(), ["2", "1"]);
}
