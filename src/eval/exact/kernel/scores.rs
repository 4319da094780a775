//! What one die of a pool is worth to each query about the pool.

use super::rolls::{die, one_roll};
use crate::dice::{DiceModifiers, MAX_EXPLOSIONS, PoolQuery};
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::tables::WeightedTuples;

/// The outcomes of one die of a pool, highest first, with their chances and what each adds to a sum or to successes.
pub(super) struct DieScores {
    /// A row for each outcome, end to end, with a score for each query: the die's successes, or else its total.
    pub rows: Vec<i64>,
    pub chances: Vec<f64>,
}

impl DieScores {
    pub fn new(
        modifiers: DiceModifiers,
        sides: u32,
        queries: &[PoolQuery<i64>],
        budget: &mut Budget,
    ) -> SolveResult<Self> {
        if queries.iter().any(|query| modifiers.counts_each_roll(query)) {
            let all = roll_by_roll(modifiers, sides, queries, budget)?;
            let mut ways: Vec<_> = all.iter().collect();
            if let Some(total) = queries.iter().position(|query| matches!(query, PoolQuery::Nth(_))) {
                ways.sort_by_key(|way| std::cmp::Reverse(way.0[total]));
            }
            let rows = ways.iter().flat_map(|way| way.0).copied().collect();
            return Ok(Self { rows, chances: ways.iter().map(|way| way.1).collect() });
        }
        let faces = match runs_of_faces(modifiers, sides, queries) {
            Some(runs) => runs,
            None => die(modifiers, sides, budget)?.possible(),
        };
        let faces = distinct_faces(&faces, queries);
        budget.has_room(8 * faces.len() * queries.len())?;
        let rows = faces.iter().flat_map(|face| scores(face.0, queries)).collect();
        Ok(Self { rows, chances: faces.iter().map(|face| face.1).collect() })
    }
}

fn scores(face: i64, queries: &[PoolQuery<i64>]) -> impl Iterator<Item = i64> {
    queries.iter().map(move |query| match *query {
        PoolQuery::Successes(comparison, mark) => comparison.holds(face, mark).into(),
        PoolQuery::Sum | PoolQuery::Nth(_) => face,
    })
}

/// The scores of an exploding die, where each of its rolls can be a success.
fn roll_by_roll(
    modifiers: DiceModifiers,
    sides: u32,
    queries: &[PoolQuery<i64>],
    budget: &mut Budget,
) -> SolveResult<WeightedTuples> {
    let width = queries.len();
    budget.spend(20 * width * sides as usize)?;
    // A row is one roll's scores, and then whether it explodes.
    let mut rolls = WeightedTuples::new(width + 1);
    for (face, chance) in (1..).zip(one_roll(modifiers, sides as i32)).filter(|face| face.1 > 0.0) {
        let explodes = modifiers.explodes_on(face, sides as i32);
        rolls.add(&scores(face.into(), queries).chain([explodes.into()]).collect::<Vec<_>>(), chance);
        budget.has_room(2 * rolls.bytes())?;
    }
    let mut row = vec![0; width];
    let (mut done, mut open) = (WeightedTuples::new(width), WeightedTuples::new(width));
    open.add(&row, 1.0);
    for exploded in 0..=MAX_EXPLOSIONS {
        let mut next = WeightedTuples::new(width);
        for (before, so_far) in open.iter() {
            budget.spend(rolls.chances.len() * (10 + done.tuples.lookup_cost()))?;
            for (roll, chance) in rolls.iter() {
                for ((score, before), gain) in row.iter_mut().zip(before).zip(roll) {
                    *score = before + gain;
                }
                let goes_on = roll[width] != 0 && exploded < MAX_EXPLOSIONS;
                if goes_on { &mut next } else { &mut done }.add(&row, so_far * chance);
            }
            budget.has_room(rolls.bytes() + open.bytes() + 2 * (next.bytes() + done.bytes()))?;
        }
        open = next;
    }
    Ok(done)
}

/// For a large plain die whose faces are only compared with marks: one face of each run between those, and its chance.
fn runs_of_faces(modifiers: DiceModifiers, sides: u32, queries: &[PoolQuery<i64>]) -> Option<Vec<(i64, f64)>> {
    let past = i64::from(sides) + 1;
    let mut firsts = Some(vec![1, past]).filter(|_| sides > 1000 && modifiers == DiceModifiers::default())?;
    for query in queries {
        let PoolQuery::Successes(_, mark) = *query else { return None };
        firsts.extend([mark, mark.saturating_add(1)].map(|first| first.clamp(1, past)));
    }
    firsts.sort_unstable();
    firsts.dedup();
    Some(firsts.array_windows().map(|&[first, next]| (first, (next - first) as f64 / f64::from(sides))).collect())
}

/// The faces from the highest down. Neighbours that no query tells apart are one.
fn distinct_faces(rising: &[(i64, f64)], queries: &[PoolQuery<i64>]) -> Vec<(i64, f64)> {
    let runs = rising.chunk_by(|a, b| scores(a.0, queries).eq(scores(b.0, queries))).rev();
    runs.map(|run| (run[0].0, run.iter().map(|face| face.1).sum())).collect()
}
