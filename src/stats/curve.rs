//! Curves that follow from histograms.

/// A curve of more steps than this is thinned.
const MAX_POINTS: usize = 1000;

/// How much has fallen by each step, as far as the longest of the histograms goes.
pub(super) fn standing<T>(
    histograms: &[Vec<T>],
    which: usize,
    weight: fn(&T) -> f64,
) -> impl Iterator<Item = (u64, f64)> {
    let last = histograms.iter().map(Vec::len).max().unwrap_or(0).max(2) - 1;
    let stride = last.div_ceil(MAX_POINTS);
    let mut fallen = 0.0;
    (0..=last).filter_map(move |step| {
        fallen += histograms[which].get(step).map_or(0.0, weight);
        (step % stride == 0 || step == last).then_some((step as u64, fallen))
    })
}
