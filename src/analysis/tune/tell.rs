//! The patch that was found, or the nearest misses, in words, tables and a chart.

use serde_json::json;

use super::judge::Judge;
use super::target::Target;
use super::tunable::{Change, Tunable, assignments};
use crate::analysis::check::bounds;
use crate::analysis::{effect, paste};
use crate::answer::chart::{Chart, Dot, Guide, Plot, Series};
use crate::answer::results::{Estimate, Method};
use crate::answer::verdict::Verdict;
use crate::answer::{Answer, Column, Span, Text, TextTable, keys_of, text};
use crate::run::measure::{Survey, VariantFigures};
use crate::words::{self, some_of};

const OR_EXACT: Span = Span::Flag { typed: ", or add --exact", plain: "" };

/// What `tune` has to report: the change that it found or the nearest misses, their figures, and the verdict.
pub(super) struct Tuning {
    /// The change that was found, or else the nearest misses: one for each variant of `survey`.
    pub changes: Vec<Change>,
    pub survey: Survey,
    pub met: Verdict,
    /// Whether every smaller change was played.
    pub proven: bool,
}

pub(super) fn answer(judge: &Judge, outcome: Tuning) -> Answer {
    let Tuning { changes, survey, met, proven } = outcome;
    let (tunables, targets) = (&judge.tunables, &judge.targets);
    let (change, best) =
        (changes.first().cloned().unwrap_or_default(), survey.variants.first().unwrap_or(&survey.base));
    let goal = match &targets[..] {
        [only] => format!("the target for {} ({})", only.metric.label(), wanted(only)),
        _ => "all targets".to_owned(),
    };
    let (what, state) = (described(tunables, &change), state(targets, best));
    let mut findings = vec![match met {
        Verdict::Fail if change.is_empty() => {
            text!["No change was found that meets ", goal, ". At present ", state, "."]
        }
        Verdict::Fail => {
            text![
                "To come nearest to ",
                goal,
                ", change ",
                what,
                ". Then ",
                state,
                ". Nothing that was tried meets ",
                if targets.len() == 1 { "it." } else { "them all." }
            ]
        }
        _ if change.is_empty() => text!["No change is needed to meet ", goal, ": ", state, "."],
        _ => text!["To meet ", goal, ", change ", what, ". Then ", state, "."],
    }];
    if let (Some(next), Some(played), [_]) = (changes.get(1), survey.variants.get(1), &targets[..]) {
        findings.push(text![
            "The next nearest is to change ",
            described(tunables, next),
            ", which gives ",
            figure(played, &targets[0]),
            "."
        ]);
    }
    let is_near = super::target::standing(targets, best, Target::verdict) != Verdict::Fail;
    findings.push(match (met, survey.method()) {
        (Verdict::Fail, Method::Sampled) if is_near => {
            text!["That is too near to rule out by sampling: widen the targets", OR_EXACT, "."]
        }
        (Verdict::Inconclusive, Method::Sampled) if targets.iter().any(Target::is_point) => {
            text!["It is not confirmed, since no sampled interval fits in a single value: give a range", OR_EXACT, "."]
        }
        (Verdict::Fail, _) => text![Span::Flag {
            typed: "Widen the targets, or let more keys or longer ranges change with --vary.",
            plain: "Take the nearest, widen the target, or try other values or another rule.",
        }],
        (Verdict::Inconclusive, _) => "That lies too near the edge of a target to be sure of.".into(),
        (Verdict::Pass, Method::Exact) => "This was worked out exactly, with no dice rolled.".into(),
        (Verdict::Pass, Method::Sampled) => {
            let (trials, word) = (words::count(survey.depth.trials()), survey.kind.wording.plays());
            text!["This was checked by playing ", trials, " more ", word, " with fresh rolls."]
        }
    });
    let mut tables = vec![targets_table(targets, &survey.base, best)];
    tables.extend((change.len() > 2).then(|| change_table(tunables, &change)));
    tables.extend((changes.len() > 1).then(|| nearest_table(judge, &changes, &survey)));
    let tried = format!("munus tried {}", words::counted(judge.scores.len() as i64 - 1, "change"));
    let mut notes = vec![match (proven, met) {
        (true, Verdict::Pass) => format!("{tried}, including every one that is smaller than this."),
        (true, _) => format!("{tried}, which is all that these ranges allow."),
        (false, _) => format!("{tried}. There were too many to try them all, so it may have missed a better one."),
    }];
    notes.retain(|_| judge.scores.len() > 1);
    let failed = judge.scores.iter().filter(|(change, score)| !change.is_empty() && score.values.is_none()).count();
    let how = if judge.study.is_exact() { "solved" } else { "played" };
    notes.extend((failed > 0).then(|| format!("Of those, {failed} could not be {how} or had nothing to measure.")));
    notes.extend((!judge.study.is_exact()).then(|| format!("The search used seed {}.", judge.seed)));
    let charts = charts(targets, &survey.base, best, met);
    let mut answer = effect::answer(survey, "Tuning");
    let hint = paste::attach(&mut answer, judge.study.scenario, &assignments(tunables, &change));
    answer.hints.extend(hint);
    notes.append(&mut answer.notes);
    answer.data.extend(keys_of(
        json!({ "met": met != Verdict::Fail, "confirmed": met == Verdict::Pass, "search_seed": judge.seed }),
    ));
    Answer { findings, tables, notes, charts, rules: judge.study.rules(), ..answer }
}

