//! Working out a look across others, for a step that has it as an input.

use super::cells::Cells;
use super::field::{Level, PRESENT, Seat};
use super::lane_set::{LaneDice, LaneSet, LaneSide};
use super::mask::Mask;
use super::parted::PartedLook;
use super::step::{Aggregate, Input, LookedAt, Step};
use super::store::Population;
use crate::dice::Key;
use crate::error::Problem;
use crate::eval::Chore;
use crate::formula::Function;

/// The accumulators of an [`Aggregate`]: the sum, highest or lowest value so far, for each who asks for it.
struct RunningTotals {
    function: Function,
    values: Vec<i64>,
    begun: Vec<bool>,
    /// Under `top`: the best so far for each.
    tops: Vec<Option<Top>>,
}

/// The member who leads a `top` so far.
#[derive(Clone, Copy)]
struct Top {
    /// His rank, and then his lot.
    rank: (i64, i64),
    seat: Seat,
    /// His value, unless a `where` around the `top` leaves him out.
    value: Option<i64>,
}

/// The answers of [`Aggregate::each`], as far as its group needs them.
const VALUE: usize = 0;
const COUNTS: usize = 1;
const RANK: usize = 2;
const LOT: usize = 3;
const STILL_COUNTS: usize = 4;

impl Aggregate {
    pub fn new(function: Function, over: LookedAt, each: Step, asked: Option<Step>, take_part: bool) -> Self {
        let is_of_encounter = |(input, side): &(Input, usize)| {
            *side != 0 || matches!(input, Input::Field(field) if field.level == Level::Encounter)
        };
        let is_asked: Vec<bool> = each.inputs.iter().map(|(input, _)| matches!(input, Input::Asked(_))).collect();
        let may_part = function != Function::Top && !each.inputs.iter().any(is_of_encounter);
        let parted = may_part.then(|| PartedLook::of(&each.evaluator.plan, &is_asked)).flatten();
        Self { function, over, each, asked, take_part, parted }
    }

    /// Shares the standings of an `earlier` look of its step, if one is the same, as those of a bout's two men are.
    pub(super) fn follow(&mut self, earlier: &[&Self]) {
        let plan = &self.each.evaluator.plan;
        let is_same_input = |pair: (&(Input, usize), &(Input, usize))| match (&pair.0.0, &pair.1.0) {
            (Input::Field(a), Input::Field(b)) => a == b,
            (Input::Asked(a), Input::Asked(b)) => a == b,
            _ => false,
        };
        let is_same = |other: &&&Self| {
            (self.function, self.over, self.asked.is_some()) == (other.function, other.over, other.asked.is_some())
                && self.each.inputs.iter().zip(&other.each.inputs).all(is_same_input)
                && plan.outputs == other.each.evaluator.plan.outputs
                && plan.graph.is_like(&other.each.evaluator.plan.graph)
                && plan.graph.probes.len() == other.each.evaluator.plan.graph.probes.len()
        };
        if let (Some(ours), Some(theirs)) =
            (&mut self.parted, earlier.iter().find(is_same).and_then(|it| it.parted.as_ref()))
        {
            (ours.share.evaluator, ours.follows) = (theirs.share.evaluator.clone(), true);
        }
    }

    /// Whether two askers of one group may get different values.
    pub(super) fn differs(&self) -> bool {
        let leaves_out = matches!(self.over, LookedAt::RestOfGroup | LookedAt::RestOfTrial);
        leaves_out || self.asked.is_some() || (self.each.rolls() && !self.take_part)
    }

    /// The askers' own values.
    fn ask(&self, population: &Population, askers: LaneSet) -> Result<Vec<Cells>, Problem> {
        self.asked.as_ref().map_or(Ok(Vec::new()), |asked| asked.evaluate(population, askers, false))
    }

