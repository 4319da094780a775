//! What a run of `contest` found.

use super::metrics::{ENDING, ROUNDS};
use crate::answer::text;
use crate::play::metrics::WIN_RATE;
use crate::play::summary::rivals::Rivalry;
use crate::play::summary::{Summary, View, rivals};

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    rivals::tell(base, &Rivalry::new(&WIN_RATE, "contests"), &mut summary);
    rivals::draws(base, &mut summary);
    let rounds = base.whole(&ROUNDS);
    summary.findings.extend(rounds.map(|rounds| text!["On average a contest takes ", rounds.of("rounds"), "."]));
    summary.note(rounds);
    summary.note(base.family(&ENDING));
    summary
}
