//! The tables of `tournament`, which are those of a duel.

use crate::error::Result;
use crate::games::duel::tables::{DUELS, FIGHTERS, MAX_FIGHTERS};
use crate::rules::declaration::{CastRules, KindRules, StandIn};
use crate::rules::tree::{Table, Value};

pub(super) static RULES: KindRules = KindRules {
    name: "tournament",
    chapters: &[&FIGHTERS, &DUELS],
    cast: CastRules { stand_ins: Some(one_of_each_type), ..CastRules::new("fighters", 2..=MAX_FIGHTERS) },
    template: include_str!("template.toml"),
};

fn one_of_each_type(rules: &Table) -> Result<Vec<StandIn>> {
    let fighter = |name: &str| StandIn { name: name.to_owned(), keys: vec![("type", Value::Text(name.to_owned()))] };
    Ok(rules.members("types").map(|(name, _)| fighter(name)).collect())
}
