//! A scenario as the page holds it: its text, and the files that it needs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::error::{Problem, Result};
use crate::files::MemoryFiles;
use crate::run::scenario::Scenario;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct NamedFile {
    pub name: String,
    pub base64: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct PageScenario {
    pub name: String,
    pub text: String,
    pub files: Vec<NamedFile>,
}

impl NamedFile {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let damaged = |_| Problem::new(format!("`{}` is damaged", self.name)).help("open the file again").into();
        BASE64_STANDARD.decode(&self.base64).map_err(damaged)
    }
}

impl PageScenario {
    /// Its own text under its name, and the other files beside it.
    pub fn in_memory(&self) -> Result<MemoryFiles> {
        let mut files = MemoryFiles::default();
        for file in &self.files {
            files.insert(&file.name, file.bytes()?);
        }
        files.insert(&self.name, self.text.as_bytes());
        Ok(files)
    }

    pub fn load(&self) -> Result<Scenario> {
        Scenario::load_from(self.in_memory()?, &self.name)
    }
}
