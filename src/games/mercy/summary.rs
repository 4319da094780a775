//! What a run of `mercy` found.

use super::metrics::SPARED;
use crate::answer::text;
use crate::play::summary::{NamedFigure, Summary, View, charts};
use crate::words;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    let (cases, ranked) = (base.family(&SPARED), base.ranked(&SPARED));
    let (Some(&best), Some(&worst)) = (ranked.first(), ranked.last()) else { return summary };
    let title = if best.value == worst.value {
        let whom = if cases.len() == 1 { best.name } else { "every case" };
        summary.findings.push(text!["The chance of mercy for ", whom, " is ", best.stated(), "."]);
        format!("The chance of mercy is {}", best.figure())
    } else {
        let (least, most) = (worst.stated_for(), best.stated_for());
        summary.findings.push(text!["The chance of mercy runs from ", least, " to ", most, "."]);
        let (never, always) = match base.is_exact() {
            true => ("The crowd can never spare", "It always spares"),
            false => ("In no appeal did the crowd spare", "In every appeal it spared"),
        };
        summary.findings.extend(those(&cases, 0.0).map(|cases| text![never, " ", cases, "."]));
        summary.findings.extend(those(&cases, 1.0).map(|cases| text![always, " ", cases, "."]));
        format!("The chance of mercy runs from {} to {}", worst.figure(), best.figure())
    };
    if cases.iter().any(|case| case.name.contains('+')) {
        summary.findings.push("Show means that he dealt many wounds, and grit that he took many.".into());
    }
    summary.charts.push(charts::bars(base, "mercy", title, "Chance of being spared", &cases, None));
    summary.grid = base.grid("Case", &cases, &[("Spared", &SPARED)]);
    summary.lead(cases);
    summary
}

/// The cases that have this chance.
fn those(cases: &[NamedFigure], chance: f64) -> Option<String> {
    let names: Vec<_> = cases.iter().filter(|case| (case.value - chance).abs() < 1e-12).map(|case| case.name).collect();
    match names.len() {
        0 => None,
        1..=3 => Some(words::listed(&names)),
        many => Some(format!("{many} of the {} cases", cases.len())),
    }
}
