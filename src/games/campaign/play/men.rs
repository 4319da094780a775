//! Men joining their stables and leaving them.

use super::state::Play;
use crate::error::Result;
use crate::games::campaign::events::{Departure, Event};
use crate::games::campaign::fields::*;
use crate::games::campaign::world::{Career, DiceStream, Origin};
use crate::play::population::{Dice, Field, LaneSet, Level, Seat, Step};

impl Play<'_> {
    /// Whether a type is open to a stable, which must know its limit on specialists.
    #[inline(always)]
    pub(super) fn allows(&self, stable: Seat, kind: usize) -> bool {
        let [has, most] = [SPECIALISTS, MAX_SPECIALISTS].map(|field| self.world.population[field].at(stable as usize));
        !(self.is_barred(stable, kind) | (has >= most) & self.campaign.specialists[kind])
    }

    #[inline]
    pub(super) fn is_barred(&self, stable: Seat, kind: usize) -> bool {
        self.arenas[self.world.campaign(stable)].bars(kind)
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
        self.world.careers.resize(population.count(Level::Member), Career::default());
    }

    /// Seats a new man in a stable that has room.
    #[inline(always)]
    pub(super) fn join(&mut self, stable: Seat, kind: usize, origin: Origin) -> Seat {
        let arena = &mut self.arenas[self.world.campaign(stable)];
        arena.last_id += 1;
        let population = &mut self.world.population;
        let seat = population.admit(stable as usize);
        population[ID].set(seat as usize, arena.last_id);
        population[TYPE].small_mut()[seat as usize] = kind as i16;
        self.world.careers[seat as usize] =
            Career { joined: self.world.game as u16, origin, kind: kind as u8, ..Career::default() };
        self.count_among_his_type(stable as usize, kind, 1);
        seat
    }

    /// Rolls the skill of new men, unless they have it, and starts their counters.
    pub(super) fn enrol(&mut self, men: &[Seat], origin: Origin, skill: Option<&Step>) -> Result<()> {
        if men.is_empty() {
            return Ok(());
        }
        let lanes = LaneSet::listed(men, Dice::Own(self.world.occasion(DiceStream::Enrolling)));
        if let Some(skill) = skill {
            skill.run(&mut self.world.population, lanes)?;
        }
        self.emit(Event::Joined { men, origin });
        if let Some(start) = &self.campaign.steps.man_start {
            start.run(&mut self.world.population, lanes)?;
            self.emit(Event::Changed(start));
        }
        Ok(())
    }

    /// Ends some careers, and leaves their berths as a new man should find them.
    #[inline(never)]
    pub(super) fn leave(&mut self, men: &[Departure]) {
        self.emit(Event::Leaving(men));
        let stables = self.world.population.per_group();
        for &Departure { seat, .. } in men {
            let stable = stables.place(seat);
            self.count_among_his_type(stable, self.world.careers[seat as usize].kind.into(), -1);
            self.add(PURCHASES, stable, 1);
            self.world.population.dismiss(seat);
        }
        for field in [SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS, MENDING] {
            self.world.population[field].clear(men.iter().map(|man| man.seat as usize));
        }
    }

    #[inline(always)]
    fn count_among_his_type(&mut self, stable: usize, kind: usize, more: i16) {
        let is_preferred = self.world.population[PREFERS].small()[stable] == kind as i16;
        self.add(PREFERRED, stable, more * i16::from(is_preferred));
        self.add(SPECIALISTS, stable, more * i16::from(self.campaign.specialists[kind]));
    }

    /// For a count of a stable's men, which cannot be large.
    #[inline(always)]
    fn add(&mut self, field: Field, stable: usize, more: i16) {
        self.world.population[field].small_mut()[stable] += more;
    }
}
