//! What an instruction reads in each lane, and the loop that fills its result.

use super::TILE;

/// An instruction's operand at run time: a column with a value for each trial, or one number for them all.
#[derive(Clone, Copy)]
pub(super) enum Argument<'a, T> {
    Column(&'a [T; TILE]),
    Number(T),
}

/// Compiles `$body` once for a column and once for a number, with `$name` a function of the lane.
macro_rules! per_lane {
    ($name:ident = $given:expr => $body:expr) => {
        match $given {
            Argument::Column(column) => {
                let $name = move |lane: usize| column[lane];
                $body
            }
            Argument::Number(number) => {
                let $name = move |_: usize| number;
                $body
            }
        }
    };
}
pub(super) use per_lane;

/// Every column is a whole tile, so no bounds check is left to keep the loop from being vectorised.
#[inline(always)]
pub(super) fn fill<T>(out: &mut [T], value: impl Fn(usize) -> T) {
    for lane in 0..out.len().min(TILE) {
        out[lane] = value(lane);
    }
}
