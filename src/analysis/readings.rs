//! Which of the texts' ambiguities matter.

use std::cmp::Reverse;

use super::answer::{Answer, Table};
use super::chart::Chart;
use super::effect::{self, Effect, some_of, table, tornado};
use super::summary::words;
use crate::error::Result;
use crate::rules::{Reading, audit};
use crate::run::measure::{Measured, Survey};
use crate::run::scenario::Variant;
use crate::run::sink::Sink;
use crate::run::study::Study;

pub(crate) fn readings(study: &mut Study, sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let (rules, readings) = (study.rules(), &study.scenario.stack.readings);
    study.replace_variants(that_apply(study, readings)?);
    let mut survey = study.measure(sink)?;
    let metrics = effect::told(study, &survey);
    let among = survey.variants.len() * metrics.len();
    let size =
        |variant: &Measured| variant.difference(&metrics[0]).and_then(|row| row.value).map(|it| it.abs().to_bits());
    survey.variants.sort_by_cached_key(|variant| Reverse(size(variant)));

    let (mut findings, mut tables, mut charts) = (Vec::new(), Vec::new(), Vec::new());
    for (place, metric) in metrics.iter().enumerate().filter(|_| among > 0) {
        let row = |variant| (variant, Effect::of(&survey, variant, metric, among));
        let mut rows: Vec<Row> = survey.variants.iter().map(row).collect();
        rows.sort_by_key(|(_, effect)| Reverse(Effect::weight(effect.as_ref())));
        findings.extend(findings_on(&survey, readings, metric, &rows));
        tables.push(table_of(&survey, metric, &rows));
        charts.extend(
            chart(&survey, metric, &rows).map(|it| Chart { name: effect::chart_name("readings", place, metric), ..it }),
        );
    }
    if among == 0 {
        findings.push("None of the other readings of the texts touches a rule that this scenario plays.".to_owned());
    } else {
        let chief = if study.options.metrics.is_empty() { chief_effects(&survey) } else { Vec::new() };
        findings.extend(elsewhere(&survey, &metrics[0], &chief));
        tables.extend((!chief.is_empty()).then(|| chief_table(&chief)));
        let said = survey.variants.iter().map(|it| [it.variant.clone(), about(readings, &it.variant).to_owned()]);
        tables.push(table("The other readings", ["Reading", "What it says"], said));
    }
    let key = (among > 0).then(|| effect::key(&survey));
    let mut answer = effect::answer(survey, "Other readings of the texts");
    answer.notes.extend(key);
    Ok(Answer { findings, tables, charts, rules, ..answer })
}

type Row<'a> = (&'a Measured, Option<Effect<'a>>);

/// The readings that change a rule which this scenario reads.
fn that_apply(study: &Study, readings: &[Reading]) -> Result<Vec<Variant>> {
    let variants: Vec<_> =
        readings.iter().map(|reading| Variant::named(&reading.name, reading.patch.clone())).collect();
    study.runner.all(&variants, |variant| {
        let mut run = study.run(variant.clone());
        run.game().map(drop).map_err(|error| run.blame(error))
    })?;
    // A reading is meant to lie idle in other kinds, so only its mistakes are told.
    let stack = &study.scenario.stack;
    let patches = stack.variants.iter().map(|(_, patch)| patch).chain(readings.iter().map(|reading| &reading.patch));
    audit(&stack.base, &patches.collect::<Vec<_>>())?;
    Ok(variants.into_iter().filter(|it| it.patch.settings().iter().any(|setting| setting.was_read())).collect())
}

/// Of all metrics, each reading's real effect that a table would notice soonest, if it has any.
fn chief_effects(survey: &Survey) -> Vec<Effect<'_>> {
    let among = survey.variants.iter().map(|variant| variant.differences.len()).sum();
    let wait = |effect: &Effect| effect.to_notice().unwrap_or(u64::MAX);
    let chief = |variant| Effect::all(survey, variant, among).filter(|effect| effect.real).min_by_key(wait);
    let mut effects: Vec<Effect> = survey.variants.iter().filter_map(chief).collect();
    effects.sort_by_key(wait);
    effects
}

