//! Colours that colour-blind readers can tell apart.

use plotters::style::RGBAColor;

/// With its opacity.
pub(super) type Colour = RGBAColor;

pub(super) const PAPER: Colour = RGBAColor(255, 255, 255, 1.0);
pub(super) const INK: Colour = RGBAColor(26, 26, 26, 1.0);
/// For figures on a coloured ground, where `INK` is too weak in a page's dark mode.
pub(super) const BLACK: Colour = RGBAColor(0, 0, 0, 1.0);
pub(super) const FAINT: Colour = RGBAColor(90, 90, 90, 1.0);
pub(super) const SHADE: Colour = RGBAColor(200, 200, 200, 1.0);
pub(super) const GRID: Colour = RGBAColor(224, 224, 224, 1.0);

/// Okabe and Ito's palette, without its yellow, which is lost on white.
pub(super) const SERIES: [Colour; 7] = [
    RGBAColor(0, 114, 178, 1.0),
    RGBAColor(230, 159, 0, 1.0),
    RGBAColor(0, 158, 115, 1.0),
    RGBAColor(204, 121, 167, 1.0),
    RGBAColor(86, 180, 233, 1.0),
    RGBAColor(213, 94, 0, 1.0),
    RGBAColor(70, 70, 70, 1.0),
];

/// The colour that lies a share of the way from one to another.
pub(super) fn blend(from: Colour, to: Colour, way: f64) -> Colour {
    let mix = |from: u8, to: u8| (f64::from(from) * (1.0 - way) + f64::from(to) * way).round() as u8;
    RGBAColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2), 1.0)
}

/// A cell's colour, for a `level` from 0 to 1: from pale to blue, or if `parted` from orange through pale to blue.
/// All are light enough for `BLACK`: a page's dark mode narrows the contrast, so that no ink reads on a middle tone.
pub(super) fn heat(level: f64, parted: bool) -> Colour {
    const STOPS: [Colour; 3] =
        [RGBAColor(242, 156, 60, 1.0), RGBAColor(247, 247, 247, 1.0), RGBAColor(100, 172, 235, 1.0)];
    let stops = if parted { &STOPS } else { &STOPS[1..] };
    let along = level.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (along as usize).min(stops.len() - 2);
    blend(stops[below], stops[below + 1], along - below as f64)
}
