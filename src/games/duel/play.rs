//! The order of play of `duel`.

use super::fight::{Fight, verdict};
use super::fighters;
use super::metrics::{FIGHT, KILLED};
use crate::bind::Binder;
use crate::error::Result;
use crate::games::duel::fight::FightOptions;
use crate::play::game::Game;
use crate::rules::Rules;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(rules);
    let fighters = fighters::fighters(&mut binder)?;
    let scopes = [0, 1].map(|side| fighters::scope(&mut binder, &fighters[side..=side], None, &["duel"]));
    let fight = Fight::bind(&mut binder, scopes, FightOptions { is_solved: true, ..FightOptions::default() });
    let names = [0, 1].map(|side| fighters[side].case.name.as_str());
    let killed = fight.terms.labels().position(|ending| ending == "killed").map_or(-1, |killed| killed as i64);
    verdict::game(binder, &fight, names, &FIGHT, |game, outputs, binder, side| {
        game.share(outputs, KILLED.of(names[side]), binder.graph.is(fight.sides[side].ending, killed));
    })
}
