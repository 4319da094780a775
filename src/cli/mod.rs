//! The command line. Each of the `commands` is built from the groups of `options` and `output`.

mod commands;
mod console;
mod context;
mod machine;
mod options;
mod output;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgAction, CommandFactory, Parser};
use commands::Command;
use console::Console;
use context::{Context, Status};
use machine::MachineOptions;

use crate::error::Result;
use crate::report;
use crate::run::runner::STACK;

const AFTER_HELP: &str = "\
Start here:
  munus new duel > duel.toml
  munus run duel.toml --out report

Exit status: 0 done, 1 a check failed or a target cannot be met, 2 bad input, 3 a check is inconclusive.";

/// A balance simulator for three Roman tabletop games: see what a house rule does before you play it
#[derive(Parser)]
#[command(name = "munus", bin_name = "munus", version, after_help = AFTER_HELP, max_term_width = 110)]
#[command(disable_help_flag = true)]
struct Cli {
    /// Print help
    #[arg(short, long, global = true, action = ArgAction::HelpShort, display_order = 99)]
    help: Option<bool>,
    /// Make every warning an error, and write nothing
    #[arg(long, global = true, display_order = 98)]
    strict: bool,
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: MachineOptions,
}

/// Runs the `munus` program on the arguments of this process.
pub fn command_line() -> ExitCode {
    let Cli { command, machine, strict, .. } = Cli::parse();
    report::on_interrupt();
    let console = Console::new(machine.quiet, strict);
    let status = execute(command, &machine, &console).unwrap_or_else(|error| {
        console.fail(&error);
        Status::Refused
    });
    ExitCode::from(status as u8)
}

fn execute(command: Command, machine: &MachineOptions, console: &Console) -> Result<Status> {
    let runner = machine.runner(console)?;
    let context = Context { runner, disk: Arc::default(), console: console.clone(), grammar: Cli::command };
    // This thread plays too, and some systems give it little stack.
    stacker::maybe_grow(STACK / 2, STACK, || command.execute(&context))
}
