//! Runs that die at any point, and the runs after them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use sentira_collect::Options;
use serde_json::Value;

use crate::harness::{Output, options, up_to};
use crate::mock::jetstream::{Jetstream, account, create, delete, update};
use crate::mock::mastodon::{Mastodon, response, statuses};

/// Takes a dead run back to an earlier moment. Both files only grow, so that is a prefix of each: the journal's
/// ends anywhere after its opening, and the output's anywhere after what that says is written.
fn rewind(output: &Output, opening: usize, rng: &mut Rng) {
    let cut = |path: &Path, least: usize, rng: &mut Rng| {
        let mut bytes = fs::read(path).unwrap();
        bytes.truncate(rng.usize(least..=bytes.len()));
        fs::write(path, &bytes).unwrap();
        bytes
    };
    let journal = cut(&output.journal(), opening, rng);
    let entries = serde_json::Deserializer::from_slice(&journal).into_iter::<Value>().map_while(Result::ok);
    let written = entries.filter_map(|entry| entry["written"]["bytes"].as_u64()).last().unwrap();
    cut(&output.path, written as usize, rng);
}

fn die_somewhere(output: &Output, options: &Options, rng: &mut Rng) {
    // A run that wants nothing only mends the files, which shows how the journal opens.
    output.collect(&Options { count: Some(0), recheck: false, ..options.clone() }).unwrap();
    let opening = fs::read(output.journal()).unwrap().len();
    output.die_at_retry(options, |_| {});
    rewind(output, opening, rng);
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort();
    texts
}

/// Events, and the texts that they leave. They end with enough new posts that no earlier moment has as many.
fn history(rng: &mut Rng) -> (Vec<Value>, Vec<String>) {
    let (mut events, mut held) = (Vec::new(), BTreeMap::new());
    for second in 0..80 {
        let (who, key) = (["ann", "bob", "cat"][rng.usize(..3)], format!("é{}", rng.u8(..6)));
        events.push(match rng.u8(..12) {
            _ if second >= 60 => {
                held.insert(("dan", second.to_string()), second.to_string());
                create(second, "dan", &second.to_string())
            }
            0 => {
                held.retain(|(author, _), _| *author != who);
                account(second, who, Some("deactivated"))
            }
            1..=3 => {
                held.remove(&(who, key.clone()));
                delete(second, who, &key)
            }
            _ if held.contains_key(&(who, key.clone())) => {
                held.insert((who, key.clone()), format!("edit {second}"));
                update(second, who, &key, &format!("edit {second}"))
            }
            _ => {
                held.insert((who, key.clone()), key.clone());
                create(second, who, &key)
            }
        });
    }
    (events, sorted(held.into_values().collect()))
}

#[test]
fn jetstream_loses_and_repeats_nothing() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (events, expected) = history(&mut rng);
        let happened = Arc::new(AtomicUsize::new(0));
        let so_far = happened.clone();
        let server = Jetstream::new(move |connection| connection.replay(&events[..so_far.load(Ordering::SeqCst)]));
        let output = Output::new();
        let options = Options { since: Some("2025-01-01".into()), ..up_to(expected.len() as u64, &server.url) };
        for _ in 0..3 {
            happened.fetch_add(rng.usize(..26), Ordering::SeqCst);
            die_somewhere(&output, &options, &mut rng);
        }
        happened.store(80, Ordering::SeqCst);
        output.collect(&options).unwrap();
        assert_eq!(sorted(output.texts()), expected, "seed {seed}");
    }
}

#[test]
fn mastodon_loses_and_repeats_nothing() {
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let allowance = Arc::new(AtomicUsize::new(0));
        let left = allowance.clone();
        let server = Mastodon::new(statuses(1..=20), move |_| {
            (left.fetch_sub(1, Ordering::SeqCst) == 0).then(|| response(503, &[], ""))
        });
        let output = Output::new();
        for round in 0..3 {
            allowance.store(rng.usize(..5), Ordering::SeqCst);
            let mut held = server.statuses.lock().unwrap();
            held.remove(rng.usize(..20));
            held.extend(statuses(21 + round * 12..33 + round * 12));
            drop(held);
            die_somewhere(&output, &options(&server.url), &mut rng);
        }
        output.collect(&options(&server.url)).unwrap();
        let held = server.statuses.lock().unwrap();
        let expected = held.iter().map(|status| status["id"].as_str().unwrap().to_owned()).collect();
        assert_eq!(sorted(output.texts()), sorted(expected), "seed {seed}");
    }
}

#[test]
fn a_deletion_outlives_a_kill_before_or_during_the_rewrite() {
    let events =
        vec![create(1, "ann", "a"), create(2, "ann", "b"), delete(3, "ann", "a"), update(4, "ann", "b", "new")];
    let (server, output) = (Jetstream::dropping_after(4, events), Output::new());
    output.die_at_retry(&options(&server.url), |_| {});
    assert_eq!(output.texts(), ["a", "b"]);
    let (old_file, old_journal) = (fs::read(&output.path).unwrap(), fs::read_to_string(output.journal()).unwrap());
    let offline = up_to(0, &server.url);
    output.collect(&offline).unwrap();
    assert_eq!(output.texts(), ["new"]);

    let (new_file, new_journal) = (fs::read(&output.path).unwrap(), fs::read_to_string(output.journal()).unwrap());
    let drafted = new_journal.lines().find(|line| line.contains("written")).unwrap().replace("written", "drafted");
    for file in [old_file, new_file] {
        fs::write(&output.path, file).unwrap();
        fs::write(output.journal(), format!("{old_journal}{drafted}\n")).unwrap();
        assert_eq!(output.collect(&offline).unwrap().total, 1);
        assert_eq!(output.texts(), ["new"]);
    }
    assert_eq!(server.targets().len(), 1);
}

#[test]
fn many_deletions_are_carried_out_during_the_run() {
    let mut events: Vec<_> = (0..1001).map(|key| create(1, "ann", &key.to_string())).collect();
    events.extend([account(2, "ann", Some("deleted")), create(3, "bob", "after")]);
    let (server, output) = (Jetstream::dropping_after(events.len(), events), Output::new());
    output.die_at_retry(&options(&server.url), |_| {});
    assert_eq!(output.texts(), ["after"]);
}
