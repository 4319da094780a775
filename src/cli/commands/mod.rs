//! The commands. A new one is a file here, a variant of `Command` and a line of `execute`.

mod bench;
mod breakdown;
mod card;
mod check;
mod compare;
mod fit;
mod mercy;
mod merge;
mod odds;
mod readings;
mod record;
mod replay;
mod rules;
mod run;
mod sensitivity;
mod setup;
mod strategy;
mod sweep;
mod tune;

use clap::Subcommand;

use super::{Context, Status};
use crate::error::Result;

/// A command, with its arguments.
#[derive(Subcommand)]
pub(super) enum Command {
    Run(run::RunArgs),
    Compare(compare::CompareArgs),
    Breakdown(breakdown::BreakdownArgs),
    Sweep(sweep::SweepArgs),
    Sensitivity(sensitivity::SensitivityArgs),
    Readings(readings::ReadingsArgs),
    Tune(tune::TuneArgs),
    Strategy(strategy::StrategyArgs),
    Check(check::CheckArgs),
    Replay(replay::ReplayArgs),
    Mercy(mercy::MercyArgs),
    Card(card::CardArgs),
    Record(record::RecordArgs),
    Fit(fit::FitArgs),
    Odds(odds::OddsArgs),
    Rules(rules::RulesArgs),
    New(setup::NewArgs),
    Merge(merge::MergeArgs),
    Bench(bench::BenchArgs),
    Schema(setup::SchemaArgs),
    Completions(setup::CompletionsArgs),
}

impl Command {
    pub fn execute(self, context: &Context) -> Result<Status> {
        match self {
            Self::Run(command) => command.execute(context),
            Self::Compare(command) => command.execute(context),
            Self::Breakdown(command) => command.execute(context),
            Self::Sweep(command) => command.execute(context),
            Self::Sensitivity(command) => command.execute(context),
            Self::Readings(command) => command.execute(context),
            Self::Tune(command) => command.execute(context),
            Self::Strategy(command) => command.execute(context),
            Self::Check(command) => command.execute(context),
            Self::Replay(command) => command.execute(context),
            Self::Mercy(command) => command.execute(context),
            Self::Card(command) => command.execute(context),
            Self::Record(command) => command.execute(context),
            Self::Fit(command) => command.execute(context),
            Self::Odds(command) => command.execute(context),
            Self::Rules(command) => command.execute(context),
            Self::New(command) => command.execute(context),
            Self::Merge(command) => command.execute(context),
            Self::Bench(command) => command.execute(context),
            Self::Schema(command) => command.execute(context),
            Self::Completions(command) => command.execute(context),
        }
    }
}
