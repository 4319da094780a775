//! The tables of `mercy`.

use super::cases;
use crate::rules::declaration::{CastRules, Chapter, KindRules, Misplaced, Rung, TableRules};
use crate::rules::shape::{GroupShape, MEASURED, Shape};

const MAX_CASES: usize = 10_000;

pub(super) static RULES: KindRules = KindRules {
    name: "mercy",
    chapters: &[&MERCY],
    cast: CastRules { stand_ins: Some(cases::stand_ins), ..CastRules::new("cases", 1..=MAX_CASES) },
    template: include_str!("template.toml"),
};

pub(in crate::games) static MERCY: Chapter =
    Chapter { advice, ..Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml")) };

const SUBJECT: &str = "The crowd";
const TABLES: &[TableRules] = &[
    TableRules::new("mercy", Shape::Table(&MEASURED), SUBJECT).on("mercy", Rung::Rules),
    TableRules::new("cases", Shape::Group(&GroupShape::cast("case", &MEASURED)), SUBJECT)
        .on("mercy", Rung::Member)
        .with_unprinted(&["rank", "accolades", "dealt", "taken", "unconscious"])
        .without_counters("a case is one appeal, and keeps no counters: give it the value as a trait"),
];

fn advice(misplaced: &Misplaced) -> Option<String> {
    let is_unseen = matches!(misplaced.key, "skill" | "wounds");
    is_unseen.then(|| "the crowd sees `rank`, `accolades`, `dealt` and `taken`".to_owned())
}
