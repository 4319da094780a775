//! Who wins, for every kind that has a winner.

use super::view::{Measured, View};
use super::{Draft, charts, words};

/// Says who is the favourite, if anyone is, and draws the win rates.
pub(super) fn tell<'a>(base: &View<'a>, trials: &str, draft: &mut Draft<'a>) {
    let ranked = base.ranked("win_rate");
    let Some((finding, title)) = verdict(base, &ranked, trials) else { return };
    let members = base.family("win_rate");
    let fair = (members.len() > 1).then(|| 1.0 / members.len() as f64);
    draft.findings.push(finding);
    draft.charts.push(charts::bars(base, "win-rate", title, &format!("Share of {trials} won"), &members, fair));
    draft.lead(members);
}

/// Whether anyone is proven to win more often than another.
pub(super) fn differ(base: &View) -> bool {
    let ranked = base.ranked("win_rate");
    matches!(ranked[..], [first, .., last] if base.are_apart(first, last, ranked.len()))
}

/// Mentions draws if a table would meet them.
pub(super) fn draws<'a>(base: &View<'a>, draft: &mut Draft<'a>) {
    if let Some(draws) = base.get("draw_rate").filter(|draws| draws.value >= 0.005) {
        draft.findings.push(format!("{}.", draws.of(&format!("of {} have no winner", words::trial_word(base.kind())))));
    }
    draft.note(base.get("draw_rate"));
}

/// The finding, and a shorter form of it to head a chart.
fn verdict(base: &View, ranked: &[Measured], trials: &str) -> Option<(String, String)> {
    let (&first, &last) = (ranked.first()?, ranked.last()?);
    let wins = first.of(&format!("of {trials}"));
    let headline = format!("{} of {trials} are won by {}", first.figure(), first.name);
    let Some(&second) = ranked.get(1) else { return Some((format!("{} wins {wins}.", first.name), headline)) };
    let others = match ranked.len() {
        2 => format!("{} wins {}", last.name, last.stated()),
        _ => format!("{} comes last, with {}", last.name, last.stated()),
    };
    Some(if first.value == 0.0 {
        (format!("Nobody ever wins: all the {trials} are drawn."), "Nobody ever wins".into())
    } else if !differ(base) {
        let (even, most, least) =
            (if base.is_exact() { "The odds are even" } else { "No clear favourite" }, first.figure(), last.figure());
        let each = if most == least { most } else { format!("between {least} and {most}") };
        let who = if base.kind() == "campaign" { "each stable" } else { "each" };
        let title = format!("{even}: {who} wins {each} of {trials}");
        let finding = match ranked.len() == 2 && !base.is_exact() {
            true => format!("{even}: {} wins {wins}, and {} {}.", first.name, last.name, last.stated()),
            false => format!("{title}."),
        };
        (finding, title)
    } else if base.are_apart(first, second, ranked.len()) {
        (format!("The favourite is {}, who wins {wins}; {others}.", first.name), headline)
    } else {
        let (one, other) = (first.name, second.name);
        let finding = format!("No clear favourite: {one} wins {wins}, and {other} {}; {others}.", second.stated());
        (
            finding,
            format!(
                "{one} wins {} of {trials}, {other} {}, and {} only {}",
                first.figure(),
                second.figure(),
                last.name,
                last.figure()
            ),
        )
    })
}
