//! The commands that play many variants of their own making, in place of the file's.

use clap::Args;

use crate::analysis::readings::readings;
use crate::analysis::sensitivity::sensitivity;
use crate::analysis::sweep::{sweep, variants};
use crate::analysis::vary::Vary;
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::OutputWithRows;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::report::RowFormat;
use crate::run::study::Study;

/// A metric over a range or a grid of values
#[derive(Args)]
#[command(after_help = "Examples:
  munus sweep duel.toml --vary fighter.health=20..40:5 --metric attacks
  munus sweep mercy.toml --vary mercy.threshold=5..9 --vary mercy.roll=1d6,1d8")]
pub(in crate::cli) struct SweepArgs {
    #[command(flatten)]
    input: InputArgs,
    /// A key and its values: 5..9, 20..80:10, 1d4..1d12, a list such as sica,spear, or * for every name
    #[arg(long, required = true, value_name = "PATH=VALUES", display_order = 0)]
    vary: Vec<String>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    output: OutputWithRows,
}

impl SweepArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let axes = Vary::parse_all(&self.vary, &scenario, &*context.runner.observer)?;
        let variants = variants(scenario.files(), &axes)?;
        let scenario = scenario.knowing(&variants);
        let study = Study::without_variants(&context.runner, &scenario, self.play.over(scenario.options()), variants)?;
        self.output.answer(context, study, RowFormat::None, |study, sink| sweep(study, &axes, sink))
    }
}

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
