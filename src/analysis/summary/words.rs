//! How figures are put into words, the same way by every command.

use indexmap::IndexSet;

pub(crate) use super::meaning::meaning;
use crate::analysis::chart::Dot;
use crate::run::results::{Estimate, Results};

/// What stands for a figure that had nothing to measure.
const NOTHING: &str = "n/a";
const MAX_DECIMALS: f64 = 6.0;
/// Anything smaller is the noise of floating point.
const NOISE: f64 = 1e-7;
/// A share so near to 0 or to 1 is that, but for the rounding of the solver's sums.
const CERTAIN: f64 = 1e-12;

/// The value, to as many digits as its interval warrants: `41.3%`, `178`.
pub(crate) fn figure(row: &Estimate) -> String {
    row.value.map_or(NOTHING.into(), |value| Digits::of(row).plain(value))
}

/// `41.0% to 41.6%`.
pub(crate) fn interval(row: &Estimate) -> String {
    span(row, Digits::plain)
}

/// The value with its interval, for a sentence: `41.3% (41.0% to 41.6%)`. A figure without doubt stands alone.
pub(crate) fn stated(row: &Estimate) -> String {
    if is_settled(row) { figure(row) } else { format!("{} ({})", figure(row), interval(row)) }
}

/// A difference, with its sign: `+2.1 points` between shares, `-0.35` between other figures.
pub(crate) fn change(difference: &Estimate) -> String {
    let Some(value) = difference.value else { return NOTHING.into() };
    let number = Digits::of(difference).signed(value);
    let unit = if &number[1..] == "1" { " point" } else { " points" };
    number + if difference.share { unit } else { "" }
}

/// One end of a change, to the digits of the difference, so that nothing rises "from 70% to 70%".
pub(crate) fn end_of(row: &Estimate, difference: &Estimate) -> String {
    row.value.map_or(NOTHING.into(), |value| Digits::of(difference).plain(value))
}

/// A difference's interval: `+2.0 to +2.2`.
pub(crate) fn change_interval(difference: &Estimate) -> String {
    span(difference, Digits::signed)
}

/// A chart's value, as [`figure`] would write it.
pub(crate) fn figure_of(dot: &Dot, share: bool) -> String {
    Digits::new(share, dot.value, (dot.high - dot.low) / 2.0).plain(dot.value)
}

/// One precision for all the values of a chart.
#[derive(Clone, Copy)]
pub(crate) struct Precision(Digits);

impl Precision {
    /// That of the vaguest value, but with one decimal if any of them warrants it.
    pub fn of<'a>(dots: impl Iterator<Item = &'a Dot> + Clone, share: bool) -> Self {
        let open = dots.clone().filter(|dot| dot.value != 0.0 && !(share && dot.value == 1.0));
        let each = open.map(|dot| Digits::new(share, dot.value, (dot.high - dot.low) / 2.0));
        let least = each.clone().map(|digits| digits.decimals).min().unwrap_or(0);
        let decimals = if each.clone().any(|digits| digits.decimals > 0) { least.max(1) } else { 0 };
        let is_whole = |dot: &Dot| is_whole(Digits::scaled(share, dot.value));
        Self(Digits {
            share,
            decimals,
            settled: each.clone().all(|digits| digits.settled) && dots.clone().all(is_whole),
        })
    }

    /// Shares to so many decimals, for where room is fixed.
    pub fn percent(decimals: usize) -> Self {
        Self(Digits { share: true, decimals, settled: false })
    }

    pub fn figure(self, value: f64) -> String {
        self.0.plain(value)
    }

    /// A difference, with its sign and without its unit.
    pub fn change(self, value: f64) -> String {
        self.0.signed(value)
    }
}

/// The small print for sampled means that have no bounds.
pub(crate) fn caveat(results: &Results) -> Option<String> {
    let unbounded = results.metrics.iter().filter(|row| row.unbounded);
    let keys: IndexSet<&str> = unbounded.filter_map(|row| row.metric.split('.').next()).collect();
    (!keys.is_empty()).then(|| {
        let names = listed(&Vec::from_iter(keys));
        format!("No bound is known for {names}. The range of an unbounded figure may miss rare, extreme values.")
    })
}

/// Whether the interval is too narrow to show: the figure is exact, or the same in every trial.
pub(crate) fn is_settled(row: &Estimate) -> bool {
    Digits::of(row).settled
}

/// What a kind calls its trials, in the plural.
pub(crate) fn trial_word(kind: &str) -> &'static str {
    match kind {
        "duel" | "tournament" => "duels",
        "battle" => "battles",
        "mercy" => "appeals",
        "test" => "tests",
        "contest" => "contests",
        "progression" => "careers",
        "morituri" => "spectacles",
        "campaign" => "campaigns",
        "card" => "bouts",
        _ => "trials",
    }
}

/// `100,000`.
pub(crate) fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A whole number of two digits and then zeros: `1,300`.
pub(super) fn rounded(number: f64) -> String {
    let unit = libm::pow(10.0, (libm::log10(number).floor() - 1.0).max(0.0));
    count(((number / unit).round() * unit) as u64)
}

/// `a, b and c`.
pub(crate) fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Starts a phrase of ours with a capital. Not for a user's name, which stays as he wrote it.
pub(crate) fn capital(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn span(row: &Estimate, write: fn(&Digits, f64) -> String) -> String {
    let write = |end| write(&Digits::of(row), end);
    match (row.value, row.low, row.high) {
        (None, ..) => NOTHING.into(),
        (_, Some(low), Some(high)) => format!("{} to {}", write(low), write(high)),
        (_, Some(low), None) => format!("{} or more", write(low)),
        (_, None, Some(high)) => format!("{} or less", write(high)),
        (_, None, None) => "unbounded".into(),
    }
}

fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() < NOISE
}

/// How one estimate's numbers are written.
#[derive(Clone, Copy)]
struct Digits {
    share: bool,
    decimals: usize,
    settled: bool,
}

impl Digits {
    fn of(row: &Estimate) -> Self {
        Self::new(row.share, row.value.unwrap_or(0.0), row.half_width().unwrap_or(0.0))
    }

    fn new(share: bool, value: f64, half_width: f64) -> Self {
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

    fn scaled(share: bool, value: f64) -> f64 {
        if share { 100.0 * value } else { value }
    }

    fn unsigned(&self, value: f64) -> String {
        let size = Self::scaled(self.share, value).abs();
        let at_an_end = size < NOISE || self.share && size > 100.0 - NOISE;
        let decimals = if is_whole(size) && (self.settled || at_an_end) { 0 } else { self.decimals };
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

    fn signed(&self, value: f64) -> String {
        self.with_sign(value, "+")
    }

    /// A share that is neither impossible nor certain takes the further digits that keep it from looking so.
    fn plain(&self, value: f64) -> String {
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
