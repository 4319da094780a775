//! The two sides of a fight, as players.

use super::choices;
use crate::error::Result;
use crate::play::cast::members;
use crate::play::players::{Player, Players};
use crate::play::summary::View;
use crate::rules::Rules;

pub(crate) static PLAYERS: Players = Players { list, noun: "side", work, is_solved: true };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let player = |(name, own): (&str, &crate::rules::tree::Table)| Player {
        name: name.to_owned(),
        choices: choices::for_players(rules, rules.kind.name, std::slice::from_ref(&own.path)),
    };
    Ok(members(rules)?.into_iter().map(player).collect())
}

fn work(base: &View) -> f64 {
    10.0 * base.rows.values().find(|row| row.metric == "attacks").and_then(|row| row.value).unwrap_or(1.0)
}
