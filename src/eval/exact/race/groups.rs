//! Parts of a state that play apart from each other.
//!
//! In a plain duel one man's momentum and his foe's wounds make a group, and the other two make another. What both
//! may read is shared: the parts that no dice change, and those that no phase reads.

use rustc_hash::FxHashMap;

use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::model::{StateModel, StatePhase};
use crate::eval::flat::ValueId;

/// The state variables, by index, split into independent groups and those that every group may read.
pub(in crate::eval::exact) struct Partition {
    pub shared: Vec<usize>,
    pub groups: Vec<VariableGroup>,
}

/// State variables that depend only on each other and on shared ones, such as one man's momentum.
pub(in crate::eval::exact) struct VariableGroup {
    /// Their indices in [`StateModel::parts`], in ascending order.
    pub parts: Vec<usize>,
    /// For each phase, this group's values that the route, the fault code or the shared variables depend on.
    pub signals: Vec<Vec<ValueId>>,
}

/// Which independent group's state variables and dice a value depends on: none, one, or several.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    Group(usize),
    Several,
}

/// None unless there are two groups or more.
pub(in crate::eval::exact) fn find(model: &StateModel, budget: &mut Budget) -> SolveResult<Option<Partition>> {
    let shared = shared_parts(model, budget)?;
    // A group goes by the number of one of its parts, its leader. At first each part leads a group of its own.
    let mut leaders: Vec<Option<usize>> =
        shared.iter().zip(0..).map(|(shared, part)| (!shared).then_some(part)).collect();
    let rollers: Vec<_> = model.phases.iter().map(|phase| unite(model, phase, &mut leaders)).collect();
    let all = || 0..model.parts.len();
    let heads: Vec<usize> = all().filter(|&part| leaders[part] == Some(part)).collect();
    if heads.len() < 2 {
        return Ok(None);
    }
    let mut signals = Vec::new();
    for (phase, dice) in model.phases.iter().zip(rollers) {
        signals.push(signals_of(model, phase, &leaders, dice, budget)?);
    }
    let group = |head: usize| {
        let own =
            |all: &Vec<(usize, ValueId)>| all.iter().filter(|signal| signal.0 == head).map(|signal| signal.1).collect();
        VariableGroup {
            parts: all().filter(|&part| leaders[part] == Some(head)).collect(),
            signals: signals.iter().map(own).collect(),
        }
    };
    Ok(Some(Partition {
        shared: all().filter(|&part| shared[part]).collect(),
        groups: heads.into_iter().map(group).collect(),
    }))
}

/// Puts each part that a phase sets in one group with the parts that it reads, and with those that read the same dice.
/// Gives, for each die, a part that reads it.
fn unite(model: &StateModel, phase: &StatePhase, leaders: &mut [Option<usize>]) -> FxHashMap<ValueId, usize> {
    let mut dice = FxHashMap::default();
    for &(part, value) in &phase.sets {
        let Some(leader) = leaders[part] else { continue };
        for val in model.reached([value]) {
            let other =
                if model.is_rolled(val) { Some(*dice.entry(val).or_insert(part)) } else { model.part_read_by(val) };
            if let Some(led) = other.and_then(|other| leaders[other]) {
                for it in leaders.iter_mut().flatten().filter(|it| **it == led) {
                    *it = leader;
                }
            }
        }
    }
    dice
}

/// For each part, whether it is shared. One is not if a phase reads it, and dice or such a part decide it.
fn shared_parts(model: &StateModel, budget: &mut Budget) -> SolveResult<Vec<bool>> {
    let read = model.parts_read(model.phases.iter().flat_map(StatePhase::roots));
    let sets = model.phases.iter().flat_map(|phase| &phase.sets).filter(|set| read.contains(&set.0));
    let sets: Vec<(usize, Vec<ValueId>)> = sets.map(|&(part, value)| (part, model.reached([value]))).collect();
    let mut shared = vec![true; model.parts.len()];
    loop {
        budget.spend(sets.iter().map(|set| 5 * set.1.len()).sum())?;
        let by_chance =
            |&val: &ValueId| model.is_rolled(val) || model.part_read_by(val).is_some_and(|part| !shared[part]);
        match sets.iter().find(|(part, made_of)| shared[*part] && made_of.iter().any(by_chance)) {
            Some(&(part, _)) => shared[part] = false,
            None => return Ok(shared),
        }
    }
}

/// The largest values that are one group's alone, with that group. `dice` gives a part of the group that rolls each.
fn signals_of(
    model: &StateModel,
    phase: &StatePhase,
    leaders: &[Option<usize>],
    mut dice: FxHashMap<ValueId, usize>,
    budget: &mut Budget,
) -> SolveResult<Vec<(usize, ValueId)>> {
    let shared_sets = phase.sets.iter().filter(|set| leaders[set.0].is_none());
    let roots: Vec<ValueId> = shared_sets.map(|set| set.1).chain([phase.route, phase.fault]).collect();
    let all = model.reached(roots.iter().copied());
    loop {
        budget.spend(200 * all.len())?;
        let mut owners: FxHashMap<ValueId, Owner> = FxHashMap::default();
        for &val in &all {
            let owner = match model.part_read_by(val).or(dice.get(&val).copied()) {
                Some(part) => leaders[part].map_or(Owner::Nobody, Owner::Group),
                None => model.flat[val].parts().iter().map(|part| owners[part]).fold(Owner::Nobody, Owner::and),
            };
            owners.insert(val, owner);
        }
        let outside = model.flat.reached(roots.iter().copied(), |val| owners[&val] != Owner::Several);
        let signal = |val: ValueId| if let Owner::Group(group) = owners[&val] { Some((group, val)) } else { None };
        let signals: Vec<(usize, ValueId)> = outside.into_iter().filter_map(signal).collect();
        // A die that only decides an ending, such as a roll to escape, goes to the group that it is read with.
        let unclaimed = signals.iter().find_map(|&(group, signal)| {
            let die =
                model.reached([signal]).into_iter().find(|val| model.is_rolled(*val) && !dice.contains_key(val))?;
            Some((die, group))
        });
        match unclaimed {
            Some((die, group)) => dice.insert(die, group),
            None => return Ok(signals),
        };
    }
}

impl Owner {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, only) | (only, Self::Nobody) => only,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}
