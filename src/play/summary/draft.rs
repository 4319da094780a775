//! One kind's sentences, charts and choice of metrics.

use super::view::NamedFigure;
use crate::answer::chart::Chart;
use crate::answer::{Text, TextTable};
use crate::stats::metric_key::MetricKey;

/// A kind's summary of a run's base variant: its findings in sentences, its charts, and the metrics to show first.
#[derive(Default)]
pub(crate) struct Summary<'a> {
    pub findings: Vec<Text>,
    pub charts: Vec<Chart>,
    /// The metrics that answer the kind's question. Variants are judged by them first.
    pub leading: Vec<&'a MetricKey>,
    /// A table of the kind's own, with a row for each fighter or case, in place of listing the leading metrics.
    pub grid: Option<TextTable>,
    /// The other metrics that earn a place on the first screen.
    pub notable: Vec<&'a MetricKey>,
}

impl<'a> Summary<'a> {
    pub fn lead(&mut self, figures: impl IntoIterator<Item = NamedFigure<'a>>) {
        self.leading.extend(figures.into_iter().map(|figure| &figure.row.key));
    }

    pub fn note(&mut self, figures: impl IntoIterator<Item = NamedFigure<'a>>) {
        self.notable.extend(figures.into_iter().map(|figure| &figure.row.key));
    }
}
