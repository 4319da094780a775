//! Members taking places in their groups, and leaving them. A newcomer takes the first vacant one.

use std::ops::AddAssign;

use super::cells::Cells;
use super::field::{Field, Level, PRESENT, Seat};
use super::store::Population;
use crate::eval::Bounds;

impl Population {
    /// Takes a place of a group that has a vacant one. Its fields are as the last member left them.
    #[inline(always)]
    pub fn admit(&mut self, group: usize) -> Seat {
        self.sizes[group] += 1;
        let groups = self.sizes.len();
        let present = self[PRESENT].small_mut();
        let mut seat = group;
        while present[seat] != 0 {
            seat += groups;
        }
        present[seat] = 1;
        seat as Seat
    }

    /// The same for several groups, none of them twice.
    pub fn admit_each(&mut self, groups: &[Seat]) -> Vec<Seat> {
        let all = self.sizes.len();
        // For a few, looking one by one is quicker than a pass over every place.
        if groups.len() * 32 < all {
            return groups.iter().map(|&group| self.admit(group as usize)).collect();
        }
        let mut firsts = vec![0_i16; all];
        self.engine.run(
            #[inline(always)]
            || {
                for row in self[PRESENT].small().chunks(all).rev() {
                    firsts.iter_mut().zip(row).for_each(|(first, &present)| *first = (*first + 1) & -present);
                }
            },
        );
        let seats: Vec<_> = groups.iter().map(|&group| firsts[group as usize] as Seat * all as Seat + group).collect();
        groups.iter().for_each(|&group| self.sizes[group as usize] += 1);
        let present = self[PRESENT].small_mut();
        seats.iter().for_each(|&seat| present[seat as usize] = 1);
        seats
    }

    pub fn dismiss(&mut self, seats: &[Seat]) {
        let (groups, sizes) = (self.per_group, &mut self.sizes[..]);
        seats.iter().for_each(|&seat| sizes[groups.place(seat)] -= 1);
        let present = self[PRESENT].small_mut();
        seats.iter().for_each(|&seat| present[seat as usize] = 0);
    }

    /// Seats the like of a member, with all that he has, in a group that has a vacant place.
    pub fn copy(&mut self, from: Seat, group: usize) -> Seat {
        let to = self.admit(group);
        for field in self.fields_of(Level::Member) {
            self.set(field, to, self.at(field, from));
        }
        to
    }

    /// Puts the like of a member in a new place of a group of the first trial, without making him present. It gives
    /// the seat, and what the fields of the place and its group were.
    pub fn stand_in(&mut self, from: Seat, group: usize) -> (Seat, Vec<(Field, i64)>) {
        let places = self.count(Level::Member) / self.count(Level::Group);
        self.reserve(places + 1);
        let seat = self.seat(0, group, places);
        let fields = [Level::Member, Level::Group].map(|level| self.fields_of(level));
        let before = fields.iter().flatten().map(|&field| (field, self.at(field, seat))).collect();
        for &field in fields[0].iter().filter(|&&field| field != PRESENT) {
            self.set(field, seat, self.at(field, from));
        }
        (seat, before)
    }

    /// Sets some fields to 0 in every vacant place.
    pub fn clear_vacant(&mut self, fields: &[Field]) {
        let engine = self.engine;
        for &field in fields {
            let [column, present] = self.columns_mut([field, PRESENT]);
            column.keep(engine, present.small());
        }
    }

    /// Gives each member whose `serial` is 0 the next number of his trial, group by group. `last` is the last given.
    pub fn number(&mut self, serial: Field, last: Field) {
        let (engine, trials) = (self.engine, self.trials());
        let (groups, members) = (self.count(Level::Group), self.count(Level::Member));
        let rows = (0..groups).step_by(trials).flat_map(|group| (group..members).step_by(groups));
        let [serials, lasts, present] = self.columns_mut([serial, last, PRESENT]);
        let present = present.small();
        let room = i64::from(i16::MAX) - (members / trials) as i64;
        let is_narrow = lasts.values().lie_in(engine, Bounds::new(0, room));
        match (serials, lasts) {
            (Cells::Short(serials), Cells::Short(lasts)) if is_narrow => engine.run(
                #[inline(always)]
                || {
                    for row in rows {
                        number_row(&mut serials[row..], lasts, &present[row..]);
                    }
                },
            ),
            (serials, lasts) => {
                rows.for_each(|row| number_row(&mut serials.widen()[row..], lasts.widen(), &present[row..]))
            }
        }
    }
}

#[inline(always)]
fn number_row<T: Copy + Eq + From<bool> + AddAssign>(serials: &mut [T], lasts: &mut [T], present: &[i16]) {
    for ((serial, last), &present) in serials.iter_mut().zip(lasts).zip(present) {
        let is_new = (present != 0) & (*serial == T::from(false));
        *last += T::from(is_new);
        *serial = if is_new { *last } else { *serial };
    }
}
