//! Some rules, worked out for many at once: fields in, and fields and answers out.

use std::sync::Arc;

use super::cells::Cells;
use super::field::{Field, Level, Seat};
use super::lane_set::{InputValues, LaneSet, SeatSource};
use super::mask::Mask;
use super::parted::PartedLook;
use super::spare::room;
use super::store::Population;
use super::trace::{FieldChange, Trace};
use super::write::Write;
use crate::error::Problem;
use crate::eval::scalar::Walker;
use crate::eval::{Evaluator, Keys, Lanes, Values};
use crate::formula::Function;

/// Rules compiled to run for many members of a population at once, such as "who fights". It reads fields, writes its
/// first outputs to fields, and returns the rest, its "answers".
pub(crate) struct Step {
    pub evaluator: Arc<Evaluator>,
    /// What it reads, each with the side of the encounter (0 or 1) that it is read from.
    pub inputs: Vec<(Input, usize)>,
    pub writes: Vec<Write>,
    /// Whether it may work out rules that another step has, on the same dice. Those must not be counted twice.
    pub may_repeat: bool,
}

/// Where a step takes one of its inputs from.
pub(crate) enum Input {
    Field(Field),
    Aggregate(Box<Aggregate>),
    /// Within [`Aggregate::each`]: the answer of [`Aggregate::asked`] with this index.
    Asked(usize),
}

/// A step's input that combines one value from several members or groups, such as a `total` over a stable's `men`.
/// It is 0 if there are none. The "asker" is the one whose rule contains it.
pub(crate) struct Aggregate {
    pub function: Function,
    pub over: LookedAt,
    /// Computes the value of one member or group, and what `where` and `top` ask of him.
    pub each: Step,
    /// Computes the asker's own values that `each` reads, such as `my.skill`.
    pub asked: Option<Step>,
    /// Whether members reuse their own rolls in the enclosing step. If not, they roll anew for each asker.
    pub take_part: bool,
    /// `each` in parts, if it reads nothing of the asker's or is a ranking.
    pub(super) parted: Option<PartedLook>,
}

/// Whom an [`Aggregate`] ranges over, relative to the member whose rule contains it. `RestOfGroup` leaves out that
/// member, and `RestOfTrial` his whole group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LookedAt {
    /// All members of his group.
    Group,
    RestOfGroup,
    /// All members of his trial.
    Trial,
    RestOfTrial,
    /// The groups of his trial themselves, one value for each.
    Groups,
}

impl Step {
    /// Works it out, and writes its fields.
    pub fn run(&self, population: &mut Population, lanes: LaneSet) -> Result<Vec<Cells>, Problem> {
        let outputs = self.work_out(population, lanes)?;
        Ok(self.commit(population, lanes, outputs))
    }

    /// The same, for a step with `N` answers.
    pub fn ask<const N: usize>(&self, population: &mut Population, lanes: LaneSet) -> Result<[Cells; N], Problem> {
        Ok(self.run(population, lanes)?.try_into().expect("a step is asked for the answers that it was made with"))
    }

    /// The lanes in which its one answer, which is 0 or 1, holds.
    pub fn select(&self, population: &mut Population, lanes: LaneSet) -> Result<Mask, Problem> {
        self.ask(population, lanes).map(|[holds]| holds.into())
    }

    /// All its outputs. No field changes until they are committed.
    pub fn work_out(&self, population: &Population, lanes: LaneSet) -> Result<Vec<Cells>, Problem> {
        self.evaluate(population, lanes, true)
    }

