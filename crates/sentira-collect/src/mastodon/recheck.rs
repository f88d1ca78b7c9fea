//! Asks again for the posts of earlier runs, since a timeline does not tell of deletions or edits.

use super::client::{Client, is_gone};
use super::status::{self, Raw, id_of};
use super::timeline::segment;
use crate::Notice;
use crate::address::pair;
use crate::run::{Run, Step};

/// The last id that was checked. The next check starts after it and goes round, so short runs share the work.
const CHECKED: &str = "checked";
/// The most that Mastodon takes in one request.
const BATCH_SIZE: usize = 20;
/// A post that the server fails on this often is left for the next run, so that it cannot hold up the rest.
const PATIENCE: u32 = 2;

pub(super) fn recheck(client: &mut Client, run: &mut Run) -> Step {
    let checked: Option<String> = run.store.position(CHECKED);
    let mut ids = run.store.ids()?;
    ids.sort_unstable();
    let done = ids.partition_point(|id| Some(id) <= checked.as_ref());
    ids.rotate_left(done);
    if !ids.is_empty() {
        (run.notify)(Notice::Rechecking(ids.len() as u64));
    }
    let mut has_batches = true;
    for batch in ids.chunks(BATCH_SIZE) {
        // Otherwise a large file would never be added to.
        if run.is_half_over() && run.need_more().is_ok() {
            break;
        }
        let mut found = Vec::new();
        if has_batches {
            let query: Vec<_> = batch.iter().map(|id| pair("id[]", id)).collect();
            let answer = client.ask("/api/v1/statuses", &query, PATIENCE, run)?;
            // Servers before Mastodon 4.3 take only one at a time.
            match client.read::<Vec<Raw>>(&answer) {
                Ok(statuses) => found = statuses.into_iter().filter_map(|raw| Some((id_of(&raw)?, raw))).collect(),
                Err(_) => has_batches = answer.status().is_server_error(),
            }
        }
        for id in batch {
            match found.iter().find(|(found, _)| found == id) {
                Some((_, raw)) => _ = status::apply(raw, run)?,
                // Being left out of a batch is not proof enough to delete on.
                None => check_one(id, client, run)?,
            }
        }
        run.store.note(CHECKED, batch.last())?;
    }
    Ok(())
}

fn check_one(id: &str, client: &mut Client, run: &mut Run) -> Step {
    let answer = client.ask(&format!("/api/v1/statuses/{}", segment(id)), &[], PATIENCE, run)?;
    if is_gone(&answer) {
        run.store.remove(id, None)?;
    } else if answer.status().is_server_error() || answer.status() == 403 {
        (run.notify)(Notice::Unchecked(id.to_owned()));
    } else {
        status::apply(&client.read(&answer)?, run)?;
    }
    Ok(())
}
