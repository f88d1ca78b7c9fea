//! Columns on their way from Python, and back.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, LargeStringArray, RecordBatch, RecordBatchIterator, RecordBatchReader,
    ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader},
};
use arrow_pyarrow::FromPyArrow;
use arrow_schema::{DataType, SchemaRef};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyCapsule, PyList, PyString},
};
use sentira_io::Frame;

/// A list of names, each with a list of strings or an Arrow stream of one column.
pub struct Columns(pub Frame);

impl<'py> FromPyObject<'_, 'py> for Columns {
    type Error = PyErr;

    fn extract(named: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let mut frame = Frame::default();
        for (name, column) in named.extract::<Vec<(String, Bound<PyAny>)>>()? {
            let (data_type, pieces) = pieces(&column)?;
            frame.push(&name, data_type, pieces).map_err(PyValueError::new_err)?;
        }
        Ok(Self(frame))
    }
}

fn pieces(column: &Bound<PyAny>) -> PyResult<(DataType, Vec<ArrayRef>)> {
    if column.is_instance_of::<PyList>() {
        let strings: Vec<Option<Bound<PyString>>> = column.extract()?;
        let array =
            LargeStringArray::from_iter(strings.iter().map(|own| own.as_ref().map(|own| own.to_string_lossy())));
        return Ok((DataType::LargeUtf8, vec![Arc::new(array)]));
    }
    let stream = RecordBatchStreamReader::from_pyarrow_bound(column)?;
    let data_type = stream.schema().field(0).data_type().clone();
    let pieces: Result<_, _> = stream.map(|batch| batch.map(|own| own.column(0).clone())).collect();
    Ok((data_type, pieces.map_err(|error| PyValueError::new_err(error.to_string()))?))
}

/// Results, for any library that takes an Arrow stream.
#[pyclass(frozen, module = "sentira._native")]
pub struct Arrays {
    pub schema: SchemaRef,
    pub batches: Vec<RecordBatch>,
}

#[pymethods]
impl Arrays {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets a producer keep its own types.
        drop(requested_schema);
        let reader = RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), c"arrow_array_stream")
    }
}
