//! A chart's canvas, which is filled from the top down and written as SVG by plotters.

use std::f64::consts::TAU;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::colours::{self, Colour};
use super::font::Font;
use super::unit::AxisUnit;
use crate::answer::chart::Series;

/// The width of a chart for a desk or for paper, and for a phone, in CSS pixels.
pub(in crate::report) const WIDE: f64 = 720.0;
pub(in crate::report) const NARROW: f64 = 360.0;
pub(super) const MARGIN: f64 = 12.0;
pub(super) const DRAWN: &str = "a string takes any drawing";
const MAX_LINES: usize = 5;

/// Across and down, in CSS pixels.
pub(super) type Spot = (f64, f64);

/// An SVG chart that is being drawn, from the top down. Lengths are in CSS pixels.
pub(super) struct Picture<'a> {
    pub canvas: DrawingArea<SVGBackend<'a>, Shift>,
    pub width: f64,
    /// How far down the drawing has come.
    pub height: f64,
    /// What the chart's values count in.
    pub unit: AxisUnit,
    /// Small print for the foot.
    pub notes: Vec<String>,
}

/// Which part of a chart's label is anchored at the point where it is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Align {
    Start,
    Middle,
    End,
    /// The start of a label that is rotated to read upwards.
    Foot,
}

/// plotters counts in whole units, so a CSS pixel is made two of them.
pub(super) fn units(pixels: f64) -> i32 {
    (2.0 * pixels).round() as i32
}

fn points(spots: &[Spot]) -> Vec<(i32, i32)> {
    let mut points: Vec<_> = spots.iter().map(|&(x, y)| (units(x), units(y))).collect();
    points.dedup();
    points
}

pub(super) fn text_style(font: Font, colour: Colour) -> TextStyle<'static> {
    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
    FontDesc::new(FontFamily::SansSerif, units(font.size).into(), weight).color(&colour)
}

