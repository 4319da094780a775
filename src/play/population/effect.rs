//! An effect among a population: steps that say for whom it fires, and what each of its statements sets.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::decks::waves;
use super::field::{Field, Level, Seat};
use super::lane_set::{LaneDice, LaneSet};
use super::mask::Mask;
use super::step::{Aggregate, Step};
use super::store::Population;
use super::trace::{FieldChange, Trace};
use crate::dice::Key;
use crate::error::Problem;
use crate::eval::Chore;
use crate::formula::statement::Change;

/// An effect, ready to be played for many.
pub(crate) struct EffectSteps {
    pub name: String,
    /// Its index among the names of effects, which is that of its metric.
    pub number: usize,
    /// Whose moment it is: the men's, the groups' or the trials'.
    pub owners: Level,
    /// For each side: whether he has it, and, unless it runs for a group, whether its `when` holds.
    pub tests: Vec<Step>,
    pub group: Option<GroupSubjects>,
    /// Whom it runs for.
    pub subjects: Level,
    pub assignments: Vec<Assignment>,
    /// What a story says of the decks that it shuffles.
    pub shuffles: Vec<String>,
}

/// The subjects of an effect that runs for a group.
pub(crate) struct GroupSubjects {
    /// For each side, the group as he sees it.
    pub members: Vec<Aggregate>,
    pub when: Step,
}

/// One statement: the field that it sets, and where each side's values come from.
pub(crate) struct Assignment {
    pub field: Field,
    pub change: Change,
    /// What a story calls the field. It is empty for a deck's count, which is not told.
    pub label: Arc<str>,
    pub sources: Vec<Source>,
    /// The counts of the decks that it deals from. Its steps answer their new values after its own.
    pub dealt: Vec<Field>,
    /// Whether several subjects may reach one value.
    pub is_shared: bool,
    /// Whether it sets a plain value, on which several agree.
    pub is_plain: bool,
    /// The fault, if several set one value at once.
    pub clash: Problem,
}

/// The values of a statement for the subjects of one side.
pub(crate) enum Source {
    /// One for the man of a side, or for his group or his trial.
    One(Step, usize),
    Members(Box<Aggregate>),
}

/// Those whose moment it is, or for whom an effect fires: a list of seats, or of encounters.
#[derive(Clone)]
pub(crate) struct Occasion {
    /// One list for each side.
    pub seats: Vec<Vec<Seat>>,
    /// The dice of each encounter, and the index of the first among the encounters' fields.
    pub encounters: Option<(Vec<Key>, usize)>,
    /// The dice of those who roll alone. Each level's differ.
    pub dice: fn(u64, Level) -> LaneDice<'static>,
    pub number: u64,
}

/// Those for whom an effect fires.
pub(crate) struct Firing {
    pub occasion: Occasion,
    level: Level,
    /// For each side, its lanes.
    masks: Vec<Mask>,
}

/// A field's value before a statement, and after it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NewValue {
    pub seat: Seat,
    /// Its place in the field's column, and the side whose column that is.
    pub place: (usize, usize),
    pub old: i64,
    pub new: i64,
}

impl Occasion {
    fn lanes<'a>(&'a self, level: Level, mask: Option<&'a Mask>) -> LaneSet<'a> {
        let seats = [&self.seats[0][..], &self.seats[self.seats.len() - 1]];
        let lanes = match &self.encounters {
            Some((keys, first)) => LaneSet { first: *first, ..LaneSet::encounters(seats, LaneDice::Given(keys)) },
            None => LaneSet::encounters(seats, (self.dice)(self.number, level)),
        };
        let fellows = (self.dice)(self.number, if level == Level::Trial { Level::Member } else { level });
        LaneSet { mask, fellows, ..lanes }
    }

    /// Follows men to their new seats.
    pub fn reseat(&mut self, moves: &FxHashMap<Seat, Seat>) {
        for seat in self.seats.iter_mut().flatten() {
            *seat = moves.get(seat).copied().unwrap_or(*seat);
        }
    }
}

impl Firing {
    /// The seat of each subject.
    pub fn subjects(&self) -> Vec<Seat> {
        let sides = self.masks.iter().zip(&self.occasion.seats);
        sides.flat_map(|(mask, seats)| mask.seats().into_iter().map(|lane| seats[lane as usize])).collect()
    }
}