/// A reading may leave the metric that is told alone, and still change the game.
fn elsewhere(survey: &Survey, told: &str, chief: &[Effect]) -> Option<String> {
    let moves_it =
        |variant: &&Measured| Effect::of(survey, variant, told, survey.variants.len()).is_some_and(|it| it.real);
    let known: Vec<&str> = survey.variants.iter().filter(moves_it).map(|variant| variant.variant.as_str()).collect();
    let others = chief.iter().map(|effect| effect.after).filter(|row| !known.contains(&row.variant.as_str()));
    let others: Vec<String> = others.map(|row| format!("{} ({})", row.variant, row.metric)).collect();
    (!others.is_empty()).then(|| format!("But other figures are moved by {}.", some_of(&others, 4)))
}

fn chief_table(chief: &[Effect]) -> Table {
    let row = |effect: &Effect| {
        let ([from, to], notice) = (effect.ends(), effect.to_notice().map(words::count).unwrap_or_default());
        [effect.after.variant.clone(), effect.after.metric.clone(), from, to, notice]
    };
    let headers = ["Reading", "Metric", "As ruled", "Read so", "To notice"];
    table("What each reading changes most clearly, of all figures", headers, chief.iter().map(row))
}

fn about<'a>(readings: &'a [Reading], name: &str) -> &'a str {
    readings.iter().find(|reading| reading.name == name).map_or("", |reading| &reading.about)
}

fn real<'a>(rows: &[Row<'a>]) -> Vec<Effect<'a>> {
    rows.iter().filter_map(|(_, effect)| effect.filter(|effect| effect.real)).collect()
}

fn findings_on(survey: &Survey, readings: &[Reading], metric: &str, rows: &[Row]) -> Vec<String> {
    let (real, meaning) = (real(rows), words::meaning(&survey.kind, metric));
    let Some(most) = real.first() else {
        return vec![format!("No other reading of the texts clearly moves {meaning}.")];
    };
    let name = &most.after.variant;
    let mut findings = vec![format!(
        "For {meaning}, the reading that matters most is {name}. {} Read so, {}.{}",
        about(readings, name),
        most.clause(&survey.kind),
        most.noticed(&survey.kind)
    )];
    let others: Vec<&str> = real[1..].iter().map(|effect| effect.after.variant.as_str()).collect();
    let less = (!others.is_empty()).then(|| format!("That figure is moved less by {}.", some_of(&others, 5)));
    let rest = rows.len() - real.len();
    let rest = (rest > 0).then(|| format!("Of the {} readings, {rest} made no clear difference to it.", rows.len()));
    let closing: Vec<String> = less.into_iter().chain(rest).collect();
    findings.extend((!closing.is_empty()).then(|| closing.join(" ")));
    findings
}

fn table_of(survey: &Survey, metric: &str, rows: &[Row]) -> Table {
    let row = |(variant, effect): &Row| {
        let told = |effect: Effect| (effect.ends(), effect.stated(), effect.verdict().to_owned());
        let ([_, figure], change, real) = effect.map(told).unwrap_or_default();
        let notice = effect.and_then(Effect::to_notice).map(words::count).unwrap_or_default();
        [variant.variant.clone(), figure, change, real, notice]
    };
    let base = survey.base.metric(metric).map(words::stated).unwrap_or_default();
    let title = format!("{}, which is {base} as ruled", words::capital(&words::meaning(&survey.kind, metric)));
    table(title, ["Reading", "Figure", "Difference", "Real?", "To notice"], rows.iter().map(row))
}

fn chart(survey: &Survey, metric: &str, rows: &[Row]) -> Option<Chart> {
    let meaning = words::meaning(&survey.kind, metric);
    let title = match real(rows).first() {
        Some(most) => format!("The reading {} moves {meaning} most", most.after.variant),
        None => format!("No other reading clearly moves {meaning}"),
    };
    let rows: Vec<_> = rows.iter().map(|(variant, effect)| (variant.variant.clone(), [*effect])).collect();
    tornado(&survey.kind, title, ["change"], &rows)
}
