use std::path::PathBuf;

use clap::Args;

use crate::analysis::plain;
use crate::answer::Answer;
use crate::cli::options::expand;
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::run::shard::Shard;

/// Put together a run that was split with --shard
#[derive(Args)]
#[command(after_help = "Example:
  munus run duel.toml --shard 1/2 > 1.shard
  munus run duel.toml --shard 2/2 > 2.shard
  munus merge 1.shard 2.shard")]
pub(in crate::cli) struct MergeArgs {
    /// Every shard of the run, in any order
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// Report only this metric, or all that match a pattern [default: as the run asked]
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    #[command(flatten)]
    output: Output,
}

impl MergeArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let shards = expand(&self.shards);
        let whole = Shard::merge(&*context.disk, &shards[0], &shards[1..])?;
        whole.warn(&context.console);
        let (metrics, rules) = (whole.metrics(self.metric)?, whole.rules.clone());
        let answer = Answer { rules, ..plain::answer(whole.survey(), &metrics) };
        self.output.open(context)?.deliver(&answer)
    }
}
