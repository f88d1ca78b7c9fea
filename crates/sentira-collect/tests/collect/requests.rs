//! Retries, rate limits, bounds and the token.

use std::fs;
use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sentira_collect::{Ending, Error, Notice, Options, collect, parse_duration};
use serde_json::json;

use crate::harness::{Output, options, strings, up_to};
use crate::mock::jetstream::Jetstream;
use crate::mock::listen;
use crate::mock::mastodon::{Mastodon, not_found, response, statuses};

const DATE: &str = "Date: Wed, 01 Jan 2025 00:00:00 GMT";
const TOKEN: &str = "s3cret-token";

fn always(response: String) -> Mastodon {
    Mastodon::new(vec![], move |_| Some(response.clone()))
}

fn with_token(url: &str) -> Options {
    Options { token: Some(format!("{TOKEN}\n")), ..options(url) }
}

#[test]
fn passing_failures_are_retried_with_growing_waits() {
    let server = Mastodon::new(statuses([1]), |request| {
        let cut_short = response(200, &[], "[1, 2, 3]").replace(", 3]", "");
        [String::new(), response(503, &[], ""), cut_short, response(429, &[], "")].get(request.number).cloned()
    });
    let (summary, notices) = Output::new().notices(&up_to(1, &server.url));
    let wait = |notice: &Notice| if let Notice::Retrying { wait, .. } = notice { wait.as_micros() } else { 0 };
    assert_eq!((summary.total, notices.iter().map(wait).collect()), (1, vec![100, 200, 400, 800]));
}

#[test]
fn retries_end_and_other_failures_have_none() {
    for scheme in ["http", "ws"] {
        for (answer, tries, message) in [(response(502, &[], ""), 12, "gave up"), (not_found(), 1, "check the URL")] {
            let (server, output) = (always(answer), Output::new());
            assert!(output.refusal(&options(&server.url.replace("http", scheme))).contains(message));
            assert_eq!(server.targets().len(), tries);
            assert_eq!(fs::read_dir(&output.folder).unwrap().count(), 0);
        }
    }
    for (body, message) in [("<html>".to_owned(), "does not answer as Mastodon"), (" ".repeat(17 << 20), "over 16 MiB")]
    {
        assert!(Output::new().refusal(&options(&always(response(200, &[], body)).url)).contains(message));
    }
}

#[test]
fn a_server_without_tls_is_unreachable_over_it() {
    let plain = listen(|_, mut stream| {
        let _ = stream.write_all(not_found().as_bytes()).and_then(|()| stream.read_to_end(&mut Vec::new()));
    });
    for url in [format!("https://{plain}"), format!("wss://{plain}"), plain] {
        assert!(matches!(Output::new().collect(&options(&url)), Err(Error::Unreachable { .. })), "{url}");
    }
}

#[test]
fn the_server_sets_the_wait_and_the_flag_cuts_it_short() {
    let reset = "X-RateLimit-Reset: 2025-01-01T00:05:00.000Z";
    for (code, headers, seconds) in [
        (429, vec!["Retry-After: 120"], 120),
        (503, vec![DATE, "Retry-After: Wed, 01 Jan 2025 00:01:00 GMT"], 60),
        (429, vec!["Retry-After: 18446744073709551615"], 3600),
        (429, vec![DATE, reset], 300),
        (200, vec![DATE, reset, "X-RateLimit-Remaining: 0"], 300),
    ] {
        let server = always(response(code, &headers, json!(statuses([1]))));
        let (stop, mut waits) = (AtomicBool::new(false), Vec::new());
        let summary = collect(&options(&server.url), &Output::new().path, &stop, |notice| {
            if let Notice::Retrying { wait, .. } | Notice::RateLimited(wait) = notice {
                waits.push(wait.as_secs_f64().round() as u64);
                stop.store(true, Ordering::Relaxed);
            }
        });
        assert_eq!((summary.unwrap().ending, waits, server.targets().len()), (Ending::Stopped, vec![seconds], 1));
    }
}

