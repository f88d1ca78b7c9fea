//! Keeps a command's output from doing harm.

use std::path::Path;

use anyhow::{Result, ensure};
use sentira_io::Output;

/// Refuses an output that is another file that the command reads.
pub fn check_differs(output: Option<&Path>, other: Option<&Path>, what: &str) -> Result<()> {
    if let (Some(output), Some(other)) = (output, other) {
        let same = other.is_file() && output.is_file() && same_file::is_same_file(other, output)?;
        ensure!(!same, "the output is the {what} file; write to another file");
    }
    Ok(())
}

pub fn remove_if_interrupted(output: &Output) {
    let Some(partial) = output.partial_path().map(Path::to_owned) else { return };
    // This fails, rightly, where signals are already ignored, as under nohup.
    let _ = ctrlc::try_set_handler(move || {
        let _ = std::fs::remove_file(&partial);
        std::process::exit(130);
    });
}
