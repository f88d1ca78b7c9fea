//! `sentira corpus`.

mod balance;
mod collect;
mod compare;
mod label;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Gathers public posts from Bluesky's Jetstream or a Mastodon timeline
    Collect(collect::Arguments),
    /// Labels posts by their emoticons and emoji, and takes those out
    Label(label::Arguments),
    /// Shows which parts of speech or words one label has more of than another
    Compare(compare::Arguments),
}

pub fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Collect(arguments) => collect::run(arguments),
        Command::Label(arguments) => label::run(arguments),
        Command::Compare(arguments) => compare::run(arguments),
    }
}
