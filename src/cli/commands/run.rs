//! A plain run, whole or in shards.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::plain;
use crate::analysis::read_back::ReadBack;
use crate::answer::Answer;
use crate::cli::options::{InputArgs, PlayArgs, drawn_seed, expand};
use crate::cli::output::{Output, OutputWithRows};
use crate::cli::{Context, Status};
use crate::error::{Problem, Result};
use crate::report::RowFormat;
use crate::run::shard::{Shard, ShardNumber};
use crate::run::study::Study;

/// Play a scenario: every metric with its 95% interval, and how each variant differs
#[derive(Args)]
#[command(after_help = "Examples:
  munus run duel.toml
  munus run duel.toml --exact --set duel.order=each_round
  munus run campaign.toml --trials 2000 --out report")]
pub(in crate::cli) struct RunArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    output: OutputWithRows,
    /// Play only part K of N, and print a shard for `munus merge`
    #[arg(long, value_name = "K/N", conflicts_with_all = ["precision", "exact", "out"])]
    shard: Option<ShardNumber>,
}

impl RunArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        if self.shard.is_some() && drawn_seed().is_some() {
            let problem = Problem::new("shards with random seeds cannot be merged");
            return Err(problem.help("give every shard the same `--seed N`").into());
        }
        let scenario = self.input.load(context)?;
        let mut study = Study::new(&context.runner, &scenario, self.play.over(scenario.options()), Vec::new())?;
        study.warn_of_stray_checks();
        if let Some(part) = self.shard {
            context.console.print(&Shard::play(&mut study, part)?.into_text())?;
            return Ok(Status::Done);
        }
        self.output.answer(context, study, RowFormat::Parquet, plain::run)
    }
}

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
        let (lines, survey) = (whole.house_rules.clone(), whole.survey());
        let read_back = lines.map(|lines| ReadBack::new(&lines, survey.kind.wording, Some(&survey)));
        let mut answer = Answer { rules, ..plain::answer(survey, &metrics) };
        if let Some(read_back) = read_back {
            answer = read_back.add_to(answer);
        }
        self.output.open(context)?.deliver(answer)
    }
}
