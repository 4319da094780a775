//! The chances of some values falling together, when some others are given.
//!
//! It never goes through every way that the dice can fall. [`answers`] gives each dice term's distribution, and a
//! [`schedule`] joins those in small tables, one [`stage`] at a time, merging equal rows as it goes. Each stage
//! remembers its table by the few values that it reads, so that most are worked out only once for many states.

mod answers;
mod columns;
pub(super) mod pools;
pub(super) mod rolls;
mod schedule;
mod scores;
mod stage;

use columns::{moved, work};
use rustc_hash::FxHashMap;
use schedule::schedule;
use stage::{JoinTable, KernelScratch};

use super::budget::{Budget, SolveResult};
use crate::eval::flat::{Flat, Op, ValueId};
use crate::id::Id;

/// Gives the joint chances of some values, for any values of those that it is given.
pub(super) struct Kernel {
    /// The values without dice: those given, the constants, and then one for each of `works`.
    certain: Vec<i64>,
    /// Operations on places of `certain`.
    works: Vec<Op<usize>>,
    stages: Vec<JoinTable>,
    /// The case of each stage for the values last given.
    cases: Vec<u32>,
    /// Where to find each value that was asked for.
    roots: Vec<RootSource>,
    scratch: KernelScratch,
}

/// Where a kernel finds a value that was asked for.
#[derive(Clone, Copy)]
enum RootSource {
    /// A place of [`Kernel::certain`].
    Certain(usize),
    /// A column of the last stage.
    LaneColumn(usize),
}

/// All that `roots` are made of, parts first, without looking inside the `whole` values.
pub(super) fn reached(
    flat: &Flat,
    roots: impl IntoIterator<Item = ValueId>,
    whole: impl Fn(ValueId) -> bool,
) -> Vec<ValueId> {
    let mut waiting: Vec<_> = roots.into_iter().collect();
    let mut seen = vec![false; waiting.iter().max().map_or(0, |last| last.index() + 1)];
    let mut reached = Vec::new();
    while let Some(val) = waiting.pop() {
        if !std::mem::replace(&mut seen[val], true) {
            reached.push(val);
            if !whole(val) {
                waiting.extend(flat[val].parts());
            }
        }
    }
    reached.sort_unstable();
    reached
}

impl Kernel {
    /// The `given` values must cover every slot, tick and retry that is read. None stands for one that never is.
    pub fn new(flat: &Flat, given: &[Option<ValueId>], roots: &[ValueId]) -> Self {
        // Each value that needs no dice gets a place in `certain`. The others are `random`, and go to the stages.
        let mut places: FxHashMap<ValueId, usize> =
            given.iter().zip(0..).filter_map(|(val, at)| Some(((*val)?, at))).collect();
        let mut needed = reached(flat, roots.iter().copied(), |val| places.contains_key(&val));
        let mut random = vec![false; needed.last().map_or(0, |last| last.index() + 1)];
        needed.retain(|val| !places.contains_key(val));
        let (mut certain, mut works) = (vec![0; given.len()], Vec::new());
        let (constants, others): (Vec<ValueId>, Vec<ValueId>) =
            needed.iter().partition(|&&val| flat.known(val).is_some());
        for val in constants.into_iter().chain(others) {
            random[val] = matches!(flat[val], Op::Dice { .. }) || flat[val].parts().iter().any(|&part| random[part]);
            if !random[val] {
                works.extend(flat.known(val).is_none().then(|| moved(&flat[val], |part| places[&part])));
                places.insert(val, certain.len());
                certain.push(flat.known(val).unwrap_or(0));
            }
        }
        let specs = schedule(flat, &random, roots);
        let stages = specs.iter().map(|spec| JoinTable::new(flat, spec, &specs, &places)).collect();
        let columns: FxHashMap<ValueId, usize> = specs[specs.len() - 1].keeps.iter().copied().zip(0..).collect();
        let source = |root| {
            columns.get(root).map_or_else(|| RootSource::Certain(places[root]), |&at| RootSource::LaneColumn(at))
        };
        let roots = roots.iter().map(source).collect();
        Self { certain, works, stages, cases: Vec::new(), roots, scratch: KernelScratch::default() }
    }

    /// Hands `each` every way that the roots can fall, with its chance.
    pub fn solve(
        &mut self,
        given: impl IntoIterator<Item = i64>,
        budget: &mut Budget,
        mut each: impl FnMut(&[i64], f64, &mut Budget) -> SolveResult<()>,
    ) -> SolveResult<()> {
        budget.spend(40 + self.certain.len() + 5 * self.works.len())?;
        for (place, value) in given.into_iter().enumerate() {
            self.certain[place] = value;
        }
        for (place, op) in (self.certain.len() - self.works.len()..).zip(&self.works) {
            let (before, rest) = self.certain.split_at_mut(place);
            work(op, before, &mut rest[..1]);
        }
        self.cases.clear();
        for at in 0..self.stages.len() {
            let (earlier, rest) = self.stages.split_at_mut(at);
            let case = rest[0].case(earlier, &self.cases, &self.certain, &mut self.scratch, budget)?;
            self.cases.push(case);
        }
        let last = self.stages.len() - 1;
        let (rows, mut values) = (self.stages[last].rows(self.cases[last]), vec![0; self.roots.len()]);
        budget.spend(rows.len() * (4 + 2 * values.len()))?;
        for row in rows {
            let (columns, chance) = self.stages[last].row(row);
            for (value, source) in values.iter_mut().zip(&self.roots) {
                *value = match *source {
                    RootSource::Certain(place) => self.certain[place],
                    RootSource::LaneColumn(column) => columns[column],
                };
            }
            each(&values, chance, budget)?;
        }
        Ok(())
    }
}
