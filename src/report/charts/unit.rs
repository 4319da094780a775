//! How the numbers of a chart are written.

use crate::answer::chart::{ChartDigits, Dot};
use crate::words;

/// What an axis counts in, which decides its ticks and labels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum AxisUnit {
    Plain,
    /// Counts, which have no ticks between whole numbers.
    Whole,
    Percent,
    /// A difference between shares.
    Points,
    /// A difference between other figures.
    Change,
}

impl AxisUnit {
    pub fn is_share(self) -> bool {
        matches!(self, Self::Percent | Self::Points)
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Points | Self::Change)
    }

    pub fn figure(self, dot: &Dot, precision: ChartDigits) -> String {
        if self.is_change() { precision.change(dot.value) } else { precision.figure(dot.value) }
    }

    /// A round number, to the digits that a step of that size needs.
    pub fn tick(self, value: f64, step: f64) -> String {
        let scale = if self.is_share() { 100.0 } else { 1.0 };
        let decimals = (-libm::log10(step * scale) - 1e-9).ceil().max(0.0) as usize;
        let size = (value * scale).abs();
        let digits = match size {
            0.0 => "0".into(),
            1e9.. => format!("{}e{}", (size / power_below(size) * 1e6).round() / 1e6, libm::log10(size).floor()),
            _ if decimals == 0 => words::count(size.round() as u64),
            _ => format!("{size:.decimals$}"),
        };
        let plus = if self.is_change() && value > 0.0 { "+" } else { "" };
        format!("{}{digits}{}", if value < 0.0 { "-" } else { plus }, if self == Self::Percent { "%" } else { "" })
    }
}

pub(super) fn power_below(size: f64) -> f64 {
    libm::pow(10.0, libm::log10(size).floor())
}
