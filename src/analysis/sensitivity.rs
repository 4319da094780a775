//! Which numbers matter, and which rules never come into play.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::json;

use super::effect::{self, Effect, tornado};
use super::in_force::{self, numbers_in_play, values_in_play};
use super::number::Steppable;
use crate::answer::chart::Chart;
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::error::Result;
use crate::files::MemoryFiles;
use crate::rules::Assignment;
use crate::rules::tree::Value;
use crate::run::depth::Depth;
use crate::run::looks::growing;
use crate::run::measure::{Survey, VariantFigures};
use crate::run::scenario::Variant;
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::metric_key::MetricKey;
use crate::words::some_of;

const SCREEN: usize = 12;
const MAX_DRAWN: usize = 20;
/// Most rules show within so few trials that they are in play, and need be played no further.
const GLANCE: u64 = 8;

/// A numeric rule that `sensitivity` tries: its path, its value now, and its `ends` a step down and up, if playable.
struct MovedNumber {
    path: String,
    now: Steppable,
    ends: [Option<Steppable>; 2],
}

/// A numeric rule, and what its steps down and up do to one metric.
type NumberEffects<'a> = (&'a MovedNumber, [Option<Effect<'a>>; 2]);

/// Each number is moved by `steps` steps.
pub(crate) fn sensitivity(study: &mut Study, steps: i64, sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let (base, rules) = (&study.scenario.loaded.base, study.rules());
    let number = |(path, now): (String, Steppable)| MovedNumber {
        ends: [-steps, steps].map(|steps| now.playable(&path, steps)),
        path,
        now,
    };
    let numbers: Vec<MovedNumber> = numbers_in_play(base).into_iter().map(number).collect();
    let is_formula =
        |(path, value): &(&str, &Value)| matches!(value, Value::Text(_)) && in_force::number(base, path).is_none();
    let formulas: Vec<&str> = values_in_play(base).filter(is_formula).map(|(path, _)| path).collect();

    // A step may lead out of what the rules allow, as to a seventh stable.
    study.lenient = true;
    study.replace_variants(numbers.iter().flat_map(MovedNumber::steps).flatten().filter_map(|step| variant(&step)));
    let mut survey = study.measure(sink)?;
    let metrics = effect::told(study, &survey);
    let idle = IdleRules::find(study, &survey, &numbers, &formulas)?;
    put_in_order(&mut survey, &numbers, &metrics);

    let (mut findings, mut tables, mut charts) = (Vec::new(), Vec::new(), Vec::new());
    for (place, metric) in metrics.iter().enumerate() {
        let rows = rows(&survey, &numbers, metric, metrics.len());
        let (real, rest) = rows.split_at(rows.partition_point(|row| strongest(row).is_some_and(|effect| effect.real)));
        findings.extend(findings_on(metric, real));
        tables.extend((!real.is_empty()).then(|| table_of(&survey, metric, &real[..real.len().min(SCREEN)])));
        tables.extend((rows.len() > real.len().min(SCREEN)).then(|| table_of(&survey, metric, &rows).in_detail()));
        charts.extend(chart(place, metric, if real.is_empty() { rest } else { real }));
    }
    findings.extend(idle.findings());
    let data = keys_of(json!({ "never_in_play": idle.never, "unmoved": idle.unmoved }));
    Ok(Answer { findings, tables, charts, data, rules, ..effect::answer(survey, "Which numbers matter") })
}

impl MovedNumber {
    fn steps(&self) -> [Option<Assignment>; 2] {
        self.ends.map(|end| Some(Assignment::new(&self.path, end?)))
    }

    /// Those of its two variants.
    fn names(&self) -> [Option<String>; 2] {
        self.steps().map(|step| Some(step?.to_string()))
    }
}

fn variant(change: &Assignment) -> Option<Variant> {
    Variant::setting(&MemoryFiles::default(), "--with", &[change]).ok()
}

fn by_name(survey: &Survey) -> HashMap<&str, &VariantFigures> {
    survey.variants.iter().map(|variant| (variant.variant.as_str(), variant)).collect()
}

fn strongest<'a>((_, effects): &NumberEffects<'a>) -> Option<Effect<'a>> {
    effects.iter().flatten().copied().max_by_key(|effect| Effect::weight(Some(effect)))
}

/// The strongest first.
fn rows<'a>(
    survey: &'a Survey,
    numbers: &'a [MovedNumber],
    metric: &MetricKey,
    metrics: usize,
) -> Vec<NumberEffects<'a>> {
    let (played, among) = (by_name(survey), survey.variants.len() * metrics);
    let effect = |name: Option<String>| Effect::of(survey, played.get(name?.as_str())?, metric, among);
    let mut rows: Vec<NumberEffects> = numbers.iter().map(|number| (number, number.names().map(effect))).collect();
    rows.sort_by_cached_key(|row| Reverse(Effect::weight(strongest(row).as_ref())));
    rows
}

/// The variants of the strongest numbers come first in JSON and CSV too.
fn put_in_order(survey: &mut Survey, numbers: &[MovedNumber], metrics: &[MetricKey]) {
    let names = rows(survey, numbers, &metrics[0], metrics.len()).into_iter().flat_map(|(number, _)| number.names());
    let places: HashMap<String, usize> = names.flatten().zip(0..).collect();
    survey.variants.sort_by_key(|variant| places.get(&variant.variant).copied());
}

