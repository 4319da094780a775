//! Looking for the smallest change: of one key, then of two, and so on.
//!
//! While the changes of a size are few, all are played, the fewest steps first. Beyond that an `EffectModel` proposes some.

use std::collections::BTreeSet;

use super::judge::Judge;
use super::model::EffectModel;
use super::tunable::{self, Change, Tunable};
use crate::answer::verdict::Verdict;
use crate::error::Result;
use crate::run::measure::Survey;
use crate::words::counted;

const MAX_LISTED: usize = 400;
const BATCH: usize = 32;
const SOLVED_BATCH: usize = 4;
/// How many of the model's proposals are followed up at each size, and for how many tries each.
const LEADS: usize = 8;
const TRIES: usize = 6;
/// A proposal is worth playing if the model has it miss by no more than this, beside the blur of a short look.
const PROMISING: f64 = 0.4;
/// How narrow intervals must get before a change near a target's edge is given up, in units of the target's room.
const FINE: f64 = 0.02;
const COARSE: f64 = 0.1;

/// The outcome of `tune`'s search: the smallest change that met the targets, if any did, with its figures.
pub(super) struct SearchResult {
    pub found: Option<(Change, Survey)>,
    /// Whether every smaller change was played, or every change at all if none was found.
    pub proven: bool,
}

pub(super) fn search(judge: &mut Judge, most_keys: usize) -> Result<SearchResult> {
    let (mut model, mut proposals) = (None, vec![Change::new()]);
    for keys in 0..=judge.tunables.len().min(most_keys) {
        judge.study.runner.observer.begin(&format!("trying changes of {}", counted(keys.max(1) as i64, "rule")), 0);
        let listed = all_changes(&judge.tunables, keys).filter(|_| model.is_none());
        let found = match listed {
            Some(changes) => try_each(judge, changes)?,
            None => {
                model = model.or_else(|| EffectModel::measure(judge));
                let Some(model) = &mut model else { return Ok(SearchResult { found: None, proven: false }) };
                model.anchor(judge, &judge.nearest()[0]);
                while proposals.first().is_some_and(|change| change.len() < keys) {
                    proposals = model.extend(&proposals);
                }
                try_proposals(judge, model, &proposals)?
            }
        };
        if found.is_some() {
            return Ok(SearchResult { found, proven: model.is_none() });
        }
    }
    Ok(SearchResult { found: None, proven: model.is_none() && judge.tunables.len() <= most_keys })
}

/// Every change of so many keys, unless they are too many.
fn all_changes(tunables: &[Tunable], keys: usize) -> Option<Vec<Change>> {
    let mut changes = vec![Change::new()];
    for left in (0..keys).rev() {
        let longer = changes.iter().flat_map(|change| {
            let free = change.last().map_or(0, |(tunable, _)| tunable + 1)..tunables.len() - left;
            free.flat_map(move |tunable| {
                (0..tunables[tunable].options.len()).map(move |option| [&change[..], &[(tunable, option)]].concat())
            })
        });
        changes = Some(longer.take(MAX_LISTED + 1).collect::<Vec<_>>()).filter(|all| all.len() <= MAX_LISTED)?;
    }
    Some(changes)
}

fn try_each(judge: &mut Judge, mut changes: Vec<Change>) -> Result<Option<(Change, Survey)>> {
    changes.sort_by_cached_key(|change| tunable::size(&judge.tunables, change));
    for batch in changes.chunks(if judge.study.is_exact() { SOLVED_BATCH } else { BATCH }) {
        judge.screen(batch);
        for change in batch {
            if judge.weigh(change, FINE) == Verdict::Pass
                && let Some(survey) = judge.confirm(change)?
            {
                return Ok(Some((change.clone(), survey)));
            }
        }
    }
    Ok(None)
}

fn try_proposals(judge: &mut Judge, model: &mut EffectModel, proposals: &[Change]) -> Result<Option<(Change, Survey)>> {
    let blur = judge.scores[&judge.nearest()[0]].blur;
    let promising = proposals.iter().take(LEADS).filter(|change| model.miss(change) <= PROMISING + 2.0 * blur).count();
    let mut met: Vec<Change> = Vec::new();
    // The best is played in any case, to have something near to show.
    for proposal in proposals.iter().take(promising.max(1)) {
        met.extend(follow(judge, model, proposal.clone()));
    }
    met.sort_by_cached_key(|change| tunable::size(&judge.tunables, change));
    if let Some(smallest) = met.first().cloned() {
        met.splice(..0, trim(judge, smallest).into_iter().rev());
        let fewer_steps = undercut(judge, model, &met[0]);
        met.splice(..0, fewer_steps);
    }
    for change in met {
        if let Some(survey) = judge.confirm(&change)? {
            return Ok(Some((change, survey)));
        }
    }
    Ok(None)
}

/// Plays a proposal, corrects the model by what came of it, and asks again for the same keys.
fn follow(judge: &mut Judge, model: &mut EffectModel, mut change: Change) -> Option<Change> {
    for _ in 0..TRIES {
        if judge.weigh(&change, COARSE) == Verdict::Pass {
            return Some(change);
        }
        model.anchor(judge, &change);
        change = Some(model.improve(change.clone())).filter(|next| *next != change)?;
    }
    None
}

/// A change of fewer steps that also meets the targets. The model guesses best close to what was played, so this
/// adds one key to each of the near misses that have a key less.
fn undercut(judge: &mut Judge, model: &mut EffectModel, best: &Change) -> Option<Change> {
    let near = judge.nearest().into_iter().filter(|change| change.len() + 1 == best.len()).take(LEADS);
    let mut misses: Vec<Change> = near.collect();
    let stepped_back = misses.iter().flat_map(|miss| (0..miss.len()).filter_map(|place| step_back(judge, miss, place)));
    misses.extend(stepped_back.into_iter().collect::<Vec<_>>());
    judge.screen(&misses);
    let (limit, mut leads) = (tunable::size(&judge.tunables, best), BTreeSet::new());
    for miss in misses.iter().filter(|miss| judge.scores[*miss].values.is_some()) {
        model.anchor(judge, miss);
        let sized = model.additions(miss).map(|change| (tunable::size(&judge.tunables, &change), change));
        leads.extend(sized.filter(|(size, change)| *size < limit && model.miss(change) <= PROMISING));
    }
    let leads: Vec<Change> = leads.into_iter().take(BATCH).map(|(_, change)| change).collect();
    judge.screen(&leads);
    leads.into_iter().find(|change| judge.weigh(change, COARSE) == Verdict::Pass)
}

/// The change with one of its keys a step nearer to where it was, unless that would undo the key.
fn step_back(judge: &Judge, change: &Change, place: usize) -> Option<Change> {
    let (tunable, option) = change[place];
    Some([&change[..place], &[(tunable, judge.tunables[tunable].nearer(option)?)], &change[place + 1..]].concat())
}

/// Ever smaller changes that still meet the targets: each drops a key of the last, or takes one back a step.
fn trim(judge: &mut Judge, mut change: Change) -> Vec<Change> {
    let mut trail = Vec::new();
    loop {
        let known = trail.len();
        for place in (0..change.len()).rev() {
            let dropped = [&change[..place], &change[place + 1..]].concat();
            let smaller: Vec<Change> = [dropped].into_iter().chain(step_back(judge, &change, place)).collect();
            judge.screen(&smaller);
            if let Some(smaller) = smaller.into_iter().find(|smaller| judge.weigh(smaller, COARSE) == Verdict::Pass) {
                trail.push(smaller.clone());
                change = smaller;
            }
        }
        if trail.len() == known {
            return trail;
        }
    }
}
