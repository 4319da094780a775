//! Upright bars over whole numbers.

use super::axis::{Axis, PlotArea, extent};
use super::colours;
use super::picture::Picture;
use super::unit::AxisUnit;
use crate::answer::chart::Dot;
use crate::report::bins::Bins;
use crate::words;

const MAX_BARS: usize = 80;

pub(super) fn draw(picture: &mut Picture, measure: &str, along: &str, dots: &[Dot]) {
    let Bins { bins, stretch, each } = Bins::of(dots, MAX_BARS);
    let (first, last) = extent(bins.iter().map(|bin| bin.middle));
    let heights = extent(bins.iter().map(|bin| bin.value).chain([0.0]));
    let across = |ends, picture: &Picture| {
        Axis::tight((first - stretch * 0.6, last + stretch * 0.6), AxisUnit::Whole, ends, picture)
    };
    let frame = PlotArea::draw(picture, (measure, along), heights, across);
    for bin in &bins {
        let half = stretch * 0.44;
        picture.fill(frame.spot(bin.middle - half, 0.0), frame.spot(bin.middle + half, bin.value), colours::SERIES[0]);
    }
    if each > 1 {
        picture.notes.push(format!("Each bar gathers {} values.", words::count(each)));
    }
    if dots.first().is_some_and(|dot| dot.x < first - stretch) || dots.last().is_some_and(|dot| dot.x > last + stretch)
    {
        picture.notes.push("The bars at the ends take in the rare values beyond them.".into());
    }
}
