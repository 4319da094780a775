//! What a command is given, and what it gives back.

use std::sync::Arc;

use super::console::Console;
use crate::error::{Problem, Result};
use crate::files::Disk;
use crate::run::runner::Runner;

/// What every command needs to do its work: the threads that play trials, the files and the console.
pub(super) struct Context {
    pub runner: Runner,
    pub disk: Arc<Disk>,
    pub console: Console,
    /// Builds clap's description of the whole command line, for shell completions.
    pub grammar: fn() -> clap::Command,
}

impl Context {
    /// The warnings that go with an answer. Ask before writing any of it, since `--strict` makes them an error.
    pub fn warnings(&self) -> Result<Vec<Problem>> {
        self.runner.observer.warnings()
    }
}

/// The program's exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Done = 0,
    /// A check failed, or a target cannot be met. Bad input is `Refused`.
    Failed = 1,
    Refused = 2,
    Inconclusive = 3,
}
