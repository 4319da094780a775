//! Two men who might be paired, many at a time, as the rules of pairing are asked about them.

use crate::dice::Key;
use crate::error::Result;
use crate::games::campaign::events::Bouts;
use crate::play::population::{Population, Seat, Step};

/// Pairs of men who might meet, each with a label by which the caller knows it.
#[derive(Debug, Default)]
pub(crate) struct Candidates<T> {
    bouts: Bouts,
    pub labels: Vec<T>,
}

impl<T: Copy> Candidates<T> {
    pub fn clear(&mut self) {
        self.bouts.clear();
        self.labels.clear();
    }

    #[inline]
    pub fn push(&mut self, label: T, pair: [Seat; 2], key: Key) {
        self.bouts.push(pair, key);
        self.labels.push(label);
    }

    /// Keeps those for whom a step holds, in their order. Without a step, all stay.
    pub fn keep(&mut self, step: Option<&Step>, population: &mut Population) -> Result<()> {
        let Some(step) = step.filter(|_| !self.labels.is_empty()) else { return Ok(()) };
        let lanes = step.select(population, self.bouts.lanes())?.seats();
        for seats in &mut self.bouts.seats {
            keep_only(seats, &lanes);
        }
        keep_only(&mut self.bouts.keys, &lanes);
        keep_only(&mut self.labels, &lanes);
        Ok(())
    }

    /// A step's answer for each. Without a step, it is 0.
    pub fn answers(&self, step: Option<&Step>, population: &mut Population) -> Result<Vec<i64>> {
        let Some(step) = step.filter(|_| !self.labels.is_empty()) else { return Ok(vec![0; self.labels.len()]) };
        let [answers] = step.ask(population, self.bouts.lanes())?;
        Ok(answers.into_wide())
    }

    /// Makes the second man of each the first, with other dice.
    pub fn turn_round(&mut self) {
        self.bouts.seats.swap(0, 1);
        for key in &mut self.bouts.keys {
            *key = key.within(1);
        }
    }
}

/// `lanes` rise.
fn keep_only<T: Copy>(values: &mut Vec<T>, lanes: &[Seat]) {
    for (place, &lane) in lanes.iter().enumerate() {
        values[place] = values[lane as usize];
    }
    values.truncate(lanes.len());
}
