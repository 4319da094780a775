//! The patch that was found, or the nearest misses, in words, tables and a chart.

use serde_json::json;

use super::judge::Judge;
use super::knob::{Change, Knob};
use super::paste::{Pasted, value};
use super::target::Target;
use crate::analysis::answer::{Answer, Table, Verdict};
use crate::analysis::chart::{Chart, Dot, Guide, Plot, Series};
use crate::analysis::check::bounds;
use crate::analysis::effect::{self, some_of, table};
use crate::analysis::summary::words;
use crate::run::measure::{Measured, Survey};
use crate::run::results::Method;

pub(super) struct Outcome {
    /// The one that was found, or else the nearest: one for each variant of the survey. No change at all has none.
    pub changes: Vec<Change>,
    pub survey: Survey,
    pub met: Verdict,
    /// Whether every smaller change was played.
    pub proven: bool,
}

pub(super) fn answer(judge: &Judge, outcome: Outcome) -> Answer {
    let Outcome { changes, survey, met, proven } = outcome;
    let (knobs, targets) = (&judge.knobs, &judge.targets);
    let (change, best) =
        (changes.first().cloned().unwrap_or_default(), survey.variants.first().unwrap_or(&survey.base));
    let goal = if targets.len() == 1 { "the target" } else { "all targets" };
    let (what, state) = (described(knobs, &change), state(&survey.kind, targets, best));
    let mut findings = vec![match met {
        Verdict::Fail if change.is_empty() => format!("No change was found that meets {goal}. As it is, {state}."),
        Verdict::Fail => {
            format!("No change was found that meets {goal}. The nearest is to change {what}: then {state}.")
        }
        _ if change.is_empty() => format!("No change is needed: {state}."),
        _ => format!("To meet {goal}, change {what}: then {state}."),
    }];
    let is_near = super::standing(targets, best, Target::verdict) != Verdict::Fail;
    findings.push(match (met, survey.method()) {
        (Verdict::Fail, Method::Sampled) if is_near => {
            "That is too near to rule out by sampling: widen the targets, or add --exact.".to_owned()
        }
        (Verdict::Inconclusive, Method::Sampled) if targets.iter().any(Target::is_point) => {
            "It is not confirmed, since no sampled interval fits in a single value: give a range, or add --exact."
                .to_owned()
        }
        (Verdict::Fail, _) => "Widen the targets, or let more keys or longer ranges change with --vary.".to_owned(),
        (Verdict::Inconclusive, _) => "That lies too near the edge of a target to be sure of.".to_owned(),
        (Verdict::Pass, Method::Exact) => "The solver confirms it.".to_owned(),
        (Verdict::Pass, Method::Sampled) => {
            let (trials, word) = (words::count(survey.depth.trials()), effect::plays(&survey.kind));
            format!("It was confirmed in {trials} {word}, on dice that the search did not use.")
        }
    });
    let mut tables = vec![targets_table(targets, &survey.base, best)];
    tables.extend((change.len() > 2).then(|| change_table(knobs, &change)));
    tables.extend((changes.len() > 1).then(|| nearest_table(targets, &survey)));
    let tried = format!("Changes played: {}", words::count(judge.scores.len() as u64 - 1));
    let mut notes = vec![match (proven, met) {
        (true, Verdict::Pass) => format!("{tried}, among them every smaller one."),
        (true, _) => format!("{tried}, which is all that these ranges allow."),
        (false, _) => format!("{tried}, the most promising of too many to play. A better one may have been missed."),
    }];
    notes.retain(|_| judge.scores.len() > 1);
    let failed = judge.scores.iter().filter(|(change, score)| !change.is_empty() && score.values.is_none()).count();
    let how = if judge.is_exact() { "solved" } else { "played" };
    notes.extend((failed > 0).then(|| format!("Of those, {failed} could not be {how} or had nothing to measure.")));
    notes.extend((!judge.is_exact()).then(|| format!("The search used seed {}.", judge.seed)));
    let patch: Vec<_> = change
        .iter()
        .map(|&(knob, notch)| (knobs[knob].path.clone(), value(&knobs[knob].notches[notch].value)))
        .collect();
    let sets: Vec<String> = change.iter().map(|&(knob, notch)| knobs[knob].set(notch)).collect();
    let pasted = Pasted::of(judge.study.scenario, &sets);
    notes.extend(pasted.as_ref().map(|pasted| pasted.note.clone()));
    let extra = json!({ "met": met != Verdict::Fail, "confirmed": met == Verdict::Pass, "search_seed": judge.seed });
    let charts = charts(targets, &survey.base, best, met);
    let answer = effect::answer(survey, "Tuning");
    notes.extend(answer.notes.iter().cloned());
    Answer {
        findings,
        tables,
        notes,
        charts,
        patch: Some(patch),
        toml: pasted.and_then(|pasted| pasted.toml),
        extra: extra.as_object().cloned().unwrap_or_default(),
        rules: judge.study.rules(),
        ..answer
    }
}

