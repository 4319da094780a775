//! What the page's forms show of a scenario: its `rules`, its `cast` and its `moments`. Nothing is played.

mod cast;
mod field;
mod moments;
mod rules;

use std::sync::Arc;

use serde::Serialize;

use super::problem::ShownProblem;
use super::scenario::PageScenario;
use crate::error::Result;
use crate::games::mercy::questions::questions;
use crate::rules::Rules;
use crate::run::runner::{Runner, Warnings};
use crate::run::scenario::Scenario;
use crate::run::study::Study;
use crate::stats::metric_key::{MetricSubject, Unit};
use crate::stats::schema::MetricSchema;
use field::{Choice, Fields};

/// A large tournament has tens of thousands, which no list can offer.
const MAX_METRICS: usize = 500;

#[derive(Serialize)]
pub(super) struct Description {
    kind: &'static str,
    title: String,
    rules: Vec<rules::Rule>,
    casts: Vec<cast::Cast>,
    moments: Vec<moments::Moment>,
    roster: Option<NamedRoster>,
    metrics: Vec<Metric>,
    players: Vec<String>,
    plea: Vec<PleaFact>,
    has_variants: bool,
    warnings: Vec<ShownProblem>,
}

#[derive(Serialize)]
struct NamedRoster {
    path: super::value::KeyPath,
    name: Option<String>,
}

#[derive(Serialize)]
struct Metric {
    key: String,
    label: String,
    is_share: bool,
}

#[derive(Serialize)]
struct PleaFact {
    fact: &'static str,
    label: String,
    choices: Vec<Choice>,
}

pub(super) fn describe(page: &PageScenario) -> Result<Description> {
    let scenario = page.load()?;
    let runner = Runner::new(Some(1), None, Arc::new(Warnings::default()))?;
    let game = Study::new(&runner, &scenario, scenario.options(), Vec::new())?.runs[0].game()?;
    let rules = &scenario.loaded.base;
    let fields = Fields { rules, own_file: &page.name };
    let roster = rules.roster_path().and_then(|path| rules.setting(&path)?.value.roster());
    Ok(Description {
        kind: scenario.kind.name(),
        title: scenario.loaded.header.title.clone().unwrap_or_else(|| scenario.kind.wording.title.to_owned()),
        rules: rules::rules(&fields),
        casts: cast::cast(&fields, roster.map(Arc::as_ref)).into_iter().collect(),
        moments: moments::moments(rules),
        roster: rules.roster_path().map(|path| NamedRoster {
            name: roster.map(|roster| roster.file.clone()),
            path: path.split('.').map(str::to_owned).collect(),
        }),
        metrics: metrics(game.schema()),
        players: players(&scenario),
        plea: plea(rules),
        has_variants: !scenario.loaded.variants.is_empty(),
        warnings: ShownProblem::all(&runner.observer.warnings()?, Some(page)),
    })
}

/// The headlines first, and those of the whole before those of one man.
fn metrics(schema: &MetricSchema) -> Vec<Metric> {
    let mut metrics: Vec<_> = schema.metrics.iter().collect();
    metrics.sort_by_key(|metric| (!metric.headline, *metric.key.subject() != MetricSubject::Whole));
    let shown = metrics.into_iter().take(MAX_METRICS).map(|metric| Metric {
        key: metric.key.name().to_owned(),
        label: metric.key.heading(),
        is_share: metric.unit == Unit::Share,
    });
    shown.collect()
}

/// If they cannot be listed, `strategy` says why when it is asked.
fn players(scenario: &Scenario) -> Vec<String> {
    let all = scenario.kind.players.and_then(|players| (players.list)(&scenario.loaded.base).ok());
    all.into_iter().flatten().filter(|player| !player.choices.is_empty()).map(|player| player.name).collect()
}

fn plea(rules: &Rules) -> Vec<PleaFact> {
    let facts = questions(rules).into_iter().map(|question| PleaFact {
        fact: question.fact,
        label: rules.book.label("mercy", question.fact),
        choices: question.answers.into_iter().map(|(value, label)| Choice { value, label }).collect(),
    });
    facts.collect()
}
