//! Playing a block of trials to the end. Each phase has a pool; most lanes move on together, and the rest are sent.

use std::cell::Cell;
use std::ops::Range;
use std::thread::LocalKey;

use super::TILE;
use super::kernel::{self, Register, Tile};
use super::lane::{Lane, LaneColumn};
use super::machine::{ColumnPlan, StageProgram};
use super::pool::{LaneIndex, LaneList, Pool, Routes, select};
use super::program::{ColumnSource, Operand, Program};
use super::roll::Words;
use crate::dice::Moment;
use crate::eval::Engine;
use crate::eval::flat::Bounds;
use crate::eval::lanes::{Lanes, Take, Values};
use crate::eval::plan::{Plan, Route};

/// Why the column evaluator gave up a block of trials: its integers were too narrow, or a rule met an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::eval) enum Abandoned {
    /// A number passed its guessed bounds. No output was handed over, so the block can be replayed wider.
    TooNarrow,
    Fault,
}

impl ColumnPlan {
    /// Plays a block in the narrowest lanes that hold its numbers.
    pub fn play(
        &self,
        plan: &Plan,
        engine: Engine,
        lanes: Lanes,
        block: Range<usize>,
        take: Take,
    ) -> Result<(), Abandoned> {
        if self.bounds.lies_in(Bounds::new(i16::MIN.into(), i16::MAX.into())) {
            BlockRun::play(&SHORT, self, plan, engine, lanes, block, take)
        } else if self.bounds.lies_in(Bounds::new(i32::MIN.into(), i32::MAX.into())) {
            BlockRun::play(&MEDIUM, self, plan, engine, lanes, block, take)
        } else {
            BlockRun::play(&LONG, self, plan, engine, lanes, block, take)
        }
    }
}

thread_local! {
    static SHORT: Cell<ThreadScratch<i16>> = Cell::default();
    static MEDIUM: Cell<ThreadScratch<i32>> = Cell::default();
    static LONG: Cell<ThreadScratch<i64>> = Cell::default();
}

/// Buffers that a thread reuses from one block of trials to the next, to save allocating them.
#[derive(Default)]
struct ThreadScratch<T> {
    registers: Vec<Register<T>>,
    words: Option<Box<Words>>,
    spare: Vec<Pool<T>>,
    sorting: Option<Box<Routing>>,
}

/// Buffers for sorting trials after a phase: the route that each takes, those that leave route 0, and a spare list.
#[derive(Default)]
struct Routing {
    routes: Routes,
    leavers: LaneList,
    others: LaneList,
}

/// The column evaluator's working state while it plays one block of up to `BLOCK` trials.
struct BlockRun<'a, T> {
    compiled: &'a ColumnPlan,
    plan: &'a Plan,
    engine: Engine,
    inputs: Vec<Values<'a>>,
    scratch: ThreadScratch<T>,
    /// Every trial in its original order, with its slots as they were when it ended. Watched values follow as columns.
    home: Pool<T>,
    /// The trials that wait at each phase in this tick, and then those for the next tick.
    waiting: Vec<Option<Pool<T>>>,
}

impl<T: Lane> ThreadScratch<T> {
    fn pool(&mut self, columns: usize) -> Pool<T> {
        let mut pool = self.spare.pop().unwrap_or_default();
        pool.slots.resize_with(columns.max(pool.slots.len()), LaneColumn::default);
        Pool { count: 0, ..pool }
    }

    /// A fault counts only where the `mask`, if there is one, is not 0.
    fn run(
        &mut self,
        engine: Engine,
        program: &Program,
        tile: &Tile<T>,
        mask: Option<&[i16]>,
    ) -> Result<(), Abandoned> {
        self.registers.resize_with(program.registers.max(self.registers.len()), Register::default);
        kernel::run(engine, program, tile, &mut self.registers, self.words.get_or_insert_default());
        let faultless = match (self.read(program.results[0], tile.count), mask) {
            (Err(fault), _) => fault == 0,
            (Ok(faults), _) if T::values(faults).count_raised(engine) == 0 => true,
            (Ok(faults), Some(mask)) => faults.iter().zip(mask).all(|(&fault, &flag)| flag == 0 || fault.into() == 0),
            (Ok(_), None) => false,
        };
        if faultless { Ok(()) } else { Err(Abandoned::Fault) }
    }

    /// A program's result: a column, or else a number.
    fn read(&self, result: Operand, count: usize) -> Result<&[T], i64> {
        match result {
            Operand::Column(ColumnSource::Register(register) | ColumnSource::Slot(register)) => {
                Ok(&self.registers[register].lanes[..count])
            }
            Operand::Number(number) => Err(number),
        }
    }
}

fn tiles(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).step_by(TILE).map(move |first| (first, TILE.min(count - first)))
}

