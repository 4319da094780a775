//! What every question is answered with.

use crate::run::runner::Runner;
use crate::workbench::scenario::PageScenario;

pub(super) struct Context<'a> {
    pub page: &'a PageScenario,
    pub runner: Runner,
    /// Whether speed matters more than sharp figures.
    pub rough: bool,
}
