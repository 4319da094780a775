//! Whether each of `[[checks]]` holds: sampled until that is decided, or up to a cap.

mod baseline;
pub(crate) mod tell;

pub(crate) use baseline::Baseline;
use indexmap::IndexSet;

use super::effect::typed;
use crate::answer::results::{BASE, Estimate, ROUNDING, Results};
use crate::answer::text;
use crate::answer::verdict::{CheckResult, Verdict};
use crate::error::{Error, Problem, Result};
use crate::rules::listing::Listed;
use crate::rules::{Bound, Check};
use crate::run::depth::Depth;
use crate::run::looks::{looks, until_decided};
use crate::run::measure::{Comparer, VariantFigures, estimate};
use crate::run::pattern;
use crate::run::study::{Study, unbounded};
use crate::run::units::NumericMetrics;
use crate::run::variant_run::VariantRun;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::schema::Metric;
use crate::stats::variant_stats::Interval;
use crate::words;

const MAX_WARNED: usize = 8;

/// One scenario file's `[[checks]]`, with the study that plays trials until they are decided.
pub(crate) struct Checker<'a> {
    study: Study<'a>,
    /// The checks of each of the study's variants, in the same order.
    goals: Vec<Vec<MetricCheck>>,
}

/// The bounds that one `[[checks]]` entry sets on one metric, which is given by its index in the schema.
struct MetricCheck {
    metric: usize,
    /// Whether the metric is a proportion, shown as a percentage.
    share: bool,
    min: Option<f64>,
    max: Option<f64>,
    limit: Option<ChangeLimit>,
}

/// A check's `max_change`: the `most` that a metric may move `from` its figure in the baseline.
#[derive(Clone, Copy)]
struct ChangeLimit {
    most: f64,
    from: Interval,
}

/// A verdict, and the figure that it rests on.
type Judged = (CheckResult, Estimate);

/// The verdicts on one scenario file's `[[checks]]`, with the figures and rules behind them.
pub(crate) struct CheckedFile {
    file: String,
    checks: Vec<Judged>,
    results: Results,
    rules: Vec<Listed>,
}

impl<'a> Checker<'a> {
    pub fn new(mut study: Study<'a>, baseline: Option<&Baseline>) -> Result<Self> {
        let checks = &study.scenario.loaded.checks;
        study.runs.retain(|it| it.variant.is_base() || checks.iter().any(|check| check.variant == it.variant.name));
        let (mut errors, mut goals) = (Error::default(), Vec::new());
        let units = study.units().clone();
        for run in &mut study.runs {
            let game = run.game()?;
            let own = checks.iter().filter(|check| check.variant == run.variant.name);
            let all = |it: &Check| MetricCheck::all(it, &game.schema().metrics, &units, baseline);
            let own = own.filter_map(|check| errors.keep(all(check).map_err(|problem| problem.at(&check.place))));
            goals.push(own.flatten().collect());
            run.forget();
        }
        for check in checks.iter().filter(|check| check.max_change.is_some() && baseline.is_none()) {
            let problem = Problem::new("this check's `max_change` has nothing to measure from").at(&check.place);
            errors.add(problem.help("give `--baseline JSON`, the output of an earlier `munus run --format json`"));
        }
        errors.or(Self { study, goals })
    }

    /// The plan's count of trials is the cap.
    pub fn decide(mut self) -> Result<CheckedFile> {
        let sampled = || looks(self.study.trials()).into_iter().map(Depth::Trials).collect();
        let depths = if self.study.is_exact() { vec![Depth::Exact] } else { sampled() };
        let file = self.study.scenario.file().to_owned();
        self.study.runner.observer.begin(&format!("checking {file}"), 0);
        let (mut checks, mut measured, mut deepest) = (Vec::new(), Vec::new(), depths[0]);
        for (run, goals) in self.study.runs.iter_mut().zip(&self.goals) {
            let (verdicts, figures, depth) = settle(run, goals, &depths, &file)?;
            checks.extend(verdicts);
            measured.push(figures);
            deepest = if depth.trials() > deepest.trials() { depth } else { deepest };
            run.forget();
        }
        let cap = depths[depths.len() - 1].trials();
        let open = checks.iter().filter(|(check, figure)| figure.unbounded && check.trials == cap);
        let open: IndexSet<&str> = open.map(|(check, _)| check.metric.as_str()).collect();
        for metric in open.iter().take(MAX_WARNED) {
            self.study.runner.observer.warn(&unbounded(metric));
        }
        let results = self.study.survey_of(deepest, measured).into();
        Ok(CheckedFile { file, checks, results, rules: self.study.rules() })
    }
}

