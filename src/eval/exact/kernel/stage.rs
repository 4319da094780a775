//! One table of a kernel: every way that some values can fall together, kept for each case that has come up.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::answers::QueryCache;
use super::columns::{moved, work};
use super::schedule::TableSpec;
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::tables::{Tuples, WeightedTuples, next_pick};
use crate::eval::flat::{DiceOp, Flat, Op, ValueId};

/// How many joined rows are worked on at once.
const CHUNK: usize = 256;
/// The most values by which a last stage is found without the earlier ones. Longer keys would take too much memory.
const SHORT_KEY: usize = 8;

/// One stage of a kernel: a table of the joint chances of some values, cached for each set of inputs (a case) so far.
#[derive(Default)]
pub(super) struct JoinTable {
    /// The earlier stages whose rows it takes in every combination.
    joins: Vec<usize>,
    /// The indices in [`KernelScratch::certain`] of the dice-free values that it reads.
    certain: Vec<usize>,
    /// The operations on each row. Columns are numbered: the joined ones, `certain`, then these operations' results.
    works: Vec<Op<usize>>,
    /// The roll that it makes, if any, with columns as operands. The result is the last column that it keeps.
    roll: Option<Box<DiceOp<usize>>>,
    /// The columns that make up a row of its own.
    keeps: Vec<usize>,
    /// Those of `certain` that are no constants or, if it stands alone, those of all stages.
    key: Vec<usize>,
    /// Whether `key` alone tells its case, so that the earlier stages are needed only for a new one.
    stands_alone: bool,
    /// The sets of inputs met so far: each joined stage's case unless it stands alone, then the values of `key`.
    cases: Tuples,
    /// For each case, the range of its rows.
    stretches: Vec<Range<usize>>,
    /// The case of the values that the kernel was last given.
    case: u32,
    /// The rows of all cases, and their chances.
    values: Vec<i64>,
    chances: Vec<f64>,
    /// The rows of the case that is being worked out.
    merged: WeightedTuples,
}

/// Working buffers and the cache of rolls, which all the tables of a kernel share.
#[derive(Default)]
pub(super) struct KernelScratch {
    /// The values without dice: those given, the constants, and then those that are worked out from them.
    pub certain: Vec<i64>,
    columns: Vec<i64>,
    chances: Vec<f64>,
    tuple: Vec<i64>,
    /// The current row of each joined table, while all their combinations are gone through.
    picks: Vec<usize>,
    answers: QueryCache,
}

impl JoinTable {
    /// `places` says where the kernel has each value without dice.
    pub fn new(flat: &Flat, spec: &TableSpec, specs: &[TableSpec], places: &FxHashMap<ValueId, usize>) -> Self {
        let joined = spec.joins.iter().flat_map(|&table| &specs[table].keeps);
        let columns: FxHashMap<ValueId, usize> =
            joined.chain(&spec.certain).chain(&spec.works).copied().zip(0..).collect();
        let mut works: Vec<Op<usize>> =
            spec.works.iter().map(|&val| moved(&flat[val], |part| columns[&part])).collect();
        let mut keeps: Vec<usize> = spec.keeps.iter().map(|val| columns[val]).collect();
        let mut roll = None;
        if let [Op::Dice(only)] = &works[..] {
            roll = Some(only.clone());
            works.clear();
            keeps.pop();
        }
        let key: Vec<_> =
            spec.certain.iter().filter(|&&val| flat.known(val).is_none()).map(|val| places[val]).collect();
        Self {
            joins: spec.joins.clone(),
            certain: spec.certain.iter().map(|val| places[val]).collect(),
            works,
            roll,
            keeps,
            cases: Tuples::new(spec.joins.len() + key.len()),
            key,
            merged: WeightedTuples::new(spec.keeps.len()),
            ..Self::default()
        }
    }

    /// For the last stage: has it found by all that the stages read, if that is little.
    pub fn stand_alone(&mut self, earlier: &[Self]) {
        let read: BTreeSet<usize> = earlier.iter().chain([&*self]).flat_map(|stage| &stage.key).copied().collect();
        if read.len() <= SHORT_KEY {
            (self.stands_alone, self.cases, self.key) = (true, Tuples::new(read.len()), read.into_iter().collect());
        }
    }

    fn width(&self) -> usize {
        self.keeps.len() + usize::from(self.roll.is_some())
    }

    /// Those of its present case.
    pub fn rows(&self) -> Range<usize> {
        self.stretches[self.case as usize].clone()
    }

    #[inline]
    pub fn row(&self, row: usize) -> (&[i64], f64) {
        (&self.values[row * self.width()..][..self.width()], self.chances[row])
    }

