//! What play keeps beside the fields that the rules read.

use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{Fate, Seat};
use crate::games::campaign::log::Log;
use crate::games::campaign::world::World;
use crate::stats::schema::CounterId;

/// A block of campaigns in the course of play.
pub(in crate::games::campaign) struct Play<'a> {
    pub(super) campaign: &'a Campaign,
    pub world: World,
    pub(super) first_trial: u64,
    /// The campaigns that are not yet over.
    pub(super) going: Vec<usize>,
    pub(super) arenas: Vec<ArenaState>,
    pub(super) stables: Vec<StableState>,
    /// By seat.
    pub(super) careers: Vec<Career>,
    /// Each campaign's counters, one campaign after another.
    pub(super) counts: Vec<i64>,
    pub(super) records: Option<Records>,
}

/// What no rule reads of a campaign.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ArenaState {
    /// A bit for each type.
    pub barred: [u32; 8],
    pub last_id: i64,
    /// How many men have joined from each [`Arrival`], and left by each [`Fate`].
    pub origins: [i64; Arrival::LABELS.len()],
    pub fates: [i64; Fate::ALL.len()],
}

/// What no rule reads of a stable.
#[derive(Debug, Clone, Default)]
pub(super) struct StableState {
    pub prefers: u8,
    pub specialists: i32,
    /// How many men left it at these games.
    pub left: u32,
}

/// What no rule reads of a man.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Career {
    /// His bouts and wins in this campaign.
    pub bouts: u16,
    pub wins: u16,
    /// The games after which he joined, and the last at which he fought.
    pub joined: u16,
    pub fought: u16,
    pub origin: Arrival,
    pub kind: u8,
}

/// How a man came to his stable.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Arrival {
    #[default]
    Founding,
    Roster,
    Bought,
    Recruited,
}

impl Arrival {
    pub const LABELS: [&str; 4] = ["founding", "roster", "bought", "recruited"];
}

/// For each table and each campaign, its rows end to end.
pub(super) struct Records(pub [Vec<Vec<i64>>; 3]);

impl Play<'_> {
    #[inline]
    pub(super) fn counts(&mut self, campaign: usize) -> &mut [i64] {
        let counters = self.campaign.schema.counters;
        &mut self.counts[campaign * counters..][..counters]
    }

    #[inline]
    pub(super) fn count(&mut self, seat: Seat, counter: CounterId, more: i64) {
        self.counts(self.world.campaign(seat))[counter] += more;
    }

    /// Does something only if the campaign is being told.
    #[inline]
    pub(super) fn telling(&mut self, tell: impl FnOnce(&mut Log, &World)) {
        if self.world.log.is_some() {
            self.tell_now(tell);
        }
    }

    #[cold]
    fn tell_now(&mut self, tell: impl FnOnce(&mut Log, &World)) {
        let mut log = self.world.log.take().unwrap_or_default();
        tell(&mut log, &self.world);
        self.world.log = Some(log);
    }

    pub(super) fn stables_of(&self, campaigns: &[usize]) -> Vec<Seat> {
        let mut stables = Vec::with_capacity(campaigns.len() * self.world.stables);
        campaigns.iter().for_each(|&campaign| stables.extend(self.world.stables_of(campaign)));
        stables
    }

    pub(super) fn arenas_going(&self) -> Vec<Seat> {
        self.going.iter().map(|&campaign| self.world.seat(campaign, 0)).collect()
    }
}
