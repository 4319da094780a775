//! The commands that print a file to start from.

use clap::Args;
use clap_complete::Shell;

use crate::cli::{Context, Status};
use crate::error::Result;
use crate::games::{KINDS, RULE_BOOK};
use crate::rules::schema;

/// Print a short, commented scenario that runs as it is
#[derive(Args)]
#[command(after_help = "Example:
  munus new duel > duel.toml")]
pub(in crate::cli) struct NewArgs {
    #[arg(help = format!("One of: {}", KINDS.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")))]
    kind: String,
}

impl NewArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        context.console.print(&RULE_BOOK.kind(&self.kind)?.first_scenario())?;
        Ok(Status::Done)
    }
}

/// Print a JSON Schema of scenario files, for editors
#[derive(Args)]
#[command(after_help = "Example:
  munus schema > munus.schema.json")]
pub(in crate::cli) struct SchemaArgs {}

impl SchemaArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        context.console.print(&format!("{:#}\n", schema::schema(&RULE_BOOK)))?;
        Ok(Status::Done)
    }
}

/// Print completions for a shell
#[derive(Args)]
#[command(after_help = "Example:
  munus completions bash > munus.bash")]
pub(in crate::cli) struct CompletionsArgs {
    /// The shell that is to load them
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut (context.grammar)(), "munus", &mut script);
        context.console.print(&String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}
