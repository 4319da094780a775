use clap::Args;

use crate::analysis::breakdown::breakdown;
use crate::cli::context::{Context, Status};
use crate::cli::options::{InputArgs, SamplingArgs};
use crate::cli::output::Output;
use crate::error::Result;
use crate::run::study::Study;

/// The outcomes by group: a campaign's wins, deaths and survival, or how any other kind's trials fall
#[derive(Args)]
#[command(after_help = "Examples:
  munus breakdown campaign.toml --by type
  munus breakdown campaign.toml --by '(skill - foe.skill) / 10'
  munus breakdown duel.toml --by ending")]
pub(in crate::cli) struct BreakdownArgs {
    #[command(flatten)]
    input: InputArgs,
    /// For a campaign: type, class, stable, origin, rank, game, or a formula of a man and his foe. Else a column of the rows
    #[arg(long, value_name = "KEY", allow_hyphen_values = true, display_order = 0)]
    by: String,
    #[command(flatten)]
    dice: SamplingArgs,
    #[command(flatten)]
    output: Output,
}

impl BreakdownArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let study = Study::new(&context.runner, &scenario, self.dice.over(scenario.options()), Vec::new())?;
        self.output.open(context)?.deliver(breakdown(&study, self.by.trim())?)
    }
}
