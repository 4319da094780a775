//! Charts as SVG and PNG. Each is laid out once as a [`Picture`], with every word measured so that none is clipped or
//! lies on another, and plotters then paints that in either format.

mod axis;
mod bars;
mod colours;
mod font;
mod heat;
mod histogram;
mod lines;
mod paint;
mod picture;
#[cfg(test)]
pub(super) mod tests;

use crate::answer::results::Called;
use axis::{Axis, AxisUnit};
use font::Font;
pub(super) use picture::Picture;

use super::outline;
use crate::answer::Answer;
use crate::answer::chart::{Chart, Guide, Plot};

/// The width of a chart for a desk or for paper, and for a phone, in CSS pixels.
pub(super) const WIDE: f64 = 720.0;
pub(super) const NARROW: f64 = 360.0;

/// One of the charts of `answer`. Its small print says how the figures were reached, as it may travel without its page.
pub(super) fn draw(chart: &Chart, answer: &Answer, width: f64) -> Picture {
    let mut picture = Picture::new(width, if outline::is_sampled(answer) { "95% intervals" } else { "bounds" });
    picture.paragraph(&chart.title, Font::TITLE, colours::INK);
    picture.skip(8.0);
    let unit = if chart.share { AxisUnit::Percent } else { AxisUnit::Plain };
    let measure = &chart.measure;
    match &labelled(&chart.plot, &answer.results.called, picture.room()) {
        // Names that have no room side by side are set one below another.
        Plot::Lines { along, ticks, series, .. } if !Axis::has_room_for(ticks, &picture) => {
            picture.paragraph(along, Font::LABEL, colours::FAINT);
            picture.skip(4.0);
            let (rows, series) = bars::longest_first(ticks, series);
            bars::Bars { measure, unit, rows: &rows, guide: &Guide::None }.draw(&mut picture, &series);
        }
        Plot::Lines { along, ticks, stepped, series } => {
            lines::Lines { measure, unit, along, ticks, stepped: *stepped }.draw(&mut picture, series);
        }
        Plot::Bars { rows, series, guide } => {
            bars::Bars { measure, unit, rows, guide }.draw(&mut picture, series);
        }
        Plot::Effects { rows, series } => {
            let unit = if chart.share { AxisUnit::Points } else { AxisUnit::Change };
            bars::Bars { measure, unit, rows, guide: &Guide::None }.draw(&mut picture, series);
        }
        Plot::Histogram { along, series } => histogram::draw(&mut picture, measure, unit, along, &series.dots),
        Plot::Heat { down, along, rows, columns, cells, centre } => {
            heat::Heat { measure, unit, down, along, rows, columns, centre: *centre }.draw(&mut picture, cells);
        }
    }
    picture.close(outline::origin(answer).as_deref());
    picture
}

/// With each variant in its own words, and with names that stay apart when they are shortened.
fn labelled(plot: &Plot, called: &Called, room: f64) -> Plot {
    let mut plot = plot.clone();
    if let Plot::Effects { rows, .. } = &mut plot {
        rows.iter_mut().for_each(|row| *row = called.or_name(row).to_owned());
    }
    if let Plot::Bars { rows, .. } | Plot::Effects { rows, .. } = &mut plot {
        *rows = Font::LABEL.told_apart(rows, room);
    }
    if let Plot::Lines { series, .. } | Plot::Bars { series, .. } = &mut plot {
        for series in series {
            let Some((variant, words)) = called.0.iter().find(|(variant, _)| series.is_of(variant)) else { continue };
            let owner = series.name.strip_suffix(&format!(" ({variant})"));
            series.name = owner.map_or_else(|| words.clone(), |owner| format!("{owner} ({words})"));
        }
    }
    plot
}
