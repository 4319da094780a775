//! What one variant does to one metric. Several commands rank, word and draw such effects.

use std::collections::HashMap;

use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::answer::figure::Figure;
use crate::answer::results::{Estimate, Method};
use crate::answer::{Answer, Text, Wording, text};
use crate::run::measure::{Survey, VariantFigures};
use crate::run::study::Study;
use crate::stats::metric_key::MetricKey;
use crate::words;

/// Commands that take `--metric` put so many in sentences and charts, and the rest in tables only.
pub(super) const MAX_TOLD: usize = 3;
/// A difference that takes a table more trials than this to notice is missed by nobody.
pub(super) const UNNOTICED: u64 = 10_000;

/// What a variant does to one metric: the base's figure, the variant's, and their difference, estimated at `value`.
#[derive(Clone, Copy)]
pub(super) struct Effect<'a> {
    pub before: &'a Estimate,
    pub after: &'a Estimate,
    pub difference: &'a Estimate,
    pub value: f64,
    /// Whether it is more than luck, given how many effects were looked at.
    pub real: bool,
    /// How many trials were played; 0 if the figures are exact.
    trials: u64,
}

impl<'a> Effect<'a> {
    /// One of `among` effects; none if either side had nothing to measure.
    pub fn of(survey: &'a Survey, variant: &'a VariantFigures, metric: &MetricKey, among: usize) -> Option<Self> {
        let (before, after) = (survey.base.metric(metric)?, variant.metric(metric)?);
        Self::new(before, after, variant.difference(metric)?, survey.depth.trials(), among)
    }

    /// A variant's effect on each metric that it shares with the base.
    pub fn all(survey: &'a Survey, variant: &'a VariantFigures, among: usize) -> impl Iterator<Item = Self> {
        let by_name =
            |of: &'a VariantFigures| of.metrics.iter().map(|row| (&row.metric, row)).collect::<HashMap<_, _>>();
        let (before, after, trials) = (by_name(&survey.base), by_name(variant), survey.depth.trials());
        let effect = move |row: &'a Estimate| Self::new(before[&row.metric], after[&row.metric], row, trials, among);
        variant.differences.iter().filter_map(effect)
    }

    /// From figures that rest on so many `trials`, or on none if they are exact.
    pub fn new(
        before: &'a Estimate,
        after: &'a Estimate,
        difference: &'a Estimate,
        trials: u64,
        among: usize,
    ) -> Option<Self> {
        let real = difference.is_real(if trials == 0 { Method::Exact } else { Method::Sampled }, among);
        Some(Self { before, after, difference, value: difference.value?, real, trials })
    }

    /// The figures before and after.
    pub fn ends(&self) -> [Figure; 2] {
        [self.before, self.after].map(|end| end.end_of(self.difference))
    }

    /// How many trials a table must play to notice it, if it is real.
    pub fn to_notice(self) -> Option<u64> {
        self.difference.trials_to_notice(self.before, self.after).filter(|_| self.real)
    }

    /// Whether its interval rules out any effect that a table would notice.
    pub fn is_slight(&self) -> bool {
        let fewest = self.difference.fewest_to_notice(self.before, self.after, self.trials);
        fewest.is_some_and(|trials| trials > UNNOTICED as f64)
    }

    /// The trials to notice it in a sentence, after a space; or nothing.
    pub fn noticed(&self, wording: Wording) -> String {
        match self.to_notice() {
            None => String::new(),
            Some(1) => " Players would notice at once.".to_owned(),
            Some(trials) => format!(" Players would notice after about {} {}.", words::count(trials), wording.plays()),
        }
    }

    /// `the share of draws rises from 2.0% to 4.1%, by 2.1 points (2.0 to 2.2)`.
    pub fn clause(&self) -> Text {
        let (meaning, moves) = (self.after.key.label(), if self.value > 0.0 { "rises" } else { "falls" });
        let [from, to] = self.ends();
        text![meaning, " ", moves, " from ", from, " to ", to, ", by ", self.difference.size_stated()]
    }

