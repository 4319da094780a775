//! A small `skirmish`, for the tests that every kind must pass.

use crate::games::duel::sample::FIGHT;
use crate::play::sample::Sample;

pub(super) static SAMPLE: Sample = Sample {
    rules: "fighter = { health = 2, skill = 50, weapon = 1 }\nduel.next.momentum = 0\nskirmish.max_rounds = 30\n\
            fighters = { a = { copies = 2 }, b = { target = 'foe.wounds' } }",
    pitfall: ("duel.roll", "1d20"),
    agrees: |story, row| {
        story.contains(&format!("Victory for {} after {} round", row.name("winner"), row.number("rounds")))
    },
    deciding: &[("duel", FIGHT), ("duel.endings", "killed yielded escaped"), ("skirmish", "reaches target")],
};
