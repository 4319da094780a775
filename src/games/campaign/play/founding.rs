//! Founding: berths, preferred and excluded types, blackballing, and the first men.

use crate::games::campaign::bound::Campaign;
use crate::games::campaign::roster::COUNT_FIELDS;
use crate::play::population::Field;
use rand::RngExt;

use super::state::Play;
use crate::error::Result;
use crate::games::campaign::events::{Event, Exclusions};
use crate::games::campaign::fields::*;
use crate::games::campaign::trainer::{Founder, Wish};
use crate::games::campaign::world::{DiceStream, Origin};
use crate::play::population::{Cells, GROUP, Level, Mask, Seat};

impl Play<'_> {
    pub fn found(&mut self) -> Result<()> {
        let Campaign { steps, past, .. } = self.campaign;
        [GAME, ROUND, PLACE].into_iter().for_each(|field| self.world.population[field].fill(1));
        self.emit(Event::FoundingBegins);
        self.run(&steps.arena_start, &self.going.clone(), DiceStream::Founding)?;
        self.recall(&past.arena, 0);
        self.emit(Event::Changed(&steps.arena_start));

        let stables = self.spread(&self.going, Level::Group);
        let named: Vec<Option<usize>> = stables.seats().into_iter().map(|stable| self.choose(stable)).collect();
        let blackball_at = self.start(&stables)?;
        let mut again = vec![0; named.len()];
        for campaign in 0..self.world.population.trials() {
            if let Some(barred) = &past.barred {
                barred.iter().for_each(|&kind| self.barred[campaign].insert(kind));
                continue;
            }
            let exclusions = self.settle_exclusions(campaign, &named, &blackball_at);
            self.emit(Event::ExclusionsSettled(&exclusions));
            for &stable in &exclusions.blackballed {
                self.choose_again(stable, &exclusions);
                again[stable as usize] = 1;
            }
        }
        self.start(&Mask::of(&again))?;
        let wanted = Vec::from_iter(stables.seats().into_iter().map(|stable| self.wanted_by(stable)));
        self.wanted = wanted.iter().map(|kind| kind.map_or(-1, |kind| kind as i16)).collect();
        self.wants_specialist =
            wanted.iter().map(|kind| kind.is_some_and(|kind| self.campaign.specialists[kind])).collect();

        self.build_berths();
        self.seat_veterans()?;
        self.fill_berths(stables)
    }

    /// Starts some stables, and gives their `blackball_at`.
    fn start(&mut self, stables: &Mask) -> Result<Cells> {
        let blackball_at = self.ask(&self.campaign.steps.stable_start, stables, DiceStream::Founding)?;
        for (stable, state) in self.campaign.past.stables.iter().enumerate() {
            self.recall(state.as_deref().unwrap_or_default(), stable);
        }
        self.emit(Event::StablesStarted);
        Ok(blackball_at)
    }

    /// Sets what a book says of the arena or one stable, in every campaign. The rolls that it replaces are not told.
    fn recall(&mut self, state: &[(Field, i64)], stable: usize) {
        let population = &mut self.world.population;
        for &(field, value) in state {
            population.take_journal();
            (0..population.trials())
                .for_each(|campaign| population.set(field, population.seat(campaign, stable, 0), value));
        }
    }

    fn which(&self, stable: Seat) -> usize {
        self.world.population[GROUP].at(stable as usize) as usize
    }

    fn prefers(&self, stable: Seat) -> usize {
        self.world.population[PREFERS].at(stable as usize) as usize
    }

    /// Sets a trainer's preferred type, and gives the one that he would exclude.
    fn choose(&mut self, stable: Seat) -> Option<usize> {
        let trainer = &self.campaign.trainers[self.which(stable)];
        let mut lots = self.world.lots(stable, DiceStream::Choosing, 0);
        let mut any_but = |other: Option<usize>| {
            let choices = self.campaign.types.len() - usize::from(other.is_some());
            let drawn = (choices > 0).then(|| lots.random_range(0..choices))?;
            Some(drawn + usize::from(other.is_some_and(|other| drawn >= other)))
        };
        let prefers = trainer.prefers.named().or_else(|| any_but(trainer.excludes.named())).unwrap_or(0);
        self.world.population[PREFERS].set(stable as usize, prefers as i64);
        if trainer.excludes == Wish::Random { any_but(Some(prefers)) } else { trainer.excludes.named() }
    }

    /// Bars the types that stay excluded, and finds the stables that must start again.
    fn settle_exclusions(&mut self, campaign: usize, named: &[Option<usize>], blackball_at: &Cells) -> Exclusions {
        let stables = self.world.population.groups_of(campaign);
        let named = stables.clone().map(|stable| named[stable as usize]);
        let is_blackballed = |&stable: &Seat| {
            let against = named.clone().filter(|&kind| kind == Some(self.prefers(stable))).count() as i64;
            against > 0 && against >= blackball_at.at(stable as usize)
        };
        let blackballed: Vec<Seat> = stables.clone().filter(is_blackballed).collect();
        let is_barred = |kind: usize| {
            let prefers = |stable: Seat| self.prefers(stable) == kind;
            !stables.clone().any(prefers) || blackballed.iter().copied().any(prefers)
        };
        let named: Vec<_> = named.map(|kind| kind.map(|kind| (kind, is_barred(kind)))).collect();
        for &(kind, _) in named.iter().flatten().filter(|(_, is_barred)| *is_barred) {
            self.barred[campaign].insert(kind);
        }
        Exclusions { campaign, named, blackballed }
    }

    /// A blackballed stable prefers a type that nobody named.
    fn choose_again(&mut self, stable: Seat, exclusions: &Exclusions) {
        let is_open = |&kind: &usize| exclusions.named.iter().flatten().all(|&(named, _)| named != kind);
        let open: Vec<usize> = (0..self.campaign.types.len()).filter(is_open).collect();
        if !open.is_empty() {
            let drawn = self.world.lots(stable, DiceStream::Blackballing, 0).random_range(0..open.len());
            self.world.population[PREFERS].set(stable as usize, open[drawn] as i64);
        }
    }

    fn wanted_by(&self, stable: Seat) -> Option<usize> {
        let wish = self.campaign.trainers[self.which(stable)].bids_for;
        let kind = if wish == Wish::Preferred { Some(self.prefers(stable)) } else { wish.named() };
        kind.filter(|&kind| !self.is_barred(stable, kind))
    }

    fn seat_veterans(&mut self) -> Result<()> {
        for campaign in 0..self.world.population.trials() {
            self.world.population[LAST_ID].set(campaign, self.campaign.names.len() as i64);
        }
        let mut men = Vec::new();
        for (id, veteran) in (1..).zip(&self.campaign.veterans) {
            for campaign in 0..self.world.population.trials() {
                let stable = self.world.population.seat(campaign, veteran.stable, 0);
                let seat = *men.push_mut(self.join(stable, veteran.kind));
                self.world.population.set(ID, seat, id);
                for (field, count) in COUNT_FIELDS.into_iter().zip(veteran.counts) {
                    self.world.population.set(field, seat, count);
                }
            }
        }
        self.enrol(&men, Origin::Roster, None)?;
        let population = &mut self.world.population;
        for (veteran, seats) in self.campaign.veterans.iter().zip(men.chunks(population.trials())) {
            for &(field, value) in &veteran.state {
                seats.iter().for_each(|&seat| population.set(field, seat, value));
            }
        }
        Ok(())
    }

    /// The preferred type, the picks and the rolled classes, for each stable that is not on the roster.
    fn fill_berths(&mut self, mut stables: Mask) -> Result<()> {
        let steps = &self.campaign.steps;
        // It also sets the limit on specialists, which an arrival at any stable needs.
        let preferred_berths = self.ask(&steps.plan_berths, &stables, DiceStream::Founding)?;
        let is_new = |&which: &i16| !self.campaign.past.is_founded[which as usize];
        stables.keep(self.world.population[GROUP].small().iter().map(is_new));
        let chances = steps.lots.chances(&self.world.population, &stables)?;
        let mut men = Vec::new();
        for stable in stables.seats() {
            let mut lots = self.world.lots(stable, DiceStream::Recruiting, 0);
            let preferred = Founder::Type(self.prefers(stable));
            let preferred = std::iter::repeat_n(preferred, preferred_berths.at(stable as usize) as usize);
            for founder in preferred.chain(self.campaign.trainers[self.which(stable)].founders.iter().copied()) {
                if !self.has_room(stable) {
                    break;
                }
                let kind = match founder {
                    Founder::Type(kind) => Some(kind),
                    Founder::Class(class) => {
                        chances.of(stable).classes[class].draw(|kind| !self.is_barred(stable, kind), &mut lots)
                    }
                };
                if let Some(kind) = kind.filter(|&kind| self.allows(stable, kind)) {
                    men.push(self.join(stable, kind));
                }
            }
        }
        self.enrol(&men, Origin::Founding, Some(&steps.starting_skill))
    }
}