/// Plays one variant until all its goals are decided. A verdict, once reached, stands.
fn settle(
    run: &mut VariantRun,
    goals: &[MetricCheck],
    depths: &[Depth],
    file: &str,
) -> Result<(Vec<Judged>, VariantFigures, Depth)> {
    let mut verdicts: Vec<Option<Judged>> = vec![None; goals.len()];
    let (outcome, depth) = until_decided(depths, |depth| {
        let (outcome, is_last) = (run.outcome(depth)?, Some(&depth) == depths.last());
        // Each look may err, so each gets its part of the 5%.
        let level = Confidence::new(RISK, depth.trials()).shared(depths.len());
        for (goal, slot) in goals.iter().zip(&mut verdicts).filter(|(_, slot)| slot.is_none()) {
            let interval = outcome.interval(goal.metric, &level);
            let metric = &outcome.schema.metrics[goal.metric];
            // Until the last look, no verdict rests on an end of the interval where the metric has no bound.
            let verdict = interval.and_then(|it| goal.verdict(if is_last { it } else { it.opened(metric) }));
            if let Some(verdict) = verdict.or(is_last.then_some(Verdict::Inconclusive)) {
                let figure = Estimate { share: goal.share, ..estimate(&run.variant.name, metric, interval) };
                *slot = Some((goal.checked(file, &figure, verdict, depth, is_last), figure));
            }
        }
        Ok(((outcome, depth), verdicts.iter().all(Option::is_some)))
    })?;
    let mut measured = Comparer::new(&outcome, depth, &[], 1).measure(&run.variant.name, &outcome);
    measured.differences.clear();
    run.warn_of_outcome(&outcome)?;
    Ok((verdicts.into_iter().flatten().collect(), measured, depth))
}

impl MetricCheck {
    /// One for each metric that the check names.
    fn all(
        check: &Check,
        metrics: &[Metric],
        units: &NumericMetrics,
        baseline: Option<&Baseline>,
    ) -> Result<Vec<Self>, Problem> {
        let goal = |(index, metric)| Self::new(check, index, metric, units, baseline);
        let named = pattern::select(&check.metric, &metrics.iter().map(|metric| &metric.key).collect::<Vec<_>>())?;
        // A pattern for several does not ask a baseline for a metric that is newer than it.
        let measured_from = baseline.filter(|_| check.max_change.is_some() && named.len() > 1);
        let is_too_new = |metric: &Metric| {
            metric.key.is_addition()
                && measured_from.is_some_and(|it| it.figure(&check.variant, metric.name()).is_err())
        };
        let is_checked = |metric: &Metric| pattern::matches(&check.metric, metric.name()) && !is_too_new(metric);
        metrics.iter().enumerate().filter(|(_, metric)| is_checked(metric)).map(goal).collect()
    }

    fn new(
        check: &Check,
        index: usize,
        metric: &Metric,
        units: &NumericMetrics,
        baseline: Option<&Baseline>,
    ) -> Result<Self, Problem> {
        let share = units.is_share(metric);
        // Where a metric is only 0 or 1, `45%` can mean nothing but 0.45, whatever it is in other variants.
        let [min, max, change] =
            [check.min, check.max, check.max_change].map(|it| it.map(|it| in_units(it, metric.is_share())));
        if let Some(bound) = [min, max, change].into_iter().flatten().find(|bound| share && *bound > 1.0) {
            let cause = format!("`{}` is a share, from 0 to 1, so a bound of {bound} says nothing", metric.name());
            return Err(Problem::new(cause).help(format!("for a percentage, write \"{bound}%\"")));
        }
        let limit = |(most, baseline): (f64, &Baseline)| {
            baseline.figure(&check.variant, metric.name()).map(|from| ChangeLimit { most, from })
        };
        Ok(Self { metric: index, share, min, max, limit: change.zip(baseline).map(limit).transpose()? })
    }

