//! Figures and their intervals from a tally.

use std::collections::BTreeMap;

use super::confidence::{Confidence, wilson};
use super::curve::shares;
use super::interval::Interval;
use super::jackknife::Jackknife;
use super::schema::{CounterId, CurveSource, Estimator, Metric, MetricSchema};
use super::tally::Tally;

/// The results of a variant that was simulated: the totals of its trials, and each metric's estimate from them.
#[derive(Debug)]
pub(super) struct Sampled {
    pub tally: Tally,
    pub trials: u64,
    /// One for each metric; none where there was nothing to measure.
    figures: Vec<Option<SampledMetric>>,
}

/// One metric's estimate from simulated trials, with what is needed to work out its confidence interval.
#[derive(Debug, Clone)]
struct SampledMetric {
    sample: Jackknife,
    /// How many trials, bouts or bids it rests on.
    n: u64,
    /// The ceiling of a proportion's interval: 1, or on a survival curve the share alive one step earlier.
    reach: f64,
}

/// For each Kaplan–Meier curve, how many steps are multiplied out, and their product.
type Products = BTreeMap<CounterId, (usize, Jackknife)>;

impl Sampled {
    pub fn new(schema: &MetricSchema, tally: Tally, trials: u64) -> Self {
        let mut sampled = Self { tally, trials, figures: Vec::with_capacity(schema.metrics.len()) };
        let mut products = Products::new();
        for metric in &schema.metrics {
            let figure = sampled.count(&metric.estimator, &mut products);
            sampled.figures.push(figure);
        }
        sampled
    }

    fn count(&self, figure: &Estimator, products: &mut Products) -> Option<SampledMetric> {
        let total = |counter| self.tally.total(counter).unsigned_abs() as u64;
        let mut reach = 1.0;
        let (sample, n) = match *figure {
            Estimator::Share(counter) => (Jackknife::mean(&self.tally, counter, 1, self.trials)?, self.trials),
            Estimator::Mean { sum, scale } => (Jackknife::mean(&self.tally, sum, scale, self.trials)?, self.trials),
            Estimator::Ratio { of, per } => (Jackknife::ratio(&self.tally, of, per)?, total(per)),
            Estimator::Survival { first, steps } => {
                let at_risk = Some(total(first + (2 * steps.max(1) - 1))).filter(|&n| n > 0)?;
                reach = self.survival(first, steps.saturating_sub(1), products).value;
                (self.survival(first, steps, products), at_risk)
            }
            Estimator::Rest(other) => {
                let other = self.figures[other].as_ref()?;
                (Jackknife::constant(1.0).with(&other.sample, |all, part| all - part), other.n)
            }
            Estimator::Spread(ref among) => {
                let samples = || among.iter().filter_map(|&index| Some(self.figures[index].as_ref()?.sample.clone()));
                let most = samples().reduce(|a, b| a.with(&b, f64::max))?;
                let least = samples().reduce(|a, b| a.with(&b, f64::min))?;
                (most.with(&least, |most, least| most - least), self.trials)
            }
        };
        Some(SampledMetric { sample, n, reach })
    }

    /// Carries on from the last point of the same curve, so that a whole curve takes one pass.
    fn survival(&self, first: CounterId, steps: usize, products: &mut Products) -> Jackknife {
        let begun = products.remove(&first).filter(|(done, _)| *done <= steps);
        let (done, mut alive) = begun.unwrap_or_else(|| (0, Jackknife::constant(1.0)));
        for deaths in (done..steps).map(|step| first + 2 * step) {
            if let Some(hazard) = Jackknife::ratio(&self.tally, deaths, deaths + 1) {
                alive = alive.with(&hazard, |alive, hazard| alive * (1.0 - hazard));
            }
        }
        products.insert(first, (steps, alive.clone()));
        alive
    }

    pub fn interval(&self, schema: &MetricSchema, index: usize, level: &Confidence) -> Option<Interval> {
        let (metric, SampledMetric { sample, n, reach }) = (&schema.metrics[index], self.figures[index].as_ref()?);
        let (value, error) = (sample.value, sample.error(self.trials));
        let (low, high) = match &metric.estimator {
            Estimator::Share(_) => wilson(value, *n as f64, level.z),
            Estimator::Rest(other) => self.interval(schema, *other, level).map(|it| (1.0 - it.high, 1.0 - it.low))?,
            Estimator::Spread(among) => {
                let level = level.shared(among.len());
                let spread = Interval::spread(among.iter().filter_map(|&index| self.interval(schema, index, &level)))?;
                (spread.low, spread.high)
            }
            _ if metric.is_share() => clustered_share(value, *reach, error, self.unseen(*n, level), level),
            _ => around(value, error, room(value, metric.extremes(value), self.unseen(*n, level)), level),
        };
        let (least, most) = range(metric);
        Some(Interval { n: Some(*n), ..self.finish(value, error, low.max(least), high.min(most)) })
    }

