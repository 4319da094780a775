//! Some rules, worked out at once for many men, stables or bouts: fields in, fields out.

use std::ops::Range;

use super::cells::Cells;
use super::fields::{Field, FieldOwner, SHARE, Seat, Write};
use super::log::{BOUT_DEPTH, Duel, Log, Told};
use super::world::{DiceStream, World};
use crate::dice::Key;
use crate::error::Result;
use crate::eval::scalar::{Stage, Walker};
use crate::eval::{Evaluator, Keys, Lanes, Values};
use crate::games::duel::fight::Teller;
use crate::play::story::{Story, rolls};

/// Some rules as one plan, with the fields that it reads and writes.
pub(super) struct Step {
    pub evaluator: Evaluator,
    /// Each with the side that it is read from.
    pub inputs: Vec<(Input, usize)>,
    pub writes: Vec<Write>,
    /// If it is a duel.
    pub teller: Option<Teller>,
}

/// Where a step takes one of its inputs from.
pub(super) enum Input {
    Field(Field),
    /// The sum of a step's [`SHARE`] over the stable's men.
    Total(Box<Step>),
}

/// Those whom a step is worked out for. A stable or an arena goes by its first seat.
#[derive(Debug, Clone, Copy)]
pub(super) struct LaneSet<'a> {
    pub seats: [&'a [Seat]; 2],
    pub keys: &'a [Key],
    /// Where its lanes stand among the lane fields.
    pub first: usize,
}

impl<'a> LaneSet<'a> {
    pub fn of(seats: &'a [Seat], keys: &'a [Key]) -> Self {
        Self { seats: [seats, &[]], keys, first: 0 }
    }

    pub fn part(self, lanes: Range<usize>) -> Self {
        let seats = self.seats.map(|seats| seats.get(lanes.clone()).unwrap_or_default());
        Self { seats, first: self.first + lanes.start, keys: self.keys.get(lanes).unwrap_or_default() }
    }

    pub fn count(self) -> usize {
        self.seats[0].len()
    }
}

impl Step {
    /// Works it out for some seats, each on dice of his own.
    pub fn run_each(&self, world: &mut World, seats: &[Seat], occasion: DiceStream) -> Result<()> {
        let keys = self.keys(world, seats, occasion);
        self.run(world, LaneSet::of(seats, &keys))
    }

    /// None, if it rolls no dice.
    pub fn keys(&self, world: &World, seats: &[Seat], occasion: DiceStream) -> Vec<Key> {
        if self.evaluator.rolls() { world.keys(seats, occasion) } else { Vec::new() }
    }

    pub fn run(&self, world: &mut World, party: LaneSet) -> Result<()> {
        let inputs = self.gather(world, party)?;
        self.play(world, party, inputs)
    }

    /// Whether one lane may read what another writes, though their men differ.
    pub fn is_entangled(&self) -> bool {
        let shared = |field: Field| matches!(field.level, FieldOwner::Stable | FieldOwner::Arena);
        let set = self.writes.iter().any(|write| shared(write.field) && !write.adds);
        set || self.inputs.iter().any(|(input, _)| match *input {
            Input::Field(field) => shared(field) && self.writes.iter().any(|write| write.field == field),
            Input::Total(_) => true,
        })
    }

    pub fn gather(&self, world: &mut World, party: LaneSet) -> Result<Vec<Cells>> {
        let column = |(input, side): &(Input, usize)| {
            let (seats, mut values) = (party.seats[*side], world.spare.pop().unwrap_or_default());
            match input {
                Input::Field(field) => world.read(*field, *side, seats, party.first, &mut values),
                Input::Total(step) => values = Cells::Long(step.totals(world, seats, party.keys)?),
            }
            Ok(values)
        };
        self.inputs.iter().map(column).collect()
    }

