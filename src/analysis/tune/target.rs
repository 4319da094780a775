//! `--target METRIC=VALUE`: where a metric should lie.

use crate::analysis::check::{bounds, in_units, verdict};
use crate::answer::verdict::Verdict;
use crate::error::{Error, Place, Problem, Result, Source};
use crate::rules::{Bound, number};
use crate::run::measure::VariantFigures;
use crate::run::pattern;
use crate::run::units::NumericMetrics;
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::Metric;

/// The range in which `tune` must bring one metric to lie, as in `--target win_rate.bandit=45%..55%`.
#[derive(Debug, Clone)]
pub(super) struct Target {
    pub metric: MetricKey,
    pub low: f64,
    pub high: f64,
    pub share: bool,
    /// Whether the metric is never below 0.
    counts: bool,
    /// Whether the metric is a mean of values that have no known bound.
    pub unbounded: bool,
}

impl Target {
    /// One for each metric that a text names.
    pub fn parse_all(texts: &[String], metrics: &[Metric], units: &NumericMetrics) -> Result<Vec<Self>> {
        let mut errors = Error::default();
        let parse = |text| {
            Self::parse(text, metrics, units)
                .map_err(|problem| problem.at(&Place::whole(&Source::new("--target", text))))
        };
        let all: Vec<Self> = texts.iter().filter_map(|text| errors.keep(parse(text.as_str()))).flatten().collect();
        let mut targets: Vec<Self> = Vec::new();
        for target in all {
            match targets.iter_mut().find(|known| known.metric == target.metric) {
                Some(known) => drop(errors.keep(known.narrow(&target))),
                None => targets.push(target),
            }
        }
        errors.or(targets)
    }

    /// Takes in a further target for the same metric.
    fn narrow(&mut self, other: &Self) -> Result<(), Problem> {
        if self.low > other.high || other.low > self.high {
            let [ours, theirs] = [&*self, other].map(|it| bounds(Some(it.low), Some(it.high), it.share));
            let problem = Problem::new(format!("`{}` cannot be both {ours} and {theirs}", self.metric));
            return Err(problem.help("leave out one `--target`"));
        }
        (self.low, self.high) = (self.low.max(other.low), self.high.min(other.high));
        Ok(())
    }

    fn parse(text: &str, metrics: &[Metric], units: &NumericMetrics) -> Result<Vec<Self>, Problem> {
        let form = |cause: &str| Problem::new(cause).help("write METRIC=19%, METRIC=1.5 or METRIC=45%..55%");
        let (pattern, value) = text.rsplit_once('=').ok_or_else(|| form("this target has no `=`"))?;
        let bound = |text: &str| {
            let number = number(text).or_else(|| spoken_share(text)).map(|(value, percent)| Bound { value, percent });
            number.ok_or_else(|| form(&format!("`{text}` is not a number or a percentage")))
        };
        let ends = match value.split_once("..") {
            // In `45..55%` the sign serves both.
            Some((low, high)) if high.trim().ends_with('%') && !low.contains('%') && bound(low)?.value >= 1.0 => {
                [bound(&format!("{low}%"))?, bound(high)?]
            }
            Some((low, high)) => [bound(low)?, bound(high)?],
            None => {
                let Bound { value, percent } = bound(value)?;
                let room = if percent { 0.01 } else { 0.05 * value.abs() };
                [value - room, value + room].map(|value| Bound { value, percent })
            }
        };
        let names: Vec<&MetricKey> = metrics.iter().map(|metric| &metric.key).collect();
        pattern::select(pattern.trim(), &names)?;
        let named = metrics.iter().filter(|metric| pattern::matches(pattern.trim(), metric.name()));
        named.map(|metric| Self::new(metric, units.is_share(metric), ends, value.trim())).collect()
    }

