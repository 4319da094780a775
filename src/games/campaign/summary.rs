//! What a run of `campaign` found.

use super::metrics::{
    ACCOLADES, ALIVE, BOUTS, DEATHS, LOSER_DEATH_RATE, MERCY_RATE, MERCY_RATE_BY_RANK, RUDII, TIE_RATE, TYPE_WIN_RATE,
};
use crate::answer::{Text, text};
use crate::play::metrics::{SURVIVAL, WIN_RATE};
use crate::play::summary::rivals::Rivalry;
use crate::play::summary::{NamedFigure, Summary, View, charts, rivals};
use crate::stats::metric_key::MetricFamily;
use crate::words;

const STABLES: Rivalry = Rivalry { each: "each stable", ..Rivalry::new(&WIN_RATE, "campaigns") };
/// From this share of campaigns on, a table would want a way to break ties.
const MANY_TIES: f64 = 0.1;

pub(crate) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    // Stables that differ were set up to be compared. Those that are alike leave only the men's lot to tell.
    if rivals::differ(base, &WIN_RATE) {
        winners(base, &mut summary);
        roster(base, &mut summary);
        survival(base, &mut summary);
        crowd(base, &mut summary);
    } else {
        survival(base, &mut summary);
        crowd(base, &mut summary);
        winners(base, &mut summary);
        roster(base, &mut summary);
    }
    summary.findings.extend(toll(base));
    types(base, &mut summary);
    summary.lead(base.whole(&LOSER_DEATH_RATE));
    summary.note(base.whole(&MERCY_RATE));
    summary.note([1, 5].into_iter().filter_map(|bouts| base.get(&SURVIVAL.at(bouts))));
    summary.note([&BOUTS, &DEATHS, &ACCOLADES, &RUDII].into_iter().filter_map(|family| base.whole(family)));
    summary
}

fn winners<'a>(base: &View<'a>, summary: &mut Summary<'a>) {
    rivals::tell(base, &STABLES, summary);
    let ties = base.whole(&TIE_RATE).filter(|ties| !ties.row.key.is_own() && ties.value >= MANY_TIES);
    summary.findings.extend(ties.map(|ties| text![ties.of("of campaigns end in a tie for the best score"), "."]));
}

fn survival(base: &View, summary: &mut Summary) {
    let steps = charts::well_trodden(base);
    let Some(&last) = steps.last() else { return };
    let bouts = |step: &NamedFigure| words::counted(step.step().unwrap_or(0), "bout");
    let whole = steps[0].step() == Some(1);
    let title = match steps.iter().find(|step| step.value < 0.5).filter(|_| whole) {
        Some(half) if half.step() == Some(1) => "Most gladiators die in their first bout".into(),
        Some(half) => format!("Most gladiators are dead within {}", bouts(half)),
        None => format!("{} of gladiators live through {}", last.figure(), bouts(&last)),
    };
    let first = if whole { "their first bout".into() } else { bouts(&steps[0]) };
    let mut finding = steps[0].of(&format!("of gladiators live through {first}"));
    let later = steps.iter().find(|step| step.step() == Some(5)).unwrap_or(&last);
    if later.name != steps[0].name {
        finding = text![finding, ", and ", later.of(&format!("through {}", bouts(later)))];
    }
    summary.findings.push(text![finding, "."]);
    let told = steps.iter().find(|step| whole && step.value < 0.5).unwrap_or(&last).step().unwrap_or(0);
    summary.charts.push(charts::survival_by_bouts(base, title).marked_at(told as f64));
}

fn crowd(base: &View, summary: &mut Summary) {
    let deaths = base.whole(&LOSER_DEATH_RATE).map(|deaths| deaths.of("of losers die"));
    let spared = base.whole(&MERCY_RATE).map(|spared| text!["the crowd spares ", spared.of("of those who appeal")]);
    let parts: Vec<Text> = deaths.into_iter().chain(spared).collect();
    summary.findings.extend((!parts.is_empty()).then(|| text![Text::join(&parts, "; ").capital(), "."]));
    if let [best, .., worst] = base.ranked(&MERCY_RATE_BY_RANK)[..] {
        let (most, least) = (best.figure(), worst.figure());
        let title = format!("The crowd spares a {} {most} of the time, and a {} {least}", best.name, worst.name);
        let ranks = base.family(&MERCY_RATE_BY_RANK);
        summary.charts.push(charts::bars(base, "mercy", title, "Spared, of those who appeal", &ranks, None));
    }
}

fn toll(base: &View) -> Option<Text> {
    let mean = |family: &'static MetricFamily| Some(format!("{} {}", roughly(base.whole(family)?.value), family.name));
    let seen: Vec<String> = [&BOUTS, &DEATHS].into_iter().filter_map(mean).collect();
    let freed = base.whole(&RUDII).map(|rudii| match rudii.value {
        0.0 => "nobody was ever freed".into(),
        ..0.2 if rudii.doubt() < rudii.value / 2.0 => {
            format!("it takes about {} campaigns to free one man", words::rounded(1.0 / rudii.value))
        }
        ..0.2 => "hardly anyone is freed".into(),
        _ => format!("{} men are freed", roughly(rudii.value)),
    });
    let freed = freed.map_or(String::new(), |freed| format!("; {freed}"));
    (!seen.is_empty()).then(|| text!["The average campaign sees about ", words::listed(&seen), freed, "."])
}

fn roughly(mean: f64) -> String {
    if mean < 9.95 { format!("{mean:.1}") } else { words::count(mean.round() as u64) }
}

fn types(base: &View, summary: &mut Summary) {
    let ranked = base.ranked(&TYPE_WIN_RATE);
    let [best, .., worst] = ranked[..] else { return };
    let title = match base.are_apart(best, worst, ranked.len()) {
        true => format!("The types win between {} and {} of their bouts", worst.figure(), best.figure()),
        false => "No type wins clearly more of its bouts than another".into(),
    };
    let measure = if base.family(&ALIVE).is_empty() { "Bouts won" } else { "Bouts won, with the roster's skills" };
    summary.charts.push(charts::bars(base, "types", title, measure, &ranked, Some(0.5)));
}

fn roster(base: &View, summary: &mut Summary) {
    let ranked = base.ranked(&ALIVE);
    let [best, .., worst] = ranked[..] else { return };
    let [most, least] = [best, worst].map(|man| text![man.stated(), " for ", man.name]);
    summary.findings.push(text!["The chance of staying alive runs from ", most, " to ", least, "."]);
    let title = format!("The chance of staying alive is best for {}, at {}", best.name, best.figure());
    summary.charts.push(charts::bars(base, "alive", title, "Chance of staying alive", &ranked, None));
}
