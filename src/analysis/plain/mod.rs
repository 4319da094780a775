//! The answer of a plain run, whole or merged from shards: the kind's summary, and what is said of any kind.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::read_back::ReadBack;
use crate::answer::chart::VARIANTS_CHART;
use crate::answer::results::{Estimate, Results};
use crate::answer::{Answer, Text, TextTable, text};
use crate::error::Result;
use crate::play::kind::Kind;
use crate::play::summary::{Summary, View};
use crate::run::measure::Survey;
use crate::run::pattern::admits;
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::metric_key::MetricSubject;
use crate::words;

mod tables;
#[cfg(test)]
pub(crate) mod tests;
mod variants;

/// Tells of the metrics that `patterns` name. The kind's own charts are drawn from all of them.
pub(crate) fn answer(survey: Survey, patterns: &[String]) -> Answer {
    let kind = survey.kind;
    let whole = summarise(kind, survey.into());
    if patterns.is_empty() {
        return whole;
    }
    let mut results = whole.results;
    let can_rank = !splits_a_family(&results, patterns);
    results.metrics.retain(|row| admits(patterns, &row.metric));
    results.differences.retain(|row| admits(patterns, &row.metric));
    let mut answer = tell(kind, results, can_rank);
    answer.charts.retain(|chart| chart.name == VARIANTS_CHART);
    answer.charts.extend(whole.charts.into_iter().filter(|chart| chart.name != VARIANTS_CHART));
    answer
}

/// The same of a study, with the rules that it leans on.
pub(crate) fn of_study(study: &Study, survey: Survey) -> Answer {
    Answer { rules: study.rules(), ..answer(survey, &study.options.metrics) }
}

/// Plays a study, and gives that answer with its house rules read back.
pub(crate) fn run(study: &mut Study, sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let survey = study.measure(sink)?;
    Ok(ReadBack::of_study(study, &survey)?.add_to(of_study(study, survey)))
}

/// A study's answer behind other findings, with its tables left to `--all`.
pub(crate) fn behind(findings: Vec<Text>, study: &Study, survey: Survey) -> Answer {
    let answer = of_study(study, survey);
    Answer { findings, tables: answer.tables.into_iter().map(TextTable::in_detail).collect(), ..answer }
}

pub(crate) fn summarise(kind: &Kind, results: Results) -> Answer {
    tell(kind, results, true)
}

/// Where some of a family of metrics are hidden, nobody `can_rank` as the best or the last.
fn tell(kind: &Kind, results: Results, can_rank: bool) -> Answer {
    let base = View::base(&results);
    let mut summary = (kind.summarise)(&base);
    let own = results.metrics.iter().filter(|row| row.key.is_own()).map(|row| &row.key);
    summary.note(own.collect::<IndexSet<_>>().into_iter().filter_map(|key| base.get(key)));
    if summary.findings.is_empty() || !can_rank {
        summary.findings = plain_findings(&base);
    }
    let mut tables = tables::first_screen(&base, &mut summary);
    let (chief_changes, all_changes) = variants::compare(&base, &mut summary).unzip();
    tables.extend(chief_changes);
    tables.extend(tables::details(&base, &summary));
    tables.extend(all_changes);
    let notes = results.caveat().into_iter().collect();
    let Summary { findings, charts, .. } = summary;
    let title = results.title.clone().unwrap_or(kind.wording.title.into());
    Answer { findings, tables, charts, notes, ..Answer::new(title, results) }
}

/// For metrics that the kind has no sentence for.
fn plain_findings(base: &View) -> Vec<Text> {
    let sentence = |row: &&Estimate| match row.value {
        Some(_) => text![words::capital(&row.key.label()), " is ", row.stated(), "."],
        None => text!["Nothing happened that could measure ", row.key.label(), "."],
    };
    base.rows.values().take(3).map(sentence).collect()
}

/// Whether the patterns keep some of a family, such as `win_rate.*`, and hide the others.
fn splits_a_family(results: &Results, patterns: &[String]) -> bool {
    let families = |kept: bool| {
        let rows = results.metrics.iter().filter(|row| admits(patterns, &row.metric) == kept);
        rows.filter(|row| *row.key.subject() != MetricSubject::Whole).map(|row| row.key.stem()).collect::<HashSet<_>>()
    };
    !families(true).is_disjoint(&families(false))
}
