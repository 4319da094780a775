//! What a run of `skirmish` found.

use super::metrics::{ATTACKS, LOSSES, ROUNDS, STANDING};
use crate::answer::chart::{Chart, Plot, Series};
use crate::answer::results::Curve;
use crate::answer::{Text, text};
use crate::games::duel::metrics::{KILLED, WOUNDS};
use crate::play::metrics::WIN_RATE;
use crate::play::summary::{Summary, View, charts, rivals};
use crate::words::count;

/// So many sides are told of one by one.
const MAX_TOLD: usize = 4;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = rivals::wins_and_draws(base, "skirmishes");
    let losses = base.family(&LOSSES).into_iter().filter_map(|losses| {
        let chances = base.curves().find(|curve| curve.name == losses.row.key.name())?;
        (chances.points.len() > 2).then_some((losses, chances))
    });
    let (mut tolls, mut toll_charts) = (Vec::new(), Vec::new());
    for ((losses, chances), number) in losses.zip(1..=MAX_TOLD) {
        // A side whose number is rolled has no curve of those who stand.
        let at_most = if base.curves().any(|curve| curve.name == losses.name) { "" } else { "up to " };
        tolls.push(text![losses.of(&format!("of {at_most}{} men", chances.points.len() - 1)), " for ", losses.name]);
        toll_charts.extend(toll(losses.name, number, chances));
    }
    summary.findings.extend((!tolls.is_empty()).then(|| text!["The average losses are ", Text::listed(&tolls), "."]));
    let rounds = base.whole(&ROUNDS);
    summary.findings.extend(rounds.map(|rounds| text!["A skirmish lasts ", rounds.counting("round"), " on average."]));
    summary.charts.extend(rounds.and_then(|rounds| standing(base, rounds.value)));
    summary.charts.extend(toll_charts);
    let columns = [("Stands at the end", &STANDING), ("Killed", &KILLED), ("Wounds", &WOUNDS)];
    summary.grid = base.grid("Fighter", &base.family(&STANDING), &columns);
    summary.note(base.family(&WIN_RATE));
    summary.note(base.family(&LOSSES));
    summary.note(rounds.into_iter().chain(base.whole(&ATTACKS)));
    summary
}

/// The title reads the curves where the average skirmish ends.
fn standing(base: &View, rounds: f64) -> Option<Chart> {
    let rounds = rounds.round() as u64;
    // No side's name has a dot, and every curve of losses does.
    let of_a_side = |curve: &Curve| !curve.name.contains('.');
    let share = |curve: &Curve| Some((curve.name.clone(), charts::dot_after(curve, rounds)?));
    let mut shares: Vec<_> = base.curves().filter(|curve| of_a_side(curve)).filter_map(share).collect();
    shares.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let ((most, high), (least, low)) = (shares.first()?, shares.last()?);
    let (high, low) = (high.figure(true), low.figure(true));
    let title =
        format!("After round {}, {high} of the men still stand for {most}, and {low} for {least}", count(rounds));
    Some(charts::standing(base, of_a_side, title, "Men still standing", "Rounds").marked_at(rounds as f64))
}

fn toll(side: &str, number: usize, chances: &Curve) -> Option<Chart> {
    let usual = chances.points.iter().max_by(|one, other| one.value.total_cmp(&other.value))?;
    let men = match usual.at {
        0 => "no men".to_owned(),
        1 => "one man".to_owned(),
        2 if chances.points.len() == 3 => "both men".to_owned(),
        all if all as usize == chances.points.len() - 1 => format!("all {all} men"),
        men => format!("{men} men"),
    };
    let title = format!("Most often a skirmish costs {side} {men}: {} of the time", charts::dot(usual).figure(true));
    let series = Series::new(side, chances.points.iter().map(charts::dot).collect());
    let plot = Plot::Histogram { along: "Men who fall".into(), series };
    Some(Chart { name: format!("losses-{number}"), title, measure: "Chance".into(), share: true, plot })
}
