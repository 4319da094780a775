//! The tables of `contest`.

use crate::games::duel::tables::{CHOICES, FIGHTERS, FINISH, MAX_FIGHTERS};
use crate::games::skills::test::tables::{SUBJECT, TESTS};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Rung, TableRules};
use crate::rules::shape::{EFFECTS, ENDINGS, METRICS, NEXT, SHARED, Shape, TableShape};

pub(super) static RULES: KindRules = KindRules {
    name: "contest",
    chapters: &[&FIGHTERS, &TESTS, &CONTESTS],
    cast: CastRules::new("fighters", 1..=MAX_FIGHTERS),
    template: include_str!("template.toml"),
};

static CONTESTS: Chapter =
    Chapter { idle, ..Chapter::new(&[CONTEST], include_str!("rules.toml"), include_str!("glossary.toml")) };

const CONTEST: TableRules = TableRules::new("contest", Shape::Table(&SHAPE), SUBJECT)
    .on("fighter", Rung::Rules)
    .borrowing(&["test"])
    .being_set_up();

const SHAPE: TableShape = TableShape::rules(&[ENDINGS, NEXT, FINISH, SHARED, CHOICES, EFFECTS, METRICS]);

fn idle(table: &str, key: &str) -> Option<(&'static str, &'static str)> {
    Some(match (table.rsplit('.').next()?, key) {
        ("endings", _) => ("the contest has no such ending", "name it under `[contest.endings]` too, as false"),
        ("next", _) => ("the contest has no such counter", "name it under `[contest.next]` too"),
        _ => return None,
    })
}
