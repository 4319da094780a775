//! Counting the work that a game does. It is never timed, so it is the same on every machine.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::column::ColumnPlan;
use super::lanes::Lanes;
use super::plan::Plan;
use super::scalar::{TrialPoint, Walker};
use crate::error::Problem;

/// So many lanes of a batch are followed through their phases, and stand for all.
const SAMPLE: usize = 8;
/// The nanoseconds that it takes to bind and compile one node of a plan.
const NODE: f64 = 5000.0;
/// The nanoseconds that it takes to hand a plan its lanes and take its outputs, however few they are.
const CALL: f64 = 1000.0;
/// Running a plan's instructions for no lanes takes as long as running them for so many more.
const IDLE_LANES: f64 = 40.0;
/// Following a lane takes as long as playing so many.
const WALK: f64 = 40.0;
/// Play that is being counted is stopped after so much work.
const MOST: f64 = 5e9;

/// Work, in the nanoseconds that it takes a slow core.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Work {
    /// Binding and compiling the plans that were played, and counting their work.
    pub building: f64,
    /// What a batch takes, however few its trials.
    pub per_batch: f64,
    /// What its trials take besides. It is infinite if they were too long to be counted.
    pub playing: f64,
}

impl Work {
    /// That of playing some more trials, if `playing` is that of one.
    pub fn of(&self, trials: u64) -> f64 {
        self.per_batch + self.playing * trials as f64
    }
}

/// Work that a game does between its rules, by how much one item of it takes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Chore {
    /// One value of a vectorised loop over more than the cache holds.
    Stream,
    /// One value that is looked up or tested by itself.
    Visit,
    /// One entry that is put in a list, or found in one.
    File,
}

impl Chore {
    /// Counts it, if work is being counted.
    pub fn count(self, items: usize) {
        let each = match self {
            Self::Stream => 0.3,
            Self::Visit => 3.0,
            Self::File => 30.0,
        };
        METER.with_borrow_mut(|meter| meter.iter_mut().for_each(|meter| meter.work.playing += each * items as f64));
    }
}

#[derive(Default)]
struct Meter {
    work: Work,
    /// The addresses of the compiled plans whose building is counted.
    built: FxHashSet<usize>,
}

thread_local! {
    static METER: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

/// Counts what `play` does on this thread.
pub(crate) fn metered<T>(play: impl FnOnce() -> T) -> (T, Work) {
    METER.set(Some(Meter::default()));
    let played = play();
    let work = METER.take().unwrap_or_default().work;
    (played, Work { building: work.building + work.per_batch + work.playing.min(MOST), ..work })
}

/// Whether work is being counted. It is an error if there has been too much to go on.
pub(super) fn is_counting() -> Result<bool, Problem> {
    METER.with_borrow_mut(|meter| match meter {
        Some(Meter { work, .. }) if work.per_batch + work.playing > MOST => {
            work.playing = f64::INFINITY;
            Err(Problem::new("this takes too long to be counted"))
        }
        _ => Ok(meter.is_some()),
    })
}

/// Counts a block of lanes that was played as `compiled`.
pub(super) fn count(plan: &Plan, compiled: &ColumnPlan, lanes: Lanes, block: Range<usize>) {
    METER.with_borrow_mut(|meter| {
        let Some(Meter { work, built }) = meter else { return };
        if built.insert(std::ptr::from_ref(compiled).addr()) {
            work.building += NODE * plan.graph.size() as f64;
        }
        let playing = block.clone().filter(|&lane| lanes.mask.is_none_or(|mask| mask[lane] != 0));
        let must_walk = compiled.rolls() || !plan.phases.is_empty();
        let sample: Vec<usize> = playing.step_by(block.len().div_ceil(SAMPLE)).take_while(|_| must_walk).collect();
        let weight = lane_weight(plan, compiled, lanes, &sample);
        work.building += WALK * weight * sample.len() as f64;
        work.per_batch += CALL + IDLE_LANES * weight;
        work.playing += block.len() as f64 * weight * compiled.weight_of_width();
    });
}

/// Columns work out every branch in every lane, masked or not. Only play shows how long a lane lasts, and how many
/// dice it rolls where a rule gives their number.
fn lane_weight(plan: &Plan, compiled: &ColumnPlan, lanes: Lanes, sample: &[usize]) -> f64 {
    if sample.is_empty() {
        return compiled.weight_of_ends();
    }
    let (mut walker, mut phases) = (Walker::new(plan), 0.0);
    for &lane in sample {
        // A fault is for play itself to report.
        let _ = walker.play(lanes.key(lane), &lanes.inputs_of(lane), |point, _| {
            if let TrialPoint::Step { phase, .. } = point {
                phases += compiled.weight_of_phase(phase);
            }
        });
    }
    let walked = sample.len() as f64;
    (compiled.weight_of_ends() + phases / walked).max(walker.rolled / walked)
}
