//! Building every variant once before any is played, so that all mistakes show at the start.

use indexmap::{IndexMap, IndexSet};

use super::runner::Runner;
use super::scenario::Scenario;
use super::units::NumericMetrics;
use super::variant_run::VariantRun;
use crate::error::{Error, MAX_WARNINGS, Problem, Result};
use crate::names::plain;
use crate::play::game::Game;
use crate::play::rows::RowLayout;
use crate::rules::{Patch, Rules, audit, typos};
use crate::stats::metric_key::MetricKey;

/// So many variants keep their games and tallies. Any more are built, played and dropped in a stream.
pub(super) const MAX_KEPT: usize = 16;

/// What building every variant before play found: the union of their metrics, row layouts, warnings and errors.
#[derive(Default)]
pub(super) struct BuildFindings {
    /// Each metric, and whether it is a headline.
    pub metrics: IndexMap<MetricKey, bool>,
    pub units: NumericMetrics,
    /// Each distinct table of rows.
    pub layouts: Vec<RowLayout>,
    warnings: Vec<Problem>,
    errors: Error,
    /// The causes of those errors, before a variant's name was added.
    causes: IndexSet<String>,
}

impl BuildFindings {
    fn note(&mut self, game: &dyn Game) {
        self.units.add(&NumericMetrics::of(&game.schema().metrics));
        for metric in &game.schema().metrics {
            self.metrics.entry(metric.key.clone()).or_insert(metric.headline);
        }
        for layout in game.layouts() {
            if !self.layouts.contains(&layout) {
                self.layouts.push(layout);
            }
        }
        for warning in game.warnings() {
            if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// A mistake of the base is one of every variant too, and is told once.
    fn refuse(&mut self, run: &VariantRun, mut error: Error) {
        error.problems.retain(|problem| !self.causes.contains(&problem.cause));
        self.causes.extend(error.problems.iter().map(|problem| problem.cause.clone()));
        self.errors.add(run.blame(error));
    }
}

pub(super) fn validate(runner: &Runner, scenario: &Scenario, runs: &mut [VariantRun]) -> Result<BuildFindings> {
    let mut validated = BuildFindings::default();
    let keep = runs.len() <= MAX_KEPT;
    runner.observer.begin("reading the rules", runs.len() as u64);
    for group in runs.chunks_mut(MAX_KEPT.max(runner.threads())) {
        let games = runner.each(group.iter_mut(), VariantRun::game);
        for (run, game) in group.iter_mut().zip(games) {
            match game {
                Ok(game) => validated.note(&*game),
                Err(error) => validated.refuse(run, error),
            }
            if !keep {
                run.forget();
            }
        }
        runner.observer.advance(group.len() as u64);
        if validated.errors.is_full() {
            break;
        }
    }
    let loaded = &scenario.loaded;
    let patches: Vec<&Patch> = runs.iter().map(|run| &run.variant.patch).collect();
    if !validated.errors.problems.is_empty() {
        let mut errors = validated.errors;
        errors.add(typos(&loaded.base, &patches, &errors));
        // What the scenario lacks has no line of its own.
        for problem in errors.problems.iter_mut() {
            problem.place.get_or_insert_with(|| loaded.place.clone());
        }
        return Err(errors.in_order());
    }
    let idle = audit(&loaded.base, &patches)?;
    let slips = scenario.kind.slips.map(|find| find(&loaded.base, &patches)).unwrap_or_default();
    let names = ambiguous_names(&loaded.base, &validated.layouts);
    let mut errors = Error::default();
    errors.add(Error { problems: [slips, names].concat() });
    errors.in_order().or(())?;
    for warning in idle.iter().chain(&validated.warnings) {
        runner.observer.warn(warning);
    }
    // Under `--strict` they stop the run before it is played.
    runner.observer.warnings()?;
    Ok(validated)
}

/// Refuses a name that a column of rows also holds for no one, as `winner` holds `none` for a draw.
fn ambiguous_names(rules: &Rules, layouts: &[RowLayout]) -> Vec<Problem> {
    let mut found: IndexMap<&str, Problem> = IndexMap::new();
    for column in layouts.iter().flat_map(|layout| &layout.columns) {
        let Some((nobody, names)) = column.labels.as_deref().and_then(<[String]>::split_first) else { continue };
        for name in names.iter().filter(|name| matches!(nobody.as_str(), "none" | "tie") && plain(name) == *nobody) {
            let mut groups = [rules.kind.cast.group].into_iter().chain(rules.book.endings());
            let place = groups.find_map(|group| Some(rules.get(&format!("{group}.{name}"))?.key().clone()));
            let cause = format!(
                "the name `{name}` cannot be told from the `{nobody}` that rows hold where there is no `{}`",
                column.name
            );
            found.entry(name).or_insert(Problem { place, ..Problem::new(cause) }.help("choose another name"));
        }
    }
    found.into_values().collect()
}
