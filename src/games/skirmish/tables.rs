//! The tables of `skirmish`.

use crate::games::duel::tables::{DUELS, FIGHTERS};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Misplaced, Rung, TableRules};
use crate::rules::shape::{EFFECTS, OPTIONS, Shape, TableShape};

pub(super) const MAX_MEN: usize = 64;

/// The tables that a man plays.
pub(super) const PLAYED: &[&str] = &["skirmish", "duel"];

pub(super) static RULES: KindRules = KindRules {
    name: "skirmish",
    chapters: &[&FIGHTERS, &DUELS, &SKIRMISHES],
    cast: CastRules {
        too_many: "a skirmish has at most 64 men; for more, try kind = \"battle\"",
        ..CastRules::new("fighters", 1..=MAX_MEN)
    },
    template: include_str!("template.toml"),
};

static SKIRMISHES: Chapter =
    Chapter { advice, idle, ..Chapter::new(&[SKIRMISH], include_str!("rules.toml"), include_str!("glossary.toml")) };

const SKIRMISH: TableRules =
    TableRules::new("skirmish", Shape::Table(&TableShape::rules(&[OPTIONS, EFFECTS])), "Fighting")
        .on("fighter", Rung::Rules)
        .with_unprinted(&["side"]);

fn idle(table: &str, key: &str) -> Option<(&'static str, &'static str)> {
    Some(match (table, key) {
        (_, "max_attacks") => ("a skirmish is bounded by its rounds", "set `skirmish.max_rounds`"),
        (_, "target") => ("two men have no choice of foe", "remove it, or add a third man"),
        _ => return None,
    })
}

fn advice(misplaced: &Misplaced) -> Option<String> {
    matches!(misplaced.key, "count" | "number" | "size" | "men").then(|| "did you mean `copies`?".to_owned())
}
