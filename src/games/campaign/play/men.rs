//! Men joining their stables.

use super::berths::count_types;
use super::block::Block;
use super::effects;
use crate::error::Result;
use crate::games::campaign::events::Event;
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
        block.world.population.name_newcomers(men);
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
    if origin != ManOrigin::Roster && !block.campaign.steps.effects.join.is_empty() {
        block.world.population[ORIGIN].fill(origin as i16);
        effects::play_for_newcomers(block, men)?;
    }
    Ok(())
}

/// Gives an `id` to each who has none, stable by stable and berth by berth.
pub(super) fn number_newcomers(block: &mut Block) {
    block.world.population.number(ID, LAST_ID);
}
