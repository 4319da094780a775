//! A campaign's order of play, for a block of campaigns at once.

mod careers;
mod founding;
mod market;
mod pairing;
mod passes;
mod records;
mod round;
mod state;

pub(super) use pairing::Bouts;
pub(super) use records::{layouts, most_cells};
pub(super) use state::Play;
use state::{ArenaState, Arrival, Records, StableState};

use super::bound::Campaign;
use super::fields::*;
use super::ledger::WIN;
use super::log::Log;
use super::step::LaneSet;
use super::world::{DiceStream, World};
use crate::bind::RANKS;
use crate::error::Result;
use crate::id::Id;
use crate::play::game::Batch;
use crate::play::rows::Rows;
use crate::play::story::Story;
use crate::stats::schema::CounterId;
use crate::stats::tally::Tally;

impl<'a> Play<'a> {
    pub fn new(campaign: &'a Campaign, batch: &Batch) -> Self {
        let world =
            World::new(&campaign.levels, campaign.trainers.len(), batch.seed, batch.trials.clone(), batch.engine);
        let count = world.campaigns();
        Self {
            campaign,
            first_trial: batch.trials.start,
            going: (0..count).collect(),
            arenas: vec![ArenaState::default(); count],
            stables: vec![StableState::default(); count * world.stables],
            careers: Vec::new(),
            counts: vec![0; count * campaign.schema.counters],
            records: batch.rows.then(|| Records::new(count)),
            world,
        }
    }

    pub fn through(&mut self) -> Result<()> {
        self.through_with(&mut |_| {})
    }

    fn through_with(&mut self, after_round: &mut dyn FnMut(&mut Self)) -> Result<()> {
        let book = &self.campaign.book;
        self.found()?;
        let mut bouts = Bouts::default();
        for game in 1..=book.games {
            self.open_games(game)?;
            for round in 1..=book.rounds {
                self.set_time(game, round);
                self.round(&mut bouts)?;
                after_round(self);
            }
            self.close_games()?;
            let over = if game == book.games { std::mem::take(&mut self.going) } else { self.those_over()? };
            self.score(&over)?;
            if self.going.is_empty() {
                break;
            }
            self.between_games()?;
        }
        Ok(())
    }

    pub fn tell(mut self, story: Story) -> Story {
        let (stables, (named, spellings)) =
            (self.campaign.trainers.iter().map(|it| it.name.clone()), self.campaign.named.clone());
        self.world.log = Some(Log { story, stables: stables.collect(), named, spellings, ..Log::default() });
        let fault = self.through().err().and_then(|error| error.problems.into_iter().next());
        Story { fault, ..self.world.log.unwrap_or_default().story }
    }

    /// Adds the campaigns to a tally, and gives their rows.
    pub fn add_to_tally(self, tally: &mut Tally) -> Vec<Rows> {
        for (trial, counts) in (self.first_trial..).zip(self.counts.chunks(self.campaign.schema.counters)) {
            counts
                .iter()
                .enumerate()
                .filter(|(_, count)| **count != 0)
                .for_each(|(counter, &count)| tally.add(CounterId::new(counter), trial, count));
        }
        self.records.map(|records| records.rows(self.campaign)).unwrap_or_default()
    }

    fn set_time(&mut self, game: u64, round: u64) {
        (self.world.game, self.world.round) = (game, round);
        self.world.fill(GAME, game as i16);
        self.world.fill(ROUND, round as i16);
    }

    pub fn open_games(&mut self, game: u64) -> Result<()> {
        self.set_time(game, 1);
        self.telling(|log, _| log.story.say(0, format!("Games {game}")));
        let stables = self.stables_of(&self.going);
        for &stable in &stables {
            self.world.set(SIZE, stable, self.world.men_of(stable).len() as i64);
        }
        if let Some(standing) = &self.campaign.book.standing {
            standing.run_each(&mut self.world, &stables, DiceStream::Standing)?;
            self.place(&stables);
        }
        [FOUGHT, VICTORIES, DEFEATS].into_iter().for_each(|field| self.world.fill(field, 0));
        self.stables.iter_mut().for_each(|stable| stable.left = 0);
        Ok(())
    }

    /// Ranks the stables of whole campaigns by their scores.
    fn place(&mut self, stables: &[Seat]) {
        for rivals in stables.chunks(self.world.stables) {
            for &stable in rivals {
                let ahead = rivals.iter().filter(|&&rival| self.world.at(SCORE, rival) > self.world.at(SCORE, stable));
                self.world.set(PLACE, stable, 1 + ahead.count() as i64);
            }
        }
    }

