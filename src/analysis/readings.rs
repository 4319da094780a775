//! Which of the texts' ambiguities matter.

use std::cmp::Reverse;

use super::effect::{self, Effect, tornado};
use crate::answer::chart::Chart;
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, text};
use crate::error::Result;
use crate::rules::{Reading, audit};
use crate::run::measure::{Survey, VariantFigures};
use crate::run::scenario::Variant;
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::metric_key::MetricKey;
use crate::words::{self, some_of};

pub(crate) fn readings(study: &mut Study, sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let (rules, readings) = (study.rules(), &study.scenario.loaded.readings);
    study.replace_variants(that_apply(study, readings)?);
    let mut survey = study.measure(sink)?;
    let metrics = effect::told(study, &survey);
    let among = survey.variants.len() * metrics.len();
    let size = |variant: &VariantFigures| {
        variant.difference(&metrics[0]).and_then(|row| row.value).map(|it| it.abs().to_bits())
    };
    survey.variants.sort_by_cached_key(|variant| Reverse(size(variant)));

    let (mut findings, mut tables, mut charts) = (Vec::new(), Vec::new(), Vec::new());
    for (place, metric) in metrics.iter().enumerate().filter(|_| among > 0) {
        let row = |variant| (variant, Effect::of(&survey, variant, metric, among));
        let mut rows: Vec<ReadingEffect> = survey.variants.iter().map(row).collect();
        rows.sort_by_key(|(_, effect)| Reverse(Effect::weight(effect.as_ref())));
        findings.extend(findings_on(&survey, readings, metric, &rows));
        tables.push(table_of(&survey, metric, &rows));
        charts.extend(chart(place, metric, &rows));
    }
    if among == 0 {
        findings.push("None of the other readings of the texts touches a rule that this scenario plays.".into());
    } else {
        let chief = if study.options.metrics.is_empty() { chief_effects(&survey) } else { Vec::new() };
        findings.extend(elsewhere(&survey, &metrics[0], &chief));
        tables.extend((!chief.is_empty()).then(|| chief_table(&chief)));
        let said = survey.variants.iter().map(|it| [it.variant.clone(), about(readings, &it.variant).to_owned()]);
        tables.push(TextTable::new("The other readings", ["Reading", "What it says"].map(Column::words), said));
    }
    let key = (among > 0).then(|| effect::key(&survey));
    let mut answer = effect::answer(survey, "Other readings of the texts");
    answer.notes.extend(key);
    Ok(Answer { findings, tables, charts, rules, ..answer })
}

/// One reading's figures, and its effect on the metric that is told.
type ReadingEffect<'a> = (&'a VariantFigures, Option<Effect<'a>>);

/// The readings that change a rule which this scenario reads.
fn that_apply(study: &Study, readings: &[Reading]) -> Result<Vec<Variant>> {
    let variants: Vec<_> =
        readings.iter().map(|reading| Variant::named(&reading.name, reading.patch.clone())).collect();
    study.runner.all(&variants, |variant| {
        let mut run = study.run(variant.clone());
        run.game().map(drop).map_err(|error| run.blame(error))
    })?;
    // A reading is meant to lie idle in other kinds, so only its mistakes are told.
    let loaded = &study.scenario.loaded;
    let patches = loaded.variants.iter().map(|(_, patch)| patch).chain(readings.iter().map(|reading| &reading.patch));
    audit(&loaded.base, &patches.collect::<Vec<_>>())?;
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
fn elsewhere(survey: &Survey, told: &MetricKey, chief: &[Effect]) -> Option<Text> {
    let moves_it =
        |variant: &&VariantFigures| Effect::of(survey, variant, told, survey.variants.len()).is_some_and(|it| it.real);
    let known: Vec<&str> = survey.variants.iter().filter(moves_it).map(|variant| variant.variant.as_str()).collect();
    let others = chief.iter().map(|effect| effect.after).filter(|row| !known.contains(&row.variant.as_str()));
    let others: Vec<String> = others.map(|row| format!("{} (which moves {})", row.variant, row.key.label())).collect();
    (!others.is_empty()).then(|| text!["These readings matter for other figures: ", some_of(&others, 4), "."])
}

fn chief_table(chief: &[Effect]) -> TextTable {
    let row = |effect: &Effect| {
        let ([from, to], notice) = (effect.ends(), effect.to_notice().map(words::count).unwrap_or_default());
        [text![effect.after.variant], text![effect.after.metric], text![from], text![to], text![notice]]
    };
    let figures = ["As ruled", "Read so", "To notice"].map(Column::figures);
    let headers = ["Reading", "Metric"].map(Column::words).into_iter().chain(figures);
    TextTable::new("What each reading changes most clearly, of all figures", headers, chief.iter().map(row))
}

fn about<'a>(readings: &'a [Reading], name: &str) -> &'a str {
    readings.iter().find(|reading| reading.name == name).map_or("", |reading| &reading.about)
}

