//! Running a program over one tile of lanes.

use super::argument::{Argument, fill, per_lane};
use super::lane::{Lane, LaneColumn};
use super::pool::Pool;
use super::program::{ColumnSource, FUSED, Instruction, Operand, Program, RangeTest};
use super::roll::{LaneRoll, Words};
use super::{BLOCK, TILE, VECTOR};
use crate::dice::Moment;
use crate::eval::{Engine, Values};
use crate::formula::Arithmetic;

/// One tile's lanes of a value that a program works out.
pub(super) type Register<T> = LaneColumn<T, TILE>;

/// A slice of a pool that a program processes at once: `count` trials (`TILE` at most), from the index `first` on.
pub(super) struct Tile<'a, T> {
    pub pool: &'a Pool<T>,
    pub first: usize,
    pub count: usize,
    /// The plan's inputs, from the pool's first trial on. Read only while the trials are in their original order.
    pub inputs: &'a [Values<'a>],
    pub moment: Moment,
}

impl<T> Tile<'_, T> {
    #[inline(always)]
    fn of<'a, U>(&self, column: &'a LaneColumn<U, BLOCK>) -> &'a [U; TILE] {
        &column.lanes.as_chunks().0[self.first / TILE]
    }
}

#[inline(never)]
pub(super) fn run<T: Lane>(
    engine: Engine,
    program: &Program,
    tile: &Tile<T>,
    registers: &mut [Register<T>],
    words: &mut Words,
) {
    engine.run(
        #[inline(always)]
        || {
            let lanes = tile.count.next_multiple_of(VECTOR);
            for (target, instruction) in &program.instructions {
                let (before, rest) = registers.split_at_mut(*target);
                let (out, after) = rest.split_at_mut(1);
                execute(engine, instruction, &OtherColumns { tile, before, after }, words, &mut out[0].lanes[..lanes]);
            }
        },
    );
}

/// Read access to an instruction's operands: the tile's columns, and the registers before and after the one it writes.
struct OtherColumns<'a, T> {
    tile: &'a Tile<'a, T>,
    before: &'a [Register<T>],
    after: &'a [Register<T>],
}

impl<'a, T: Lane> OtherColumns<'a, T> {
    #[inline(always)]
    fn column(&self, source: ColumnSource) -> &'a [T; TILE] {
        match source {
            ColumnSource::Register(register) if register < self.before.len() => &self.before[register].lanes,
            ColumnSource::Register(register) => &self.after[register - self.before.len() - 1].lanes,
            ColumnSource::Slot(slot) => self.tile.of(&self.tile.pool.slots[slot]),
        }
    }

    #[inline(always)]
    fn given(&self, operand: Operand) -> Argument<'a, T> {
        match operand {
            Operand::Column(source) => Argument::Column(self.column(source)),
            Operand::Number(number) => Argument::Number(T::of(number)),
        }
    }
}

#[inline(always)]
fn execute<T: Lane>(
    engine: Engine,
    instruction: &Instruction,
    reader: &OtherColumns<T>,
    words: &mut Words,
    out: &mut [T],
) {
    let tile = reader.tile;
    match *instruction {
        Instruction::Copy(operand) => per_lane!(value = reader.given(operand) => fill(out, value)),
        Instruction::Input(input) => {
            tile.inputs[input].zip(tile.first, out[..tile.count].iter_mut(), |value, out| *out = T::of(value));
        }
        Instruction::Tick => out.fill(T::of(tile.moment.tick.into())),
        Instruction::Retry => out.fill(T::of(tile.moment.retry.into())),
        Instruction::Unpack(of, bits) => {
            let (of, mask, least) = (reader.column(of), T::of(bits.mask), T::of(bits.least));
            match bits.least {
                0 => fill(out, |lane| of[lane].bits(bits.shift, mask)),
                _ => fill(out, |lane| of[lane].bits(bits.shift, mask).plus(least)),
            }
        }
        Instruction::Arithmetic(arithmetic, a, b) => apply(arithmetic, reader.column(a), reader.given(b), out),
        Instruction::Fails(arithmetic, a, b) => {
            let (a, b) = (reader.column(a), reader.column(b));
            fill(out, |lane| T::of(arithmetic.apply(a[lane].into(), b[lane].into()).is_none().into()));
        }
        Instruction::Pick { ref tests, then, otherwise } => {
            let arms = (reader.given(then), reader.given(otherwise));
            match tests.len() {
                1 => pick::<T, 1>(tests, reader, arms, out),
                2 => pick::<T, 2>(tests, reader, arms, out),
                3 => pick::<T, 3>(tests, reader, arms, out),
                _ => pick::<T, FUSED>(tests, reader, arms, out),
            }
        }
        Instruction::Stairs { of, below, ref stairs } => {
            let (of, below) = (reader.column(of), reader.given(below));
            match stairs.len() {
                1 => climb::<T, 1>(stairs, of, below, out),
                2 => climb::<T, 2>(stairs, of, below, out),
                _ => climb::<T, FUSED>(stairs, of, below, out),
            }
        }
        Instruction::Table { of, least, ref values } => {
            let (of, last) = (reader.column(of), values.len() - 1);
            fill(out, |lane| T::of(values[(of[lane].into().max(least).abs_diff(least) as usize).min(last)]));
        }
        Instruction::Search { of, ref steps } => {
            let of = reader.column(of);
            fill(out, |lane| T::of(steps.at(of[lane].into())));
        }
        Instruction::Dice { term, count, sides, query } => {
            let roll = LaneRoll {
                throw: term.throw(tile.moment),
                modifiers: term.modifiers,
                count: reader.given(count),
                sides: reader.given(sides),
                query: query.map(|argument| reader.given(argument)),
                keys: [tile.of(&tile.pool.identity.keys[0]), tile.of(&tile.pool.identity.keys[1])],
                in_use: tile.count,
            };
            roll.roll(engine, words, out);
        }
    }
}

