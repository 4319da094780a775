//! The tables of `progression`.

use crate::games::duel::tables::{COSTS, FIGHTERS, MAX_FIGHTERS};
use crate::games::skills::test::tables::{SUBJECT, TESTS};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Rung, TableRules};
use crate::rules::shape::{FLAT, GroupShape, METRICS, Shape, TableShape};

pub(super) static RULES: KindRules = KindRules {
    name: "progression",
    chapters: &[&FIGHTERS, &TESTS, &PROGRESSION],
    cast: CastRules::new("fighters", 1..=MAX_FIGHTERS),
    template: include_str!("template.toml"),
};

static PROGRESSION: Chapter = Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml"));

const TABLES: &[TableRules] = &[
    TableRules::new("progression", Shape::Table(&TableShape::rules(&[COSTS, METRICS])), SUBJECT)
        .on("fighter", Rung::Rules)
        .borrowing(&["test"])
        .with_set_up(&["tests", "modifier"])
        .without_counters("a progression keeps no counters: of the tests so far, a rule can read only his `skill`"),
    TableRules::new("talents", Shape::Group(&GroupShape::catalogue("talent", &TALENT)), SUBJECT),
    TableRules::new("professions", Shape::Group(&GroupShape::catalogue("profession", &PROFESSION)), SUBJECT),
];
const TALENT: TableShape = TableShape { fixed: &["skill", "at"], ..FLAT };
const PROFESSION: TableShape = TableShape { fixed: &["talents"], ..FLAT };
