//! A small `battle`, for the tests that every kind must pass.

use crate::games::duel::sample::{FIGHT, tells_the_fight};
use crate::play::sample::Sample;

pub(super) static SAMPLE: Sample = Sample {
    rules: "armies = { a.infantry = 14, b.infantry = 9, b.cavalry = 2 }",
    pitfall: ("battle.roll", "1d40"),
    agrees: tells_the_fight,
    deciding: &[("battle", FIGHT), ("battle.endings", "routed withdrew")],
};
