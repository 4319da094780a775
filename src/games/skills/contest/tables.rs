//! The tables of `contest`.

use crate::games::duel::tables::{FIGHTERS, MAX_FIGHTERS};
use crate::games::skills::test::tables::{SUBJECT, TESTS};
use crate::rules::declaration::{Cast, Chapter, KindRules, Rung, TableRules};
use crate::rules::shape::{MEASURED, Shape};

pub(super) static RULES: KindRules = KindRules {
    name: "contest",
    chapters: &[&FIGHTERS, &TESTS, &CONTESTS],
    cast: Cast::new("fighters", 2..=MAX_FIGHTERS),
    template: include_str!("template.toml"),
};

static CONTESTS: Chapter = Chapter::new(&[CONTEST], include_str!("rules.toml"), include_str!("glossary.toml"));

const CONTEST: TableRules = TableRules::new("contest", Shape::Table(&MEASURED), SUBJECT)
    .on("fighter", Rung::Rules)
    .borrowing(&["test"])
    .without_counters(
        "a contest keeps no counters: of the rounds so far, a rule can read only `round` and `rounds_won`, as in \
     `[test]` modifier = \"10 * rounds_won\"",
    );
