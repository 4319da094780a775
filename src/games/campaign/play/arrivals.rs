//! The men who come to stables between games, before the auction.

use super::state::Play;
use crate::error::{Problem, Result};
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::{BERTHS, PURCHASES, SKILL};
use crate::games::campaign::steps::{Arrival, ROLLED};
use crate::games::campaign::world::{DiceStream, Origin};
use crate::play::population::{LaneSet, Level, Mask, Seat};
use crate::rules::roster::MAX_BERTHS;

impl Play<'_> {
    pub(super) fn welcome_arrivals(&mut self) -> Result<()> {
        self.campaign.steps.arrivals.iter().enumerate().try_for_each(|(index, arrival)| self.welcome(index, arrival))
    }

    /// A man of a named type comes whatever is barred. One who is rolled does not come if no type is open.
    fn welcome(&mut self, index: usize, arrival: &Arrival) -> Result<()> {
        let stables = self.spread(&self.going, Level::Group);
        let lanes = LaneSet::under(&stables, self.world.occasion(DiceStream::Arriving));
        let [when, kinds, skills] = arrival.step.ask(&mut self.world.population, lanes)?;
        let mut gaining = Mask::of(when.small());
        let rolling = Mask::from_iter(kinds.small().iter().map(|&kind| kind == ROLLED));
        let chances = self.campaign.steps.lots.chances(&self.world.population, &rolling)?;
        let mut men = Vec::new();
        for stable in gaining.seats() {
            let kind = usize::try_from(kinds.at(stable as usize)).ok().or_else(|| {
                let mut lots = self.world.lots(stable, DiceStream::Arriving, index as u64);
                chances.of(stable).recruit.draw(|kind| self.allows(stable, kind), &mut lots)
            });
            let Some(kind) = kind else {
                gaining.clear(stable as usize);
                continue;
            };
            self.find_berth(stable, arrival)?;
            let man = *men.push_mut(self.join(stable, kind));
            let population = &mut self.world.population;
            population.set(SKILL, man, skills.at(stable as usize));
            let open = population.at(BERTHS, stable) - i64::from(population.sizes()[stable as usize]);
            population.set(PURCHASES, stable, population.at(PURCHASES, stable).min(open));
        }
        self.emit(Event::Arriving { arrival: index, stables: &gaining });
        self.enrol(&men, Origin::Arrived, None)
    }

    fn find_berth(&mut self, stable: Seat, arrival: &Arrival) -> Result<()> {
        if self.has_room(stable) {
            return Ok(());
        }
        let population = &mut self.world.population;
        let berths = population.at(BERTHS, stable) + 1;
        if berths > MAX_BERTHS as i64 {
            let cause = format!("`{}` would take a stable past the limit of {MAX_BERTHS} berths", arrival.name);
            return Err(Problem::new(cause).at(&arrival.place).help("add `and berths < 20` to its `when`").into());
        }
        population.set(BERTHS, stable, berths);
        population.reserve(berths as usize);
        Ok(())
    }
}
