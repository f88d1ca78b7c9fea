//! Times whole processes side by side. Contenders take turns, and each is given its median.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

pub fn command(program: impl AsRef<OsStr>, arguments: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

pub fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

/// Each command's median seconds, with its results written to a file.
pub fn race<const N: usize>(mut commands: [Command; N], runs: u32, folder: &Path) -> Result<[f64; N]> {
    let mut seconds = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (command, seconds) in commands.iter_mut().zip(&mut seconds) {
            command.stdout(tempfile::tempfile_in(folder)?);
            let started = Instant::now();
            let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
            seconds.push(started.elapsed().as_secs_f64());
            ensure!(status.success(), "{command:?} failed");
            command.stdout(Stdio::null());
        }
    }
    Ok(seconds.map(median))
}

pub fn write_lines(path: PathBuf, lines: impl Iterator<Item = String>) -> Result<PathBuf> {
    let mut file = File::create(&path)?;
    file.write_all(lines.map(|line| line + "\n").collect::<String>().as_bytes())?;
    // Or the system would be writing it out during the race.
    file.sync_all()?;
    Ok(path)
}

/// Linux's high-water mark of resident memory, read until the process ends.
pub fn peak_megabytes(mut command: Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut kibibytes = None;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
        kibibytes = peak.or(kibibytes);
        std::thread::sleep(Duration::from_millis(10));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(kibibytes.context("memory is measured on Linux only")? * 1024.0 / 1e6)
}
