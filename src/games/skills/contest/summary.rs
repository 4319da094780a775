//! What a run of `contest` found.

use super::metrics::{ENDING, ROUNDS};
use crate::answer::text;
use crate::play::summary::{Summary, View, rivals};

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = rivals::wins_and_draws(base, "contests");
    let rounds = base.whole(&ROUNDS);
    summary.findings.extend(rounds.map(|rounds| text!["On average a contest takes ", rounds.counting("round"), "."]));
    summary.note(rounds);
    summary.note(base.family(&ENDING));
    summary
}
