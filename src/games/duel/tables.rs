//! The tables of `duel`, and those of a fighter in any kind.

use crate::bind::{BODY_PARTS, body_parts};
use crate::rules::declaration::{CastRules, Chapter, KindRules, Misplaced, Rung, TableRules};
use crate::rules::shape::{EFFECTS, ENDINGS, FLAT, GroupShape, KeySort, METRICS, NEXT, SHARED, Shape, TableShape};

pub(in crate::games) const MAX_FIGHTERS: usize = 256;

pub(super) static RULES: KindRules = KindRules {
    name: "duel",
    chapters: &[&FIGHTERS, &DUELS],
    cast: CastRules {
        too_many: "a duel has two sides, so remove one. To have each pair duel in turn, set kind = \"tournament\" in \
                   the file. For a fight of them all, set kind = \"skirmish\"",
        ..CastRules::new("fighters", 2..=2)
    },
    template: include_str!("template.toml"),
};

pub(in crate::games) static FIGHTERS: Chapter = Chapter {
    // Every type's class is read, to know the names of classes.
    always_read: &["class"],
    fallbacks: &[("skill", "melee")],
    advice: advise_on_kit,
    ..Chapter::new(OF_FIGHTERS, include_str!("fighter-rules.toml"), include_str!("fighter-glossary.toml"))
};
pub(in crate::games) static DUELS: Chapter = Chapter {
    advice: advise_on_duels,
    ..Chapter::new(&[DUEL, DUEL_START], include_str!("rules.toml"), include_str!("glossary.toml"))
};

const FIGHTING: &str = "Fighting";
const KIT: &str = "Weapons, armour and types";

const DUEL: TableRules = TableRules::new("duel", Shape::Table(&FIGHT), FIGHTING).on("fighter", Rung::Rules);
const DUEL_START: TableRules = TableRules::new("duel_start", Shape::Table(&FLAT), FIGHTING);
const OF_FIGHTERS: &[TableRules] = &[
    TableRules::new("fighter", Shape::Table(&FIGHTER), FIGHTING).on("fighter", Rung::Default),
    TableRules::new("fighters", Shape::Group(&NAMED), FIGHTING).on("fighter", Rung::Member).with_unprinted(&[
        "type",
        "uses",
        "profession",
    ]),
    TableRules::new("gladiator", Shape::Table(&FIGHTER), KIT).on("fighter", Rung::Typed).mattering_in(DUEL.name),
    TableRules::new("types", Shape::Group(&TYPES), KIT)
        .on("fighter", Rung::Type)
        .mattering_in(DUEL.name)
        .with_unprinted(&["class", "uses"]),
    TableRules::new("weapons", Shape::Group(&WEAPONS), KIT).on("fighter", Rung::Aside).mattering_in(DUEL.name),
    TableRules::new("pieces", Shape::Group(&PIECES), KIT).on("fighter", Rung::Aside).mattering_in(DUEL.name),
];

pub(in crate::games) const FIGHT: TableShape =
    TableShape::rules(&[ENDINGS, NEXT, SKIPS, SHARED, CHOICES, EFFECTS, METRICS]);
pub(in crate::games) const CHOICES: (&str, Shape) = (
    "choices",
    Shape::Group(&GroupShape::cast("choice", &TableShape { fixed: &["options", "when", "allowed"], ..FLAT })),
);
/// An army has its own reasons to skip, but shares values only through `[battle]`.
pub(in crate::games) const FOE: TableShape = TableShape::rules(&[ENDINGS, NEXT, SKIPS, EFFECTS, METRICS]);
const SKIPS: (&str, Shape) = ("skips", Shape::Table(&TableShape::of(KeySort::Names)));
/// How a race is won.
pub(in crate::games) const FINISH: (&str, Shape) =
    ("finish", Shape::Table(&TableShape { fixed: &["when", "lead"], ..FLAT }));
/// The price of each level of a skill.
pub(in crate::games) const COSTS: (&str, Shape) = ("costs", Shape::Whole(&TableShape::of(KeySort::Names)));
const FIGHTER: TableShape = TableShape::rules(&[
    ("armour", Shape::Whole(&ARMOUR)),
    ("weapon", Shape::Whole(&WEAPON)),
    COSTS,
    ENDINGS,
    NEXT,
    SKIPS,
    FINISH,
    EFFECTS,
    METRICS,
]);
const ARMOUR: TableShape = TableShape::of(KeySort::RowsOf(BODY_PARTS));
const WEAPON: TableShape = TableShape { fixed: &["damage", "uses"], ..TableShape::of(KeySort::Rules) };

const NAMED: GroupShape = GroupShape {
    most: Some(MAX_FIGHTERS),
    also_called: &["gladiators", "characters", "players"],
    ..GroupShape::cast("fighter", &FIGHTER)
};
const TYPES: GroupShape = GroupShape { most: Some(MAX_FIGHTERS), ..GroupShape::catalogue("type", &FIGHTER) };
const WEAPONS: GroupShape =
    GroupShape { example: Some("{ damage = \"1d8\" }"), ..GroupShape::catalogue("weapon", &WEAPON) };
const PIECES: GroupShape = GroupShape { example: Some("{ head = 3 }"), ..GroupShape::catalogue("piece", &ARMOUR) };

fn advise_on_kit(&Misplaced { table, key, homes, .. }: &Misplaced) -> Option<String> {
    let (group, _) = table.split_once('.')?;
    Some(match (group, key) {
        ("pieces", "armour" | "damage") => "name the parts that it covers: head = 3".to_owned(),
        ("weapons", "armour") => "only pieces give armour: add one to his list".to_owned(),
        ("weapons" | "pieces", _) => format!(
            "a weapon or a piece adds only to traits: give it `more_{key}`, and set `{}.{key} = \"usual + more_{key}\"`",
            homes.first()?
        ),
        _ => return None,
    })
}

fn advise_on_duels(&Misplaced { key, printed, .. }: &Misplaced) -> Option<String> {
    if key == "lost" {
        Some("for a man who starts hurt, set `starting_wounds`".to_owned())
    } else if printed.keys("pieces").any(|piece| piece == key) {
        Some(format!("a piece goes in a list: armour = [\"{key}\"]"))
    } else if body_parts(printed).any(|part| part == key) {
        Some(format!("a part goes in a table of armour: armour = {{ {key} = 2 }}"))
    } else {
        None
    }
}
