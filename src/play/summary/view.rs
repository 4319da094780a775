//! One variant's figures, by name.

use indexmap::IndexMap;

use crate::answer::chart::Dot;
use crate::answer::figure::Figure;
use crate::answer::results::{BASE, Curve, Estimate, Method, Results};
use crate::answer::{Column, Text, TextTable, Wording, text};
use crate::stats::metric_key::{MetricFamily, MetricKey, MetricSubject};
use crate::words::plural;

/// As many variants as one chart can tell apart.
const MAX_DRAWN: usize = 6;

/// One variant's figures, as a kind looks them up to summarise a run.
pub(crate) struct View<'a> {
    pub results: &'a Results,
    pub variant: &'a str,
    pub rows: IndexMap<&'a MetricKey, &'a Estimate>,
}

/// A figure that has a value, under the name of whoever it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct NamedFigure<'a> {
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
        Self { results, variant, rows: rows.map(|row| (&row.key, row)).collect() }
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

    pub fn get(&self, key: &MetricKey) -> Option<NamedFigure<'a>> {
        self.rows.get(key).and_then(|row| NamedFigure::new(row.key.subject_name(), row))
    }

    /// The metric of a family that has but one.
    pub fn whole(&self, family: &'static MetricFamily) -> Option<NamedFigure<'a>> {
        self.get(&family.key())
    }

    /// Each of a family that has a value, in the scenario's order.
    pub fn family(&self, family: &MetricFamily) -> Vec<NamedFigure<'a>> {
        self.rows.keys().filter(|key| key.is_in(family)).filter_map(|key| self.get(key)).collect()
    }

    /// A row for each of `members`, and a column for each family that has figures.
    pub fn grid(
        &self,
        who: &str,
        members: &[NamedFigure],
        columns: &[(&str, &'static MetricFamily)],
    ) -> Option<TextTable> {
        let columns: Vec<_> = columns.iter().filter(|(_, family)| !self.family(family).is_empty()).collect();
        let row = |member: &NamedFigure| {
            let figures =
                columns.iter().map(|(_, family)| text![self.get(&family.of(member.name)).map(|it| it.stated())]);
            [member.name.into()].into_iter().chain(figures).collect::<Vec<Text>>()
        };
        let headings = columns.iter().map(|(heading, _)| Column::figures(*heading));
        let headings = [Column::words(who)].into_iter().chain(headings);
        (!members.is_empty()).then(|| TextTable::new("", headings, members.iter().map(row)))
    }

    /// The same as `family`, greatest first.
    pub fn ranked(&self, family: &MetricFamily) -> Vec<NamedFigure<'a>> {
        let mut members = self.family(family);
        members.sort_by(|one, other| other.value.total_cmp(&one.value));
        members
    }

    pub fn curves(&self) -> impl Iterator<Item = &'a Curve> {
        self.results.curves.iter().filter(|curve| curve.variant == self.variant)
    }

    pub fn wording(&self) -> Wording {
        self.results.wording
    }

    pub fn is_exact(&self) -> bool {
        self.results.method == Method::Exact
    }

    /// Whether two of a field of rivals really differ. What one gains the other may lose, so their doubts add up.
    pub fn are_apart(&self, one: NamedFigure, other: NamedFigure, field: usize) -> bool {
        let (value, low, high) = (one.value - other.value, one.low - other.high, one.high - other.low);
        let gap = Estimate { value: Some(value), low: Some(low), high: Some(high), ..one.row.clone() };
        gap.is_real(self.results.method, field * (field - 1) / 2)
    }
}

impl<'a> NamedFigure<'a> {
    pub fn new(name: &'a str, row: &'a Estimate) -> Option<Self> {
        Dot::of(0, row).map(|Dot { value, low, high, .. }| Self { name, row, value, low, high })
    }

    pub fn doubt(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn figure(&self) -> Figure {
        self.row.figure()
    }

    pub fn stated(&self) -> Text {
        self.row.stated()
    }

    /// `40% for Marcus`
    pub fn stated_for(&self) -> Text {
        text![self.stated(), " for ", self.name]
    }

    pub fn of(&self, what: &str) -> Text {
        self.row.of(what)
    }

    /// `1 round`, or `2.5 rounds` with its interval.
    pub fn counting(&self, noun: &str) -> Text {
        if self.figure().to_string() == "1" { self.of(noun) } else { self.of(&plural(noun)) }
    }

    /// Which step of its family it is, as 5 is of `survival.5`.
    pub fn step(&self) -> Option<i64> {
        if let MetricSubject::Step(step) = self.row.key.subject() { Some(*step) } else { None }
    }

    pub fn dot(&self, x: usize) -> Dot {
        Dot { x: x as f64, value: self.value, low: self.low, high: self.high }
    }
}
