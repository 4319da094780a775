//! Playing morituri's effects, and keeping count of what they do.

use super::field::{Spectacles, THE_EMPEROR};
use super::happenings::PlayedEffect;
use super::rules::LIVES;
use crate::error::Problem;
use crate::play::population::{EffectSteps, FieldChange, LaneDice, LaneSet, Level, Occasion, Population, Seat};

impl Spectacles<'_> {
    /// `apart` sets the dice of the moment apart from those of the bout.
    pub fn play_effects(&mut self, effects: &[EffectSteps], apart: u64) -> Result<(), Problem> {
        let dice = |number, level| match level {
            Level::Trial => LaneDice::Own(number | THE_EMPEROR),
            _ => LaneDice::Placed(number),
        };
        for effect in effects {
            let mut owners = self.standing();
            if effect.owners == Level::Trial {
                owners = owners.into_iter().map(|seat| self.population.place(Level::Trial, seat) as Seat).collect();
                owners.dedup();
            }
            let occasion = Occasion { seats: vec![owners], encounters: None, dice, number: self.occasion() | apart };
            let (played, traces) = self.population.journal_of(|population| play(effect, population, &occasion));
            let (subjects, changes) = played?;
            for &seat in &subjects {
                self.count(effect.number, seat);
            }
            if self.population.keeps_journal() {
                let place = self.rules.effects.all().take_while(|other| !std::ptr::eq(*other, effect)).count();
                self.happenings.told.push(PlayedEffect { place, subjects, changes, traces });
            }
            self.take_out();
        }
        Ok(())
    }

    /// Plays `after_round`. One who leaves then has fought his last bout.
    pub fn close_bout(&mut self) -> Result<(), Problem> {
        let rules = self.rules;
        self.play_effects(&rules.effects.after_round, 0)?;
        if rules.leaving.is_none() || rules.effects.after_round.is_empty() {
            return Ok(());
        }
        let has_left = |&man: &usize| self.verdicts[LIVES][man] != 0 && !self.population.is_taken(self.seats[man]);
        let leavers: Vec<usize> = (0..self.men.len()).filter(has_left).collect();
        let seats: Vec<Seat> = leavers.iter().map(|&man| self.seats[man]).collect();
        let answers = rules.verdict.work_out(&self.population, LaneSet::listed(&seats, self.dice()))?;
        for (verdicts, answers) in self.verdicts.iter_mut().zip(answers).skip(LIVES) {
            for (lane, &man) in leavers.iter().enumerate() {
                verdicts[man] = answers.at(lane);
            }
        }
        Ok(())
    }

    fn standing(&self) -> Vec<Seat> {
        self.seats.iter().copied().filter(|&seat| self.population.is_taken(seat)).collect()
    }

    fn count(&mut self, what: usize, seat: Seat) {
        self.happenings.counted.push((what, self.first_trial + self.population.place(Level::Trial, seat) as u64));
    }

    /// Takes those who have been given an ending out of every group.
    fn take_out(&mut self) {
        let Some(leaving) = &self.rules.leaving else { return };
        let mut leavers = self.standing();
        leavers.retain(|&seat| self.population.at(leaving.ending, seat) != 0);
        for &seat in &leavers {
            self.count(self.rules.effect_names.len() + self.population.at(leaving.ending, seat) as usize - 1, seat);
            self.population.set(leaving.count, seat, self.population.at(leaving.count, seat) + 1);
        }
        self.population.dismiss(&leavers);
    }
}

/// Gives those for whom it fired, and what a story tells of its changes.
fn play(
    effect: &EffectSteps,
    population: &mut Population,
    occasion: &Occasion,
) -> Result<(Vec<Seat>, Vec<FieldChange>), Problem> {
    let (firing, mut changes) = (effect.fire(population, occasion)?, Vec::new());
    for assignment in &effect.assignments {
        let values = assignment.work_out(population, &firing)?;
        changes.extend(assignment.told(&values).take_while(|_| population.keeps_journal()));
        assignment.write(population, &values);
    }
    Ok((firing.subjects(), changes))
}
