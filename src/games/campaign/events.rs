//! What happens in a block of campaigns, as those who count, list or tell it hear of it.

use std::ops::Range;

use super::fields::Fate;
use super::world::{ManOrigin, World};
use crate::dice::Key;
use crate::play::population::{
    Cells, EffectSteps, Field, FieldChange, LaneDice, LaneSet, Mask, NewValue, Seat, Step, Trace,
};

/// A moment of play that is reported to each [`Listener`], once for all the campaigns of a block that it concerns.
pub(crate) enum Event<'a> {
    /// Nothing has been rolled yet.
    FoundingBegins,
    /// Stables have rolled their berths (how many men each can hold), and started their counters.
    StablesStarted,
    /// One campaign knows which types are barred.
    ExclusionsSettled(&'a Exclusions),
    /// New men have joined their stables, and have their skill.
    Joined {
        men: &'a [Seat],
        origin: ManOrigin,
    },
    /// A step has set some counters or wounds.
    Changed(&'a Step),
    /// An effect has been played: for whom it fired, and what it changed, if a story is told.
    Fired {
        effect: &'a EffectSteps,
        subjects: &'a [Seat],
        changes: &'a [FieldChange],
    },
    /// An effect is about to set a field of some men or stables that the accounts follow.
    Setting(Field, &'a [NewValue]),
    /// A man has changed stable, from one seat to another.
    Moved(Seat, Seat),
    /// An effect has a man leave, by the name with this index.
    Dismissed(Seat, usize),
    GamesBegin,
    RoundBegins,
    /// The round's bouts are about to be fought.
    Paired(&'a Bouts),
    /// The round's bouts have been fought.
    Fought(&'a Bouts),
    /// The bouts in this range are about to be settled: the crowd's verdicts and the rewards applied.
    Settling(Range<usize>),
    /// The crowd has spoken on the bouts in this range, and effects are to follow.
    Judged(&'a Bouts, Range<usize>),
    /// The bouts in this range have been settled.
    Settled(&'a Bouts, Range<usize>),
    /// The rule `perishes` has been checked between games: its step, and the men who die by it.
    Perishing(&'a Step, &'a Mask),
    /// Some men are leaving. Their fields can still be read.
    Leaving(&'a Departures),
    /// One bid of each stable that is still bidding, and the type that each bid for.
    Bids {
        bidding: &'a Mask,
        bought: &'a Mask,
        kinds: &'a [i16],
    },
    /// For each campaign, a bit for each stable that leads after these games. One that has no scores has none.
    Leading(&'a [u8]),
    /// These stables gain a man by the `[campaign.arrivals.NAME]` rule with this index.
    Arriving {
        arrival: usize,
        stables: &'a Mask,
    },
    /// The rule `over` has been checked: its step, and the campaigns that it ends.
    Ending(&'a Step, &'a Mask),
    /// Some campaigns are over, and their stables have their scores and places, and these values of the user's metrics.
    Scored {
        over: &'a Mask,
        metrics: &'a [Cells],
    },
}

/// What counts, lists or tells the events of a campaign, as play reports them.
pub(crate) trait Listener {
    /// `traces` are of the steps since the last event, if the population keeps a journal.
    fn hear(&mut self, event: &Event, world: &World, traces: &[Trace]);
}

/// A round's bouts in all campaigns of a block, as parallel lists: each side's seat, and the key to the bout's dice.
#[derive(Debug, Default)]
pub(crate) struct Bouts {
    pub seats: [Vec<Seat>; 2],
    pub keys: Vec<Key>,
}

/// Men whose careers end, as parallel lists of seat and fate. Survivors at the end have `Fate::Stays`.
#[derive(Debug, Default)]
pub(crate) struct Departures {
    pub seats: Vec<Seat>,
    pub fates: Vec<Fate>,
}

/// The gladiator types that one campaign's trainers asked to bar at its founding, and what came of that.
pub(crate) struct Exclusions {
    pub campaign: usize,
    /// For each trainer: the type that he named, if any, and whether it is barred.
    pub named: Vec<Option<(usize, bool)>>,
    /// The stables that were blackballed: so many named their preferred type that they must prefer another.
    pub blackballed: Vec<Seat>,
}

impl Bouts {
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn lanes(&self) -> LaneSet<'_> {
        LaneSet::encounters([&self.seats[0], &self.seats[1]], LaneDice::Given(&self.keys))
    }

    pub fn pair(&self, bout: usize) -> [Seat; 2] {
        [self.seats[0][bout], self.seats[1][bout]]
    }

    pub fn clear(&mut self) {
        self.seats.iter_mut().for_each(Vec::clear);
        self.keys.clear();
    }

    #[inline]
    pub fn push(&mut self, pair: [Seat; 2], key: Key) {
        self.seats[0].push(pair[0]);
        self.seats[1].push(pair[1]);
        self.keys.push(key);
    }
}