    /// Whether it reads more than the asker's own group.
    pub fn looks_past_group(&self) -> bool {
        self.over.levels().1 == Level::Trial || self.steps().any(Step::looks_past_group)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::once(&self.each).chain(&self.asked)
    }

    /// Its value for one side of every lane.
    pub(super) fn work_out(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Cells, Problem> {
        let asked = self.ask(population, askers)?;
        let mut values = Cells::Long(match self.by_standings(population, askers, side, &asked) {
            Some(values) => values,
            None if self.differs() => self.for_each_asker(population, LaneSet { asked: &asked, ..askers }, side)?,
            None => self.for_all_alike(population, askers, side)?,
        });
        values.narrow(population.engine);
        Ok(values)
    }

    /// Askers of one group, or of one trial, share its value.
    fn for_all_alike(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Vec<i64>, Problem> {
        let (level, within) = self.over.levels();
        let holders = population.count(within);
        let holder = |lane| population.place(within, askers.sides[side].seat(population, lane));
        Chore::Visit.count(2 * askers.count + population.count(level));
        let mut asked = vec![0; holders];
        for lane in 0..askers.count {
            asked[holder(lane)] |= i16::from(askers.takes_part(lane));
        }
        let others = population.within(&Mask::of(&asked), level);
        let mut lanes = LaneSet::under(&others, 0);
        if self.take_part {
            lanes = LaneSet { dice: askers.fellows, fellows: askers.fellows, ..lanes };
        }
        let answers = self.each.evaluate(population, lanes, false)?;
        let mut folds = RunningTotals::new(self.function, holders);
        for first in (0..population.count(level)).step_by(holders) {
            folds.add(&answers, first, &others.flags()[first..], |_| 0);
        }
        Ok((0..askers.count).map(|lane| folds.values[holder(lane)]).collect())
    }

    fn for_each_asker(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Vec<i64>, Problem> {
        let mut folds = RunningTotals::new(self.function, askers.count);
        self.ask_each_place(population, askers, side, false, |answers, mask, _| {
            folds.add(answers, 0, mask.flags(), |_| 0)
        })?;
        Ok(folds.values)
    }

    /// The seat of each member of each asker's group, with his value.
    pub fn members(&self, population: &Population, askers: LaneSet, side: usize) -> Result<Vec<(Seat, i64)>, Problem> {
        let (mut folds, mut members) = (RunningTotals::new(Function::Top, askers.count), Vec::new());
        let asked = self.ask(population, askers)?;
        let askers = LaneSet { asked: &asked, ..askers };
        self.ask_each_place(population, askers, side, population.keeps_journal(), |answers, mask, other| {
            let seat = |lane| other.seat(population, lane);
            if answers.len() > RANK {
                return folds.add(answers, 0, mask.flags(), seat);
            }
            let lanes = mask.seats().into_iter().map(|lane| lane as usize);
            let counted = lanes.filter(|&lane| answers.get(COUNTS).is_none_or(|counts| counts.at(lane) != 0));
            members.extend(counted.map(|lane| (seat(lane), answers[VALUE].at(lane))));
        })?;
        members.extend(folds.tops.into_iter().flatten().filter_map(|top| Some((top.seat, top.value?))));
        Ok(members)
    }

    /// Every asker at once, with his own values in `askers`, puts his question to one place after another. `take` is
    /// given the answers, the askers for whom that place is of the group, and whose place it is.
    fn ask_each_place(
        &self,
        population: &Population,
        askers: LaneSet,
        side: usize,
        traced: bool,
        mut take: impl FnMut(&[Cells], &Mask, LaneSide),
    ) -> Result<(), Problem> {
        let (level, within) = self.over.levels();
        let rolls_anew = self.each.rolls() && !self.take_part;
        let asker_keys = if rolls_anew { askers.keys(population) } else { Vec::new().into() };
        let asker = askers.sides[side];
        let seats: Vec<_> = (0..askers.count).map(|lane| asker.seat(population, lane)).collect();
        for place in 0..population.count(level) / population.count(within) {
            let other: LaneSide = asker.fellow(population, within, place);
            let counts = |(lane, &seat)| {
                askers.takes_part(lane) && self.over.include(population, seat, other.seat(population, lane))
            };
            Chore::Visit.count(2 * askers.count);
            let mask: Mask = seats.iter().enumerate().map(counts).collect();
            if !mask.any() {
                continue;
            }
            let named = population.named_dice.as_deref();
            let keys: Vec<Key> = match (named, askers.fellows) {
                (None, _) => asker_keys.iter().map(|key| key.within(place as u64)).collect(),
                (Some(dice), LaneDice::Own(occasion)) if !rolls_anew => (0..askers.count)
                    .map(|lane| dice.key(population, occasion, level, other.seat(population, lane)))
                    .collect(),
                (Some(dice), _) => {
                    let name = |lane| dice.name(population, level, other.seat(population, lane));
                    asker_keys.iter().enumerate().map(|(lane, key)| key.within(name(lane))).collect()
                }
            };
            let dice = if keys.is_empty() { askers.fellows } else { LaneDice::Given(&keys) };
            let pairs = LaneSet { sides: [other, asker], mask: Some(&mask), dice, ..askers };
            take(&self.each.evaluate(population, pairs, traced)?, &mask, other);
        }
        Ok(())
    }
}

impl LookedAt {
    /// Their level, and that of what holds them and the asker.
    pub(super) fn levels(self) -> (Level, Level) {
        match self {
            Self::Group | Self::RestOfGroup => (Level::Member, Level::Group),
            Self::Trial | Self::RestOfTrial => (Level::Member, Level::Trial),
            Self::Groups => (Level::Group, Level::Trial),
        }
    }

    fn include(self, population: &Population, asker: Seat, other: Seat) -> bool {
        let is_present = || population[PRESENT].small()[other as usize] != 0;
        match self {
            Self::Groups => true,
            Self::Group | Self::Trial => is_present(),
            Self::RestOfGroup => is_present() && other != asker,
            Self::RestOfTrial => is_present() && population.per_group.place(other) != population.per_group.place(asker),
        }
    }
}

impl RunningTotals {
    fn new(function: Function, count: usize) -> Self {
        Self { function, values: vec![0; count], begun: vec![false; count], tops: Vec::new() }
    }

    /// Takes one more answer for each, from `first` on. One whose flag is 0 answers 0, and does not count.
    fn add(&mut self, all: &[Cells], first: usize, flags: &[i16], seat: impl Fn(usize) -> Seat) {
        let counts =
            |lane: usize| flags[lane] != 0 && all.get(COUNTS).is_none_or(|counts| counts.at(first + lane) != 0);
        if all.len() > RANK {
            self.tops.resize(self.values.len(), None);
            for (lane, (top, value)) in self.tops.iter_mut().zip(&mut self.values).enumerate().filter(|it| counts(it.0))
            {
                let at = |answer: usize| all[answer].at(first + lane);
                if top.is_none_or(|top| top.rank < (at(RANK), at(LOT))) {
                    let new = Top {
                        rank: (at(RANK), at(LOT)),
                        seat: seat(lane),
                        value: (at(STILL_COUNTS) != 0).then(|| at(VALUE)),
                    };
                    (*top, *value) = (Some(new), new.value.unwrap_or(0));
                }
            }
            return;
        }
        let answers = &all[VALUE];
        let better = match self.function {
            Function::Highest => i64::max,
            Function::Lowest => i64::min,
            _ => return answers.values().zip(first, self.values.iter_mut(), |answer, sum| *sum += answer),
        };
        let folds = self.values.iter_mut().zip(&mut self.begun).enumerate();
        answers.values().zip(first, folds, |answer, (lane, (best, begun))| {
            if counts(lane) {
                *best = if *begun { better(*best, answer) } else { answer };
                *begun = true;
            }
        });
    }
}
