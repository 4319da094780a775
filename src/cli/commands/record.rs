use std::path::PathBuf;

use clap::Args;

use crate::campaign_book::StopAt;
use crate::campaign_book::record::{check_free, record};
use crate::cli::context::{Context, Status};
use crate::cli::options::{InputArgs, SamplingArgs};
use crate::cli::output::Output;
use crate::error::Result;
use crate::run::options::{Effort, RunOptions};
use crate::run::study::Study;

/// The campaigns that are played for the chances from here.
const USUAL_TRIALS: u64 = 4000;

/// Settle an evening's real bouts, and write the campaign's next book
#[derive(Args)]
#[command(mut_arg("out", |arg| arg.required(true).help("A new folder for the book")))]
#[command(mut_arg("trials", |arg| arg.help("How many campaigns to play for the chances from here [default: 4000]")))]
#[command(after_help = "Examples:
  munus record table.toml tonight/results.csv --out after-1
  munus record after-1/campaign.toml tonight-2/results.csv --out after-2")]
pub(in crate::cli) struct RecordArgs {
    #[command(flatten)]
    input: InputArgs,
    /// The results, as `munus card --out` lays them out: a CSV file or a workbook
    sheet: PathBuf,
    /// Stop before the auction, for a table that rolls the time between games itself
    #[arg(long)]
    bouts_only: bool,
    #[command(flatten)]
    dice: SamplingArgs,
    #[command(flatten)]
    output: Output,
}

impl RecordArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let folder = self.output.folder().expect("clap requires it");
        check_free(&*context.disk, folder)?;
        let scenario = self.input.load_campaign(context, "record")?;
        let options = self.dice.over(RunOptions { effort: Effort::Trials(USUAL_TRIALS), ..scenario.options() });
        let study = Study::without_variants(&context.runner, &scenario, options, Vec::new())?;
        let stop = if self.bouts_only { StopAt::BeforeTheAuction } else { StopAt::BeforeTheNextGames };
        let recorded = record(&study, &self.sheet, stop)?;
        context.warnings()?;
        self.output.open(context)?.deliver(recorded.answer(folder)?)
    }
}
