use clap::Args;

use crate::analysis::odds;
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::games::KINDS;
use crate::run::scenario::Scenario;

/// The exact odds of a formula, with a histogram
#[derive(Args)]
#[command(after_help = "Examples:
  munus odds 4d6kh3
  munus odds 'successes(6d6 >= 5)'
  munus odds '1d10 + 12 > 1d10 + 10'
  munus odds 'max(0, 2 * gladius - 3)' --metric at_least.12")]
pub(in crate::cli) struct OddsArgs {
    /// Dice and numbers, in quotes; it may roll the rule book's weapons and tables
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// The rest of a formula that was typed without quotes
    #[arg(hide = true, allow_negative_numbers = true)]
    rest: Vec<String>,
    /// Report only `mean`, `p.VALUE` or `at_least.VALUE`, or all that match a pattern such as 'p.*'
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    #[command(flatten)]
    output: Output,
}

impl OddsArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let outlet = self.output.open(context)?;
        // Every kind has the whole rule book beneath it, so any will do.
        let book = Scenario::of_rule_book(context.disk.clone(), KINDS[0], &[])?;
        let formula = [vec![self.formula], self.rest].concat().join(" ");
        outlet.deliver(odds::answer(&formula, &book.loaded.base, &self.metric, self.output.lists_metrics())?)
    }
}
