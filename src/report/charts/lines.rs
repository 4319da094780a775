//! Lines with bands, and survival curves.

use plotters::style::Color;

use super::axis::{Axis, PlotArea, extent, spaced};
use super::colours;
use super::font::Font;
use super::marks::{self, Patch};
use super::picture::{Align, Picture, Spot};
use super::unit::AxisUnit;
use crate::answer::chart::{ChartDigits, Dot, Series};

/// More would be closer together than the picture can show.
const MAX_DOTS: usize = 300;
const MAX_MARKERS: usize = 30;
/// From a marker's middle to its figure.
const CLEAR: f64 = 4.0;

pub(super) fn draw(
    picture: &mut Picture,
    (measure, along): (&str, &str),
    ticks: &[String],
    stepped: bool,
    all: &[Series],
) {
    let series = &all[..all.len().min(colours::SERIES.len())];
    if series.len() < all.len() {
        picture.notes.push(format!("The first {} of {} lines are shown.", series.len(), all.len()));
    }
    picture.legend(series, key);
    let dots = || series.iter().flat_map(|line| &line.dots);
    let values = extent(dots().flat_map(|dot| [dot.low, dot.value, dot.high]).chain(stepped.then_some(0.0)));
    let (unit, has_figures) = (picture.unit, stepped && series.len() == 1);
    let precision = ChartDigits::of(dots(), unit.is_share());
    let last = dots().next_back().filter(|_| has_figures);
    let room = last.map_or(0.0, |last| CLEAR + Font::SMALL.width(&unit.figure(last, precision)) + 1.0);
    let across = |(left, right): (f64, f64), picture: &Picture| match ticks {
        [] => {
            let mut axis = Axis::tight(extent(dots().map(|dot| dot.x)), AxisUnit::Whole, (left, right - room), picture);
            // A short line has a tick at each of its dots.
            if let [Series { dots, .. }, others @ ..] = series
                && is_short_and_even(dots)
                && others.iter().all(|other| other.dots.len() <= dots.len())
            {
                axis.ticks = dots.iter().map(|dot| (dot.x, AxisUnit::Whole.tick(dot.x, 1.0))).collect();
            }
            axis
        }
        names => Axis::named(names, (left, right)),
    };
    let frame = PlotArea::draw(picture, (measure, along), values, across);

    let thinned = |line: &Series| spaced(line.dots.len(), MAX_DOTS).into_iter().map(|at| line.dots[at]).collect();
    let lines: Vec<Vec<Dot>> = series.iter().map(thinned).collect();
    for (dots, colour) in lines.iter().zip(colours::SERIES) {
        if let [only] = dots[..] {
            picture.rule(frame.spot(only.x, only.low), frame.spot(only.x, only.high), colour);
        }
        let mut band = path(&frame, dots, stepped, |dot| dot.high);
        band.extend(path(&frame, dots, stepped, |dot| dot.low).into_iter().rev());
        picture.area(&band, colour.mix(0.25));
    }
    // The first line is the one that the title tells of, so it lies on top.
    for (which, dots) in lines.iter().enumerate().rev() {
        picture.line(&path(&frame, dots, stepped, |dot| dot.value), colours::SERIES[which], 2.0);
        let crowded = dots.len() > MAX_MARKERS || stepped && lines.len() > 2;
        let every = if crowded { dots.len().div_ceil(6).max(1) } else { 1 };
        for dot in dots.iter().skip(which * every / lines.len()).step_by(every) {
            picture.marker(frame.spot(dot.x, dot.value), which);
        }
    }
    let paths: Vec<_> = lines.iter().map(|dots| path(&frame, dots, stepped, |dot| dot.value)).collect();
    let taken = marks::draw(picture, &frame, measure, series, stepped, &paths);
    if has_figures {
        write_steps(picture, &frame, &lines[0], precision, &taken);
    }
    // A pale band that is narrower than a marker goes unseen.
    let is_hidden = |dot: &Dot| frame.up.at(dot.low) - frame.up.at(dot.high) < 6.0;
    if dots().any(|dot| dot.high - dot.low > 1e-6) {
        picture.notes.push(match dots().all(is_hidden) {
            true => "The margin of error is too small to see.".to_owned(),
            false => "The shading along a line shows its margin of error.".to_owned(),
        });
    }
}

/// Writes its figure above each step of a falling curve, or above as many as there is room for.
fn write_steps(picture: &mut Picture, frame: &PlotArea, dots: &[Dot], precision: ChartDigits, taken: &[Patch]) {
    let (font, mut free_from) = (Font::SMALL, 0.0);
    for dot in dots.iter().skip(1) {
        let (figure, (x, y)) = (picture.unit.figure(dot, precision), frame.spot(dot.x, dot.value));
        let (left, middle) = (x + CLEAR, y - CLEAR - font.size / 2.0);
        let right = left + font.width(&figure);
        let patch = Patch::of((left, middle), right - left, font);
        let is_free = left >= free_from && !taken.iter().any(|other| other.meets(patch));
        if is_free && right <= picture.right() && y - frame.up.ends.1 >= font.size / 2.0 {
            picture.label(&figure, (left, middle), Align::Start, font, colours::INK);
            free_from = right + CLEAR;
        }
    }
}

fn path(frame: &PlotArea, dots: &[Dot], stepped: bool, height: impl Fn(&Dot) -> f64) -> Vec<Spot> {
    let mut spots: Vec<Spot> = Vec::new();
    for dot in dots {
        let spot = frame.spot(dot.x, height(dot));
        let corner = spots.last().filter(|_| stepped).map(|last| (spot.0, last.1));
        spots.extend(corner.into_iter().chain([spot]));
    }
    spots
}

fn is_short_and_even(dots: &[Dot]) -> bool {
    let gaps: Vec<f64> = dots.windows(2).map(|pair| pair[1].x - pair[0].x).collect();
    dots.len() <= 20 && gaps.iter().all(|gap| *gap == gaps[0] && *gap > 0.0)
}

fn key(picture: &mut Picture, (x, y): Spot, series: usize) {
    picture.fill((x - 8.0, y - 1.0), (x + 8.0, y + 1.0), colours::SERIES[series]);
    picture.marker((x, y), series);
}
