//! `sentira corpus label`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use indicatif::HumanCount;
use sentira::corpus::{Dropped, Family, Labeller, Markers, Polarity};
use sentira_io::{Format, OtherColumn, Output, Table, TableWriter, Value};

use super::balance::{Row, Spool};
use crate::{
    input::{Input, real_path},
    lexicons,
    output::{check_differs, guarded},
    print::{counted, note},
};

/// What the column of a post's author is usually called.
const ACCOUNT_NAMES: [&str; 9] =
    ["account", "acct", "username", "screen_name", "handle", "author", "author_id", "did", "user"];
const DROPPED: [(Dropped, &str); 4] = [
    (Dropped::Unmarked, "with no marker"),
    (Dropped::Mixed, "with both kinds"),
    (Dropped::Retweet, "retweeted"),
    (Dropped::Wordless, "with no words"),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write the columns text and label to this file; its extension picks the format [default: JSON Lines]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What labels a post: western, eastern, emoji, brackets, weibo, or a file of markers and their polarities [default: those five]
    #[arg(long, value_name = "KIND|FILE", value_delimiter = ',')]
    markers: Vec<PathBuf>,
    /// Call these accounts' posts neutral: a file with one a line
    #[arg(long, value_name = "FILE")]
    news_accounts: Option<PathBuf>,
    /// The column of each post's account, where it is not evident
    #[arg(long, value_name = "COL", requires = "news_accounts")]
    account: Option<String>,
    /// Write these columns too, such as id,date
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    keep: Vec<String>,
    /// Cut each label to the size of the smallest, at random
    #[arg(long)]
    balance: bool,
    /// Decides which rows --balance keeps
    #[arg(long, value_name = "N", default_value_t = 0, requires = "balance")]
    seed: u64,
}

/// What a batch of posts came to.
#[derive(Default)]
struct Labelled {
    /// Each with its fingerprint.
    rows: Vec<(u64, Row)>,
    dropped: [u64; DROPPED.len()],
}

#[derive(Default)]
struct Totals {
    labels: [u64; 3],
    dropped: [u64; DROPPED.len()],
    duplicates: u64,
}

/// A cell may hold the whole of an author's profile.
fn account_name(cell: &str) -> String {
    let profile = cell.starts_with('{').then(|| serde_json::from_str::<serde_json::Value>(cell).ok()).flatten();
    let name = profile.as_ref().and_then(|profile| ACCOUNT_NAMES.iter().find_map(|name| profile[name].as_str()));
    name.unwrap_or(cell).trim().trim_start_matches('@').to_lowercase()
}

impl Arguments {
    fn markers(&self) -> Result<Markers> {
        let family = |name: &Path| {
            Family::NAMED.iter().find(|own| name.as_os_str().eq_ignore_ascii_case(own.1)).map(|own| own.0)
        };
        let (named, files): (Vec<_>, Vec<_>) = self.markers.iter().cloned().partition(|name| family(name).is_some());
        lexicons::check_output(self.output.as_deref(), &files)?;
        let own =
            lexicons::open_all(&files).context("--markers takes western, eastern, emoji, brackets, weibo or a file")?;
        let families = match self.markers.is_empty() {
            true => Family::NAMED.map(|own| own.0).into(),
            false => Vec::from_iter(named.iter().filter_map(|name| family(name))),
        };
        Ok(Markers::new(sentira::builtin(), &families, own.map_or(Vec::new(), |own| own.entries.clone())))
    }

    fn account_column(&self, table: &Table) -> Result<Option<OtherColumn>> {
        let usual = || ACCOUNT_NAMES.into_iter().find(|name| table.has_column(name)).map(str::to_owned);
        let name =
            self.account.clone().or_else(usual).context("no column is evidently the account; name it with --account");
        self.news_accounts.as_ref().map(|_| Ok(OtherColumn { name: name?, flag: "--account" })).transpose()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, keep, news_accounts, .. } = arguments;
    let (path, markers) = (real_path(arguments.output.as_deref()), arguments.markers()?);
    check_differs(path, news_accounts.as_deref(), "accounts'")?;
    let news = news_accounts.as_deref().map(lexicons::names_in).transpose()?.unwrap_or_default();
    let news = HashSet::from_iter(news.iter().map(|name| account_name(name)));
    ensure!(
        !keep.iter().any(|name| ["text", "label"].contains(&&*name.to_lowercase())),
        "the columns text and label are written anew; leave them out of --keep"
    );
    let mut others = Vec::from_iter(keep.iter().map(|name| OtherColumn { name: name.clone(), flag: "--keep" }));
    let table = input.open(&[], &others)?;
    others.extend(arguments.account_column(&table)?);
    let output = guarded(|| Output::create_table(path, Format::JsonLines, Some(&table)))?;
    let mut writer = TableWriter::new(output, [vec!["text".to_owned(), "label".to_owned()], keep.clone()].concat(), 0)?;
    let mut write = |rows: &[Row]| {
        Ok(writer.write(rows.iter().map(|(label, cells)| {
            let own = [cells[0].as_str(), Polarity::NAMES[*label]];
            own.into_iter().chain(cells[1..].iter().map(String::as_str)).map(Value::Text)
        }))?)
    };

