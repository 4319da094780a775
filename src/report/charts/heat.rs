//! Heat maps: a tournament's pairings, and sweeps of two keys.

use super::axis::{Axis, extent, spaced};
use super::colours;
use super::font::Font;
use super::picture::{Align, MARGIN, NARROW, Picture};
use super::unit::AxisUnit;
use crate::answer::chart::{ChartDigits, Dot, HeatCells, Plot};

const MAX_EACH_WAY: usize = 64;
const FONT: Font = Font::SMALL;
const GAP: f64 = 6.0;

/// Writes a cell's figure.
type FigureWriter = Box<dyn Fn(&Dot) -> String>;

pub(super) fn draw(picture: &mut Picture, measure: &str, plot: &Plot) {
    let Plot::Heat { span, down, along, rows: all_rows, columns: all_columns, cells, centre } = plot else { return };
    let (rows, columns) = (spaced(all_rows.len(), MAX_EACH_WAY), spaced(all_columns.len(), MAX_EACH_WAY));
    let names = |all: &[String], shown: &[usize], room: f64| -> Vec<String> {
        let shown: Vec<_> = shown.iter().map(|&at| &all[at]).collect();
        FONT.told_apart(&shown, room).iter().map(|name| FONT.shortened(name, room)).collect()
    };
    let row_names = names(all_rows, &rows, picture.room() * 0.33);
    let column_names = names(all_columns, &columns, 130.0);
    let left = MARGIN + FONT.widest(&row_names) + GAP;
    let room = picture.right() - left;
    let width_of = |abreast: usize| (room / abreast.max(1) as f64).min(110.0);
    // On a phone, columns too narrow for their figures are set in panels, one below another.
    let (unit, is_phone) = (picture.unit, picture.width <= NARROW);
    let fits = |abreast: &usize| !is_phone || figures(cells, unit, width_of(*abreast) - 3.0).is_some();
    let abreast = (1..=columns.len()).map(|panels| columns.len().div_ceil(panels)).find(fits).unwrap_or(1);
    let width = width_of(abreast);
    let height = if rows.len() > 32 && !is_phone { 10.0 } else { width.clamp(FONT.leading(), 26.0) };
    picture.paragraph(&format!("Rows: {down}. Columns: {along}."), Font::LABEL, colours::FAINT);

    let dots = || cells.iter().flatten().flatten();
    let scale = scale(picture, span.unwrap_or_else(|| extent(dots().map(|dot| dot.value))), *centre);
    let colour = |value: f64| colours::heat((value - scale.low) / (scale.high - scale.low), centre.is_some());
    let figure = figures(cells, unit, width - 3.0).filter(|_| height >= FONT.leading());
    let framed = if span.is_some() { Vec::new() } else { extremes(cells, (&rows, &columns), centre.is_some()) };
    for (columns, column_names) in columns.chunks(abreast).zip(column_names.chunks(abreast)) {
        head_columns(picture, column_names, left, width);
        for (place, (&row, name)) in rows.iter().zip(&row_names).enumerate() {
            let (top, middle) = (picture.height, picture.height + height / 2.0);
            if place % every(height) == 0 {
                picture.label(name, (left - GAP, middle), Align::End, FONT, colours::INK);
            }
            for (place, &column) in columns.iter().enumerate() {
                let Some(dot) = &cells[row][column] else { continue };
                let (x, colour) = (left + place as f64 * width, colour(dot.value));
                picture.fill((x, top), (x + width - 1.0, top + height - 1.0), colour);
                if framed.contains(&(row, column)) {
                    let (right, foot) = (x + width - 1.5, top + height - 1.5);
                    picture.line(&[(x, top), (right, top), (right, foot), (x, foot), (x, top)], colours::BLACK, 1.5);
                }
                if let Some(figure) = &figure {
                    let spot = (x + width / 2.0 - 0.5, middle - 0.5);
                    picture.label(&figure(dot), spot, Align::Middle, FONT, colours::BLACK);
                }
            }
            picture.skip(height);
        }
    }
    key(picture, &scale, measure, colour);

    picture.notes.extend(match framed.len() {
        0 => None,
        1 => Some("The highest figure is framed.".into()),
        _ => Some("The highest and the lowest figure are framed.".into()),
    });
    if rows.len() * columns.len() < all_rows.len() * all_columns.len() {
        picture.notes.push(format!("At most {MAX_EACH_WAY} rows and columns are shown, evenly spaced."));
    }
    let (_, widest) = extent(dots().flat_map(|dot| [dot.high - dot.value, dot.value - dot.low]));
    picture.notes.extend(doubt(picture, widest));
}