impl<'a, T: Lane> BlockRun<'a, T> {
    fn play(
        kept: &'static LocalKey<Cell<ThreadScratch<T>>>,
        compiled: &'a ColumnPlan,
        plan: &'a Plan,
        engine: Engine,
        lanes: Lanes<'a>,
        block: Range<usize>,
        take: Take,
    ) -> Result<(), Abandoned> {
        let inputs: Vec<Values> = lanes.inputs.iter().map(|input| input.part(block.clone())).collect();
        if !compiled.inputs.iter().all(|&(input, bounds)| inputs[input].lie_in(engine, bounds)) {
            return Err(Abandoned::TooNarrow);
        }
        let mut scratch = kept.take();
        let mut home = scratch.pool(compiled.columns + plan.watched_ticks().len());
        home.count = block.len();
        if compiled.rolls {
            engine.run(
                #[inline(always)]
                || home.take_keys(lanes, block.clone()),
            );
        }
        let waiting = std::iter::repeat_with(|| None).take(2 * plan.phases.len()).collect();
        let mut this = Self { compiled, plan, engine, inputs, scratch, home, waiting };
        let mut sorting = this.scratch.sorting.take().unwrap_or_default();
        let outcome = this.steps(&mut sorting).and_then(|()| this.finish(block.start, lanes.mask, take));
        this.scratch.spare.extend(this.waiting.into_iter().flatten().chain([this.home]));
        kept.set(ThreadScratch { sorting: Some(sorting), ..this.scratch });
        outcome
    }

    fn steps(&mut self, sorting: &mut Routing) -> Result<(), Abandoned> {
        let (compiled, phases) = (self.compiled, self.plan.phases.len());
        if phases == 0 {
            return Ok(());
        }
        let mut all = self.scratch.pool(compiled.columns);
        all.set_out(&self.home);
        self.stage(&compiled.start, &mut all, Moment::default(), sorting)?;
        self.waiting[0] = Some(all);
        let (mut tick, mut watched) = (0, 0);
        while self.waiting.iter().any(Option::is_some) {
            tick += 1;
            if i64::from(tick) > compiled.last_tick {
                return Err(Abandoned::TooNarrow);
            }
            for phase in 0..phases {
                for retry in 0.. {
                    let Some(mut pool) = self.waiting[phase].take() else { break };
                    self.stage(&compiled.steps[phase], &mut pool, Moment { tick, retry }, sorting)?;
                    self.part_ways(phase, tick, pool, sorting);
                }
            }
            self.waiting.rotate_left(phases);
            watched = self.watch(watched, tick);
        }
        self.watch(watched, u32::MAX);
        Ok(())
    }

    /// Sets a pool's slots, and notes the route of each lane.
    fn stage(
        &mut self,
        stage: &StageProgram,
        pool: &mut Pool<T>,
        moment: Moment,
        sorting: &mut Routing,
    ) -> Result<(), Abandoned> {
        let (engine, results) = (self.engine, &stage.program.results);
        for (first, count) in tiles(pool.count) {
            self.scratch.run(
                engine,
                &stage.program,
                &Tile { pool, first, count, inputs: &self.inputs, moment },
                None,
            )?;
            let routes = &mut sorting.routes.lanes[first..first + count];
            let within_guesses = engine.run(
                #[inline(always)]
                || {
                    match self.scratch.read(results[1], count) {
                        Ok(taken) => {
                            routes.iter_mut().zip(taken).for_each(|(route, &taken)| *route = taken.into() as u8)
                        }
                        Err(taken) => routes.fill(taken as u8),
                    }
                    let mut within = true;
                    for (&(slot, guard), &result) in stage.sets.iter().zip(&results[2..]) {
                        within &= store(
                            self.scratch.read(result, count),
                            &mut pool.slots[slot].lanes[first..first + count],
                            guard,
                        );
                    }
                    within
                },
            );
            if !within_guesses {
                return Err(Abandoned::TooNarrow);
            }
        }
        Ok(())
    }

    /// Where those who take a route wait, unless it ends their trial.
    fn goal(&self, phase: usize, route: u8, tick: u32) -> Option<usize> {
        match self.plan.follow(*self.plan.phases[phase].routes.get(usize::from(route))?, tick) {
            Route::Stay => Some(phase),
            Route::Now(later) => Some(later),
            Route::Next(next) => Some(self.plan.phases.len() + next),
            Route::End => None,
        }
    }

