//! What a run of `test` found.

use super::metrics::{ATTEMPTS, CRITICAL_FAILURE, CRITICAL_SUCCESS, SUCCESS};
use crate::answer::text;
use crate::games::skills::extremes::extremes;
use crate::play::summary::{Summary, View, charts};

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    let characters = base.family(&SUCCESS);
    let Some((finding, title)) = extremes(base, &SUCCESS, "The chance of success") else { return summary };
    summary.findings.push(finding);
    summary.charts.push(charts::bars(base, "success", title, "Chance of success", &characters, None));
    let mut columns =
        vec![("Success", &SUCCESS), ("Critical success", &CRITICAL_SUCCESS), ("Critical failure", &CRITICAL_FAILURE)];
    if let Some(most) = base.ranked(&ATTEMPTS).first().filter(|most| most.value > 1.0) {
        summary.findings.push(text!["With retries, ", most.name, " makes ", most.of("attempts"), " on average."]);
        columns.push(("Attempts", &ATTEMPTS));
    }
    summary.grid = base.grid("Character", &characters, &columns);
    summary.lead(characters);
    summary
}
