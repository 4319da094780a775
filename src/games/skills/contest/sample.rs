//! A small `contest`, for the tests that every kind must pass.

use crate::play::sample::Sample;

pub(super) static SAMPLE: Sample = Sample {
    rules: "contest.first_to = 2\nfighters = { a.skill = 40, b.skill = 50, c.skill = 60 }",
    pitfall: ("test.roll", "1d30"),
    agrees: |story, row| {
        story.contains(&format!("Victory for {} after {} round", row.name("winner"), row.number("rounds")))
    },
    deciding: &[("test", "success critical_success critical_failure roll"), ("contest", "score grade")],
};
