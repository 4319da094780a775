//! Whole-number totals, which merge by addition and so come out the same on any number of threads.

use serde::{Deserialize, Serialize};

use super::schema::{CounterId, MetricSchema};
use crate::id::Id;

/// Trial `t` counts in bucket `t % BUCKETS`. The scatter between buckets gives the intervals.
pub(crate) const BUCKETS: usize = 256;

/// The running totals of a batch of trials: a sum for each counter, and the histograms. Tallies merge by addition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// `BUCKETS` partial sums for each counter. Trial `t` adds to sum `t % BUCKETS`; their variance gives intervals.
    pub(super) sums: Vec<i64>,
    pub(super) histograms: Vec<Vec<u64>>,
}

impl Tally {
    pub fn new(schema: &MetricSchema) -> Self {
        Self { sums: vec![0; schema.counters * BUCKETS], histograms: vec![Vec::new(); schema.histograms] }
    }

    #[inline]
    pub fn add(&mut self, counter: CounterId, trial: u64, value: i64) {
        let sum = &mut self.sums[counter.index() * BUCKETS + trial as usize % BUCKETS];
        *sum = sum.saturating_add(value);
    }

    /// Adds a value for each trial from `first` on.
    pub fn add_each(&mut self, counter: CounterId, first: u64, values: &[i64]) {
        let sums = self.buckets(counter);
        let add = |sums: &mut [i64], values: &[i64]| {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum = sum.saturating_add(value));
        };
        let (head, rest) = values.split_at(values.len().min(BUCKETS - first as usize % BUCKETS));
        add(&mut sums[first as usize % BUCKETS..], head);
        rest.chunks(BUCKETS).for_each(|turn| add(sums, turn));
    }

    /// A counter's buckets, for a game that adds many trials at once.
    #[inline]
    pub fn buckets(&mut self, counter: CounterId) -> &mut [i64; BUCKETS] {
        &mut self.sums.as_chunks_mut().0[counter]
    }

    #[inline]
    pub fn count(&mut self, histogram: usize, step: usize, trials: u64) {
        let counts = &mut self.histograms[histogram];
        if counts.len() <= step {
            counts.resize(step + 1, 0);
        }
        counts[step] += trials;
    }

    pub fn merge(&mut self, other: &Self) {
        for (sum, more) in self.sums.iter_mut().zip(&other.sums) {
            *sum = sum.saturating_add(*more);
        }
        for (histogram, counts) in other.histograms.iter().enumerate() {
            for (step, &trials) in counts.iter().enumerate() {
                self.count(histogram, step, trials);
            }
        }
    }

    /// Whether a sum came so near the end of 64 bits that some of it may be lost.
    pub fn overflowed(&self) -> bool {
        self.sums.iter().any(|sum| sum.unsigned_abs() >= 1 << 62)
    }

    pub(super) fn sums(&self, counter: CounterId) -> &[i64; BUCKETS] {
        &self.sums.as_chunks().0[counter]
    }

    pub(super) fn total(&self, counter: CounterId) -> i128 {
        self.sums(counter).iter().map(|&sum| i128::from(sum)).sum()
    }

    /// Each counter's mean over `trials` trials.
    pub fn means(&self, trials: u64) -> Vec<f64> {
        CounterId::all(self.sums.len() / BUCKETS)
            .map(|counter| self.total(counter) as f64 / trials.max(1) as f64)
            .collect()
    }
}
