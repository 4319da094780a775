//! The sides of a skirmish, as players.

use std::sync::Arc;

use super::cast::SkirmishCast;
use crate::bind::Binder;
use crate::error::Result;
use crate::games::duel::fight::choices;
use crate::play::players::{Player, PlayerChoice, Players, Stance};
use crate::rules::Rules;
use crate::rules::options::options_of;
use crate::rules::tree::Setting;

pub(super) static PLAYERS: Players = Players { list, noun: "side", is_solved: false };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let cast = SkirmishCast::new(&mut Binder::new(rules))?;
    let player = |(side, name): (usize, &String)| {
        let mut owners: Vec<_> =
            cast.men_of(side).map(|man| cast.fighters[cast.men[man].fighter].case.tables[0].path.clone()).collect();
        owners.dedup();
        let mut choices = choices::for_players(rules, "duel", &owners);
        // Two men have no choice of foe.
        choices.extend(rules.members("skirmish.choices").filter(|_| cast.men.len() > 2).map(|(name, table)| {
            let stance = |option: &Arc<Setting>| Stance::new((&option.value).into(), |value| words(name, value));
            let paths = owners.iter().map(|owner| format!("{owner}.{name}")).collect();
            let stances = options_of(table).iter().map(stance).collect();
            PlayerChoice { name: name.to_owned(), paths, stances, exceptions: Vec::new() }
        }));
        Player { name: name.clone(), choices }
    };
    Ok(cast.sides.iter().enumerate().map(player).collect())
}

fn words(name: &str, value: &str) -> String {
    match (name, value.strip_prefix('-')) {
        ("target", _) if value == "0" => "attacking any foe at random".to_owned(),
        ("target", Some(least)) if let Some(key) = least.strip_prefix("foe.") => {
            format!("attacking the foe with the least {key}")
        }
        ("target", None) if let Some(key) = value.strip_prefix("foe.") => {
            format!("attacking the foe with the most {key}")
        }
        _ => format!("playing {name} = {value}"),
    }
}
