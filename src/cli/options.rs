//! The options that several commands share: what to load, and how long to play it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use rand::TryRng;

use super::context::Context;
use crate::campaign_book::record;
use crate::error::{Problem, Result};
use crate::games::campaign;
use crate::rules;
use crate::run::options::{Effort, RunOptions};
use crate::run::scenario::Scenario;

/// One scenario file, and changes to it.
#[derive(Args)]
pub(super) struct InputArgs {
    /// The scenario; `munus new KIND` writes one. A campaign's book may be given by its folder
    pub file: PathBuf,
    #[command(flatten)]
    sets: Sets,
}

impl InputArgs {
    pub fn load(&self, context: &Context) -> Result<Scenario> {
        self.sets.load(context, &self.file)
    }

    /// For a command that holds the lock of the book itself.
    pub fn load_locked(&self, context: &Context, file: &Path) -> Result<Scenario> {
        Scenario::load_with(context.disk.clone(), file, &self.sets.set)
    }

    /// For a command that takes no other kind.
    pub fn load_campaign(&self, context: &Context, command: &str) -> Result<Scenario> {
        let scenario = self.load(context)?;
        let kind = scenario.kind.name();
        if kind == campaign::KIND.name() {
            return Ok(scenario);
        }
        let problem = Problem::new(format!("`{command}` needs a campaign, and `{}` is a {kind}", scenario.file()));
        let help = "give a campaign with a `campaign.roster`; for fighters of your own, `munus run` a tournament";
        Err(problem.help(help).into())
    }
}

// The `--set` options, which change rules from the command line.
#[derive(Args)]
pub(super) struct Sets {
    /// Change a rule for the base and every variant, as in mercy.threshold=6
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

impl Sets {
    pub fn load(&self, context: &Context, file: &Path) -> Result<Scenario> {
        let (file, _lock) = record::open(&*context.disk, file)?;
        Scenario::load_with(context.disk.clone(), &file, &self.set)
    }
}

/// With `*` and `?` expanded, which the shells of Windows leave to the program. What matches nothing stays as it is.
pub(super) fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let expand = |path: &PathBuf| {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists());
        let matches = pattern.and_then(|pattern| glob::glob(&pattern.replace('[', "[[]")).ok());
        let matches: Vec<PathBuf> = matches.into_iter().flatten().flatten().collect();
        if matches.is_empty() { vec![path.clone()] } else { matches }
    };
    paths.iter().flat_map(expand).collect()
}

// The options for sampling: `--trials` and `--seed`.
/// Which dice are rolled, and how many.
#[derive(Args)]
pub(super) struct SamplingArgs {
    /// How many trials, as in 50000, 50_000 or 5e4
    #[arg(long, value_name = "N", value_parser = trials, allow_negative_numbers = true)]
    pub trials: Option<u64>,
    /// The seed of the dice, or `random` [default: the file's, or 1]
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
}

impl SamplingArgs {
    /// The file's plan, with what these options say instead.
    pub fn over(&self, options: RunOptions) -> RunOptions {
        let seed = self.seed.unwrap_or(options.seed);
        let names_trials = options.names_trials || self.trials.is_some();
        RunOptions { seed, effort: self.trials.map_or(options.effort, Effort::Trials), names_trials, ..options }
    }
}

// The options that choose the method: those for sampling, or `--exact`.
/// Sampling or solving.
#[derive(Args)]
pub(super) struct MethodArgs {
    #[command(flatten)]
    pub dice: SamplingArgs,
    /// Solve exactly instead of sampling; not for campaigns
    #[arg(long, conflicts_with = "trials")]
    pub exact: bool,
}

impl MethodArgs {
    pub fn over(&self, options: RunOptions) -> RunOptions {
        let options = self.dice.over(options);
        if self.exact { RunOptions { effort: Effort::Exact, ..options } } else { options }
    }
}

// The full set of options for a run: `--metric`, `--precision`, `--trials`, `--seed` and `--exact`.
/// What to measure, and how sharply.
#[derive(Args)]
pub(super) struct PlayArgs {
    /// Report only this metric, or all that match a pattern such as 'win_rate.*'
    #[arg(long, value_name = "METRIC")]
    metric: Vec<String>,
    #[command(flatten)]
    way: MethodArgs,
    /// Sample until each --metric, or else each headline share, is known to ± this much, as in 0.002 or 0.2%
    #[arg(long, value_name = "HALF_WIDTH", value_parser = precision, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["trials", "exact"])]
    precision: Option<f64>,
}

impl PlayArgs {
    pub fn over(&self, options: RunOptions) -> RunOptions {
        let options = self.way.over(options);
        let metrics = self.metric.iter().map(|pattern| pattern.trim().to_owned()).collect();
        RunOptions { effort: self.precision.map_or(options.effort, Effort::Precision), metrics, ..options }
    }
}

/// A problem as clap shows it, after the option's name.
fn complaint(problem: Problem) -> String {
    [Some(problem.cause), problem.help].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

pub(super) fn trials(text: &str) -> Result<u64, String> {
    rules::parse_trials(text).map_err(complaint)
}

fn precision(text: &str) -> Result<f64, String> {
    rules::parse_precision(text).map_err(complaint)
}

/// What `--seed random` came to. An answer's own seed may be another, as that of a confirmation is.
static DRAWN: OnceLock<u32> = OnceLock::new();

pub(super) fn drawn_seed() -> Option<u32> {
    DRAWN.get().copied()
}

fn seed(text: &str) -> Result<u64, String> {
    if text != "random" {
        return rules::parse_seed(text).map_err(complaint);
    }
    let number = random_seed()?;
    Ok(u64::from(*DRAWN.get_or_init(|| number)))
}

/// Short enough to type again, and for any reader of JSON to hold.
pub(super) fn random_seed() -> Result<u32, String> {
    rand::rngs::SysRng.try_next_u32().map_err(|error| error.to_string())
}
