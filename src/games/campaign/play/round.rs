//! A round: its bouts are all fought, and then settled in the order paired.

use std::ops::Range;

use super::state::Play;
use crate::error::Result;
use crate::games::campaign::events::{Bouts, Departure, Event};
use crate::games::campaign::fields::*;

impl Play<'_> {
    pub(super) fn round(&mut self) -> Result<()> {
        self.emit(Event::RoundBegins);
        let mut bouts = std::mem::take(&mut self.pairing.bouts);
        let waves = self.pair(&mut bouts)?;
        if bouts.count() > 0 {
            self.campaign.steps.bout.run(&mut self.world.population, bouts.lanes())?;
            self.note_careers(&bouts);
        }
        self.emit(Event::Fought(&bouts));
        for wave in waves.into_iter().filter(|wave| !wave.is_empty()) {
            self.settle(&bouts, wave)?;
        }
        self.pairing.bouts = bouts;
        Ok(())
    }

    #[inline(never)]
    fn note_careers(&mut self, bouts: &Bouts) {
        let population = &mut self.world.population;
        let mut fought = std::mem::take(&mut population[FOUGHT]);
        let fighters = fought.small_mut();
        let careers = &mut self.world.careers[..];
        let stables = population.per_group();
        let game = self.world.game as u16;
        for side in 0..2 {
            let endings = population.side(ENDING, side).small().iter().zip(population.side(ENDING, 1 - side).small());
            for (&seat, (&own, &foes)) in bouts.seats[side].iter().zip(endings) {
                let career = &mut careers[seat as usize];
                career.bouts += 1;
                career.wins += u16::from((own == 0) & (foes != 0));
                fighters[stables.place(seat)] += i16::from(career.fought != game);
                career.fought = game;
            }
        }
        population[FOUGHT] = fought;
    }

    /// Settles bouts that have no bearing on each other.
    fn settle(&mut self, bouts: &Bouts, wave: Range<usize>) -> Result<()> {
        self.emit(Event::Settling(wave.clone()));
        for step in &self.campaign.steps.settling {
            step.run(&mut self.world.population, bouts.lanes().part(wave.clone()))?;
        }
        self.emit(Event::Settled(bouts, wave.clone()));
        self.leave(&self.leavers(bouts, wave));
        Ok(())
    }

    /// In the order paired, whatever the waves: it decides which berths are filled next.
    #[inline(never)]
    fn leavers(&self, bouts: &Bouts, wave: Range<usize>) -> Vec<Departure> {
        let mut leavers = vec![Departure { seat: 0, fate: Fate::Stays }; 2 * wave.len() + 1];
        let mut leaving = 0;
        let [firsts, seconds] = [0, 1].map(|side| {
            bouts.seats[side][wave.clone()].iter().zip(&self.world.population.side(FATE, side).small()[wave.clone()])
        });
        for pair in firsts.zip(seconds) {
            // Each is written, and kept only if he leaves, which no branch could foresee.
            for (&seat, &fate) in [pair.0, pair.1] {
                leavers[leaving] = Departure { seat, fate: Fate::ALL[fate as usize] };
                leaving += usize::from(fate != Fate::Stays as i16);
            }
        }
        leavers.truncate(leaving);
        leavers
    }
}
