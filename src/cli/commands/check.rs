use std::path::PathBuf;

use clap::Args;

use crate::analysis::check::tell::answer;
use crate::analysis::check::{Baseline, Checker};
use crate::answer::verdict::Verdict;
use crate::cli::options::{MethodArgs, Sets, expand};
use crate::cli::output::Output;
use crate::cli::{Context, Status};
use crate::error::{Error, Problem, Result};
use crate::report::JunitFile;
use crate::run::looks::cap;
use crate::run::options::{Effort, RunOptions};
use crate::run::scenario::Scenario;
use crate::run::study::Study;

/// Whether each of a scenario's checks passes, fails or is inconclusive, for CI
#[derive(Args)]
#[command(mut_arg("trials", |arg| arg.help("Give up after this many trials [default: 100 times the kind's default]")))]
#[command(after_help = "Example:
  munus run duel.toml --exact --format json > baseline.json
  munus check duel.toml --baseline baseline.json --junit checks.xml

Exit status: 0 if all pass, 1 if any fails, else 3 if any is inconclusive.")]
pub(in crate::cli) struct CheckArgs {
    /// Scenarios with `[[checks]]`; one without any is only read for mistakes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What `max_change` measures from: the JSON of an earlier run, or a folder with a NAME.json for each NAME.toml
    #[arg(long, value_name = "JSON")]
    baseline: Option<PathBuf>,
    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    sets: Sets,
    #[command(flatten)]
    way: MethodArgs,
    #[command(flatten)]
    output: Output,
}

impl CheckArgs {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let mut errors = Error::default();
        let paths = expand(&self.files);
        let scenarios: Vec<_> = paths.iter().filter_map(|file| errors.keep(self.sets.load(context, file))).collect();
        let mut baselines = Vec::new();
        let checkers =
            scenarios.iter().filter_map(|scenario| errors.keep(self.checker(context, scenario, &mut baselines)));
        let checkers: Vec<Checker> = checkers.flatten().collect();
        let mut checkers = errors.or(checkers)?.into_iter();
        let first = checkers.next().ok_or_else(|| {
            Problem::new("there is nothing to check: no file has `[[checks]]`")
                .help("add one, such as:\n[[checks]]\nmetric = \"win_rate.*\"\nmin = \"45%\"")
        })?;
        let junit = self.junit.as_deref().map(|path| JunitFile::open(path, &context.disk)).transpose()?;
        let outlet = self.output.open(context)?;

        let (answer, checks) = answer(first.decide()?, checkers.map(Checker::decide).collect::<Result<_>>()?);
        outlet.deliver(answer)?;
        if let Some(junit) = junit {
            junit.write(&checks)?;
        }
        Ok(match Verdict::of_all(checks.iter().map(|check| check.verdict)) {
            Verdict::Pass => Status::Done,
            Verdict::Fail => Status::Failed,
            Verdict::Inconclusive => Status::Inconclusive,
        })
    }

    /// Adds the scenario's baseline to those that were read so far.
    fn checker<'a>(
        &self,
        context: &'a Context,
        scenario: &'a Scenario,
        baselines: &mut Vec<Baseline>,
    ) -> Result<Option<Checker<'a>>> {
        let options = self.way.over(RunOptions { effort: Effort::Trials(cap(scenario.kind)), ..scenario.options() });
        let study = Study::new(&context.runner, scenario, options, Vec::new())?;
        let checks = &scenario.loaded.checks;
        if checks.is_empty() {
            context.console.note(&format!("{} has no checks", scenario.file()));
            return Ok(None);
        }
        // A scenario without `max_change` needs no baseline. A file that is named for it alone must still be its own.
        let measures_change = checks.iter().any(|check| check.max_change.is_some());
        let is_its_own = |path: &PathBuf| path.is_file() && self.files == [PathBuf::from(scenario.file())];
        let baseline = self.baseline.as_ref().filter(|path| measures_change || is_its_own(path));
        let Some(path) = baseline else { return Checker::new(study, None).map(Some) };
        let baseline = Baseline::read(path, scenario)?;
        baseline.check_apart(baselines)?;
        Checker::new(study, Some(baselines.push_mut(baseline))).map(Some)
    }
}
