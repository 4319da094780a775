//! What a run of `skirmish` found.

use super::metrics::{ATTACKS, LOSSES, ROUNDS, STANDING};
use crate::answer::chart::{Chart, Plot, Series};
use crate::answer::results::Curve;
use crate::answer::{Text, text};
use crate::games::duel::metrics::{KILLED, WOUNDS};
use crate::play::metrics::WIN_RATE;
use crate::play::summary::rivals::Rivalry;
use crate::play::summary::{Summary, View, charts, rivals};
use crate::words::count;

/// So many sides are told of one by one.
const MAX_TOLD: usize = 4;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    rivals::tell(base, &Rivalry::new(&WIN_RATE, "skirmishes"), &mut summary);
    rivals::draws(base, &mut summary);
    let curves: Vec<_> = base.results.curves.iter().filter(|curve| curve.variant == base.variant).collect();
    let losses = base.family(&LOSSES).into_iter().filter_map(|losses| {
        let chances = *curves.iter().find(|curve| curve.name == losses.row.key.name())?;
        (chances.points.len() > 2).then_some((losses, chances))
    });
    let losses: Vec<_> = losses.take(MAX_TOLD).collect();
    let tolls = losses.iter().map(|(losses, chances)| {
        text![losses.name, " loses ", losses.stated(), format!(" of {} men", chances.points.len() - 1)]
    });
    summary.findings.extend(
        (!losses.is_empty()).then(|| text!["On average, ", Text::listed(&tolls.into_iter().collect::<Vec<_>>()), "."]),
    );
    let rounds = base.whole(&ROUNDS);
    summary.findings.extend(rounds.map(|rounds| text!["A skirmish lasts ", rounds.of("rounds"), " on average."]));
    summary.charts.extend(rounds.and_then(|rounds| standing(base, &curves, rounds.value)));
    summary
        .charts
        .extend(losses.iter().zip(1..).filter_map(|((losses, chances), number)| toll(losses.name, number, chances)));
    let columns = [("Stands at the end", &STANDING), ("Killed", &KILLED), ("Wounds", &WOUNDS)];
    summary.grid = base.grid("Fighter", &base.family(&STANDING), &columns);
    summary.note(base.family(&WIN_RATE));
    summary.note(base.family(&LOSSES));
    summary.note(rounds.into_iter().chain(base.whole(&ATTACKS)));
    summary
}

/// The title reads the curves where the average skirmish ends.
fn standing(base: &View, curves: &[&Curve], rounds: f64) -> Option<Chart> {
    let rounds = rounds.round() as u64;
    // No side's name has a dot, and every curve of losses does.
    let of_a_side = |curve: &Curve| !curve.name.contains('.');
    let shares = curves.iter().filter(|curve| of_a_side(curve)).filter_map(|curve| {
        Some((&curve.name, charts::dot(curve.points.iter().take_while(|point| point.at <= rounds).last()?)))
    });
    let mut shares: Vec<_> = shares.into_iter().collect();
    shares.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
    let ((most, high), (least, low)) = (shares.first()?, shares.last()?);
    let title = format!(
        "After round {}, {most} has {} of its men standing, and {least} {}",
        count(rounds),
        high.figure(true),
        low.figure(true)
    );
    let series = charts::without_flat_tail(charts::levelled(charts::curves(base, of_a_side)));
    Some(charts::survival(title, "Men still standing", "Rounds", series))
}

fn toll(side: &str, number: usize, chances: &Curve) -> Option<Chart> {
    let usual = chances.points.iter().max_by(|one, other| one.value.total_cmp(&other.value))?;
    let men = match usual.at {
        0 => "nobody".to_owned(),
        1 => "one man".to_owned(),
        2 if chances.points.len() == 3 => "both men".to_owned(),
        all if all as usize == chances.points.len() - 1 => format!("all {all} men"),
        men => format!("{men} men"),
    };
    let title = format!("Most often {side} loses {men}: in {} of skirmishes", charts::dot(usual).figure(true));
    let series = Series::new(side, chances.points.iter().map(charts::dot).collect());
    let plot = Plot::Histogram { along: "Men who fall".into(), series };
    Some(Chart { name: format!("losses-{number}"), title, measure: "Chance".into(), share: true, plot })
}
