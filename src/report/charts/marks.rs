//! Labels on the points of a line chart that its title speaks of.

use super::axis::PlotArea;
use super::colours;
use super::font::Font;
use super::picture::{Align, Picture, Spot};
use crate::answer::chart::{Dot, Series};

const FONT: Font = Font { bold: true, ..Font::LABEL };
/// From a marked point to its label.
const CLEAR: f64 = 7.0;

/// The part of a picture that a label takes.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    from: Spot,
    to: Spot,
}

impl Patch {
    /// For a label that starts at a spot.
    pub fn of((x, y): Spot, width: f64, font: Font) -> Self {
        Self { from: (x, y - font.size / 2.0), to: (x + width, y + font.size / 2.0) }
    }

    pub fn meets(self, other: Self) -> bool {
        self.from.0 <= other.to.0 && other.from.0 <= self.to.0 && self.from.1 <= other.to.1 && other.from.1 <= self.to.1
    }

    /// How much of the lines runs through it, by a few samples of each stretch.
    fn crossings(self, paths: &[Vec<Spot>]) -> usize {
        let samples = paths.iter().flat_map(|path| path.windows(2)).flat_map(|ends| {
            let [(x, y), (next_x, next_y)] = [ends[0], ends[1]];
            (0..32).map(|step| f64::from(step) / 32.0).map(move |way| (x + (next_x - x) * way, y + (next_y - y) * way))
        });
        samples.filter(|&spot| self.meets(Self { from: spot, to: spot })).count()
    }
}

/// Rings and labels the points, each label where it crosses the `paths` least. Gives the room that the labels take.
pub(super) fn draw(
    picture: &mut Picture,
    frame: &PlotArea,
    measure: &str,
    series: &[Series],
    stepped: bool,
    paths: &[Vec<Spot>],
) -> Vec<Patch> {
    let gap = widest_gap(series);
    if let Some([one, other]) = gap.map(|ends| ends.map(|(_, dot)| frame.spot(dot.x, dot.value))) {
        picture.rule(one, other, colours::INK);
        picture.notes.push("The rings mark where the change makes the widest gap.".into());
    }
    let ((left, _), (foot, top)) = (frame.across.ends, frame.up.ends);
    let mut taken: Vec<Patch> = Vec::new();
    for (which, dot) in gap.map_or_else(|| told(series, stepped), Vec::from) {
        let (x, y) = frame.spot(dot.x, dot.value);
        picture.ring((x, y));
        picture.marker((x, y), which);
        let mut label = dot.figure(picture.unit.is_share()).to_string();
        if stepped && series.len() == 1 {
            label = format!("{label} {}", measure.to_lowercase());
        }
        let (width, lift) = (FONT.width(&label), CLEAR + FONT.size / 2.0);
        let starts = [y - lift, y + lift].into_iter().flat_map(|y| [(x + CLEAR, y), (x - CLEAR - width, y)]);
        let fits = |patch: &Patch| {
            let is_inside = patch.from.0 > left && patch.to.0 <= picture.right();
            is_inside && patch.from.1 >= top - 12.0 && patch.to.1 < foot && !taken.iter().any(|it| it.meets(*patch))
        };
        let best = starts.map(|start| Patch::of(start, width, FONT)).filter(fits).min_by_key(|it| it.crossings(paths));
        if let Some(patch @ Patch { from, to }) = best {
            picture.label(&label, (from.0, from.1.midpoint(to.1)), Align::Start, FONT, colours::INK);
            taken.push(patch);
        }
    }
    taken
}

/// Where the chart's maker has marked the lines. A title that reads no one place tells how far the first line runs.
fn told(series: &[Series], stepped: bool) -> Vec<(usize, Dot)> {
    let marked = |(which, line): (usize, &Series)| Some((which, at(line, line.mark?)?));
    let mut marks: Vec<_> = series.iter().enumerate().filter_map(marked).collect();
    if marks.is_empty() && !stepped {
        let dots = || series.iter().take(1).flat_map(|line| &line.dots);
        let by_value = |one: &&Dot, other: &&Dot| one.value.total_cmp(&other.value);
        marks.extend([dots().min_by(by_value), dots().max_by(by_value)].into_iter().flatten().map(|dot| (0, *dot)));
    }
    marks
}

/// The ends of the widest gap between one owner's lines under two variants, each with the index of its line.
fn widest_gap(series: &[Series]) -> Option<[(usize, Dot); 2]> {
    let mut gaps = Vec::new();
    for (second, changed) in series.iter().enumerate().filter(|(_, line)| line.variant.is_some()) {
        let Some(first) = series[..second].iter().position(|line| line.owner == changed.owner) else { continue };
        gaps.extend(changed.dots.iter().filter_map(|dot| Some([(first, at(&series[first], dot.x)?), (second, *dot)])));
    }
    let width = |[(_, one), (_, other)]: &[(usize, Dot); 2]| (one.value - other.value).abs();
    gaps.into_iter().rev().max_by(|one, other| width(one).total_cmp(&width(other)))
}

/// Where a line stands at `x`, if it goes so far.
fn at(line: &Series, x: f64) -> Option<Dot> {
    let before = line.dots[..line.dots.partition_point(|dot| dot.x <= x)].last()?;
    (x <= line.dots.last()?.x).then_some(Dot { x, ..*before })
}
