//! Some hundreds of campaigns that advance in step: their fields, and who sits where.

use std::ops::Range;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cells::{Cells, Written};
use super::fields::{Columns, Field, FieldOwner, ID, Seat, WHICH, Write};
use super::log::Log;
use crate::dice::Key;
use crate::eval::{Bounds, Engine, MAX_VALUES, Values};

/// What dice are rolled for. With the games, the round and the holder, it sets them apart from all others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DiceStream {
    Founding,
    Choosing,
    Blackballing,
    Enrolling,
    Standing,
    Muster,
    Match,
    Pairing,
    Bout,
    Total,
    MansCounters,
    StablesCounters,
    ArenasCounters,
    Perishing,
    Market,
    Bid,
    Recovery,
    Recruiting,
    Ending,
}

impl DiceStream {
    fn is_a_mans(self) -> bool {
        use DiceStream::*;
        matches!(self, Enrolling | Muster | Match | Total | MansCounters | Perishing | Recovery)
    }
}

/// The fields and the seats of a block of campaigns.
pub(super) struct World {
    pub engine: Engine,
    /// The dice of each campaign.
    trials: Vec<Key>,
    /// How many stables each has.
    pub stables: usize,
    pub shift: u32,
    pub game: u64,
    pub round: u64,
    levels: Vec<FieldOwner>,
    columns: Columns,
    /// The campaign of each stable.
    arenas: Vec<u32>,
    /// Each stable's seats, the taken ones first; how many are taken; and where in that order each seat is.
    order: Vec<Seat>,
    sizes: Vec<u32>,
    places: Vec<u32>,
    /// Room for inputs, used again and again.
    pub spare: Vec<Cells>,
    narrowed: Box<[i16; MAX_VALUES]>,
    pub log: Option<Log>,
}

impl World {
    /// With one seat to a stable, until their berths are known.
    pub fn new(levels: &[FieldOwner], stables: usize, seed: u64, trials: Range<u64>, engine: Engine) -> Self {
        let trials: Vec<Key> = trials.map(|trial| Key::of_trial(seed, trial)).collect();
        let all = trials.len() * stables;
        let length = |level: &FieldOwner| match level {
            FieldOwner::Stable => all,
            FieldOwner::Arena => trials.len(),
            FieldOwner::Man | FieldOwner::Lane => 0,
        };
        let mut columns = Columns::new(levels.len());
        for (field, level) in levels.iter().enumerate() {
            columns[(field, 0)] = Cells::zeros(length(level));
        }
        (0..all).for_each(|stable| columns[(WHICH.index, 0)].set(stable, (stable % stables) as i64));
        let arenas = (0..all).map(|stable| (stable / stables) as u32).collect();
        let (order, places, spare, sizes, levels) = (Vec::new(), Vec::new(), Vec::new(), vec![0; all], levels.to_vec());
        Self {
            engine,
            trials,
            stables,
            shift: 0,
            game: 0,
            round: 0,
            levels,
            columns,
            arenas,
            order,
            sizes,
            places,
            spare,
            narrowed: Box::new([0; MAX_VALUES]),
            log: None,
        }
    }

    /// Gives every stable so many empty seats, or more. It changes the seat that a stable goes by.
    pub fn allocate_seats(&mut self, berths: usize) {
        self.shift = berths.next_power_of_two().ilog2();
        self.order = (0..(self.sizes.len() << self.shift) as Seat).collect();
        self.places = self.order.clone();
        for (field, _) in self.levels.iter().enumerate().filter(|(_, level)| **level == FieldOwner::Man) {
            self.columns[(field, 0)] = Cells::zeros(self.order.len());
        }
    }

    pub fn campaigns(&self) -> usize {
        self.trials.len()
    }

