//! The order of play of `battle`.

use super::metrics::{FIGHT, UNIT_POINTS};
use crate::bind::{Binder, MAX_METRIC, Scope, ScopeCase, ScopeType};
use crate::error::Result;
use crate::games::duel::fight::{Fight, FightOptions, verdict};
use crate::play::cast;
use crate::play::game::Game;
use crate::rules::Rules;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(rules);
    let armies = cast::members(rules)?;
    let scopes = [armies[0], armies[1]].map(|(name, own)| {
        Scope::new(rules, &["battle"], ScopeType::Army).with(ScopeCase::new(name, [Some(own), rules.table("army")]))
    });
    let fight = Fight::bind(&mut binder, scopes, FightOptions { is_solved: true, ..FightOptions::default() });
    verdict::game(binder, &fight, [armies[0].0, armies[1].0], &FIGHT, |game, binder, side| {
        let points = binder.within(fight.starts[side], "unit_points", 1..=MAX_METRIC);
        game.mean(UNIT_POINTS.of(armies[side].0), &[points]);
    })
}
