//! What a kind of scenario declares about itself.

use super::game::Game;
use crate::error::Result;
use crate::rules::KindRules;
use crate::rules::tree::Table;
use crate::stats::metric_key::MetricFamily;

/// A kind of scenario. Each folder of `games` declares one, and `games::KINDS` lists them.
#[derive(Debug)]
pub(crate) struct Kind {
    /// As results name it.
    pub name: &'static str,
    /// The tables that its scenarios are written in.
    pub rules: &'static KindRules,
    /// The default number of trials.
    pub trials: u64,
    /// The same, for a command that plays dozens of variants of its own.
    pub trials_for_many: u64,
    /// Checks and compiles the rules in force, and marks the settings that it reads.
    pub build: fn(&Table) -> Result<Box<dyn Game>>,
    /// Every family of metrics that its games report.
    pub metrics: &'static [&'static MetricFamily],
}

/// Enough for a share to be known to a third of a point.
pub(crate) const USUAL_TRIALS: u64 = 100_000;
