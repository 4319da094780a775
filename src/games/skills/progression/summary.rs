//! What a run of `progression` found.

use super::metrics::{SKILL, TALENT};
use crate::answer::chart::{Chart, Plot};
use crate::answer::text;
use crate::games::skills::extremes::extremes;
use crate::play::summary::{NamedFigure, Summary, View, charts};
use crate::words;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    let characters = base.family(&SKILL);
    if let Some((finding, title)) = extremes(base, &SKILL, "In the end the average skill") {
        summary.findings.push(finding);
        let series = charts::curves(base, |_| true);
        summary.charts.push(match series.is_empty() {
            true => charts::bars(base, "skill", title, "Skill at the end", &characters, None),
            false => {
                let plot = Plot::Lines { along: "Tests made".into(), ticks: Vec::new(), stepped: false, series };
                Chart { name: "skill".into(), title, measure: "Average skill".into(), share: false, plot }
            }
        });
    }
    let earned: Vec<NamedFigure> = base.family(&TALENT).into_iter().filter(|talent| talent.value > 0.0).collect();
    let in_doubt = earned.iter().filter(|talent| talent.value < 1.0).take(2);
    summary
        .findings
        .extend(in_doubt.map(|talent| text![words::capital(&talent.row.key.label()), " is ", talent.stated(), "."]));
    summary.lead(characters);
    summary.note(earned);
    summary
}
