//! The smallest playable change that meets some targets.
//!
//! `search` picks changes of the `tunable` keys, the `judge` plays them against the `target`s, and `tell` words the outcome.

pub(crate) mod judge;
mod model;
mod search;
mod target;
mod tell;
mod tunable;

use judge::{Judge, TUNED};
use search::{SearchResult, search};
use target::{Target, standing};
use tunable::{Change, Tunable};

use super::vary::{FLAG, Vary};
use crate::answer::Answer;
use crate::answer::verdict::Verdict;
use crate::error::Result;
use crate::files::Files;
use crate::rules::Assignment;
use crate::run::depth::Depth;
use crate::run::measure::VariantFigures;
use crate::run::scenario::Variant;
use crate::run::study::{Study, unbounded};

/// Left to choose its own keys, it changes no more than so many.
const MAX_CHOSEN: usize = 6;
const MAX_NEAREST: usize = 5;

/// Variants to check before the search, so that a misspelt path is an error. In a range, a value that fails is passed over.
pub(crate) fn samples(files: &dyn Files, varies: &[Vary]) -> Result<Vec<Variant>> {
    let sets = varies.iter().flat_map(|vary| {
        // Each item of a list of names may hold a slip of its own.
        let is_range = vary.numbers().is_some();
        let values = if is_range { &vary.values[vary.values.len() / 2..][..1] } else { &vary.values[..] };
        vary.paths.iter().flat_map(move |path| values.iter().map(move |value| Assignment::new(path, value.clone())))
    });
    sets.map(|set| Variant::setting(files, FLAG, &[set])).collect()
}

/// The answer, and whether the targets are met.
pub(crate) fn tune(study: &mut Study, targets: &[String], varies: &[Vary]) -> Result<(Answer, bool)> {
    tune_among(study, targets, varies, usize::MAX)
}

/// The same for someone who cannot wait: the search keeps to so many keys, those that move the targets most.
pub(crate) fn tune_among(
    study: &mut Study,
    targets: &[String],
    varies: &[Vary],
    keys: usize,
) -> Result<(Answer, bool)> {
    let rules = &study.scenario.loaded.base;
    let (tunables, most_keys) = match varies {
        [] => (Tunable::found(rules), MAX_CHOSEN),
        _ => (Tunable::given(varies, rules), usize::MAX),
    };
    let game = study.runs[0].game()?;
    // What is yes or no as things stand may be more than that once a key is changed.
    if game.schema().metrics.iter().any(|metric| metric.key.is_own() && metric.is_share()) {
        study.foresee(&tunable::extremes(study.scenario.files(), &tunables));
    }
    let targets = Target::parse_all(targets, &game.schema().metrics, study.units())?;
    if let Some(target) = targets.iter().find(|target| target.unbounded && !study.is_exact()) {
        study.runner.observer.warn(&unbounded(target.metric.name()));
    }
    study.replace_variants([]);
    // A fault of the base is the user's to hear of, while a change that meets one is merely passed over.
    study.measure_at(if study.is_exact() { Depth::Exact } else { Depth::Trials(256) })?;
    study.lenient = true;
    let mut judge = Judge::new(study, tunables, targets);
    let is_narrowed = judge.tunables.len() > keys;
    if is_narrowed {
        keep_most_telling(&mut judge, keys);
    }
    let SearchResult { found, proven } = search(&mut judge, most_keys)?;
    let proven = proven && !is_narrowed;
    let outcome = match found {
        Some((change, survey)) => {
            let played = survey.variants.first().unwrap_or(&survey.base);
            let met = standing(&judge.targets, played, |target, _, low, high| target.holds(low, high));
            tell::Tuning { changes: vec![change], survey, met, proven }
        }
        None => nearest(&mut judge, proven)?,
    };
    let met = outcome.met != Verdict::Fail;
    Ok((tell::answer(&judge, outcome), met))
}

/// Keeps the keys of which one step moves the targets' figures furthest.
fn keep_most_telling(judge: &mut Judge, keys: usize) {
    judge.study.runner.observer.begin("finding the rules that matter", 0);
    let step = |(index, tunable): (usize, &Tunable)| {
        let nearest = (0..tunable.options.len()).min_by_key(|&option| tunable.options[option].offset.abs());
        vec![(index, nearest.unwrap_or(0))]
    };
    let mut steps: Vec<Change> = judge.tunables.iter().enumerate().map(step).collect();
    judge.screen(&[Change::new()]);
    judge.screen(&steps);
    let moved = |step: &Change| -> f64 {
        let [before, after] = [&Change::new(), step].map(|change| judge.scores[change].values.iter().flatten());
        before.zip(after).zip(&judge.targets).map(|((before, after), it)| (after - before).abs() / it.room()).sum()
    };
    steps.sort_by(|a, b| moved(b).total_cmp(&moved(a)));
    judge.tunables = steps[..keys].iter().map(|step| judge.tunables[step[0].0].clone()).collect();
    // A change names its keys by their places, which are now others.
    judge.scores.clear();
}

/// The changes that came nearer than none, played afresh. The first may meet the targets, but too narrowly to be sure.
fn nearest(judge: &mut Judge, proven: bool) -> Result<tell::Tuning> {
    let changes: Vec<Change> = judge.nearest().into_iter().take_while(|it| !it.is_empty()).take(MAX_NEAREST).collect();
    let variants: Vec<Variant> = changes.iter().map(|change| judge.variant(change)).collect::<Result<_>>()?;
    let mut survey = judge.afresh(variants.clone())?;
    let miss = |played: &VariantFigures| {
        let values: Option<Vec<f64>> =
            judge.targets.iter().map(|target| played.metric(&target.metric)?.value).collect();
        judge.miss(values.as_deref())
    };
    survey.variants.sort_by_cached_key(|played| miss(played).to_bits());
    let change_of =
        |played: &VariantFigures| Some(changes[variants.iter().position(|it| it.name == played.variant)?].clone());
    let mut changes: Vec<Change> = survey.variants.iter().filter_map(change_of).collect();

    let is_within =
        |change: &Change, played| miss(played) == 0.0 && judge.miss(judge.scores[change].values.as_deref()) == 0.0;
    let mut met = Verdict::Inconclusive;
    if is_within(&Change::new(), &survey.base) {
        (changes, survey.variants) = (vec![Change::new()], Vec::new());
    } else if survey.variants.first().is_some_and(|played| is_within(&changes[0], played)) {
        changes.truncate(1);
        survey.variants.truncate(1);
        survey.variants[0].rename(TUNED);
    } else {
        met = Verdict::Fail;
    }
    Ok(tell::Tuning { changes, survey, met, proven })
}
