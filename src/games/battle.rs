//! `battle`: two armies, which fight as two men do.

use super::bind::{Binder, Case, Holder, MOST_METRIC};
use super::cast;
use super::fight::{Fight, verdict};
use super::game::Game;
use crate::error::Result;
use crate::rules::tree::Table;
use crate::stats::sheet::Tail;

pub(super) fn build(rules: &Table) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(rules);
    let armies = cast::members(rules, "armies", "battle", 2, 2)?;
    let holders = [armies[0], armies[1]].map(|(name, own)| {
        Holder::new(rules, &["battle"], "army").with(Case::new(name, [Some(own), rules.table("army")]))
    });
    let fight = Fight::bind(&mut binder, holders);
    verdict::game(binder, &fight, [armies[0].0, armies[1].0], |game, outputs, binder, side| {
        let points = binder.within(fight.starts[side], "unit_points", 1..=MOST_METRIC);
        game.mean(outputs, format!("unit_points.{}", armies[side].0), points).tail = Tail::Formula;
    })
}
