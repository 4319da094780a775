//! Playing a change just long enough to tell whether it meets the targets.

use indexmap::IndexMap;

use super::target::{Target, standing};
use super::tunable::{self, Change, Tunable};
use crate::answer::verdict::Verdict;
use crate::error::Result;
use crate::run::depth::Depth;
use crate::run::looks::{growing, until_decided};
use crate::run::measure::Survey;
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::run::variant_run::{VariantRun, solve_all};
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::variant_stats::VariantStats;

/// The name of the variant that has the patch.
pub(crate) const TUNED: &str = "tuned";
/// How often a change that meets the targets may be thrown out by bad luck, at each look.
const HASTE: f64 = 0.0002;
/// How badly a change that cannot be played misses.
const HOPELESS: f64 = 1e12;

/// How a candidate change to the rules has fared against `tune`'s targets in the trials so far.
#[derive(Debug, Clone)]
pub(super) struct Score {
    /// A figure for each target, unless it could not be played or had nothing to measure.
    pub values: Option<Vec<f64>>,
    pub verdict: Verdict,
    /// The widest interval among the targets not yet met, as a multiple of the width of its target.
    pub blur: f64,
}

/// Plays `tune`'s candidate changes to the rules, scores them against the targets, and remembers each score.
pub(super) struct Judge<'s, 'a> {
    pub study: &'s mut Study<'a>,
    pub tunables: Vec<Tunable>,
    pub targets: Vec<Target>,
    pub scores: IndexMap<Change, Score>,
    /// The seed of the search. Each confirmation takes one that follows it.
    pub seed: u64,
}

impl<'s, 'a> Judge<'s, 'a> {
    pub fn new(study: &'s mut Study<'a>, tunables: Vec<Tunable>, targets: Vec<Target>) -> Self {
        Self { seed: study.options.seed, study, tunables, targets, scores: IndexMap::new() }
    }

    /// Each four times the last.
    fn depths(&self, first: u64) -> Vec<Depth> {
        growing(first, (16 * self.study.trials()).max(4 * self.study.scenario.kind.trials), 4)
    }

    fn is_unbounded(&self) -> bool {
        self.targets.iter().any(|target| target.unbounded)
    }

    /// The trials of a first look. A short one says nothing of a metric without bounds.
    fn glance(&self) -> u64 {
        let trials = self.study.trials();
        if self.is_unbounded() { trials } else { (trials.min(self.study.scenario.kind.trials) / 32).max(256) }
    }

    pub fn variant(&self, change: &Change) -> Result<Variant> {
        tunable::variant(self.study.scenario.files(), &self.tunables, change)
    }

