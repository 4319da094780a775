//! Level bars with whiskers: win rates, and tornadoes.

use super::axis::{Axis, AxisUnit, extent, spaced};
use super::colours;
use super::font::Font;
use super::picture::{Align, MARGIN, Picture, Spot};
use crate::answer::chart::{Dot, Guide, Precision, Series};

const MAX_BARS: usize = 120;
/// The share of the width that names may take beside their bars. Longer names go above them.
const NAMES: f64 = 0.42;
const GAP: f64 = 8.0;

/// A chart of bars, to be laid out.
pub(super) struct Bars<'a> {
    pub measure: &'a str,
    pub unit: AxisUnit,
    pub rows: &'a [String],
    pub guide: &'a Guide,
}

/// The bars beside one name.
struct BarGroup<'a> {
    name: &'a str,
    /// One for each series.
    dots: Vec<Option<&'a Dot>>,
    allowed: Option<(f64, f64)>,
    precision: Precision,
}

impl Bars<'_> {
    pub fn draw(&self, picture: &mut Picture, series: &[Series]) {
        let series = &series[..series.len().min(colours::SERIES.len())];
        if series.len() > 1 {
            picture.legend(&series.iter().map(|bars| bars.name.as_str()).collect::<Vec<_>>(), key);
        }
        let precision = Precision::of(series.iter().flat_map(|bars| &bars.dots), self.unit.is_share());
        let row = |row: usize| {
            let dots = series.iter().map(|bars| bars.dots.iter().find(|dot| dot.x == row as f64));
            let allowed = if let Guide::Allowed(bounds) = self.guide { bounds.get(row).copied() } else { None };
            BarGroup { name: &self.rows[row], dots: dots.collect(), allowed, precision }
        };
        let rows: Vec<BarGroup> =
            spaced(self.rows.len(), MAX_BARS / series.len().max(1)).into_iter().map(row).collect();
        let dots = || rows.iter().flat_map(|row| &row.dots).flatten();

        let names = Font::LABEL.widest(rows.iter().map(|row| row.name));
        let beside = names <= NAMES * picture.room();
        let left = MARGIN + if beside { names + GAP } else { 0.0 };
        let right = picture.right() - Font::SMALL.widest(dots().map(|dot| self.unit.figure(dot, precision))) - GAP;
        let bounds = rows.iter().filter_map(|row| row.allowed).flat_map(<[f64; 2]>::from);
        let values =
            dots().flat_map(|dot| [dot.low, dot.value, dot.high]).chain([0.0]).chain(self.even()).chain(bounds);
        let axis = Axis::level(extent(values), self.unit, (left, right.max(left + 40.0)), picture);
        let thickness = if rows.len() * series.len() <= 6 { 24.0 } else { Font::SMALL.leading() };
        let height = thickness * series.len() as f64 + if series.len() > 1 { 10.0 } else { 6.0 };
        for row in &rows {
            write_name(picture, row.name, beside.then_some((left - GAP, picture.height + height / 2.0)));
            self.row(picture, &axis, row, thickness, height);
        }
        axis.write_labels(picture);
        let points = if self.unit == AxisUnit::Points { ", in percentage points" } else { "" };
        picture.axis_title(&format!("{}{points}", self.measure), left.midpoint(right));

        if rows.len() < self.rows.len() {
            picture.notes.push(format!("Of {} rows, {} are shown, evenly spaced.", self.rows.len(), rows.len()));
        }
        picture.notes.extend(match self.guide {
            Guide::None => None,
            Guide::Even(_) => Some("The broken line marks an even share.".into()),
            Guide::Allowed(_) => Some("Grey marks what is allowed.".into()),
        });
        if dots().any(|dot| has_whisker(dot)) {
            picture.notes.push(format!("Whiskers are {}.", picture.intervals));
        }
    }

    fn even(&self) -> Option<f64> {
        if let Guide::Even(value) = self.guide { Some(*value) } else { None }
    }

    fn row(&self, picture: &mut Picture, axis: &Axis, row: &BarGroup, thickness: f64, height: f64) {
        let BarGroup { dots, allowed, precision, .. } = row;
        let (top, foot) = (picture.height, picture.height + height);
        if let Some((least, most)) = *allowed {
            picture.fill((axis.at(least) - 0.5, top + 0.5), (axis.at(most) + 0.5, foot - 0.5), colours::SHADE);
        }
        for (value, _) in &axis.ticks {
            let colour = if *value == 0.0 { colours::FAINT } else { colours::GRID };
            picture.rule((axis.at(*value), top), (axis.at(*value), foot), colour);
        }
        let first = top + (height - thickness * (dots.len() as f64 - 1.0)) / 2.0;
        for (series, dot) in dots.iter().enumerate() {
            let Some(dot) = dot else { continue };
            let (y, half) = (first + series as f64 * thickness, thickness / 2.0 - 1.0);
            picture.fill((axis.at(0.0), y - half), (axis.at(dot.value), y + half), colour(series));
            if has_whisker(dot) {
                let (low, high) = (axis.at(dot.low), axis.at(dot.high));
                picture.rule((low, y), (high, y), colours::INK);
                [low, high].into_iter().for_each(|x| picture.rule((x, y - 3.5), (x, y + 3.5), colours::INK));
            }
            picture.label(
                self.unit.figure(dot, *precision),
                (picture.right(), y),
                Align::End,
                Font::SMALL,
                colours::INK,
            );
        }
        if let Some(x) = self.even().map(|even| axis.at(even)) {
            let dashes = (height / 7.0).round();
            for y in (0..dashes as u32).map(|dash| top + f64::from(dash) * height / dashes) {
                picture.rule((x, y + 2.0), (x, y + 5.0), colours::INK);
            }
        }
        picture.skip(height);
    }
}

/// The same rows and bars, in order of the first series.
pub(super) fn longest_first(rows: &[String], series: &[Series]) -> (Vec<String>, Vec<Series>) {
    let mut lengths = vec![f64::MIN; rows.len()];
    series.iter().take(1).flat_map(|first| &first.dots).for_each(|dot| lengths[dot.x as usize] = dot.value);
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&one, &other| lengths[other].total_cmp(&lengths[one]));
    let mut places = vec![0.0; rows.len()];
    order.iter().enumerate().for_each(|(place, &row)| places[row] = place as f64);
    let moved = |bars: &Series| {
        let dots = bars.dots.iter().map(|dot| Dot { x: places[dot.x as usize], ..*dot }).collect();
        Series { name: bars.name.clone(), dots }
    };
    (order.iter().map(|&row| rows[row].clone()).collect(), series.iter().map(moved).collect())
}

/// Beside its bars if there is a spot for it, or else above them.
fn write_name(picture: &mut Picture, name: &str, beside: Option<Spot>) {
    let font = Font::LABEL;
    if let Some(spot) = beside {
        return picture.label(font.shortened(name, picture.room()), spot, Align::End, font, colours::INK);
    }
    picture.skip(4.0);
    for line in font.wrapped(name, picture.room(), 2) {
        picture.paragraph(&line, font, colours::INK);
    }
}

fn has_whisker(dot: &Dot) -> bool {
    dot.high - dot.low > 1e-6
}

/// Pale enough for a whisker to show on it.
fn colour(series: usize) -> colours::Colour {
    colours::blend(colours::SERIES[series], colours::PAPER, 0.25)
}

fn key(picture: &mut Picture, (x, y): Spot, series: usize) {
    picture.fill((x - 8.0, y - 6.0), (x + 8.0, y + 6.0), colour(series));
}
