//! The best and the worst of some characters, in words.

use crate::answer::{Text, text};
use crate::play::summary::{NamedFigure, View};
use crate::stats::metric_key::MetricFamily;

/// The least and the greatest of a family, as a finding and as a chart's title.
pub(super) fn extremes(base: &View, family: &MetricFamily, what: &str) -> Option<(Text, String)> {
    let ranked = base.ranked(family);
    let (best, worst) = (ranked.first()?, ranked.last()?);
    let say = |word: fn(&NamedFigure) -> Text| match ranked.len() {
        1 => text![what, " of ", best.name, " is ", word(best)],
        2 => text![what, " is ", word(best), " for ", best.name, " and ", word(worst), " for ", worst.name],
        _ => text![what, " runs from ", word(worst), " for ", worst.name, " to ", word(best), " for ", best.name],
    };
    Some((say(|one| one.stated()).and("."), say(|one| text![one.figure()]).to_string()))
}
