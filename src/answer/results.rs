//! What a run found.

use serde::{Deserialize, Serialize};

use super::wording::Wording;
use crate::stats::confidence::{RISK, normal};
use crate::stats::metric_key::MetricKey;

/// The name of the variant that is the scenario itself.
pub const BASE: &str = crate::rules::BASE;

/// How the figures were reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// By playing trials. Intervals are 95% intervals.
    Sampled,
    /// By the solver. Intervals bound what it left unresolved.
    Exact,
}

/// A metric's value and interval in one variant, or its difference from the base's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The variant's name, or `base`.
    pub variant: String,
    /// The metric's name, such as `win_rate.marcus`.
    pub metric: String,
    /// The figure, or `None` if there was nothing to measure. Shares run from 0 to 1.
    pub value: Option<f64>,
    /// The lower end of its interval.
    pub low: Option<f64>,
    /// The upper end of its interval.
    pub high: Option<f64>,
    /// How many trials, bouts or bids it rests on. Exact figures and differences have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u64>,
    /// What the metric is of, and what it is called.
    #[serde(skip)]
    pub(crate) key: MetricKey,
    /// Whether it is a share, and so reads best as a percentage.
    #[serde(skip)]
    pub(crate) share: bool,
    /// The spread of the figure over single trials: its standard error times the root of the trials.
    #[serde(skip)]
    pub(crate) deviation: f64,
    /// Whether it is a sampled mean of values that have no known bound.
    #[serde(skip)]
    pub(crate) unbounded: bool,
}

impl Estimate {
    /// The same metric at another value. An infinite end of the interval is open.
    pub(crate) fn at(&self, value: f64, low: f64, high: f64) -> Self {
        let [low, high] = [low, high].map(|end| end.is_finite().then_some(end));
        Self { value: Some(value), low, high, ..self.clone() }
    }

    /// Half the width of its interval: infinite if that is open, and none if there was nothing to measure.
    pub fn half_width(&self) -> Option<f64> {
        self.value.map(|_| self.high.zip(self.low).map_or(f64::INFINITY, |(high, low)| (high - low) / 2.0))
    }

    /// For a difference from `before` to `after`: the trials under each rule, on dice of their own, that show it at
    /// the 5% level four times in five.
    pub(crate) fn trials_to_notice(&self, before: &Self, after: &Self) -> Option<u64> {
        let trials = to_notice(before.variance()? + after.variance()?, self.value?);
        let unit = libm::pow(10.0, libm::log10(trials.max(10.0)).floor() - 1.0);
        Some((((trials / unit).round() * unit) as u64).max(1))
    }

    /// For a difference that rests on so many `trials`: the fewest that show any effect within its interval.
    pub(crate) fn fewest_to_notice(&self, before: &Self, after: &Self, trials: u64) -> Option<f64> {
        let greatest = self.low?.abs().max(self.high?.abs());
        if greatest <= ROUNDING {
            return Some(f64::INFINITY);
        }
        // What is too rare to have happened shows in the interval's width, but in neither figure's scatter.
        let implied = trials as f64 * (self.half_width()? / normal(RISK)).powi(2);
        Some(to_notice((before.variance()? + after.variance()?).max(implied), greatest))
    }

    /// Over single trials. The solver gives no scatter, but a share's follows from its size.
    fn variance(&self) -> Option<f64> {
        match self.value? {
            share if self.n.is_none() && self.share => Some(share * (1.0 - share)),
            _ => self.n.map(|_| self.deviation * self.deviation),
        }
    }

    /// Whether a difference is more than chance would give when `among` of them are looked at (Bonferroni).
    pub(crate) fn is_real(&self, method: Method, among: usize) -> bool {
        let (Some(value), Some(low), Some(high)) = (self.value, self.low, self.high) else { return false };
        let reach = if value > 0.0 { value - low } else { high - value };
        let widening = || normal(RISK / among.max(1) as f64) / normal(RISK);
        match method {
            Method::Exact => value.abs() > reach + ROUNDING,
            Method::Sampled => value.abs() > reach && value.abs() > reach * widening(),
        }
    }
}

