//! The chances of one answer about a roll, given the earlier answers about the same roll.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{pools, rolls};
use crate::dice::{DiceModifiers, MAX_DICE, MAX_SIDES, PoolQuery};
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::solution::Distribution;
use crate::eval::flat::DiceOp;

/// A cache key for a roll's distribution: the dice, the number to read from them, and those already read from them.
#[derive(PartialEq, Eq, Hash)]
struct RollQuery {
    modifiers: DiceModifiers,
    count: u32,
    sides: u32,
    query: PoolQuery<i64>,
    earlier: Vec<PoolQuery<i64>>,
}

/// By the earlier answers.
type ByEarlierAnswers = FxHashMap<Vec<i64>, Distribution>;

/// A cache of the distributions of dice rolls, such as the sum of `3d6`, that have been worked out so far.
#[derive(Default)]
pub(super) struct QueryCache(FxHashMap<RollQuery, ByEarlierAnswers>);

impl QueryCache {
    /// `value` gives each part of the roll.
    pub fn of(
        &mut self,
        roll: &DiceOp<usize>,
        value: impl Fn(usize) -> i64,
        budget: &mut Budget,
    ) -> SolveResult<&[(i64, f64)]> {
        let modifiers = roll.term.modifiers;
        // In a row that has faulted, the count and the sides may be anything.
        let question = RollQuery {
            modifiers,
            count: value(roll.count).clamp(0, MAX_DICE) as u32,
            sides: value(roll.sides).clamp(modifiers.fewest_sides().unwrap_or(1), MAX_SIDES) as u32,
            query: roll.query.map(&value),
            earlier: roll.earlier.iter().map(|(query, _)| query.map(&value)).collect(),
        };
        let conditional = match self.0.entry(question) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let conditional = place.key().solve(budget)?;
                budget.hold(conditional.values().map(|answers| 64 + 16 * answers.len()).sum())?;
                place.insert(conditional)
            }
        };
        let earlier: Vec<i64> = roll.earlier.iter().map(|&(_, answer)| value(answer)).collect();
        // Earlier answers that are missing were too unlikely to keep.
        Ok(conditional.get(&earlier).map_or(&[], Vec::as_slice))
    }
}

impl RollQuery {
    fn solve(&self, budget: &mut Budget) -> SolveResult<ByEarlierAnswers> {
        let mut conditional = ByEarlierAnswers::default();
        if self.query == PoolQuery::Sum && self.earlier.is_empty() {
            conditional.insert(Vec::new(), rolls::distribution(self.modifiers, self.count, self.sides, budget)?);
            return Ok(conditional);
        }
        let queries = [&self.earlier[..], &[self.query]].concat();
        for (answers, chance) in
            pools::joint_distribution(self.modifiers, self.count, self.sides, &queries, budget)?.iter()
        {
            let (earlier, own) = answers.split_at(self.earlier.len());
            conditional.entry(earlier.to_vec()).or_default().push((own[0], chance));
        }
        for answers in conditional.values_mut() {
            answers.sort_unstable_by_key(|answer| answer.0);
            let total = answers.iter().map(|answer| answer.1).sum::<f64>().max(f64::MIN_POSITIVE);
            for answer in answers.iter_mut() {
                answer.1 /= total;
            }
        }
        Ok(conditional)
    }
}
