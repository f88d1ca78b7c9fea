//! `sentira corpus collect`.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sentira_collect::{Ending, Notice, Options, Summary, TOKEN_VARIABLE, collect, parse_duration};

use crate::{
    lexicons::names_in,
    print::{counted, note},
};

#[derive(clap::Args)]
#[command(after_help = "A Mastodon server's access token, if it needs one, goes in SENTIRA_MASTODON_TOKEN.")]
pub struct Arguments {
    /// A Jetstream server (wss://HOST), or a Mastodon server, hashtag, profile or timeline (https://HOST)
    url: String,
    /// The .jsonl file to collect into; run the same command again to resume
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep posts that declare one of these languages, such as en,fr
    #[arg(long, value_name = "ISO", value_delimiter = ',')]
    lang: Vec<String>,
    /// Keep this account's posts: a DID on Bluesky, and user or user@host on Mastodon
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    account: Vec<String>,
    /// Read accounts from a file, one a line
    #[arg(long, value_name = "FILE")]
    accounts: Option<PathBuf>,
    /// Keep posts from this day (in UTC) or time on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Stop when the file holds this many posts
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Stop after this long, such as 90s, 10m or 2d
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Do not ask Mastodon whether earlier posts were deleted or edited
    #[arg(long)]
    no_recheck: bool,
    /// Print no progress and no counts
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    static STOP: AtomicBool = AtomicBool::new(false);
    let listed = arguments.accounts.as_deref().map(names_in).transpose()?.unwrap_or_default();
    let options = Options {
        languages: arguments.lang.clone(),
        accounts: [arguments.account.clone(), listed].concat(),
        since: arguments.since.clone(),
        count: arguments.count,
        duration: arguments.duration,
        recheck: !arguments.no_recheck,
        token: std::env::var(TOKEN_VARIABLE).ok(),
        ..Options::new(&arguments.url)
    };
    // The file is safe however the run ends, so a second interrupt need not wait.
    let _ = ctrlc::try_set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    let bar = if arguments.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{msg} ({elapsed})")?);
    let collected = collect(&options, &arguments.output, &STOP, |notice| match notice {
        Notice::Progress(_) => bar.set_message(notice.to_string()),
        _ => bar.suspend(|| note(notice)),
    });
    bar.finish_and_clear();
    let Summary { total, added, edited, removed, malformed, ending, .. } = collected?;
    if !arguments.quiet {
        let [added, edited, removed, malformed] = [added, edited, removed, malformed].map(HumanCount);
        let (name, total) = (arguments.output.display(), counted(total, "post"));
        note(format!(
            "{name} holds {total}: {added} new, {edited} edited, {removed} removed, {malformed} malformed and skipped"
        ));
    }
    if ending == Ending::Stopped {
        std::process::exit(130);
    }
    Ok(())
}