#[test]
fn no_request_is_made_until_the_limit_starts_again() {
    let server = Mastodon::new(statuses(1..=2), |request| {
        let headers = [DATE, "X-RateLimit-Remaining: 0", "X-RateLimit-Reset: 2025-01-01T00:00:00.2Z"];
        (request.number == 0).then(|| response(200, &headers, json!(statuses([2]))))
    });
    let start = Instant::now();
    assert_eq!(Output::new().collect(&up_to(2, &server.url)).unwrap().total, 2);
    assert!(start.elapsed() >= Duration::from_millis(200));
}

#[test]
fn a_silent_server_holds_up_neither_bound() {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    let mute = listen(move |_, mut stream| {
        flag.store(true, Ordering::Relaxed);
        let _ = stream.read_to_end(&mut Vec::new());
    });
    let start = Instant::now();
    for url in [format!("http://{mute}"), format!("ws://{mute}")] {
        stop.store(false, Ordering::Relaxed);
        assert_eq!(collect(&options(&url), &Output::new().path, &stop, |_| {}).unwrap().ending, Ending::Stopped);
    }
    for url in [format!("http://{mute}"), format!("ws://{mute}"), Jetstream::of(vec![]).url] {
        let brief = Options { duration: Some(Duration::from_millis(80)), ..options(&url) };
        assert_eq!(Output::new().collect(&brief).unwrap().ending, Ending::Time);
    }
    assert!(start.elapsed() < Duration::from_secs(8));
}

#[test]
fn the_token_goes_only_to_the_given_origin() {
    let other = Mastodon::of(statuses([1]));
    let link = format!("Link: <{}/api/v1/timelines/public?max_id=9>; rel=\"next\"", other.url);
    let server = Mastodon::new(statuses([8]), move |request| {
        (request.number == 0).then(|| response(200, &[&link], json!(statuses([9]))))
    });
    let output = Output::new();
    output.collect(&with_token(&server.url)).unwrap();
    assert_eq!(output.texts(), ["9", "8"]);
    assert!(server.requests().iter().all(|request| request.authorization == Some(format!("Bearer {TOKEN}"))));
    assert!(!fs::read_to_string(output.journal()).unwrap().contains(TOKEN));

    let moved = always(response(302, &[&format!("Location: {}/new", other.url)], ""));
    assert!(Output::new().refusal(&with_token(&moved.url)).contains(&format!("redirects to {}/new", other.url)));
    assert!(other.requests().is_empty());
}

#[test]
fn a_refused_token_fails_at_once_and_is_not_repeated() {
    for code in [401, 403, 422] {
        let server = always(response(code, &[], json!({ "error": format!("{TOKEN} is\u{1b} wrong") })));
        let message = Output::new().refusal(&with_token(&server.url));
        assert!(message.contains(": … is wrong); set SENTIRA_MASTODON_TOKEN"), "{message}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn wrong_options_are_refused_before_any_request() {
    let server = Mastodon::of(vec![]);
    let (url, at) = (&server.url, |path: &str| options(&format!("{}{path}", server.url)));
    for (options, advice) in [
        (options(&url.replace("//", &format!("//ann:{TOKEN}@"))), "put a token in SENTIRA_MASTODON_TOKEN"),
        (at(&format!("/?access%5Ftoken={TOKEN}")), "put a token in SENTIRA_MASTODON_TOKEN"),
        (at("/@ann/123"), "names no timeline"),
        (at("/subscribe"), "start it with wss://"),
        (Options { token: Some(format!("Bearer {TOKEN}")), ..options(url) }, "the token alone"),
        (Options { languages: strings(&["english"]), ..options(url) }, "two-letter codes"),
        (Options { since: Some("yesterday".into()), ..options(url) }, "is not a date"),
        (Options { accounts: strings(&["ann.example.org"]), ..options(&url.replace("http", "ws")) }, "is not a DID"),
    ] {
        let message = Output::new().refusal(&options);
        assert!(message.contains(advice) && !message.contains(TOKEN), "{message}");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn durations_have_units() {
    let seconds = ["90s", "10m", "1h30m", "2d", "10", "-5m"].map(|text| parse_duration(text).ok().map(|d| d.as_secs()));
    assert_eq!(seconds, [Some(90), Some(600), Some(5400), Some(172_800), None, None]);
}