    /// A metric here less one of `base`, which played the same trials.
    pub fn difference(
        &self,
        ours: (usize, &Metric),
        base: &Self,
        theirs: (usize, &Metric),
        level: &Confidence,
    ) -> Option<Interval> {
        let (here, there) = (self.figures[ours.0].as_ref()?, base.figures[theirs.0].as_ref()?);
        let level = match &ours.1.estimator {
            Estimator::Spread(among) => &level.shared(among.len()),
            _ => level,
        };
        let sample = here.sample.with(&there.sample, |here, there| here - there);
        let error = sample.error(self.trials);
        let unseen = self.unseen(here.n.min(there.n), level) * here.reach.max(there.reach);
        let extremes = if ours.1.leaps() || theirs.1.leaps() {
            let less = |ours: Option<f64>, theirs: Option<f64>| Some(ours? - theirs?);
            [less(ours.1.least, theirs.1.most), less(ours.1.most, theirs.1.least)]
        } else {
            ours.1.extremes(sample.value)
        };
        let (low, high) = around(sample.value, error, room(sample.value, extremes, unseen), level);
        let (ours, theirs) = (range(ours.1), range(theirs.1));
        Some(self.finish(sample.value, error, low.max(ours.0 - theirs.1), high.min(ours.1 - theirs.0)))
    }

    /// A sum of figures that were played on the same trials, each with its sign.
    pub fn contrast(terms: &[(f64, &Self, usize)], level: &Confidence) -> Option<Interval> {
        let mut sample = Jackknife::constant(0.0);
        let mut fewest = u64::MAX;
        for &(sign, sampled, metric) in terms {
            let figure = sampled.figures[metric].as_ref()?;
            sample = sample.with(&figure.sample, |sum, more| sum + sign * more);
            fewest = fewest.min(figure.n);
        }
        let first = terms.first()?.1;
        let error = sample.error(first.trials);
        let (low, high) = around(sample.value, error, [first.unseen(fewest, level); 2], level);
        Some(first.finish(sample.value, error, low, high))
    }

    pub fn curve(&self, trace: &CurveSource, level: &Confidence) -> Vec<(u64, Interval)> {
        let n = self.trials as f64;
        match trace {
            CurveSource::Means { points, .. } => {
                let point = |&(step, counter): &(u64, CounterId)| {
                    let sample = Jackknife::mean(&self.tally, counter, 1, self.trials)?;
                    let (value, error) = (sample.value, sample.error(self.trials));
                    let half = if error > 0.0 { level.t * error } else { 0.0 };
                    Some((step, self.finish(value, error, value - half, value + half)))
                };
                points.iter().filter_map(point).collect()
            }
            // The men of one trial fall together, so they count for no more tries than there were trials.
            _ => {
                let point = |(step, value): (u64, f64)| {
                    let (low, high) = wilson(value, n, level.z);
                    (step, self.finish(value, 0.0, low, high))
                };
                shares(trace, &self.tally.histograms, |&count| count as f64, n).into_iter().map(point).collect()
            }
        }
    }

    /// The bouts of one campaign are not independent, so they count for no more tries than there were trials.
    fn unseen(&self, n: u64, level: &Confidence) -> f64 {
        level.unseen(n.min(self.trials) as f64)
    }

    fn finish(&self, value: f64, error: f64, low: f64, high: f64) -> Interval {
        Interval { deviation: error * libm::sqrt(self.trials as f64), ..Interval::new(value, low, high) }
    }
}

fn range(metric: &Metric) -> (f64, f64) {
    (metric.least.unwrap_or(f64::NEG_INFINITY), metric.most.unwrap_or(f64::INFINITY))
}

/// How far a mean would fall, and rise, if the share `unseen` of all trials lay at either extreme.
/// A side without a bound gets the room of a count.
fn room(value: f64, extremes: [Option<f64>; 2], unseen: f64) -> [f64; 2] {
    extremes.map(|extreme| unseen * extreme.map_or(1.0, |extreme| (extreme - value).abs()))
}

/// Student's interval, with room below and above for what is too rare to have shown in the scatter.
fn around(value: f64, error: f64, room: [f64; 2], level: &Confidence) -> (f64, f64) {
    let reach = |room| if level.t.is_finite() { libm::hypot(level.t * error, room) } else { f64::INFINITY };
    (value - reach(room[0]), value + reach(room[1]))
}

/// Wilson's interval, for as many independent tries as would scatter this much.
fn clustered_share(share: f64, reach: f64, error: f64, unseen: f64, level: &Confidence) -> (f64, f64) {
    let (low, high) = (share * (1.0 - unseen), share + unseen * (reach - share));
    let effective = share * (1.0 - share) / (error * error);
    if !(effective.is_finite() && effective > 0.0) {
        return (low, high);
    }
    let scattered = wilson(share, effective, level.t);
    (low.min(scattered.0), high.max(scattered.1))
}
