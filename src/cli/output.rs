//! Where an answer goes: to standard output in some format, and with `--out` to a folder.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Context, Status};
use crate::answer::Answer;
use crate::error::{Problem, Result};
use crate::report::{self, Format, OutFolder, RowFormat};
use crate::run::options::Effort;
use crate::run::sink::Sink;
use crate::run::study::Study;

// The options that say where an answer goes, and in what form: `--format`, `--all` and `--out`.
#[derive(Args)]
pub(super) struct Output {
    /// The form of standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Show every figure, not just what fits a screen
    #[arg(long)]
    all: bool,
    /// Also write a report page, charts and summaries to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Output {
    /// Whether every metric is written out, as it is for programs.
    pub fn lists_metrics(&self) -> bool {
        self.out.is_some() || matches!(self.format, Format::Json | Format::Csv)
    }

    pub fn folder(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    pub fn print(&self, context: &Context, answer: &Answer) -> Result<()> {
        context.console.print(&report::render(answer, self.format, self.all))
    }

    /// Call it before the work, so that a folder that cannot be written shows at once.
    pub fn open<'a>(&'a self, context: &'a Context) -> Result<Outlet<'a>> {
        let folder = self.out.as_deref().map(|path| OutFolder::open(path, context.disk.clone())).transpose()?;
        Ok(Outlet { output: self, context, folder })
    }
}

/// Where an answer goes, opened before the work so that a bad path fails at once.
pub(super) struct Outlet<'a> {
    output: &'a Output,
    context: &'a Context,
    folder: Option<OutFolder>,
}

impl Outlet<'_> {
    pub fn deliver(self, mut answer: Answer) -> Result<Status> {
        let context = self.context;
        answer.warnings = context.warnings()?;
        self.output.print(context, &answer)?;
        if let Some(folder) = self.folder {
            let page = folder.finish(&answer, &command())?;
            context.console.note(&format!("The report is {}", page.display()));
        }
        Ok(Status::Done)
    }
}

/// The output of a command that can also write a row for each trial.
#[derive(Args)]
pub(super) struct OutputWithRows {
    #[command(flatten)]
    output: Output,
    /// How --out writes a row for each trial [default: parquet for a sampled `run`, else none]
    #[arg(long, value_enum, value_name = "FORMAT", requires = "out", ignore_case = true)]
    rows: Option<RowFormat>,
}

impl OutputWithRows {
    /// Delivers what `ask` makes of a study. Unless the user says otherwise, rows are written as `usual`.
    pub fn answer(
        &self,
        context: &Context,
        mut study: Study,
        usual: RowFormat,
        ask: impl FnOnce(&mut Study, Option<&mut (dyn Sink + '_)>) -> Result<Answer>,
    ) -> Result<Status> {
        let rows = match (study.options.effort, self.rows) {
            (Effort::Exact, Some(RowFormat::Parquet | RowFormat::Csv)) => {
                let problem = Problem::new("`--exact` plays no trials, so there are no rows to write");
                return Err(problem.help("leave out `--rows` or `--exact`").into());
            }
            (Effort::Exact, _) => RowFormat::None,
            (_, rows) => rows.unwrap_or(usual),
        };
        let mut outlet = self.output.open(context)?;
        let answer = ask(&mut study, outlet.folder.as_mut().and_then(|folder| folder.sink(rows)))?;
        outlet.deliver(answer)
    }
}

/// The command that repeats this one: as it was typed, but with the seed that `random` came to.
fn command() -> Vec<String> {
    let seed = super::options::drawn_seed().unwrap_or_default();
    let mut words = vec!["munus".to_owned()];
    for word in std::env::args_os().skip(1) {
        words.push(match word.to_string_lossy().as_ref() {
            "random" if words.last().is_some_and(|flag| flag == "--seed") => seed.to_string(),
            "--seed=random" => format!("--seed={seed}"),
            word => word.to_owned(),
        });
    }
    words
}
