//! A scenario and some variants, checked and then played on the same dice.

use super::depth::Depth;
use super::looks::{cap, looks};
use super::measure::{Comparer, Survey, VariantFigures};
use super::options::{Effort, RunOptions};
use super::outcome_warnings::{MAX_DOUBTS, OutcomeWarnings};
use super::runner::Runner;
use super::scenario::{Scenario, Variant};
use super::sink::Sink;
use super::units::NumericMetrics;
use super::validate::{BuildFindings, MAX_KEPT, validate};
use super::variant_run::{VariantRun, solve_all};
use super::{further, pattern};
use crate::answer::results::VariantLabels;
use crate::error::{Error, Problem, Result};
use crate::eval::exact::Budget;
use crate::rules::listing::{Listed, leaned_on};
use crate::stats::metric_key::MetricKey;
use crate::stats::variant_stats::VariantStats;

/// A scenario and some variants, checked and ready to play on the same dice.
pub(crate) struct Study<'a> {
    pub runner: &'a Runner,
    pub scenario: &'a Scenario,
    pub options: RunOptions,
    /// One for each variant, the base first.
    pub runs: Vec<VariantRun<'a>>,
    /// Whether only the metrics that were asked for are kept.
    pub narrow: bool,
    /// Whether a variant that cannot be played is skipped without error, as suits those that munus itself makes up.
    pub lenient: bool,
    validated: BuildFindings,
    warned: OutcomeWarnings,
}

/// A variant's figures, and what its outcome gives cause to warn of.
type Finished = (VariantFigures, Vec<Problem>);

impl<'a> Study<'a> {
    /// Of the base, the file's variants and `more`.
    pub fn new(runner: &'a Runner, scenario: &'a Scenario, options: RunOptions, more: Vec<Variant>) -> Result<Self> {
        let variants = std::iter::once(Variant::base()).chain(scenario.variants()).chain(more);
        let mut runs: Vec<_> =
            variants.map(|variant| VariantRun::new(runner, scenario, variant, options.seed)).collect();
        let validated = validate(runner, scenario, &mut runs)?;
        let (mut errors, metrics) = (Error::default(), validated.metrics.keys().collect::<Vec<_>>());
        for pattern in &options.metrics {
            errors.keep(pattern::select(pattern, &metrics));
        }
        let warned = OutcomeWarnings::default();
        errors.or(Self { runner, scenario, options, runs, narrow: false, lenient: false, validated, warned })
    }

    /// Of the base and `instead`. The file's variants are checked but not played.
    pub fn without_variants(
        runner: &'a Runner,
        scenario: &'a Scenario,
        options: RunOptions,
        instead: Vec<Variant>,
    ) -> Result<Self> {
        let mut study = Self::new(runner, scenario, options, instead)?;
        study.runs.drain(1..=scenario.loaded.variants.len());
        Ok(Self { narrow: true, ..study })
    }

    /// Reads each further file that is played whole for its own mistakes, as `munus run` would.
    pub fn check_wholes(runner: &Runner, variants: &[Variant]) -> Result<()> {
        for whole in variants.iter().filter_map(|variant| variant.whole.as_deref()) {
            Study::new(runner, whole, whole.options(), Vec::new())?;
        }
        Ok(())
    }

