//! How an estimate is put into words, the same way by every command.

use indexmap::IndexSet;

use super::figure::{Digits, Figure, FigureRange, Notation};
use super::results::{Estimate, Results};
use super::text::{Span, Text, text};
use crate::words;

impl Estimate {
    /// `41.3%`, `178`.
    pub(crate) fn figure(&self) -> Figure {
        self.written(Notation::Plain)
    }

    /// `41.0% to 41.6%`.
    pub(crate) fn range(&self) -> Span {
        Span::Range(self.ends(Notation::Plain))
    }

    /// `41.3% (41.0% to 41.6%)`. A figure without doubt stands alone.
    pub(crate) fn stated(&self) -> Text {
        text![self.figure(), self.interval(Notation::Plain)]
    }

    /// The figure with what it counts, and then its interval: `41.3% of duels (41.0% to 41.6%)`.
    pub(crate) fn of(&self, what: &str) -> Text {
        text![self.figure(), " ", what, self.interval(Notation::Plain)]
    }

    /// A difference: `+2.1 points` between shares, `-0.35` between other figures.
    pub(crate) fn change(&self) -> Figure {
        self.written(Notation::Change)
    }

    /// A difference without its sign.
    pub(crate) fn size(&self) -> Figure {
        self.written(Notation::Size)
    }

    /// `+2.0 to +2.2`.
    pub(crate) fn change_range(&self) -> Span {
        Span::Range(self.ends(Notation::Signed))
    }

    /// `+2.1 points (+2.0 to +2.2)`.
    pub(crate) fn change_stated(&self) -> Text {
        text![self.change(), self.interval(Notation::Signed)]
    }

    /// A difference whose direction the sentence tells: `2.1 points (2.0 to 2.2)`.
    pub(crate) fn size_stated(&self) -> Text {
        let (size, falls) = (self.size(), self.value.is_some_and(|value| value < 0.0));
        let end = |end: Option<f64>| end.map(|end| Digits::scaled(self.share, if falls { -end } else { end }));
        let [low, high] = if falls { [self.high, self.low] } else { [self.low, self.high] }.map(end);
        let of = Figure { digits: Digits { share: false, ..size.digits }, notation: Notation::Plain, ..size };
        text![size, (!self.is_settled()).then(|| text![" ", Span::Interval(FigureRange { of, low, high })])]
    }

    /// For a table that names the unit once: `+2.1 (+2.0 to +2.2)`.
    pub(crate) fn change_cell(&self) -> Text {
        text![self.written(Notation::Signed), self.interval(Notation::Signed)]
    }

    /// One end of a change, to the digits of the difference, so that nothing rises "from 70% to 70%".
    pub(crate) fn end_of(&self, difference: &Self) -> Figure {
        Figure { value: self.value, ..difference.figure() }
    }

    /// Whether the interval is too narrow to show: the figure is exact, or the same in every trial.
    pub(crate) fn is_settled(&self) -> bool {
        self.figure().digits.settled
    }

    fn written(&self, notation: Notation) -> Figure {
        let digits = Digits::new(self.share, self.value.unwrap_or(0.0), self.half_width().unwrap_or(0.0));
        Figure { value: self.value, digits, notation }
    }

    fn ends(&self, notation: Notation) -> FigureRange {
        FigureRange { of: self.written(notation), low: self.low, high: self.high }
    }

    fn interval(&self, notation: Notation) -> Option<Text> {
        (!self.is_settled()).then(|| text![" ", Span::Interval(self.ends(notation))])
    }
}

impl Results {
    /// The small print for sampled means that have no bounds.
    pub(crate) fn caveat(&self) -> Option<String> {
        let stems: IndexSet<&str> = self.metrics.iter().filter(|row| row.unbounded).map(|row| row.key.stem()).collect();
        (!stems.is_empty()).then(|| {
            let names = words::listed(&stems.into_iter().collect::<Vec<_>>());
            format!("No bound is known for {names}. The range of an unbounded figure may miss rare, extreme values.")
        })
    }
}
