//! What a kind of scenario declares about itself.

use super::game::Game;
use super::players::Players;
use super::summary::{Summary, View};
use crate::answer::Wording;
use crate::error::Result;
use crate::rules::slips::FindSlips;
use crate::rules::{KindRules, Rules};
use crate::stats::metric_key::MetricFamily;

/// A kind of scenario. Each folder of `games` declares one, and `games::KINDS` lists them.
#[derive(Debug)]
pub(crate) struct Kind {
    /// Its name, and the tables that its scenarios are written in.
    pub rules: &'static KindRules,
    /// The default number of trials of a run.
    pub trials: u64,
    /// The default number of trials for a command that plays dozens of variants of its own.
    pub trials_for_many: u64,
    /// Checks and compiles the rules in force, and marks the settings that it reads.
    pub build: fn(&Rules) -> Result<Box<dyn Game>>,
    /// Finds settings that are valid but probably mistakes, to warn of them.
    pub slips: Option<FindSlips>,
    /// Every family of metrics that its games report.
    pub metrics: &'static [&'static MetricFamily],
    /// Those who have choices to make in it.
    pub players: Option<&'static Players>,
    pub wording: Wording,
    /// Turns a run's figures into findings and charts.
    pub summarise: for<'a> fn(&View<'a>) -> Summary<'a>,
    /// A brief story leaves out what is told deeper than this.
    pub brief_depth: usize,
    #[cfg(test)]
    pub sample: &'static super::sample::Sample,
}

/// Enough for a share to be known to a third of a point.
pub(crate) const USUAL_TRIALS: u64 = 100_000;

impl Kind {
    pub fn name(&self) -> &'static str {
        self.rules.name
    }
}
