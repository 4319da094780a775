use clap::Args;

use crate::analysis::readings::readings;
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::OutputWithRows;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::report::RowFormat;
use crate::run::study::Study;

/// Which ambiguities of the games' texts matter, largest effect first
#[derive(Args)]
#[command(after_help = "Example:
  munus readings campaign.toml --metric loser_death_rate")]
pub(in crate::cli) struct ReadingsArgs {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    output: OutputWithRows,
}

impl ReadingsArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let options = self.play.over(scenario.options_for_many());
        let study = Study::without_variants(&context.runner, &scenario, options, Vec::new())?;
        self.output.answer(context, study, RowFormat::None, readings)
    }
}
