//! Runs work without the interpreter's lock, and makes exceptions of its errors.

use std::{
    io,
    panic::resume_unwind,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use pyo3::{exceptions::PyValueError, prelude::*};
use sentira::{FormatError, OpenError};
use sentira_cli::Console;

const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

/// Does the work on other threads, and stops it if a signal's handler raises, as that of Ctrl-C does.
pub fn patiently<T: Send>(
    py: Python,
    console: &Arc<Console>,
    threads: usize,
    work: impl FnOnce() -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || (console.run(threads, work), running).0)?;
            while ended.recv_timeout(BETWEEN_SIGNALS) == Err(mpsc::RecvTimeoutError::Timeout) {
                Python::try_attach(|py| py.check_signals())
                    .unwrap_or(Ok(()))
                    .inspect_err(|_| console.stop.request())?;
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception)
        })
    })
}

/// The matching `OSError` if the system refused, and otherwise a `ValueError`.
pub fn exception(error: anyhow::Error) -> PyErr {
    let system = error.chain().find_map(|own| match (own.downcast_ref(), own.downcast_ref(), own.downcast_ref()) {
        (Some(sentira_io::Error::Read { cause, .. } | sentira_io::Error::Write { cause, .. }), ..) => Some(cause),
        (_, Some(OpenError { cause: FormatError::Io(cause), .. }), _) => Some(cause),
        (.., cause) => cause,
    });
    let message = as_keywords(&format!("{error:#}"));
    system.map_or_else(|| PyValueError::new_err(message.clone()), |own| io::Error::new(own.kind(), &*message).into())
}

/// The first paragraph of a command's message, with each option as Python spells it.
fn as_keywords(message: &str) -> String {
    let mut parts = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().split("--");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |all, part| {
        let (name, rest) =
            part.split_at(part.find(|own: char| !own.is_ascii_lowercase() && own != '-').unwrap_or(part.len()));
        match all.ends_with([' ', '(', '\'', '`']) && !name.is_empty() {
            true => format!("{all}`{}`{rest}", name.replace('-', "_")),
            false => format!("{all}--{part}"),
        }
    })
}