fn described(tunables: &[Tunable], change: &Change) -> String {
    let one = |&(tunable, option): &(usize, usize)| {
        let Tunable { name, now, options, .. } = &tunables[tunable];
        let from = now.as_ref().map(|now| format!(" from {now}")).unwrap_or_default();
        format!("{name}{from} to {}", options[option].value.text)
    };
    if change.len() > 2 {
        format!("{} rules", change.len())
    } else {
        words::listed(&change.iter().map(one).collect::<Vec<_>>())
    }
}

fn wanted(target: &Target) -> String {
    bounds(Some(target.low), Some(target.high), target.share)
}

fn figure(played: &VariantFigures, target: &Target) -> Text {
    played.metric(&target.metric).map(Estimate::stated).unwrap_or_default()
}

fn is_met(played: &VariantFigures, target: &Target) -> bool {
    let value = played.metric(&target.metric).and_then(|row| row.value);
    value.is_some_and(|value| target.verdict(value, value, value) == Verdict::Pass)
}

fn state(targets: &[Target], played: &VariantFigures) -> Text {
    let missed: Vec<&str> = targets.iter().filter(|it| !is_met(played, it)).map(|it| it.metric.name()).collect();
    let clause = |target: &Target| text![target.metric.label(), " is ", figure(played, target)];
    match targets.len() {
        1 => text!["that figure is ", figure(played, &targets[0])],
        2 => Text::listed(&targets.iter().map(clause).collect::<Vec<_>>()),
        all if missed.is_empty() => text!["all ", all, " figures lie within their bounds"],
        all => text![missed.len(), " of the ", all, " figures still miss (", some_of(&missed, 3), ")"],
    }
}

fn targets_table(targets: &[Target], base: &VariantFigures, best: &VariantFigures) -> TextTable {
    let row = |target: &Target| {
        let met = if is_met(best, target) { "yes" } else { "no" };
        let before = text![base.metric(&target.metric).map(Estimate::figure)];
        [target.metric.name().into(), wanted(target).into(), before, figure(best, target), met.into()]
    };
    let columns = [["Metric", "Target"].map(Column::words), ["Before", "After"].map(Column::figures)].concat();
    TextTable::new("", columns.into_iter().chain([Column::words("Met?")]), targets.iter().map(row))
}

fn change_table(tunables: &[Tunable], change: &Change) -> TextTable {
    let row = |&(tunable, option): &(usize, usize)| {
        let Tunable { path, now, options, .. } = &tunables[tunable];
        [path.clone(), now.clone().unwrap_or_default(), options[option].value.text.clone()]
    };
    let columns = [Column::words("Key"), Column::figures("From"), Column::figures("To")];
    TextTable::new("The change", columns, change.iter().map(row)).in_detail()
}

fn nearest_table(judge: &Judge, changes: &[Change], survey: &Survey) -> TextTable {
    const MAX_SHOWN: usize = 2;
    let row = |(change, played): (&Change, &VariantFigures)| {
        let sets: Vec<String> = assignments(&judge.tunables, change).iter().map(ToString::to_string).collect();
        let missed = judge.targets.iter().filter(|target| judge.targets.len() == 1 || !is_met(played, target));
        let mut figures: Vec<Text> = missed.map(|it| text![it.metric.name(), " ", figure(played, it)]).collect();
        if figures.len() > MAX_SHOWN {
            let more = text![figures.len() - MAX_SHOWN, " more"];
            figures.splice(MAX_SHOWN.., [more]);
        }
        [sets.join(", ").into(), Text::listed(&figures)]
    };
    let rows = changes.iter().zip(&survey.variants).map(row);
    TextTable::new("The nearest results", ["Change", "Gives"].map(Column::words), rows)
}

/// Before and after: for the targets that are in the same unit as the first, and then for the others.
fn charts(targets: &[Target], base: &VariantFigures, best: &VariantFigures, met: Verdict) -> Vec<Chart> {
    let (alike, others): (Vec<_>, Vec<_>) = targets.iter().partition(|target| target.share == targets[0].share);
    let charts = [alike, others].into_iter().enumerate();
    charts.filter_map(|(place, drawn)| chart(place, &drawn, [base, best], met)).collect()
}

fn chart(place: usize, drawn: &[&Target], [base, best]: [&VariantFigures; 2], met: Verdict) -> Option<Chart> {
    let first = drawn.first()?;
    let series = |(name, played): (&str, &VariantFigures)| {
        let dots = drawn.iter().enumerate().filter_map(|(row, target)| Dot::of(row, played.metric(&target.metric)?));
        Series::new(name, dots.collect())
    };
    let plot = Plot::Bars {
        rows: drawn.iter().map(|target| words::capital(&target.metric.label())).collect(),
        series: [("before", base), ("after", best)].map(series).into(),
        guide: Guide::Allowed(drawn.iter().map(|target| (target.low, target.high)).collect()),
    };
    let title = match met {
        Verdict::Fail => "Even the nearest change misses",
        Verdict::Inconclusive => "The change may meet the targets",
        Verdict::Pass => "The change meets the targets",
    };
    let measure = if first.share { "Share" } else { "Figure" };
    let name = effect::chart_name("tune", place, first.metric.name());
    Some(Chart { name, title: title.into(), measure: measure.into(), share: first.share, plot })
}
