//! `analyze`, for strings and for columns.

use std::{borrow::Cow, ffi::OsString};

use anyhow::anyhow;
use arrow_array::RecordBatch;
use pyo3::{
    prelude::*,
    types::{PyBool, PyDict, PyFloat, PyString},
};
use rayon::prelude::*;
use sentira_cli::Console;
use sentira_io::{Results, Written, with_cells};

use crate::{
    columns::{Arrays, Columns},
    work::{exception, patiently},
};

/// Under this many bytes, starting threads would cost more than it saves.
const SMALL_BYTES: usize = 16 << 10;
/// Labels, languages and statuses recur, so the first few different strings are made once.
const SHARED_STRINGS: usize = 16;
const ROWS_BETWEEN_SIGNALS: usize = 1 << 14;

#[pyclass(frozen, module = "sentira._native")]
pub struct Engine {
    engine: sentira_cli::Engine,
    /// The columns that it reads, in order.
    #[pyo3(get)]
    columns: Vec<String>,
    /// What opening its files had to say.
    #[pyo3(get)]
    notes: String,
    keys: Vec<Py<PyString>>,
    /// Reads JSON.
    loads: Py<PyAny>,
}

#[pymethods]
impl Engine {
    /// From the options of `analyze`, and the first rows of a table. A lone text is a model's first field.
    #[new]
    fn new(py: Python, arguments: Vec<OsString>, head: Columns, is_lone: bool) -> PyResult<Self> {
        let console = Console::new(Some(head.0));
        let (engine, columns) = patiently(py, &console, 1, || sentira_cli::engine(arguments, is_lone))?;
        let keys =
            engine.results.schema().fields().iter().map(|own| PyString::intern(py, own.name()).unbind()).collect();
        let ([_, notes], loads) = (console.printed(), py.import("json")?.getattr("loads")?.unbind());
        Ok(Self { engine, columns, notes, keys, loads })
    }

    /// The names of the fields that it adds.
    #[getter]
    fn fields(&self) -> &[Py<PyString>] {
        &self.keys
    }

    /// The result for a row of one cell.
    fn one<'py>(&self, py: Python<'py>, text: &Bound<PyString>) -> PyResult<Bound<'py, PyDict>> {
        let text = text.to_string_lossy();
        if !self.engine.is_quick(text.len()) {
            return Ok(self.of_cells(py, &[&text], 1)?.swap_remove(0));
        }
        let row = self.engine.score(&[&text]).map_err(exception)?;
        self.dict(py, &mut Results::values(&row), &mut |text| PyString::new(py, text))
    }

    /// The results for rows whose cells come end to end.
    fn many<'py>(
        &self,
        py: Python<'py>,
        cells: Vec<Option<Bound<PyString>>>,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let texts =
            Vec::from_iter(cells.iter().map(|own| own.as_ref().map_or(Cow::default(), |own| own.to_string_lossy())));
        self.of_cells(py, &Vec::from_iter(texts.iter().map(AsRef::as_ref)), threads)
    }

    fn arrays(&self, py: Python, columns: Columns, threads: usize) -> PyResult<Arrays> {
        let (engine, Columns(frame)) = (&self.engine, columns);
        let score = |batch: &RecordBatch| {
            let rows = with_cells(batch, |cells| engine.score(cells)).map_err(|problem| anyhow!(problem))??;
            engine.results.arrays(&rows).map_err(|problem| anyhow!(problem))
        };
        let batches = patiently(py, &Console::new(None), threads, || {
            frame.batches(engine.share(frame.rows())).par_iter().with_max_len(1).map(score).collect()
        })?;
        Ok(Arrays { schema: engine.results.schema(), batches })
    }
}

impl Engine {
    fn of_cells<'py>(&self, py: Python<'py>, cells: &[&str], threads: usize) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let parts = match cells.iter().map(|cell| cell.len() + 1).sum() {
            ..SMALL_BYTES if !self.engine.is_slow() => vec![py.detach(|| self.engine.score(cells)).map_err(exception)?],
            _ => patiently(py, &Console::new(None), threads, || self.engine.score_in_parts(cells, |_| true))?,
        };
        let (mut shared, mut dicts) = (Vec::<(&str, Bound<PyString>)>::new(), Vec::with_capacity(cells.len()));
        let mut string = |text| {
            shared.iter().find(|own| own.0 == text).map(|own| own.1.clone()).unwrap_or_else(|| {
                let made = PyString::new(py, text);
                shared.extend((shared.len() < SHARED_STRINGS).then(|| (text, made.clone())));
                made
            })
        };
        for mut values in parts.iter().map(|part| Results::values(part).peekable()) {
            while values.peek().is_some() {
                dicts.push(self.dict(py, &mut values, &mut string)?);
                if dicts.len() % ROWS_BETWEEN_SIGNALS == 0 {
                    // Other threads get a turn too.
                    py.detach(|| {});
                    py.check_signals()?;
                }
            }
        }
        Ok(dicts)
    }

    /// Takes one row's values.
    #[inline]
    fn dict<'py, 'a>(
        &self,
        py: Python<'py>,
        values: &mut impl Iterator<Item = Written<'a>>,
        string: &mut impl FnMut(&'a str) -> Bound<'py, PyString>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        for (key, value) in self.keys.iter().zip(values) {
            let value = match value {
                Written::Empty => py.None().into_bound(py),
                Written::Text(text) => string(text).into_any(),
                Written::Number(number) => PyFloat::new(py, number).into_any(),
                Written::Boolean(is) => PyBool::new(py, is).to_owned().into_any(),
                Written::Json(text) => self.loads.bind(py).call1((text,))?,
            };
            dict.set_item(key, value)?;
        }
        Ok(dict)
    }
}