    /// For one that is not real: `the share of draws moves by +0.1 points (-0.1 to +0.3).`
    pub fn unproven(&self) -> Text {
        let Estimate { low, high, .. } = self.difference;
        let leaves_out_zero = low.is_some_and(|low| low > 0.0) || high.is_some_and(|high| high < 0.0);
        let why = (leaves_out_zero && self.trials > 0).then_some(", but among so many figures that could be luck");
        text![self.after.key.label(), " moves by ", self.difference.change_stated(), why, "."]
    }

    /// For a column headed `Real?`.
    pub fn verdict(&self) -> &'static str {
        match self.real {
            true => "yes",
            false if self.value == 0.0 && self.is_slight() || self.difference.is_settled() => "no",
            false => "unproven",
        }
    }

    /// Real effects come before unproven ones, and then the larger before the smaller.
    pub fn weight(effect: Option<&Self>) -> (bool, u64) {
        // The bits of a float that is not negative sort as it does.
        effect.map_or((false, 0), |effect| (effect.real, effect.value.abs().to_bits()))
    }
}

/// The small print for the columns `Real?` and `To notice`.
pub(super) fn key(survey: &Survey) -> String {
    let real = "\"Real\" is more than luck could explain; \"unproven\" could be luck, even if its range leaves out 0, \
                since a few of so many figures will stray by chance. ";
    let real = if survey.method() == Method::Sampled { real } else { "" };
    let plays = survey.kind.wording.plays();
    format!("{real}\"To notice\" is how many {plays} players need under each rule to tell them apart.")
}

/// An answer under the scenario's title, or else under `untitled`.
pub(super) fn answer(survey: Survey, untitled: &str) -> Answer {
    let answer = Answer::new(survey.title.clone().unwrap_or_else(|| untitled.to_owned()), survey.into());
    Answer { notes: answer.results.caveat().into_iter().collect(), ..answer }
}

/// A number that the user gave, as he might have typed it: `45%`, `0.95`.
pub(super) fn typed(value: f64, share: bool) -> String {
    let tidy = |value: f64| (value * 1e9).round() / 1e9 + 0.0;
    if share { format!("{}%", tidy(100.0 * value)) } else { tidy(value).to_string() }
}

/// The first chart of a command has its name alone, and further ones add their metric's.
pub(super) fn chart_name(command: &str, place: usize, metric: &str) -> String {
    if place == 0 { command.to_owned() } else { format!("{command}-{metric}") }
}

/// The metrics to tell of: the first few that were asked for, or else the headline that most variants really move.
pub(super) fn told(study: &Study, survey: &Survey) -> Vec<MetricKey> {
    let mut focus = study.focus();
    if study.options.metrics.is_empty() {
        let among = survey.variants.len() * focus.len();
        let moves = |metric: &MetricKey| {
            survey.variants.iter().filter(|it| Effect::of(survey, it, metric, among).is_some_and(|it| it.real)).count()
        };
        focus.sort_by_cached_key(|metric| std::cmp::Reverse(moves(metric)));
        focus.truncate(1);
    }
    focus.truncate(MAX_TOLD);
    focus
}

/// A tornado: a row for each name, with its effect in each of `series`.
pub(super) fn tornado<const N: usize>(
    name: String,
    title: String,
    series: [&str; N],
    rows: &[(String, [Option<Effect>; N])],
) -> Option<Chart> {
    let first = rows.iter().flat_map(|(_, effects)| effects).flatten().next()?.after;
    let series = series.iter().enumerate().map(|(which, name)| {
        let dots = rows.iter().enumerate().filter_map(|(row, (_, effects))| Dot::of(row, effects[which]?.difference));
        Series::new(*name, dots.collect())
    });
    let plot = Plot::Effects { rows: rows.iter().map(|(name, _)| name.clone()).collect(), series: series.collect() };
    let measure = format!("Change in {}", first.key.label());
    Some(Chart { name, title, measure, share: first.share, plot })
}
