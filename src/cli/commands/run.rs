use clap::Args;

use crate::analysis::plain;
use crate::answer::Answer;
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::OutputWithRows;
use crate::cli::{Context, Status};
use crate::error::{Problem, Result};
use crate::report::RowFormat;
use crate::run::shard::{Part, Shard};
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
    shard: Option<Part>,
}

impl RunArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        if self.shard.is_some() && self.play.is_random() {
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
        self.output.answer(context, study, RowFormat::Parquet, |study, sink| {
            let survey = study.measure(sink)?;
            Ok(Answer { rules: study.rules(), ..plain::answer(survey, &study.options.metrics) })
        })
    }
}
