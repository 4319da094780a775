//! Men joining their stables and leaving them.

use super::state::Play;
use crate::error::Result;
use crate::games::campaign::events::{Departures, Event};
use crate::games::campaign::fields::*;
use crate::games::campaign::world::{DiceStream, Origin};
use crate::play::population::{Dice, LaneSet, Seat, Step};

impl Play<'_> {
    /// Whether a type is open to a stable, which must know its limit on specialists.
    #[inline(always)]
    pub(super) fn allows(&self, stable: Seat, kind: usize) -> bool {
        let [has, most] = [SPECIALISTS, MAX_SPECIALISTS].map(|field| self.world.population[field].at(stable as usize));
        !(self.is_barred(stable, kind) | (has >= most) & self.campaign.specialists[kind])
    }

    #[inline]
    pub(super) fn is_barred(&self, stable: Seat, kind: usize) -> bool {
        self.barred[self.world.campaign(stable)].contains(kind)
    }

    #[inline]
    pub(super) fn has_room(&self, stable: Seat) -> bool {
        let population = &self.world.population;
        population.sizes()[stable as usize] < population[BERTHS].small()[stable as usize]
    }

    /// Makes sure that there is a place for every berth.
    pub(super) fn build_berths(&mut self) {
        let population = &mut self.world.population;
        let most = population[BERTHS].small().iter().fold(0, |most, &berths| berths.max(most));
        population.reserve(most as usize);
    }

    /// Seats a new man in a stable that has room.
    #[inline(always)]
    pub(super) fn join(&mut self, stable: Seat, kind: usize) -> Seat {
        let seat = self.world.population.admit(stable as usize);
        self.world.population[TYPE].small_mut()[seat as usize] = kind as i16;
        self.count_types(&[seat], 1);
        seat
    }

    /// Rolls the skill of new men, unless they have it, and starts their counters.
    pub(super) fn enrol(&mut self, men: &[Seat], origin: Origin, skill: Option<&Step>) -> Result<()> {
        if men.is_empty() {
            return Ok(());
        }
        if matches!(origin, Origin::Founding | Origin::Arrived) || self.is_stable_by_stable() {
            self.number_newcomers();
        }
        let lanes = LaneSet::listed(men, Dice::Own(self.world.occasion(DiceStream::Enrolling)));
        if let Some(skill) = skill {
            skill.run(&mut self.world.population, lanes)?;
        }
        self.emit(Event::Joined { men, origin });
        if let Some(start) = &self.campaign.steps.man_start {
            // A story tells what changes, which must not hang on who had the berth before.
            for write in start.writes.iter().filter(|_| self.world.population.keeps_journal()).collect::<Vec<_>>() {
                men.iter().for_each(|&man| self.world.population.set(write.field, man, 0));
            }
            start.run(&mut self.world.population, lanes)?;
            self.emit(Event::Changed(start));
        }
        Ok(())
    }

    /// Gives an `id` to each who has none, stable by stable and berth by berth.
    pub(super) fn number_newcomers(&mut self) {
        self.world.population.number(ID, LAST_ID);
    }

    /// Ends some careers. Their berths keep their fields until they are cleared.
    #[inline(never)]
    pub(super) fn leave(&mut self, men: &Departures) {
        self.emit(Event::Leaving(men));
        self.count_types(&men.seats, -1);
        let stables = self.world.population.per_group();
        let [purchases] = self.world.population.small_columns([PURCHASES]);
        men.seats.iter().for_each(|&seat| purchases[stables.place(seat)] += 1);
        self.world.population.dismiss(&men.seats);
    }

    /// Leaves the vacant berths as a new man should find them.
    pub(super) fn clear_berths(&mut self) {
        self.world.population.clear_vacant(&[ID, SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS, MENDING, ENTERED, WINS]);
    }

    /// Counts some men in, or out of, their stables' preferred men and specialists.
    #[inline(always)]
    pub(super) fn count_types(&mut self, men: &[Seat], more: i16) {
        let stables = self.world.population.per_group();
        let is_specialist = &self.campaign.specialists[..];
        let [kinds, prefers, preferred, specialists] =
            self.world.population.small_columns([TYPE, PREFERS, PREFERRED, SPECIALISTS]);
        for &seat in men {
            let (stable, kind) = (stables.place(seat), kinds[seat as usize]);
            preferred[stable] += more * i16::from(kind == prefers[stable]);
            specialists[stable] += more * i16::from(is_specialist[kind as usize]);
        }
    }
}
