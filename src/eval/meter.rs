//! Counting the work that compiled rules do. It is never timed, so it is the same on every machine.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::column::ColumnPlan;
use super::lanes::Lanes;
use super::plan::Plan;
use super::scalar::{TrialPoint, Walker};

/// So many lanes of a batch are followed through their phases, and stand for all.
const SAMPLE: usize = 8;
/// The nanoseconds that it takes to bind and compile one node of a plan.
const NODE: f64 = 5000.0;

/// Work, in the nanoseconds that it takes a slow core.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Work {
    /// Binding and compiling the plans that were played.
    pub building: f64,
    pub playing: f64,
}

#[derive(Default)]
struct Meter {
    work: Work,
    /// The addresses of the plans whose building is counted.
    built: FxHashSet<usize>,
}

thread_local! {
    static METER: RefCell<Option<Meter>> = const { RefCell::new(None) };
}

/// Counts what `play` has evaluators do on this thread.
pub(crate) fn metered<T>(play: impl FnOnce() -> T) -> (T, Work) {
    METER.set(Some(Meter::default()));
    let played = play();
    (played, METER.take().unwrap_or_default().work)
}

/// Counts a batch, if work is being counted.
pub(super) fn count<'a>(plan: &Plan, lanes: Lanes, compiled: impl FnOnce() -> &'a ColumnPlan) {
    METER.with_borrow_mut(|meter| {
        let Some(Meter { work, built }) = meter else { return };
        if built.insert(std::ptr::from_ref(plan).addr()) {
            work.building += NODE * plan.graph.size() as f64;
        }
        work.playing += lanes.count as f64 * lane_weight(plan, lanes, compiled());
    });
}

/// Columns work out every branch in every lane, masked or not. Only play shows how long a lane lasts, and how many
/// dice it rolls where a rule gives their number.
fn lane_weight(plan: &Plan, lanes: Lanes, compiled: &ColumnPlan) -> f64 {
    let playing = (0..lanes.count).filter(|&lane| lanes.mask.is_none_or(|mask| mask[lane] != 0));
    let sample: Vec<usize> = playing.step_by(lanes.count.div_ceil(SAMPLE).max(1)).collect();
    let (mut walker, mut phases) = (Walker::new(plan), 0.0);
    for &lane in &sample {
        // A fault is for play itself to report.
        let _ = walker.play(lanes.key(lane), &lanes.inputs_of(lane), |point, _| {
            if let TrialPoint::Step { phase, .. } = point {
                phases += compiled.weight_of_phase(phase);
            }
        });
    }
    let walked = sample.len().max(1) as f64;
    (compiled.weight_of_ends() + phases / walked).max(walker.rolled / walked)
}
