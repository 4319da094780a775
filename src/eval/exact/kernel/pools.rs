//! The chances of several answers about one roll, such as its two highest dice, without listing the dice's orders.
//!
//! Face by face from the highest, it asks how many of the dice that are left show it. That gives each its rank.

use std::ops::Range;

use super::rolls::{NEGLIGIBLE, binomial, die};
use crate::dice::{DiceModifiers, Keep, PoolQuery};
use crate::eval::exact::budget::{Budget, Stop};
use crate::eval::exact::tables::Weighted;

/// Each way that the answers to `queries` can fall together.
pub(in crate::eval::exact) fn joint_distribution(
    modifiers: DiceModifiers,
    count: u32,
    sides: u32,
    queries: &[PoolQuery<i64>],
    budget: &mut Budget,
) -> Result<Weighted, Stop> {
    let faces = match runs_of_faces(modifiers, sides, queries) {
        Some(runs) => runs,
        None => die(modifiers, sides, budget)?.possible(),
    };
    let faces = distinct_faces(&faces, queries);
    let mut lower = vec![0.0; faces.len()];
    for at in (1..faces.len()).rev() {
        lower[at - 1] = lower[at] + faces[at].1;
    }
    let kept = ranks_that_matter(modifiers.keep, count, queries);
    let mut done = Weighted::new(queries.len());
    // A row is the answers so far, and then how many dice have been placed.
    let mut row = vec![0; queries.len() + 1];
    let mut open = Weighted::new(row.len());
    open.add(&row, 1.0);
    for (&(face, chance), lower) in faces.iter().zip(lower) {
        let mut next = Weighted::new(row.len());
        for (before, so_far) in open.iter() {
            let placed = before[queries.len()] as u32;
            let showing = binomial((count - placed) as usize, chance, lower);
            budget.spend(200 + showing.chances.len() * (10 + next.tuples.lookup_cost()))?;
            for (dice, share) in (showing.least as u32..).zip(showing.chances) {
                let ranks = placed.max(kept.start)..(placed + dice).min(kept.end);
                for ((answer, before), &query) in row.iter_mut().zip(before).zip(queries) {
                    *answer = before + gain(query, face, &ranks, kept.start);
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
    let alike = |a: i64, b: i64| {
        queries.iter().all(|query| match *query {
            PoolQuery::Successes(comparison, mark) => comparison.holds(a, mark) == comparison.holds(b, mark),
            PoolQuery::Sum | PoolQuery::Nth(_) => false,
        })
    };
    let runs = rising.chunk_by(|a, b| alike(a.0, b.0)).rev();
    runs.map(|run| (run[0].0, run.iter().map(|face| face.1).sum())).collect()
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

/// What the kept dice of some `ranks`, which all show `face`, add to an answer.
fn gain(query: PoolQuery<i64>, face: i64, ranks: &Range<u32>, first_kept: u32) -> i64 {
    let dice = ranks.len() as i64;
    match query {
        PoolQuery::Sum => dice * face,
        PoolQuery::Successes(comparison, mark) => dice * i64::from(comparison.holds(face, mark)),
        PoolQuery::Nth(wanted) => {
            let rank = u32::try_from(wanted.saturating_add(i64::from(first_kept) - 1));
            if rank.is_ok_and(|rank| ranks.contains(&rank)) { face } else { 0 }
        }
    }
}
