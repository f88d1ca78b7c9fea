//! Pipes texts through the user's own translator (Pak 2012, chapter 9).

use std::{
    io::{Read, Write},
    process::{Command, Stdio},
    thread,
};

use anyhow::{Context as _, Result, ensure};
use sentira::{Context, Dataset, Focus};

/// How the message of any failure starts.
pub const FAILURE: &str = "cannot translate with";
/// Output that is this many times the input, and a little more, is no translation.
const MOST_GROWTH: u64 = 20;

#[derive(Clone, clap::Args)]
pub struct Translation {
    /// First pipe the texts through this shell command, which must write a line for each that it reads
    #[arg(long, value_name = "CMD")]
    translate_with: Option<String>,
}

impl Translation {
    pub fn is_wanted(&self) -> bool {
        self.translate_with.is_some()
    }

    /// Translates some rows' texts, and the phrases that are their targets.
    pub fn of_rows<'a>(
        &self,
        texts: impl Iterator<Item = &'a mut String>,
        contexts: impl Iterator<Item = &'a mut Context<'static>>,
    ) -> Result<()> {
        let Some(command) = &self.translate_with else { return Ok(()) };
        let mut all = Vec::from_iter(texts);
        for target in contexts.filter_map(|own| own.target.as_mut()) {
            if let Focus::PhraseNear(phrase, _) = target {
                *target = Focus::Phrase(std::mem::take(phrase));
            }
            let Focus::Phrase(phrase) = target else {
                anyhow::bail!("offsets do not survive translation; give --target a column of the words themselves")
            };
            all.push(phrase.to_mut());
        }
        all.retain(|text| !text.trim().is_empty());
        translate(command, &mut all).with_context(|| format!("{FAILURE} `{command}`"))
    }

    pub fn of_dataset(&self, Dataset { fields, contexts, .. }: &mut Dataset) -> Result<()> {
        self.of_rows(fields.iter_mut().flat_map(|own| &mut own.cells), contexts.iter_mut())
    }
}

fn translate(command: &str, texts: &mut [&mut String]) -> Result<()> {
    if texts.is_empty() {
        return Ok(());
    }
    // A translator may take any of these for the end of a line.
    let is_break = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{ffff}');
    // Apertium reads on past a line's end, and would move words between texts, unless a blank line follows.
    let end = if command.contains("apertium") { "\n\n" } else { "\n" };
    let input: String = texts.iter().map(|text| text.replace(is_break, " ") + end).collect();
    let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut child = Command::new(shell).args([flag, command]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("they are piped");
    let (most, mut output) = (MOST_GROWTH * input.len() as u64 + (1 << 16), Vec::new());
    // If it stops reading early, its status or its count of lines shows that.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let is_endless = stdout.take(most).read_to_end(&mut output)? as u64 == most;
    if is_endless {
        child.kill()?;
    }
    let status = child.wait()?;
    ensure!(
        !is_endless,
        "it wrote over {MOST_GROWTH} times what it was given; it must write a line for each that it reads"
    );
    ensure!(status.success(), "it failed ({status}); try it alone on a few lines");
    let output = String::from_utf8(output).context("what it wrote is not UTF-8")?;
    let (given, written) = (texts.len() * end.len(), output.lines().count());
    ensure!(
        given == written,
        "it was given {given} lines and wrote {written}; it must write a line for each that it reads"
    );
    texts.iter_mut().zip(output.lines().step_by(end.len())).for_each(|(text, line)| line.trim().clone_into(text));
    Ok(())
}
