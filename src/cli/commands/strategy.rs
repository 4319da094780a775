use clap::Args;

use crate::analysis::strategy::strategy;
use crate::cli::options::{InputArgs, MethodArgs};
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::run::study::Study;

/// What a clever player would do, and whether that breaks the rules
#[derive(Args)]
#[command(after_help = "Examples:
  munus strategy duel.toml
  munus strategy campaign.toml --for capua")]
pub(in crate::cli) struct StrategyArgs {
    #[command(flatten)]
    input: InputArgs,
    /// The fighter, army, side or stable to play for [default: the first]
    #[arg(long = "for", value_name = "NAME", display_order = 0)]
    player: Option<String>,
    #[command(flatten)]
    way: MethodArgs,
    #[command(flatten)]
    output: Output,
}

impl StrategyArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let options = self.way.over(scenario.options());
        let mut study = Study::without_variants(&context.runner, &scenario, options, Vec::new())?;
        self.output.open(context)?.deliver(strategy(&mut study, self.player.as_deref())?)
    }
}
