//! A small `test`, for the tests that every kind must pass.

use crate::play::sample::Sample;

pub(super) static SAMPLE: Sample = Sample {
    rules: "test.retries = 2\nfighters = { a.skill = 40, b.uses = 'athletics' }",
    pitfall: ("test.roll", "1d10"),
    agrees: |story, row| {
        let verb = if row.number("success.a") == 1 { "succeeds" } else { "fails" };
        story.contains(&format!("a {verb} after {} attempt", row.number("attempts.a")))
    },
    deciding: &[("test", "success critical_success critical_failure roll")],
};
