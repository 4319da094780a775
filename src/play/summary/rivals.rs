//! Who wins, for every kind that has a winner.

use super::draft::Summary;
use super::view::{NamedFigure, View};
use crate::answer::{Text, text};
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::summary::charts;
use crate::stats::metric_key::MetricFamily;

/// The metric and the wording with which a summary says who wins most often.
pub(crate) struct Rivalry<'a> {
    pub wins: &'static MetricFamily,
    /// The plural noun for what they win, such as "fights".
    pub trials: &'a str,
    /// The word or words that stand for "each" in "each wins 25%".
    pub each: &'static str,
}

impl<'a> Rivalry<'a> {
    pub const fn new(wins: &'static MetricFamily, trials: &'a str) -> Self {
        Self { wins, trials, each: "each" }
    }
}

/// Says who is the favourite, if anyone is, and draws the win rates.
pub(crate) fn tell<'a>(base: &View<'a>, rivalry: &Rivalry, summary: &mut Summary<'a>) {
    let Rivalry { wins, trials, .. } = *rivalry;
    let ranked = base.ranked(wins);
    let Some((finding, title)) = verdict(base, &ranked, rivalry) else { return };
    let members = base.family(wins);
    let fair = (members.len() > 1).then(|| 1.0 / members.len() as f64);
    summary.findings.push(finding);
    summary.charts.push(charts::bars(base, "win-rate", title, &format!("Share of {trials} won"), &members, fair));
    summary.lead(members);
}

/// Whether anyone is proven to win more often than another.
pub(crate) fn differ(base: &View, wins: &MetricFamily) -> bool {
    let ranked = base.ranked(wins);
    matches!(ranked[..], [first, .., last] if base.are_apart(first, last, ranked.len()))
}

/// A summary that begins with who wins these `trials`, and mentions draws if a table would meet them.
pub(crate) fn wins_and_draws<'a>(base: &View<'a>, trials: &str) -> Summary<'a> {
    let mut summary = Summary::default();
    tell(base, &Rivalry::new(&WIN_RATE, trials), &mut summary);
    if let Some(draws) = base.whole(&DRAW_RATE).filter(|draws| draws.value >= 0.005) {
        summary.findings.push(text![draws.of(&format!("of {} have no winner", base.wording().trials())), "."]);
    }
    summary.note(base.whole(&DRAW_RATE));
    summary
}

/// The finding, and a shorter form of it to head a chart. No verb follows a name, which may be a plural.
fn verdict(base: &View, ranked: &[NamedFigure], rivalry: &Rivalry) -> Option<(Text, String)> {
    let Rivalry { trials, each: who, .. } = *rivalry;
    let (&first, &last) = (ranked.first()?, ranked.last()?);
    let wins = first.of(&format!("of {trials} go to {}", first.name));
    let headline = format!("{} of {trials} are won by {}", first.figure(), first.name);
    let Some(&second) = ranked.get(1) else { return Some((text![wins, "."], headline)) };
    let others = match ranked.len() {
        2 => text![", against ", last.stated_for()],
        _ => text!["; last place goes to ", last.name, ", with ", last.stated()],
    };
    let both = text![wins, ", and ", second.stated(), " to ", second.name];
    let (most, least) = (first.figure().to_string(), last.figure().to_string());
    Some(if first.value == 0.0 {
        (text!["Nobody ever wins: all the ", trials, " are drawn."], "Nobody ever wins".into())
    } else if !differ(base, rivalry.wins) {
        let even = if base.is_exact() { "The odds are even" } else { "There is no clear favourite" };
        let each = if most == least { most } else { format!("between {least} and {most}") };
        let title = format!("{even}: {who} wins {each} of {trials}");
        (if ranked.len() == 2 && !base.is_exact() { text![even, ": ", both, "."] } else { text![title, "."] }, title)
    } else if base.are_apart(first, second, ranked.len()) {
        (text!["The favourite is ", first.name, ", winning ", first.of(&format!("of {trials}")), others, "."], headline)
    } else {
        let (one, other, next) = (first.name, second.name, second.figure());
        let title = format!("{most} of {trials} go to {one}, {next} to {other}, and only {least} to {}", last.name);
        (text!["There is no clear favourite: ", both, others, "."], title)
    })
}
