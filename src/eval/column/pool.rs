//! Trials that stand at the same point of play, packed with no gaps, and how they move between such pools.

use std::ops::Range;

use super::BLOCK;
use super::lane::{Lane, LaneColumn};
use crate::dice::Key;
use crate::eval::lanes::{Keys, Lanes};
use crate::eval::raised_among;

/// A lane's place in a pool.
pub(super) type LaneIndex = u16;

/// The column for the tick at which a trial ended.
pub(super) const LAST_TICK: usize = 0;

/// The trials that wait at one phase of play, packed without gaps, with a column for each state variable.
#[derive(Default)]
pub(super) struct Pool<T> {
    pub count: usize,
    pub identity: Box<LaneIdentity>,
    pub slots: Vec<LaneColumn<T, BLOCK>>,
}

/// Columns that identify each trial in a pool: the two halves of its dice key, and its original position.
#[derive(Default)]
pub(super) struct LaneIdentity {
    pub keys: [LaneColumn<u32, BLOCK>; 2],
    /// Each trial's original index in its block, where its results are written when it ends.
    homes: LaneColumn<LaneIndex, BLOCK>,
}

impl LaneIdentity {
    #[inline(always)]
    fn get(&self, seat: usize) -> (u32, u32, LaneIndex) {
        (self.keys[0].lanes[seat], self.keys[1].lanes[seat], self.homes.lanes[seat])
    }

    #[inline(always)]
    fn put(&mut self, seat: usize, identity: (u32, u32, LaneIndex)) {
        (self.keys[0].lanes[seat], self.keys[1].lanes[seat], self.homes.lanes[seat]) = identity;
    }
}

/// The remainder changes nothing but to spare a bounds check.
#[inline(always)]
fn at(seat: LaneIndex) -> usize {
    usize::from(seat) % BLOCK
}

/// Runs `$body` for each group of `$n` columns from `$first` on, and at least once. The columns lie side by side, so
/// with `$n` a constant a lane moves in one load and one store for each.
macro_rules! in_groups {
    ($columns:expr, |$first:ident, $n:ident| $body:expr) => {
        for $first in ($columns.start..$columns.end.max($columns.start + 1)).step_by(8) {
            in_groups!(@ $columns.end - $first, $n, $body, 0 1 2 3 4 5 6 7)
        }
    };
    (@ $left:expr, $n:ident, $body:expr, $($size:literal)+) => {
        match $left {
            $($size => {
                const $n: usize = $size;
                $body
            })+
            _ => {
                const $n: usize = 8;
                $body
            }
        }
    };
}

#[inline(always)]
fn group<T, const N: usize>(slots: &mut [LaneColumn<T, BLOCK>], first: usize) -> &mut [LaneColumn<T, BLOCK>; N] {
    slots[first..].first_chunk_mut().expect("a pool has all the columns of its machine")
}

/// Copies the lane at the first seat of each move to the second, in some columns and by `also`.
#[inline(always)]
fn copy<T: Copy, const N: usize>(
    from: &[LaneColumn<T, BLOCK>; N],
    to: &mut [LaneColumn<T, BLOCK>; N],
    moves: impl Iterator<Item = (LaneIndex, LaneIndex)>,
    mut also: impl FnMut(usize, usize),
) {
    for (seat, goal) in moves.map(|(seat, goal)| (at(seat), at(goal))) {
        to.iter_mut().zip(from).for_each(|(to, from)| to.lanes[goal] = from.lanes[seat]);
        also(seat, goal);
    }
}

impl<T: Lane> Pool<T> {
    /// For a block of trials in their order.
    #[inline(always)]
    pub fn take_keys(&mut self, lanes: Lanes, block: Range<usize>) {
        let [low, high] = &mut self.identity.keys;
        let halves = low.lanes[..self.count].iter_mut().zip(&mut high.lanes[..self.count]);
        match lanes.keys {
            Keys::Trials { seed, first } => halves.enumerate().for_each(|(lane, (low, high))| {
                (*low, *high) = Key::of_trial(seed, first + (block.start + lane) as u64).halves();
            }),
            Keys::Rows { trials, occasion } => {
                let mut done = 0;
                while done < self.count {
                    let (row, first) = ((block.start + done) / trials.len(), (block.start + done) % trials.len());
                    let halves = low.lanes[done..self.count].iter_mut().zip(&mut high.lanes[done..self.count]);
                    for ((low, high), trial) in halves.zip(&trials[first..]) {
                        (*low, *high) = trial.within(occasion | row as u64).halves();
                    }
                    done += trials.len() - first;
                }
            }
            Keys::Given(keys) => halves.zip(&keys[block]).for_each(|((low, high), key)| (*low, *high) = key.halves()),
        }
    }

    /// Sets out with every lane of `home`.
    pub fn set_out(&mut self, home: &Self) {
        self.count = home.count;
        for (half, given) in self.identity.keys.iter_mut().zip(&home.identity.keys) {
            half.lanes[..home.count].copy_from_slice(&given.lanes[..home.count]);
        }
        self.identity.homes.lanes[..home.count].iter_mut().zip(0..LaneIndex::MAX).for_each(|(home, seat)| *home = seat);
    }

