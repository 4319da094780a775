use clap::Args;

use crate::analysis::tune::{samples, tune};
use crate::analysis::vary::Vary;
use crate::cli::options::{InputArgs, MethodArgs};
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::run::study::Study;

/// The smallest change that meets some targets, as TOML to paste
#[derive(Args)]
#[command(after_help = "Examples:
  munus tune duel.toml --target attacks=12 --vary fighter.health=10..60
  munus tune duel.toml --target win_rate.bandit=45%..55%")]
pub(in crate::cli) struct TuneArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Where a metric should lie: 19% allows a point either way, another number 5% of itself; or 45%..55%
    #[arg(long, required = true, value_name = "METRIC=VALUE", display_order = 0)]
    target: Vec<String>,
    /// A key that may change, and its values; a `*` in the path stands for many keys [default: every number in play]
    #[arg(long, value_name = "PATH=VALUES", display_order = 1)]
    vary: Vec<String>,
    #[command(flatten)]
    way: MethodArgs,
    #[command(flatten)]
    output: Output,
}

impl TuneArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let varies = Vary::parse_all(&self.vary, &scenario, &*context.runner.observer)?;
        let options = self.way.over(scenario.options());
        let mut study =
            Study::without_variants(&context.runner, &scenario, options, samples(scenario.files(), &varies)?)?;
        let outlet = self.output.open(context)?;
        let (answer, met) = tune(&mut study, &self.target, &varies)?;
        outlet.deliver(answer)?;
        Ok(if met { Status::Done } else { Status::Failed })
    }
}
