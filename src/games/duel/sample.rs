//! A small `duel`, for the tests that every kind must pass.

use crate::play::sample::{Row, Sample};

pub(super) static SAMPLE: Sample = Sample {
    rules: "fighter.health = 12\nfighters.a.skill = 40\nfighters.b.weapon = '2d6'",
    pitfall: ("duel.roll", "1d20"),
    agrees: tells_the_fight,
    deciding: &[("duel", FIGHT), ("duel.endings", "killed yielded escaped")],
};

pub(in crate::games) const FIGHT: &str =
    "hit critical again draw backlash hurt wounds wounds_after initiative next.lost";

pub(in crate::games) fn tells_the_fight(story: &str, row: &Row) -> bool {
    story.contains(&format!("Victory for {} after {} attack", row.name("winner"), row.number("attacks")))
}