    /// Copies some lanes to the end of another pool.
    pub fn send(&mut self, seats: &[LaneIndex], carried: &Range<usize>, other: &mut Self) {
        let (ours, theirs, end) = (&*self.identity, &mut *other.identity, other.count);
        let moves = || seats.iter().enumerate().map(|(index, &seat)| (seat, (end + index) as LaneIndex));
        in_groups!(carried, |first, N| {
            let (from, to) = (group::<T, N>(&mut self.slots, first), group(&mut other.slots, first));
            copy(from, to, moves(), |seat, goal| {
                if first == carried.start {
                    theirs.put(goal, ours.get(seat));
                }
            })
        });
        other.count += seats.len();
    }

    /// Moves every lane to the end of another pool.
    pub fn join(&mut self, carried: &Range<usize>, other: &mut Self) {
        fn append<U: Copy>(from: &LaneColumn<U, BLOCK>, to: &mut LaneColumn<U, BLOCK>, scratch: &Range<usize>) {
            to.lanes[scratch.clone()].copy_from_slice(&from.lanes[..scratch.len()]);
        }
        let scratch = other.count..other.count + std::mem::take(&mut self.count);
        carried.clone().for_each(|column| append(&self.slots[column], &mut other.slots[column], &scratch));
        self.identity.keys.iter().zip(&mut other.identity.keys).for_each(|(from, to)| append(from, to, &scratch));
        append(&self.identity.homes, &mut other.identity.homes, &scratch);
        other.count = scratch.end;
    }

    /// Fills each of `gaps` with one of `stayers`, who stand at the end.
    pub fn close_up(&mut self, gaps: &[LaneIndex], stayers: &[LaneIndex], carried: &Range<usize>) {
        let identity = &mut *self.identity;
        in_groups!(carried, |first, N| {
            let columns = group::<T, N>(&mut self.slots, first);
            for (seat, gap) in stayers.iter().zip(gaps).map(|(&seat, &gap)| (at(seat), at(gap))) {
                columns.iter_mut().for_each(|column| column.lanes[gap] = column.lanes[seat]);
                if first == carried.start {
                    identity.put(gap, identity.get(seat));
                }
            }
        });
    }

    /// Writes some columns of some lanes to their homes, and the tick at which they ended.
    pub fn report(&mut self, seats: &[LaneIndex], reported: &Range<usize>, home: &mut Self, tick: T) {
        let (homes, (ticks, slots)) = (&self.identity.homes.lanes, home.slots.split_at_mut(LAST_TICK + 1));
        let (moves, ticks) = (|| seats.iter().map(|&seat| (seat, homes[at(seat)])), &mut ticks[LAST_TICK].lanes);
        in_groups!(reported, |first, N| {
            let (from, to) = (group::<T, N>(&mut self.slots, first), group(slots, first - (LAST_TICK + 1)));
            copy(from, to, moves(), |_, home| ticks[home] = tick)
        });
    }

    /// Writes a column of every lane to its home in another.
    pub fn show(&self, column: usize, to: &mut LaneColumn<T, BLOCK>) {
        let lanes = self.slots[column].lanes.iter().zip(&self.identity.homes.lanes[..self.count]);
        lanes.for_each(|(&value, &home)| to.lanes[at(home)] = value);
    }
}

/// Room for a list of seats, and for the eight that [`select`] writes at once.
pub(super) type LaneList = LaneColumn<LaneIndex, { BLOCK + 8 }>;

/// How many routes [`select`] compares at once. A column of routes has as many to spare.
pub(super) const STRIDE: usize = 64;
/// The route that each lane of a pool takes.
pub(super) type Routes = LaneColumn<u8, { BLOCK + STRIDE }>;

/// The seats among `span` whose route is `wanted`, rising.
#[inline(always)]
pub(super) fn select<'a>(
    routes: &Routes,
    span: Range<usize>,
    wanted: impl Fn(u8) -> bool,
    seats: &'a mut LaneList,
) -> &'a [LaneIndex] {
    const ONES_THEN_ZEROS: [[u8; STRIDE]; 2] = [[1; STRIDE], [0; STRIDE]];
    let (mut found, mut first) = (0, [span.start as LaneIndex; 8]);
    let strides = &routes.lanes[span.start..].as_chunks::<STRIDE>().0[..span.len().div_ceil(STRIDE)];
    for (stride, left) in strides.iter().zip((1..=span.len()).rev().step_by(STRIDE)) {
        let mut flags = [0; STRIDE];
        let within = &ONES_THEN_ZEROS.as_flattened()[STRIDE - left.min(STRIDE)..][..STRIDE];
        for ((flag, &route), within) in flags.iter_mut().zip(stride).zip(within) {
            *flag = u8::from(wanted(route)) & within;
        }
        for eight in flags.as_chunks::<8>().0 {
            let (raised, more) = raised_among(eight);
            let places: [LaneIndex; 8] = std::array::from_fn(|place| raised[place].wrapping_add(first[place]));
            seats.lanes[found.min(BLOCK)..][..8].copy_from_slice(&places);
            found += more;
            first = first.map(|first| first.wrapping_add(8));
        }
    }
    &seats.lanes[..found]
}
