//! Playing a scenario from another program.

use super::options::{Effort, RunOptions};
use super::runner::Runner;
use super::scenario::Scenario;
use super::study::Study;
use crate::answer::results::Results;
use crate::error::{Error, Result};

impl Scenario {
    /// Samples the base and every variant on all cores, as `munus run` does. Warnings are dropped.
    pub fn run(&self) -> Result<Results, Error> {
        self.results(self.options())
    }

    /// Solves the base and every variant, as `munus run --exact` does. Warnings are dropped.
    pub fn solve(&self) -> Result<Results, Error> {
        self.results(RunOptions { effort: Effort::Exact, ..self.options() })
    }

    fn results(&self, options: RunOptions) -> Result<Results> {
        let runner = Runner::silent()?;
        Ok(Study::new(&runner, self, options, Vec::new())?.measure(None)?.into())
    }
}
