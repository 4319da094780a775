//! The report of a run, for another program.

use std::sync::Arc;

use super::private::PrivateFolders;
use super::{charts, data, outline, page, plain_names, text};
use crate::analysis::plain;
use crate::answer::Answer;
use crate::error::Error;
use crate::run::options::{Effort, RunOptions};
use crate::run::runner::{Runner, Warnings};
use crate::run::scenario::Scenario;
use crate::run::study::Study;

/// What `munus run` says of a scenario, in each of its forms.
#[derive(Debug)]
pub struct Report {
    pub(crate) answer: Answer,
    /// The command that repeats the run.
    pub(crate) command: Vec<String>,
}

impl Scenario {
    /// Samples the base and every variant, as `munus run` does, on the calling thread alone.
    pub fn report(&self) -> Result<Report, Error> {
        let runner = Runner::new(Some(1), None, Arc::new(Warnings::default()))?;
        let mut study = Study::new(&runner, self, self.options(), Vec::new())?;
        study.warn_of_stray_checks();
        let answer = plain::run(&mut study, None)?;
        let command = command("run", self, &study.options, &[]);
        Ok(Report { answer: Answer { warnings: runner.observer.warnings()?, ..answer }, command })
    }
}

/// The command that repeats an answer, with those of the `flags` that have a value.
pub(crate) fn command(
    name: &str,
    scenario: &Scenario,
    options: &RunOptions,
    flags: &[(&str, Option<&str>)],
) -> Vec<String> {
    let mut command = ["munus", name, scenario.file()].map(String::from).to_vec();
    command.extend(flags.iter().filter_map(|&(flag, value)| Some([flag, value?])).flatten().map(String::from));
    command.push(format!("--seed={}", options.seed));
    if let Effort::Trials(trials) = options.effort {
        command.push(format!("--trials={trials}"));
    }
    command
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
        page::render(&self.answer, &self.command, &self.private())
    }

    /// Each chart's name, such as `win-rate`, and its SVG.
    pub fn charts(&self) -> impl Iterator<Item = (&str, String)> {
        let (answer, private) = (&self.answer, self.private());
        answer.charts.iter().map(move |chart| (&*chart.name, charts::svg(chart, answer, &private, charts::WIDE)))
    }

    /// Each chart's title, and its SVG for a desk and for a phone.
    pub(crate) fn charts_in_both_widths(&self) -> impl Iterator<Item = (&str, [String; 2])> {
        let (answer, private) = (&self.answer, self.private());
        answer.charts.iter().map(move |chart| {
            (&*chart.title, [charts::WIDE, charts::NARROW].map(|width| charts::svg(chart, answer, &private, width)))
        })
    }

    /// The answer with words in place of the codes in its findings and tables.
    pub(crate) fn in_plain_words(&self) -> Answer {
        plain_names::for_players(&self.answer, &self.private())
    }

    /// How the figures were reached.
    pub(crate) fn method(&self) -> Option<String> {
        outline::method(&self.answer)
    }

    fn private(&self) -> PrivateFolders {
        PrivateFolders::of(&self.command, &[]).with_secrets(&self.answer, &self.command)
    }
}
