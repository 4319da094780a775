//! Founding: berths, preferred and excluded types, blackballing, and the first men.

use rand::RngExt;

use super::state::{Arrival, Career, Play};
use crate::error::Result;
use crate::games::campaign::company::MAX_STABLES;
use crate::games::campaign::fields::*;
use crate::games::campaign::trainer::{Entry, Wish};
use crate::games::campaign::world::{DiceStream, World};
use crate::words::{counted, spoken};

/// The type that each trainer of a campaign names for exclusion.
type Exclusions = [Option<usize>; MAX_STABLES];

impl Play<'_> {
    pub fn found(&mut self) -> Result<()> {
        let (book, ledger) = (&self.campaign.book, &self.campaign.ledger);
        [GAME, ROUND, PLACE].into_iter().for_each(|field| self.world.fill(field, 1));
        self.telling(|log, _| log.story.say(0, "Founding"));
        let (arenas, stables) = (self.arenas_going(), self.stables_of(&self.going));
        book.arena_start.run_each(&mut self.world, &arenas, DiceStream::Founding)?;
        self.telling(|log, _| log.tell_changes(1));

        let exclusions: Vec<Exclusions> = (0..arenas.len()).map(|campaign| self.choose(campaign)).collect();
        self.start(&stables)?;
        let blackballed: Vec<Seat> =
            exclusions.iter().enumerate().flat_map(|(campaign, named)| self.blackball(campaign, named)).collect();
        self.start(&blackballed)?;
        blackballed.into_iter().for_each(|stable| self.count(stable, ledger.blackballed, 1));
        for &stable in &stables {
            self.count(stable, ledger.berths, self.world.at(BERTHS, stable));
            self.stables[self.world.stable(stable)].prefers = self.world.at(PREFERS, stable) as u8;
        }

        self.world
            .allocate_seats(stables.iter().map(|&stable| self.world.at(BERTHS, stable) as usize).max().unwrap_or(0));
        self.careers = vec![Career::default(); self.world.seats()];
        self.seat_veterans()?;
        self.fill_berths()
    }

    fn start(&mut self, stables: &[Seat]) -> Result<()> {
        self.campaign.book.stable_start.run_each(&mut self.world, stables, DiceStream::Founding)?;
        let types = &self.campaign.types;
        self.telling(|log, world| {
            for (lane, &stable) in stables.iter().enumerate() {
                let (berths, prefers) =
                    (counted(world.at(BERTHS, stable), "berth"), spoken(&types[world.at(PREFERS, stable) as usize]));
                log.tell(1, lane, format!("{} has {berths}, and prefers the {prefers}.", log.stable(world, stable)));
            }
        });
        Ok(())
    }

    /// Each trainer's preferred type, and the one that he would exclude.
    fn choose(&mut self, campaign: usize) -> Exclusions {
        let (types, mut exclusions) = (self.campaign.types.len(), Exclusions::default());
        for (which, (trainer, stable)) in self.campaign.trainers.iter().zip(self.world.stables_of(campaign)).enumerate()
        {
            let mut lots = World::lots(self.world.key(campaign, DiceStream::Choosing, which as u64));
            let mut any_but = |other: Option<usize>| {
                let choices = types - usize::from(other.is_some());
                let drawn = (choices > 0).then(|| lots.random_range(0..choices))?;
                Some(drawn + usize::from(other.is_some_and(|other| drawn >= other)))
            };
            let named = |wish| if let Wish::Type(kind) = wish { Some(kind) } else { None };
            let prefers = named(trainer.prefers).or_else(|| any_but(named(trainer.excludes))).unwrap_or(0);
            exclusions[which] =
                if trainer.excludes == Wish::Random { any_but(Some(prefers)) } else { named(trainer.excludes) };
            self.world.set(PREFERS, stable, prefers as i64);
        }
        exclusions
    }

    /// Settles which types are barred, and gives the stables that must start again.
    fn blackball(&mut self, campaign: usize, exclusions: &Exclusions) -> Vec<Seat> {
        let (types, world) = (&self.campaign.types, &self.world);
        let prefers = |stable| Some(world.at(PREFERS, stable) as usize);
        let is_blackballed = |stable: Seat| {
            let against = exclusions.iter().filter(|&&named| named == prefers(stable)).count() as i64;
            against > 0 && against >= world.lanes(BLACKBALL_AT, 0).at(world.stable(stable))
        };
        let blackballed: Vec<Seat> = world.stables_of(campaign).filter(|&stable| is_blackballed(stable)).collect();
        let barred = exclusions.map(|named| {
            let wanted = world.stables_of(campaign).any(|stable| prefers(stable) == named);
            named.filter(|_| !wanted || blackballed.iter().any(|&stable| prefers(stable) == named))
        });
        barred.into_iter().flatten().for_each(|kind| self.arenas[campaign].barred[kind / 32] |= 1 << (kind % 32));
        self.telling(|log, world| {
            for ((stable, named), barred) in world.stables_of(campaign).zip(exclusions).zip(barred) {
                let outcome = if barred.is_some() { "which is barred" } else { "but another trainer prefers it" };
                let text = named.map(|kind| {
                    format!("{} excludes the {}, {outcome}.", log.stable(world, stable), spoken(&types[kind]))
                });
                text.into_iter().for_each(|text| log.story.say(1, text));
            }
            for &stable in &blackballed {
                log.story.say(1, format!("{} is blackballed, and starts again.", log.stable(world, stable)));
            }
        });
        for &stable in &blackballed {
            let open: Vec<usize> = (0..types.len()).filter(|&kind| !exclusions.contains(&Some(kind))).collect();
            let mut lots = World::lots(self.world.keys(&[stable], DiceStream::Blackballing)[0]);
            if !open.is_empty() {
                self.world.set(PREFERS, stable, open[lots.random_range(0..open.len())] as i64);
            }
        }
        blackballed
    }

    fn seat_veterans(&mut self) -> Result<()> {
        let mut men = Vec::new();
        for campaign in 0..self.world.campaigns() {
            for veteran in &self.campaign.veterans {
                let seat =
                    *men.push_mut(self.join(self.world.seat(campaign, veteran.stable), veteran.kind, Arrival::Roster));
                for (field, count) in [SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS].into_iter().zip(veteran.counts) {
                    self.world.set(field, seat, count);
                }
            }
        }
        self.enrol(&men, None)
    }

    /// The preferred type, the picks and the rolled classes, for each stable that is not on the roster.
    fn fill_berths(&mut self) -> Result<()> {
        let (book, mut stables) = (&self.campaign.book, self.stables_of(&self.going));
        stables.retain(|&stable| self.world.men_of(stable).is_empty());
        let chances = book.lots.chances(&mut self.world, &stables)?;
        book.plan_berths.run_each(&mut self.world, &stables, DiceStream::Founding)?;
        let mut men = Vec::new();
        for (lane, (&stable, key)) in stables.iter().zip(self.world.keys(&stables, DiceStream::Recruiting)).enumerate()
        {
            let (trainer, mut lots) =
                (&self.campaign.trainers[self.world.at(WHICH, stable) as usize], World::lots(key));
            let wanted = self.world.lanes(ANSWER, 0).at(lane).clamp(0, self.world.at(BERTHS, stable)) as usize;
            let preferred = std::iter::repeat_n(Entry::Type(self.world.at(PREFERS, stable) as usize), wanted);
            for entry in preferred.chain(trainer.entries.iter().copied()) {
                if !self.has_room(stable) {
                    break;
                }
                let kind = match entry {
                    Entry::Type(kind) => Some(kind),
                    Entry::Class(class) => {
                        chances.of(lane).classes[class].draw(|kind| !self.is_barred(stable, kind), &mut lots)
                    }
                };
                men.extend(
                    kind.filter(|&kind| self.allows(stable, kind))
                        .map(|kind| self.join(stable, kind, Arrival::Founding)),
                );
            }
        }
        self.enrol(&men, Some(&book.starting_skill))
    }
}
