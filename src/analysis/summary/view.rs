//! One variant's figures, by name.

use indexmap::IndexMap;

use super::words;
use crate::analysis::chart::Dot;
use crate::run::results::{BASE, Estimate, Method, Results};

/// As many variants as one chart can tell apart.
const MAX_DRAWN: usize = 6;

pub(super) struct View<'a> {
    pub results: &'a Results,
    pub variant: &'a str,
    pub rows: IndexMap<&'a str, &'a Estimate>,
}

/// A figure that has a value, under the name of whoever it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Measured<'a> {
    pub name: &'a str,
    pub row: &'a Estimate,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl<'a> View<'a> {
    pub fn base(results: &'a Results) -> Self {
        Self::of(results, results.variants.first().map_or(BASE, String::as_str))
    }

    fn of(results: &'a Results, variant: &'a str) -> Self {
        let rows = results.metrics.iter().filter(|row| row.variant == variant);
        Self { results, variant, rows: rows.map(|row| (row.metric.as_str(), row)).collect() }
    }

    /// The base and every variant, if a chart has room for `each` marks apiece; else the base alone.
    pub fn drawn(&self, each: usize, room: usize) -> Vec<Self> {
        let variants = &self.results.variants;
        if (2..=MAX_DRAWN).contains(&variants.len()) && variants.len() * each <= room {
            variants.iter().map(|variant| Self::of(self.results, variant)).collect()
        } else {
            vec![Self::of(self.results, self.variant)]
        }
    }

    pub fn get(&self, metric: &str) -> Option<Measured<'a>> {
        self.rows.get(metric).and_then(|row| Measured::new(&row.metric, row))
    }

    pub fn member(&self, family: &str, name: &str) -> Option<Measured<'a>> {
        self.get(&format!("{family}.{name}"))
    }

    /// Each `FAMILY.NAME` that has a value, in the scenario's order.
    pub fn family(&self, family: &str) -> Vec<Measured<'a>> {
        let name = |row: &'a Estimate| row.metric.strip_prefix(family)?.strip_prefix('.');
        self.rows.values().filter_map(|row| Measured::new(name(row)?, row)).collect()
    }

    /// The same, greatest first.
    pub fn ranked(&self, family: &str) -> Vec<Measured<'a>> {
        let mut members = self.family(family);
        members.sort_by(|one, other| other.value.total_cmp(&one.value));
        members
    }

    pub fn kind(&self) -> &'a str {
        &self.results.kind
    }

    pub fn is_exact(&self) -> bool {
        self.results.method == Method::Exact
    }

    /// Whether two of a field of rivals really differ. What one gains the other may lose, so their doubts add up.
    pub fn are_apart(&self, one: Measured, other: Measured, field: usize) -> bool {
        let (value, low, high) = (one.value - other.value, one.low - other.high, one.high - other.low);
        let gap = Estimate { value: Some(value), low: Some(low), high: Some(high), ..one.row.clone() };
        gap.is_real(self.results.method, field * (field - 1) / 2)
    }
}

impl<'a> Measured<'a> {
    pub fn new(name: &'a str, row: &'a Estimate) -> Option<Self> {
        Dot::of(0, row).map(|Dot { value, low, high, .. }| Self { name, row, value, low, high })
    }

    pub fn doubt(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn figure(&self) -> String {
        words::figure(self.row)
    }

    pub fn stated(&self) -> String {
        words::stated(self.row)
    }

    /// The figure with what it counts, and then its interval: `41.3% of duels (41.0% to 41.6%)`.
    pub fn of(&self, what: &str) -> String {
        match words::is_settled(self.row) {
            true => format!("{} {what}", self.figure()),
            false => format!("{} {what} ({})", self.figure(), words::interval(self.row)),
        }
    }

    pub fn dot(&self, x: usize) -> Dot {
        Dot { x: x as f64, value: self.value, low: self.low, high: self.high }
    }
}
