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

use columns::{moved, work_one};
use rustc_hash::FxHashMap;
use schedule::schedule;
use stage::{JoinTable, KernelScratch};

use super::budget::{Budget, SolveResult};
use crate::eval::flat::{Flat, Op, ValueId};
use crate::id::Id;

/// A compiled calculation that takes known values, such as a state, and gives the joint distribution of some results.
pub(super) struct Kernel {
    /// The operations that need no dice. Their results are appended to [`KernelScratch::certain`].
    works: Vec<Op<usize>>,
    stages: Vec<JoinTable>,
    /// Where to find each value that was asked for.
    roots: Vec<RootSource>,
    /// A buffer for the roots' values.
    values: Vec<i64>,
    scratch: KernelScratch,
}

/// Where a [`Kernel`] finds one of its results: among the values that need no dice, or in its last table.
#[derive(Clone, Copy)]
enum RootSource {
    /// An index into [`KernelScratch::certain`].
    Certain(usize),
    Column(usize),
}

impl Kernel {
    /// The `given` values must cover every slot, tick and retry that is read. None stands for one that never is.
    pub fn new(flat: &Flat, given: &[Option<ValueId>], roots: &[ValueId]) -> Self {
        // Each value that needs no dice gets a place in `certain`. The others are `random`, and go to the stages.
        let mut places: FxHashMap<ValueId, usize> =
            given.iter().zip(0..).filter_map(|(val, at)| Some(((*val)?, at))).collect();
        let mut needed = flat.reached(roots.iter().copied(), |val| places.contains_key(&val));
        let mut random = vec![false; needed.last().map_or(0, |last| last.index() + 1)];
        needed.retain(|val| !places.contains_key(val));
        let (mut scratch, mut works) = (KernelScratch::default(), Vec::new());
        scratch.certain.resize(given.len(), 0);
        let (constants, others): (Vec<ValueId>, Vec<ValueId>) =
            needed.iter().partition(|&&val| flat.known(val).is_some());
        for val in constants.into_iter().chain(others) {
            random[val] = matches!(flat[val], Op::Dice { .. }) || flat[val].parts().iter().any(|&part| random[part]);
            if !random[val] {
                works.extend(flat.known(val).is_none().then(|| moved(&flat[val], |part| places[&part])));
                places.insert(val, scratch.certain.len());
                scratch.certain.push(flat.known(val).unwrap_or(0));
            }
        }
        let specs = schedule(flat, &random, roots);
        let mut stages: Vec<_> = specs.iter().map(|spec| JoinTable::new(flat, spec, &specs, &places)).collect();
        let (last, earlier) = stages.split_last_mut().expect("there is always a table for the roots");
        last.stand_alone(earlier);
        let columns: FxHashMap<ValueId, usize> = specs[specs.len() - 1].keeps.iter().copied().zip(0..).collect();
        let source =
            |root| columns.get(root).map_or_else(|| RootSource::Certain(places[root]), |&at| RootSource::Column(at));
        Self { works, stages, values: vec![0; roots.len()], roots: roots.iter().map(source).collect(), scratch }
    }

    /// Hands `each` every way that the roots can fall, with its chance.
    pub fn solve(
        &mut self,
        given: impl IntoIterator<Item = i64>,
        budget: &mut Budget,
        mut each: impl FnMut(&[i64], f64, &mut Budget) -> SolveResult<()>,
    ) -> SolveResult<()> {
        let Self { works, stages, roots, values, scratch } = self;
        budget.spend(40 + scratch.certain.len() + 3 * works.len())?;
        for (place, value) in given.into_iter().enumerate() {
            scratch.certain[place] = value;
        }
        for (place, op) in (scratch.certain.len() - works.len()..).zip(&*works) {
            scratch.certain[place] = work_one(op, &scratch.certain);
        }
        let (last, earlier) = stages.split_last_mut().expect("there is always a table for the roots");
        last.update_all(earlier, scratch, budget)?;
        budget.spend(last.rows().len() * (4 + 2 * values.len()))?;
        for row in last.rows() {
            let (columns, chance) = last.row(row);
            for (value, source) in values.iter_mut().zip(&*roots) {
                *value = match *source {
                    RootSource::Certain(place) => scratch.certain[place],
                    RootSource::Column(column) => columns[column],
                };
            }
            each(values, chance, budget)?;
        }
        Ok(())
    }
}
