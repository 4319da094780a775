//! Figures and their bounds from what the solver found, by interval arithmetic.

use super::curve::shares;
use super::interval::Interval;
use super::schema::{CounterId, CurveSource, Estimator, MetricSchema, Solved, SolvedMean};

/// The results of a variant that was solved exactly: the solver's counters, and each metric's value from them.
#[derive(Debug)]
pub(super) struct Exact {
    pub solved: Solved,
    /// One for each metric; none where there is nothing to measure.
    pub figures: Vec<Option<Interval>>,
}

impl Exact {
    pub fn new(schema: &MetricSchema, solved: Solved) -> Self {
        let mut exact = Self { solved, figures: Vec::with_capacity(schema.metrics.len()) };
        for metric in &schema.metrics {
            let hold =
                |x: f64| x.max(metric.least.unwrap_or(f64::NEG_INFINITY)).min(metric.most.unwrap_or(f64::INFINITY));
            let figure =
                exact.work_out(&metric.estimator).map(|it| Interval::new(hold(it.value), hold(it.low), hold(it.high)));
            // A single trial's scatter is known only for what it either is or is not.
            let yes_or_no = matches!(metric.estimator, Estimator::Share(_));
            let deviation = |share: f64| if yes_or_no { libm::sqrt(share * (1.0 - share)) } else { 0.0 };
            exact.figures.push(figure.map(|it| Interval { deviation: deviation(it.value), ..it }));
        }
        exact
    }

    fn counter(&self, counter: CounterId) -> Interval {
        let SolvedMean { value, low, high } = self.solved.counters[counter];
        Interval::new(value, low, high)
    }

    fn work_out(&self, figure: &Estimator) -> Option<Interval> {
        match *figure {
            Estimator::Share(counter) => Some(self.counter(counter)),
            Estimator::Mean { sum, scale } => divide(self.counter(sum), Interval::point(scale as f64)),
            Estimator::Ratio { of, per } => divide(self.counter(of), self.counter(per)),
            Estimator::Survival { first, steps } => (0..steps).try_fold(Interval::point(1.0), |alive, step| {
                let hazard = divide(self.counter(first + 2 * step), self.counter(first + 2 * step + 1))?;
                let lives = Interval::point(1.0).less(&hazard);
                Some(Interval::new(alive.value * lives.value, alive.low * lives.low.max(0.0), alive.high * lives.high))
            }),
            Estimator::Rest(other) => Some(Interval::point(1.0).less(&self.figures[other]?)),
            Estimator::Spread(ref among) => Interval::spread(among.iter().filter_map(|&index| self.figures[index])),
        }
    }

    pub fn curve(&self, trace: &CurveSource) -> Vec<(u64, Interval)> {
        match trace {
            CurveSource::Means { points, .. } => {
                points.iter().map(|&(step, counter)| (step, self.counter(counter))).collect()
            }
            _ => {
                let shares = shares(trace, &self.solved.histograms, |&chance| chance, 1.0).into_iter();
                shares.map(|(step, share)| (step, Interval::point(share))).collect()
            }
        }
    }
}

/// `per` counts something, and so is never below 0.
fn divide(of: Interval, per: Interval) -> Option<Interval> {
    let corners = [of.low / per.low, of.low / per.high, of.high / per.low, of.high / per.high];
    let low = corners.into_iter().fold(f64::INFINITY, f64::min);
    let high = corners.into_iter().fold(f64::NEG_INFINITY, f64::max);
    (per.value > 0.0).then(|| Interval::new(of.value / per.value, low, high))
}
