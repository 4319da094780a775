//! Answering a look from its standings, in which only the members who have changed are worked out again.

use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::field::{Level, PRESENT, Seat};
use super::lane_set::{InputValues, LaneDice, LaneSet};
use super::mask::{Mask, raised};
use super::parted::PartedLook;
use super::standings::{Ladder, Share, Standings, Tally};
use super::step::{Aggregate, Input, LookedAt};
use super::store::Population;
use crate::eval::{Chore, Engine, Evaluator, Keys, Lanes, Values};

/// In a smaller group it is quicker to try every pair.
const MANY: usize = 16;
/// If more than one place in so many has changed, all are worked out afresh.
const FEW_CHANGES: usize = 8;

impl Aggregate {
    /// Its value for each asker. None if it is to be worked out the plain way, which also finds whether a fault met
    /// here is one that play reaches. `asked` are the askers' own values.
    pub(super) fn by_standings(
        &self,
        population: &Population,
        askers: LaneSet,
        side: usize,
        asked: &[Cells],
    ) -> Option<Vec<i64>> {
        let parted = self.parted.as_ref().filter(|_| self.suits_standings(population, askers))?;
        let is_ours = |kept: &Standings| std::sync::Arc::ptr_eq(&kept.evaluator, &parted.share.evaluator);
        let found = population.standings.borrow().iter().position(is_ours);
        let kept = found.map(|index| population.standings.borrow_mut().swap_remove(index));
        let mut standings = match kept {
            Some(kept) if parted.follows => kept,
            kept => self.brought_up_to_date(parted, population, askers, kept)?,
        };
        let marks = match &parted.mark {
            Some(mark) => {
                let of_asker = |&input: &usize| match self.each.inputs[input].0 {
                    Input::Asked(index) => asked[index].values(),
                    _ => unreachable!("a mark reads only the asker"),
                };
                let inputs: Vec<Values> = mark.inputs.iter().map(of_asker).collect();
                let lanes = Lanes { mask: askers.mask.map(Mask::flags), ..Lanes::new(askers.count, NO_DICE, &inputs) };
                answers(&mark.evaluator, population.engine, lanes)?.pop()
            }
            None => None,
        };
        let values = self.read_off(&mut standings, population, askers, side, marks.as_ref());
        population.standings.borrow_mut().push(standings);
        Some(values)
    }

    fn suits_standings(&self, population: &Population, askers: LaneSet) -> bool {
        let (level, within) = self.over.levels();
        let rolls = self.each.rolls();
        let has_own_dice = self.take_part && population.named_dice.is_none();
        if rolls && (!has_own_dice || matches!(askers.fellows, LaneDice::Given(_))) {
            return false;
        }
        // A house rule is counted each time that it is asked for.
        if population.counts.is_some() && self.each.has_probes() {
            return false;
        }
        // Such as one bout of each trial, or one group's turn: the next are about to ask, and little will have changed.
        let is_wave = || {
            let taking_part = |mask: &Mask| mask.flags().iter().filter(|&&flag| flag != 0).count();
            askers.mask.map_or(askers.count, taking_part) <= population.trials()
        };
        let has_many = |holder: Level| population.count(level) >= MANY * population.count(holder);
        (self.differs() && has_many(within)) || (!rolls && has_many(Level::Trial) && is_wave())
    }

    fn brought_up_to_date(
        &self,
        parted: &PartedLook,
        population: &Population,
        askers: LaneSet,
        kept: Option<Standings>,
    ) -> Option<Standings> {
        let ((level, within), engine) = (self.over.levels(), population.engine);
        let (count, evaluator) = (population.count(level), &parted.share.evaluator);
        let groups = Mask::all(if level == Level::Member { 0 } else { count });
        let present = if level == Level::Member { population[PRESENT].small() } else { groups.flags() };
        let mask = self.each.aggregates().then(|| Mask::of(present));
        let mut set = LaneSet { count, mask: mask.as_ref(), ..LaneSet::under(&groups, 0) };
        if self.take_part {
            set = LaneSet { dice: askers.fellows, fellows: askers.fellows, ..set };
        }
        let read = |&input: &usize| self.each.inputs[input].0.read(population, set, 0).ok();
        let read: Vec<InputValues> = parted.share.inputs.iter().map(read).collect::<Option<_>>()?;
        let columns: Vec<Values> = read.iter().map(InputValues::values).chain([Values::Short(present)]).collect();
        let mut standings = kept.unwrap_or_else(|| {
            let levels = [within].into_iter().chain((self.over == LookedAt::RestOfTrial).then_some(Level::Group));
            let ladders = levels.map(|level| vec![Ladder::default(); population.count(level)]).collect();
            Standings { evaluator: evaluator.clone(), inputs: Vec::new(), answers: Vec::new(), ladders }
        });
        Chore::Stream.count(count * columns.len());
        let changed = if evaluator.rolls() { None } else { changed(engine, &standings.inputs, &columns) };
        let Some(seats) = changed else {
            let keys = evaluator.rolls().then(|| set.keys(population));
            let lanes = Lanes::new(count, keys.as_deref().map_or(NO_DICE, Keys::Given), &columns[..read.len()]);
            standings.answers = answers(evaluator, engine, Lanes { mask: Some(present), ..lanes })?;
            standings.inputs = columns.iter().map(|&column| Cells::repeat(column, count)).collect();
            for ladder in standings.ladders.iter_mut().flatten() {
                ladder.clear();
            }
            return Some(standings);
        };
        Chore::File.count(seats.len() * columns.len());
        let place = |seat| seat as usize;
        let inputs: Vec<Cells> = columns.iter().map(|&column| Cells::gather(column, &seats, place)).collect();
        let values: Vec<Values> = inputs[..read.len()].iter().map(Cells::values).collect();
        let lanes = Lanes { mask: Some(inputs[read.len()].small()), ..Lanes::new(seats.len(), NO_DICE, &values) };
        let answers = answers(evaluator, engine, lanes)?;
        for (lane, &seat) in seats.iter().enumerate() {
            let (old, new) = (Share::at(&standings.answers, seat as usize), Share::at(&answers, lane));
            for (ladders, level) in standings.ladders.iter_mut().zip([within, Level::Group]) {
                ladders[population.place(level, seat)].change(self.function, &old, &new);
            }
        }
        for (kept, new) in standings.inputs.iter_mut().zip(&inputs).chain(standings.answers.iter_mut().zip(&answers)) {
            kept.scatter(new, &seats, place);
        }
        Some(standings)
    }

