//! A small `morituri`, for the tests that every kind must pass.

use crate::play::sample::{Sample, count};

pub(super) static SAMPLE: Sample = Sample {
    rules: "teams = { a.size = 3, b.role = 'beast' }\nmorituri.metrics.fought = 'survived + 1'",
    pitfall: ("morituri.roll", "1d20"),
    agrees: |story, row| {
        let end = if row.name("winner") == "none" { "a and b, in a tie" } else { row.name("winner") };
        story.contains(&format!("win goes to {end}.")) && count(story, "the Emperor rolls") == row.number("bouts")
    },
    deciding: &[("morituri", "lives score emperor")],
};