/// What the solver's floating point may be off by.
pub(crate) const ROUNDING: f64 = 1e-10;

fn to_notice(variance: f64, difference: f64) -> f64 {
    let z = (normal(RISK) + normal(2.0 * 0.2)) / difference;
    variance * z * z
}

/// A figure at each step of play: a fighter still standing by attack, or a character's skill by tests made.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Curve {
    pub variant: String,
    /// The fighter or character whom it follows.
    pub name: String,
    pub points: Vec<Point>,
}

/// One point of a `Curve`: the value and its interval `at` a step of play, such as the fifth attack.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub at: u64,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Every metric of a scenario and its variants.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The kind of scenario, such as `duel`.
    pub kind: String,
    /// The scenario's title, if it has one.
    pub title: Option<String>,
    /// Sampled or exact.
    pub method: Method,
    /// The seed of the dice.
    pub seed: u64,
    /// The trials played of each variant; 0 if exact.
    pub trials: u64,
    /// The metrics of the base, then of each variant.
    pub metrics: Vec<Estimate>,
    /// Each variant's metrics less the base's, paired on the same dice.
    pub differences: Vec<Estimate>,
    pub(crate) curves: Vec<Curve>,
    pub(crate) notes: Vec<String>,
    /// The names of the base and the variants, in order.
    pub(crate) variants: Vec<String>,
    pub(crate) wording: Wording,
    pub(crate) called: VariantLabels,
}

/// What sentences call each variant whose name says too little, by name: its `about`, or what `--with` gave.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct VariantLabels(pub indexmap::IndexMap<String, String>);

impl VariantLabels {
    /// A sentence, fit to stand within another.
    pub fn quoted(about: &str) -> String {
        format!("\"{}\"", about.trim_end_matches('.'))
    }

    /// Its words for a sentence. A user's name for it is quoted, lest it be read as part of the sentence.
    pub fn in_sentence(&self, variant: &str) -> String {
        let name = crate::words::spoken(variant);
        // Where the base has words of its own, the other side's name is ours too: `your rules`.
        let is_users = self.get(BASE).is_none() && (name.contains(' ') || !name.contains(['=', '.']));
        let named = || if is_users { format!("\"{name}\"") } else { name.clone() };
        self.get(variant).map_or_else(named, str::to_owned)
    }

    pub fn get(&self, variant: &str) -> Option<&str> {
        self.0.get(variant).map(String::as_str)
    }

    /// Its name, if it has no other words.
    pub fn or_name<'a>(&'a self, variant: &'a str) -> &'a str {
        self.get(variant).unwrap_or(variant)
    }
}

impl Results {
    /// For an answer that has no metrics.
    pub(crate) fn without_figures(kind: &str, wording: Wording, seed: u64) -> Self {
        Self {
            kind: kind.to_owned(),
            title: None,
            method: Method::Sampled,
            seed,
            trials: 0,
            metrics: Vec::new(),
            differences: Vec::new(),
            curves: Vec::new(),
            notes: Vec::new(),
            variants: vec![BASE.to_owned()],
            wording,
            called: VariantLabels::default(),
        }
    }

    /// A metric of the base.
    pub fn metric(&self, metric: &str) -> Option<&Estimate> {
        self.metric_of(BASE, metric)
    }

    /// A metric of a variant.
    pub fn metric_of(&self, variant: &str, metric: &str) -> Option<&Estimate> {
        self.metrics.iter().find(|row| row.variant == variant && row.metric == metric)
    }

    /// How far a variant's metric lies from the base's.
    pub fn difference(&self, variant: &str, metric: &str) -> Option<&Estimate> {
        self.differences.iter().find(|row| row.variant == variant && row.metric == metric)
    }
}
