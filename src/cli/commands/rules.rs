use std::path::{Path, PathBuf};

use clap::Args;

use crate::analysis::read_back::ReadBack;
use crate::cli::options::Sets;
use crate::cli::{Context, Status};
use crate::error::{Problem, Result};
use crate::games::RULE_BOOK;
use crate::report::{self, Format};
use crate::rules::listing::list;
use crate::run::study::Study;

/// Your rules in plain words, then all in force, each marked text, ruling or house rule
#[derive(Args)]
#[command(after_help = "Examples:
  munus rules mercy
  munus rules duel.toml
  munus rules duel.toml duel.endings")]
pub(in crate::cli) struct RulesArgs {
    /// A scenario; without one, the whole rule book
    file: Option<PathBuf>,
    /// One table or rule, such as mercy or duel.attack_rate; it shows what each rule means, and why it is so
    path: Option<String>,
    #[command(flatten)]
    sets: Sets,
    /// The form of standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Show every rule's meaning and every ruling's reason
    #[arg(long)]
    all: bool,
}

impl RulesArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let (file, path) = match (self.file, self.path) {
            (Some(word), None) if !names_a_file(&word) => (None, Some(word.display().to_string())),
            given => given,
        };
        let scenario = file.map(|file| self.sets.load(context, &file)).transpose()?;
        let study = match &scenario {
            // A misspelt key would otherwise be listed as a house rule in force.
            Some(scenario) => Some(Study::new(&context.runner, scenario, scenario.options(), Vec::new())?),
            None if self.sets.set.is_empty() => None,
            None => return Err(Problem::new("`--set` needs a scenario to change").help("name a FILE").into()),
        };
        let rules = list(&RULE_BOOK, scenario.as_ref().map(|scenario| &scenario.loaded), path.as_deref())?;
        let explained = self.all || path.is_some();
        let mut told = match study {
            Some(mut study) if !matches!(self.format, Format::Csv) => ReadBack::unplayed(&mut study, explained)?.rules,
            _ => Vec::new(),
        };
        told.retain(|told| path.is_none() || rules.iter().any(|rule| told.tells_of(rule)));
        context.console.print(&report::rule_list(&rules, &told, &context.warnings()?, self.format, explained))?;
        Ok(Status::Done)
    }
}

fn names_a_file(word: &Path) -> bool {
    word.is_file()
        || word.join("campaign.toml").is_file()
        || word.extension().is_some_and(|ending| ending == "toml")
        || word.components().count() > 1
}