    /// Those of some traces that are its own lanes.
    pub fn lanes_in<'t>(&self, traces: &'t [Trace]) -> impl Iterator<Item = &'t Trace> {
        traces.iter().filter(|trace| trace.is_of(&self.evaluator))
    }

    pub fn reads(&self, field: Field) -> bool {
        self.inputs.iter().any(|(input, _)| match input {
            Input::Field(read) => *read == field,
            Input::Aggregate(aggregate) => aggregate.steps().any(|step| step.reads(field)),
            Input::Asked(_) => false,
        })
    }

    pub fn aggregates(&self) -> bool {
        self.each_aggregate().next().is_some()
    }

    pub fn looks_past_group(&self) -> bool {
        self.each_aggregate().any(Aggregate::looks_past_group)
    }

    /// Whether it rolls dice, or some look of its does.
    pub(super) fn rolls(&self) -> bool {
        self.evaluator.rolls() || self.each_aggregate().flat_map(Aggregate::steps).any(Self::rolls)
    }

    /// Whether it may need a house rule that is counted, or some look of its may.
    pub(super) fn has_probes(&self) -> bool {
        self.evaluator.counts_rules() || self.each_aggregate().flat_map(Aggregate::steps).any(Self::has_probes)
    }

    fn each_aggregate(&self) -> impl Iterator<Item = &Aggregate> {
        self.inputs.iter().filter_map(|(input, _)| if let Input::Aggregate(it) = input { Some(&**it) } else { None })
    }

    /// Its inputs in every lane.
    pub fn gather(&self, population: &Population, lanes: LaneSet) -> Result<Vec<Vec<i64>>, Problem> {
        let wide = |read: InputValues| (0..lanes.count).map(|lane| read.values().at(lane)).collect();
        Ok(self.read(population, lanes)?.into_iter().map(wide).collect())
    }

    fn read<'p>(&self, population: &'p Population, lanes: LaneSet<'p>) -> Result<Vec<InputValues<'p>>, Problem> {
        // Collecting results would not know how much room they need.
        let mut read = Vec::with_capacity(self.inputs.len());
        for (input, side) in &self.inputs {
            read.push(input.read(population, lanes, *side)?);
        }
        Ok(read)
    }

    /// It `is_played` for its own sake, unless it serves a look.
    pub(super) fn evaluate(
        &self,
        population: &Population,
        set: LaneSet,
        is_played: bool,
    ) -> Result<Vec<Cells>, Problem> {
        let engine = population.engine;
        let read = self.read(population, set)?;
        let inputs: Vec<Values> = read.iter().map(InputValues::values).collect();
        let listed;
        let keys = match set.keys_by_row(population) {
            _ if !self.evaluator.rolls() => Keys::Trials { seed: 0, first: 0 },
            Some(by_row) => by_row,
            None => {
                listed = set.keys(population);
                Keys::Given(&listed)
            }
        };
        let lanes = Lanes { mask: set.mask.map(Mask::flags), ..Lanes::new(set.count, keys, &inputs) };
        if is_played {
            self.trace(population, set, lanes)?;
        }
        let mut outputs: Vec<Cells> =
            self.evaluator.plan.outputs.iter().map(|_| Cells::Short(room(set.count))).collect();
        self.evaluator.run(engine, lanes, &mut |output, _, values| outputs[output].append(engine, values))?;
        if let Some(counts) = &population.counts {
            counts.borrow_mut().add_step(self.evaluator.count_rules(engine, lanes)?, self.may_repeat || !is_played);
        }
        if let Some(mask) = set.mask {
            // A field is masked as it is written, but a masked lane must not widen it.
            let outputs = outputs.iter_mut().enumerate();
            let exposed =
                outputs.filter(|(index, output)| *index >= self.writes.len() || matches!(output, Cells::Long(_)));
            for (_, output) in exposed {
                output.keep(engine, mask.flags());
            }
        }
        Ok(outputs)
    }

    /// Writes its fields, and gives its answers.
    pub fn commit(&self, population: &mut Population, lanes: LaneSet, mut outputs: Vec<Cells>) -> Vec<Cells> {
        let answers = outputs.split_off(self.writes.len());
        self.writes.iter().zip(&mut outputs).for_each(|(write, values)| write.prepare(population, lanes, values));
        self.writes.iter().zip(outputs).for_each(|(write, values)| write.commit(population, lanes, values));
        answers
    }

    /// Notes each lane in the journal, group by group, as far as the first fault.
    fn trace(&self, population: &Population, set: LaneSet, lanes: Lanes) -> Result<(), Problem> {
        let Some(journal) = &population.journal else { return Ok(()) };
        let mut order: Vec<usize> = (0..set.count).filter(|&lane| set.takes_part(lane)).collect();
        if matches!(set.sides[0].anchor, SeatSource::All) {
            order.sort_by_key(|&lane| population.place(Level::Group, lane as Seat));
        }
        for lane in order {
            let seats = set.sides.map(|side| side.seat(population, lane));
            let key = lanes.key(lane);
            let inputs = lanes.inputs_of(lane);
            let outputs = Walker::new(&self.evaluator.plan).play(key, &inputs, |_, _| ());
            let changes = self.writes.iter().zip(outputs.iter().flatten()).filter_map(|(write, &value)| {
                let seat = seats[write.side];
                let label = write.label.clone().filter(|_| population.at(write.field, seat) != value)?;
                Some(FieldChange { field: write.field, seat, label, value })
            });
            let (evaluator, changes, faulted) = (self.evaluator.clone(), changes.collect(), outputs.is_err());
            journal.borrow_mut().push(Trace { evaluator, seats, key, inputs, changes, faulted });
            outputs?;
        }
        Ok(())
    }
}

impl Input {
    pub(super) fn read<'p>(
        &self,
        population: &'p Population,
        lanes: LaneSet<'p>,
        side: usize,
    ) -> Result<InputValues<'p>, Problem> {
        match self {
            Self::Field(field) => Ok(lanes.read(population, *field, side)),
            Self::Aggregate(aggregate) => aggregate.work_out(population, lanes, side).map(InputValues::Made),
            Self::Asked(index) => Ok(InputValues::InPlace(lanes.asked[*index].values())),
        }
    }
}
