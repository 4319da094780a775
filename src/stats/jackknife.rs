//! The scatter of a figure, from leaving out one bucket of trials at a time.

use super::schema::CounterId;
use super::tally::{BUCKETS, Tally};

/// An estimate, and its value with each bucket of trials left out in turn, from which its standard error follows.
#[derive(Debug, Clone)]
pub(super) struct Jackknife {
    pub value: f64,
    without: Vec<f64>,
}

/// How many of the first `trials` trials count in a bucket.
fn size(bucket: usize, trials: u64) -> u64 {
    (trials + (BUCKETS - 1 - bucket) as u64) / BUCKETS as u64
}

impl Jackknife {
    pub fn constant(value: f64) -> Self {
        Self { value, without: vec![value; BUCKETS] }
    }

    pub fn mean(tally: &Tally, sum: CounterId, scale: i64, trials: u64) -> Option<Self> {
        let scale = i128::from(scale);
        Self::quotient(tally, sum, scale * i128::from(trials), |bucket| scale * i128::from(size(bucket, trials)))
    }

    pub fn ratio(tally: &Tally, of: CounterId, per: CounterId) -> Option<Self> {
        Self::quotient(tally, of, tally.total(per), |bucket| tally.sums(per)[bucket].into())
    }

    fn quotient(tally: &Tally, of: CounterId, per: i128, per_bucket: impl Fn(usize) -> i128) -> Option<Self> {
        let divide = |of: i128, per: i128| (per != 0).then(|| of as f64 / per as f64);
        let total = tally.total(of);
        let value = divide(total, per)?;
        let without = |(bucket, &sum)| divide(total - i128::from(sum), per - per_bucket(bucket)).unwrap_or(value);
        Some(Self { value, without: tally.sums(of).iter().enumerate().map(without).collect() })
    }

    pub fn with(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let without = self.without.iter().zip(&other.without).map(|(&a, &b)| combine(a, b)).collect();
        Self { value: combine(self.value, other.value), without }
    }

    /// The standard error, for buckets of unequal size (Busing, Meijer and van der Leeden 1999).
    pub fn error(&self, trials: u64) -> f64 {
        if trials < 2 {
            return 0.0;
        }
        let filled = trials.min(BUCKETS as u64) as usize;
        let pseudo = || {
            self.without[..filled].iter().enumerate().map(|(bucket, without)| {
                let rest = trials as f64 / size(bucket, trials) as f64 - 1.0;
                (rest, rest * (self.value - without))
            })
        };
        let centre: f64 = pseudo().map(|(rest, value)| value / (rest + 1.0)).sum();
        let squares: f64 = pseudo().map(|(rest, value)| (value - centre) * (value - centre) / rest).sum();
        libm::sqrt(squares / filled as f64)
    }
}
