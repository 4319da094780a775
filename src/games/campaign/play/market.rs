//! Between games: the auction, recovery and recruits.

use super::berths;
use super::block::Block;
use super::men;
use crate::error::Result;
use crate::eval::Values;
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::*;
use crate::games::campaign::steps::StableOdds;
use crate::games::campaign::trainer::TypeWish;
use crate::games::campaign::world::{DiceStream, ManOrigin};
use crate::play::population::{Cells, GROUP, LaneSet, Level, Mask, places_raised};

pub(super) fn auction(block: &mut Block, stables: &Mask) -> Result<()> {
    let steps = &block.campaign.steps;
    let population = &block.world.population;
    let bids = |&which: &i16| block.campaign.trainers[which as usize].bids_for != TypeWish::None;
    let mut come = stables.clone();
    come.keep(population[GROUP].small().iter().map(bids));
    come.keep(population[PURCHASES].small().iter().map(|&purchases| purchases > 0));
    block.world.population[FAILURES].fill(0);
    let mut bidding = block.select(&steps.market, &come, DiceStream::Market)?;
    let chances = steps.lots.chances(&block.world.population, &come)?;
    for bid in 0.. {
        let kinds = choose_types(block, &mut bidding, bid, &chances);
        if !bidding.any() {
            break;
        }
        let lanes = LaneSet::under(&bidding, block.world.occasion(DiceStream::Bid) | bid << 3);
        let [bought, skills, goes_on] = steps.bid.ask(&mut block.world.population, lanes)?;
        let bought = Mask::from(bought);
        block.emit(Event::Bids { bidding: &bidding, bought: &bought, kinds: &kinds });
        take_in(block, &bought, &kinds, &skills)?;
        bidding = goes_on.into();
        if !steps.effects.join.is_empty() {
            // An effect may have taken the room.
            bidding.keep(block.world.population[PURCHASES].small().iter().map(|&purchases| purchases > 0));
        }
    }
    Ok(())
}

/// The type that each bids for: the one that he wants, if he may have it. Else he rolls, and if no type is open
/// to him he stops bidding.
#[inline(never)]
fn choose_types(block: &mut Block, bidding: &mut Mask, bid: u64, chances: &StableOdds) -> Vec<i16> {
    let population = &block.world.population;
    let full =
        population[SPECIALISTS].small().iter().zip(population[MAX_SPECIALISTS].small()).map(|(has, most)| has >= most);
    let mut rolling = bidding.clone();
    let wanted = block.wanted.iter().zip(block.wants_specialist.flags());
    population.engine.run(
        #[inline(always)]
        || rolling.keep(wanted.zip(full).map(|((&kind, &limited), full)| (kind < 0) | (limited != 0) & full)),
    );
    let mut kinds = block.wanted.clone();
    for stable in places_raised(population.engine, rolling.flags()) {
        let mut lots = block.world.lots(stable, DiceStream::Bid, bid);
        match block.roll_type(chances, stable, &mut lots) {
            Some(kind) => kinds[stable as usize] = kind as i16,
            None => bidding.clear(stable as usize),
        }
    }
    let [prefers, buying] = block.world.population.small_columns([PREFERS, BUYING_PREFERRED]);
    for (buying, (kind, prefers)) in buying.iter_mut().zip(kinds.iter().zip(&*prefers)) {
        *buying = i16::from(kind == prefers);
    }
    kinds
}

#[inline(never)]
fn take_in(block: &mut Block, buyers: &Mask, kinds: &[i16], skills: &Cells) -> Result<()> {
    let population = &mut block.world.population;
    let stables = places_raised(population.engine, buyers.flags());
    let newcomers = population.admit_each(&stables);
    population[TYPE].copy(Values::Short(kinds), &stables, &newcomers);
    population[SKILL].copy(skills.values(), &stables, &newcomers);
    berths::count_types(block, &newcomers, 1);
    men::enrol(block, &newcomers, ManOrigin::Bought, None)
}

pub(super) fn recover(block: &mut Block, stables: &Mask) -> Result<()> {
    let recovery = &block.campaign.steps.recovery;
    let mut wounded = block.world.population.within(stables, Level::Member);
    // Wounds may have passed 16 bits in a bout, before they were held to their range.
    let engine = block.world.population.engine;
    block.world.population[WOUNDS].narrow(engine);
    wounded.keep(block.world.population[WOUNDS].small().iter().map(|&wounds| wounds > 0));
    block.run(recovery, &wounded, DiceStream::Recovery)?;
    block.emit(Event::Changed(recovery));
    Ok(())
}

pub(super) fn recruit(block: &mut Block, stables: &Mask) -> Result<()> {
    let steps = &block.campaign.steps;
    let population = &block.world.population;
    let mut short = stables.clone();
    short.keep(population.sizes().iter().zip(population[BERTHS].small()).map(|(men, berths)| men < berths));
    let chances = steps.lots.chances(population, &short)?;
    let mut newcomers = Vec::new();
    for stable in block.select(&steps.recruiting, &short, DiceStream::Recruiting)?.seats() {
        let mut lots = block.world.lots(stable, DiceStream::Recruiting, 0);
        while block.has_room(stable)
            && let Some(kind) = block.roll_type(&chances, stable, &mut lots)
        {
            newcomers.push(men::join(block, stable, kind));
        }
    }
    men::enrol(block, &newcomers, ManOrigin::Recruited, Some(&steps.recruit_skill))
}
