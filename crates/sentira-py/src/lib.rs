//! The native part of the Python package, whose own code is in `python/sentira`.

mod columns;
mod engine;
mod vectors;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;
use sentira_cli::Console;

use columns::Columns;

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| sentira_cli::main(arguments))
}

/// Runs a command on these columns, or on the files that it names. Returns its results and its notes.
#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>, columns: Option<Columns>) -> PyResult<[String; 2]> {
    let console = Console::new(columns.map(|own| own.0));
    work::patiently(py, &console, 0, || sentira_cli::run(arguments))?;
    Ok(console.printed())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        columns::Arrays,
        engine::Engine,
        main, run,
        vectors::{Vectorizer, fit_vectorizer},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
