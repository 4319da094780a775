//! The order of play of `duel`.

use super::fight::{Fight, FightOptions, verdict};
use super::fighters;
use super::metrics::{FIGHT, KILLED};
use crate::bind::Binder;
use crate::error::Result;
use crate::play::game::Game;
use crate::rules::Rules;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(rules);
    let fighters = fighters::fighters(&mut binder)?;
    let scopes = [0, 1].map(|side| fighters::scope(&mut binder, &fighters[side..=side], None, &["duel"]));
    let fight = Fight::bind(&mut binder, scopes, FightOptions { is_solved: true, ..FightOptions::default() });
    let names = [0, 1].map(|side| fighters[side].case.name.as_str());
    verdict::game(binder, &fight, names, &FIGHT, |game, binder, side| {
        game.share(KILLED.of(names[side]), binder.graph.is(fight.sides[side].ending, fight.terms.killed()));
    })
}