#[inline(always)]
fn apply<T: Lane>(arithmetic: Arithmetic, a: &[T; TILE], b: Argument<T>, out: &mut [T]) {
    match (arithmetic, b) {
        (Arithmetic::Divide, Argument::Number(by)) if by > T::default() => {
            let divide = T::divider(by);
            fill(out, |lane| divide(a[lane]));
        }
        _ => per_lane!(b = b => match arithmetic {
            Arithmetic::Add => fill(out, |lane| a[lane].plus(b(lane))),
            Arithmetic::Subtract => fill(out, |lane| a[lane].minus(b(lane))),
            Arithmetic::Multiply => fill(out, |lane| a[lane].times(b(lane))),
            Arithmetic::Divide => fill(out, |lane| a[lane].over(b(lane))),
            Arithmetic::Remainder => fill(out, |lane| a[lane].minus(a[lane].over(b(lane)).times(b(lane)))),
            Arithmetic::Min => fill(out, |lane| a[lane].min(b(lane))),
            Arithmetic::Max => fill(out, |lane| a[lane].max(b(lane))),
            Arithmetic::Equal => fill(out, |lane| T::of((a[lane] == b(lane)).into())),
            Arithmetic::AtMost => fill(out, |lane| T::of((a[lane] <= b(lane)).into())),
        }),
    }
}

#[inline(always)]
fn pick<T: Lane, const N: usize>(
    tests: &[RangeTest],
    reader: &OtherColumns<T>,
    arms: (Argument<T>, Argument<T>),
    out: &mut [T],
) {
    // Shifting the start of a stretch to the least number leaves one comparison to make.
    let mut shifted = [(reader.column(tests[0].of), T::default(), T::default()); N];
    for (shifted, test) in shifted.iter_mut().zip(&tests[..N]) {
        let shift = T::LEAST.minus(T::of(test.least));
        *shifted = (reader.column(test.of), shift, T::of(test.most).plus(shift));
    }
    per_lane!(then = arms.0 => per_lane!(otherwise = arms.1 => fill(out, #[inline(always)] |lane| {
        let (then, otherwise) = (then(lane), otherwise(lane));
        let holds = shifted.iter().fold(true, |all, &(of, shift, most)| all & (of[lane].plus(shift) <= most));
        if holds { then } else { otherwise }
    })));
}

#[inline(always)]
fn climb<T: Lane, const N: usize>(stairs: &[(i64, i64)], of: &[T; TILE], below: Argument<T>, out: &mut [T]) {
    // Repeating the last stair changes nothing.
    let mut narrow = [(T::default(), T::default()); N];
    for (stair, narrow) in narrow.iter_mut().enumerate() {
        let (from, value) = stairs[stair.min(stairs.len() - 1)];
        *narrow = (T::of(from), T::of(value));
    }
    per_lane!(below = below => fill(out, |lane| {
        narrow.iter().fold(below(lane), |so_far, &(from, value)| if of[lane] >= from { value } else { so_far })
    }));
}
