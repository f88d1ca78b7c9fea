//! Public posts from Bluesky's Jetstream or a Mastodon timeline, as JSON Lines. [`collect`] adds to a file
//! until a bound is reached, and a later call carries on from there, however the first one ended.
//!
//! This crate knows nothing of sentiment, and reads no token from the environment itself.

mod address;
mod error;
mod filter;
mod jetstream;
mod mastodon;
mod options;
mod outcome;
mod post;
mod retry;
mod run;
mod store;
mod tls;

use std::path::Path;
use std::sync::atomic::AtomicBool;

pub use error::{Error, TOKEN_VARIABLE};
pub use options::{Options, parse_duration};
pub use outcome::{Ending, Notice, Summary};

use address::Address;
use filter::Filter;
use jetstream::Subscription;
use mastodon::{Client, Target};
use run::Run;
use store::Store;

/// Collects into `output` until a bound in `options` is reached, `stop` is set, or a timeline has no more.
///
/// The position is kept in a folder beside the output, which has its name and `.state`.
///
/// # Errors
///
/// If an option is wrong, the file is not this collection's, or the server refuses or keeps failing.
/// What was collected until then stays in the file.
pub fn collect(
    options: &Options,
    output: &Path,
    stop: &AtomicBool,
    mut on_notice: impl FnMut(Notice),
) -> Result<Summary, Error> {
    let address = Address::parse(&options.url)?;
    let mut filter = Filter::new(options)?;
    if address.is_websocket() {
        let subscription = Subscription::new(address, &options.accounts, &mut filter)?;
        let store = Store::open(output, format!("{subscription}{filter}"))?;
        Run::new(options, filter, store, stop, &mut on_notice).perform(|run| jetstream::collect(&subscription, run))
    } else {
        let target = Target::new(&address, &options.accounts, &mut filter)?;
        let client = Client::new(&address, options.token.as_deref())?;
        let store = Store::open(output, format!("{target}{filter}"))?;
        Run::new(options, filter, store, stop, &mut on_notice).perform(|run| mastodon::collect(&target, client, run))
    }
}
