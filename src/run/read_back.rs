//! The house rules of a study, each with how often it happened in the first of the trials.

use std::cell::LazyCell;

use super::study::Study;
use super::validate::MAX_KEPT;
use crate::bind::{Frequency, RuleLine};
use crate::error::Result;
use crate::eval::{RuleCount, RuleCounts};
use crate::play::game::{Batch, Game};

/// One trial in so many is played again to be counted, which takes two or three times as long as playing it.
const SHARE: u64 = 64;
/// A run that is longer than so many usual ones is counted no further.
const MAX_USUAL_RUNS: u64 = 16;

impl Study<'_> {
    /// The lines of the base, and then those of the variants, if they are few. The run has so many `trials`.
    /// Only `in_full` has the settings that are no rules of play, such as a fighter's skill.
    pub fn read_back(&mut self, trials: u64, in_full: bool) -> Result<Vec<RuleLine>> {
        let told = if self.runs.len() <= MAX_KEPT { self.runs.len() } else { 1 };
        let games = self.runs[..told].iter_mut().map(|run| run.game()).collect::<Result<Vec<_>>>()?;
        let counted = trials.min(sample(trials, self.scenario.kind.trials));
        let Some(base) = games[0].heard() else { return Ok(Vec::new()) };
        let mut all = base.lines(None, in_full);
        self.count_lines(&*games[0], counted, all.iter_mut().collect());
        let idle: Vec<&str> = all.iter().filter(|line| line.frequency.is_never()).map(|line| &*line.path).collect();
        let variants = self.runner.each(games.iter().zip(&self.runs).skip(1), |(game, run)| {
            let lines = |base| game.heard().map(|heard| heard.lines(base, in_full)).unwrap_or_default();
            let (mut own, mut inherited) = (lines(Some(base)), if idle.is_empty() { Vec::new() } else { lines(None) });
            inherited.retain(|line| idle.contains(&&*line.path));
            self.count_lines(&**game, counted, own.iter_mut().chain(&mut inherited).collect());
            for line in &mut own {
                line.variant = Some(run.variant.name.clone());
            }
            inherited.retain(|line| matches!(line.frequency, Frequency::Counted { times: 1.., .. }));
            (own, inherited)
        });
        for line in all.iter_mut().filter(|line| line.frequency.is_never()) {
            line.serves_a_variant = variants.iter().flat_map(|(_, woken)| woken).any(|woken| woken.path == line.path);
        }
        all.extend(variants.into_iter().flat_map(|(own, _)| own));
        Ok(all)
    }

    /// Plays only if one of the lines has something to count.
    fn count_lines(&self, game: &dyn Game, trials: u64, lines: Vec<&mut RuleLine>) {
        let counts = LazyCell::new(|| self.count(game, trials));
        for line in lines {
            if let Frequency::Probed(rule, what) = line.frequency {
                let counted =
                    |count: RuleCount| Frequency::Counted { what, times: count.times(), trials, parts: count.parts };
                line.frequency = (*counts).get(rule).map_or(Frequency::Unknown, counted);
            }
        }
    }

    /// Whether someone in it plays his best, which may take minutes to find before anything can be counted.
    pub fn plays_best(&mut self) -> bool {
        self.runs.iter_mut().take(MAX_KEPT).any(|run| run.game().is_ok_and(|game| game.unsolved().is_some()))
    }

    /// Nothing is known after a fault. If play itself meets it, the run tells of that.
    fn count(&self, game: &dyn Game, trials: u64) -> RuleCounts {
        let (seed, engine, size) = (self.options.seed, self.runner.engine, game.block());
        let blocks = self.runner.all((0..trials).step_by(size as usize), |first| {
            game.count_rules(&Batch { seed, trials: first..trials.min(first + size), engine, rows: false })
        });
        let mut counts = RuleCounts::default();
        for block in blocks.unwrap_or_default() {
            counts.merge(block);
        }
        counts
    }
}

/// A round number of trials. A short run has as many as the `usual` one, lest a rule seem idle by luck.
fn sample(trials: u64, usual: u64) -> u64 {
    let share = (trials.clamp(usual, MAX_USUAL_RUNS * usual) / SHARE).max(1);
    let unit = 10_u64.pow(share.ilog10().saturating_sub(1));
    share / unit * unit
}
