//! What a change does, whether that is real, and whether a table would notice.

mod cast;

use std::cmp::Reverse;
use std::collections::HashSet;

use cast::WITH;
pub(crate) use cast::{Further, variants};
use serde_json::{Value, json};

use super::answer::{Answer, Table};
use super::effect::{self, Effect, MAX_TOLD, table};
use super::parts::Parts;
use super::plain;
use super::summary::{STAND_IN, words};
use crate::error::Result;
use crate::run::measure::{Measured, Survey};
use crate::run::results::Estimate;
use crate::run::sink::Sink;
use crate::run::study::Study;

const SCREEN: usize = 14;
const MAX_VARIANTS_TOLD: usize = 5;

pub(crate) fn compare(study: &mut Study, with: &[String], sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let mut survey = study.measure(sink)?;
    let rules = study.rules();
    let mut summary = plain::answer(survey.clone().into(), &study.options.metrics);
    survey.keep(&study.options.metrics);
    let (focus, among) = (study.focus(), survey.variants.iter().map(|variant| variant.differences.len()).sum());
    // What was asked for on the command line comes last among the variants, and is told first.
    let (own, asked) = survey.variants.split_at(study.scenario.stack.variants.len());
    let variants: Vec<&Measured> = asked.iter().chain(own).collect();
    let ranked: Vec<_> = variants.iter().map(|variant| ranked(&survey, variant, &focus, among)).collect();

    let mut findings = findings(&survey, &variants, &ranked, with, &focus);
    findings.extend(cast::laid_over(study, asked));
    let mut tables = tables(&survey, &ranked, &focus);
    let mut extra = serde_json::Map::new();
    extra.insert("comparisons".into(), ranked.iter().flatten().map(comparison).collect());
    if with.len() > 1
        && let Some(whole) =
            ranked[asked.len() - 1].iter().min_by_key(|it| (!it.real, !focus.contains(&it.after.metric)))
    {
        let parts = Parts::play(study, &survey, with, whole)?;
        let after_with = if ranked.len() == 1 { findings.len() } else { asked.len().min(findings.len()) };
        findings.splice(after_with..after_with, parts.finding(&survey.kind));
        tables.insert(tables.partition_point(|table| !table.detail), parts.table(&survey.kind));
        summary.charts.extend(parts.chart(&survey.kind));
        extra.insert("parts".into(), parts.json());
    }
    let mut notes = vec![format!("Differences of shares are in points. {}", effect::key(&survey))];
    notes.extend((survey.kind == "campaign").then(|| STAND_IN.to_owned()));
    notes.extend(words::caveat(&summary.results));
    summary.charts.sort_by_key(|chart| !["variants", "parts"].contains(&chart.name.as_str()));
    Ok(Answer { findings, tables, notes, extra, rules, ..summary })
}

/// A variant's effects: the real ones first, then those that a table would notice soonest, then those in focus.
fn ranked<'a>(survey: &'a Survey, variant: &'a Measured, focus: &[String], among: usize) -> Vec<Effect<'a>> {
    let (mut effects, focus) =
        (Vec::from_iter(Effect::all(survey, variant, among)), focus.iter().collect::<HashSet<_>>());
    effects.sort_by_cached_key(|it| {
        (Reverse(it.real), it.to_notice().unwrap_or(u64::MAX), Reverse(focus.contains(&it.after.metric)))
    });
    // Whatever leads, the first real effect in focus comes next.
    if let Some(chief @ 1..) = effects.iter().position(|it| it.real && focus.contains(&it.after.metric)) {
        effects[1..=chief].rotate_right(1);
    }
    effects
}

fn comparison(effect: &Effect) -> Value {
    let Estimate { variant, metric, .. } = effect.after;
    json!({ "variant": variant, "metric": metric, "real": effect.real, "trials_to_notice": effect.to_notice() })
}

