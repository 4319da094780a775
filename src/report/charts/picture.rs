//! A chart as shapes and words, laid out from the top down.

use std::f64::consts::TAU;

use super::colours::{self, Colour};
use super::font::Font;

pub(super) const MARGIN: f64 = 12.0;
const MAX_LINES: usize = 5;

/// Across and down, in CSS pixels.
pub(super) type Spot = (f64, f64);

/// A chart laid out as shapes and labels, for SVG and PNG alike.
pub(in crate::report) struct Picture {
    pub(super) width: f64,
    /// How far down the layout has come.
    pub(super) height: f64,
    pub(super) shapes: Vec<Stroke>,
    /// They lie over all the shapes.
    pub(super) labels: Vec<Label>,
    /// Small print for the foot.
    pub(super) notes: Vec<String>,
    /// What the small print calls the intervals.
    pub(super) intervals: &'static str,
}

/// One box, line or area of a picture.
pub(super) enum Stroke {
    Box { corners: [Spot; 2], colour: Colour },
    Line { spots: Vec<Spot>, colour: Colour, weight: f64 },
    Area { spots: Vec<Spot>, colour: Colour },
}

/// One piece of text in a picture.
#[derive(Debug, Clone)]
pub(super) struct Label {
    pub text: String,
    /// On the line through the middle of its letters.
    pub at: Spot,
    pub align: Align,
    pub font: Font,
    pub colour: Colour,
}

/// Which part of a label lies at its spot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Align {
    Start,
    Middle,
    End,
    /// Its start, and it reads upwards.
    Foot,
}

impl Label {
    /// How much of its length lies before its spot.
    pub fn before(&self) -> f64 {
        match self.align {
            Align::Start | Align::Foot => 0.0,
            Align::Middle => self.font.width(&self.text) / 2.0,
            Align::End => self.font.width(&self.text),
        }
    }
}

impl Picture {
    pub(super) fn new(width: f64, intervals: &'static str) -> Self {
        Self { width, height: MARGIN, shapes: Vec::new(), labels: Vec::new(), notes: Vec::new(), intervals }
    }

    pub(super) fn right(&self) -> f64 {
        self.width - MARGIN
    }

    /// The width between the margins.
    pub(super) fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    pub(super) fn skip(&mut self, gap: f64) {
        self.height += gap;
    }

    pub(super) fn fill(&mut self, from: Spot, to: Spot, colour: Colour) {
        let corners = [(from.0.min(to.0), from.1.min(to.1)), (from.0.max(to.0), from.1.max(to.1))];
        self.shapes.push(Stroke::Box { corners, colour });
    }

    /// A thin line, across or down.
    pub(super) fn rule(&mut self, from: Spot, to: Spot, colour: Colour) {
        let (left, top, right, foot) = (from.0.min(to.0), from.1.min(to.1), from.0.max(to.0), from.1.max(to.1));
        self.fill((left - 0.5, top - 0.5), (right + 0.5, foot + 0.5), colour);
    }

    /// Each series has a shape of its own, for paper without colour.
    pub(super) fn marker(&mut self, (x, y): Spot, series: usize) {
        const CORNERS_AND_TURN: [(u8, f64); 7] =
            [(16, 0.0), (4, 0.5), (3, 0.0), (4, 0.0), (3, 0.5), (3, 0.75), (3, 0.25)];
        let (corners, turn) = CORNERS_AND_TURN[series];
        let radius = 3.0 + 7.0 / f64::from(corners);
        let corner = |corner: u8| {
            let (sine, cosine) = libm::sincos((f64::from(corner) + turn) * TAU / f64::from(corners));
            (x + radius * sine, y - radius * cosine)
        };
        self.shapes.push(Stroke::Area { spots: (0..corners).map(corner).collect(), colour: colours::SERIES[series] });
    }

    pub(super) fn label(&mut self, text: impl Into<String>, at: Spot, align: Align, font: Font, colour: Colour) {
        self.labels.push(Label { text: text.into(), at, align, font, colour });
    }

    pub(super) fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        for line in font.wrapped(text, self.room(), MAX_LINES) {
            self.label(line, (MARGIN, self.height + font.leading() / 2.0), Align::Start, font, colour);
            self.skip(font.leading());
        }
    }

    /// The name of a level axis, as near to `middle` as the margins allow.
    pub(super) fn axis_title(&mut self, text: &str, middle: f64) {
        let font = Font::LABEL;
        let lines = font.wrapped(text, self.room(), MAX_LINES);
        let half = font.widest(&lines) / 2.0;
        let x = middle.min(self.right() - half).max(MARGIN + half);
        for line in lines {
            self.label(line, (x, self.height + font.leading() / 2.0), Align::Middle, font, colours::FAINT);
            self.skip(font.leading());
        }
    }

    /// Names the series in as many lines as it takes. `key` draws the sign of one, about a spot.
    pub(super) fn legend(&mut self, names: &[&str], key: impl Fn(&mut Self, Spot, usize)) {
        const KEY: f64 = 22.0;
        let (font, mut x) = (Font::LABEL, MARGIN);
        for (series, name) in font.told_apart(names, self.room() - KEY).iter().enumerate() {
            let name = font.shortened(name, self.room() - KEY);
            let width = KEY + font.width(&name);
            if x > MARGIN && x + width > self.right() {
                x = MARGIN;
                self.skip(font.leading() + 2.0);
            }
            let y = self.height + font.leading() / 2.0;
            key(self, (x + 8.0, y), series);
            self.label(name, (x + KEY, y), Align::Start, font, colours::INK);
            x += width + 16.0;
        }
        self.skip(font.leading() + 8.0);
    }

    /// Ends the picture with its small print.
    pub(super) fn close(&mut self, method: Option<&str>) {
        let notes: Vec<&str> = self.notes.iter().map(String::as_str).chain(method).collect();
        let notes = notes.join(" ");
        self.skip(6.0);
        self.paragraph(&notes, Font::SMALL, colours::FAINT);
        self.height = (self.height + MARGIN).ceil();
    }
}
