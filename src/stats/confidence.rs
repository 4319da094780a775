//! How sure an interval is, and the quantiles that follow from that.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use super::tally::BUCKETS;

/// The chance that an ordinary interval misses.
pub(crate) const RISK: f64 = 0.05;

/// A confidence level (`risk` is 0.05 for 95%), with its normal and Student's quantiles for a given number of trials.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Confidence {
    risk: f64,
    trials: u64,
    pub(super) z: f64,
    /// Student's t for the variance between buckets (subsets of the trials); infinite for a single trial.
    pub(super) t: f64,
}

impl Confidence {
    /// Intervals that miss with the chance `risk`, half of it on either side.
    pub fn new(risk: f64, trials: u64) -> Self {
        let freedom = trials.min(BUCKETS as u64).saturating_sub(1);
        Self { risk, trials, z: normal(risk), t: student(risk, freedom) }
    }

    /// The level for each of `count` intervals that must all hold at once (Bonferroni).
    pub fn shared(&self, count: usize) -> Self {
        Self::new(self.risk / count.max(1) as f64, self.trials)
    }

    /// How common something may be that never happened in `n` tries.
    pub(super) fn unseen(&self, n: f64) -> f64 {
        self.z * self.z / (n + self.z * self.z)
    }
}

/// Wilson's interval for a share of `n` independent tries.
pub(super) fn wilson(share: f64, n: f64, z: f64) -> (f64, f64) {
    let pull = z * z / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half = libm::sqrt(pull * share * (1.0 - share) + pull * pull / 4.0) / (1.0 + pull);
    (if share > 0.0 { centre - half } else { 0.0 }, if share < 1.0 { centre + half } else { 1.0 })
}

/// The z that a normal variable passes, either way, with the chance `risk`.
pub(crate) fn normal(risk: f64) -> f64 {
    bisect(40.0, |z| libm::erfc(z / SQRT_2) > risk)
}

pub(super) fn student(risk: f64, freedom: u64) -> f64 {
    if freedom == 0 {
        return f64::INFINITY;
    }
    libm::sqrt(freedom as f64) * libm::tan(bisect(FRAC_PI_2, |angle| 1.0 - within(angle, freedom) > risk))
}

/// The chance that |t| is below √freedom · tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
fn within(angle: f64, freedom: u64) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let odd = freedom % 2;
    let (mut sum, mut term) = (0.0, if odd == 1 { cos } else { 1.0 });
    for power in (odd..freedom - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if odd == 1 { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
}

/// Where, between 0 and `high`, `too_low` stops holding.
fn bisect(mut high: f64, too_low: impl Fn(f64) -> bool) -> f64 {
    let mut low = 0.0;
    for _ in 0..56 {
        let middle = (low + high) / 2.0;
        if too_low(middle) { low = middle } else { high = middle }
    }
    high
}
