//! The XP that it takes to leave each level.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bind::{Binder, ScopeCase, ScopeId};
use crate::error::Problem;
use crate::formula::Arithmetic;
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::rules::tree::{Entry, Table};

/// No skill is further from 0.
pub(super) const MAX_LEVEL: i64 = 10_000;
const MAX_COST: i64 = 1_000_000_000_000_000;

/// How the price of a level grows beyond those that are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum CostGrowth {
    Geometric,
    Linear,
}

/// The cost of `level`, which is one of `levels`. `start` is the character as he begins, and `now` as he makes a test.
pub(super) fn cost(binder: &mut Binder, [start, now]: [ScopeId; 2], level: NodeId, levels: Range<i64>) -> NodeId {
    let layers: Vec<&Entry> =
        binder[start].tables().filter_map(|table| table.get("costs")).flat_map(Entry::layers).collect();
    if layers.first().is_none_or(|top| top.table().is_none()) {
        let formula = binder.number(now, "costs");
        return binder.graph.apply_number(Arithmetic::Max, formula, 1);
    }
    let curve =
        [CostGrowth::Geometric, CostGrowth::Linear][binder.choice(start, "curve", "curve", &["geometric", "linear"])];
    let given = given(binder, start, layers.into_iter().filter_map(Entry::table).collect(), curve);
    let costs = StepFunction::new(curve.at(&given, levels.start), levels.map(|level| (level, curve.at(&given, level))));
    binder.graph.lookup(level, costs)
}

/// The levels that his tables of costs give, rising, and the cost of each. The tables come topmost first.
fn given<'r>(binder: &mut Binder<'r>, who: ScopeId, tables: Vec<&'r Table>, curve: CostGrowth) -> Vec<(i64, i64)> {
    let mut scope = binder[who].clone();
    scope.tiers.insert(0, ScopeCase::new("costs", tables.iter().copied().map(Some)).into());
    let (who, mut given) = (binder.enter(scope), BTreeMap::new());
    // Those beneath a whole table give no levels, but are still its `usual`.
    let in_force = tables.iter().position(|table| !table.edits).map_or(tables.len(), |whole| whole + 1);
    for (key, entry) in tables[..in_force].iter().flat_map(|table| &table.entries) {
        match key.parse::<i64>().ok().filter(|level| (0..=MAX_LEVEL).contains(level) && level.to_string() == *key) {
            Some(level) => {
                let least = i64::from(curve == CostGrowth::Geometric);
                given.entry(level).or_insert_with(|| binder.constant(who, key, least..=MAX_COST));
            }
            None => {
                let problem = Problem::new(format!("`{key}` in `costs` is no level from 0 to 10,000")).at(entry.key());
                binder.errors.add(problem.help("give levels and their XP: costs = { 21 = 100, 93 = 5000 }"));
            }
        }
    }
    if tables[..in_force].iter().all(|table| table.entries.is_empty()) {
        let problem = Problem::new(format!("`{}` gives no level", tables[0].path)).at(&tables[0].key);
        binder.errors.add(problem.help("give levels and their XP: costs = { 21 = 100, 93 = 5000 }"));
    }
    given.into_iter().collect()
}

impl CostGrowth {
    /// Along the nearest stretch between given levels, rounded with halves up. One level alone gives all its cost.
    fn at(self, given: &[(i64, i64)], level: i64) -> i64 {
        let next = given.partition_point(|known| known.0 <= level).min(given.len().saturating_sub(1)).max(1);
        let Some(&[(from, low), (to, high)]) = given.get(next - 1..=next) else {
            return given.first().map_or(1, |only| only.1.max(1));
        };
        let (along, length) = (level - from, to - from);
        let cost = match self {
            Self::Linear => {
                let twice = 2 * i128::from(high - low) * i128::from(along) + i128::from(length);
                i128::from(low) + twice.div_euclid(2 * i128::from(length))
            }
            Self::Geometric => {
                let cost = low as f64 * libm::pow(high as f64 / low as f64, along as f64 / length as f64);
                // A true half, such as 50 × 1.1 × 1.1, may have come out a hair less.
                libm::floor(cost + 0.5 + 1e-9) as i128
            }
        };
        cost.clamp(1, MAX_COST.into()) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::CostGrowth::{Geometric, Linear};

    #[test]
    fn costs_follow_the_nearest_stretch() {
        let given = [(10, 100), (12, 400), (14, 900)];
        assert_eq!(
            [0, 8, 9, 10, 11, 12, 13, 14, 15].map(|level| Geometric.at(&given, level)),
            [1, 25, 50, 100, 200, 400, 600, 900, 1350]
        );
        assert_eq!([9, 10, 11, 13, 15].map(|level| Linear.at(&given, level)), [1, 100, 250, 650, 1150]);
        assert_eq!([0, 99].map(|level| Geometric.at(&given[..1], level)), [100, 100]);
    }

    #[test]
    fn halves_round_up() {
        assert_eq!(Geometric.at(&[(0, 50), (1, 55)], 2), 61);
        assert_eq!(Geometric.at(&[(0, 50), (1, 35)], 2), 25);
        assert_eq!([-1, 1].map(|level| Linear.at(&[(0, 10), (2, 7)], level)), [12, 9]);
    }
}
