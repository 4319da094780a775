//! Sampling in stages, with a look at the figures after each. The stages are fixed, so threads cannot move them.

use super::depth::Depth;
use crate::error::Result;
use crate::play::kind::Kind;

const FIRST: u64 = 1_000;

/// The most trials that are played unasked.
pub(crate) fn cap(kind: &Kind) -> u64 {
    100 * kind.trials
}

/// For `--precision` and `check`: each a quarter above the last, up to `cap`.
pub(crate) fn looks(cap: u64) -> Vec<u64> {
    up_to(FIRST.min(cap), cap, |last| last + last / 4).collect()
}

/// Each `factor` times the last, up to `cap`.
pub(crate) fn growing(first: u64, cap: u64, factor: u64) -> Vec<Depth> {
    up_to(first, cap, |last| last * factor).map(Depth::Trials).collect()
}

fn up_to(first: u64, cap: u64, next: impl Fn(u64) -> u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(first), move |&last| (last < cap).then(|| cap.min(next(last))))
}

/// Looks at each depth in turn, and gives what was found at the first that decides the question, or else at the last.
/// `look` gives its finding, and whether that is decisive.
pub(crate) fn until_decided<T>(depths: &[Depth], mut look: impl FnMut(Depth) -> Result<(T, bool)>) -> Result<T> {
    let (last, earlier) = depths.split_last().expect("there is always a first look");
    for &depth in earlier {
        if let (finding, true) = look(depth)? {
            return Ok(finding);
        }
    }
    Ok(look(*last)?.0)
}