    /// For the last stage: takes the case that goes with the certain values.
    #[inline]
    pub fn update_all(
        &mut self,
        earlier: &mut [Self],
        scratch: &mut KernelScratch,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        if self.stands_alone && !self.take_case(earlier, scratch, budget)? {
            return Ok(());
        }
        for at in 0..earlier.len() {
            let (before, rest) = earlier.split_at_mut(at);
            if rest[0].take_case(before, scratch, budget)? {
                rest[0].add_case(before, scratch, budget)?;
            }
        }
        if self.stands_alone || self.take_case(earlier, scratch, budget)? {
            self.add_case(earlier, scratch, budget)?;
        }
        Ok(())
    }

    /// Takes the case that goes with the earlier stages' and with the certain values, and says whether it is new.
    #[inline]
    fn take_case(&mut self, earlier: &[Self], scratch: &mut KernelScratch, budget: &mut Budget) -> SolveResult<bool> {
        scratch.tuple.clear();
        if !self.stands_alone {
            scratch.tuple.extend(self.joins.iter().map(|&stage| i64::from(earlier[stage].case)));
        }
        scratch.tuple.extend(self.key.iter().map(|&place| scratch.certain[place]));
        let (case, is_new) = self.cases.keep(&scratch.tuple, budget)?;
        self.case = case;
        Ok(is_new)
    }

    /// Works out and keeps the rows of a new case.
    fn add_case(&mut self, earlier: &[Self], scratch: &mut KernelScratch, budget: &mut Budget) -> SolveResult<()> {
        self.fill(earlier, scratch, budget)?;
        budget.hold(16 + self.merged.chances.len() * 8 * (self.width() + 1))?;
        let first = self.chances.len();
        self.values.extend(self.merged.tuples.all_values());
        self.chances.extend(&self.merged.chances);
        self.stretches.push(first..self.chances.len());
        if self.merged.chances.len() > CHUNK {
            self.merged = WeightedTuples::new(self.width());
        }
        self.merged.clear();
        Ok(())
    }

    /// Works out a new case into `merged`.
    fn fill(&mut self, earlier: &[Self], scratch: &mut KernelScratch, budget: &mut Budget) -> SolveResult<()> {
        let mut left = self.joins.iter().fold(1, |rows, &stage| earlier[stage].rows().len().saturating_mul(rows));
        let joined: usize = self.joins.iter().map(|&stage| earlier[stage].width()).sum();
        let width = joined + self.certain.len() + self.works.len();
        budget.spend(left.saturating_add(8).saturating_mul(8 + 2 * width))?;
        scratch.picks.clear();
        scratch.picks.resize(self.joins.len(), 0);
        while left > 0 {
            let rows = left.min(CHUNK);
            left -= rows;
            scratch.columns.resize(scratch.columns.len().max(width * rows), 0);
            self.join(earlier, rows, scratch);
            for (column, &place) in (joined..).zip(&self.certain) {
                scratch.columns[column * rows..][..rows].fill(scratch.certain[place]);
            }
            for (column, op) in (joined + self.certain.len()..).zip(&self.works) {
                let (before, rest) = scratch.columns.split_at_mut(column * rows);
                work(op, before, &mut rest[..rows]);
            }
            self.merge(rows, scratch, budget)?;
        }
        Ok(())
    }

    /// Lays out the next so many ways to take a row from each joined stage.
    fn join(&self, earlier: &[Self], rows: usize, scratch: &mut KernelScratch) {
        let stretch = |join: usize| earlier[self.joins[join]].rows();
        scratch.chances.clear();
        for row in 0..rows {
            let (mut column, mut chance) = (0, 1.0);
            for (join, &pick) in scratch.picks.iter().enumerate() {
                let (values, share) = earlier[self.joins[join]].row(stretch(join).start + pick);
                for &value in values {
                    scratch.columns[column * rows + row] = value;
                    column += 1;
                }
                chance *= share;
            }
            scratch.chances.push(chance);
            next_pick(&mut scratch.picks, |join| stretch(join).len());
        }
    }

    /// Adds the rows that were laid out to `merged`. If the stage rolls, each becomes a row for every sum.
    fn merge(&mut self, rows: usize, scratch: &mut KernelScratch, budget: &mut Budget) -> SolveResult<()> {
        budget.has_room(2 * self.merged.bytes())?;
        let KernelScratch { columns, chances, tuple, answers, .. } = scratch;
        let cost = self.merged.tuples.lookup_cost() / 2;
        budget.spend(rows * cost)?;
        for (row, &chance) in chances.iter().enumerate() {
            let value = |column: usize| columns[column * rows + row];
            tuple.clear();
            tuple.extend(self.keeps.iter().map(|&column| value(column)));
            let Some(roll) = &self.roll else {
                self.merged.add(tuple, chance);
                continue;
            };
            let sums = answers.of(roll, value, budget)?;
            budget.spend(sums.len() * self.merged.tuples.lookup_cost())?;
            budget.has_room(2 * (self.merged.bytes() + sums.len() * self.merged.tuples.bytes_each()))?;
            tuple.push(0);
            for &(sum, share) in sums {
                tuple[self.keeps.len()] = sum;
                self.merged.add(tuple, chance * share);
            }
        }
        Ok(())
    }
}