    fn part_ways(&mut self, phase: usize, tick: u32, mut pool: Pool<T>, sorting: &mut Routing) {
        let (compiled, engine, everyone) = (self.compiled, self.engine, 0..pool.count);
        let (turnings, Routing { routes, leavers, others }) = (&compiled.steps[phase].turnings, sorting);
        let leavers =
            if turnings.is_empty() { &[] } else { taking(engine, routes, everyone.clone(), 1..=u8::MAX, leavers) };
        let mut unsent = leavers.len();
        for &route in turnings {
            if unsent == 0 {
                break;
            }
            let seats = if turnings.len() == 1 {
                leavers
            } else {
                taking(engine, routes, everyone.clone(), route..=route, others)
            };
            unsent -= seats.len();
            match self.goal(phase, route, tick) {
                _ if seats.is_empty() => {}
                Some(goal) => pool.send(
                    seats,
                    &compiled.carried,
                    self.waiting[goal].get_or_insert_with(|| self.scratch.pool(compiled.columns)),
                ),
                None => self.end(&mut pool, seats, tick),
            }
        }
        let staying = pool.count - leavers.len();
        match self.goal(phase, 0, tick) {
            Some(goal) if staying > 0 => {
                pool.close_up(leavers, taking(engine, routes, staying..pool.count, 0..=0, others), &compiled.carried);
                self.gather(Pool { count: staying, ..pool }, goal);
            }
            _ => {
                self.end(&mut pool, taking(engine, routes, everyone, 0..=0, others), tick);
                self.scratch.spare.push(pool);
            }
        }
    }

    /// Lets a pool wait with any others at a goal. The smaller one moves.
    fn gather(&mut self, mut pool: Pool<T>, goal: usize) {
        if let Some(mut other) = self.waiting[goal].take() {
            if other.count > pool.count {
                std::mem::swap(&mut other, &mut pool);
            }
            other.join(&self.compiled.carried, &mut pool);
            self.scratch.spare.push(other);
        }
        self.waiting[goal] = Some(pool);
    }

    fn end(&mut self, pool: &mut Pool<T>, seats: &[LaneIndex], tick: u32) {
        pool.report(seats, &self.compiled.reported, &mut self.home, T::of(tick.into()));
    }

    /// Notes the watched slot for each tick that has fallen due, and says how many have been noted.
    fn watch(&mut self, mut noted: usize, tick: u32) -> usize {
        while let Some(watched) = self.compiled.watched
            && self.plan.watched_ticks().get(noted).is_some_and(|&due| due <= tick)
        {
            let mut seen = self.home.slots[watched].clone();
            self.waiting.iter().flatten().for_each(|pool| pool.show(watched, &mut seen));
            self.home.slots[self.compiled.columns + noted] = seen;
            noted += 1;
        }
        noted
    }

    fn finish(&mut self, first_lane: usize, mask: Option<&[i16]>, take: Take) -> Result<(), Abandoned> {
        let (program, pool) = (&self.compiled.finish, &self.home);
        let watched = &pool.slots[self.compiled.columns..][..self.plan.watched_ticks().len()];
        for (first, count) in tiles(pool.count) {
            let mask = mask.map(|mask| &mask[first_lane + first..][..count]);
            if mask.is_some_and(|mask| Values::Short(mask).count_raised(self.engine) == 0) {
                (0..self.plan.outputs.len())
                    .for_each(|output| take(output, first_lane + first, Values::Same(0, count)));
                continue;
            }
            let tile = Tile { pool, first, count, inputs: &self.inputs, moment: Moment::default() };
            self.scratch.run(self.engine, program, &tile, mask)?;
            let outputs = program.results[1..].iter().map(|&result| self.scratch.read(result, count));
            let outputs = outputs.chain(watched.iter().map(|column| Ok(&column.lanes[first..first + count])));
            for (output, values) in outputs.enumerate() {
                take(output, first_lane + first, values.map_or_else(|number| Values::Same(number, count), T::values));
            }
        }
        Ok(())
    }
}

/// The seats among `span` that take one of some routes.
fn taking<'a>(
    engine: Engine,
    routes: &Routes,
    span: Range<usize>,
    wanted: std::ops::RangeInclusive<u8>,
    seats: &'a mut LaneList,
) -> &'a [LaneIndex] {
    let (least, more) = (*wanted.start(), wanted.end() - wanted.start());
    engine.run(
        #[inline(always)]
        || select(routes, span, |route| route.wrapping_sub(least) <= more, seats),
    )
}

/// Copies a result into a slot, and says whether it keeps within the bounds that were guessed.
#[inline(always)]
fn store<T: Lane>(result: Result<&[T], i64>, slot: &mut [T], guard: Option<Bounds>) -> bool {
    match (result, guard) {
        (Err(number), _) => {
            slot.fill(T::of(number));
            guard.is_none_or(|bounds| bounds.holds(number))
        }
        (Ok(values), None) => {
            slot.copy_from_slice(values);
            true
        }
        (Ok(values), Some(bounds)) => {
            // Shifting the least bound to the least number leaves one comparison to make.
            let shift = T::LEAST.minus(T::of(bounds.least));
            let mut most = T::LEAST;
            for (cell, &value) in slot.iter_mut().zip(values) {
                *cell = value;
                most = most.max(value.plus(shift));
            }
            most <= T::of(bounds.most).plus(shift)
        }
    }
}
