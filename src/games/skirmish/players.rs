//! The sides of a skirmish, as players.

use super::cast::Sides;
use super::metrics::{ATTACKS, LOSSES};
use crate::bind::Binder;
use crate::error::Result;
use crate::games::duel::fight::choices;
use crate::play::players::{Knob, Player, Players, Stance};
use crate::play::summary::View;
use crate::rules::Rules;
use crate::rules::options::options_of;

pub(super) static PLAYERS: Players = Players { list, noun: "side", work, is_solved: false };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let cast = Sides::new(&mut Binder::new(rules))?;
    let player = |(side, name): (usize, &String)| {
        let mut owners: Vec<_> =
            cast.men_of(side).map(|man| cast.fighters[cast.men[man].fighter].case.tables[0].path.clone()).collect();
        owners.dedup();
        let mut knobs = choices::knobs(rules, "duel", &owners);
        // Two men have no choice of foe.
        knobs.extend(rules.members("skirmish.choices").filter(|_| cast.men.len() > 2).map(|(name, table)| {
            let stance = |option: &std::sync::Arc<crate::rules::tree::Setting>| {
                let value = option.value.to_string();
                Stance { words: words(name, value.trim_matches('"')), value }
            };
            let paths = owners.iter().map(|owner| format!("{owner}.{name}")).collect();
            Knob {
                name: name.to_owned(),
                paths,
                stances: options_of(table).iter().map(stance).collect(),
                exceptions: Vec::new(),
            }
        }));
        Player { name: name.clone(), knobs }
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

/// An attack costs more among more men, of whom about half fall.
fn work(base: &View) -> f64 {
    let fallen: f64 = base.family(&LOSSES).iter().map(|losses| losses.value).sum();
    base.whole(&ATTACKS).map_or(1.0, |attacks| attacks.value) * (20.0 + 6.0 * fallen)
}
