//! A small `campaign`, for the tests that every kind must pass.

use crate::play::sample::{Sample, count};

pub(crate) static SAMPLE: Sample = Sample {
    rules: "campaign = { games = 2, stables = 2 }\nstable.berths = 3",
    pitfall: ("duel.roll", "1d200"),
    agrees: |story, row| {
        let end =
            if row.name("winner") == "tie" { "shares the win" } else { &format!("{} wins with", row.name("winner")) };
        story.contains(end) && count(story, " meets ") == row.number("bouts")
    },
    deciding: &[
        ("campaign", "dies appeals retires perishes over match score blackball_at accolade_streak"),
        ("duel", "draw backlash endings.killed endings.yielded"),
        ("auction", "bought retry"),
        ("stable", "fights recruits"),
        ("mercy", "spared"),
    ],
};
