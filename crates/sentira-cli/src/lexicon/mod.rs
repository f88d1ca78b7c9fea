//! `sentira lexicon`.

mod build;
mod compare;
mod evidence;
mod extract;
mod merge;
mod project;
mod sheets;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Scores words and phrases by how often positive and negative texts have them
    Build(build::Arguments),
    /// Translates a lexicon through a dictionary, into a file to review
    Project(project::Arguments),
    /// Lists the words most tied to each label, in a file to review
    Extract(extract::Arguments),
    /// Measures a lexicon against a reference
    Compare(compare::Arguments),
    /// Joins lexicons, reviewed files and word lists into one
    Merge(merge::Arguments),
}

pub fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Build(arguments) => build::run(arguments),
        Command::Project(arguments) => project::run(arguments),
        Command::Extract(arguments) => extract::run(arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
    }
}
