//! The verdicts in words, tables and a chart.

use indexmap::IndexSet;
use serde_json::json;

use super::baseline::qualified;
use super::{CheckedFile, Judged, bounds, subject};
use crate::answer::chart::{Chart, Dot, Guide, Plot, Series};
use crate::answer::results::{Method, Results};
use crate::answer::verdict::{CheckResult, Verdict};
use crate::answer::{Answer, Column, CsvRecords, Text, TextTable, Wording, keys_of, text};
use crate::words;

const MAX_TOLD: usize = 5;
const MAX_LISTED: usize = 30;

/// One answer for the checks of `first` and of any further files, and the verdicts.
pub(crate) fn answer(first: CheckedFile, rest: Vec<CheckedFile>) -> (Answer, Vec<CheckResult>) {
    let several = !rest.is_empty();
    let CheckedFile { mut checks, mut results, rules, file } = first;
    if several {
        qualify(&mut results, &file);
        results.title = None;
    }
    let mut notes: IndexSet<&str> = results.wording.note.into_iter().collect();
    for mut other in rest {
        notes.extend(other.results.wording.note);
        qualify(&mut other.results, &other.file);
        checks.extend(other.checks);
        results.metrics.extend(other.results.metrics);
        results.variants.extend(other.results.variants);
        results.trials = results.trials.max(other.results.trials);
        if results.kind != other.results.kind {
            results.kind = "mixed".to_owned();
            results.wording = Wording::PLAIN;
        }
    }
    let (findings, tables) = (findings(&checks, several), tables(&checks, several));
    let charts = [true, false].into_iter().filter_map(|share| chart(&checks, share)).collect();
    let checks: Vec<CheckResult> = checks.into_iter().map(|(check, _)| check).collect();
    let rules = if several { Vec::new() } else { rules };
    let widened = "Each check stops when it is decided, and its range is widened for having been looked at many times.";
    notes.extend((results.method == Method::Sampled).then_some(widened));
    notes.retain(|note| results.wording.note != Some(note));
    let notes = notes.into_iter().map(String::from).collect();
    let data = keys_of(json!({ "checks": checks }));
    let answer = Answer::new(results.title.clone().unwrap_or_else(|| "Checks".to_owned()), results);
    (Answer { findings, tables, charts, notes, data, records: Some(records(&checks)), rules, ..answer }, checks)
}

fn records(checks: &[CheckResult]) -> CsvRecords {
    let row = |check: &CheckResult| {
        let CheckResult { variant, metric, value, low, high, trials, min, max, verdict, file, .. } = check;
        let names = [json!(variant), json!(metric)];
        let figure = [json!(value), json!(low), json!(high), json!(trials)];
        names.into_iter().chain(figure).chain([json!(min), json!(max), json!(verdict), json!(file)]).collect()
    };
    let header = &["variant", "metric", "value", "low", "high", "n", "min", "max", "verdict", "file"];
    CsvRecords { header, rows: checks.iter().map(row).collect() }
}

fn qualify(results: &mut Results, file: &str) {
    let names = results.metrics.iter_mut().map(|row| &mut row.variant).chain(&mut results.variants);
    for name in names {
        *name = qualified(file, name);
    }
}

fn headline(checks: &[Judged]) -> String {
    let verbs = [
        (Verdict::Fail, "fails", "fail"),
        (Verdict::Inconclusive, "is inconclusive", "are inconclusive"),
        (Verdict::Pass, "passes", "pass"),
    ];
    let part = |(verdict, one, many)| {
        let count = checks.iter().filter(|(check, _)| check.verdict == verdict).count();
        (count > 0).then_some((count, if count == 1 { one } else { many }))
    };
    let parts: Vec<(usize, &str)> = verbs.into_iter().filter_map(part).collect();
    match parts[..] {
        [(1, verb)] => format!("The check {verb}"),
        [(2, verb)] => format!("Both checks {verb}"),
        [(all, verb)] => format!("All {all} checks {verb}"),
        _ => {
            let parts: Vec<String> = parts.iter().map(|(count, verb)| format!("{count} {verb}")).collect();
            format!("Of {} checks, {}", checks.len(), words::listed(&parts))
        }
    }
}

fn findings(checks: &[Judged], several: bool) -> Vec<Text> {
    let of = |verdict| checks.iter().map(|(check, _)| check).filter(move |check| check.verdict == verdict);
    let told = of(Verdict::Fail).chain(of(Verdict::Inconclusive)).take(MAX_TOLD).map(|check| {
        let label = if check.verdict == Verdict::Fail { "Failed" } else { "Inconclusive" };
        let file = if several { text![" in ", check.file] } else { Text::default() };
        text![label, file, ": ", check.message, "."]
    });
    std::iter::once(text![headline(checks), "."]).chain(told).collect()
}

/// Of a long list, the terminal shows only those that did not pass.
fn tables(checks: &[Judged], several: bool) -> Vec<TextTable> {
    let row = |(check, figure): &Judged| {
        let verdict = match check.verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "FAIL",
            Verdict::Inconclusive => "inconclusive",
        };
        let what = if several { format!("{}: {}", check.file, subject(figure)) } else { subject(figure) };
        let trials = if check.trials == 0 { "exact".to_owned() } else { words::count(check.trials) };
        [verdict.into(), what.into(), figure.stated(), bounds(check.min, check.max, figure.share).into(), trials.into()]
    };
    let headers = [
        Column::words("Verdict"),
        Column::words("Metric"),
        Column::figures("Figure"),
        Column::words("Must be"),
        Column::figures("Trials"),
    ];
    let all = TextTable::new("", headers.clone(), checks.iter().map(row));
    if checks.len() <= MAX_LISTED {
        return vec![all];
    }
    let open = TextTable::new("", headers, checks.iter().filter(|(check, _)| check.verdict != Verdict::Pass).map(row));
    let all = TextTable { title: "Every check".into(), detail: true, ..all };
    [open, all].into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// The checked figures beside their bounds: the shares, or else the others.
fn chart(checks: &[Judged], share: bool) -> Option<Chart> {
    let drawn: Vec<_> = checks.iter().filter(|(_, figure)| figure.share == share).take(MAX_LISTED).collect();
    let found = drawn.iter().enumerate().filter_map(|(row, (_, figure))| Dot::of(row, figure)).collect();
    let allowed =
        drawn.iter().map(|(check, _)| (check.min.unwrap_or(f64::NEG_INFINITY), check.max.unwrap_or(f64::INFINITY)));
    let (series, guide) = (vec![Series::new("found", found)], Guide::Allowed(allowed.collect()));
    let plot = Plot::Bars { rows: drawn.iter().map(|(_, figure)| subject(figure)).collect(), series, guide };
    (!drawn.is_empty()).then(|| Chart {
        name: if share { "checks" } else { "checks-figures" }.into(),
        title: headline(checks),
        measure: if share { "Share" } else { "Figure" }.into(),
        share,
        plot,
    })
}
