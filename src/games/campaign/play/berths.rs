//! Men leaving their berths, and what a stable counts of those in them.

use super::block::Block;
use crate::games::campaign::events::{Departures, Event};
use crate::games::campaign::fields::*;
use crate::play::population::Seat;

/// Ends some careers. Their berths keep their fields until they are cleared.
#[inline(never)]
pub(super) fn leave(block: &mut Block, men: &Departures) {
    block.emit(Event::Leaving(men));
    vacate(block, &men.seats);
}

/// Takes some men out of their stables, each of which may buy another.
pub(super) fn vacate(block: &mut Block, men: &[Seat]) {
    count_types(block, men, -1);
    let stables = block.world.population.per_group;
    let [purchases] = block.world.population.small_columns([PURCHASES]);
    for &seat in men {
        purchases[stables.place(seat)] += 1;
    }
    block.world.population.dismiss(men);
}

/// Leaves the vacant berths as a new man should find them.
pub(super) fn clear_berths(block: &mut Block) {
    block.world.population.clear_vacant(&[ID, SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS, MENDING, ENTERED, WINS]);
}

/// Counts some men in, or out of, their stables' preferred men and specialists.
#[inline(always)]
pub(super) fn count_types(block: &mut Block, men: &[Seat], more: i16) {
    let stables = block.world.population.per_group;
    let is_specialist = &block.campaign.specialists[..];
    let [kinds, prefers, preferred, specialists] =
        block.world.population.small_columns([TYPE, PREFERS, PREFERRED, SPECIALISTS]);
    for &seat in men {
        let (stable, kind) = (stables.place(seat), kinds[seat as usize]);
        preferred[stable] += more * i16::from(kind == prefers[stable]);
        specialists[stable] += more * i16::from(is_specialist[kind as usize]);
    }
}
