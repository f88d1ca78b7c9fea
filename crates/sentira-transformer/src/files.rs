//! Finds a model's files, in a folder or on the Hub.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    error::{Result, damaged, require},
    hub::{Hub, Repository},
};

/// The largest tokenisers are a few tens of megabytes.
const LONGEST_TEXT: u64 = 256 << 20;

/// What follows `hf:` in a name, if it starts so.
pub fn hub_name(name: &Path) -> Option<&str> {
    let (scheme, rest) = name.to_str()?.split_once(':')?;
    scheme.eq_ignore_ascii_case("hf").then(|| rest.trim().trim_matches('/'))
}

pub enum Files<'a> {
    Folder(PathBuf),
    Hub(Repository<'a>),
}

impl<'a> Files<'a> {
    pub fn new(name: &Path, hub: &'a Hub) -> Result<Self> {
        if let Some(name) = hub_name(name) {
            return Repository::new(hub, name).map(Self::Hub);
        }
        require(name.is_dir(), || {
            "it is no folder; name one that holds config.json, or a model on Hugging Face as hf:OWNER/NAME".into()
        })?;
        std::path::absolute(name).map(|own| Self::Folder(own.components().collect())).map_err(|error| error.to_string())
    }

    /// What finds the same files again.
    pub fn lasting_name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub(repository) => format!("hf:{}", repository.lasting_name()),
        }
    }

    /// `None` if the model has no such file.
    pub fn path(&self, file: &str) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            Self::Hub(repository) => repository.file(file),
        }
    }

    pub fn text(&self, file: &str) -> Result<Option<String>> {
        let read = |path| io::read_to_string(File::open(path)?.take(LONGEST_TEXT));
        let text = self.path(file)?.map(read).transpose().map_err(|error| damaged(file, error))?;
        Ok(text.map(|own| own.strip_prefix('\u{feff}').map_or_else(|| own.clone(), str::to_owned)))
    }

    /// Null if the model has no such file.
    pub fn json(&self, file: &str) -> Result<Value> {
        self.text(file)?.map_or(Ok(Value::Null), |own| serde_json::from_str(&own).map_err(|error| damaged(file, error)))
    }

    /// Whether a file that was not found may be there all the same.
    pub fn is_in_doubt(&self, file: &str) -> bool {
        matches!(self, Self::Hub(repository) if !repository.knows_of(file))
    }

    /// What to say of a file that is needed and was not found.
    pub fn lacks(&self, file: &str, remedy: &str) -> String {
        match self {
            Self::Hub(repository) if let Some(why) = repository.why_not_asked() => {
                format!("its {file} is not in the Hugging Face cache, and {why}")
            }
            Self::Hub(_) if file == "config.json" => {
                format!("it has no {file}, or there is no such model; check the name")
            }
            _ => format!("it has no {file}; {remedy}"),
        }
    }
}
