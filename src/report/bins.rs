//! A distribution gathered into as many bars as there is room for.

use crate::answer::chart::Dot;

/// The bars of a histogram, few enough to draw.
pub(super) struct Bins {
    pub bins: Vec<Bin>,
    /// The distance on the axis from the middle of one bin to the middle of the next.
    pub stretch: f64,
    /// How many neighbouring possible values one bar covers; 1 if none were merged.
    pub each: u64,
}

/// One bar of a histogram: its `middle` on the axis, and its height (`value`).
pub(super) struct Bin {
    pub middle: f64,
    /// The least and the greatest value that it holds.
    pub holds: (f64, f64),
    pub value: f64,
}

impl Bins {
    /// If the values are more than `most`, tails too thin to see go into the first bin and the last.
    pub fn of(dots: &[Dot], most: usize) -> Self {
        let seen = if dots.len() <= most { dots } else { without_thin_tails(dots) };
        let (first, last) = (seen.first().map_or(0.0, |dot| dot.x), seen.last().map_or(0.0, |dot| dot.x));
        // Values such as 10, 20, 30 must fall evenly into bins.
        let gaps = seen.windows(2).map(|pair| pair[1].x - pair[0].x);
        let gap = gaps.filter(|gap| *gap > 0.0).reduce(f64::min).unwrap_or(1.0);
        let each = if seen.len() <= most { 1.0 } else { (((last - first) / gap + 1.0) / most as f64).ceil() };
        let stretch = each * gap;
        let start = |dot: &Dot| {
            let x = dot.x.clamp(first, last);
            if each == 1.0 { x } else { first + ((x - first) / stretch).floor() * stretch }
        };
        let bin = |dots: &[Dot]| Bin {
            middle: start(&dots[0]) + (stretch - gap) / 2.0,
            holds: (dots[0].x, dots[dots.len() - 1].x),
            value: dots.iter().map(|dot| dot.value).sum(),
        };
        Self {
            bins: dots.chunk_by(|one, next| start(one) == start(next)).map(bin).collect(),
            stretch,
            each: each as u64,
        }
    }
}

fn without_thin_tails(dots: &[Dot]) -> &[Dot] {
    let tallest = dots.iter().map(|dot| dot.value).fold(0.0, f64::max);
    let shows = |dot: &Dot| dot.value >= tallest / 1000.0;
    dots.iter().position(shows).zip(dots.iter().rposition(shows)).map_or(dots, |(first, last)| &dots[first..=last])
}
