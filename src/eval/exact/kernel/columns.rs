//! Working out an operation for many rows at once.

use crate::eval::flat::{DiceOp, Op, ValueId};
use crate::formula::Arithmetic;

/// An operation that reads its parts from other places.
pub(super) fn moved(op: &Op, place: impl Fn(ValueId) -> usize) -> Op<usize> {
    match *op {
        Op::Arithmetic(arithmetic, a, b) => Op::Arithmetic(arithmetic, place(a), place(b)),
        Op::Fails(arithmetic, a, b) => Op::Fails(arithmetic, place(a), place(b)),
        Op::Lookup(of, ref steps) => Op::Lookup(place(of), steps.clone()),
        Op::All(ref all) => Op::All(all.iter().map(|&part| place(part)).collect()),
        Op::Select(condition, then, otherwise) => Op::Select(place(condition), place(then), place(otherwise)),
        Op::Dice(ref roll) => Op::Dice(Box::new(DiceOp {
            term: roll.term,
            count: place(roll.count),
            sides: place(roll.sides),
            query: roll.query.map(&place),
            earlier: roll.earlier.iter().map(|&(query, answer)| (query.map(&place), place(answer))).collect(),
        })),
        Op::Number(number) => Op::Number(number),
        Op::Input(input) => Op::Input(input),
        Op::Slot(slot) => Op::Slot(slot),
        Op::Tick => Op::Tick,
        Op::Retry => Op::Retry,
    }
}

/// Fills `out` from the columns before it, which are as long as it is. Where a value faults it is 0.
#[inline]
pub(super) fn work(op: &Op<usize>, columns: &[i64], out: &mut [i64]) {
    let rows = out.len();
    let column = |place: usize| &columns[place * rows..][..rows];
    match *op {
        Op::Number(number) => out.fill(number),
        Op::Arithmetic(Arithmetic::Add, a, b) => pairwise(out, column(a), column(b), i64::wrapping_add),
        Op::Arithmetic(Arithmetic::Subtract, a, b) => pairwise(out, column(a), column(b), i64::wrapping_sub),
        Op::Arithmetic(other, a, b) => pairwise(out, column(a), column(b), |a, b| other.apply(a, b).unwrap_or(0)),
        Op::Fails(arithmetic, a, b) => {
            pairwise(out, column(a), column(b), |a, b| arithmetic.apply(a, b).is_none().into());
        }
        Op::Lookup(of, ref steps) => {
            for (out, &of) in out.iter_mut().zip(column(of)) {
                *out = steps.at(of);
            }
        }
        Op::All(ref all) => {
            out.fill(1);
            for &part in all.iter() {
                out.iter_mut().zip(column(part)).for_each(|(out, part)| *out &= part);
            }
        }
        Op::Select(condition, then, otherwise) => {
            let (condition, then, otherwise) = (column(condition), column(then), column(otherwise));
            for row in 0..rows {
                out[row] = if condition[row] != 0 { then[row] } else { otherwise[row] };
            }
        }
        Op::Dice { .. } | Op::Input(_) | Op::Slot(_) | Op::Tick | Op::Retry => {
            unreachable!("dice are rolled by their stage, and the rest is given")
        }
    }
}

/// The same for one row.
#[inline]
pub(super) fn work_one(op: &Op<usize>, row: &[i64]) -> i64 {
    match *op {
        Op::Arithmetic(Arithmetic::Add, a, b) => row[a].wrapping_add(row[b]),
        Op::Arithmetic(Arithmetic::Subtract, a, b) => row[a].wrapping_sub(row[b]),
        Op::Arithmetic(other, a, b) => other.apply(row[a], row[b]).unwrap_or(0),
        Op::Lookup(of, ref steps) => steps.at(row[of]),
        Op::Select(condition, then, otherwise) => row[if row[condition] != 0 { then } else { otherwise }],
        _ => {
            let mut out = [0];
            work(op, row, &mut out);
            out[0]
        }
    }
}

#[inline]
fn pairwise(out: &mut [i64], a: &[i64], b: &[i64], work: impl Fn(i64, i64) -> i64) {
    for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
        *out = work(a, b);
    }
}
