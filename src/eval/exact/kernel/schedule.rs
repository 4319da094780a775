//! The order in which a step's dice are brought together.
//!
//! Values that share no dice stay in tables of their own until an operation needs both. All that can be worked out
//! within a table is done before it is joined to another, and then its equal rows merge: so a d100 has become miss,
//! hit or critical before it meets the weapon's roll.

use std::collections::BTreeSet;

use crate::eval::flat::{Flat, Op, ValueId};
use crate::id::Id;

/// The recipe for one probability table of a kernel: the earlier tables to join, and the operations to do on each row.
#[derive(Default)]
pub(super) struct TableSpec {
    pub joins: Vec<usize>,
    /// The values without dice that it reads.
    pub certain: Vec<ValueId>,
    /// The operations that it works out. A roll of dice is always alone in its table.
    pub works: Vec<ValueId>,
    /// The columns that are needed later.
    pub keeps: Vec<ValueId>,
}

/// The working state for ordering the operations that depend on dice, and sharing them out among probability tables.
struct Scheduler<'a> {
    flat: &'a Flat,
    random: &'a [bool],
    /// For each value, the dice-dependent operations that read it; `unread` counts those not yet scheduled.
    readers: Vec<Vec<ValueId>>,
    unread: Vec<usize>,
    /// For each operation, how many of its dice-dependent operands are not yet scheduled. At 0 it is `ready`.
    waits: Vec<usize>,
    ready: BTreeSet<ValueId>,
    /// For each dice-dependent value, the index in `specs` of the table that now holds it.
    homes: Vec<usize>,
    specs: Vec<TableSpec>,
}

/// The tables that work out the `random` values. The last one holds all the random roots.
pub(super) fn schedule(flat: &Flat, random: &[bool], roots: &[ValueId]) -> Vec<TableSpec> {
    let size = random.len();
    let mut readers = vec![Vec::new(); size];
    let mut waits = vec![0; size];
    for val in ValueId::all(size).filter(|&val| random[val]) {
        for part in flat[val].parts().into_iter().filter(|&part| random[part]) {
            readers[part].push(val);
            waits[val] += 1;
        }
    }
    let mut unread: Vec<usize> = readers.iter().map(Vec::len).collect();
    for &root in roots.iter() {
        unread[root] += 1;
    }
    let ready = ValueId::all(size).filter(|&val| random[val] && waits[val] == 0).collect();
    let mut scheduler =
        Scheduler { flat, random, readers, unread, waits, ready, homes: vec![0; size], specs: Vec::new() };
    while let Some(next) = scheduler.choose() {
        scheduler.add_table(scheduler.tables_of(&flat[next].parts()), Some(next));
    }
    let last = scheduler.tables_of(roots);
    if last.len() != 1 {
        scheduler.add_table(last, None);
    }
    scheduler.specs
}

impl Scheduler<'_> {
    fn tables_of(&self, vals: &[ValueId]) -> Vec<usize> {
        let homes = vals.iter().filter(|&&val| self.random[val]).map(|&val| self.homes[val]);
        homes.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn is_dice(&self, val: ValueId) -> bool {
        matches!(self.flat[val], Op::Dice { .. })
    }

    /// Work within the newest table can only shrink it, so that goes first. The rest goes in the order written.
    fn choose(&self) -> Option<ValueId> {
        let newest = self.specs.last().map_or(&[][..], |spec| &spec.keeps);
        let readers = newest.iter().flat_map(|&val| &self.readers[val]).copied();
        let shrinks = |val: &ValueId| {
            self.ready.contains(val) && !self.is_dice(*val) && self.tables_of(&self.flat[*val].parts()).len() == 1
        };
        readers.filter(shrinks).min().or(self.ready.first().copied())
    }

    fn add_table(&mut self, joins: Vec<usize>, first: Option<ValueId>) {
        let home = self.specs.len();
        let mut columns: Vec<ValueId> = joins.iter().flat_map(|&table| self.specs[table].keeps.clone()).collect();
        for &val in columns.iter() {
            self.homes[val] = home;
        }
        let mut spec = TableSpec { joins, ..TableSpec::default() };
        if let Some(first) = first {
            self.work(first, &mut spec);
            if !self.is_dice(first) {
                let readers = columns.iter().chain([&first]).flat_map(|&val| &self.readers[val]);
                self.absorb(readers.copied().collect(), &mut spec);
            }
        }
        columns.extend(&spec.works);
        spec.keeps = columns.into_iter().filter(|&val| self.unread[val] > 0).collect();
        self.specs.push(spec);
    }

    /// Adds the work that needs nothing new. A table that reads fewer slots is found in the cache more often.
    fn absorb(&mut self, mut candidates: BTreeSet<ValueId>, spec: &mut TableSpec) {
        while let Some(val) = candidates.pop_first() {
            let at_hand = |part: &ValueId| {
                if self.random[*part] {
                    self.homes[*part] == self.specs.len()
                } else {
                    self.flat.known(*part).is_some() || spec.certain.contains(part)
                }
            };
            if self.ready.contains(&val) && !self.is_dice(val) && self.flat[val].parts().iter().all(at_hand) {
                self.work(val, spec);
                candidates.extend(&self.readers[val]);
            }
        }
    }

    fn work(&mut self, val: ValueId, spec: &mut TableSpec) {
        self.ready.remove(&val);
        self.homes[val] = self.specs.len();
        spec.works.push(val);
        for part in self.flat[val].parts() {
            if self.random[part] {
                self.unread[part] -= 1;
            } else if !spec.certain.contains(&part) {
                spec.certain.push(part);
            }
        }
        for &reader in &self.readers[val] {
            self.waits[reader] -= 1;
            if self.waits[reader] == 0 {
                self.ready.insert(reader);
            }
        }
    }
}
