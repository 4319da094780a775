//! What a run of `tournament` found.

use super::metrics::{MATCHUP, SPREAD};
use crate::answer::chart::{Chart, Plot};
use crate::answer::{Column, Text, TextTable, text};
use crate::play::metrics::WIN_RATE;
use crate::play::summary::{NamedFigure, Summary, View, charts};
use crate::stats::metric_key::MetricSubject;

const MEASURE: &str = "Duels won, with draws as halves";

pub(super) fn summarise<'a>(base: &View<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    let ranked = base.ranked(&WIN_RATE);
    if let Some((finding, title)) = standings(base, &ranked) {
        summary.findings.push(finding);
        summary.charts.push(charts::bars(base, "win-rate", title, MEASURE, &ranked, Some(0.5)));
    }
    summary.findings.extend(evenness(&ranked));
    let matchups = base.ranked(&MATCHUP);
    if let Some(most) = matchups.first()
        && let MetricSubject::Pair(winner, loser) = most.row.key.subject()
    {
        let beats = format!("{winner} beats {loser} in");
        summary.findings.push(text!["In the most one-sided pairing, ", beats, " ", most.of("of duels"), "."]);
        let title = format!("At its most one-sided, {beats} {} of duels", most.figure());
        summary.charts.extend((ranked.len() > 1).then(|| heat_map(base, &ranked, title)));
    }
    summary.grid = table(base, &ranked);
    summary.lead(ranked.into_iter().chain(base.whole(&SPREAD)));
    // The standings show it. With matchups there is also a table of every figure to hold it.
    summary.note(base.whole(&SPREAD).filter(|_| matchups.is_empty()));
    summary
}

fn standings(base: &View, ranked: &[NamedFigure]) -> Option<(Text, String)> {
    let [best, .., worst] = *ranked else { return None };
    let (top, bottom) = (best.of("of his duels"), worst.stated());
    if !base.are_apart(best, worst, ranked.len()) {
        let title = "No fighter clearly stands out";
        return Some((text![title, ": the best wins ", top, ", and the worst ", bottom, "."], title.into()));
    }
    let (first, last) = (best.name, worst.name);
    let title = format!("Win rates run from {} for {first} to {} for {last}", best.figure(), worst.figure());
    let record = text!["The best record is that of ", first, ", who wins ", top];
    Some((text![record, "; the worst is that of ", last, ", with ", bottom, "."], title))
}

fn evenness(ranked: &[NamedFigure]) -> Option<Text> {
    let even = ranked.iter().filter(|fighter| (0.45..=0.55).contains(&fighter.value)).count();
    (ranked.len() > 3).then(|| match even {
        0 => "Nobody wins between 45% and 55%.".into(),
        1 => text!["Only one of the ", ranked.len(), " wins between 45% and 55%."],
        _ if even == ranked.len() => text!["All ", even, " win between 45% and 55%."],
        _ => text![even, " of the ", ranked.len(), " win between 45% and 55%."],
    })
}

fn heat_map(base: &View, ranked: &[NamedFigure], title: String) -> Chart {
    let names: Vec<String> = ranked.iter().map(|fighter| fighter.name.into()).collect();
    let cell = |one: &str, other: &str| Some(base.get(&MATCHUP.of_pair(one, other))?.dot(0));
    let cells = names.iter().map(|one| names.iter().map(|other| cell(one, other)).collect()).collect();
    let (down, along) = ("the fighter".into(), "his foe".into());
    let plot = Plot::Heat { span: None, down, along, rows: names.clone(), columns: names, cells, centre: Some(0.5) };
    Chart { name: "matchups".into(), title, measure: MEASURE.into(), share: true, plot }
}

/// Each fighter's record, with the foe whom he should fear most.
fn table(base: &View, ranked: &[NamedFigure]) -> Option<TextTable> {
    let mut table = base.grid("Fighter", ranked, &[("Win rate", &WIN_RATE)])?;
    let hardest = |fighter: &NamedFigure| {
        let against =
            ranked.iter().filter_map(|foe| Some((foe.name, base.get(&MATCHUP.of_pair(fighter.name, foe.name))?)));
        let (foe, odds) = against.min_by(|one, other| one.1.value.total_cmp(&other.1.value))?;
        Some([foe.into(), odds.stated()])
    };
    if let Some(foes) = ranked.iter().map(hardest).collect::<Option<Vec<_>>>() {
        table.columns.extend([Column::words("Hardest foe"), Column::figures("Wins against him")]);
        for (row, foe) in table.rows.iter_mut().zip(foes) {
            row.extend(foe);
        }
    }
    Some(table)
}