    /// Its bounds, with `max_change` measured down and up from the two figures that `ends` picks of the baseline's.
    fn bounds(&self, ends: fn(Interval) -> [f64; 2]) -> (Option<f64>, Option<f64>) {
        let Some(ChangeLimit { most, from }) = self.limit else { return (self.min, self.max) };
        let [down, up] = ends(from);
        let (min, max) = (down - most, up + most);
        (Some(self.min.map_or(min, |own| own.max(min))), Some(self.max.map_or(max, |own| own.min(max))))
    }

    /// A pass or a failure must hold wherever in its interval the baseline's true figure lies. None while more trials
    /// may yet bring one.
    fn verdict(&self, interval: Interval) -> Option<Verdict> {
        let within = |(min, max)| verdict(interval.low, interval.high, min, max);
        let (strict, lenient) = (self.bounds(|from| [from.high, from.low]), self.bounds(|from| [from.low, from.high]));
        match (within(strict), within(lenient)) {
            (Verdict::Pass, _) => Some(Verdict::Pass),
            (_, Verdict::Fail) => Some(Verdict::Fail),
            (Verdict::Fail, Verdict::Pass) => Some(Verdict::Inconclusive),
            _ => None,
        }
    }

    /// The baseline's figure, if its doubt is as large as the figure's, or as `max_change`.
    fn vague_baseline(&self, figure: &Estimate) -> Option<Estimate> {
        let ChangeLimit { most, from } = self.limit?;
        (from.half_width() >= figure.half_width()?.min(most)).then(|| figure.at(from.value, from.low, from.high))
    }

    fn checked(&self, file: &str, figure: &Estimate, verdict: Verdict, depth: Depth, is_capped: bool) -> CheckResult {
        let (min, max) = self.bounds(|from| [from.value; 2]);
        let bounds = bounds(min, max, figure.share);
        let (found, trials) = (text![subject(figure), " is ", figure.stated()], depth.trials());
        let message = match verdict {
            Verdict::Pass => text![found, ", and so ", bounds],
            Verdict::Fail => text![found, ", but should be ", bounds],
            Verdict::Inconclusive if figure.value.is_none() => {
                text!["nothing happened that could measure ", subject(figure)]
            }
            Verdict::Inconclusive if let Some(before) = self.vague_baseline(figure) => text![
                found,
                ", and the baseline's ",
                before.stated(),
                " is too rough to say whether it has moved: make the baseline again with --exact or a finer --precision"
            ],
            Verdict::Inconclusive if trials == 0 => text![found, ", too near the edge to say whether it is ", bounds],
            Verdict::Inconclusive => {
                let when = text![if is_capped { " at the cap of " } else { " after " }, words::count(trials)];
                text![found, when, " trials, too near the edge to say whether it is ", bounds]
            }
        };
        let message = message.and(&figure.unbounded.then_some("; the metric is unbounded"));
        let Estimate { variant, metric, value, low, high, .. } = figure.clone();
        CheckResult { file: file.to_owned(), variant, metric, verdict, min, max, value, low, high, trials, message }
    }
}

/// Whether an interval lies within bounds, beyond them, or across one.
pub(super) fn verdict(low: f64, high: f64, min: Option<f64>, max: Option<f64>) -> Verdict {
    let (min, max) = (min.unwrap_or(f64::NEG_INFINITY) - ROUNDING, max.unwrap_or(f64::INFINITY) + ROUNDING);
    if high < min || low > max || min > max {
        Verdict::Fail
    } else if low >= min && high <= max {
        Verdict::Pass
    } else {
        Verdict::Inconclusive
    }
}

/// `45%` of a share is 0.45. Any other metric that is a percentage, such as wounds, counts to 100 itself.
pub(super) fn in_units(bound: Bound, share: bool) -> f64 {
    if bound.percent && !share { 100.0 * bound.value } else { bound.value }
}

pub(super) fn bounds(min: Option<f64>, max: Option<f64>, share: bool) -> String {
    let [min, max] = [min, max].map(|bound| bound.map(|bound| typed(bound, share)));
    match (min, max) {
        (Some(min), Some(max)) if min == max => min,
        (Some(min), Some(max)) => format!("between {min} and {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    }
}

fn subject(figure: &Estimate) -> String {
    match figure.variant.as_str() {
        BASE => figure.metric.clone(),
        variant => format!("{} of {variant}", figure.metric),
    }
}
