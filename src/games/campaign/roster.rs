//! The men that a campaign under way begins with.

use super::schema::CampaignSchema;
use super::tables::ROSTER;
use crate::bind::{Binder, MAX_METRIC};
use crate::error::Problem;
use crate::rules::names::plain;
use crate::rules::tree::{Layer, RosterMan, Table, Value};

const COUNTS: [&str; 5] = ["skill", "wounds", "accolades", "streak", "bouts"];

/// His id is one more than his place in the roster.
#[derive(Debug, Clone)]
pub(super) struct Veteran {
    pub name: String,
    pub stable: usize,
    pub kind: usize,
    /// His skill, wounds, accolades, streak and bouts.
    pub counts: [i64; 5],
}

impl Veteran {
    pub fn skill(&self) -> i64 {
        self.counts[0]
    }

    pub fn wounds(&self) -> i64 {
        self.counts[1]
    }

    pub fn accolades(&self) -> i64 {
        self.counts[2]
    }
}

pub(super) fn men(rules: &Table) -> &[RosterMan] {
    rules.setting(ROSTER).and_then(|setting| setting.read().roster()).map_or(&[], |roster| &roster.men)
}

/// Each man's traits and counters, as a table under his name. A column that names a rule, a table or a weapon is neither.
pub(super) fn own_tables(rules: &Table) -> Vec<Table> {
    let is_trait = |column: &str| {
        let taken = ["duel", "tables", "weapons"].iter().any(|table| rules.get(&format!("{table}.{column}")).is_some());
        !taken && !COUNTS.contains(&column) && !["stable", "name", "type"].contains(&column)
    };
    let table = |man: &RosterMan| {
        let mut table = Table::new(&man.name, man.cells["name"].place.clone(), Layer::File);
        let cells = man.cells.iter().filter(|(column, _)| is_trait(column));
        table.entries.extend(cells.map(|(column, cell)| (column.clone(), cell.clone().into())));
        table
    };
    men(rules).iter().map(table).collect()
}

pub(super) fn veterans(binder: &mut Binder, schema: &CampaignSchema) -> Vec<Veteran> {
    let types: Vec<&str> = schema.types.iter().map(|kind| kind.0).collect();
    let veteran = |man: &RosterMan| {
        let stable = man.cells["stable"].text().unwrap_or_default();
        let by_name = |same: &dyn Fn(&str) -> bool| schema.stables.iter().position(|(name, _)| same(name));
        let stable = by_name(&|name| name == stable).or_else(|| by_name(&|name| plain(name) == plain(stable)));
        let kind = binder.errors.keep(man.cells["type"].choice("type", &types));
        let counts = COUNTS.map(|column| match man.cells.get(column).map(|cell| (cell, cell.read())) {
            Some((_, &Value::Whole(count @ ..=MAX_METRIC))) => count,
            Some((cell, _)) => {
                let problem = Problem::new(format!("{} is too large", cell.path)).at(&cell.place);
                binder.errors.add(problem.help("see whether the cell holds something else, such as a date"));
                0
            }
            None => 0,
        });
        Veteran { name: man.name.clone(), stable: stable.unwrap_or(0), kind: kind.unwrap_or(0), counts }
    };
    men(binder.rules).iter().map(veteran).collect()
}