fn real<'a>(rows: &[ReadingEffect<'a>]) -> Vec<Effect<'a>> {
    rows.iter().filter_map(|(_, effect)| effect.filter(|effect| effect.real)).collect()
}

fn findings_on(survey: &Survey, readings: &[Reading], metric: &MetricKey, rows: &[ReadingEffect]) -> Vec<Text> {
    let (real, meaning) = (real(rows), metric.label());
    let Some(most) = real.first() else {
        return vec![text!["No other reading of the texts clearly moves ", meaning, "."]];
    };
    let name = &most.after.variant;
    let lead = format!("For {meaning}, the reading that matters most is {name}. {} Read so, ", about(readings, name));
    let mut findings = vec![text![lead, most.clause(), ".", most.noticed(survey.kind.wording)]];
    let others: Vec<&str> = real[1..].iter().map(|effect| effect.after.variant.as_str()).collect();
    let less = (!others.is_empty()).then(|| text!["These readings move it less: ", some_of(&others, 5), "."]);
    let rest = rows.len() - real.len();
    let rest =
        (rest > 0).then(|| text!["Of the ", rows.len(), " readings, ", rest, " made no clear difference to it."]);
    let closing: Vec<Text> = less.into_iter().chain(rest).collect();
    findings.extend((!closing.is_empty()).then(|| Text::join(&closing, " ")));
    findings
}

fn table_of(survey: &Survey, metric: &MetricKey, rows: &[ReadingEffect]) -> TextTable {
    let row = |(variant, effect): &ReadingEffect| {
        let figure = text![effect.map(|effect| effect.after.end_of(effect.difference))];
        let change = text![effect.map(|effect| effect.difference.change_stated())];
        let real = text![effect.map(|effect| effect.verdict())];
        let notice = text![effect.and_then(Effect::to_notice).map(words::count)];
        [text![variant.variant], figure, change, real, notice]
    };
    let base = survey.base.metric(metric).map(Estimate::stated).unwrap_or_default();
    let title = text![words::capital(&metric.label()), ", which is ", base, " as ruled"];
    TextTable::new(
        title,
        [
            Column::words("Reading"),
            Column::figures("Figure"),
            Column::figures("Difference"),
            Column::words("Real?"),
            Column::figures("To notice"),
        ],
        rows.iter().map(row),
    )
}

fn chart(place: usize, metric: &MetricKey, rows: &[ReadingEffect]) -> Option<Chart> {
    let meaning = metric.label();
    let title = match real(rows).first() {
        Some(most) => format!("The reading {} moves {meaning} most", most.after.variant),
        None => format!("No other reading clearly moves {meaning}"),
    };
    let rows: Vec<_> = rows.iter().map(|(variant, effect)| (variant.variant.clone(), [*effect])).collect();
    tornado(effect::chart_name("readings", place, metric.name()), title, ["change"], &rows)
}
