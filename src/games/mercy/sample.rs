//! A small `mercy`, for the tests that every kind must pass.

use crate::play::sample::{Sample, count};

pub(super) static SAMPLE: Sample = Sample {
    rules: "cases.a.rank = 'veteranus'\nmercy.metrics.face = 'roll'",
    pitfall: ("mercy.roll", "1d4"),
    agrees: |story, row| count(story, "spares him") == row.number("spared.a"),
    deciding: &[("mercy", "spared roll modifier")],
};
