//! What a command is given, and what it gives back.

use std::sync::Arc;

use super::console::Console;
use crate::error::{Problem, Result};
use crate::files::Disk;
use crate::run::runner::Runner;

/// What every command is given.
pub(super) struct Context {
    pub runner: Runner,
    pub disk: Arc<Disk>,
    pub console: Console,
    /// Describes the whole command line.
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
    /// A check failed, or a target cannot be met.
    Failed = 1,
    Refused = 2,
    Inconclusive = 3,
}
