//! The counts of trials at which `--precision` and `check` look. They are fixed, so threads cannot move them.

use crate::play::kind::Kind;

const FIRST: u64 = 1_000;

/// The most trials that are played unasked.
pub(crate) fn cap(kind: &Kind) -> u64 {
    100 * kind.trials
}

/// Each a quarter above the last, up to `cap`.
pub(crate) fn looks(cap: u64) -> Vec<u64> {
    std::iter::successors(Some(FIRST.min(cap)), |&last| (last < cap).then(|| cap.min(last + last / 4))).collect()
}
