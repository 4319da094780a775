//! A scenario as the page holds it: its text, and the files that it needs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::needs;
use crate::error::{Problem, Result};
use crate::files::MemoryFiles;
use crate::input::NO_SUCH_FILE;
use crate::rules::KindRules;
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
    pub fn with_text(&self, text: String) -> Self {
        Self { name: self.name.clone(), text, files: self.files.clone() }
    }

    /// Its files under their bare names.
    pub fn side_by_side(&self) -> Result<MemoryFiles> {
        let mut files = MemoryFiles::default();
        for file in &self.files {
            files.insert(&file.name, file.bytes()?);
        }
        files.insert(&self.name, self.text.as_bytes());
        Ok(files)
    }

    /// Its own text under its name, and each other file beside it and wherever it is looked for.
    pub fn in_memory(&self) -> Result<MemoryFiles> {
        let mut files = self.side_by_side()?;
        needs::follow(&mut files, &self.name)?;
        Ok(files)
    }

    /// As its text or a file that it extends gives it, even if the rules have a mistake.
    pub fn kind(&self) -> Option<&'static KindRules> {
        let kind = needs::follow(&mut self.side_by_side().ok()?, &self.name).ok()?.kind?;
        crate::games::RULE_BOOK.kind(&kind).ok()
    }

    pub fn load(&self) -> Result<Scenario> {
        Scenario::load_from(self.in_memory()?, &self.name).map_err(|mut error| {
            for problem in error.problems.iter_mut().filter(|problem| problem.cause.ends_with(NO_SUCH_FILE)) {
                problem.help = Some("drop that file onto this page too, or mend its name in the text".to_owned());
            }
            error
        })
    }
}
