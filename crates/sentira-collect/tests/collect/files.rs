//! Which files may be collected into.

use std::fs;
use std::sync::atomic::AtomicBool;

use sentira_collect::{Error, Options, collect};

use crate::harness::{Output, options, strings, up_to};
use crate::mock::jetstream::{Jetstream, create};
use crate::mock::mastodon::{Mastodon, statuses};

#[test]
fn someone_elses_file_is_left_alone() {
    let (server, output) = (Mastodon::of(statuses([1])), Output::new());
    fs::write(&output.path, "{\"text\":\"mine\"}").unwrap();
    assert!(matches!(output.collect(&options(&server.url)), Err(Error::Foreign(_))));
    assert_eq!(output.texts(), ["mine"]);
    let csv = collect(&options(&server.url), &output.path.with_extension("csv"), &AtomicBool::new(false), |_| {});
    assert!(matches!(csv, Err(Error::NotJsonLines(_))));
    assert_eq!(fs::read_dir(&output.folder).unwrap().count(), 1);
}

#[test]
fn a_file_keeps_to_its_url_and_filters() {
    let (server, output) = (Mastodon::of(statuses(1..=3)), Output::new());
    let from =
        |path: &str, languages| Options { languages: strings(languages), ..options(&format!("{}{path}", server.url)) };
    output.collect(&Options { count: Some(1), ..from("", &["en", "fr"]) }).unwrap();
    for other in [from("", &["en"]), from("/tags/x", &["en", "fr"]), from("/@ann", &["en", "fr"])] {
        assert!(output.refusal(&other).contains("/api/v1/timelines/public --lang en --lang fr; give the same"));
    }
    assert_eq!(output.texts(), ["3"]);
    assert_eq!(output.collect(&from("/api/v1/timelines/public/", &["FR", "en"])).unwrap().added, 2);
}

#[test]
fn a_changed_file_is_left_alone_and_a_removed_one_starts_again() {
    let (server, output) = (Mastodon::of(statuses(1..=3)), Output::new());
    output.collect(&up_to(2, &server.url)).unwrap();
    let whole = fs::read_to_string(&output.path).unwrap();
    let first_line = whole.split_inclusive('\n').next().unwrap().to_owned();
    for changed in [whole.replace("ann", "bob"), first_line, format!("{whole}note"), format!("{whole}{{\"mine\":1}}")] {
        fs::write(&output.path, &changed).unwrap();
        assert!(matches!(output.collect(&options(&server.url)), Err(Error::Altered(_))));
        assert_eq!(fs::read_to_string(&output.path).unwrap(), changed);
    }
    fs::remove_file(&output.path).unwrap();
    output.collect(&options(&server.url)).unwrap();
    assert_eq!(output.texts(), ["3", "2", "1"]);
}

#[test]
fn a_second_collector_is_refused() {
    let (server, output) = (Jetstream::dropping_after(1, vec![create(1, "ann", "a")]), Output::new());
    let mut second = None;
    output.die_at_retry(&options(&server.url), |_| second = Some(output.collect(&options(&server.url))));
    assert!(matches!(second, Some(Err(Error::Busy(_)))));
    assert_eq!(output.texts(), ["a"]);
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (server, output, link) = (Mastodon::of(statuses(1..=2)), Output::new(), Output::new());
    output.collect(&options(&server.url)).unwrap();
    fs::set_permissions(&output.path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&output.path, &link.path).unwrap();
    server.statuses.lock().unwrap().pop();
    link.collect(&options(&server.url)).unwrap();
    assert_eq!(output.texts(), ["1"]);
    assert_eq!(output.path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
