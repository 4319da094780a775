use clap::Args;

use crate::analysis::sensitivity::sensitivity;
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::OutputWithRows;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::report::RowFormat;
use crate::run::study::Study;

/// Which numbers matter, and which rules never come into play
#[derive(Args)]
#[command(after_help = "Example:
  munus sensitivity duel.toml --metric attacks")]
pub(in crate::cli) struct SensitivityArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    play: PlayArgs,
    /// Move each number this many steps down and up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(i64).range(1..=1000))]
    steps: i64,
    #[command(flatten)]
    output: OutputWithRows,
}

impl SensitivityArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let options = self.play.over(scenario.options_for_many());
        let study = Study::without_variants(&context.runner, &scenario, options, Vec::new())?;
        self.output.answer(context, study, RowFormat::None, |study, sink| sensitivity(study, self.steps, sink))
    }
}