    let label = |labeller: &mut Labeller, cells: &[&str], out: &mut Labelled| {
        let (texts, others) = cells.split_at(cells.len() - others.len());
        let is_news = others.get(keep.len()).is_some_and(|account| news.contains(&account_name(account)));
        match labeller.label(&texts.join("\n"), is_news) {
            Ok(post) => {
                let cells = [post.text].into_iter().chain(others[..keep.len()].iter().map(|&cell| cell.to_owned()));
                out.rows.push((post.fingerprint, (post.label as usize, cells.collect())));
            }
            Err(reason) => out.dropped[reason as usize] += 1,
        }
    };
    let mut spool = arguments.balance.then(Spool::new).transpose().context("cannot make a temporary file")?;
    let (mut seen, mut totals) = (HashSet::default(), Totals::default());
    let take = |Labelled { rows, dropped }| -> Result<()> {
        let count = rows.len();
        let new =
            Vec::from_iter(rows.into_iter().filter(|(fingerprint, _)| seen.insert(*fingerprint)).map(|own| own.1));
        new.iter().for_each(|(label, _)| totals.labels[*label] += 1);
        totals.dropped.iter_mut().zip(dropped).for_each(|(total, own)| *total += own);
        totals.duplicates += (count - new.len()) as u64;
        match &mut spool {
            Some(spool) => new.iter().try_for_each(|row| spool.push(row)).context("cannot write a temporary file"),
            None => write(&new),
        }
    };
    let scanned =
        input.run("labelling", || table.scan(&others, input.keep_going, || Labeller::new(&markers), label, take))??;

    let smallest = totals.labels.into_iter().filter(|&count| count > 0).min();
    let smallest = smallest.with_context(|| {
        format!("{}: no post could be labelled ({}); check --text and --markers", input.name(), totals.reasons())
    })?;
    spool.map_or(Ok(()), |spool| spool.sample(totals.labels, (smallest, arguments.seed), write))?;
    let guarded_cells = writer.finish()?;
    if !input.quiet {
        let kept = totals.labels.map(|count| if arguments.balance { count.min(smallest) } else { count });
        let listed = Polarity::NAMES
            .iter()
            .zip(kept)
            .filter(|own| own.1 > 0)
            .map(|(name, count)| format!("{} {name}", HumanCount(count)));
        note(format!("{}: {}", counted(scanned.rows, "post"), Vec::from_iter(listed).join(", ")));
        let surplus = totals.labels.iter().sum::<u64>() - kept.iter().sum::<u64>();
        let surplus = if surplus > 0 { format!(", {} for balance", HumanCount(surplus)) } else { String::new() };
        note(format!("  dropped: {}{surplus}", totals.reasons()));
        if guarded_cells > 0 {
            note(format!("  a leading ' keeps a spreadsheet from running {}", counted(guarded_cells, "cell")));
        }
    }
    input.note_bad_rows(&scanned);
    if totals.labels.iter().filter(|&&count| count > 0).count() == 1 && arguments.balance {
        note("warning: every post has the same label, so there is nothing to balance");
    }
    if !news.is_empty() && totals.labels[Polarity::Neutral as usize] == 0 {
        note(format!(
            "warning: no post is by a news account, going by the column {:?}; check --account",
            others[keep.len()].name
        ));
    }
    Ok(())
}

impl Totals {
    fn reasons(&self) -> String {
        let counts = DROPPED.map(|(reason, name)| (self.dropped[reason as usize], name));
        let all = counts.into_iter().chain([(self.duplicates, "duplicated")]);
        Vec::from_iter(all.map(|(count, reason)| format!("{} {reason}", HumanCount(count)))).join(", ")
    }
}
