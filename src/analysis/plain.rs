//! The answer of a plain run, whole or merged from shards.

use std::collections::HashSet;

use super::answer::Answer;
use super::summary::{VARIANTS_CHART, summarise, summarise_part};
use crate::run::pattern::admits;
use crate::run::results::Results;

/// Tells of the metrics that `patterns` name. The kind's own charts are drawn from all of them.
pub(crate) fn answer(mut results: Results, patterns: &[String]) -> Answer {
    if patterns.is_empty() {
        return summarise(results);
    }
    let whole = summarise(results);
    results = whole.results;
    let is_split = splits_a_family(&results, patterns);
    results.metrics.retain(|row| admits(patterns, &row.metric));
    results.differences.retain(|row| admits(patterns, &row.metric));
    let mut answer = if is_split { summarise_part(results) } else { summarise(results) };
    answer.charts.retain(|chart| chart.name == VARIANTS_CHART);
    answer.charts.extend(whole.charts.into_iter().filter(|chart| chart.name != VARIANTS_CHART));
    answer
}

/// Whether the patterns keep some of a family, such as `win_rate.*`, and hide the others.
fn splits_a_family(results: &Results, patterns: &[String]) -> bool {
    let families = |kept: bool| {
        let rows = results.metrics.iter().filter(|row| admits(patterns, &row.metric) == kept);
        rows.filter_map(|row| Some(row.metric.split_once('.')?.0)).collect::<HashSet<_>>()
    };
    !families(true).is_disjoint(&families(false))
}
