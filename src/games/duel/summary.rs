//! What a run of `duel` found. A battle is told in the same way.

use super::metrics::{FIGHT, KILLED, how_it_ends};
use crate::answer::chart::Chart;
use crate::answer::{Text, text};
use crate::games::duel::fight::verdict::FightMetrics;
use crate::play::metrics::FIRST_STRIKE_WIN_RATE;
use crate::play::summary::{NamedFigure, Summary, View, charts, rivals};
use crate::words;

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = fight(base, &FIGHT, how_it_ends);
    let killed: Vec<_> = base.ranked(&KILLED).into_iter().filter(|man| man.value > 0.0).collect();
    if !killed.is_empty() {
        let risks: Vec<_> = killed.iter().map(NamedFigure::stated_for).collect();
        summary.findings.push(text!["The chance of being killed is ", Text::listed(&risks), "."]);
    }
    summary.note(base.family(&KILLED));
    summary
}

pub(in crate::games) fn fight<'a>(base: &View<'a>, metrics: &FightMetrics, ending: fn(&str) -> String) -> Summary<'a> {
    let (fight, fights) = (base.wording().trial, &base.wording().trials());
    let mut summary = rivals::wins_and_draws(base, fights);
    let attacks = base.whole(metrics.attacks);
    summary.findings.extend(attacks.map(|mean| text!["On average a ", fight, " lasts ", mean.counting("attack"), "."]));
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
    let stands = |curve| Some(charts::dot_after(curve, attacks)?.figure(true).to_string());
    let mut curves = base.curves();
    let (one, other) = (curves.next()?, curves.next()?);
    let (first, second) = (stands(one)?, stands(other)?);
    let who = match first == second {
        true => format!("each still stands in {first} of {fights}"),
        false => format!("the chance of still standing is {first} for {}, and {second} for {}", one.name, other.name),
    };
    let title = format!("After attack {}, {who}", words::count(attacks));
    Some(
        charts::standing(base, |_| true, title, "Still standing", "Attacks made, by both sides")
            .marked_at(attacks as f64),
    )
}
