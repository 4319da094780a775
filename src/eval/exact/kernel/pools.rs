//! The chances of several answers about one roll, such as its two highest dice, without listing the dice's orders.
//!
//! Face by face from the highest, it asks how many of the dice that are left show it. That gives each its rank.

use std::ops::Range;

use super::rolls::{DenseDistribution, NEGLIGIBLE, binomial};
use super::scores::DieScores;
use crate::dice::{DiceModifiers, Keep, PoolQuery};
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::tables::WeightedTuples;

/// Each way that the answers to `queries` can fall together.
pub(in crate::eval::exact) fn joint_distribution(
    modifiers: DiceModifiers,
    count: u32,
    sides: u32,
    queries: &[PoolQuery<i64>],
    budget: &mut Budget,
) -> SolveResult<WeightedTuples> {
    let DieScores { rows, chances } = DieScores::new(modifiers, sides, queries, budget)?;
    let mut done = WeightedTuples::new(queries.len());
    // One die can have any number of successes, so it is quicker to add the dice up than to count those of each sort.
    if matches!(queries, [only] if modifiers.counts_each_roll(only)) && count > 0 {
        for (successes, chance) in
            DenseDistribution::of(rows.into_iter().zip(chances)).repeated(count, budget)?.possible()
        {
            done.add(&[successes], chance);
        }
        return Ok(done);
    }
    let mut lower = vec![0.0; chances.len()];
    for at in (1..chances.len()).rev() {
        lower[at - 1] = lower[at] + chances[at];
    }
    let kept = ranks_that_matter(modifiers.keep, count, queries);
    // A row is the answers so far, and then how many dice have been placed.
    let mut row = vec![0; queries.len() + 1];
    let mut open = WeightedTuples::new(row.len());
    open.add(&row, 1.0);
    for ((scores, chance), lower) in rows.chunks(queries.len()).zip(chances).zip(lower) {
        let mut next = WeightedTuples::new(row.len());
        for (before, so_far) in open.iter() {
            let placed = before[queries.len()] as u32;
            let showing = binomial((count - placed) as usize, chance, lower);
            budget.spend(200 + showing.chances.len() * (10 + next.tuples.lookup_cost()))?;
            for (dice, share) in (showing.least as u32..).zip(showing.chances) {
                let ranks = placed.max(kept.start)..(placed + dice).min(kept.end);
                for (at, &query) in queries.iter().enumerate() {
                    row[at] = before[at] + gain(query, scores[at], &ranks, kept.start);
                }
                row[queries.len()] = (placed + dice).into();
                if placed + dice >= kept.end {
                    done.add(&row[..queries.len()], so_far * share);
                } else if so_far * share > NEGLIGIBLE {
                    next.add(&row, so_far * share);
                }
            }
            budget.has_room(open.bytes() + 2 * (next.bytes() + done.bytes()))?;
        }
        open = next;
    }
    Ok(done)
}

/// The ranks of the kept dice, from 0, as far as some query reads them.
fn ranks_that_matter(keep: Keep, count: u32, queries: &[PoolQuery<i64>]) -> Range<u32> {
    let kept = keep.of(count);
    let read = queries.iter().map(|query| match *query {
        PoolQuery::Nth(rank) => rank.clamp(0, kept.len() as i64) as u32,
        PoolQuery::Sum | PoolQuery::Successes(..) => kept.len() as u32,
    });
    kept.start..kept.start + read.max().unwrap_or(0)
}

/// What the kept dice of some `ranks`, which all have one `score`, add to an answer.
fn gain(query: PoolQuery<i64>, score: i64, ranks: &Range<u32>, first_kept: u32) -> i64 {
    match query {
        PoolQuery::Sum | PoolQuery::Successes(..) => ranks.len() as i64 * score,
        PoolQuery::Nth(wanted) => {
            let rank = u32::try_from(wanted.saturating_add(i64::from(first_kept) - 1));
            if rank.is_ok_and(|rank| ranks.contains(&rank)) { score } else { 0 }
        }
    }
}