/// The row and column of the highest figure shown, and of the lowest unless it only `mirrors` that. None if all are even.
fn extremes(cells: &HeatCells, (rows, columns): (&[usize], &[usize]), mirrors: bool) -> Vec<(usize, usize)> {
    let places = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
    let mut values: Vec<_> = places.filter_map(|at| Some((cells[at.0][at.1]?.value, at))).collect();
    values.sort_by(|one, other| other.0.total_cmp(&one.0));
    match values[..] {
        [high, .., low] if high.0 > low.0 => [high.1].into_iter().chain((!mirrors).then_some(low.1)).collect(),
        _ => Vec::new(),
    }
}

fn scale(picture: &Picture, (low, high): (f64, f64), centre: Option<f64>) -> Axis {
    let reach = |centre: f64| (high - centre).max(centre - low).max(0.01);
    let extent = centre.map_or((low, high), |centre| (centre - reach(centre), centre + reach(centre)));
    Axis::level(extent, picture.unit, (picture.width / 2.0 - 150.0, picture.width / 2.0 + 150.0), picture)
}

fn key(picture: &mut Picture, scale: &Axis, measure: &str, colour: impl Fn(f64) -> colours::Colour) {
    const SHADES: u32 = 30;
    picture.skip(14.0);
    let value = |shade: f64| scale.low + (scale.high - scale.low) * shade / f64::from(SHADES);
    for shade in (0..SHADES).map(f64::from) {
        let (from, to) = (scale.at(value(shade)), scale.at(value(shade + 1.0)));
        picture.fill((from, picture.height), (to, picture.height + 12.0), colour(value(shade + 0.5)));
    }
    picture.skip(12.0);
    scale.draw(picture, measure);
}

/// The fullest way to write the figures that fits a cell, if any does.
fn figures(cells: &HeatCells, unit: AxisUnit, room: f64) -> Option<FigureWriter> {
    let dots = || cells.iter().flatten().flatten();
    let precision = ChartDigits::of(dots(), unit.is_share());
    let ways: [FigureWriter; 2] = [Box::new(move |dot| unit.figure(dot, precision)), Box::new(bare)];
    let mut ways = ways.into_iter().take(if unit == AxisUnit::Percent { 2 } else { 1 });
    ways.find(|way| dots().all(|dot| FONT.width(&way(dot)) <= room))
}

/// A cell has no room for its interval, so the widest speaks for all.
fn doubt(picture: &Picture, widest: f64) -> Option<String> {
    let (widest, unit) = if picture.unit.is_share() { (100.0 * widest, " points") } else { (widest, "") };
    (widest > 1e-4).then(|| {
        let decimals = (1.0 - libm::log10(widest).floor()).max(0.0) as usize;
        format!("The margin of error is at most {widest:.decimals$}{unit} either way.")
    })
}

/// A share as a whole number of percent, without the sign.
fn bare(dot: &Dot) -> String {
    match 100.0 * dot.value {
        1e-10..=0.5 => "<1".into(),
        99.5..99.999_999_999_9 => ">99".into(),
        percent => format!("{percent:.0}"),
    }
}

/// Where rows or columns are thinner than a line of text, only every so many are named.
fn every(thickness: f64) -> usize {
    (FONT.size * 0.9 / thickness).ceil() as usize
}

/// Names stand upright if they are wider than their columns.
fn head_columns(picture: &mut Picture, names: &[String], left: f64, width: f64) {
    let widest = FONT.widest(names);
    let (align, every, height, lift) = match widest + GAP <= width {
        true => (Align::Middle, 1, FONT.leading(), FONT.leading() / 2.0),
        false => (Align::Foot, every(width), widest, 0.0),
    };
    picture.skip(height + 4.0);
    for (place, name) in names.iter().enumerate().step_by(every) {
        picture.label(name, (left + (place as f64 + 0.5) * width, picture.height - lift), align, FONT, colours::INK);
    }
    picture.skip(4.0);
}
