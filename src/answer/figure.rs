//! A number with as many digits as its interval warrants.

use std::fmt;

use crate::words::count;

/// What stands for a figure that had nothing to measure.
const NOTHING: &str = "n/a";
const MAX_DECIMALS: f64 = 6.0;
/// Anything smaller is the noise of floating point.
const NOISE: f64 = 1e-7;
/// A share so near to 0 or to 1 is that, but for the rounding of the solver's sums.
const CERTAIN: f64 = 1e-12;

/// A number, and how it is to be written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Figure {
    /// None if there was nothing to measure.
    pub(super) value: Option<f64>,
    pub(super) digits: Digits,
    pub(super) notation: Notation,
}

/// A figure's interval, written as `40.1% to 42.5%` in the style `of` that figure. An open end is `None`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FigureRange {
    pub(super) of: Figure,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
}

/// Whether a figure is written with a sign and with a unit.
#[derive(Debug, Clone, Copy)]
pub(super) enum Notation {
    /// `41.3%`
    Plain,
    /// `+2.1`
    Signed,
    /// `+2.1 points`
    Change,
    /// `2.1 points`
    Size,
}

impl Figure {
    /// Whether it is written as so many points of a share.
    pub fn is_in_points(&self) -> bool {
        self.digits.share && matches!(self.notation, Notation::Change | Notation::Size)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(value) = self.value else { return f.write_str(NOTHING) };
        let size = self.digits.unsigned(value);
        let unit = match self.digits.share {
            true if size == "1" => " point",
            true => " points",
            false => "",
        };
        match self.notation {
            Notation::Plain => f.write_str(&self.digits.plain(value)),
            Notation::Signed => f.write_str(&self.digits.signed(value)),
            Notation::Change => write!(f, "{}{unit}", self.digits.signed(value)),
            Notation::Size => write!(f, "{size}{unit}"),
        }
    }
}

impl fmt::Display for FigureRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|end| end.map(|_| Figure { value: end, ..self.of }));
        match (self.of.value, low, high) {
            (None, ..) => f.write_str(NOTHING),
            (_, Some(low), Some(high)) => write!(f, "{low} to {high}"),
            (_, Some(low), None) => write!(f, "{low} or more"),
            (_, None, Some(high)) => write!(f, "{high} or less"),
            (_, None, None) => f.write_str("unbounded"),
        }
    }
}

pub(super) fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() < NOISE
}

/// How one estimate's numbers are written: as percentages if it is a `share`, and to how many decimals.
#[derive(Debug, Clone, Copy)]
pub(super) struct Digits {
    pub share: bool,
    pub decimals: usize,
    /// Whether the interval is too narrow to show.
    pub settled: bool,
}

impl Digits {
    pub fn new(share: bool, value: f64, half_width: f64) -> Self {
        let size = Self::scaled(share, value).abs();
        let doubt = Self::scaled(share, half_width);
        // A chance close to never or to always is told by how close it is.
        let margin = if share { size.min((100.0 - size).abs()) } else { size };
        let settled = doubt < NOISE || doubt < 0.0005 * margin.min(1.0);
        let decimals = match settled {
            true if margin > 0.0 => (1.0 - libm::log10(margin).floor()).max(2.0),
            true => 0.0,
            false if doubt < 2.0 => (-libm::log10(doubt)).ceil().max(1.0),
            false => 0.0,
        };
        Self { share, decimals: decimals.min(MAX_DECIMALS) as usize, settled }
    }

    pub fn scaled(share: bool, value: f64) -> f64 {
        if share { 100.0 * value } else { value }
    }

    fn unsigned(&self, value: f64) -> String {
        let size = Self::scaled(self.share, value).abs();
        let at_an_end = size < NOISE || self.share && size > 100.0 - NOISE;
        // A mean that is the same in nearly every trial is `10`, and not `10.0000`.
        let has_many_zeros = !self.share && self.decimals > 1;
        let decimals = if is_whole(size) && (self.settled || at_an_end || has_many_zeros) { 0 } else { self.decimals };
        let text = format!("{size:.decimals$}");
        let (units, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        format!("{}{fraction}", units.parse().map_or(units.into(), count))
    }

    fn with_sign(&self, value: f64, plus: &str) -> String {
        let digits = self.unsigned(value);
        let is_zero = digits.chars().all(|digit| matches!(digit, '0' | '.'));
        match is_zero {
            true => digits,
            false if value < 0.0 => format!("-{digits}"),
            false => format!("{plus}{digits}"),
        }
    }

    pub fn signed(&self, value: f64) -> String {
        self.with_sign(value, "+")
    }

    /// A share that is neither impossible nor certain takes the further digits that keep it from looking so.
    pub fn plain(&self, value: f64) -> String {
        let margin = value.min(1.0 - value);
        if !self.share || margin < CERTAIN {
            return self.with_sign(value, "") + if self.share { "%" } else { "" };
        }
        let shows = |decimals: &usize| 100.0 * margin > 0.501 * libm::pow(0.1, *decimals as f64);
        match (self.decimals..=MAX_DECIMALS as usize).find(shows) {
            Some(decimals) => Self { decimals, ..*self }.with_sign(value, "") + "%",
            None if value < 0.5 => "<0.000001%".into(),
            None => ">99.999999%".into(),
        }
    }
}
