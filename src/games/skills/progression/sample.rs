//! A small `progression`, for the tests that every kind must pass.

use crate::play::sample::{Sample, count};

pub(super) static SAMPLE: Sample = Sample {
    rules: "progression = { tests = 20, costs = { 1 = 30 } }\nfighters.a = { uses = 'endurance', endurance = 41 }",
    pitfall: ("test.roll", "1d60"),
    agrees: |story, row| {
        story.contains(&format!("a has skill {}", row.number("skill.a")))
            && count(story, "talent diver") == row.number("talent.diver.a")
    },
    deciding: &[("test", "success critical_success critical_failure roll"), ("progression", "xp keeps_surplus")],
};
