//! The tables of `test`.

use crate::games::duel::tables::{FIGHTERS, MAX_FIGHTERS};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Rung, TableRules};
use crate::rules::shape::{MEASURED, Shape};

pub(super) static RULES: KindRules = KindRules {
    name: "test",
    chapters: &[&FIGHTERS, &TESTS],
    cast: CastRules::new("fighters", 1..=MAX_FIGHTERS),
    template: include_str!("template.toml"),
};

pub(in crate::games::skills) static TESTS: Chapter =
    Chapter::new(&[TEST], include_str!("rules.toml"), include_str!("glossary.toml"));

pub(in crate::games::skills) const SUBJECT: &str = "Skills";
const TEST: TableRules = TableRules::new("test", Shape::Table(&MEASURED), SUBJECT)
    .on("fighter", Rung::Rules)
    .with_set_up(&["modifier"])
    .without_counters(
        "a test keeps no counters: of what went before, a rule can read only `attempt`; in a contest, `round` and \
     `rounds_won`; in a progression, his `skill`; a contest has `[contest.next]`",
    );
