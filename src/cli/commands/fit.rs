use std::path::PathBuf;

use clap::Args;

use crate::analysis::tune::samples;
use crate::analysis::vary::Vary;
use crate::campaign_book::History;
use crate::campaign_book::fit::{candidates, fit};
use crate::cli::context::{Context, Status};
use crate::cli::options::{InputArgs, SamplingArgs};
use crate::cli::output::Output;
use crate::error::Result;
use crate::run::study::Study;

/// Set a campaign's history beside what its rules expect, and fit their numbers to it
#[derive(Args)]
#[command(mut_arg("trials", |arg| arg.help("How often to play each bout again for what is expected, from 1000 to 1e6 [default: 4096]")))]
#[command(after_help = "Examples:
  munus fit after-3/campaign.toml after-3/history.csv
  munus fit after-3/campaign.toml after-3/history.csv --vary mercy.threshold=2..9")]
pub(in crate::cli) struct FitArgs {
    #[command(flatten)]
    input: InputArgs,
    /// The history.csv that `munus record` keeps
    history: PathBuf,
    /// A key to fit, and the values to try
    #[arg(long, value_name = "PATH=VALUES", display_order = 0)]
    vary: Vec<String>,
    #[command(flatten)]
    dice: SamplingArgs,
    #[command(flatten)]
    output: Output,
}

impl FitArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load_campaign(context, "fit")?;
        let history = History::read(scenario.files(), &self.history)?;
        let varies = Vary::parse_all(&self.vary, &scenario, &*context.runner.observer)?;
        let candidates = candidates(scenario.files(), &varies)?;
        let (options, samples) = (self.dice.over(scenario.options()), samples(scenario.files(), &varies)?);
        let mut study = Study::without_variants(&context.runner, &scenario, options, samples)?;
        study.replace_variants([]);
        self.output.open(context)?.deliver(fit(&study, &history, self.dice.trials, &varies, &candidates)?)
    }
}