impl EffectSteps {
    /// Finds for whom it fires, among those whose moment it is.
    pub fn fire(&self, population: &mut Population, occasion: &Occasion) -> Result<Firing, Problem> {
        let tests = self.tests.iter().map(|test| test.select(population, occasion.lanes(self.owners, None)));
        let masks = tests.collect::<Result<Vec<Mask>, _>>()?;
        Chore::Visit.count(occasion.seats.iter().map(Vec::len).sum());
        let mut firing = Firing { occasion: occasion.clone(), level: self.owners, masks };
        if let Some(GroupSubjects { members, when }) = &self.group {
            let mut seats = Vec::new();
            for (side, (members, mask)) in members.iter().zip(&firing.masks).enumerate() {
                let found = members.members(population, occasion.lanes(self.owners, Some(mask)), side)?;
                seats.extend(found.into_iter().map(|member| member.0));
            }
            Chore::File.count(seats.len());
            seats.sort_unstable();
            seats.dedup();
            let occasion = Occasion { seats: vec![seats], encounters: None, ..*occasion };
            let masks = vec![when.select(population, occasion.lanes(self.subjects, None))?];
            firing = Firing { occasion, level: self.subjects, masks };
        }
        // The statements then need no lanes for the others.
        if firing.occasion.encounters.is_none() {
            firing.occasion.seats = vec![firing.subjects()];
            firing.masks = vec![Mask::all(firing.occasion.seats[0].len())];
        }
        Ok(firing)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        let of_group =
            self.group.iter().flat_map(|group| group.members.iter().flat_map(Aggregate::steps).chain([&group.when]));
        let sources = self.assignments.iter().flat_map(|assignment| &assignment.sources);
        self.tests.iter().chain(of_group).chain(sources.flat_map(Source::steps))
    }

    /// The level of those who rolled in one of its traces, and their seats, by side.
    pub fn rollers<'t>(&self, trace: &'t Trace) -> (Level, &'t [Seat]) {
        let sources = self.assignments.iter().flat_map(|assignment| &assignment.sources);
        let set = sources.filter_map(|source| if let Source::Members(it) = source { Some(&**it) } else { None });
        let mut groups = self.group.iter().flat_map(|group| &group.members).chain(set);
        match groups.find(|group| trace.is_of(&group.each.evaluator)) {
            Some(group) => (group.over.levels().0, &trace.seats[..1]),
            None if self.tests.iter().any(|test| trace.is_of(&test.evaluator)) => (self.owners, &trace.seats),
            None => (self.subjects, &trace.seats),
        }
    }

    /// Whether it looks across a group, or changes anyone but the men of the moment.
    pub fn reaches_others(&self) -> bool {
        self.group.is_some()
            || self.assignments.iter().any(|it| it.is_shared || !it.dealt.is_empty())
            || self.steps().any(Step::aggregates)
    }
}

impl Source {
    fn steps(&self) -> Vec<&Step> {
        match self {
            Self::One(step, _) => vec![step],
            Self::Members(members) => members.steps().collect(),
        }
    }

    /// The step that answers its value first.
    pub fn value(&self) -> &Step {
        self.steps()[0]
    }
}

impl Assignment {
    /// Works it out for all subjects at once. Nothing is written yet, but for the cards that it deals.
    pub fn work_out(&self, population: &mut Population, firing: &Firing) -> Result<Vec<NewValue>, Problem> {
        let (occasion, level) = (&firing.occasion, self.field.level);
        let mut all = Vec::new();
        let mut add = |population: &Population, seat: Seat, place: (usize, usize), value: i64| {
            all.push(NewValue { seat, place, old: population.side(self.field, place.1).at(place.0), new: value });
        };
        for (side, (source, mask)) in self.sources.iter().zip(&firing.masks).enumerate().filter(|it| it.1.1.any()) {
            let lanes = occasion.lanes(firing.level, Some(mask));
            match source {
                Source::One(step, holder) => {
                    let values: Vec<(usize, i64)> = if self.dealt.is_empty() {
                        let values = step.work_out(population, lanes)?.remove(0);
                        mask.seats().into_iter().map(|lane| (lane as usize, values.at(lane as usize))).collect()
                    } else {
                        self.deal(step, population, firing, mask)?
                    };
                    for (lane, value) in values {
                        let seat = occasion.seats[*holder][lane];
                        let place = if level == Level::Encounter {
                            (lanes.first + lane, *holder)
                        } else {
                            (population.place(level, seat), 0)
                        };
                        add(population, seat, place, value);
                    }
                }
                Source::Members(members) => {
                    for (seat, value) in members.members(population, lanes, side)? {
                        add(population, seat, (population.place(level, seat), 0), value);
                    }
                }
            }
        }
        Chore::File.count(all.len() * if self.is_shared { 4 } else { 1 });
        if self.is_shared {
            all = self.merged(all)?;
        }
        for NewValue { old, new, .. } in &mut all {
            *new = match self.change {
                Change::To => Some(*new),
                Change::Up => old.checked_add(*new),
                Change::Down => old.checked_sub(*new),
            }
            .ok_or_else(|| self.overflow())?;
        }
        Ok(all)
    }