fn findings(
    survey: &Survey,
    variants: &[&Measured],
    ranked: &[Vec<Effect>],
    with: &[String],
    focus: &[String],
) -> Vec<String> {
    let mut variants: Vec<_> = variants.iter().zip(ranked).collect();
    if variants.len() > MAX_VARIANTS_TOLD {
        variants.sort_by_key(|(_, effects)| !effects.first().is_some_and(|effect| effect.real));
    }
    let mut findings: Vec<String> = variants
        .iter()
        .take(MAX_VARIANTS_TOLD)
        .flat_map(|(variant, effects)| {
            if ranked.len() == 1 {
                return of_one(survey, variant, effects, MAX_TOLD, with);
            }
            let in_focus = |place: usize| effects.get(place).is_some_and(|it| focus.contains(&it.after.metric));
            let most = if in_focus(1) && !in_focus(0) { 2 } else { 1 };
            vec![of_one(survey, variant, effects, most, with).join(" ")]
        })
        .collect();
    if variants.len() > MAX_VARIANTS_TOLD {
        findings.push(format!("The table has {} more variants.", variants.len() - MAX_VARIANTS_TOLD));
    }
    findings
}

fn of_one(survey: &Survey, variant: &Measured, effects: &[Effect], most: usize, with: &[String]) -> Vec<String> {
    let kind = &survey.kind;
    let under = match with {
        [one] if variant.variant == WITH => format!("With {one}"),
        [_, _, ..] if variant.variant == WITH => "With the changes".to_owned(),
        _ => format!("With {}", variant.variant),
    };
    // One win rate says what the others would.
    let mut families = HashSet::new();
    let told = effects.iter().filter(|it| it.real && families.insert(it.after.metric.split('.').next())).take(most);
    let sentence = |(place, effect): (usize, &Effect)| match place {
        0 => format!("{under}, {}.{}", effect.clause(kind), effect.noticed(kind)),
        _ => format!("{}.", words::capital(&effect.clause(kind))),
    };
    let mut sentences: Vec<String> = told.enumerate().map(sentence).collect();
    // That a rule leaves the balance alone is a finding too.
    let mut wins = effects.iter().filter(|it| it.after.metric.starts_with("win_rate."));
    if most == MAX_TOLD
        && !sentences.is_empty()
        && !wins.clone().any(|it| it.real)
        && let Some(win) = wins.next()
    {
        let meaning = words::meaning(kind, &win.after.metric);
        sentences.push(format!("No change in who wins is proven: {meaning} moves by {}.", win.stated()));
    }
    match effects.first() {
        _ if !sentences.is_empty() => sentences,
        _ if variant.unchanged => vec![format!("{under}, nothing changes at all.")],
        None => vec![format!("{under}, there is nothing to measure.")],
        Some(effect) => {
            let meaning = words::meaning(kind, &effect.after.metric);
            vec![format!("{under}, no difference is proven: {meaning} moves by {}.", effect.stated())]
        }
    }
}

/// The differences that matter most, then all of them.
fn tables(survey: &Survey, ranked: &[Vec<Effect>], focus: &[String]) -> Vec<Table> {
    let row = |effect: &Effect| {
        let (after, [from, to]) = (effect.after, effect.ends());
        let (real, notice) = (effect.verdict().to_owned(), effect.to_notice().map(words::count).unwrap_or_default());
        let (variant, metric) = (after.variant.clone(), after.metric.clone());
        [variant, metric, from, to, effect.cell(), real, notice]
    };
    let headers = ["Variant", "Metric", "Base", "Changed", "Difference", "Real?", "To notice"];
    let each = (SCREEN / survey.variants.len()).max(1);
    let is_chief = |it: &&Effect| it.real || it.value != 0.0 && focus.contains(&it.after.metric);
    let chief = ranked.iter().flat_map(|all| all.iter().take(each).filter(is_chief));
    let whole = table("Every difference", headers, ranked.iter().flatten().map(row));
    let tables = [table("", headers, chief.map(row)), Table { detail: true, ..whole }];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}
