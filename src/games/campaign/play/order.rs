//! The games of a campaign, one after another.

use super::block::Block;
use super::pairing::Pairing;
use super::wishes::TypeChoices;
use super::{arrivals, closing, founding, market, men, round, scores};
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Bouts, Event, Listener};
use crate::games::campaign::fields::*;
use crate::games::campaign::world::DiceStream;
use crate::play::game::Batch;
use crate::play::population::{Level, Mask};

/// A block of campaigns in the course of play.
pub(crate) struct Play<'a> {
    pub block: Block<'a>,
    wishes: TypeChoices<'a>,
    pairing: Pairing,
}

impl<'a> Play<'a> {
    pub fn new(campaign: &'a Campaign, batch: &Batch, listeners: Vec<&'a mut dyn Listener>) -> Self {
        let block = Block::new(campaign, batch, listeners);
        Self { wishes: TypeChoices::new(campaign, block.world.population.trials()), pairing: Pairing::default(), block }
    }

    pub fn through(&mut self) -> Result<()> {
        let Campaign { steps, past, .. } = self.block.campaign;
        self.found()?;
        if past.is_over {
            self.open_games(past.games)?;
            self.block.set_time(past.games, steps.rounds);
            let all = self.block.going.clone();
            return closing::finish(&mut self.block, &all);
        }
        for game in past.games + 1..=steps.games {
            self.open_games(game)?;
            for round in 1..=steps.rounds {
                self.block.set_time(game, round);
                self.round()?;
            }
            if !self.close_games()? {
                break;
            }
            self.between_games()?;
        }
        Ok(())
    }

    pub fn found(&mut self) -> Result<()> {
        founding::found(&mut self.block, &mut self.wishes)
    }

    pub fn open_games(&mut self, game: u64) -> Result<()> {
        let block = &mut self.block;
        block.set_time(game, 1);
        block.emit(Event::GamesBegin);
        let population = &mut block.world.population;
        let sizes = population.sizes().to_vec();
        population[SIZE].small_mut().copy_from_slice(&sizes);
        if let Some(standing) = &block.campaign.steps.standing {
            block.run(standing, &block.spread(&block.going, Level::Group), DiceStream::Standing)?;
            scores::place(block, &block.going.clone());
        }
        for field in [HAS_FOUGHT, FOUGHT, VICTORIES, DEFEATS, PURCHASES] {
            block.world.population[field].fill(0);
        }
        Ok(())
    }

    pub fn round(&mut self) -> Result<()> {
        round::round(&mut self.block, &mut self.pairing)
    }

    /// A round that was fought at the table. The fields of its encounters say how each bout ended.
    pub fn given_round(&mut self, bouts: &Bouts) -> Result<()> {
        round::given_round(&mut self.block, bouts)
    }

    /// All that follows the last bout and comes before the auction. It says whether any campaign goes on.
    pub fn close_games(&mut self) -> Result<bool> {
        let block = &mut self.block;
        closing::move_counters(block)?;
        closing::perish(block)?;
        scores::note_leaders(block);
        let is_last = block.world.game == block.campaign.steps.games;
        let over = if is_last { block.going.clone() } else { closing::those_over(block)? };
        closing::finish(block, &over)?;
        if !block.going.any() {
            return Ok(false);
        }
        men::clear_berths(block);
        arrivals::welcome_arrivals(block, &self.wishes)?;
        Ok(true)
    }

    pub fn between_games(&mut self) -> Result<()> {
        let block = &mut self.block;
        for stables in turns(block) {
            market::auction(block, &self.wishes, &stables)?;
            market::recover(block, &stables)?;
            market::recruit(block, &self.wishes, &stables)?;
        }
        men::number_newcomers(block);
        Ok(())
    }

    /// The types that one campaign excludes.
    pub fn barred(&self, campaign: usize) -> impl Iterator<Item = usize> {
        (0..self.block.campaign.types.len()).filter(move |&kind| self.wishes.barred[campaign].contains(kind))
    }
}

/// The stables that act at once between games.
fn turns(block: &Block) -> Vec<Mask> {
    let all = block.spread(&block.going, Level::Group);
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