    fn read_off(
        &self,
        standings: &mut Standings,
        population: &Population,
        askers: LaneSet,
        side: usize,
        marks: Option<&Cells>,
    ) -> Vec<i64> {
        let ((level, within), function) = (self.over.levels(), self.function);
        let Standings { answers, ladders, .. } = standings;
        let places = |holder: Level, seat| {
            (population.place(holder, seat)..population.count(level)).step_by(population.count(holder))
        };
        Chore::File.count(askers.count);
        let mut order = Vec::new();
        let mut given = |which: usize, holder: Level, seat: Seat, mark: i64| {
            let ladder = &mut ladders[which][population.place(holder, seat)];
            if !ladder.is_filled() {
                ladder.fill(function, answers, places(holder, seat), &mut order);
            }
            ladder.given_to(function, mark)
        };
        // What the rest give, where those who are left out had all the leaders.
        let mut runners_up = FxHashMap::default();
        let mut value = |lane: usize| {
            let (seat, mark) = (askers.sides[side].seat(population, lane), marks.map_or(0, |marks| marks.at(lane)));
            let all = given(0, within, seat, mark);
            let (own, left_out) = match self.over {
                LookedAt::RestOfGroup => (Level::Member, Share::at(answers, seat as usize).given_to(mark)),
                LookedAt::RestOfTrial => (Level::Group, given(1, Level::Group, seat, mark)),
                _ => return all.value,
            };
            let his = population.place(own, seat);
            let of_rest = || {
                Chore::Visit.count(population.count(level) / population.count(within));
                let rest = places(within, seat).filter(|&other| population.place(own, other as Seat) != his);
                rest.fold(Tally::default(), |tally, other| {
                    tally.with(function, Share::at(answers, other).given_to(mark))
                })
            };
            all.without(function, left_out)
                .unwrap_or_else(|| *runners_up.entry((his, mark)).or_insert_with(of_rest))
                .value
        };
        (0..askers.count).map(|lane| if askers.takes_part(lane) { value(lane) } else { 0 }).collect()
    }
}

const NO_DICE: Keys = Keys::Trials { seed: 0, first: 0 };

/// Each output of a plan, with 0 in masked lanes. None after a fault.
fn answers(evaluator: &Evaluator, engine: Engine, lanes: Lanes) -> Option<Vec<Cells>> {
    let room = |_| Cells::Short(Vec::with_capacity(lanes.count));
    let mut outputs: Vec<Cells> = evaluator.plan.outputs.iter().map(room).collect();
    evaluator.run(engine, lanes, &mut |output, _, values| outputs[output].append(engine, values)).ok()?;
    if let Some(flags) = lanes.mask {
        for output in &mut outputs {
            output.keep(engine, flags);
        }
    }
    Some(outputs)
}

/// The places at which any column differs from what was kept of it, unless they are many. Comparing costs little, and
/// holds whichever way a field was changed.
fn changed(engine: Engine, kept: &[Cells], columns: &[Values]) -> Option<Vec<Seat>> {
    const ROW: usize = 32;
    let count = kept.first()?.values().count();
    if count != columns[0].count() {
        return None;
    }
    let mut seats = Vec::new();
    for (kept, &column) in kept.iter().zip(columns) {
        let mut done = 0;
        if let (Cells::Short(kept), Values::Short(column)) = (kept, column) {
            engine.run(
                #[inline(always)]
                || {
                    for (kept, now) in kept.as_chunks::<ROW>().0.iter().zip(column.as_chunks::<ROW>().0) {
                        if kept.iter().zip(now).fold(0, |any, (kept, now)| any | (kept ^ now)) != 0 {
                            let mut changes = *now;
                            for at in 0..ROW {
                                changes[at] ^= kept[at];
                            }
                            seats.extend(raised(&changes, |change| change != 0).map(|at| (done + at) as Seat));
                        }
                        done += ROW;
                    }
                },
            );
        }
        seats.extend((done..count).filter(|&place| kept.at(place) != column.at(place)).map(|place| place as Seat));
        if seats.len() * FEW_CHANGES > count {
            return None;
        }
    }
    seats.sort();
    seats.dedup();
    Some(seats)
}