    pub fn seats(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub fn stable(&self, seat: Seat) -> usize {
        (seat >> self.shift) as usize
    }

    #[inline]
    pub fn campaign(&self, seat: Seat) -> usize {
        self.arenas[self.stable(seat)] as usize
    }

    /// The seat that a campaign's stable goes by. Its arena goes by the first stable's.
    #[inline]
    pub fn seat(&self, campaign: usize, stable: usize) -> Seat {
        ((campaign * self.stables + stable) as Seat) << self.shift
    }

    pub fn stables_of(&self, campaign: usize) -> impl Iterator<Item = Seat> + Clone + use<> {
        let (first, shift) = (self.seat(campaign, 0), self.shift);
        (0..self.stables as Seat).map(move |stable| first + (stable << shift))
    }

    /// The men of the stable that a seat is in.
    #[inline]
    pub fn men_of(&self, seat: Seat) -> &[Seat] {
        let stable = self.stable(seat);
        &self.order[stable << self.shift..][..self.sizes[stable] as usize]
    }

    pub fn men_of_all(&self, stables: &[Seat]) -> Vec<Seat> {
        // Copying a fixed stretch, and keeping what is taken of it, is quicker than a copy of each stable's length.
        const STRETCH: usize = 8;
        let (mut men, mut found) = (vec![0; (stables.len() << self.shift) + STRETCH], 0);
        for &stable in stables {
            let own = self.men_of(stable);
            match self.order[self.stable(stable) << self.shift..].first_chunk::<STRETCH>() {
                Some(stretch) if own.len() <= STRETCH => men[found..][..STRETCH].copy_from_slice(stretch),
                _ => men[found..][..own.len()].copy_from_slice(own),
            }
            found += own.len();
        }
        men.truncate(found);
        men
    }

    /// Takes an empty seat of a stable that has one.
    #[inline]
    pub fn take_seat(&mut self, stable: Seat) -> Seat {
        let stable = self.stable(stable);
        self.sizes[stable] += 1;
        self.order[(stable << self.shift) + self.sizes[stable] as usize - 1]
    }

    #[inline]
    pub fn free_seat(&mut self, seat: Seat) {
        let stable = self.stable(seat);
        self.sizes[stable] -= 1;
        let (place, last) = (self.places[seat as usize] as usize, (stable << self.shift) + self.sizes[stable] as usize);
        self.order.swap(place, last);
        self.places[self.order[place] as usize] = place as u32;
        self.places[seat as usize] = last as u32;
    }

    #[inline(always)]
    fn index(&self, level: FieldOwner, seat: Seat) -> usize {
        match level {
            FieldOwner::Man | FieldOwner::Lane => seat as usize,
            FieldOwner::Stable => self.stable(seat),
            FieldOwner::Arena => self.campaign(seat),
        }
    }

    /// A field of the man in a seat, of his stable or of his arena.
    #[inline(always)]
    pub fn at(&self, field: Field, seat: Seat) -> i64 {
        self.columns[(field.index, 0)].at(self.index(field.level, seat))
    }

    #[inline(always)]
    pub fn set(&mut self, field: Field, seat: Seat, value: i64) {
        let index = self.index(field.level, seat);
        self.columns[(field.index, 0)].set(index, value);
    }

    #[inline(always)]
    pub fn add(&mut self, field: Field, seat: Seat, more: i64) {
        self.set(field, seat, self.at(field, seat) + more);
    }

    pub fn fill(&mut self, field: Field, value: i16) {
        self.columns[(field.index, 0)].fill(value);
    }

    /// Sets a man's field to 0 in some seats.
    pub fn clear(&mut self, field: Field, seats: &[Seat]) {
        self.columns[(field.index, 0)].clear(seats.iter().map(|&seat| seat as usize));
    }

    /// A lane field, as the last step to write it left it.
    #[inline]
    pub fn lanes(&self, field: Field, side: usize) -> &Cells {
        &self.columns[(field.index, side)]
    }

    pub fn read(&self, field: Field, side: usize, seats: &[Seat], first: usize, values: &mut Cells) {
        let (column, shift) = (self.lanes(field, 0), self.shift);
        match field.level {
            FieldOwner::Lane => values.take(self.lanes(field, side), first..first + seats.len()),
            FieldOwner::Man => values.gather(column, seats, |&seat| seat as usize),
            FieldOwner::Stable => values.gather(column, seats, move |&seat| (seat >> shift) as usize),
            FieldOwner::Arena => values.gather(column, seats, |&seat| self.campaign(seat)),
        }
    }

    pub fn write(&mut self, write: &Write, seats: &[Seat], first: usize, all: Values) {
        let (Field { level, index }, engine, shift, arenas) = (write.field, self.engine, self.shift, &self.arenas);
        if write.adds && all.lie_in(engine, Bounds::exactly(0)) {
            return;
        }
        let column = &mut self.columns[(index, if level == FieldOwner::Lane { write.side } else { 0 })];
        let values = Written { all, narrow: all.narrowed(engine, &mut self.narrowed), adds: write.adds };
        match level {
            FieldOwner::Lane => column.copy(engine, values, first),
            FieldOwner::Man => column.scatter(values, seats, |&seat| seat as usize),
            FieldOwner::Stable => column.scatter(values, seats, move |&seat| (seat >> shift) as usize),
            FieldOwner::Arena => column.scatter(values, seats, |&seat| arenas[(seat >> shift) as usize] as usize),
        }
    }

    /// The dice of one occasion in this round of a campaign, for the holder or bout with this number.
    #[inline]
    pub fn key(&self, campaign: usize, occasion: DiceStream, number: u64) -> Key {
        self.trials[campaign].within((occasion as u64) << 59 | self.game << 45 | self.round << 31 | number)
    }

    pub fn keys(&self, seats: &[Seat], occasion: DiceStream) -> Vec<Key> {
        let number = if occasion.is_a_mans() { ID } else { WHICH };
        seats.iter().map(|&seat| self.key(self.campaign(seat), occasion, self.at(number, seat) as u64)).collect()
    }

    /// What shuffles, and draws types.
    #[inline]
    pub fn lots(key: Key) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(key.0)
    }
}
