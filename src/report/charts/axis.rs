//! Scales with round ticks, which plotters draws with their grid and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;

use super::colours;
use super::font::Font;
use super::picture::{DRAWN, MARGIN, Picture, Spot, text_style, units};
use super::unit::{AxisUnit, power_below};
use crate::report::escape::printable;

/// The least space between two ticks' labels.
const GAP: f64 = 14.0;

/// The least and the greatest of those that are finite.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 0.0))
}

/// A chart's axis: a linear scale from the values `low` to `high` onto pixels, with each tick's value and label.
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

    /// Draws a level axis below what the picture holds, with nothing up its side.
    pub fn draw(&self, picture: &mut Picture, title: &str) {
        let up = Self::named(&[], (picture.height, picture.height));
        PlotArea { across: self.clone(), up }.draw_axes(picture, title);
    }

    /// With every second or third tick, if their labels are crowded.
    fn thinned(&self) -> Self {
        let widest = Font::SMALL.widest(self.ticks.iter().map(|(_, label)| label));
        let apart =
            if let [(one, _), (next, _), ..] = self.ticks[..] { self.at(next) - self.at(one) } else { f64::MAX };
        let every = ((widest + GAP / 2.0) / apart).ceil().max(1.0) as usize;
        let zero = self.ticks.iter().position(|(value, _)| *value == 0.0).unwrap_or(0);
        Self { ticks: self.ticks.iter().skip(zero % every).step_by(every).cloned().collect(), ..*self }
    }
}

/// plotters' own scales neither reach out to round numbers nor know how wide their labels are.
impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, _: (i32, i32)) -> i32 {
        units(self.at(*value))
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(value, _)| *value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(tick, _)| tick == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// The part of a chart in which values are plotted, given by its horizontal and vertical axes.
pub(super) struct PlotArea {
    pub across: Axis,
    pub up: Axis,
}

impl PlotArea {
    /// Draws it below what the picture holds. `across` makes the level axis between two ends.
    pub fn draw(
        picture: &mut Picture,
        (measure, along): (&str, &str),
        extent: (f64, f64),
        across: impl FnOnce((f64, f64), &Picture) -> Axis,
    ) -> Self {
        picture.paragraph(measure, Font::LABEL, colours::FAINT);
        let top = picture.height + 12.0;
        let foot = top + 120.0 + picture.width / 4.0;
        let up = Axis::round(extent, picture.unit, 6.0, (foot, top));
        let left = MARGIN + Font::SMALL.widest(up.ticks.iter().map(|(_, label)| label)) + 8.0;
        let area = Self { across: across((left, picture.right()), picture), up };
        area.draw_axes(picture, along);
        area
    }

    fn draw_axes(&self, picture: &mut Picture, title: &str) {
        const TICK: f64 = 4.0;
        const LABELS: f64 = 25.0;
        let ((left, right), (foot, top)) = (self.across.ends, self.up.ends);
        let size = (units(right) + 1, units(foot) - units(top) + 1 + units(LABELS));
        ChartBuilder::on(&picture.canvas.clone().shrink((0, units(top)), size))
            .y_label_area_size(units(left))
            .x_label_area_size(units(LABELS))
            .build_cartesian_2d(self.across.thinned(), self.up.clone())
            .expect(DRAWN)
            .configure_mesh()
            .disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(colours::GRID.stroke_width(2))
            .axis_style(colours::FAINT.stroke_width(2))
            .label_style(text_style(Font::SMALL, colours::FAINT))
            .set_all_tick_mark_size(units(TICK))
            .draw()
            .expect(DRAWN);
        picture.height = foot + LABELS;
        picture.axis_title(title, left.midpoint(right));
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
