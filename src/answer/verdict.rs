//! Whether a figure keeps its bounds.

use serde::Serialize;

use super::text::Text;

/// Whether a figure keeps the bounds of a check or a target. It is inconclusive if its interval straddles one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

impl Verdict {
    /// One failure fails them all, and they pass only if each does.
    pub fn of_all(verdicts: impl IntoIterator<Item = Self>) -> Self {
        verdicts.into_iter().fold(Self::Pass, |all, one| if all == Self::Fail || one == Self::Pass { all } else { one })
    }
}

/// The result of one `[[checks]]` entry for one metric: its verdict, its bounds and the figure that was found.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct CheckResult {
    pub file: String,
    pub variant: String,
    pub metric: String,
    pub verdict: Verdict,
    /// The bounds that it must keep, `max_change` folded in.
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub value: Option<f64>,
    /// The interval that the verdict rests on: wider than a run's, since it is looked at many times.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub trials: u64,
    /// The verdict in a sentence.
    pub message: Text,
}
