//! A sum over the members of a group, as an input of a step.

use super::cells::Cells;
use super::field::{Level, PRESENT};
use super::lane_set::{Dice, LaneSet};
use super::mask::Mask;
use super::step::Step;
use super::store::Population;
use crate::dice::Key;
use crate::error::Problem;
use crate::eval::Values;

/// The sum of what each member of the asker's group answers.
pub(crate) struct Aggregate {
    pub each: Step,
}

impl Aggregate {
    /// Its value for one side of every lane.
    pub(super) fn work_out(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Cells, Problem> {
        let mut sums = Cells::Long(if self.each.evaluator.rolls() {
            self.for_each_asker(population, askers, side)?
        } else {
            self.for_each_group(population, askers, side)?
        });
        sums.narrow(population.engine);
        Ok(sums)
    }

    /// Askers of one group share its sum.
    fn for_each_group(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Vec<i64>, Problem> {
        let groups = population.count(Level::Group);
        let group_of = |lane| population.place(Level::Group, askers.sides[side].seat(population, lane));
        let mut asked = vec![0; groups];
        (0..askers.count).for_each(|lane| asked[group_of(lane)] |= i16::from(askers.takes_part(lane)));
        let mut members = Mask::of(&asked).spread(population.count(Level::Member));
        members.keep(population[PRESENT].small().iter().map(|&present| present != 0));
        let shares = self.each.evaluate(population, LaneSet::under(&members, 0), false)?;
        let mut sums = vec![0; groups];
        for first in (0..population.count(Level::Member)).step_by(groups) {
            add(&mut sums, shares[0].values().part(first..first + groups));
        }
        Ok((0..askers.count).map(|lane| sums[group_of(lane)]).collect())
    }

    /// Each asker has its dice rolled anew.
    fn for_each_asker(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Vec<i64>, Problem> {
        let asker_keys = askers.keys(population);
        let mut sums = vec![0; askers.count];
        for place in 0..population.count(Level::Member) / population.count(Level::Group) {
            let asker = askers.sides[side];
            let keys: Vec<Key> = asker_keys.iter().map(|key| key.within(place as u64)).collect();
            let sides = [asker.fellow(population, Level::Group, place), asker];
            let pairs = LaneSet { sides, dice: Dice::Given(&keys), ..askers };
            let present = pairs.read(population, PRESENT, 0);
            let mask =
                (0..askers.count).map(|lane| askers.takes_part(lane) && present.values().at(lane) != 0).collect();
            let shares = self.each.evaluate(population, LaneSet { mask: Some(&mask), ..pairs }, false)?;
            add(&mut sums, shares[0].values());
        }
        Ok(sums)
    }
}

fn add(sums: &mut [i64], shares: Values) {
    shares.zip(0, sums.iter_mut(), |share, sum| *sum += share);
}
