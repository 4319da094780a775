use clap::Args;

use crate::analysis::bench::bench;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::report::{self, Format};

/// Speed on a fixed workload, and a signature of its results
#[derive(Args)]
#[command(after_help = "Example:
  munus bench --threads 1 --format json > bench.json")]
pub(in crate::cli) struct BenchArgs {
    /// Time the workload this many times
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: u16,
    /// The form of standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

impl BenchArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let bench = bench(&context.runner, self.rounds.into())?;
        context.console.print(&report::timings(&bench, self.format))?;
        Ok(Status::Done)
    }
}
