//! What a run of `morituri` found.

use super::metrics::{BOUTS, LAST_STANDING, SIMULTANEOUS_RATE, SURVIVORS, WIN_RATE};
use crate::answer::{Text, text};
use crate::play::metrics::SURVIVAL;
use crate::play::summary::rivals::Rivalry;
use crate::play::summary::{NamedFigure, Summary, View, charts, rivals};
use crate::words;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    if let Some(first) = base.get(&SURVIVAL.at(1)) {
        let later = [2, 3].into_iter().filter_map(|bouts| Some((bouts, base.get(&SURVIVAL.at(bouts))?)));
        let later: Vec<_> = later.map(|(bouts, alive)| text![one_in(alive), " through ", bouts]).collect();
        let later =
            if later.is_empty() || first.value == 0.0 { Text::default() } else { text!["; ", Text::listed(&later)] };
        summary.findings.push(text![first.of("of gladiators live through their first bout"), later, "."]);
        let title = format!("{} of gladiators live through their first bout", first.figure());
        summary.charts.push(charts::survival_by_bouts(base, title).marked_at(1.0));
    }
    summary.lead(base.family(&SURVIVAL).into_iter().take(3));
    rivals::tell(base, &Rivalry::new(&WIN_RATE, "first bouts"), &mut summary);
    if let Some(together) = base.whole(&SIMULTANEOUS_RATE) {
        let share = together.of("of the dead fall at the same moment as another");
        summary.findings.push(text!["In the first bout, ", share, "."]);
    }
    summary.note(base.family(&LAST_STANDING));
    summary.note([&BOUTS, &SURVIVORS, &SIMULTANEOUS_RATE].into_iter().filter_map(|family| base.whole(family)));
    summary
}

/// A small chance as odds, which are easier to picture.
fn one_in(alive: NamedFigure) -> Text {
    match alive.value {
        0.0 => "none".into(),
        ..0.2 => text!["about 1 in ", words::rounded(1.0 / alive.value)],
        _ => alive.stated(),
    }
}
