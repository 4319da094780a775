//! A campaign's order of play, for a block of campaigns at once.

mod arrivals;
mod founding;
mod lineup;
mod market;
mod men;
mod pairing;

mod round;
mod scores;
mod state;

pub(super) use state::Play;

use super::bound::Campaign;
use super::events::{Departures, Event};
use super::fields::*;
use super::world::DiceStream;
use crate::error::Result;
use crate::play::population::{LaneSet, Level, Mask};

impl Play<'_> {
    pub fn through(&mut self) -> Result<()> {
        let Campaign { steps, past, .. } = self.campaign;
        self.found()?;
        if past.is_over {
            self.open_games(past.games)?;
            self.set_time(past.games, steps.rounds);
            return self.finish(&self.going.clone());
        }
        for game in past.games + 1..=steps.games {
            self.open_games(game)?;
            for round in 1..=steps.rounds {
                self.set_time(game, round);
                self.round()?;
            }
            if !self.close_games()? {
                break;
            }
            self.between_games()?;
        }
        Ok(())
    }

    /// All that follows the last bout and comes before the auction. It says whether any campaign goes on.
    pub fn close_games(&mut self) -> Result<bool> {
        self.move_counters()?;
        self.perish()?;
        self.note_leaders();
        let over = if self.world.game == self.campaign.steps.games { self.going.clone() } else { self.those_over()? };
        self.finish(&over)?;
        if !self.going.any() {
            return Ok(false);
        }
        self.clear_berths();
        self.welcome_arrivals()?;
        Ok(true)
    }

    pub fn between_games(&mut self) -> Result<()> {
        for stables in self.turns() {
            self.auction(&stables)?;
            self.recover(&stables)?;
            self.recruit(&stables)?;
        }
        self.number_newcomers();
        Ok(())
    }

    pub fn open_games(&mut self, game: u64) -> Result<()> {
        self.set_time(game, 1);
        self.emit(Event::GamesBegin);
        let population = &mut self.world.population;
        let sizes = population.sizes().to_vec();
        population[SIZE].small_mut().copy_from_slice(&sizes);
        if let Some(standing) = &self.campaign.steps.standing {
            self.run(standing, &self.spread(&self.going, Level::Group), DiceStream::Standing)?;
            self.place(&self.going.clone());
        }
        for field in [HAS_FOUGHT, FOUGHT, VICTORIES, DEFEATS, PURCHASES] {
            self.world.population[field].fill(0);
        }
        Ok(())
    }

    /// The counters of `after_games`. Those of men, stables and the arena are all read before any is written.
    fn move_counters(&mut self) -> Result<()> {
        let holders = [
            (Level::Member, DiceStream::MansCounters),
            (Level::Group, DiceStream::StablesCounters),
            (Level::Trial, DiceStream::ArenasCounters),
        ];
        let mut pending = Vec::new();
        for (step, (level, stream)) in self.campaign.steps.after_games.iter().zip(holders) {
            let Some(step) = step else { continue };
            let mask = self.spread(&self.going, level);
            let outputs = step.work_out(&self.world.population, LaneSet::under(&mask, self.world.occasion(stream)))?;
            self.emit(Event::Changed(step));
            pending.push((step, mask, outputs));
        }
        for (step, mask, outputs) in pending {
            step.commit(&mut self.world.population, LaneSet::under(&mask, 0), outputs);
        }
        Ok(())
    }

    fn perish(&mut self) -> Result<()> {
        let Some(perishes) = &self.campaign.steps.perishes else { return Ok(()) };
        let dead = self.select(perishes, &self.world.population.present(), DiceStream::Perishing)?;
        self.emit(Event::Perishing(&dead));
        self.leave_all(&dead, Fate::Perished);
        Ok(())
    }

    /// The campaigns that end early.
    fn those_over(&mut self) -> Result<Mask> {
        let Some(over) = &self.campaign.steps.over else { return Ok(Mask::default()) };
        let over = self.select(over, &self.going.clone(), DiceStream::Ending)?;
        self.emit(Event::Ending(&over));
        Ok(over)
    }

    /// Ends some campaigns: the scores, the places, and the careers of those still alive.
    fn finish(&mut self, over: &Mask) -> Result<()> {
        if !over.any() {
            return Ok(());
        }
        let metrics = self.run(&self.campaign.steps.scoring, &self.spread(over, Level::Group), DiceStream::Ending)?;
        self.place(over);
        self.emit(Event::Scored { over, metrics: &metrics });
        self.leave_all(&self.spread(over, Level::Member), Fate::Stays);
        self.going.keep(over.flags().iter().map(|&over| over == 0));
        Ok(())
    }

    fn leave_all(&mut self, men: &Mask, fate: Fate) {
        let seats = men.seats();
        self.leave(&Departures { fates: vec![fate; seats.len()], seats });
    }

    /// Whether stables must take turns between games. One's turn bears on another's only through the arena's counters,
    /// groups and the `id` of new men. A story tells of one stable at a time.
    fn is_stable_by_stable(&self) -> bool {
        let steps = &self.campaign.steps;
        let shares_arena = steps.bid.writes.iter().any(|write| write.field.level == Level::Trial);
        let sees_others = steps.of_a_turn().any(|step| step.reads(ID) || step.looks_past_group());
        shares_arena || sees_others || self.world.population.keeps_journal()
    }

    /// The stables that act at once between games.
    fn turns(&self) -> Vec<Mask> {
        let all = self.spread(&self.going, Level::Group);
        if !self.is_stable_by_stable() {
            return vec![all];
        }
        let turn = |turn: usize| {
            let mut stables = all.clone();
            stables.keep((0..).map(|stable| stable / self.world.population.trials() == turn));
            stables
        };
        (0..self.campaign.trainers.len()).map(turn).collect()
    }
}
