//! Charts as SVG, with every word measured so that none is clipped or lies on another. A PNG is made from the SVG.

mod axis;
mod bars;
mod colours;
mod differing;
mod font;
mod heat;
mod histogram;
mod lines;
mod marks;
mod picture;
#[cfg(feature = "cli")]
mod png;
#[cfg(test)]
pub(super) mod tests;
mod unit;
mod verdicts;

use axis::Axis;
use font::Font;
use picture::Picture;
pub(super) use picture::{NARROW, WIDE};
#[cfg(feature = "cli")]
pub(super) use png::png;
use unit::AxisUnit;

use super::outline;
use super::plain_names::PlainNames;
use super::private::PrivateFolders;
use crate::answer::Answer;
use crate::answer::chart::{Chart, Guide, Plot, Series};
use crate::answer::results::VariantLabels;

/// One of the charts of `answer`. Its small print says how the figures were reached, as it may travel without its page.
pub(super) fn svg(chart: &Chart, answer: &Answer, private: &PrivateFolders, width: f64) -> String {
    let names = PlainNames::of(answer, private);
    let chart = &names.chart(chart);
    let unit = match (&chart.plot, chart.share) {
        (Plot::Effects { .. }, true) => AxisUnit::Points,
        (Plot::Effects { .. }, false) => AxisUnit::Change,
        (_, true) => AxisUnit::Percent,
        (_, false) => AxisUnit::Plain,
    };
    Picture::svg(width, unit, |picture| {
        picture.paragraph(&private.removed_from(&chart.title), Font::TITLE, colours::INK);
        picture.skip(8.0);
        let mut plot = labelled(&chart.plot, &names.variants, private, picture.room());
        picture.notes.extend(differing::keep(&mut plot));
        draw(picture, &chart.measure, &plot);
        picture.notes.extend(outline::beneath_a_chart(answer));
    })
}

fn draw(picture: &mut Picture, measure: &str, plot: &Plot) {
    match plot {
        // Names that have no room side by side are set one below another.
        Plot::Lines { along, ticks, series, .. } if !Axis::has_room_for(ticks, picture) => {
            picture.paragraph(along, Font::LABEL, colours::FAINT);
            picture.skip(4.0);
            let (rows, series) = bars::longest_first(ticks, series);
            bars::draw(picture, measure, &rows, &series, &Guide::None);
        }
        Plot::Lines { along, ticks, stepped, series } => {
            lines::draw(picture, (measure, along), ticks, *stepped, series)
        }
        Plot::Bars { rows, series, guide } => bars::draw(picture, measure, rows, series, guide),
        Plot::Effects { rows, series } => bars::draw(picture, measure, rows, series, &Guide::None),
        Plot::Verdicts { .. } => verdicts::draw(picture, measure, plot),
        Plot::Histogram { along, series } => histogram::draw(picture, measure, along, &series.dots),
        Plot::Heat { .. } => heat::draw(picture, measure, plot),
    }
}

/// With each variant in its own words, without private folders, and with names that stay apart when they are shortened.
fn labelled(plot: &Plot, called: &VariantLabels, private: &PrivateFolders, room: f64) -> Plot {
    let mut plot = plot.clone();
    if let Plot::Effects { rows, .. } = &mut plot {
        for row in rows.iter_mut() {
            *row = called.or_name(row).to_owned();
        }
    }
    if let Plot::Lines { series, .. } | Plot::Bars { series, .. } = &mut plot {
        for series in series {
            if let Some(variant) = &series.variant {
                series.name = Series::label(called.or_name(variant), series.owner.as_deref());
            }
        }
    }
    for name in plot.names_mut() {
        *name = private.removed_from(name);
    }
    if let Plot::Bars { rows, .. } | Plot::Effects { rows, .. } = &mut plot {
        *rows = Font::LABEL.told_apart(rows, room);
    }
    plot
}
