//! Texts as sparse vectors.

use pyo3::{prelude::*, types::PyByteArray};
use rayon::prelude::*;
use sentira::{Analyzer, Column, Dataset, LabelOptions, Model, Recipe, Task, builtin};
use sentira_cli::Console;

use crate::work::{exception, patiently};

/// Returns the bytes of a vectoriser, and its terms. `recipe` is JSON.
#[pyfunction]
pub fn fit_vectorizer(
    py: Python,
    recipe: &str,
    cells: Vec<String>,
    labels: Option<Vec<String>>,
    entities: Option<Vec<String>>,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    patiently(py, &Console::new(None), 0, || {
        let recipe: Recipe = serde_json::from_str(recipe)?;
        let (unlabelled, fields) = (vec!["neutral"; cells.len()], vec![Column { name: "text".into(), cells }]);
        let mut dataset = match labels {
            Some(labels) => {
                Dataset::new(fields, &labels, LabelOptions { task: Some(Task::Classes), ..Default::default() })?
            }
            None => Dataset::with_labels(fields, &unlabelled, builtin().labels().clone())?,
        };
        if let Some(entities) = entities {
            dataset = dataset.with_entities(&entities);
        }
        let sentira::Vectorizer { model, terms } = sentira::Vectorizer::new(builtin(), &dataset, &recipe)?;
        Ok((model.to_bytes(), terms))
    })
}

#[pyclass(frozen, module = "sentira._native")]
pub struct Vectorizer(Model);

#[pymethods]
impl Vectorizer {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        Model::read(bytes).map(Self).map_err(|error| exception(error.into()))
    }

    /// Each text's count of terms, and all their columns, as 32-bit integers; and their values, as 32-bit floats.
    fn transform<'py>(&self, py: Python<'py>, texts: Vec<String>) -> PyResult<[Bound<'py, PyByteArray>; 3]> {
        let of_part = |texts: &[String]| {
            let (mut analyzer, [mut counts, mut columns, mut values]) =
                (Analyzer::new(&self.0), <[Vec<u32>; 3]>::default());
            for text in texts {
                let before = columns.len();
                analyzer.vectorize(&[text], |column, value| {
                    columns.push(column as u32);
                    values.push(value.to_bits());
                });
                counts.push((columns.len() - before) as u32);
            }
            [counts, columns, values]
        };
        let parts: Vec<_> = patiently(py, &Console::new(None), 0, || Ok(texts.par_chunks(256).map(of_part).collect()))?;
        let joined = |index: usize| Vec::from_iter(parts.iter().flat_map(|own| &own[index]).copied());
        Ok([0, 1, 2].map(|index| PyByteArray::new(py, bytemuck::cast_slice(&joined(index)))))
    }
}
