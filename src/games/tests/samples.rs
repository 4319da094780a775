//! A small scenario of each kind, and how to read its stories.

use crate::play::rows::{RowLayout, Rows};

pub(super) struct Sample {
    pub kind: &'static str,
    pub rules: &'static str,
    /// A rule that every trial reads, and a die whose 1 comes up there in some trials only.
    pub pitfall: (&'static str, &'static str),
    /// Whether a story says what a row of `trials` does.
    pub agrees: fn(&str, &Row) -> bool,
}

pub(super) const SAMPLES: &[Sample] = &[
    Sample {
        kind: "duel",
        rules: "fighter.health = 12\nfighters.a.skill = 40\nfighters.b.weapon = '2d6'",
        pitfall: ("duel.roll", "1d20"),
        agrees: tells_the_fight,
    },
    Sample {
        kind: "tournament",
        rules: "fighter.health = 8\nfighters = { a.skill = 40, b.skill = 50, c.skill = 60 }",
        pitfall: ("duel.roll", "1d40"),
        agrees: |story, row| {
            ["a", "b", "c"]
                .iter()
                .all(|it| row.number(&format!("points.{it}")) == 2 * count(story, &format!("{it} wins")))
        },
    },
    Sample {
        kind: "battle",
        rules: "armies = { a.infantry = 14, b.infantry = 9, b.cavalry = 2 }",
        pitfall: ("battle.roll", "1d40"),
        agrees: tells_the_fight,
    },
    Sample {
        kind: "mercy",
        rules: "cases.a.rank = 'veteranus'\nmercy.metrics.face = 'roll'",
        pitfall: ("mercy.roll", "1d4"),
        agrees: |story, row| count(story, "spares him") == row.number("spared.a"),
    },
    Sample {
        kind: "campaign",
        rules: "campaign = { games = 2, stables = 2 }\nstable.berths = 3",
        pitfall: ("duel.roll", "1d200"),
        agrees: |story, row| {
            let end = if row.name("winner") == "tie" {
                "shares the win"
            } else {
                &format!("{} wins with", row.name("winner"))
            };
            story.contains(end) && count(story, " meets ") == row.number("bouts")
        },
    },
    Sample {
        kind: "test",
        rules: "test.retries = 2\nfighters = { a.skill = 40, b.uses = 'athletics' }",
        pitfall: ("test.roll", "1d10"),
        agrees: |story, row| {
            let verb = if row.number("success.a") == 1 { "succeeds" } else { "fails" };
            story.contains(&format!("a {verb} after {} attempt", row.number("attempts.a")))
        },
    },
    Sample {
        kind: "contest",
        rules: "contest.first_to = 2\nfighters = { a.skill = 40, b.skill = 50, c.skill = 60 }",
        pitfall: ("test.roll", "1d30"),
        agrees: |story, row| {
            story.contains(&format!("{} wins after {} round", row.name("winner"), row.number("rounds")))
        },
    },
    Sample {
        kind: "progression",
        rules: "progression = { tests = 20, costs = { 1 = 30 } }\nfighters.a = { uses = 'endurance', endurance = 41 }",
        pitfall: ("test.roll", "1d60"),
        agrees: |story, row| {
            story.contains(&format!("a has skill {}", row.number("skill.a")))
                && count(story, "talent diver") == row.number("talent.diver.a")
        },
    },
    Sample {
        kind: "morituri",
        rules: "teams = { a.size = 3, b.role = 'beast' }\nmorituri.metrics.fought = 'survived + 1'",
        pitfall: ("morituri.roll", "1d20"),
        agrees: |story, row| {
            let end = if row.name("winner") == "none" { "a and b, in a tie" } else { row.name("winner") };
            story.contains(&format!("win goes to {end}.")) && count(story, "the Emperor rolls") == row.number("bouts")
        },
    },
];

fn tells_the_fight(story: &str, row: &Row) -> bool {
    story.contains(&format!("{} wins after {} attack", row.name("winner"), row.number("attacks")))
}

fn count(story: &str, phrase: &str) -> i64 {
    story.matches(phrase).count() as i64
}

pub(in crate::games) struct Row<'a> {
    pub layout: &'a RowLayout,
    pub rows: &'a Rows,
    pub at: usize,
}

impl<'a> Row<'a> {
    pub fn all(layout: &'a RowLayout, rows: &'a Rows) -> Vec<Self> {
        (0..rows[0].len()).map(|at| Self { layout, rows, at }).collect()
    }

    fn column(&self, name: &str) -> usize {
        self.layout.columns.iter().position(|column| column.name == name).unwrap_or_else(|| panic!("no `{name}`"))
    }

    pub fn number(&self, column: &str) -> i64 {
        self.rows[self.column(column)][self.at]
    }

    pub fn name(&self, column: &str) -> &str {
        &self.layout.columns[self.column(column)].labels.as_ref().unwrap()[self.number(column) as usize]
    }
}
