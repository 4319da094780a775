//! Level bars with whiskers: win rates, and tornadoes.

use super::axis::{Axis, extent, spaced};
use super::colours;
use super::font::Font;
use super::picture::{Align, MARGIN, Picture, Spot};
use super::unit::AxisUnit;
use crate::answer::chart::{ChartDigits, Dot, Guide, Series};

const MAX_BARS: usize = 120;
/// The share of the width that names may take beside their bars. Longer names go above them.
const NAMES: f64 = 0.42;
const GAP: f64 = 8.0;

pub(super) fn draw(picture: &mut Picture, measure: &str, names: &[String], series: &[Series], guide: &Guide) {
    let series = &series[..series.len().min(colours::SERIES.len())];
    picture.legend(series, key);
    let unit = picture.unit;
    let precision = ChartDigits::of(series.iter().flat_map(|bars| &bars.dots), unit.is_share());
    let rows = spaced(names.len(), MAX_BARS / series.len().max(1));
    let dots_of = |row: usize| series.iter().map(move |bars| bars.dots.iter().find(|dot| dot.x == row as f64));
    let dots: Vec<&Dot> = rows.iter().flat_map(|&row| dots_of(row)).flatten().collect();
    let allowed = |row: usize| if let Guide::Allowed(bounds) = guide { bounds.get(row).copied() } else { None };
    let even = if let Guide::Even(value) = guide { Some(*value) } else { None };

    let widest = Font::LABEL.widest(rows.iter().map(|&row| &names[row]));
    let beside = widest <= NAMES * picture.room();
    let left = MARGIN + if beside { widest + GAP } else { 0.0 };
    let right = picture.right() - Font::SMALL.widest(dots.iter().map(|dot| unit.figure(dot, precision))) - GAP;
    let bounds = rows.iter().filter_map(|&row| allowed(row)).flat_map(<[f64; 2]>::from);
    let values = dots.iter().flat_map(|dot| [dot.low, dot.value, dot.high]).chain([0.0]).chain(even).chain(bounds);
    let axis = Axis::level(extent(values), unit, (left, right.max(left + 40.0)), picture);
    let thickness = if rows.len() * series.len() <= 6 { 24.0 } else { Font::SMALL.leading() };
    let padding = if series.len() > 1 { 5.0 } else { 3.0 };
    let height = thickness * series.len() as f64 + 2.0 * padding;
    for &row in &rows {
        write_name(picture, &names[row], beside.then_some((left - GAP, picture.height + height / 2.0)));
        let top = picture.height;
        grid(picture, &axis, height, allowed(row));
        for (series, dot) in dots_of(row).enumerate() {
            let Some(dot) = dot else { continue };
            let y = top + padding + (series as f64 + 0.5) * thickness;
            bar(picture, &axis, dot, (y, thickness), colour(series));
            picture.label(&unit.figure(dot, precision), (picture.right(), y), Align::End, Font::SMALL, colours::INK);
        }
        if let Some(x) = even.map(|even| axis.at(even)) {
            let dashes = (height / 7.0).round();
            for y in (0..dashes as u32).map(|dash| top + f64::from(dash) * height / dashes) {
                picture.rule((x, y + 2.0), (x, y + 5.0), colours::INK);
            }
        }
        picture.skip(height);
    }
    let points = if unit == AxisUnit::Points { ", in percentage points" } else { "" };
    axis.draw(picture, &format!("{measure}{points}"));

    if rows.len() < names.len() {
        picture.notes.push(format!("Of {} rows, {} are shown, evenly spaced.", names.len(), rows.len()));
    }
    picture.notes.extend(match guide {
        Guide::None => None,
        Guide::Even(_) => Some("The broken line marks an even share.".into()),
        Guide::Allowed(_) => Some("Grey marks the range that was asked for.".into()),
    });
    if dots.into_iter().any(has_whisker) {
        picture.notes.push("The thin line on a bar shows its margin of error.".to_owned());
    }
}

/// Each row has a grid of its own, so that no line crosses a name that stands above its bars.
pub(super) fn grid(picture: &mut Picture, axis: &Axis, height: f64, allowed: Option<(f64, f64)>) {
    let (top, foot) = (picture.height, picture.height + height);
    if let Some((least, most)) = allowed {
        picture.fill((axis.at(least) - 0.5, top + 0.5), (axis.at(most) + 0.5, foot - 0.5), colours::SHADE);
    }
    for (value, _) in &axis.ticks {
        let colour = if *value == 0.0 { colours::FAINT } else { colours::GRID };
        picture.rule((axis.at(*value), top), (axis.at(*value), foot), colour);
    }
}

fn bar(picture: &mut Picture, axis: &Axis, dot: &Dot, (y, thickness): (f64, f64), colour: colours::Colour) {
    let half = thickness / 2.0 - 1.0;
    picture.fill((axis.at(0.0), y - half), (axis.at(dot.value), y + half), colour);
    if has_whisker(dot) {
        let (low, high) = (axis.at(dot.low), axis.at(dot.high));
        picture.rule((low, y), (high, y), colours::INK);
        for x in [low, high] {
            picture.rule((x, y - 3.5), (x, y + 3.5), colours::INK);
        }
    }
}

/// The same rows and bars, in order of the first series.
pub(super) fn longest_first(rows: &[String], series: &[Series]) -> (Vec<String>, Vec<Series>) {
    let mut lengths = vec![f64::MIN; rows.len()];
    for dot in series.iter().take(1).flat_map(|first| &first.dots) {
        lengths[dot.x as usize] = dot.value;
    }
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&one, &other| lengths[other].total_cmp(&lengths[one]));
    let mut places = vec![0.0; rows.len()];
    for (place, &row) in order.iter().enumerate() {
        places[row] = place as f64;
    }
    let moved = |bars: &Series| {
        let dots = bars.dots.iter().map(|dot| Dot { x: places[dot.x as usize], ..*dot }).collect();
        Series { dots, ..bars.clone() }
    };
    (order.iter().map(|&row| rows[row].clone()).collect(), series.iter().map(moved).collect())
}

/// Beside its bars if there is a spot for it, or else above them.
pub(super) fn write_name(picture: &mut Picture, name: &str, beside: Option<Spot>) {
    let font = Font::LABEL;
    if let Some(spot) = beside {
        return picture.label(&font.shortened(name, picture.room()), spot, Align::End, font, colours::INK);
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
pub(super) fn colour(series: usize) -> colours::Colour {
    colours::blend(colours::SERIES[series], colours::PAPER, 0.25)
}

fn key(picture: &mut Picture, (x, y): Spot, series: usize) {
    picture.fill((x - 8.0, y - 6.0), (x + 8.0, y + 6.0), colour(series));
}
