//! The tables of `campaign`.

use crate::error::{Problem, Result, nearest};
use crate::games::duel::tables::{DUELS, FIGHTERS};
use crate::games::mercy::tables::MERCY;
use crate::rules::declaration::{CastRules, Chapter, KindRules, Misplaced, Rung, StandIn, TableRules};
use crate::rules::roster::MAX_STABLES;
use crate::rules::shape::{COUNTERS, EFFECTS, FLAT, GroupShape, KeySort, METRICS, OPTIONS, Shape, TableShape};
use crate::rules::tree::Table;

pub(crate) const ROSTER: &str = "campaign.roster";

pub(crate) const RULES: KindRules = KindRules {
    name: "campaign",
    chapters: &[&FIGHTERS, &DUELS, &MERCY, &CAMPAIGNS],
    cast: CastRules { stand_ins: Some(numbered_stables), ..CastRules::new("stables", 2..=MAX_STABLES) },
    template: include_str!("template.toml"),
};

static CAMPAIGNS: Chapter =
    Chapter { advice, idle, ..Chapter::new(TABLES, include_str!("rules.toml"), include_str!("glossary.toml")) };

const SUBJECT: &str = "The campaign";
const TABLES: &[TableRules] = &[
    TableRules::new("stable", Shape::Table(&STABLE), SUBJECT).on("stable", Rung::Default),
    TableRules::new("stables", Shape::Group(&GroupShape::cast("stable", &STABLE)), SUBJECT)
        .on("stable", Rung::Member)
        .with_unprinted(&["accolades", "rudii"]),
    TableRules::new("campaign", Shape::Table(&CAMPAIGN), SUBJECT)
        .on("stable", Rung::Rules)
        .borrowing(&["stable"])
        .with_unprinted(&["roster"])
        .with_set_up(&["stables", "secrets"]),
    TableRules::new("auction", Shape::Table(&AUCTION), SUBJECT).on("stable", Rung::Aside),
    TableRules::new("arena", Shape::Table(&FLAT), SUBJECT).on("stable", Rung::Aside),
    TableRules::new("quick_bout", Shape::Table(&FLAT), "Fighting"),
    TableRules::new("quick_outcome", Shape::Table(&FLAT), "Fighting"),
    TableRules::new("honours", Shape::Table(&FLAT), SUBJECT),
    TableRules::new("recovery", Shape::Table(&FLAT), SUBJECT),
    TableRules { is_state: true, ..TableRules::new("book", Shape::Table(&BOOK), SUBJECT) },
];

const BOOK: TableShape = TableShape {
    inner: &[("stables", Shape::Group(&GroupShape::cast("stable", &STATE))), ("arena", Shape::Table(&STATE))],
    fixed: &["version", "games_played", "over", "barred"],
    ..FLAT
};
/// A counter that a later change to the rules drops is no mistake.
const STATE: TableShape = TableShape::of(KeySort::Names);

const CAMPAIGN: TableShape =
    TableShape::rules(&[METRICS, AFTER_BOUT, AFTER_GAMES, EFFECTS, ARRIVALS, ("roster", Shape::Roster("stables"))]);
const STABLE: TableShape = TableShape::rules(&[
    METRICS,
    AFTER_BOUT,
    AFTER_GAMES,
    EFFECTS,
    ("auction", Shape::OwnPart),
    ("mercy", Shape::OwnPart),
    ("gladiator", Shape::OwnPart),
    ARRIVALS,
    OPTIONS,
]);
const ARRIVALS: (&str, Shape) =
    ("arrivals", Shape::Group(&GroupShape { most: Some(100), ..GroupShape::cast("arrival", &ARRIVAL) }));
const ARRIVAL: TableShape = TableShape { fixed: &["when", "type", "skill"], ..FLAT };
const AUCTION: TableShape = TableShape::rules(&[("after_bid", Shape::Table(&LASTING))]);
/// Counters that last through a campaign.
const LASTING: TableShape =
    TableShape { inner: &[("stable", COUNTERS), ("arena", COUNTERS)], ..TableShape::of(KeySort::Counters) };
const OF_A_MAN: Shape = Shape::Table(&TableShape { fixed: &["skill", "wounds"], ..LASTING });
const AFTER_BOUT: (&str, Shape) = ("after_bout", OF_A_MAN);
const AFTER_GAMES: (&str, Shape) = ("after_games", OF_A_MAN);

/// What a campaign keeps for each man, so that no table sets it.
const OWN_TO_A_MAN: [&str; 3] = ["skill", "wounds", "starting_wounds"];
const HIS_OWN: &str = "in a campaign each man has his own: set `campaign.starting_skill`, or give a roster";

/// None if a roster names them.
fn numbered_stables(rules: &Table) -> Result<Vec<StandIn>> {
    let has_roster = rules.setting(ROSTER).is_some_and(|setting| setting.value.roster().is_some());
    let Some(entry) = rules.get("campaign.stables").filter(|_| !has_roster) else { return Ok(Vec::new()) };
    let count = entry.constant()?;
    if !(2..=MAX_STABLES as i64).contains(&count) {
        let cause = format!("a campaign has 2 to {MAX_STABLES} stables, but `campaign.stables` is {count}");
        let place = entry.setting().map_or(entry.key(), |setting| &setting.place);
        return Err(Problem::new(cause).at(place).help("write a number in that range").into());
    }
    Ok((1..=count).map(|number| StandIn::named(format!("stable_{number}"))).collect())
}

fn advice(misplaced: &Misplaced) -> Option<String> {
    if misplaced.table.contains(".arrivals.") && nearest(misplaced.key, ARRIVAL.fixed).is_none() {
        return Some("an arrival has only `when`, `type` and `skill`; all else is as for any new man".to_owned());
    }
    OWN_TO_A_MAN.contains(&misplaced.key).then(|| HIS_OWN.to_owned())
}

fn idle(table: &str, key: &str) -> Option<(&'static str, &'static str)> {
    const UNREAD: &str = "no rule in play reads it";
    Some(match (table, key) {
        ("quick_bout" | "quick_outcome", _) => ("bouts are duels", "set `campaign.bout = \"quick\"`"),
        _ if table.starts_with("book.") => ("the rules keep no such value", "remove the line, or mend its spelling"),
        ("campaign", "stables") => ("the stables are named", "add or remove a `[stables.NAME]`"),
        _ if table.ends_with(".metrics") => (UNREAD, "a campaign reports `[campaign.metrics]` and `[mercy.metrics]`"),
        _ if OWN_TO_A_MAN.contains(&key) => (UNREAD, HIS_OWN),
        _ => return None,
    })
}
