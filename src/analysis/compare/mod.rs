//! What a change does, whether that is real, and whether a table would notice.

pub(crate) mod each;
mod parts;
pub(crate) mod printed;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use parts::SeparateEffects;
use serde_json::{Value, json};

use super::effect::{self, Effect, MAX_TOLD};
use super::plain;
use super::read_back::ReadBack;
use crate::answer::chart::VARIANTS_CHART;
use crate::answer::results::{BASE, Estimate};
use crate::answer::{Answer, Column, Text, TextTable, text};
use crate::error::{Problem, Result};
use crate::run::depth::Depth;
use crate::run::further;
use crate::run::measure::{Survey, VariantFigures};
use crate::run::scenario::{Scenario, Variant, WITH};
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::metric_key::MetricKey;
use crate::words;

const SCREEN: usize = 14;
const MAX_VARIANTS_TOLD: usize = 5;

/// The further `files`, and then all of `with` as one. With `whole`, each file must be a scenario of its own.
pub(crate) fn variants(scenario: &Scenario, files: &[PathBuf], whole: bool, with: &[String]) -> Result<Vec<Variant>> {
    let mut taken: HashSet<String> = scenario.variants().chain([Variant::base()]).map(|variant| variant.name).collect();
    if taken.len() == 1 && files.is_empty() && with.is_empty() {
        let problem = Problem::new(format!("`{}` has no variants, so there is nothing to compare", scenario.file()));
        return Err(problem.help("name a second file, or a change such as `--with mercy.threshold=6`").into());
    }
    let together = (!with.is_empty()).then(|| Variant::setting(scenario.files(), "--with", with)).transpose()?;
    if together.is_some() && !taken.insert(WITH.to_owned()) {
        let problem = Problem::new(format!("`--with` makes the variant `{WITH}`, but the file has one of that name"));
        return Err(problem.help("rename the file's").into());
    }
    let mut variants = Vec::new();
    for path in files {
        let variant = if whole { further::whole(scenario, path) } else { further::variant(scenario, path) }?;
        // Where the stem is taken, the path tells them apart.
        let path = path.display().to_string();
        let name = [&variant.name, &path].into_iter().find(|&name| taken.insert(name.clone())).cloned();
        variants.push(variant.called(&name.ok_or_else(|| Problem::new(format!("`{path}` is named twice")))?));
    }
    variants.extend(together.map(|variant| variant.called(WITH)));
    Ok(variants)
}

pub(crate) fn compare(study: &mut Study, with: &[String], sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let mut survey = study.measure(sink)?;
    let read_back = ReadBack::of_study(study, &survey)?;
    let mut summary = plain::of_study(study, survey.clone());
    survey.keep(&study.options.metrics);
    let (focus, among) = (study.focus(), survey.variants.iter().map(|variant| variant.differences.len()).sum());
    // What was asked for on the command line comes last among the variants, and is told first.
    let (own, asked) = survey.variants.split_at(study.scenario.loaded.variants.len().min(survey.variants.len()));
    let variants: Vec<&VariantFigures> = asked.iter().chain(own).collect();
    let ranked: Vec<_> = variants.iter().map(|variant| ranked(&survey, variant, &focus, among)).collect();

    let mut findings = findings(&survey, &variants, &ranked, with, &focus, &read_back);
    let mut tables = tables(&survey, &ranked, &focus);
    let mut data = serde_json::Map::new();
    data.insert("comparisons".into(), ranked.iter().flatten().map(comparison).collect());
    if with.len() > 1
        && let Some(whole) = ranked[asked.len() - 1].iter().min_by_key(|it| (!it.real, !focus.contains(&it.after.key)))
    {
        let parts = SeparateEffects::play(study, &survey, with, whole)?;
        let after_with = if ranked.len() == 1 { findings.len() } else { asked.len().min(findings.len()) };
        findings.splice(after_with..after_with, parts.finding());
        tables.insert(tables.partition_point(|table| !table.detail), parts.table());
        summary.charts.extend(parts.chart());
        data.insert("parts".into(), parts.json());
    }
    let mut notes = vec![format!("Differences of shares are in points. {}", effect::key(&survey))];
    notes.extend(summary.results.caveat());
    summary.charts.sort_by_key(|chart| ![VARIANTS_CHART, "parts"].contains(&chart.name.as_str()));
    Ok(read_back.add_to(Answer { findings, tables, notes, data, ..summary }))
}

