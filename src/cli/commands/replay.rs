use clap::Args;

use crate::analysis::replay::{replay, variant};
use crate::cli::options::{InputArgs, SamplingArgs};
use crate::cli::{Context, Status};
use crate::error::{Error, Result};
use crate::report::{self, Format};
use crate::run::scenario::Variant;
use crate::run::study::Study;

/// A story of more beats than this is long.
const LONG: usize = 200;

/// One trial told roll by roll, just as `run` counted it
#[derive(Args)]
#[command(mut_arg("trials", |arg| arg.help("How many trials --find searches [default: as many as `run` plays]")))]
#[command(after_help = "Examples:
  munus replay duel.toml --trial 7
  munus replay duel.toml --find \"ending == 'killed' and attacks >= 9\"
  munus replay campaign.toml --with mercy.threshold=5 --brief")]
pub(in crate::cli) struct ReplayArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Which trial, from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = crate::cli::options::trials, display_order = 0)]
    trial: u64,
    /// The first trial whose columns make this formula hold; with a variant, the variant's columns
    #[arg(long, value_name = "FORMULA", conflicts_with = "trial", allow_hyphen_values = true, display_order = 1)]
    find: Option<String>,
    /// Tell it beside the base: a variant of the file, a reading, a further file, or PATH=VALUE as `sweep` names them
    #[arg(long, value_name = "NAME", display_order = 2)]
    variant: Option<String>,
    /// A change to tell beside the base; all of them together are one variant
    #[arg(long, value_name = "PATH=VALUE", conflicts_with = "variant", display_order = 3)]
    with: Vec<String>,
    /// Tell only how each bout or test ends, without the rolls
    #[arg(long, display_order = 4)]
    brief: bool,
    #[command(flatten)]
    dice: SamplingArgs,
    /// The form of standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

impl ReplayArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let scenario = self.input.load(context)?;
        let variant = match &self.variant {
            Some(name) => Some(variant(&scenario, name)?),
            None if self.with.is_empty() => None,
            None => Some(Variant::setting(scenario.files(), "--with", &self.with)?),
        };
        let unchecked: Vec<_> = variant.iter().filter(|variant| !scenario.names(&variant.name)).cloned().collect();
        Study::check_wholes(&context.runner, &unchecked)?;
        let scenario = scenario.knowing(&unchecked);
        let study = Study::new(&context.runner, &scenario, self.dice.over(scenario.options()), unchecked)?;
        let replay = replay(&study, variant, self.trial, self.find.as_deref(), self.brief)?;
        let warnings = context.warnings()?;
        context.console.stream(|out| report::story(out, &replay, &warnings, self.format))?;
        if !self.brief && matches!(self.format, Format::Text) && replay.base.length() > LONG {
            context.console.note("Add --brief for a shorter story.");
        }

        let mut faults = Error::default();
        for fault in replay.tellings().filter_map(|telling| telling.fault().cloned()) {
            faults.add(fault);
        }
        faults.or(Status::Done)
    }
}