    /// Each lane of a mask with its value. The subjects of a trial are dealt to one by one.
    fn deal(
        &self,
        step: &Step,
        population: &mut Population,
        firing: &Firing,
        mask: &Mask,
    ) -> Result<Vec<(usize, i64)>, Problem> {
        let (occasion, mut values) = (&firing.occasion, Vec::new());
        let seats = &occasion.seats[0];
        for wave in waves(population, mask.seats(), seats) {
            // An encounter must keep its lane, by which its fields are found.
            let (answers, places) = if occasion.encounters.is_some() {
                let mut flags = vec![0; seats.len()];
                for &lane in &wave {
                    flags[lane] = 1;
                }
                (step.work_out(population, occasion.lanes(firing.level, Some(&Mask::of(&flags))))?, wave.clone())
            } else {
                let seats = vec![wave.iter().map(|&lane| seats[lane]).collect()];
                let alone = Occasion { seats, encounters: None, ..*occasion };
                (step.work_out(population, alone.lanes(firing.level, None))?, (0..wave.len()).collect())
            };
            for (lane, place) in wave.into_iter().zip(places) {
                values.push((lane, answers[0].at(place)));
                for (&field, counts) in self.dealt.iter().zip(&answers[1..]) {
                    population.set(field, seats[lane], counts.at(place));
                }
            }
        }
        Ok(values)
    }

    /// The counts that it may change by dealing, as they now stand in every trial.
    pub fn decks_now(&self, population: &Population) -> Vec<(Field, NewValue)> {
        let now = |field: Field, trial: usize| {
            let old = population[field].at(trial);
            (field, NewValue { seat: trial as Seat, place: (trial, 0), old, new: old })
        };
        self.dealt
            .iter()
            .flat_map(|&field| (0..population.count(Level::Trial)).map(move |trial| now(field, trial)))
            .collect()
    }

    /// One entry for each value that several have reached.
    fn merged(&self, all: Vec<NewValue>) -> Result<Vec<NewValue>, Problem> {
        if self.change == Change::To {
            let mut seen = FxHashSet::default();
            let firsts: Vec<NewValue> = all.iter().copied().filter(|it| seen.insert(it.place)).collect();
            return if self.is_plain || firsts.len() == all.len() { Ok(firsts) } else { Err(self.clash.clone()) };
        }
        let (mut sums, mut indices): (Vec<NewValue>, _) = (Vec::new(), FxHashMap::default());
        for value in all {
            let index = *indices.entry(value.place).or_insert(sums.len());
            match sums.get_mut(index) {
                Some(sum) => sum.new = sum.new.checked_add(value.new).ok_or_else(|| self.overflow())?,
                None => sums.push(value),
            }
        }
        Ok(sums)
    }

    fn overflow(&self) -> Problem {
        let problem = Problem::new(format!("`{}` reaches a value beyond 64 bits", self.label));
        Problem { place: self.clash.place.clone(), ..problem }.help("bound it, as in `min(1000, …)`")
    }

    /// What a story tells of some new values.
    pub fn told(&self, values: &[NewValue]) -> impl Iterator<Item = FieldChange> {
        let changed = values.iter().filter(|value| value.new != value.old && !self.label.is_empty());
        changed.map(|value| FieldChange {
            field: self.field,
            seat: value.seat,
            label: self.label.clone(),
            value: value.new,
        })
    }

    pub fn write(&self, population: &mut Population, values: &[NewValue]) {
        for &NewValue { place: (place, side), new, .. } in values {
            population.side_mut(self.field, side).set(place, new);
        }
    }
}