impl Picture<'_> {
    /// The SVG of what `draw` draws, with its small print below.
    pub fn svg(width: f64, unit: AxisUnit, draw: impl FnOnce(&mut Picture)) -> String {
        // The height is known only at the end. So the canvas is too tall, and its opening tag is then replaced.
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (units(width) as u32, 1 << 20)).into_drawing_area();
        let mut picture = Picture { canvas, width, height: MARGIN, unit, notes: Vec::new() };
        draw(&mut picture);
        picture.skip(6.0);
        for line in Font::SMALL.wrapped(&picture.notes.join(" "), picture.room(), 3 * MAX_LINES) {
            picture.paragraph(&line, Font::SMALL, colours::FAINT);
        }
        let height = (picture.height + MARGIN).ceil();
        drop(picture);
        let (across, down, (_, drawing)) = (units(width), units(height), svg.split_once('\n').expect(DRAWN));
        format!(
            r#"<svg width="{width}" height="{height}" viewBox="0 0 {across} {down}" xmlns="http://www.w3.org/2000/svg">
<rect width="{across}" height="{down}" fill="white"/>
{drawing}"#
        )
    }

    pub fn right(&self) -> f64 {
        self.width - MARGIN
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    pub fn skip(&mut self, gap: f64) {
        self.height += gap;
    }

    pub fn fill(&mut self, from: Spot, to: Spot, colour: Colour) {
        let corners = [from, to].map(|(x, y)| (units(x), units(y)));
        self.canvas.draw(&Rectangle::new(corners, colour.filled())).expect(DRAWN);
    }

    pub fn area(&mut self, spots: &[Spot], colour: Colour) {
        self.canvas.draw(&Polygon::new(points(spots), colour.filled())).expect(DRAWN);
    }

    pub fn line(&mut self, spots: &[Spot], colour: Colour, weight: f64) {
        self.canvas.draw(&PathElement::new(points(spots), colour.stroke_width(units(weight) as u32))).expect(DRAWN);
    }

    /// A thin line, across or down.
    pub fn rule(&mut self, from: Spot, to: Spot, colour: Colour) {
        let (left, top, right, foot) = (from.0.min(to.0), from.1.min(to.1), from.0.max(to.0), from.1.max(to.1));
        self.fill((left - 0.5, top - 0.5), (right + 0.5, foot + 0.5), colour);
    }

    /// Each series has a shape of its own, for paper without colour.
    pub fn marker(&mut self, (x, y): Spot, series: usize) {
        const CORNERS_AND_TURN: [(u8, f64); 7] =
            [(16, 0.0), (4, 0.5), (3, 0.0), (4, 0.0), (3, 0.5), (3, 0.75), (3, 0.25)];
        let (corners, turn) = CORNERS_AND_TURN[series];
        let radius = 3.0 + 7.0 / f64::from(corners);
        let corner = |corner: u8| {
            let (sine, cosine) = libm::sincos((f64::from(corner) + turn) * TAU / f64::from(corners));
            (x + radius * sine, y - radius * cosine)
        };
        self.area(&(0..corners).map(corner).collect::<Vec<_>>(), colours::SERIES[series]);
    }

    /// Goes round a marker, to single it out.
    pub fn ring(&mut self, (x, y): Spot) {
        let ring = Circle::new((units(x), units(y)), units(7.0), colours::INK.stroke_width(3));
        self.canvas.draw(&ring).expect(DRAWN);
    }

    /// The spot is on the line through the middle of the letters.
    pub fn label(&mut self, text: &str, (x, y): Spot, align: Align, font: Font, colour: Colour) {
        let (anchor, turn) = match align {
            Align::Start => (HPos::Left, FontTransform::None),
            Align::Middle => (HPos::Center, FontTransform::None),
            Align::End => (HPos::Right, FontTransform::None),
            Align::Foot => (HPos::Left, FontTransform::Rotate270),
        };
        let style = text_style(font, colour).transform(turn).pos(Pos::new(anchor, VPos::Center));
        self.canvas.draw_text(text, &style, (units(x), units(y))).expect(DRAWN);
    }

    pub fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        for line in font.wrapped(text, self.room(), MAX_LINES) {
            self.label(&line, (MARGIN, self.height + font.leading() / 2.0), Align::Start, font, colour);
            self.skip(font.leading());
        }
    }

    /// The name of a level axis, as near to `middle` as the margins allow.
    pub fn axis_title(&mut self, text: &str, middle: f64) {
        let font = Font::LABEL;
        let lines = font.wrapped(text, self.room(), MAX_LINES);
        let half = font.widest(&lines) / 2.0;
        let x = middle.min(self.right() - half).max(MARGIN + half);
        for line in lines {
            self.label(&line, (x, self.height + font.leading() / 2.0), Align::Middle, font, colours::FAINT);
            self.skip(font.leading());
        }
    }

    /// Names two or more series, in as many lines as it takes. `key` draws the sign of one, about a spot.
    pub fn legend(&mut self, series: &[Series], key: impl Fn(&mut Self, Spot, usize)) {
        if series.len() < 2 {
            return;
        }
        const KEY: f64 = 22.0;
        let (font, mut x) = (Font::LABEL, MARGIN);
        let names: Vec<_> = series.iter().map(|series| &series.name).collect();
        for (series, name) in font.told_apart(&names, self.room() - KEY).iter().enumerate() {
            let name = font.shortened(name, self.room() - KEY);
            let width = KEY + font.width(&name);
            if x > MARGIN && x + width > self.right() {
                x = MARGIN;
                self.skip(font.leading() + 2.0);
            }
            let y = self.height + font.leading() / 2.0;
            key(self, (x + 8.0, y), series);
            self.label(&name, (x + KEY, y), Align::Start, font, colours::INK);
            x += width + 16.0;
        }
        self.skip(font.leading() + 8.0);
    }
}
