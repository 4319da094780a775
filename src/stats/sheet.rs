//! How a game's metrics follow from its counters. It is data, so that a shard can carry it.

use serde::{Deserialize, Serialize};

/// A whole number that each trial adds to: an index into a tally.
pub(crate) type Counter = usize;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sheet {
    pub counters: usize,
    pub histograms: usize,
    pub metrics: Vec<Metric>,
    pub curves: Vec<Trace>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metric {
    pub name: String,
    pub figure: Figure,
    /// The least and the most that it can be, where known.
    pub least: Option<f64>,
    pub most: Option<f64>,
    pub share: bool,
    /// One of the kind's headline figures, which `--precision` sharpens unless told otherwise.
    pub headline: bool,
    /// Defined by the scenario, under `[….metrics]`.
    pub own: bool,
    /// A shard's seal covers its text, so the default is not written.
    #[serde(default, skip_serializing_if = "Tail::is_count")]
    pub tail: Tail,
}

/// How far from a mean a trial may lie that is of a sort not yet seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tail {
    /// It grows one at a time, so its scatter shows how far it goes.
    #[default]
    Count,
    /// A percentage of something, all of which one blow may take.
    Percent,
    /// A formula, which may leap to any value within its bounds. Every metric of the user's is one.
    Formula,
}

impl Tail {
    fn is_count(&self) -> bool {
        *self == Self::Count
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Figure {
    /// The share of trials that add 1 to a counter; the others add 0.
    Share(Counter),
    /// A counter's mean per trial, divided by `scale`. Split ties are counted in fixed point.
    Mean { sum: Counter, scale: i64 },
    /// One counter's total over another's; null if that is 0.
    Ratio { of: Counter, per: Counter },
    /// Kaplan–Meier through `steps` steps: step k has its deaths in `first + 2k`, and those at risk in the next.
    /// Null if nobody was at risk at the last.
    Survival { first: Counter, steps: usize },
    /// 1 less the earlier metric with this index.
    Rest(usize),
    /// The greatest less the least of the earlier metrics with these indices.
    Spread(Vec<usize>),
}

/// A curve to draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Trace {
    /// The share of trials in which he has not fallen, step by step. A trial in which he fell adds to `histogram` at that step.
    Standing { name: String, histogram: usize },
    /// A counter's mean per trial at each of some steps.
    Means { name: String, points: Vec<(u64, Counter)> },
}

/// What the solver knows of a counter's mean per trial.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Bounded {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The exact counterpart of a tally.
#[derive(Debug, Clone, Default)]
pub(crate) struct Solved {
    pub counters: Vec<Bounded>,
    /// The chance that a trial adds to each histogram at each step.
    pub histograms: Vec<Vec<f64>>,
}

impl Sheet {
    pub fn counter(&mut self) -> Counter {
        self.counters += 1;
        self.counters - 1
    }

    pub fn histogram(&mut self) -> usize {
        self.histograms += 1;
        self.histograms - 1
    }

    pub fn add(&mut self, name: impl Into<String>, figure: Figure) -> &mut Metric {
        let share = !matches!(figure, Figure::Mean { .. } | Figure::Ratio { .. });
        let (least, most) = (share.then_some(0.0), share.then_some(1.0));
        let name = name.into();
        self.metrics.push_mut(Metric {
            name,
            figure,
            least,
            most,
            share,
            headline: false,
            own: false,
            tail: Tail::Count,
        })
    }
}

impl Metric {
    pub fn share(&mut self) -> &mut Self {
        self.share = true;
        self.within(0, 1)
    }

    /// `i64::MIN` and `i64::MAX` stand for no bound.
    pub fn within(&mut self, least: i64, most: i64) -> &mut Self {
        self.least = (least != i64::MIN).then_some(least as f64);
        self.most = (most != i64::MAX).then_some(most as f64);
        self
    }

    /// The least and the most that a trial of a sort not yet seen may add, where the mean is `value`.
    /// None on a side that has no bound.
    pub(super) fn extremes(&self, value: f64) -> [Option<f64>; 2] {
        match self.tail {
            _ if self.leaps() => [self.least, self.most],
            Tail::Percent => [Some(value - 100.0), Some(value + 100.0)],
            _ => [Some(value - 1.0), Some(value + 1.0)],
        }
    }

    /// Whether it is the mean of a formula that is more than yes or no.
    pub(super) fn leaps(&self) -> bool {
        !self.share && (self.own || self.tail == Tail::Formula)
    }

    /// Whether a rare trial may be so extreme that no interval can leave room for it.
    pub fn is_unbounded(&self) -> bool {
        self.extremes(0.0).contains(&None)
    }

    pub fn headline(&mut self) -> &mut Self {
        self.headline = true;
        self
    }

    pub fn own(&mut self) -> &mut Self {
        self.own = true;
        self
    }
}