    fn totals(&self, world: &mut World, seats: &[Seat], keys: &[Key]) -> Result<Vec<i64>> {
        // Lanes of one stable share a total, unless each has dice of its own to roll for it.
        let (shift, rolls_anew) = (world.shift, self.evaluator.rolls() && !keys.is_empty());
        let runs = || seats.chunk_by(|a, b| !rolls_anew && a >> shift == b >> shift);
        let men: Vec<Seat> = runs().flat_map(|run| world.men_of(run[0])).copied().collect();
        let mut own = self.keys(world, &men, DiceStream::Total);
        let occasions = seats.iter().zip(keys).flat_map(|(&seat, key)| world.men_of(seat).iter().map(move |_| key));
        own.iter_mut().zip(occasions).for_each(|(own, occasion)| *own = own.within(occasion.0));
        // A story tells of the rule that reads the total, and not of each man's share.
        let log = world.log.take();
        let outcome = self.run(world, LaneSet::of(&men, &own));
        world.log = log;
        outcome?;
        let (mut shares, mut totals) = ((0..).map(|lane| world.lanes(SHARE, 0).at(lane)), Vec::new());
        for run in runs() {
            let total = shares.by_ref().take(world.men_of(run[0]).len()).sum();
            totals.resize(totals.len() + run.len(), total);
        }
        Ok(totals)
    }

    /// Writes its fields, from inputs that were gathered before.
    pub fn play(&self, world: &mut World, party: LaneSet, inputs: Vec<Cells>) -> Result<()> {
        let keys = if party.keys.is_empty() { Keys::Trials { seed: 0, first: 0 } } else { Keys::Given(party.keys) };
        let values: Vec<Values> = inputs.iter().map(Cells::values).collect();
        let (lanes, engine) = (Lanes { count: party.count(), keys, inputs: &values }, world.engine);
        if world.log.is_some() {
            return self.tell(world, party, lanes);
        }
        let mut take = |output: usize, lane: usize, values: Values| {
            let write = &self.writes[output];
            world.write(write, &party.seats[write.side][lane..], party.first + lane, values);
        };
        self.evaluator.run(engine, lanes, &mut take)?;
        world.spare.extend(inputs);
        Ok(())
    }

    /// Tells attack by attack a duel that it has played.
    pub fn tell_duel(&self, duel: &Duel, story: &mut Story) {
        let Some(teller) = &self.teller else { return };
        let see = |stage: Stage, walker: &mut Walker| {
            let names = if matches!(stage, Stage::Start) { &duel.full_names } else { &duel.names };
            teller.tell([&names[0], &names[1]], BOUT_DEPTH, stage, walker, story);
        };
        // Any fault was reported when it was played.
        let _ = Walker::telling(&self.evaluator.plan).play(duel.key, &duel.inputs, see);
    }

    /// Tells as much as there is of the lane that met a fault.
    fn tell_fault(&self, log: &mut Log) {
        let last = log.lanes.pop().unwrap_or_default();
        match &last.duel {
            Some(duel) => self.tell_duel(duel, &mut log.story),
            None => log.story.beat(BOUT_DEPTH, "Play stops here.", last.rolls),
        }
    }

    /// Plays lane by lane, and leaves the story of each in the log.
    fn tell(&self, world: &mut World, party: LaneSet, lanes: Lanes) -> Result<()> {
        let Some(mut log) = world.log.take() else { return Ok(()) };
        log.lanes.clear();
        let outcome = (0..lanes.count).try_for_each(|lane| {
            let seats: Vec<Seat> = party.seats.iter().filter_map(|seats| seats.get(lane).copied()).collect();
            let pair = || seats.iter().filter(|_| seats.len() == 2);
            let names: Vec<String> = pair().map(|&seat| log.name(seat).to_owned()).collect();
            let full_names: Vec<String> = pair().map(|&seat| log.full_name(world, seat)).collect();
            let key = lanes.key(lane);
            let inputs = lanes.inputs_of(lane);
            let mut rolled = Vec::new();
            let outputs = match self.teller {
                Some(_) => Walker::new(&self.evaluator.plan).play(key, &inputs, |_, _| {}),
                None => Walker::telling(&self.evaluator.plan)
                    .play(key, &inputs, |_, walker| rolled.extend(rolls(walker, &names))),
            };
            let mut changes = Vec::new();
            for (write, &value) in self.writes.iter().zip(outputs.iter().flatten()) {
                let seat = seats[write.side];
                if let Some(label) = write.label.as_ref().filter(|_| world.at(write.field, seat) != value) {
                    changes.push(log.change(world, write.field, seat, label, value));
                }
                world.write(write, &[seat], party.first + lane, Values::Same(value, 1));
            }
            let duel = self.teller.is_some().then_some(Duel { key, inputs, names, full_names });
            log.lanes.push(Told { duel, rolls: rolled, changes });
            outputs.map(drop)
        });
        if outcome.is_err() {
            self.tell_fault(&mut log);
        }
        world.log = Some(log);
        Ok(outcome?)
    }
}
