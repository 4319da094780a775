//! The tables of `morituri`.

use crate::error::Result;
use crate::rules::declaration::{Cast, Chapter, KindRules, Rung, StandIn, TableRules};
use crate::rules::shape::{Group, MEASURED, Shape};
use crate::rules::tree::Table;

pub(super) const MAX_TEAMS: usize = 256;

pub(super) static RULES: KindRules = KindRules {
    name: "morituri",
    chapters: &[&MORITURI],
    cast: Cast { stand_ins: Some(two_teams), ..Cast::new("teams", 1..=MAX_TEAMS) },
    template: include_str!("template.toml"),
};

static MORITURI: Chapter = Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml"));

const TABLES: &[TableRules] = &[
    table("team", Shape::Table(&MEASURED), Rung::Default),
    table("teams", Shape::Group(&Group::cast("team", &MEASURED)), Rung::Member),
    table("morituri", Shape::Table(&MEASURED), Rung::Rules),
];

const fn table(name: &'static str, shape: Shape, rung: Rung) -> TableRules {
    let help = "this game keeps no counters: of the bouts so far, a rule can read only `survived` and `field`";
    TableRules::new(name, shape, "Nos Morituri").on("team", rung).without_counters(help)
}

fn two_teams(_: &Table) -> Result<Vec<StandIn>> {
    Ok(["a", "b"].map(StandIn::named).into())
}
