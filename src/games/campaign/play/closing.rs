//! The close of a games: its counters, those who perish, and the campaigns that end.

use super::berths;
use super::block::Block;
use super::scores;
use crate::error::Result;
use crate::games::campaign::events::{Departures, Event};
use crate::games::campaign::fields::Fate;
use crate::games::campaign::world::DiceStream;
use crate::play::population::{LaneSet, Level, Mask};

/// The counters of `after_games`. Those of men, stables and the arena are all read before any is written.
pub(super) fn move_counters(block: &mut Block) -> Result<()> {
    let holders = [
        (Level::Member, DiceStream::MansCounters),
        (Level::Group, DiceStream::StablesCounters),
        (Level::Trial, DiceStream::ArenasCounters),
    ];
    let mut pending = Vec::new();
    for (step, (level, stream)) in block.campaign.steps.after_games.iter().zip(holders) {
        let Some(step) = step else { continue };
        let mask = block.in_play(level);
        let outputs = step.work_out(&block.world.population, LaneSet::under(&mask, block.world.occasion(stream)))?;
        block.emit(Event::Changed(step));
        pending.push((step, mask, outputs));
    }
    for (step, mask, outputs) in pending {
        step.commit(&mut block.world.population, LaneSet::under(&mask, 0), outputs);
    }
    Ok(())
}

pub(super) fn perish(block: &mut Block) -> Result<()> {
    let Some(perishes) = &block.campaign.steps.perishes else { return Ok(()) };
    let dead = block.select(perishes, &block.world.population.present(), DiceStream::Perishing)?;
    block.emit(Event::Perishing(perishes, &dead));
    leave_all(block, &dead, Fate::Perished);
    Ok(())
}

/// The campaigns that end early.
pub(super) fn those_over(block: &mut Block) -> Result<Mask> {
    let Some(step) = &block.campaign.steps.over else { return Ok(Mask::default()) };
    let over = block.select(step, &block.going.clone(), DiceStream::Ending)?;
    block.emit(Event::Ending(step, &over));
    Ok(over)
}

/// Ends some campaigns: the scores, the places, and the careers of those still alive.
pub(super) fn finish(block: &mut Block, over: &Mask) -> Result<()> {
    if !over.any() {
        return Ok(());
    }
    let stables = block.world.population.within(over, Level::Group);
    let metrics = block.run(&block.campaign.steps.scoring, &stables, DiceStream::Ending)?;
    scores::place(block, over);
    block.emit(Event::Scored { over, metrics: &metrics });
    leave_all(block, &block.world.population.within(over, Level::Member), Fate::Stays);
    block.going.keep(over.flags().iter().map(|&over| over == 0));
    Ok(())
}

fn leave_all(block: &mut Block, leavers: &Mask, fate: Fate) {
    let seats = leavers.seats();
    berths::leave(block, &Departures { fates: vec![fate; seats.len()], seats });
}
