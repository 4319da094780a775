//! The value of a state through which every cycle of its knot passes, in a few sweeps.
//!
//! A sweep takes a value for that state and gives a better one. While nobody changes his mind, the gain falls along a
//! straight line, so two sweeps show where it comes to nothing. A leap must never pass that point: beyond it, play
//! without end could keep up any value.

/// A leap stops short by this share, so that the next sweep's gain shows by its sign that it has not passed the value.
const SHORTFALL: f64 = 1e-6;
/// A gain of this share of the value is only rounding.
const ROUNDING: f64 = 1e-14;

/// A search by secants for the value that sweeps from 0 would close in on.
#[derive(Default)]
pub(super) struct Leaps {
    /// The last value that was not too far, and what a sweep gained on it.
    safe: Option<(f64, f64)>,
    /// How many such gains the value that is being tried lies beyond that one.
    stride: f64,
}

impl Leaps {
    /// The next value to try, after a sweep has `found` one from the one `assumed`. None once that has `settled`.
    pub fn next(&mut self, assumed: f64, found: f64, settled: f64) -> Option<f64> {
        let gain = found - assumed;
        let (before, gained) = self.safe.unwrap_or((assumed, gain));
        if self.stride > 1.0 && gain * gained.signum() <= 0.0 && gain.abs() >= ROUNDING * assumed.abs() {
            // The line between the two sides is the better guess, unless the gain has levelled out on the far one.
            self.stride = (self.stride * (gained / (gained - gain)).min(0.75)).max(1.0);
            return Some(before + self.stride * gained);
        }
        if gain.abs() <= settled {
            return None;
        }
        let stride = (1.0 - SHORTFALL) * (assumed - before) / (gained - gain);
        self.stride = if stride.is_finite() { stride.max(1.0) } else { 1.0 };
        self.safe = Some((assumed, gain));
        Some(assumed + self.stride * gain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where some sweep settles, and how often it is made.
    fn settle(sweep: impl Fn(f64) -> f64) -> (f64, usize) {
        let mut leaps = Leaps::default();
        let tried = std::iter::successors(Some(0.0), |&value| leaps.next(value, sweep(value), 1e-13));
        let tried: Vec<f64> = tried.take(10_000).collect();
        (tried[tried.len() - 1], tried.len())
    }

    #[test]
    fn a_slow_cycle_settles_in_a_few_sweeps() {
        // He loses 1 time in 2,000, and wins half as often.
        let (value, sweeps) = settle(|value| 0.99925 * value - 0.00025);
        assert!((value + 1.0 / 3.0).abs() < 1e-9 && sweeps < 8, "{value} after {sweeps}");
    }

    #[test]
    fn play_without_end_keeps_up_no_value_that_a_leap_has_passed() {
        // The foe can hold him to 0.4, and he can stall for ever.
        let (value, _) = settle(|value| (0.9 * value + 0.1).min(0.4).max((1.0 - 1e-9) * value));
        assert!((value - 0.4).abs() < 1e-12, "{value}");
    }
}
