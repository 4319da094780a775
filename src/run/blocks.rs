//! Dealing a stretch of trials out to the threads in blocks.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use super::runner::Runner;
use crate::error::{Error, Result};
use crate::play::game::{Batch, Game};
use crate::play::rows::Rows;
use crate::stats::tally::Tally;

/// How many blocks of rows are made while as many are being taken.
const WAVE: Range<usize> = 2..8;
/// The most cells of rows in a block of several trials, and in a wave. Two waves are held at once, in 128 MB at most.
const BLOCK_CELLS: u64 = 1 << 20;
const WAVE_CELLS: u64 = BLOCK_CELLS * WAVE.end as u64;

/// A range of one game's trials, with the seed and the threads to play them on.
pub(super) struct TrialRange<'a> {
    pub runner: &'a Runner,
    pub game: &'a dyn Game,
    pub seed: u64,
    pub trials: Range<u64>,
}

/// An error met in play, and the block of trials in which it arose.
pub(super) struct BlockFault {
    pub error: Error,
    pub trials: Range<u64>,
}

impl TrialRange<'_> {
    fn blocks(&self, size: u64) -> u64 {
        (self.trials.end - self.trials.start).div_ceil(size)
    }

    fn batch(&self, trials: Range<u64>, rows: bool) -> Batch {
        Batch { seed: self.seed, trials, engine: self.runner.engine, rows }
    }

    fn play(&self, block: u64, size: u64, rows: bool, tally: &mut Tally) -> Result<Vec<Rows>, BlockFault> {
        let start = self.trials.start + block * size;
        let trials = start..self.trials.end.min(start + size);
        let played = self.game.play(&self.batch(trials.clone(), rows), tally);
        self.runner.observer.advance(trials.end - trials.start);
        played.map_err(|error| BlockFault { error, trials })
    }

    /// Each thread takes the next block into a tally of its own, so they share nothing but a counter.
    pub fn tally(&self, total: &mut Tally) -> Result<(), BlockFault> {
        let size = self.game.block();
        let blocks = self.blocks(size);
        let next = AtomicU64::new(0);
        let work = |_| -> Result<Option<Tally>, BlockFault> {
            let mut tally: Option<Tally> = None;
            loop {
                let block = next.fetch_add(1, Ordering::Relaxed);
                if block >= blocks {
                    return Ok(tally);
                }
                let tally = tally.get_or_insert_with(|| Tally::new(self.game.schema()));
                // All earlier blocks are taken by now, so the lowest fault is still found.
                self.play(block, size, false, tally).inspect_err(|_| next.store(blocks, Ordering::Relaxed))?;
            }
        };
        let mut parts = self.runner.each(0..blocks.min(self.runner.threads() as u64), work);
        parts.sort_by_key(|part| part.as_ref().err().map(|fault| fault.trials.start));
        parts.into_iter().try_for_each(|part| part.map(|tally| tally.iter().for_each(|tally| total.merge(tally))))
    }

    /// Hands each block's rows to `take` in order, while the next few blocks are played.
    pub fn rows<B: Send>(
        &self,
        total: &mut Tally,
        mut take: impl FnMut(Vec<Rows>) -> ControlFlow<B> + Send,
    ) -> Result<Option<B>, BlockFault> {
        let cells = self.game.cells();
        if cells * WAVE.start as u64 > WAVE_CELLS {
            return self.pour(total, take);
        }
        // The size must not depend on the threads, since it decides where a file's row groups end.
        let size = self.game.block().min(1 << (BLOCK_CELLS / cells).max(1).ilog2());
        let wave = (self.runner.threads().clamp(WAVE.start, WAVE.end) as u64).min(WAVE_CELLS / (size * cells));
        let play = |block| {
            let mut tally = Tally::new(self.game.schema());
            self.play(block, size, true, &mut tally).map(|rows| (tally, rows))
        };
        let mut hand_over = |played: Vec<Result<(Tally, Vec<Rows>), BlockFault>>| {
            for block in played {
                let (tally, rows) = block?;
                total.merge(&tally);
                if let ControlFlow::Break(reason) = take(rows) {
                    return Ok(Some(reason));
                }
            }
            Ok(None)
        };
        let mut ready = Vec::new();
        for first in (0..self.blocks(size)).step_by(wave as usize) {
            let blocks = first..self.blocks(size).min(first + wave);
            let (taken, next) = self.runner.both(|| hand_over(ready), || self.runner.each(blocks, play));
            if let Some(reason) = taken? {
                return Ok(Some(reason));
            }
            ready = next;
        }
        hand_over(ready)
    }

    /// Hands rows to `take` as they are made, trial by trial.
    fn pour<B>(
        &self,
        total: &mut Tally,
        mut take: impl FnMut(Vec<Rows>) -> ControlFlow<B>,
    ) -> Result<Option<B>, BlockFault> {
        for trial in self.trials.clone() {
            let trials = trial..trial + 1;
            let mut reason = None;
            let mut take = |rows| reason = reason.take().or_else(|| take(rows).break_value());
            let played = self.game.pour(&self.batch(trials.clone(), true), total, &mut take);
            self.runner.observer.advance(1);
            played.map_err(|error| BlockFault { error, trials })?;
            if reason.is_some() {
                return Ok(reason);
            }
        }
        Ok(None)
    }

    /// The lowest trial of a failed block that fails, found by halving.
    pub fn culprit(&self, fault: &BlockFault) -> u64 {
        let (mut suspects, mut scrap) = (fault.trials.clone(), Tally::new(self.game.schema()));
        while suspects.end - suspects.start > 1 {
            let middle = suspects.start.midpoint(suspects.end);
            match self.game.play(&self.batch(suspects.start..middle, false), &mut scrap) {
                Ok(_) => suspects.start = middle,
                Err(_) => suspects.end = middle,
            }
        }
        suspects.start
    }
}
