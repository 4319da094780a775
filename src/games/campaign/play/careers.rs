//! Men joining their stables and leaving them.

use super::state::{Arrival, Career, Play, StableState};
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::*;
use crate::games::campaign::step::Step;
use crate::games::campaign::world::{DiceStream, World};
use crate::words::spoken;

impl Play<'_> {
    /// Whether a type is open to a stable, which must know its limit on specialists.
    #[inline(always)]
    pub(super) fn allows(&self, stable: Seat, kind: usize) -> bool {
        let full =
            || i64::from(self.stables[self.world.stable(stable)].specialists) >= self.world.at(MAX_SPECIALISTS, stable);
        !(self.is_barred(stable, kind) || full() && self.campaign.specialists[kind])
    }

    #[inline]
    pub(super) fn is_barred(&self, stable: Seat, kind: usize) -> bool {
        self.arenas[self.world.campaign(stable)].barred[kind / 32 % 8] >> (kind % 32) & 1 != 0
    }

    #[inline]
    pub(super) fn has_room(&self, stable: Seat) -> bool {
        (self.world.men_of(stable).len() as i64) < self.world.at(BERTHS, stable)
    }

    /// Seats a new man in a stable that has room.
    #[inline(always)]
    pub(super) fn join(&mut self, stable: Seat, kind: usize, origin: Arrival) -> Seat {
        let (seat, arena) = (self.world.take_seat(stable), &mut self.arenas[self.world.campaign(stable)]);
        arena.last_id += 1;
        arena.origins[origin as usize] += 1;
        self.world.set(ID, seat, arena.last_id);
        self.world.set(TYPE, seat, kind as i64);
        self.careers[seat as usize] =
            Career { joined: self.world.game as u16, origin, kind: kind as u8, ..Career::default() };
        number_among_his_kind(self.campaign, &mut self.world, &mut self.stables, seat, kind, 1);
        let campaign = self.campaign;
        self.telling(|log, world| {
            let id = world.at(ID, seat);
            let name = match campaign.veterans.get(id as usize - 1) {
                Some(veteran) => veteran.name.clone(),
                None => format!("{} #{id}", spoken(&campaign.types[kind])),
            };
            log.names.insert(seat, name);
        });
        seat
    }

    /// Rolls the skill of new men, unless they have it, and starts their counters.
    pub(super) fn enrol(&mut self, men: &[Seat], skill: Option<&Step>) -> Result<()> {
        if let Some(skill) = skill {
            skill.run_each(&mut self.world, men, DiceStream::Enrolling)?;
        }
        self.telling(|log, world| {
            log.lanes.truncate(if skill.is_some() { men.len() } else { 0 });
            for (lane, &seat) in men.iter().enumerate() {
                let (name, stable) = (log.name(seat), log.stable(world, seat));
                log.tell(1, lane, format!("{name} joins {stable}, with skill {}.", world.at(SKILL, seat)));
            }
        });
        if let Some(start) = &self.campaign.book.man_start {
            start.run_each(&mut self.world, men, DiceStream::Enrolling)?;
            self.telling(|log, _| {
                log.lanes.iter_mut().filter(|told| told.rolls.is_empty()).for_each(|told| told.changes.clear())
            });
            self.telling(|log, _| log.tell_changes(2));
        }
        Ok(())
    }

    /// Ends some careers, and leaves their seats as they were before. One who is still alive at the campaign's end
    /// leaves as one who stays.
    pub(super) fn leave(&mut self, men: &[Seat], fates: &[Fate]) {
        if self.records.is_some() {
            men.iter().zip(fates).for_each(|(&seat, &fate)| self.record_career(seat, fate));
        }
        let Self { campaign, world, arenas, stables, careers, counts, .. } = self;
        let (ledger, counters) = (&campaign.ledger, campaign.schema.counters);
        for (&seat, &fate) in men.iter().zip(fates) {
            let (arena, career) = (world.campaign(seat), careers[seat as usize]);
            let (counts, kind) = (&mut counts[arena * counters..][..counters], usize::from(career.kind));
            arenas[arena].fates[fate as usize] += 1;
            counts[ledger.type_bouts + kind] += i64::from(career.bouts);
            counts[ledger.type_wins + kind] += i64::from(career.wins);
            let (in_bout, bouts) = (matches!(fate, Fate::Killed | Fate::PutToDeath), usize::from(career.bouts));
            let last = ledger.survival + 2 * (bouts.min(ledger.longest).max(1) - 1);
            counts[last] += i64::from(in_bout & (bouts <= ledger.longest));
            counts[last + 1] += i64::from(bouts > 0);
            if career.origin == Arrival::Roster {
                counts[ledger.alive + (world.at(ID, seat) as usize - 1)] = (!in_bout && fate != Fate::Perished).into();
            }
            stables[world.stable(seat)].left += 1;
            number_among_his_kind(campaign, world, stables, seat, kind, -1);
            world.free_seat(seat);
        }
        [SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS, MENDING].into_iter().for_each(|field| world.clear(field, men));
    }
}

#[inline(always)]
fn number_among_his_kind(
    campaign: &Campaign,
    world: &mut World,
    stables: &mut [StableState],
    seat: Seat,
    kind: usize,
    more: i32,
) {
    let stable = &mut stables[world.stable(seat)];
    stable.specialists += more * i32::from(campaign.specialists[kind]);
    if kind == usize::from(stable.prefers) {
        world.add(PREFERRED, seat, more.into());
    }
}
