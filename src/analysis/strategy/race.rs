//! Some policies played against the best so far, on the same dice, for as long as the allowance lasts.

use super::allowance::{Allowance, Stage};
use crate::error::Result;
use crate::eval::Work;
use crate::run::depth::Depth;
use crate::run::looks::growing;
use crate::run::runner::Runner;
use crate::run::variant_run::VariantRun;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::metric_key::MetricKey;
use crate::stats::variant_stats::Interval;

/// A first look has this many trials at least, unless the allowance is short, and at most.
const FIRST_TRIALS: [u64; 2] = [256, 2048];
const FEWEST_TRIALS: u64 = 16;
/// The last look has this many trials at least, and at most. The latter show a gain of one point.
const LAST_TRIALS: [u64; 2] = [8192, 32_768];

/// A candidate, its trials, and the win rate that it gains over the holder.
pub(super) struct Rival<'a, T> {
    pub entry: T,
    run: VariantRun<'a>,
    work: Work,
    pub gain: Interval,
}

impl<T> Rival<'_, T> {
    pub fn pays(&self) -> bool {
        self.gain.low > 0.0
    }
}

pub(super) struct Race<'r, 'a, T> {
    runner: &'a Runner,
    allowance: &'r mut Allowance,
    stage: Stage,
    metric: MetricKey,
    holder: VariantRun<'a>,
    work: Work,
    /// The trials of the looks to come, last first.
    depths: Vec<Depth>,
    /// Those who have not been looked at yet, the likeliest first.
    waiting: Vec<(T, VariantRun<'a>)>,
    /// Those still in the race, best first.
    pub rivals: Vec<Rival<'a, T>>,
    played: u64,
}

impl<'r, 'a, T: Send> Race<'r, 'a, T> {
    /// Leaves out the last of the `entrants` if a first look at all would take over half of what is left.
    pub fn new(
        runner: &'a Runner,
        (allowance, stage): (&'r mut Allowance, Stage),
        metric: MetricKey,
        mut holder: VariantRun<'a>,
        mut entrants: Vec<(T, VariantRun<'a>)>,
    ) -> Result<Self> {
        let work = holder.work()?;
        allowance.spend(work.building);
        let room = allowance.left(stage) / 2.0;
        // A look that is much cheaper than building its game saves nothing.
        let worthwhile = ((work.building / work.playing / 2.0) as u64).min(FIRST_TRIALS[1]).next_power_of_two();
        let mut first = worthwhile.max(FIRST_TRIALS[0]);
        let last = (16 * first).clamp(LAST_TRIALS[0], LAST_TRIALS[1]);
        let fitting = |trials: u64| (room / (work.building + work.of(trials))) as usize;
        while first > FEWEST_TRIALS && fitting(first) < entrants.len() {
            first /= 2;
        }
        allowance.ran_out |= fitting(first) < entrants.len();
        entrants.truncate(fitting(first));
        let depths = growing(first, last, 2).into_iter().rev().collect();
        let (waiting, rivals) = (entrants, Vec::new());
        Ok(Self { runner, allowance, stage, metric, holder, work, depths, waiting, rivals, played: 0 })
    }

    /// Whether it has had its last look.
    pub fn is_finished(&self) -> bool {
        self.depths.is_empty()
    }

    /// Doubles the trials of those still in the race, and gives whether it could. One that cannot be played drops out.
    pub fn look(&mut self) -> Result<bool> {
        let Some(&depth) = self.depths.last() else { return Ok(false) };
        let (trials, stage) = (depth.trials(), self.stage);
        let more = trials - self.played;
        let is_empty = self.rivals.is_empty() && self.waiting.is_empty();
        let leader = self.rivals.first().map_or(0.0, |leader| leader.work.of(more));
        if is_empty || !self.allowance.affords(stage, self.work.of(more) + leader) {
            return Ok(false);
        }
        let mut runs = Vec::new();
        for (place, rival) in std::mem::take(&mut self.rivals).into_iter().enumerate() {
            if place == 0 || self.allowance.affords(stage, rival.work.of(more)) {
                runs.push((rival.entry, rival.run, rival.work));
            }
        }
        let build = |(entry, mut run): (T, VariantRun<'a>)| Some((run.work().ok()?, entry, run));
        for (work, entry, run) in self.runner.each(std::mem::take(&mut self.waiting), build).into_iter().flatten() {
            self.allowance.spend(work.building);
            if self.allowance.affords(stage, work.of(more)) {
                runs.push((entry, run, work));
            }
        }

        self.runner.observer.begin("searching", trials * (1 + runs.len() as u64));
        let (base, metric) = (self.holder.outcome(depth)?, &self.metric);
        let level = Confidence::new(RISK, trials).shared(4);
        let rivals = self.runner.each(runs, |(entry, mut run, work)| {
            let outcome = run.outcome(depth).ok()?;
            let gain = outcome.difference(outcome.place(metric)?, &base, base.place(metric)?, &level)?;
            Some(Rival { entry, run, work, gain })
        });
        self.rivals = rivals.into_iter().flatten().collect();
        self.rivals.sort_by(|a, b| b.gain.value.total_cmp(&a.gain.value));
        self.played = trials;
        self.depths.pop();
        Ok(true)
    }
}
