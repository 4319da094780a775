//! Curves that follow from histograms.

use super::schema::CurveSource;

/// A curve of more steps than this is thinned.
const MAX_POINTS: usize = 1000;

/// The share at each step of a curve that follows from a histogram. `weight` gives the trials in one of its steps.
pub(super) fn shares<T>(
    curve: &CurveSource,
    histograms: &[Vec<T>],
    weight: fn(&T) -> f64,
    trials: f64,
) -> Vec<(u64, f64)> {
    // Every falling curve goes as far as the longest of the histograms.
    let last = histograms.iter().map(Vec::len).max().unwrap_or(0).max(2) - 1;
    let left = |histogram: usize, all: f64| {
        let (stride, mut fallen) = (last.div_ceil(MAX_POINTS), 0.0);
        let point = |step: usize| {
            fallen += histograms[histogram].get(step).map_or(0.0, weight);
            (step.is_multiple_of(stride) || step == last).then(|| (step as u64, ((all - fallen) / all).max(0.0)))
        };
        (0..=last).filter_map(point).collect()
    };
    match *curve {
        CurveSource::Standing { histogram, .. } => left(histogram, trials),
        CurveSource::Men { histogram, men, .. } => left(histogram, trials * men as f64),
        CurveSource::Counts { histogram, most, .. } => {
            let share = |count: u64| histograms[histogram].get(count as usize + 1).map_or(0.0, weight) / trials;
            (0..=most).map(|count| (count, share(count))).collect()
        }
        CurveSource::Means { .. } => Vec::new(),
    }
}
