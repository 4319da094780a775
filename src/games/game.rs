//! What every kind of scenario offers to `run`.

use std::ops::Range;
use std::sync::mpsc::SyncSender;

use serde::Serialize;

use super::doubt::Doubt;
use super::rows::{Layout, Rows};
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::eval::exact::Budget;
use crate::rules::tree::Table;
use crate::stats::sheet::{Sheet, Solved};
use crate::stats::tally::Tally;

/// A kind of scenario.
#[derive(Debug)]
pub(crate) struct Kind {
    pub name: &'static str,
    /// The default number of trials.
    pub trials: u64,
    /// Checks and compiles the rules in force, and marks the settings that it reads.
    pub build: fn(&Table) -> Result<Box<dyn Game>>,
}

/// One variant's rules, ready to play.
pub(crate) trait Game: Send + Sync {
    fn sheet(&self) -> &Sheet;

    /// Its tables of rows. The first is `trials`, with one row a trial; the first column of each is `trial`.
    fn layouts(&self) -> Vec<Layout>;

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
    fn narrate(&self, seed: u64, trial: u64, story: Story) -> Story;

    /// The whole story at once.
    #[cfg(test)]
    fn tell(&self, seed: u64, trial: u64) -> Story {
        self.narrate(seed, trial, Story::default())
    }

    /// What the rules themselves give cause to warn of.
    fn warnings(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// The outcomes that would give cause to warn.
    fn possible_doubts(&self) -> &[Doubt] {
        &[]
    }

    /// What the outcome gives cause to warn of, from each counter's mean per trial.
    fn doubts(&self, means: &[f64]) -> Vec<Problem> {
        self.possible_doubts().iter().filter_map(|doubt| doubt.voice(means)).collect()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Batch {
    pub seed: u64,
    pub trials: Range<u64>,
    pub engine: Engine,
    /// Whether to give back rows, one batch for each layout.
    pub rows: bool,
}

/// A trial, told in the game's words.
#[derive(Debug, Clone, Default)]
pub(crate) struct Story {
    /// Those that the sink has not been handed.
    pub beats: Vec<Beat>,
    /// Takes the beats a few at a time, so that a long story is never held whole.
    pub sink: Option<SyncSender<Vec<Beat>>>,
    pub fault: Option<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Beat {
    /// 0 for a heading or the outcome, more for what happens within it.
    pub depth: usize,
    pub text: String,
    /// Each roll that it rests on, such as `roll: 1d100 = 37`.
    pub rolls: Vec<String>,
}