    pub fn run(&self, variant: Variant) -> VariantRun<'a> {
        VariantRun::new(self.runner, self.scenario, variant, self.options.seed)
    }

    /// Puts these in place of the variants. They are not checked beforehand.
    pub fn replace_variants(&mut self, variants: impl IntoIterator<Item = Variant>) {
        let runs: Vec<_> = variants.into_iter().map(|variant| self.run(variant)).collect();
        self.runs.splice(1.., runs);
    }

    /// Starts again on other dice.
    pub fn reseed(&mut self, seed: u64) {
        self.options.seed = seed;
        self.runs = self.runs.iter().map(|run| self.run(run.variant.clone())).collect();
    }

    pub fn is_exact(&self) -> bool {
        self.options.effort == Effort::Exact
    }

    /// The trials that were asked for, or else the kind's usual number.
    pub fn trials(&self) -> u64 {
        if let Effort::Trials(trials) = self.options.effort { trials } else { self.scenario.kind.trials }
    }

    /// Whether the solver ran out of room, and sampling may stand in for it.
    pub fn may_sample_after(&self, error: &Error) -> bool {
        Budget::has_run_out(error) && !self.is_exact()
    }

    pub fn units(&self) -> &NumericMetrics {
        &self.validated.units
    }

    /// Lets variants that may yet be played bear on the metrics' units. One that cannot be built does not.
    pub fn foresee(&mut self, variants: &[Variant]) {
        let units = |variant| self.scenario.build(variant).map(|game| NumericMetrics::of(&game.schema().metrics));
        for units in self.runner.each(variants, units).iter().flatten() {
            self.validated.units.add(units);
        }
    }

    /// Warns of each of `[[checks]]` that names no metric, for a command that does not decide them.
    pub fn warn_of_stray_checks(&self) {
        let (metrics, checks) = (self.validated.metrics.keys().collect::<Vec<_>>(), &self.scenario.loaded.checks);
        let strays = checks.iter().filter_map(|it| Some(pattern::select(&it.metric, &metrics).err()?.at(&it.place)));
        for stray in strays.take(MAX_DOUBTS) {
            self.runner.observer.warn(&stray);
        }
    }

    /// The metrics that were asked for, in that order, or else the kind's headlines.
    pub fn focus(&self) -> Vec<MetricKey> {
        let all = &self.validated.metrics;
        let named = |pattern| all.keys().filter(move |key| pattern::matches(pattern, key.name()));
        let mut focus: indexmap::IndexSet<_> = self.options.metrics.iter().flat_map(|it| named(it.as_str())).collect();
        if focus.is_empty() {
            focus.extend(all.iter().filter(|(_, headline)| **headline).map(|(name, _)| name));
        }
        if focus.is_empty() {
            focus.extend(all.keys().take(1));
        }
        focus.into_iter().cloned().collect()
    }

    /// The house rules in force and the rulings that play leans on; with those of the variants, if they are few.
    pub fn rules(&self) -> Vec<Listed> {
        let variants = self.runs[1..].iter().map(|run| (run.variant.name.as_str(), &run.variant.patch));
        let mut rules = leaned_on(&self.scenario.loaded.base, variants.filter(|_| self.runs.len() <= MAX_KEPT));
        rules.extend(self.runs.iter().flat_map(|run| further::changed_rules(&self.scenario.loaded.base, &run.variant)));
        rules
    }

    /// Plays as the plan says, and warns of what looks amiss.
    pub fn measure(&mut self, sink: Option<&mut (dyn Sink + '_)>) -> Result<Survey> {
        let (depth, finished) = match (self.options.effort, sink) {
            (Effort::Exact, _) => (Depth::Exact, self.read(Depth::Exact)?),
            (Effort::Trials(0), _) => return Err(Problem::new("there must be at least one trial").into()),
            (Effort::Trials(trials), None) => (Depth::Trials(trials), self.read(Depth::Trials(trials))?),
            (Effort::Trials(trials), Some(sink)) => (Depth::Trials(trials), self.record(trials, sink)?),
            (Effort::Precision(width), None) => self.sharpen(width)?,
            (Effort::Precision(width), Some(sink)) => {
                let (depth, _) = self.sharpen(width)?;
                (depth, self.record(depth.trials(), sink)?)
            }
        };
        let (figures, doubts): (Vec<VariantFigures>, Vec<_>) = finished.into_iter().unzip();
        for (measured, doubts) in figures.iter().zip(&doubts).take(if self.lenient { 1 } else { usize::MAX }) {
            self.warned.voice(&*self.runner.observer, &measured.variant, doubts);
        }
        Ok(self.survey_of(depth, figures))
    }

    /// Plays to a depth of the caller's, without warnings.
    pub fn measure_at(&mut self, depth: Depth) -> Result<Survey> {
        let figures = self.read(depth)?.into_iter().map(|(measured, _)| measured).collect();
        Ok(self.survey_of(depth, figures))
    }

    /// The base's figures come first.
    pub fn survey_of(&self, depth: Depth, mut variants: Vec<VariantFigures>) -> Survey {
        let (Scenario { loaded, kind, .. }, seed) = (self.scenario, self.options.seed);
        let called = self.runs.iter().filter_map(|run| Some((run.variant.name.clone(), run.variant.in_words()?)));
        let (base, called) = (variants.remove(0), VariantLabels(called.collect()));
        Survey { kind, title: loaded.header.title.clone(), seed, depth, base, variants, called }
            .in_units(self.units().clone())
    }

    fn patterns(&self) -> Vec<String> {
        if self.narrow { self.options.metrics.clone() } else { Vec::new() }
    }

    pub(super) fn begin(&self, depth: Depth) {
        let what = if depth == Depth::Exact { "solving" } else { "playing" };
        self.runner.observer.begin(what, depth.steps().saturating_mul(self.runs.len() as u64));
    }

    fn read(&mut self, depth: Depth) -> Result<Vec<Finished>> {
        self.begin(depth);
        let (patterns, count, lenient) = (self.patterns(), self.runs.len(), self.lenient);
        let base = self.runs[0].outcome(depth)?;
        let comparer = Comparer::new(&base, depth, &patterns, count);
        let first = finish(&comparer, &mut self.runs[0], &base, true)?;
        let read = |run: &mut VariantRun, outcome: Result<VariantStats>| match outcome {
            Ok(outcome) => finish(&comparer, run, &outcome, count <= MAX_KEPT).map(Some),
            Err(_) if lenient => Ok(None),
            Err(error) => Err(error),
        };
        let others = match depth {
            Depth::Exact => solve_all(self.runner, &mut self.runs[1..], read)?,
            Depth::Trials(_) => self.runner.all(&mut self.runs[1..], |run| {
                let outcome = run.outcome(depth);
                read(run, outcome)
            })?,
        };
        Ok(std::iter::once(first).chain(others.into_iter().flatten()).collect())
    }

    /// Rows go out in order, so here the variants take turns.
    fn record(&mut self, trials: u64, sink: &mut dyn Sink) -> Result<Vec<Finished>> {
        self.begin(Depth::Trials(trials));
        let variants: Vec<&str> = self.runs.iter().map(|run| run.variant.name.as_str()).collect();
        sink.begin(&variants, &self.validated.layouts)?;
        let (patterns, count) = (self.patterns(), self.runs.len());
        let mut play = |run: &mut VariantRun| -> Result<VariantStats> {
            let tally = run.tally(0..trials, Some(sink))?;
            Ok(VariantStats::sampled(run.game()?.schema(), tally, trials))
        };
        let base = play(&mut self.runs[0])?;
        let comparer = Comparer::new(&base, Depth::Trials(trials), &patterns, count);
        let mut finished = vec![finish(&comparer, &mut self.runs[0], &base, true)?];
        for run in &mut self.runs[1..] {
            let outcome = play(run)?;
            finished.push(finish(&comparer, run, &outcome, count <= MAX_KEPT)?);
        }
        Ok(finished)
    }

    /// Plays on until the metrics in focus, and their differences, are as sharp as asked.
    fn sharpen(&mut self, width: f64) -> Result<(Depth, Vec<Finished>)> {
        let (focus, cap) = (self.focus().into_iter().collect::<indexmap::IndexSet<_>>(), cap(self.scenario.kind));
        let looks = looks(cap);
        let mut trials = looks[0];
        loop {
            let finished = self.read(Depth::Trials(trials))?;
            let figures = finished.iter().flat_map(|(it, _)| it.metrics.iter().chain(&it.differences));
            let figures = figures.filter(|it| focus.contains(&it.key));
            if let Some(open) = figures.clone().find(|it| it.unbounded) {
                if trials < cap {
                    trials = cap;
                    continue;
                }
                self.runner.observer.warn(&unbounded(&open.metric));
            }
            let widths = figures.filter_map(|it| Some((it.half_width()?, it)));
            // If nothing could be measured yet, more trials may bring something.
            let widest = widths.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(widest, of)| (widest, of.metric.as_str()));
            if widest.is_some_and(|(widest, _)| widest <= width) {
                return Ok((Depth::Trials(trials), finished));
            } else if trials == cap {
                self.runner.observer.warn(&capped(cap, width, widest));
                return Ok((Depth::Trials(trials), finished));
            }
            // No interval narrows faster than the trials grow, so the looks before that are passed over.
            let soonest = trials as f64 * widest.map_or(2.0, |(widest, _)| widest / width);
            trials = looks.iter().copied().find(|&look| look > trials && look as f64 >= soonest).unwrap_or(cap);
        }
    }
}

fn finish(comparer: &Comparer, run: &mut VariantRun, outcome: &VariantStats, keep: bool) -> Result<Finished> {
    let doubts = run.game()?.outcome_warnings(&outcome.means());
    if !keep {
        run.forget();
    }
    Ok((comparer.measure(&run.variant.name, outcome), doubts))
}

/// For a command that would have stopped as soon as the metric's interval allowed.
pub(crate) fn unbounded(metric: &str) -> Problem {
    let cause = format!(
        "`{metric}` is unbounded, so play cannot stop early, and its interval may still miss rare, extreme values"
    );
    Problem::new(cause).help("bound its formula with the least and the most that it can be: `max(0, min(1000, …))`")
}

fn capped(cap: u64, width: f64, widest: Option<(f64, &str)>) -> Problem {
    let state = widest.map_or("there is still nothing to measure".to_owned(), |(widest, metric)| {
        let decimals = (1.0 - libm::log10(widest).floor()).clamp(0.0, 12.0) as usize;
        format!("`{metric}` is known to ±{widest:.decimals$}")
    });
    Problem::new(format!("the cap of {cap} trials stopped the run before a precision of ±{width}: {state}"))
        .help("ask for less, or give a number with `--trials`")
}
