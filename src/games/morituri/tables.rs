//! The tables of `morituri`.

use crate::error::Result;
use crate::rules::declaration::{CastRules, Chapter, KindRules, Rung, StandIn, TableRules};
use crate::rules::shape::{EFFECTS, GroupShape, METRICS, NEXT, SHARED, Shape, TableShape};
use crate::rules::tree::Table;

pub(super) const MAX_TEAMS: usize = 256;

pub(super) static RULES: KindRules = KindRules {
    name: "morituri",
    chapters: &[&MORITURI],
    cast: CastRules { stand_ins: Some(two_teams), ..CastRules::new("teams", 1..=MAX_TEAMS) },
    template: include_str!("template.toml"),
};

static MORITURI: Chapter = Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml"));

const TABLES: &[TableRules] = &[
    table("team", Shape::Table(&TEAM), Rung::Default),
    table("teams", Shape::Group(&GroupShape::cast("team", &TEAM)), Rung::Member),
    table("morituri", Shape::Table(&BOUT), Rung::Rules),
];

const TEAM: TableShape = TableShape::rules(&[NEXT, EFFECTS, METRICS]);
const BOUT: TableShape = TableShape::rules(&[NEXT, SHARED, EFFECTS, METRICS]);

const fn table(name: &'static str, shape: Shape, rung: Rung) -> TableRules {
    TableRules::new(name, shape, "Nos Morituri").on("team", rung)
}

fn two_teams(_: &Table) -> Result<Vec<StandIn>> {
    Ok(["a", "b"].map(StandIn::named).into())
}