fn described(knobs: &[Knob], change: &Change) -> String {
    let one = |&(knob, notch): &(usize, usize)| {
        let Knob { path, now, notches, .. } = &knobs[knob];
        let from = now.as_ref().map(|now| format!(" from {now}")).unwrap_or_default();
        format!("{path}{from} to {}", notches[notch].value)
    };
    if change.len() > 2 {
        format!("{} keys", change.len())
    } else {
        words::listed(&change.iter().map(one).collect::<Vec<_>>())
    }
}

fn figure(played: &Measured, target: &Target) -> String {
    played.metric(&target.metric).map(words::stated).unwrap_or_default()
}

fn is_met(played: &Measured, target: &Target) -> bool {
    let value = played.metric(&target.metric).and_then(|row| row.value);
    value.is_some_and(|value| target.verdict(value, value, value) == Verdict::Pass)
}

fn state(kind: &str, targets: &[Target], played: &Measured) -> String {
    let missed: Vec<&str> = targets.iter().filter(|it| !is_met(played, it)).map(|it| it.metric.as_str()).collect();
    let clause = |target: &Target| format!("{} is {}", words::meaning(kind, &target.metric), figure(played, target));
    match targets.len() {
        ..=2 => words::listed(&targets.iter().map(clause).collect::<Vec<_>>()),
        all if missed.is_empty() => format!("all {all} figures lie within their bounds"),
        all => format!("{} of the {all} figures still miss ({})", missed.len(), some_of(&missed, 3)),
    }
}

fn targets_table(targets: &[Target], base: &Measured, best: &Measured) -> Table {
    let row = |target: &Target| {
        let (wanted, met) = (
            bounds(Some(target.low), Some(target.high), target.share),
            if is_met(best, target) { "yes" } else { "no" },
        );
        let before = base.metric(&target.metric).map(words::figure).unwrap_or_default();
        [target.metric.clone(), wanted, before, figure(best, target), met.to_owned()]
    };
    table("", ["Metric", "Target", "Before", "After", "Met?"], targets.iter().map(row))
}

fn change_table(knobs: &[Knob], change: &Change) -> Table {
    let row = |&(knob, notch): &(usize, usize)| {
        let Knob { path, now, notches, .. } = &knobs[knob];
        [path.clone(), now.clone().unwrap_or_default(), notches[notch].value.clone()]
    };
    Table { detail: true, ..table("The change", ["Key", "From", "To"], change.iter().map(row)) }
}

fn nearest_table(targets: &[Target], survey: &Survey) -> Table {
    let row = |played: &Measured| {
        let missed = targets.iter().filter(|target| targets.len() == 1 || !is_met(played, target));
        let figures: Vec<String> = missed.map(|it| format!("{} {}", it.metric, figure(played, it))).collect();
        [played.variant.replace(',', ", "), some_of(&figures, 2)]
    };
    table("The nearest results", ["Change", "Gives"], survey.variants.iter().map(row))
}

/// Before and after: for the targets that are in the same unit as the first, and then for the others.
fn charts(targets: &[Target], base: &Measured, best: &Measured, met: Verdict) -> Vec<Chart> {
    let (alike, others): (Vec<_>, Vec<_>) = targets.iter().partition(|target| target.share == targets[0].share);
    let charts = [alike, others].into_iter().enumerate();
    charts.filter_map(|(place, drawn)| chart(place, &drawn, [base, best], met)).collect()
}

fn chart(place: usize, drawn: &[&Target], [base, best]: [&Measured; 2], met: Verdict) -> Option<Chart> {
    let first = drawn.first()?;
    let series = |(name, played): (&str, &Measured)| {
        let dots = drawn.iter().enumerate().filter_map(|(row, target)| Dot::of(row, played.metric(&target.metric)?));
        Series { name: name.to_owned(), dots: dots.collect() }
    };
    let plot = Plot::Bars {
        rows: drawn.iter().map(|target| target.metric.clone()).collect(),
        series: [("before", base), ("after", best)].map(series).into(),
        guide: Guide::Allowed(drawn.iter().map(|target| (target.low, target.high)).collect()),
    };
    let title = match met {
        Verdict::Fail => "Even the nearest change misses",
        Verdict::Inconclusive => "The change may meet the targets",
        Verdict::Pass => "The change meets the targets",
    };
    let measure = if first.share { "Share" } else { "Figure" };
    let name = effect::chart_name("tune", place, &first.metric);
    Some(Chart { name, title: title.into(), measure: measure.into(), share: first.share, plot })
}
