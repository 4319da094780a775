//! House rules under the headings keep, in doubt and drop, with a bar for how soon a table would miss each.

use super::axis::Axis;
use super::font::Font;
use super::picture::{MARGIN, Picture};
use super::{bars, colours};
use crate::answer::chart::{Advice, Plot};
use crate::words;

const HEADING: Font = Font { bold: true, ..Font::LABEL };
const THICKNESS: f64 = 20.0;

pub(super) fn draw(picture: &mut Picture, measure: &str, plot: &Plot) {
    let Plot::Verdicts { rows, verdicts, series, never } = plot else { return };
    // A bar grows by one step for each tenth of the trials, so the rule that is missed soonest has the longest.
    let steps = libm::log10(*never).round();
    let tick = |step: f64| (step, words::count(libm::pow(10.0, steps - step).round() as u64));
    let ticks = (0..=steps as u32).map(f64::from).map(tick).collect();
    let axis = Axis { low: 0.0, high: steps, ticks, ends: (2.0 * MARGIN + 4.0, picture.right() - MARGIN) };
    let mut last = None;
    for (row, (name, (advice, reason))) in rows.iter().zip(verdicts).enumerate() {
        if last.replace(advice) != Some(advice) {
            head(picture, *advice);
        }
        bars::write_name(picture, name, None);
        picture.paragraph(reason, Font::SMALL, colours::FAINT);
        if let Some(dot) = series.dots.iter().find(|dot| dot.x == row as f64) {
            let (top, end) = (picture.height, axis.at(steps - libm::log10(dot.value)));
            bars::grid(picture, &axis, THICKNESS, None);
            picture.fill((axis.at(0.0), top + 2.0), (end + 1.0, top + THICKNESS - 2.0), bars::colour(0));
            picture.skip(THICKNESS);
            if series.dots.last().is_some_and(|last| last.x == dot.x) {
                axis.draw(picture, measure);
                picture.notes.push("The longer the bar, the sooner players would miss the rule.".into());
            }
        }
    }
}

fn head(picture: &mut Picture, advice: Advice) {
    let (heading, colour) = match advice {
        Advice::Keep => ("Keep", colours::SERIES[0]),
        Advice::InDoubt => ("In doubt", colours::SERIES[6]),
        Advice::Drop => ("Safe to drop", colours::SERIES[1]),
    };
    picture.skip(10.0);
    let (top, ground) = (picture.height, colours::blend(colour, colours::PAPER, 0.75));
    picture.fill((0.0, top - 3.0), (picture.width, top + HEADING.leading() + 3.0), ground);
    picture.paragraph(heading, HEADING, colours::INK);
    picture.skip(4.0);
}
