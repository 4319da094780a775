//! The tables of `battle`.

use crate::games::duel::tables::{FIGHT, FOE};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Rung, TableRules};
use crate::rules::shape::{GroupShape, KeySort, Shape, TableShape};

pub(super) static RULES: KindRules = KindRules {
    name: "battle",
    chapters: &[&BATTLES],
    cast: CastRules {
        too_many: "a battle has two sides: add the troops of allies together, as one army",
        ..CastRules::new("armies", 2..=2)
    },
    template: include_str!("template.toml"),
};

static BATTLES: Chapter = Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml"));

const SUBJECT: &str = "Battles";
const TABLES: &[TableRules] = &[
    TableRules::new("army", Shape::Table(&FOE), SUBJECT).on("army", Rung::Default),
    TableRules::new("armies", Shape::Group(&GroupShape::cast("army", &FOE)), SUBJECT).on("army", Rung::Member),
    TableRules::new("arms", Shape::Table(&TableShape::of(KeySort::Names)), SUBJECT),
    TableRules::new("battle", Shape::Table(&FIGHT), SUBJECT).on("army", Rung::Rules),
];
