//! The trainers of a campaign, as players: what the rules leave to each, and the words for it.

use crate::error::Result;
use crate::games::duel::fight::choices;
use crate::play::cast::members;
use crate::play::players::{Player, PlayerChoice, Players, Stance};
use crate::rules::Rules;
use crate::rules::options::options_of;
use crate::rules::tree::{Table, Value};
use crate::words::spoken;

pub(crate) static PLAYERS: Players = Players { list, noun: "stable", is_solved: false };

/// Among options, this stands for every type.
const EACH_TYPE: &str = "each_type";

/// The tables whose keys a stable may replace, and what leads such a key under the stable.
const PARTS: [(&str, &str); 7] = [
    ("stable", ""),
    ("campaign", ""),
    ("auction", "auction."),
    ("mercy", "mercy."),
    ("gladiator", "gladiator."),
    ("fighter", "gladiator."),
    ("duel", "gladiator."),
];

/// Where under a stable a choice is set, if it is a key that the rules have already.
pub(crate) fn known_key(rules: &Table, name: &str) -> Option<String> {
    let is_known = |table: &str| {
        rules
            .get(&format!("{table}.{name}"))
            .is_some_and(|entry| entry.is_printed() || !matches!(table, "stable" | "campaign"))
    };
    PARTS.iter().find(|(table, _)| is_known(table)).map(|(_, lead)| format!("{lead}{name}"))
}

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let player = |(name, own): (&str, &Table)| {
        let mut choices: Vec<_> =
            rules.members("stable.choices").map(|(key, table)| choice(rules, own, key, table)).collect();
        choices.extend(choices::for_players(rules, "duel", &[format!("{}.gladiator", own.path)]));
        Player { name: name.to_owned(), choices }
    };
    Ok(members(rules)?.into_iter().map(player).collect())
}

fn choice(rules: &Table, stable: &Table, name: &str, table: &Table) -> PlayerChoice {
    let holds_a_list = ["stable", "campaign"]
        .iter()
        .filter_map(|table| rules.setting(&format!("{table}.{name}")))
        .any(|it| matches!(it.value, Value::List(_)));
    let trimmed = |text: &str| toml::Value::from(text.trim());
    let values = options_of(table).into_iter().flat_map(|option| match &option.value {
        Value::Text(text) if text == EACH_TYPE => rules.members("types").map(|kind| trimmed(kind.0)).collect(),
        Value::Text(text) if holds_a_list => vec![toml::Value::Array(text.split(',').map(trimmed).collect())],
        value => vec![value.into()],
    });
    PlayerChoice {
        name: name.to_owned(),
        paths: vec![stable.path_of(&known_key(rules, name).unwrap_or_else(|| name.to_owned()))],
        stances: values.map(|value| Stance::new(value, |value| words(name, value))).collect(),
        exceptions: Vec::new(),
    }
}

fn words(name: &str, value: &str) -> String {
    let is_number = value.parse::<i64>().is_ok();
    match (name, value) {
        ("yield_at", "100") => "never yielding".to_owned(),
        ("flee_at", "100") => "never fleeing".to_owned(),
        ("yield_at", _) if is_number => format!("yielding at {value}% wounds"),
        ("flee_at", _) if is_number => format!("fleeing at {value}% wounds"),
        ("prefers", "random") => "preferring any type".to_owned(),
        ("prefers", _) => format!("preferring the {}", spoken(value)),
        ("excludes", "none") => "excluding no type".to_owned(),
        ("excludes", "random") => "excluding any type".to_owned(),
        ("excludes", _) => format!("excluding the {}", spoken(value)),
        ("preferred_berths", _) => format!("founding with {value} of its preferred type"),
        ("picks", _) => format!("picking {value}"),
        ("fights", "true") => "sending out every man, however wounded".to_owned(),
        ("fights", _) => format!("sending a man out only if {value}"),
        ("bids_for", "none") => "never bidding".to_owned(),
        ("bids_for", "preferred") => "bidding for its preferred type".to_owned(),
        ("bids_for", "random") => "bidding for any type".to_owned(),
        ("recruits", "true") => "taking recruits".to_owned(),
        ("recruits", "false") => "taking no recruits".to_owned(),
        ("takes_rudis", "true") => "taking the rudis".to_owned(),
        ("takes_rudis", "false") => "refusing the rudis".to_owned(),
        _ => format!("playing {name} = {value}"),
    }
}
