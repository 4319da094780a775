//! The men who come to stables between games, before the auction.

use super::block::Block;
use super::men;
use crate::error::{Problem, Result};
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::{BERTHS, PURCHASES, SKILL};
use crate::games::campaign::steps::{Arrival, ROLLED};
use crate::games::campaign::world::{DiceStream, ManOrigin};
use crate::play::population::{LaneSet, Level, Mask, Seat};
use crate::rules::roster::MAX_BERTHS;

/// A man of a named type comes whatever is barred. One who is rolled does not come if no type is open.
pub(super) fn welcome(block: &mut Block, index: usize, arrival: &Arrival) -> Result<()> {
    let stables = block.in_play(Level::Group);
    let lanes = LaneSet::under(&stables, block.world.occasion(DiceStream::Arriving));
    let [when, kinds, skills] = arrival.step.ask(&mut block.world.population, lanes)?;
    let mut gaining = Mask::of(when.small());
    let rolling: Mask = kinds.small().iter().map(|&kind| kind == ROLLED).collect();
    let chances = block.campaign.steps.lots.chances(&block.world.population, &rolling)?;
    let mut newcomers = Vec::new();
    for stable in gaining.seats() {
        let kind = usize::try_from(kinds.at(stable as usize)).ok().or_else(|| {
            let mut lots = block.world.lots(stable, DiceStream::Arriving, index as u64);
            block.roll_type(&chances, stable, &mut lots)
        });
        let Some(kind) = kind else {
            gaining.clear(stable as usize);
            continue;
        };
        find_berth(block, stable, arrival)?;
        let man = *newcomers.push_mut(men::join(block, stable, kind));
        let population = &mut block.world.population;
        population.set(SKILL, man, skills.at(stable as usize));
        let open = population.at(BERTHS, stable) - i64::from(population.sizes()[stable as usize]);
        population.set(PURCHASES, stable, population.at(PURCHASES, stable).min(open));
    }
    block.emit(Event::Arriving { arrival: index, stables: &gaining });
    men::enrol(block, &newcomers, ManOrigin::Arrived, None)
}

fn find_berth(block: &mut Block, stable: Seat, arrival: &Arrival) -> Result<()> {
    if block.has_room(stable) {
        return Ok(());
    }
    let population = &mut block.world.population;
    let berths = population.at(BERTHS, stable) + 1;
    if berths > MAX_BERTHS as i64 {
        let cause = format!("`{}` would take a stable past the limit of {MAX_BERTHS} berths", arrival.name);
        return Err(Problem::new(cause).at(&arrival.place).help("add `and berths < 20` to its `when`").into());
    }
    population.set(BERTHS, stable, berths);
    population.reserve(berths as usize);
    Ok(())
}
