//! Exact chances, as figures and in words.

use crate::answer::results::VariantLabels;
use crate::answer::results::{BASE, Estimate, Method, Results};
use crate::answer::{Column, TextTable, Wording, text};
use crate::stats::metric_key::MetricKey;
use crate::words;

/// Beyond this a float cannot tell one fraction from the next, and nobody can picture one.
const LARGEST_DENOMINATOR: f64 = 100_000.0;
const ROUNDING: f64 = 1e-14;
/// A chance below this rounds to 0.00%.
const RARE: f64 = 0.00005;
const LONGEST_ODDS: f64 = 1e12;

/// The results of a question that has no variants.
pub(super) fn results(kind: &str, wording: Wording, metrics: Vec<Estimate>) -> Results {
    Results {
        called: VariantLabels::default(),
        notes: Vec::new(),
        kind: kind.to_owned(),
        title: None,
        method: Method::Exact,
        seed: 1,
        trials: 0,
        metrics,
        differences: Vec::new(),
        curves: Vec::new(),
        variants: vec![BASE.to_owned()],
        wording,
    }
}

/// A figure about which there is no doubt.
pub(super) fn figure(key: MetricKey, value: f64) -> Estimate {
    let value = Some(value);
    Estimate {
        variant: BASE.to_owned(),
        metric: key.to_string(),
        key,
        value,
        low: value,
        high: value,
        n: None,
        share: false,
        deviation: 0.0,
        unbounded: false,
    }
}

/// Sums of floats drift in their last digits, so a plain fraction is worked out afresh.
pub(super) fn share(key: MetricKey, chance: f64) -> Estimate {
    let chance = fraction(chance).filter(|&(_, of)| of > 1).map_or(chance, |(ways, of)| ways as f64 / of as f64);
    Estimate { share: true, ..figure(key, chance.min(1.0)) }
}

/// The share of some outcomes that pass a test. It is 0 or 1 only if none do or all do.
pub(super) fn chance_of<T>(outcomes: &[(T, f64)], holds: impl Fn(&T) -> bool) -> f64 {
    let total = |wanted| outcomes.iter().filter(|it| holds(&it.0) == wanted).map(|it| it.1).reduce(|a, b| a + b);
    match (total(true), total(false)) {
        (None, _) => 0.0,
        (_, None) => 1.0,
        (Some(yes), Some(no)) => open(yes / (yes + no)),
    }
}

/// The chance of something that is neither impossible nor certain, though a float may have rounded it to either.
pub(super) fn open(chance: f64) -> f64 {
    chance.clamp(f64::MIN_POSITIVE, 1.0_f64.next_down())
}

/// `16.67%`. What is neither impossible nor certain never looks it.
pub(super) fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".into(),
        ..RARE => "<0.01%".into(),
        ..0.99995 => share(MetricKey::default(), chance).figure().to_string(),
        ..1.0 => ">99.99%".into(),
        _ => "100%".into(),
    }
}

/// The numerator and denominator of a chance, in lowest terms, if they are small. By continued fractions.
pub(super) fn fraction(chance: f64) -> Option<(u64, u64)> {
    let (mut rest, mut last, mut best) = (chance, (0.0, 1.0), (1.0, 0.0));
    loop {
        let whole = rest.floor();
        (last, best) = (best, (whole * best.0 + last.0, whole * best.1 + last.1));
        if best.1 > LARGEST_DENOMINATOR {
            return None;
        }
        if (best.0 / best.1 - chance).abs() <= ROUNDING * chance {
            return Some((best.0 as u64, best.1 as u64));
        }
        rest = 1.0 / (rest - whole);
    }
}

/// `1/6 (16.67%)`; or where a fraction says no more, the percentage; or where that says too little, `1 in 60,466,176`.
pub(super) fn stated(chance: f64) -> String {
    let against = 1.0 / chance;
    match fraction(chance) {
        _ if chance > 0.0 && against > LONGEST_ODDS => "less than 1 in a trillion".into(),
        _ if chance > 0.0 && chance < RARE => {
            let about = if (against - against.round()).abs() > ROUNDING * against { "about " } else { "" };
            format!("{about}1 in {}", words::count(against.round() as u64))
        }
        Some((ways, of @ 2..)) => format!("{ways}/{of} ({})", percent(chance)),
        _ => percent(chance),
    }
}

/// Some metrics by name.
pub(super) fn table(metrics: &[Estimate]) -> TextTable {
    let value = |row: &Estimate| {
        row.value.filter(|_| row.share).map_or_else(|| text![row.figure()], |chance| stated(chance).into())
    };
    TextTable::new(
        "",
        [Column::words("Metric"), Column::figures("Value")],
        metrics.iter().map(|row| [text![row.metric], value(row)]),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_of_floats_is_told_as_the_fraction_it_is() {
        for of in [6, 36, 100, 216, 1296, 7776] {
            let mut sum = 0.0;
            for ways in 1..=of.min(300) {
                sum += 1.0 / of as f64;
                let (top, bottom) = fraction(sum).unwrap();
                assert_eq!(top * of, ways * bottom);
            }
        }
        assert_eq!([0.0, 2.0 / 6.0, 3e-6, 1.0].map(stated), ["0%", "1/3 (33.33%)", "about 1 in 333,333", "100%"]);
        assert_eq!(fraction(1.0 / std::f64::consts::PI), None);
    }
}
