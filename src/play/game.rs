//! What every kind of scenario offers to `run`.

use std::ops::Range;

use super::best::BestPlayPlan;
use super::outcome_warning::OutcomeWarning;
use super::rows::{RowLayout, Rows};
use super::story::Story;
use crate::bind::HeardRules;
use crate::error::{Problem, Result};
use crate::eval::exact::Budget;
use crate::eval::{Engine, RuleCounts};
use crate::stats::schema::{MetricSchema, Solved};
use crate::stats::tally::Tally;

/// One variant's rules, ready to play.
pub(crate) trait Game: Send + Sync {
    fn schema(&self) -> &MetricSchema;

    /// Its tables of rows. The first is `trials`, with one row a trial; the first column of each is `trial`.
    fn layouts(&self) -> Vec<RowLayout>;

    /// How many trials are worth handing to a thread at once: some milliseconds of work.
    fn block(&self) -> u64;

    /// Plays trials into a tally. Users and rows count trials from 1, so `0..10` here is their 1 to 10.
    /// A fault names the lowest trial of the range that meets one.
    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>>;

    /// The most cells that the rows of one trial can have.
    fn cells(&self) -> u64 {
        self.layouts()[0].columns.len() as u64
    }

    /// Plays a single trial, and hands its rows over as they are made. For one with more than can be held.
    fn pour(&self, batch: &Batch, tally: &mut Tally, take: &mut dyn FnMut(Vec<Rows>)) -> Result<()> {
        self.play(batch, tally).map(take)
    }

    /// The figures do not depend on the budget, if it is enough.
    fn solve(&self, budget: Budget) -> Result<Solved>;

    /// Adds one trial to a story, roll by roll. A fault ends the story, and is not an error.
    fn narrate<'a>(&'a self, seed: u64, trial: u64, story: Story<'a>) -> Story<'a>;

    /// The whole story at once.
    #[cfg(test)]
    fn tell(&self, seed: u64, trial: u64) -> Story<'_> {
        self.narrate(seed, trial, Story::default())
    }

    /// Its plan, if someone in it plays his best.
    fn unsolved(&self) -> Option<&BestPlayPlan> {
        None
    }

    /// What binding showed of its house rules, if they are to be read back.
    fn heard(&self) -> Option<&HeardRules> {
        None
    }

    /// Plays no more than a block of trials, and counts how often each house rule happens in them.
    fn count_rules(&self, _: &Batch) -> Result<RuleCounts> {
        Ok(RuleCounts::default())
    }

    /// What the rules themselves give cause to warn of.
    fn warnings(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// The outcomes that would give cause to warn.
    fn possible_outcome_warnings(&self) -> &[OutcomeWarning] {
        &[]
    }

    /// What the outcome gives cause to warn of, from each counter's mean per trial.
    fn outcome_warnings(&self, means: &[f64]) -> Vec<Problem> {
        self.possible_outcome_warnings().iter().filter_map(|outcome_warning| outcome_warning.check(means)).collect()
    }
}

/// A request to play a range of trials: their seed, the engine to use, and whether rows are wanted.
#[derive(Debug, Clone)]
pub(crate) struct Batch {
    pub seed: u64,
    pub trials: Range<u64>,
    pub engine: Engine,
    /// Whether to give back rows, one batch for each layout.
    pub rows: bool,
}

impl Batch {
    /// If rows are wanted, one for each trial: its number, and 0 in each further column.
    pub fn blank_rows(&self, columns: usize) -> Option<Rows> {
        let mut rows: Rows = self.rows.then(|| vec![self.trials.clone().map(|trial| trial as i64 + 1).collect()])?;
        rows.resize(columns, vec![0; rows[0].len()]);
        Some(rows)
    }
}