fn findings_on(metric: &MetricKey, real: &[NumberEffects]) -> Vec<Text> {
    let Some((first, most)) = real.first().and_then(|row| Some((row.0, strongest(row)?))) else {
        return vec![text!["No number clearly moves ", metric.label(), " by a single step."]];
    };
    let mut ends = first.ends.iter().zip(&real[0].1);
    let reached = ends.find(|(_, effect)| effect.is_some_and(|effect| std::ptr::eq(effect.after, most.after)));
    let to = reached.and_then(|(end, _)| *end).map(|end| end.to_string());
    let step = text![": at ", to, " instead of ", first.now.to_string()];
    let lead = text!["The number that matters most is ", first.path, step, ", ", most.clause(), "."];
    let next: Vec<&str> = real[1..].iter().map(|(number, _)| number.path.as_str()).collect();
    std::iter::once(lead)
        .chain((!next.is_empty()).then(|| text!["Others that matter: ", some_of(&next, 3), "."]))
        .collect()
}

fn table_of(survey: &Survey, metric: &MetricKey, rows: &[NumberEffects]) -> TextTable {
    let row = |row @ (number, effects): &NumberEffects| {
        let cell = |end: usize| {
            number.ends[end]
                .zip(effects[end])
                .map(|(to, effect)| text![to.to_string(), ": ", effect.difference.change_cell()])
        };
        let real = strongest(row).map(|effect| effect.verdict()).unwrap_or_default();
        [text![number.path], text![number.now.to_string()], text![cell(0)], text![cell(1)], text![real]]
    };
    let base = survey.base.metric(metric);
    let unit = if base.is_some_and(|base| base.share) { ", in points" } else { "" };
    let (meaning, base) = (metric.label(), base.map(Estimate::stated).unwrap_or_default());
    let title = text!["Change in ", meaning, unit, ", from ", base];
    let figures = ["Now", "Down", "Up"].map(Column::figures);
    let columns = [Column::words("Number")].into_iter().chain(figures).chain([Column::words("Real?")]);
    TextTable::new(title, columns, rows.iter().map(row))
}

fn chart(place: usize, metric: &MetricKey, rows: &[NumberEffects]) -> Option<Chart> {
    let (first, meaning) = (rows.first()?, metric.label());
    let title = match strongest(first)?.real {
        true => format!("A step in {} moves {meaning} most", first.0.path),
        false => format!("No single step clearly moves {meaning}"),
    };
    let rows =
        rows.iter().take(MAX_DRAWN).map(|(number, effects)| (format!("{} = {}", number.path, number.now), *effects));
    let name = effect::chart_name("sensitivity", place, metric.name());
    tornado(name, title, ["a step down", "a step up"], &rows.collect::<Vec<_>>())
}

/// The paths of the rules that showed no effect when `sensitivity` first changed them.
struct IdleRules {
    /// No outcome changed even with the formula set to 0, or the number halved or doubled.
    never: Vec<String>,
    /// Numbers for which a small change did nothing, but halving or doubling changed an outcome.
    unmoved: Vec<String>,
}

impl IdleRules {
    fn find(study: &mut Study, survey: &Survey, numbers: &[MovedNumber], formulas: &[&str]) -> Result<Self> {
        let played = by_name(survey);
        let is_still = |number: &&MovedNumber| {
            let ends: Vec<_> = number.names().into_iter().filter_map(|name| played.get(name?.as_str())).collect();
            !ends.is_empty() && ends.iter().all(|end| end.unchanged)
        };
        let still: Vec<&MovedNumber> = numbers.iter().filter(is_still).collect();
        let far = |number: &MovedNumber| {
            let size = number.now.mean().abs() as i64;
            [size / 2, size.saturating_mul(2).saturating_add(10)].map(|value| Assignment::new(&number.path, value))
        };
        let zero = |path: &&str| Assignment::new(path, 0);
        let probes = formulas.iter().map(zero).chain(still.iter().flat_map(|number| far(number)));
        let changed = changes_anything(study, probes.filter_map(|probe| variant(&probe)).collect(), survey.depth)?;

        let changes = |probe: &Assignment| changed.get(&probe.to_string()).copied();
        let silent = formulas.iter().filter(|path| changes(&zero(path)) == Some(false));
        let mut idle = Self { never: silent.map(|path| (*path).to_owned()).collect(), unmoved: Vec::new() };
        for number in still {
            let matters_far_off = far(number).iter().any(|probe| changes(probe) == Some(true));
            if matters_far_off { &mut idle.unmoved } else { &mut idle.never }.push(number.path.clone());
        }
        Ok(idle)
    }

    fn findings(&self) -> impl Iterator<Item = Text> {
        let sentence =
            |lead: &str, paths: &[String]| (!paths.is_empty()).then(|| text![lead, ": ", some_of(paths, 30), "."]);
        let never = sentence("These rules never came into play, or never changed an outcome", &self.never);
        never
            .into_iter()
            .chain(sentence("A small change in these did nothing, though a large one would", &self.unmoved))
    }
}

/// For each variant that can be played, by name: whether it changes any count.
fn changes_anything(study: &mut Study, mut variants: Vec<Variant>, deepest: Depth) -> Result<HashMap<String, bool>> {
    let trials = if deepest == Depth::Exact { study.scenario.kind.trials } else { deepest.trials() };
    let mut depths = growing(GLANCE.min(trials), trials, 16);
    // A trial can show that a rule is in play, but only the solver that it never is.
    depths.extend((deepest == Depth::Exact).then_some(deepest));
    let mut changed = HashMap::new();
    for depth in depths {
        changed.retain(|_, changed| *changed);
        study.replace_variants(variants.clone());
        changed.extend(study.measure_at(depth)?.variants.into_iter().map(|it| (it.variant, !it.unchanged)));
        variants.retain(|variant| changed.get(&variant.name) == Some(&false));
    }
    Ok(changed)
}
