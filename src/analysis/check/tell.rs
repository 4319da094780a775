//! The verdicts in words, tables and a chart.

use super::baseline::qualified;
use super::{Decided, Judged, bounds, subject};
use crate::analysis::answer::{Answer, Table, Verdict};
use crate::analysis::chart::{Chart, Dot, Guide, Plot, Series};
use crate::analysis::effect::table;
use crate::analysis::summary::words;
use crate::run::results::{Method, Results};

const MAX_TOLD: usize = 5;
const MAX_LISTED: usize = 30;

/// One answer for the checks of `first` and of any further files.
pub(crate) fn answer(first: Decided, rest: Vec<Decided>) -> Answer {
    let several = !rest.is_empty();
    let Decided { mut checks, mut results, rules, file } = first;
    if several {
        qualify(&mut results, &file);
        results.title = None;
    }
    for mut other in rest {
        qualify(&mut other.results, &other.file);
        checks.extend(other.checks);
        results.metrics.extend(other.results.metrics);
        results.variants.extend(other.results.variants);
        results.trials = results.trials.max(other.results.trials);
        if results.kind != other.results.kind {
            results.kind = "mixed".to_owned();
        }
    }
    let (findings, tables, charts) = (findings(&checks, several), tables(&checks, several), charts(&checks));
    let (checks, rules) =
        (Some(checks.into_iter().map(|(check, _)| check).collect()), if several { Vec::new() } else { rules });
    let widened = "Each check stops when it is decided, and its range is widened for having been looked at many times.";
    let notes = (results.method == Method::Sampled).then(|| widened.to_owned()).into_iter().collect();
    let answer = Answer::new(results.title.clone().unwrap_or_else(|| "Checks".to_owned()), results);
    Answer { findings, tables, charts, notes, checks, rules, ..answer }
}

fn qualify(results: &mut Results, file: &str) {
    let names = results.metrics.iter_mut().map(|row| &mut row.variant).chain(&mut results.variants);
    names.for_each(|name| *name = qualified(file, name));
}

fn headline(checks: &[Judged]) -> String {
    let count = |verdict| checks.iter().filter(|(check, _)| check.verdict == verdict).count();
    let part = |verdict, one: &str, many: &str| match count(verdict) {
        0 => None,
        1 => Some(format!("1 {one}")),
        count => Some(format!("{count} {many}")),
    };
    let parts = [
        part(Verdict::Fail, "fails", "fail"),
        part(Verdict::Inconclusive, "is inconclusive", "are inconclusive"),
        part(Verdict::Pass, "passes", "pass"),
    ];
    match (checks.len(), parts.into_iter().flatten().collect::<Vec<_>>()) {
        (1, parts) => format!("The check {}", parts.concat().trim_start_matches("1 ")),
        (2, parts) if parts.len() == 1 => format!("Both checks {}", parts.concat().trim_start_matches("2 ")),
        (_, parts) if parts.len() == 1 => format!("All {}", parts.concat().replacen(' ', " checks ", 1)),
        (all, parts) => format!("Of {all} checks, {}", words::listed(&parts)),
    }
}

fn findings(checks: &[Judged], several: bool) -> Vec<String> {
    let of = |verdict| checks.iter().map(|(check, _)| check).filter(move |check| check.verdict == verdict);
    let told = of(Verdict::Fail).chain(of(Verdict::Inconclusive)).take(MAX_TOLD).map(|check| {
        let label = if check.verdict == Verdict::Fail { "Failed" } else { "Inconclusive" };
        let file = if several { format!(" in {}", check.file) } else { String::new() };
        format!("{label}{file}: {}.", check.message)
    });
    std::iter::once(headline(checks) + ".").chain(told).collect()
}

/// Of a long list, the terminal shows only those that did not pass.
fn tables(checks: &[Judged], several: bool) -> Vec<Table> {
    let row = |(check, figure): &Judged| {
        let verdict = match check.verdict {
            Verdict::Pass => "pass",
            Verdict::Fail => "FAIL",
            Verdict::Inconclusive => "inconclusive",
        };
        let what = if several { format!("{}: {}", check.file, subject(figure)) } else { subject(figure) };
        let trials = if check.trials == 0 { "exact".to_owned() } else { words::count(check.trials) };
        [verdict.to_owned(), what, words::stated(figure), bounds(check.min, check.max, figure.share), trials]
    };
    let headers = ["Verdict", "Metric", "Figure", "Must be", "Trials"];
    let all = table("", headers, checks.iter().map(row));
    if checks.len() <= MAX_LISTED {
        return vec![all];
    }
    let open = table("", headers, checks.iter().filter(|(check, _)| check.verdict != Verdict::Pass).map(row));
    let all = Table { title: "Every check".into(), detail: true, ..all };
    [open, all].into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// The checked figures beside their bounds: the shares, and apart from them the others.
fn charts(checks: &[Judged]) -> Vec<Chart> {
    [true, false].into_iter().filter_map(|share| chart(checks, share)).collect()
}

fn chart(checks: &[Judged], share: bool) -> Option<Chart> {
    let drawn: Vec<_> = checks.iter().filter(|(_, figure)| figure.share == share).take(MAX_LISTED).collect();
    let found = drawn.iter().enumerate().filter_map(|(row, (_, figure))| Dot::of(row, figure)).collect();
    let allowed =
        drawn.iter().map(|(check, _)| (check.min.unwrap_or(f64::NEG_INFINITY), check.max.unwrap_or(f64::INFINITY)));
    let (series, guide) = (vec![Series { name: "found".into(), dots: found }], Guide::Allowed(allowed.collect()));
    let plot = Plot::Bars { rows: drawn.iter().map(|(_, figure)| subject(figure)).collect(), series, guide };
    (!drawn.is_empty()).then(|| Chart {
        name: if share { "checks" } else { "checks-figures" }.into(),
        title: headline(checks),
        measure: if share { "Share" } else { "Figure" }.into(),
        share,
        plot,
    })
}
