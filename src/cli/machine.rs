//! The options that change how munus works, but never what it finds.

use std::sync::Arc;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::console::Console;
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::run::runner::Runner;

const ENGINE_VARIABLE: &str = "MUNUS_ENGINE";

// The global options that change how munus works, but never what it finds.
#[derive(Args)]
#[command(next_help_heading = "This machine", next_display_order = 100)]
pub(super) struct MachineOptions {
    /// Play on this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Force a narrower vector width; the results are the same [env: MUNUS_ENGINE]
    #[arg(long, global = true, ignore_case = true)]
    engine: Option<Engine>,
    /// Show no progress and no warnings; JSON, Markdown and the page still hold the warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl MachineOptions {
    pub fn runner(&self, console: &Console) -> Result<Runner> {
        Runner::new(self.threads.map(usize::from), self.engine()?, Arc::new(console.clone()))
    }

    fn engine(&self) -> Result<Option<Engine>, Problem> {
        let variable = std::env::var(ENGINE_VARIABLE).ok().filter(|name| !name.is_empty());
        let Some(name) = self.engine.map(|engine| engine.name().to_owned()).or(variable) else { return Ok(None) };
        let available = Engine::available();
        let engine = available.iter().copied().find(|engine| engine.name().eq_ignore_ascii_case(&name));
        engine.map(Some).ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|engine| engine.name()).collect();
            Problem::new(format!("this CPU has no engine `{name}`"))
                .help(format!("give `--engine` or {ENGINE_VARIABLE} one of: {}", names.join(", ")))
        })
    }
}

impl ValueEnum for Engine {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Scalar, Self::Baseline, Self::Avx2, Self::Avx512]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
