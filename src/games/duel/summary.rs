//! What a run of `duel` found. A battle is told in the same way.

use super::metrics::{FIGHT, KILLED, how_it_ends};
use crate::answer::chart::Chart;
use crate::answer::results::Curve;
use crate::answer::{Text, text};
use crate::games::duel::fight::verdict::FightMetrics;
use crate::play::metrics::{FIRST_STRIKE_WIN_RATE, WIN_RATE};
use crate::play::summary::rivals::Rivalry;
use crate::play::summary::{NamedFigure, Summary, View, charts, rivals};
use crate::words;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = fight(base, &FIGHT, how_it_ends);
    let killed: Vec<_> = base.ranked(&KILLED).into_iter().filter(|man| man.value > 0.0).collect();
    if !killed.is_empty() {
        let risks: Vec<_> = killed.iter().map(|man| text![man.stated(), " for ", man.name]).collect();
        summary.findings.push(text!["The chance of being killed is ", Text::listed(&risks), "."]);
    }
    summary.note(base.family(&KILLED));
    summary
}

pub(in crate::games) fn fight<'a>(base: &View<'a>, metrics: &FightMetrics, ending: fn(&str) -> String) -> Summary<'a> {
    let mut summary = Summary::default();
    let fight = base.wording().trial;
    let fights = &base.wording().trials();
    rivals::tell(base, &Rivalry::new(&WIN_RATE, fights), &mut summary);
    rivals::draws(base, &mut summary);
    let attacks = base.whole(metrics.attacks);
    summary
        .findings
        .extend(attacks.map(|attacks| text!["On average a ", fight, " lasts ", attacks.of("attacks"), "."]));
    summary.charts.extend(attacks.and_then(|attacks| standing(base, fights, attacks.value)));
    let endings: Vec<NamedFigure> =
        base.ranked(metrics.ending).into_iter().filter(|ending| ending.value > 0.0).collect();
    if let Some(usual) = endings.first() {
        let ends = format!("of {fights} end {}", ending(usual.name));
        summary.findings.push(text![usual.of(&ends), "."]);
        if endings.len() > 1 {
            let title = format!("{} {ends}", usual.figure());
            summary.charts.push(charts::bars(base, "endings", title, &format!("Share of {fights}"), &endings, None));
        }
    }
    summary.note(endings);
    summary.note(attacks.into_iter().chain(base.whole(&FIRST_STRIKE_WIN_RATE)));
    summary
}

/// The title reads the curves where the average fight ends.
fn standing(base: &View, fights: &str, attacks: f64) -> Option<Chart> {
    let attacks = attacks.round() as u64;
    let stands = |curve: &Curve| {
        let point = curve.points.iter().take_while(|point| point.at <= attacks).last()?;
        Some(charts::dot(point).figure(true).to_string())
    };
    let mut curves = base.results.curves.iter().filter(|curve| curve.variant == base.variant);
    let (one, other) = (curves.next()?, curves.next()?);
    let (first, second, after) = (stands(one)?, stands(other)?, words::count(attacks));
    let title = match first == second {
        true => format!("After attack {after}, each still stands in {first} of {fights}"),
        false => format!(
            "After attack {after}, {} still stands in {first} of {fights}, and {} in {second}",
            one.name, other.name
        ),
    };
    let series = charts::without_flat_tail(charts::levelled(charts::curves(base, |_| true)));
    Some(charts::survival(title, "Still standing", "Attacks made, by both sides", series))
}
