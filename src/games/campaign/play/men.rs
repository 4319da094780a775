//! Men joining their stables and leaving them.

use super::block::Block;
use crate::error::Result;
use crate::games::campaign::events::{Departures, Event};
use crate::games::campaign::fields::*;
use crate::games::campaign::world::{DiceStream, ManOrigin};
use crate::play::population::{LaneDice, LaneSet, Seat, Step};

/// Seats a new man in a stable that has room.
#[inline(always)]
pub(super) fn join(block: &mut Block, stable: Seat, kind: usize) -> Seat {
    let seat = block.world.population.admit(stable as usize);
    block.world.population[TYPE].small_mut()[seat as usize] = kind as i16;
    count_types(block, &[seat], 1);
    seat
}

/// Rolls the skill of new men, unless they have it, and starts their counters.
pub(super) fn enrol(block: &mut Block, men: &[Seat], origin: ManOrigin, skill: Option<&Step>) -> Result<()> {
    if men.is_empty() {
        return Ok(());
    }
    if matches!(origin, ManOrigin::Founding | ManOrigin::Arrived) || block.is_stable_by_stable() {
        number_newcomers(block);
    }
    let lanes = LaneSet::listed(men, LaneDice::Own(block.world.occasion(DiceStream::Enrolling)));
    if let Some(skill) = skill {
        skill.run(&mut block.world.population, lanes)?;
    }
    block.emit(Event::Joined { men, origin });
    if let Some(start) = &block.campaign.steps.man_start {
        // A story tells what changes, which must not hang on who had the berth before.
        for write in start.writes.iter().filter(|_| block.world.population.keeps_journal()).collect::<Vec<_>>() {
            for &man in men.iter() {
                block.world.population.set(write.field, man, 0);
            }
        }
        start.run(&mut block.world.population, lanes)?;
        block.emit(Event::Changed(start));
    }
    Ok(())
}

/// Gives an `id` to each who has none, stable by stable and berth by berth.
pub(super) fn number_newcomers(block: &mut Block) {
    block.world.population.number(ID, LAST_ID);
}

/// Ends some careers. Their berths keep their fields until they are cleared.
#[inline(never)]
pub(super) fn leave(block: &mut Block, men: &Departures) {
    block.emit(Event::Leaving(men));
    count_types(block, &men.seats, -1);
    let stables = block.world.population.per_group;
    let [purchases] = block.world.population.small_columns([PURCHASES]);
    for &seat in men.seats.iter() {
        purchases[stables.place(seat)] += 1;
    }
    block.world.population.dismiss(&men.seats);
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
