use std::path::PathBuf;

use clap::Args;

use crate::analysis::compare::{compare, each, variants};
use crate::campaign_book::record;
use crate::cli::options::{InputArgs, PlayArgs};
use crate::cli::output::OutputWithRows;
use crate::cli::{Context, Status};
use crate::error::Result;
use crate::report::RowFormat;
use crate::run::study::Study;

/// What a change does, whether that is real, and whether a table would notice
#[derive(Args)]
#[command(after_help = "Examples:
  munus compare duel.toml --with duel.critical_multiplier=3
  munus compare campaign.toml --with mercy.threshold=5 --with mercy.roll=1d8")]
pub(in crate::cli) struct CompareArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Further files, each a variant: played whole if it has or extends a `kind`, else laid over the first
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Refuse a further file that is not a scenario of its own
    #[arg(long, requires = "files", display_order = 1)]
    whole: bool,
    /// Play the scenario without each file that it extends, and without each pair of them
    #[arg(long, conflicts_with_all = ["files", "with"], display_order = 1)]
    each: bool,
    /// A change to try; all of them together are the variant `with`
    #[arg(long, value_name = "PATH=VALUE", display_order = 0)]
    with: Vec<String>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    output: OutputWithRows,
}

impl CompareArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let options = self.play.over(scenario.options());
        if self.each {
            let rules = each::house_rules(&scenario)?;
            let variants = each::variants(&scenario, &rules)?;
            let mut study = Study::without_variants(&context.runner, &scenario, options, variants)?;
            study.narrow = false;
            return self.output.answer(context, study, RowFormat::None, |it, sink| each::compare(it, &rules, sink));
        }
        let files = self.files.iter().map(|file| Ok(record::open(&*context.disk, file)?.0));
        let variants = variants(&scenario, &files.collect::<Result<Vec<_>>>()?, self.whole, &self.with)?;
        Study::check_wholes(&context.runner, &variants)?;
        let scenario = scenario.knowing(&variants);
        let study = Study::new(&context.runner, &scenario, options, variants)?;
        self.output.answer(context, study, RowFormat::None, |study, sink| compare(study, &self.with, sink))
    }
}
