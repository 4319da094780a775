//! The games of a campaign, one after another.

use super::berths;
use super::block::Block;
use super::pairing::Matchmaker;
use super::{arrivals, closing, effects, founding, market, men, round, scores};
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::*;
use crate::games::campaign::world::DiceStream;
use crate::play::population::{Level, Mask};

/// Plays a block of campaigns from their founding to their end.
pub(crate) fn through(block: &mut Block) -> Result<()> {
    let Campaign { steps, past, .. } = block.campaign;
    founding::found(block)?;
    if past.is_over {
        open_games(block, past.games)?;
        block.set_time(past.games, steps.rounds);
        return closing::finish(block, &block.going.clone());
    }
    let mut pairing = Matchmaker::default();
    for game in past.games + 1..=steps.games {
        open_games(block, game)?;
        before_games(block)?;
        for round in 1..=steps.rounds {
            block.set_time(game, round);
            round::round(block, &mut pairing)?;
        }
        if !close_games(block)? {
            break;
        }
        between_games(block)?;
    }
    Ok(())
}

pub(crate) fn open_games(block: &mut Block, game: u64) -> Result<()> {
    block.set_time(game, 1);
    block.emit(Event::GamesBegin);
    let population = &mut block.world.population;
    let sizes = population.sizes().to_vec();
    population[SIZE].small_mut().copy_from_slice(&sizes);
    if let Some(standing) = &block.campaign.steps.standing {
        block.run(standing, &block.in_play(Level::Group), DiceStream::Standing)?;
        scores::place(block, &block.going.clone());
    }
    for field in [HAS_FOUGHT, FOUGHT, VICTORIES, DEFEATS, PURCHASES] {
        block.world.population[field].fill(0);
    }
    Ok(())
}

/// The effects that come before anyone is asked whether he fights.
pub(crate) fn before_games(block: &mut Block) -> Result<()> {
    effects::play_for_all(block, &block.campaign.steps.effects.before_games, DiceStream::BeforeGames)
}

/// All that follows the last bout and comes before the auction. It says whether any campaign goes on.
pub(crate) fn close_games(block: &mut Block) -> Result<bool> {
    closing::move_counters(block)?;
    effects::play_for_all(block, &block.campaign.steps.effects.after_games, DiceStream::AfterGames)?;
    closing::perish(block)?;
    scores::note_leaders(block);
    let is_last = block.world.game == block.campaign.steps.games;
    let over = if is_last { block.going.clone() } else { closing::those_over(block)? };
    closing::finish(block, &over)?;
    if !block.going.any() {
        return Ok(false);
    }
    berths::clear_berths(block);
    for (index, arrival) in block.campaign.steps.arrivals.iter().enumerate() {
        arrivals::welcome(block, index, arrival)?;
    }
    Ok(true)
}

pub(crate) fn between_games(block: &mut Block) -> Result<()> {
    for stables in turns(block) {
        market::auction(block, &stables)?;
        market::recover(block, &stables)?;
        market::recruit(block, &stables)?;
    }
    men::number_newcomers(block);
    Ok(())
}

/// The stables that act at once between games.
fn turns(block: &Block) -> Vec<Mask> {
    let all = block.in_play(Level::Group);
    if !block.is_stable_by_stable() {
        return vec![all];
    }
    let turn = |turn: usize| {
        let mut stables = all.clone();
        stables.keep((0..).map(|stable| stable / block.world.population.trials() == turn));
        stables
    };
    (0..block.campaign.trainers.len()).map(turn).collect()
}
