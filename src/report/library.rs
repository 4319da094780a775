//! The report of a run, for another program.

use std::sync::Arc;

use super::private::PrivateFolders;
use super::{charts, data, page, text};
use crate::analysis::plain;
use crate::answer::Answer;
use crate::error::Error;
use crate::run::options::Effort;
use crate::run::runner::{Runner, Warnings};
use crate::run::scenario::Scenario;
use crate::run::study::Study;

/// What `munus run` says of a scenario, in each of its forms.
#[derive(Debug)]
pub struct Report {
    answer: Answer,
    /// The command that repeats the run.
    command: Vec<String>,
}

impl Scenario {
    /// Samples the base and every variant, as `munus run` does, on the calling thread alone.
    pub fn report(&self) -> Result<Report, Error> {
        let runner = Runner::new(Some(1), None, Arc::new(Warnings::default()))?;
        let mut study = Study::new(&runner, self, self.options(), Vec::new())?;
        study.warn_of_stray_checks();
        let answer = plain::run(&mut study, None)?;
        let mut command = ["munus", "run", self.file()].map(String::from).to_vec();
        command.push(format!("--seed={}", study.options.seed));
        if let Effort::Trials(trials) = study.options.effort {
            command.push(format!("--trials={trials}"));
        }
        Ok(Report { answer: Answer { warnings: runner.observer.warnings()?, ..answer }, command })
    }
}

impl Report {
    /// Sentences and tables, for reading.
    pub fn text(&self) -> String {
        text::render(&self.answer, false)
    }

    /// Every metric, difference and warning, as `--format json` gives them.
    pub fn json(&self) -> String {
        data::json(&self.answer)
    }

    /// One HTML page that needs no other file.
    pub fn page(&self) -> String {
        page::render(
            &self.answer,
            &self.command,
            &PrivateFolders::of(&self.command, &[]).with_secrets(&self.answer, &self.command),
        )
    }

    /// Each chart's name, such as `win-rate`, and its SVG.
    pub fn charts(&self) -> impl Iterator<Item = (&str, String)> {
        let (answer, private) =
            (&self.answer, PrivateFolders::of(&self.command, &[]).with_secrets(&self.answer, &self.command));
        answer.charts.iter().map(move |chart| (&*chart.name, charts::svg(chart, answer, &private, charts::WIDE)))
    }
}
