//! Reads a safetensors file, one tensor at a time. The format holds numbers and nothing that could run.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use half::{bf16, f16};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

use crate::error::{Result, damaged, require};

pub const FILE: &str = "model.safetensors";
const LONGEST_HEADER: u64 = 16 << 20;
/// A classifier keeps its encoder's tensors under the name of its family.
const PREFIXES: [&str; 4] = ["", "bert.", "distilbert.", "roberta."];

pub struct Tensors {
    file: File,
    metadata: Metadata,
    start: u64,
}

impl Tensors {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let (mut file, mut len) = (File::open(path)?, [0; 8]);
            file.read_exact(&mut len)?;
            let len = u64::from_le_bytes(len);
            if len > LONGEST_HEADER {
                return Err(io::Error::other("it is no safetensors file; a clone needs `git lfs pull`"));
            }
            let metadata: Metadata = serde_json::from_reader(io::BufReader::new((&file).take(len)))?;
            if file.metadata()?.len().checked_sub(8 + len) != Some(metadata.data_len() as u64) {
                return Err(io::Error::other("it is not as long as its header says"));
            }
            Ok(Self { file, metadata, start: 8 + len })
        };
        open().map_err(|error| damaged(FILE, error))
    }

    fn find(&self, name: &str) -> Result<&TensorInfo> {
        // The first BERT models kept TensorFlow's names.
        let old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let mut names = PREFIXES.iter().flat_map(|prefix| [name, &old].map(|own| format!("{prefix}{own}")));
        names.find_map(|own| self.metadata.info(&own)).ok_or_else(|| {
            format!(
                "its {FILE} has no tensor {name}, so it is not the model that config.json describes; check both files"
            )
        })
    }

    /// The first of a tensor's sizes.
    pub fn rows(&self, name: &str) -> Result<usize> {
        self.find(name)?
            .shape
            .first()
            .copied()
            .filter(|&rows| rows > 0)
            .ok_or_else(|| damaged(FILE, format!("{name} is empty")))
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let TensorInfo { dtype, shape: own, data_offsets: (start, end) } = self.find(name)?;
        require(own == shape, || {
            format!("its tensor {name} is {own:?} where config.json calls for {shape:?}; check both files")
        })?;
        let fill = |bytes: &mut [u8]| {
            let read = (&self.file)
                .seek(SeekFrom::Start(self.start + *start as u64))
                .and_then(|_| (&self.file).read_exact(bytes));
            read.map_err(|error| damaged(FILE, error))
        };
        let halves = |widen: fn(u16) -> f32| {
            let mut halves = vec![0; (end - start) / 2];
            fill(bytemuck::cast_slice_mut(&mut halves)).map(|()| halves.into_iter().map(widen).collect())
        };
        let values: Vec<f32> = match dtype {
            Dtype::F32 => {
                let mut values = vec![0.0; (end - start) / 4];
                fill(bytemuck::cast_slice_mut(&mut values)).map(|()| values)?
            }
            Dtype::F16 => halves(|bits| f16::from_bits(bits).to_f32())?,
            Dtype::BF16 => halves(|bits| bf16::from_bits(bits).to_f32())?,
            _ => return Err(format!("its weights are {dtype}; choose a copy of the model in F32, F16 or BF16")),
        };
        let is_finite = values.iter().fold(true, |all, own| all & own.is_finite());
        require(is_finite, || damaged(FILE, format!("{name} holds values that are no numbers")))?;
        Ok(values)
    }
}
