//! The questions that play many trials: `run`, `sweep`, `tune` and `strategy`.

use super::context::Context;
use super::effort::Pace;
use super::shown::ShownAnswer;
use crate::analysis::vary::Vary;
use crate::analysis::{self, plain};
use crate::answer::Answer;
use crate::answer::chart::VARIANTS_CHART;
use crate::error::{Problem, Result};
use crate::play::kind::Kind;
use crate::play::metrics::SURVIVAL;
use crate::report::command;
use crate::run::scenario::Scenario;
use crate::run::study::Study;

/// Reading the rules of more variants than this takes too long for a rough answer.
const MAX_ROUGH_VARIANTS: usize = 15;
/// A search among all the numbers of a campaign takes minutes.
const MAX_TUNED: usize = 3;

pub(super) fn run(context: &Context, scenario: &Scenario) -> Result<ShownAnswer> {
    let Pace { options, is_final } = Pace::of_run(scenario, context.rough);
    let command = command("run", scenario, &options, &[]);
    let mut study = Study::new(&context.runner, scenario, options, Vec::new())?;
    study.warn_of_stray_checks();
    let mut answer = plain::run(&mut study, None)?;
    lead_with_main_chart(&mut answer, scenario.kind);
    ShownAnswer::new(context, answer, command, is_final)
}

/// The same chart leads whatever the rules are, so that a person can watch it move: the men's survival, if the kind has it.
pub(super) fn lead_with_main_chart(answer: &mut Answer, kind: &Kind) {
    let follows_men = kind.metrics.iter().any(|family| std::ptr::eq(*family, &SURVIVAL));
    let charts = &mut answer.charts;
    let survival = charts.iter().position(|chart| follows_men && chart.name == SURVIVAL.name);
    if let Some(main) = survival.or_else(|| charts.iter().position(|chart| chart.name != VARIANTS_CHART)) {
        charts[..=main].rotate_right(1);
    }
}

pub(super) fn sweep(context: &Context, key: &str, values: &str, metric: Option<&str>) -> Result<ShownAnswer> {
    let (scenario, vary) = (context.page.load()?, vary(key, Some(values))?);
    let axes = Vary::parse_all(std::slice::from_ref(&vary), &scenario, &*context.runner.observer)?;
    let variants = analysis::sweep::variants(scenario.files(), &axes)?;
    if context.rough && variants.len() > MAX_ROUGH_VARIANTS {
        return Ok(ShownAnswer::default());
    }
    let scenario = scenario.knowing(&variants);
    let Pace { mut options, is_final } = Pace::of_sweep(&scenario, variants.len() as u64 + 1, context.rough);
    options.metrics.extend(metric.map(str::to_owned));
    let command = command("sweep", &scenario, &options, &[("--vary", Some(&vary)), ("--metric", metric)]);
    let mut study = Study::without_variants(&context.runner, &scenario, options, variants)?;
    ShownAnswer::new(context, analysis::sweep::sweep(&mut study, &axes, None)?, command, is_final)
}

pub(super) fn tune(context: &Context, target: &str, key: Option<&str>, values: Option<&str>) -> Result<ShownAnswer> {
    let (scenario, vary) = (context.page.load()?, key.map(|key| vary(key, values)).transpose()?);
    let varies = Vary::parse_all(vary.as_slice(), &scenario, &*context.runner.observer)?;
    if context.rough {
        return Ok(ShownAnswer::default());
    }
    let (options, keys) = (scenario.options_for_many(), if vary.is_some() { usize::MAX } else { MAX_TUNED });
    let command = command("tune", &scenario, &options, &[("--target", Some(target)), ("--vary", vary.as_deref())]);
    let samples = analysis::tune::samples(scenario.files(), &varies)?;
    let mut study = Study::without_variants(&context.runner, &scenario, options, samples)?;
    let (answer, _) = analysis::tune::tune_among(&mut study, &[target.to_owned()], &varies, keys)?;
    Ok(ShownAnswer::new(context, answer, command, true)?.led_by_first_table())
}

pub(super) fn strategy(context: &Context, player: Option<&str>) -> Result<ShownAnswer> {
    let scenario = context.page.load()?;
    if context.rough {
        return Ok(ShownAnswer::default());
    }
    let command = command("strategy", &scenario, &scenario.options(), &[("--for", player)]);
    let mut study = Study::without_variants(&context.runner, &scenario, scenario.options(), Vec::new())?;
    ShownAnswer::new(context, analysis::strategy::strategy(&mut study, player)?, command, true)
}

/// As `--vary` takes it.
fn vary(key: &str, values: Option<&str>) -> Result<String, Problem> {
    let missing = || Problem::new(format!("there are no values to try for `{key}`"));
    let values = values.filter(|values| !values.trim().is_empty());
    Ok(format!(
        "{key}={}",
        values.ok_or_else(|| missing().help("give a range such as 4..10, or a list such as 1d6,1d8"))?
    ))
}
