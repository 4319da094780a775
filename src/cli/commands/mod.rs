//! The commands. Each is a variant of `Command` and an arm of `execute`, and keeps any longer code in a file here.

mod breakdown;
mod card;
mod check;
mod compare;
mod fit;
mod mercy;
mod odds;
mod record;
mod replay;
mod rules;
mod run;
mod strategy;
mod tune;
mod variations;

use clap::Subcommand;
use clap_complete::Shell;

use super::{Context, Status};
use crate::analysis::bench::bench;
use crate::error::Result;
use crate::games::{KINDS, RULE_BOOK};
use crate::report::{self, Format};
use crate::rules::schema::schema;

/// A command, with its arguments.
#[derive(Subcommand)]
pub(super) enum Command {
    Run(run::RunArgs),
    Compare(compare::CompareArgs),
    Breakdown(breakdown::BreakdownArgs),
    Sweep(variations::SweepArgs),
    Sensitivity(variations::SensitivityArgs),
    Readings(variations::ReadingsArgs),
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
    /// Print a short, commented scenario that runs as it is
    #[command(after_help = "Example:
  munus new duel > duel.toml")]
    New {
        #[arg(help = format!("One of: {}", KINDS.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")))]
        kind: String,
    },
    Merge(run::MergeArgs),
    /// Speed on a fixed workload, and a signature of its results
    #[command(after_help = "Example:
  munus bench --threads 1 --format json > bench.json")]
    Bench {
        /// Time the workload this many times
        #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..=1000))]
        rounds: u16,
        /// The form of standard output
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: Format,
    },
    /// Print a JSON Schema of scenario files, for editors
    #[command(after_help = "Example:
  munus schema > munus.schema.json")]
    Schema,
    /// Print completions for a shell
    #[command(after_help = "Example:
  munus completions bash > munus.bash")]
    Completions {
        /// The shell that is to load them
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

impl Command {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let print = |text: &str| context.console.print(text).map(|()| Status::Done);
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
            Self::New { kind } => print(&RULE_BOOK.kind(&kind)?.first_scenario()),
            Self::Merge(command) => command.execute(context),
            Self::Bench { rounds, format } => print(&report::timings(&bench(&context.runner, rounds.into())?, format)),
            Self::Schema => print(&format!("{:#}\n", schema(&RULE_BOOK))),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut (context.grammar)(), "munus", &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }
}