    /// The counters of `after_games`, and then who perishes.
    fn close_games(&mut self) -> Result<()> {
        let book = &self.campaign.book;
        if book.perishes.is_none() && book.after_games.iter().all(Option::is_none) {
            return Ok(());
        }
        let stables = self.stables_of(&self.going);
        let scopes = [self.world.men_of_all(&stables), stables, self.arenas_going()];
        let occasions = [DiceStream::MansCounters, DiceStream::StablesCounters, DiceStream::ArenasCounters];
        // All are read before any is written.
        let mut pending = Vec::new();
        for ((step, seats), occasion) in book.after_games.iter().zip(&scopes).zip(occasions) {
            let Some(step) = step else { continue };
            let keys = step.keys(&self.world, seats, occasion);
            pending.push((step, seats, step.gather(&mut self.world, LaneSet::of(seats, &keys))?, keys));
        }
        for (step, seats, inputs, keys) in pending {
            step.play(&mut self.world, LaneSet::of(seats, &keys), inputs)?;
            self.telling(|log, _| log.tell_changes(1));
        }
        let Some(perishes) = &book.perishes else { return Ok(()) };
        perishes.run_each(&mut self.world, &scopes[0], DiceStream::Perishing)?;
        for (lane, &seat) in scopes[0].iter().enumerate() {
            let dies = self.world.lanes(ANSWER, 0).at(lane) != 0;
            self.telling(|log, _| {
                log.tell(1, lane, format!("{} {}.", log.name(seat), if dies { "perishes" } else { "lives on" }))
            });
            if dies {
                self.leave(&[seat], &[Fate::Perished]);
            }
        }
        Ok(())
    }

    /// Takes the campaigns for which `over` holds from those going.
    fn those_over(&mut self) -> Result<Vec<usize>> {
        let Some(over) = &self.campaign.book.over else { return Ok(Vec::new()) };
        let arenas = self.arenas_going();
        over.run_each(&mut self.world, &arenas, DiceStream::Ending)?;
        self.telling(|log, world| {
            log.tell(1, 0, if world.lanes(ANSWER, 0).at(0) != 0 { "The campaign is over early." } else { "" }.into())
        });
        let mut answers = (0..).map(|lane| self.world.lanes(ANSWER, 0).at(lane));
        Ok(self.going.extract_if(.., |_| answers.next() != Some(0)).collect())
    }

    /// Ends some campaigns: the scores, the winners, and the careers of those still alive.
    fn score(&mut self, over: &[usize]) -> Result<()> {
        let (Campaign { book, ledger, .. }, stables) = (self.campaign, self.stables_of(over));
        book.reckoning.run_each(&mut self.world, &stables, DiceStream::Ending)?;
        self.place(&stables);
        for (index, (&campaign, rivals)) in over.iter().zip(stables.chunks(self.world.stables)).enumerate() {
            let winners = rivals.iter().filter(|&&stable| self.world.at(PLACE, stable) == 1).count() as i64;
            for (which, &stable) in rivals.iter().enumerate() {
                let (lane, won) = (index * rivals.len() + which, self.world.at(PLACE, stable) == 1);
                self.count(stable, ledger.wins + which, if won { WIN / winners } else { 0 });
                for (metric, own) in book.stable_metrics.iter().enumerate() {
                    self.count(
                        stable,
                        ledger.of_stables + metric * rivals.len() + which,
                        self.world.lanes(own.field, 0).at(lane),
                    );
                }
                self.telling(|log, world| {
                    let verb = if !won {
                        "ends"
                    } else if winners > 1 {
                        "shares the win"
                    } else {
                        "wins"
                    };
                    log.tell(
                        0,
                        lane,
                        format!("{} {verb} with a score of {}.", log.stable(world, stable), world.at(SCORE, stable)),
                    );
                });
            }
            let men: Vec<Seat> = rivals.iter().flat_map(|&it| self.world.men_of(it).iter().rev()).copied().collect();
            self.leave(&men, &vec![Fate::Stays; men.len()]);
            self.sum_up(campaign);
            self.record_trial(campaign);
        }
        Ok(())
    }

    /// Works out the counters that follow from others.
    fn sum_up(&mut self, campaign: usize) {
        let (ledger, endings, games) = (&self.campaign.ledger, self.campaign.endings.len(), self.world.game as i64);
        let ArenaState { origins, fates, .. } = self.arenas[campaign];
        let (met, counts) = (|fate: Fate| fates[fate as usize], self.counts(campaign));
        counts[ledger.games] = games;
        counts[ledger.died_in_bouts] = met(Fate::Killed) + met(Fate::PutToDeath);
        counts[ledger.deaths] = counts[ledger.died_in_bouts] + met(Fate::Perished);
        counts[ledger.rudii] = met(Fate::Freed);
        counts[ledger.bought] = origins[Arrival::Bought as usize];
        counts[ledger.recruits] = origins[Arrival::Recruited as usize];
        let endings = &counts[ledger.endings.index()..][..=endings];
        let (stood, fell) = (endings[0], endings[1..].iter().sum::<i64>());
        counts[ledger.fell] += fell;
        counts[ledger.entered] = stood + counts[ledger.fell];
        counts[ledger.bouts] = counts[ledger.entered] / 2;
        // So far an appeal has counted as such only if it failed.
        for rank in 1..=RANKS.len() {
            counts[ledger.appeals + rank] += counts[ledger.spared + rank];
        }
        for all in [ledger.appeals, ledger.spared] {
            counts[all] = counts[all.index() + 1..][..RANKS.len()].iter().sum();
        }
        // So far a career has counted only at its last bout, but he was at risk in every one.
        for at_risk in (0..ledger.longest - 1).rev().map(|bout| ledger.survival + 2 * bout + 1) {
            counts[at_risk] += counts[at_risk + 2];
        }
    }
}