    fn run(&self, change: &Change) -> Result<VariantRun<'a>> {
        Ok(VariantRun::new(self.study.runner, self.study.scenario, self.variant(change)?, self.seed))
    }

    /// Takes a first, short look at each of them, side by side; or in an exact search solves each.
    pub fn screen(&mut self, changes: &[Change]) {
        let new: Vec<&Change> = changes.iter().filter(|change| !self.scores.contains_key(*change)).collect();
        let depth = Depth::Trials(self.glance());
        let look = |change| -> Result<Score> { Ok(self.score(&self.run(change)?.outcome(depth)?, depth)) };
        let scores: Vec<Score> = if self.study.is_exact() {
            new.chunks(self.study.runner.threads()).flat_map(|changes| self.solve(changes)).collect()
        } else {
            self.study.runner.each(new.iter().copied(), look).into_iter().map(Result::unwrap_or_default).collect()
        };
        self.scores.extend(new.into_iter().cloned().zip(scores));
    }

    fn solve(&self, changes: &[&Change]) -> Vec<Score> {
        let runs: Vec<Option<VariantRun>> = changes.iter().map(|change| self.run(change).ok()).collect();
        let playable: Vec<bool> = runs.iter().map(Option::is_some).collect();
        let mut runs: Vec<VariantRun> = runs.into_iter().flatten().collect();
        let read = |_: &mut VariantRun, outcome: Result<VariantStats>| {
            Ok(outcome.map(|outcome| self.score(&outcome, Depth::Exact)).unwrap_or_default())
        };
        let mut solved = solve_all(self.study.runner, &mut runs, read).unwrap_or_default().into_iter();
        playable.into_iter().map(|playable| playable.then(|| solved.next()).flatten().unwrap_or_default()).collect()
    }

    /// Plays on while the verdict is open and the intervals are wider than `blur`.
    pub fn weigh(&mut self, change: &Change, blur: f64) -> Verdict {
        self.screen(std::slice::from_ref(change));
        let is_decided = |score: &Score| !(score.verdict == Verdict::Inconclusive && score.blur > blur);
        if !self.study.is_exact()
            && !is_decided(&self.scores[change])
            && let Ok(mut run) = self.run(change)
        {
            let score = until_decided(&self.depths(4 * self.glance()), |depth| {
                let score = self.score(&run.outcome(depth)?, depth);
                Ok((score.clone(), is_decided(&score)))
            });
            self.scores[change] = score.unwrap_or_default();
        }
        self.scores[change].verdict
    }

    fn score(&self, outcome: &VariantStats, depth: Depth) -> Score {
        let (usual, wide) = (Confidence::new(RISK, depth.trials()), Confidence::new(HASTE, depth.trials()));
        let (mut values, mut verdicts, mut blur) = (Vec::new(), Vec::new(), 0.0_f64);
        for target in &self.targets {
            let index = outcome.schema.metrics.iter().position(|metric| metric.key == target.metric);
            let intervals = index.and_then(|index| outcome.interval(index, &usual).zip(outcome.interval(index, &wide)));
            let Some((usual, wide)) = intervals else { return Score::default() };
            let [usually, widely] = [usual, wide].map(|it| target.verdict(it.value, it.low, it.high));
            let verdict = match (usually, widely) {
                (Verdict::Pass, _) => Verdict::Pass,
                (_, Verdict::Fail) => Verdict::Fail,
                _ => Verdict::Inconclusive,
            };
            blur = blur.max(if verdict == Verdict::Pass { 0.0 } else { usual.half_width() / target.room() });
            values.push(usual.value);
            verdicts.push(verdict);
        }
        Score { values: Some(values), verdict: Verdict::of_all(verdicts), blur }
    }

    /// How far figures lie from the targets, all told.
    pub fn miss(&self, values: Option<&[f64]>) -> f64 {
        values.map_or(HOPELESS, |values| super::target::miss(&self.targets, values.iter().copied(), 0.0))
    }

    /// The changes that were played, the nearest first. Of those that came to the same, it keeps the smallest.
    pub fn nearest(&self) -> Vec<Change> {
        let mut played: Vec<_> = self.scores.iter().filter(|(_, score)| score.values.is_some()).collect();
        played.sort_by_cached_key(|(change, score)| {
            (self.miss(score.values.as_deref()).to_bits(), tunable::size(&self.tunables, change))
        });
        played.dedup_by_key(|(_, score)| &score.values);
        played.into_iter().map(|(change, _)| change.clone()).collect()
    }

    /// The base and these variants on dice that nothing was chosen by.
    pub fn afresh(&mut self, variants: Vec<Variant>) -> Result<Survey> {
        self.study.replace_variants(variants);
        self.study.reseed(if self.study.is_exact() { self.seed } else { self.study.options.seed.wrapping_add(1) });
        self.study.measure(None)
    }

    /// The figures of a change on fresh dice, or solved, if they bear out that it meets the targets.
    pub fn confirm(&mut self, change: &Change) -> Result<Option<Survey>> {
        let tuned = (!change.is_empty()).then(|| self.variant(change)).transpose()?;
        let first = self.afresh(tuned.map(|variant| variant.called(TUNED)).into_iter().collect())?;
        let depths = if self.study.is_exact() { vec![Depth::Exact] } else { self.depths(first.depth.trials()) };
        let mut first = Some(first);
        until_decided(&depths, |depth| {
            let survey = first.take().map_or_else(|| self.study.measure_at(depth), Ok)?;
            // A variant that met a fault is left out of the survey.
            let played = if change.is_empty() { Some(&survey.base) } else { survey.variants.first() };
            let verdict = played.map_or(Verdict::Fail, |played| standing(&self.targets, played, Target::verdict));
            let is_decided = verdict == Verdict::Fail || verdict == Verdict::Pass && !self.is_unbounded();
            Ok(((verdict == Verdict::Pass).then_some(survey), is_decided))
        })
    }
}

impl Default for Score {
    fn default() -> Self {
        Self { values: None, verdict: Verdict::Fail, blur: 0.0 }
    }
}
