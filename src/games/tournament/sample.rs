//! A small `tournament`, for the tests that every kind must pass.

use crate::games::duel::sample::FIGHT;
use crate::play::sample::{Sample, count};

pub(super) static SAMPLE: Sample = Sample {
    rules: "fighter.health = 8\nfighters = { a.skill = 40, b.skill = 50, c.skill = 60 }",
    pitfall: ("duel.roll", "1d40"),
    agrees: |story, row| {
        ["a", "b", "c"]
            .iter()
            .all(|it| row.number(&format!("points.{it}")) == 2 * count(story, &format!("Victory for {it} after")))
    },
    deciding: &[("duel", FIGHT), ("duel.endings", "killed yielded escaped")],
};