    fn new(metric: &Metric, share: bool, ends: [Bound; 2], typed: &str) -> Result<Self, Problem> {
        let [low, high] = ends.map(|end| in_units(end, metric.is_share()));
        if low > high {
            return Err(Problem::new("this range runs backwards").help("put the lower end first"));
        } else if share && low > 1.0 && !ends[0].percent {
            let problem = Problem::new(format!("`{}` is a share, from 0 to 1", metric.name()));
            return Err(problem.help(format!("for a percentage, write {typed}%")));
        }
        let counts = metric.least.is_some_and(|least| least >= 0.0);
        Ok(Self { metric: metric.key.clone(), low, high, share, counts, unbounded: metric.is_unbounded() })
    }

    /// Half its width, which is the unit of a miss.
    pub fn room(&self) -> f64 {
        if self.high > self.low { (self.high - self.low) / 2.0 } else { 0.01 }
    }

    /// How far outside a value lies, if `margin` of the room is kept clear at either end.
    pub fn miss(&self, value: f64, margin: f64) -> f64 {
        let room = self.room();
        (((self.low - value).max(value - self.high)) / room + margin).max(0.0)
    }

    /// Whether an interval lies within it, beyond it, or across an end.
    pub fn holds(&self, low: f64, high: f64) -> Verdict {
        verdict(low, high, Some(self.low), Some(self.high))
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// As `holds`, for the search. No sampled interval fits in a point, so a value that lies on it is enough.
    pub fn verdict(&self, value: f64, low: f64, high: f64) -> Verdict {
        if self.is_point() && self.holds(value, value) == Verdict::Pass { Verdict::Pass } else { self.holds(low, high) }
    }

    /// The scale on which the effects of several changes come nearest to adding up: log odds for a share, and
    /// logarithms for a count. The small addition keeps 0 within reach.
    pub fn stretch(&self, value: f64) -> f64 {
        let small = self.small();
        match (self.share, self.counts) {
            (true, _) => libm::log((value + small) / (1.0 - value + small)),
            (false, true) => libm::log(value + small),
            (false, false) => value,
        }
    }

    pub fn unstretch(&self, stretched: f64) -> f64 {
        let small = self.small();
        match (self.share, self.counts) {
            (true, _) => (1.0 + 2.0 * small) / (1.0 + libm::exp(-stretched)) - small,
            (false, true) => libm::exp(stretched) - small,
            (false, false) => stretched,
        }
    }

    fn small(&self) -> f64 {
        self.room() / 5.0
    }
}

/// `1 in 5`, `one in five` or `20 %`, as `number` gives a percentage.
fn spoken_share(text: &str) -> Option<(f64, bool)> {
    const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let count =
        |word: &str| word.parse::<u32>().ok().or_else(|| Some(NUMBERS.iter().position(|it| *it == word)? as u32 + 1));
    match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [part, "in", whole] => {
            let (part, whole) = (count(part)?, count(whole)?);
            (whole >= part.max(1)).then(|| (f64::from(part) / f64::from(whole), true))
        }
        [percent, "%"] => number(&format!("{percent}%")),
        _ => None,
    }
}

/// The root of the sum of the squared misses.
pub(super) fn miss(targets: &[Target], values: impl Iterator<Item = f64>, margin: f64) -> f64 {
    let misses = targets.iter().zip(values).map(|(target, value)| target.miss(value, margin));
    libm::sqrt(misses.map(|miss| miss * miss).sum::<f64>().abs())
}

/// Whether a variant meets all targets, by a test of each value and its interval.
pub(super) fn standing(
    targets: &[Target],
    played: &VariantFigures,
    test: fn(&Target, f64, f64, f64) -> Verdict,
) -> Verdict {
    Verdict::of_all(targets.iter().map(|target| {
        let figure = played.metric(&target.metric).and_then(|it| Some((it.value?, it.low?, it.high?)));
        figure.map_or(Verdict::Fail, |(value, low, high)| test(target, value, low, high))
    }))
}
