//! Between games: the auction, recovery and recruits.

use super::state::Play;
use crate::error::Result;
use crate::eval::Values;
use crate::games::campaign::events::Event;
use crate::games::campaign::fields::*;
use crate::games::campaign::steps::Drawn;
use crate::games::campaign::trainer::Wish;
use crate::games::campaign::world::{DiceStream, Origin};
use crate::play::population::{Cells, GROUP, LaneSet, Level, Mask};

impl Play<'_> {
    pub(super) fn auction(&mut self, stables: &Mask) -> Result<()> {
        let steps = &self.campaign.steps;
        let population = &self.world.population;
        let bids = |&which: &i16| self.campaign.trainers[which as usize].bids_for != Wish::None;
        let mut come = stables.clone();
        come.keep(population[GROUP].small().iter().map(bids));
        come.keep(population[PURCHASES].small().iter().map(|&purchases| purchases > 0));
        self.world.population[FAILURES].fill(0);
        let mut bidding = self.select(&steps.market, &come, DiceStream::Market)?;
        let chances = steps.lots.chances(&self.world.population, &come)?;
        for bid in 0.. {
            let kinds = self.choose_types(&mut bidding, bid, &chances);
            if !bidding.any() {
                break;
            }
            let lanes = LaneSet::under(&bidding, self.world.occasion(DiceStream::Bid) | bid << 3);
            let [bought, skills, goes_on] = steps.bid.ask(&mut self.world.population, lanes)?;
            let bought = Mask::of(bought.small());
            self.emit(Event::Bids { bidding: &bidding, bought: &bought, kinds: &kinds });
            self.take_in(&bought, &kinds, &skills)?;
            bidding = Mask::of(goes_on.small());
        }
        Ok(())
    }

    /// The type that each bids for: the one that he wants, if he may have it. Else he rolls, and if no type is open
    /// to him he stops bidding.
    #[inline(never)]
    fn choose_types(&mut self, bidding: &mut Mask, bid: u64, chances: &Drawn) -> Vec<i16> {
        let population = &self.world.population;
        let full = population[SPECIALISTS]
            .small()
            .iter()
            .zip(population[MAX_SPECIALISTS].small())
            .map(|(has, most)| has >= most);
        let mut rolling = bidding.clone();
        let wishes = self.wanted.iter().zip(self.wants_specialist.flags());
        rolling.keep(wishes.zip(full).map(|((&kind, &limited), full)| (kind < 0) | (limited != 0) & full));
        let mut kinds = self.wanted.clone();
        for stable in rolling.seats() {
            let mut lots = self.world.lots(stable, DiceStream::Bid, bid);
            match chances.of(stable).recruit.draw(|kind| self.allows(stable, kind), &mut lots) {
                Some(kind) => kinds[stable as usize] = kind as i16,
                None => bidding.clear(stable as usize),
            }
        }
        let preferred = kinds.iter().zip(population[PREFERS].small()).map(|(kind, prefers)| i16::from(kind == prefers));
        self.world.population[BUYING_PREFERRED] = Cells::Short(preferred.collect());
        kinds
    }

    #[inline(never)]
    fn take_in(&mut self, buyers: &Mask, kinds: &[i16], skills: &Cells) -> Result<()> {
        let population = &mut self.world.population;
        let stables = buyers.seats();
        let men = population.admit_each(&stables);
        population[TYPE].copy(Values::Short(kinds), &stables, &men);
        population[SKILL].copy(skills.values(), &stables, &men);
        self.count_types(&men, 1);
        self.enrol(&men, Origin::Bought, None)
    }

    pub(super) fn recover(&mut self, stables: &Mask) -> Result<()> {
        let recovery = &self.campaign.steps.recovery;
        let mut wounded = self.spread(stables, Level::Member);
        // Wounds may have passed 16 bits in a bout, before they were held to their range.
        let engine = self.world.population.engine;
        self.world.population[WOUNDS].narrow(engine);
        wounded.keep(self.world.population[WOUNDS].small().iter().map(|&wounds| wounds > 0));
        self.run(recovery, &wounded, DiceStream::Recovery)?;
        self.emit(Event::Changed(recovery));
        Ok(())
    }

    pub(super) fn recruit(&mut self, stables: &Mask) -> Result<()> {
        let steps = &self.campaign.steps;
        let population = &self.world.population;
        let mut short = stables.clone();
        short.keep(population.sizes().iter().zip(population[BERTHS].small()).map(|(men, berths)| men < berths));
        let chances = steps.lots.chances(population, &short)?;
        let mut men = Vec::new();
        for stable in self.select(&steps.recruiting, &short, DiceStream::Recruiting)?.seats() {
            let mut lots = self.world.lots(stable, DiceStream::Recruiting, 0);
            while self.has_room(stable)
                && let Some(kind) = chances.of(stable).recruit.draw(|kind| self.allows(stable, kind), &mut lots)
            {
                men.push(self.join(stable, kind));
            }
        }
        self.enrol(&men, Origin::Recruited, Some(&steps.recruit_skill))
    }
}
