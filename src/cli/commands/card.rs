use clap::Args;

use crate::campaign_book::card::{card, scenario};
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::run::study::Study;

/// Tonight's programme and a sheet to fill in, with the odds of every pairing
#[derive(Args)]
#[command(mut_arg("exact", |arg| arg.hide(true)))]
#[command(mut_arg("trials", |arg| arg.help("How many bouts of each pairing [default: 100000, or fewer for a large roster]")))]
#[command(mut_arg("metric", |arg| arg.help("Only the pairings with a metric that matches, as in 'matchup.Flamma.*'")))]
#[command(after_help = "Examples:
  munus card campaign.toml --set campaign.roster=table.csv
  munus card campaign.toml --set campaign.roster=table.csv --absent Ravenna --out tonight")]
pub(in crate::cli) struct CardArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Stables or men who are not there tonight, with commas between them
    #[arg(long, value_name = "NAMES")]
    absent: Vec<String>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    output: Output,
}

impl CardArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = scenario(self.input.load_campaign(context, "card")?);
        let mut study =
            Study::without_variants(&context.runner, &scenario, self.play.over(scenario.options()), Vec::new())?;
        self.output.open(context)?.deliver(card(&mut study, &self.absent)?)
    }
}
