//! What a run of `battle` found.

use super::metrics::{FIGHT, UNIT_POINTS, WOUNDS, how_it_ends};
use crate::games::duel::summary::fight;
use crate::play::summary::{Summary, View};

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = fight(base, &FIGHT, how_it_ends);
    summary.note(base.family(&WOUNDS));
    summary.note(base.family(&UNIT_POINTS));
    summary
}
