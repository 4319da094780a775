//! Scales with round ticks, and the frame that lines and histograms are drawn in.

use super::colours;
use super::font::Font;
use super::picture::{Align, MARGIN, Picture, Spot};
use crate::answer::chart::{Dot, Precision};
use crate::report::escape::printable;
use crate::words;

/// The least space between two ticks' labels.
const GAP: f64 = 14.0;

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

    pub fn figure(self, dot: &Dot, precision: Precision) -> String {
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

fn power_below(size: f64) -> f64 {
    libm::pow(10.0, libm::log10(size).floor())
}

/// The least and the greatest of those that are finite.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 0.0))
}

/// A scale from values to places in the picture, with its ticks.
#[derive(Debug, Clone)]
pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
    /// Where `low` and `high` lie in the picture.
    pub ends: (f64, f64),
}

impl Axis {
    /// Reaches to the round numbers beyond `low` and `high`, in about `steps` steps or fewer.
    pub fn round((low, high): (f64, f64), unit: AxisUnit, steps: f64, ends: (f64, f64)) -> Self {
        let span = high - low;
        let span = if span > 1e-9 * high.abs().max(1.0) { span } else { (high.abs() / 10.0).max(1.0) };
        let least = if unit == AxisUnit::Whole { (span / steps).max(1.0) } else { span / steps };
        let mut round = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power_below(least));
        let step = round.find(|step| *step >= least * 0.999).unwrap_or(10.0 * power_below(least));
        let first = (low / step + 1e-6).floor();
        let count = ((high / step - 1e-6).ceil() - first).max(1.0);
        let ticks = (0..=count as u32).map(|tick| (first + f64::from(tick)) * step);
        let ticks = ticks.map(|value| (value, unit.tick(value, step))).collect();
        Self { low: first * step, high: (first + count) * step, ticks, ends }
    }

    /// A level axis with as many ticks as have room. Its labels stay within the picture.
    pub fn level(extent: (f64, f64), unit: AxisUnit, (left, right): (f64, f64), picture: &Picture) -> Self {
        let mut axis = Self::round(extent, unit, ((right - left) / 48.0).clamp(3.0, 10.0), (left, right));
        let half = Font::SMALL.widest(axis.ticks.iter().map(|(_, label)| label)) / 2.0;
        axis.ends = (left.max(half + 4.0), right.min(picture.width - half - 4.0));
        axis
    }

    /// The same, but ending where the figures do.
    pub fn tight(extent: (f64, f64), unit: AxisUnit, ends: (f64, f64), picture: &Picture) -> Self {
        let mut axis = Self::level(extent, unit, ends, picture);
        if extent.0 < extent.1 {
            (axis.low, axis.high) = extent;
            axis.ticks.retain(|(value, _)| (extent.0..=extent.1).contains(value));
        }
        axis
    }

    pub fn has_room_for(names: &[String], picture: &Picture) -> bool {
        const UPRIGHT_AXIS: f64 = 60.0;
        (Font::SMALL.widest(names) + GAP) * names.len() as f64 <= picture.room() - UPRIGHT_AXIS
    }

    /// A level axis of names, with the first at 0.
    pub fn named(names: &[String], ends: (f64, f64)) -> Self {
        let ticks = names.iter().enumerate().map(|(at, name)| (at as f64, printable(name))).collect();
        Self { low: -0.5, high: names.len() as f64 - 0.5, ticks, ends }
    }

    pub fn at(&self, value: f64) -> f64 {
        let along = ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.ends.0 + along * (self.ends.1 - self.ends.0)
    }

    /// Writes a level axis's labels, or every second or third if they are crowded, and moves on down.
    pub fn write_labels(&self, picture: &mut Picture) {
        let font = Font::SMALL;
        let widest = font.widest(self.ticks.iter().map(|(_, label)| label));
        let apart =
            if let [(one, _), (next, _), ..] = self.ticks[..] { self.at(next) - self.at(one) } else { f64::MAX };
        let every = ((widest + GAP / 2.0) / apart).ceil().max(1.0) as usize;
        let zero = self.ticks.iter().position(|(value, _)| *value == 0.0).unwrap_or(0);
        for (value, label) in self.ticks.iter().skip(zero % every).step_by(every) {
            picture.label(label, (self.at(*value), picture.height + 11.0), Align::Middle, font, colours::FAINT);
        }
        picture.skip(22.0);
    }
}

/// Two axes, with their grid and their labels.
pub(super) struct PlotArea {
    pub across: Axis,
    pub up: Axis,
}

impl PlotArea {
    /// Draws it below what the picture holds. `across` makes the level axis between two ends.
    pub fn draw(
        picture: &mut Picture,
        (measure, along): (&str, &str),
        (extent, unit): ((f64, f64), AxisUnit),
        across: impl FnOnce((f64, f64), &Picture) -> Axis,
    ) -> Self {
        picture.paragraph(measure, Font::LABEL, colours::FAINT);
        let top = picture.height + 12.0;
        let foot = top + 120.0 + picture.width / 4.0;
        let up = Axis::round(extent, unit, 6.0, (foot, top));
        let left = MARGIN + Font::SMALL.widest(up.ticks.iter().map(|(_, label)| label)) + 8.0;
        let across = across((left, picture.right()), picture);
        let (left, right) = across.ends;
        for (value, label) in &up.ticks {
            let y = up.at(*value);
            picture.rule((left, y), (right, y), colours::GRID);
            picture.label(label, (left - 8.0, y), Align::End, Font::SMALL, colours::FAINT);
        }
        picture.rule((left, foot), (right, foot), colours::FAINT);
        for (value, _) in &across.ticks {
            picture.rule((across.at(*value), foot), (across.at(*value), foot + 4.0), colours::FAINT);
        }
        picture.height = foot + 3.0;
        across.write_labels(picture);
        picture.axis_title(along, left.midpoint(right));
        Self { across, up }
    }

    pub fn spot(&self, x: f64, value: f64) -> Spot {
        (self.across.at(x), self.up.at(value))
    }
}

/// At most `most` of the indices below `count`, evenly spaced, with the first and the last among them.
pub(super) fn spaced(count: usize, most: usize) -> Vec<usize> {
    match count <= most {
        true => (0..count).collect(),
        false => (0..most).map(|place| place * (count - 1) / (most - 1)).collect(),
    }
}