/// A variant's effects: the real ones first, then those that a table would notice soonest, then those in focus.
fn ranked<'a>(survey: &'a Survey, variant: &'a VariantFigures, focus: &[MetricKey], among: usize) -> Vec<Effect<'a>> {
    let (mut effects, focus) =
        (Effect::all(survey, variant, among).collect::<Vec<_>>(), focus.iter().collect::<HashSet<_>>());
    effects.sort_by_cached_key(|it| {
        (Reverse(it.real), it.to_notice().unwrap_or(u64::MAX), Reverse(focus.contains(&it.after.key)))
    });
    // Whatever leads, the first real effect in focus comes next.
    if let Some(chief @ 1..) = effects.iter().position(|it| it.real && focus.contains(&it.after.key)) {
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
    variants: &[&VariantFigures],
    ranked: &[Vec<Effect>],
    with: &[String],
    focus: &[MetricKey],
    read_back: &ReadBack,
) -> Vec<Text> {
    let mut variants: Vec<_> = variants.iter().zip(ranked).filter(|(it, _)| !read_back.is_idle(&it.variant)).collect();
    if let ([(variant, effects)], 1) = (&variants[..], ranked.len()) {
        return of_one(survey, variant, effects, MAX_TOLD, with);
    }
    if variants.len() > MAX_VARIANTS_TOLD {
        variants.sort_by_key(|(_, effects)| !effects.first().is_some_and(|effect| effect.real));
    }
    let mut findings = Vec::new();
    for (variant, effects) in variants.iter().take(MAX_VARIANTS_TOLD) {
        let in_focus = |place: usize| effects.get(place).is_some_and(|it| focus.contains(&it.after.key));
        let most = if in_focus(1) && !in_focus(0) { 2 } else { 1 };
        findings.push(Text::join(&of_one(survey, variant, effects, most, with), " "));
    }
    if variants.len() > MAX_VARIANTS_TOLD {
        findings.push(text!["The table has ", variants.len() - MAX_VARIANTS_TOLD, " more changes."]);
    }
    findings
}

fn of_one(survey: &Survey, variant: &VariantFigures, effects: &[Effect], most: usize, with: &[String]) -> Vec<Text> {
    let under = match with {
        [_, _, ..] if variant.variant == WITH => "With the changes".into(),
        _ => text!["With ", survey.called.in_sentence(&variant.variant)],
    };
    // One win rate says what the others would.
    let mut families = HashSet::new();
    let told = effects.iter().filter(|it| it.real && families.insert(it.after.key.stem())).take(most);
    let sentence = |(place, effect): (usize, &Effect)| match place {
        0 => text![under, ", ", effect.clause(), ".", effect.noticed(survey.kind.wording)],
        _ => text![effect.clause().capital(), "."],
    };
    let mut sentences: Vec<Text> = told.enumerate().map(sentence).collect();
    // That a rule leaves the balance alone is a finding too.
    let mut wins = effects.iter().filter(|it| it.after.key.is_rivalry());
    if most == MAX_TOLD
        && !sentences.is_empty()
        && !wins.clone().any(|it| it.real)
        && let Some(win) = wins.next()
    {
        sentences.push(text!["It makes no clear difference to who wins: ", win.unproven()]);
    }
    match effects.first() {
        _ if !sentences.is_empty() => sentences,
        _ if variant.unchanged => vec![match survey.depth {
            Depth::Exact => text![under, ", nothing changes at all."],
            Depth::Trials(trials) => {
                text![under, ", no figure changed in ", words::count(trials), " ", survey.kind.wording.plays(), "."]
            }
        }],
        None => vec![text![under, ", there is nothing to measure."]],
        Some(effect) => vec![text![under, ", there is no clear difference: ", effect.unproven()]],
    }
}

/// The differences that matter most, then all of them.
fn tables(survey: &Survey, ranked: &[Vec<Effect>], focus: &[MetricKey]) -> Vec<TextTable> {
    // A base with a name of its own stands beside one variant, for a reader who types no keys.
    let sides = survey.called.get(BASE).map(|base| [base, &survey.variants[0].variant].map(words::capital));
    let is_plain = sides.is_some();
    let row = |effect: &Effect| {
        let (after, [from, to]) = (effect.after, effect.ends());
        let notice = text![effect.to_notice().map(words::count)];
        let change = effect.difference.change_cell();
        let metric = if is_plain { text![after.key.label()].capital() } else { text![after.metric] };
        let cells = [text![after.variant], metric, text![from], text![to], change, effect.verdict().into(), notice];
        cells.into_iter().skip(usize::from(is_plain))
    };
    let [before, after] = sides.unwrap_or_else(|| ["Base", "Changed"].map(String::from));
    let headers = [
        Column::words("Variant"),
        Column::words("Metric"),
        Column::figures(before),
        Column::figures(after),
        Column::figures("Difference"),
        Column::words("Real?"),
        Column::figures("To notice"),
    ];
    let headers = headers.into_iter().skip(usize::from(is_plain));
    let each = (SCREEN / survey.variants.len()).max(1);
    let is_chief = |it: &&Effect| it.real || it.value != 0.0 && focus.contains(&it.after.key);
    let chief = ranked.iter().flat_map(|all| all.iter().take(each).filter(is_chief));
    let whole = TextTable::new("Every difference", headers.clone(), ranked.iter().flatten().map(row));
    let tables = [TextTable::new("", headers, chief.map(row)), whole.in_detail()];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}
