//! What an evening did to each man: how he stood before and after it, and which of its rolls were his.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::entries::ManEntry;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{Fate, ID};
use crate::games::campaign::roster::COUNTS;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::population::{GROUP, LaneSet, Level, Seat, Step, Trace};
use crate::rules::tree::{Roster, RosterMan};
use crate::words::spoken;

/// One man in full.
pub(crate) struct Career {
    pub name: String,
    pub stable: String,
    pub kind: String,
    /// Empty once he has left.
    pub rank: String,
    pub fate: Fate,
    /// His skill, wounds, counters and traits, by the keys of the roster's columns.
    pub values: IndexMap<String, String>,
    /// The same before the evening, with his stable and type. None for a new man.
    pub before: Option<IndexMap<String, String>>,
    pub rolls: Vec<String>,
}

impl Career {
    /// Such as `put to death`.
    pub fn fate_in_words(&self) -> String {
        spoken(Fate::LABELS[self.fate as usize])
    }
}

/// The men of an evening, and the rolls that each stable made for itself, such as its bids.
pub(crate) struct Careers {
    pub men: Vec<Career>,
    pub stable_rolls: HashMap<String, Vec<String>>,
}

/// The listener that sorts an evening's rolls by whose they are. The arena's are nobody's.
pub(super) struct RollLog<'a> {
    campaign: &'a Campaign,
    /// By `id`.
    of_men: HashMap<usize, Vec<String>>,
    of_stables: HashMap<String, Vec<String>>,
}

/// The cells of a man's row that play reads, and 0 for each count that the row leaves out.
pub(super) fn values_of(man: &RosterMan) -> IndexMap<String, String> {
    let mut values: IndexMap<_, _> = COUNTS.into_iter().map(|key| (key.to_owned(), "0".to_owned())).collect();
    for (key, text) in man.written() {
        match man.cells.get(&key) {
            Some(cell) if COUNTS.contains(&key.as_str()) => values.insert(key, cell.value.to_string()),
            Some(cell) if cell.was_read() && !is_who(&key) => values.insert(key, text),
            _ => None,
        };
    }
    values
}

fn is_who(key: &str) -> bool {
    matches!(key, "stable" | "name" | "type")
}

impl Listener for RollLog<'_> {
    fn hear(&mut self, event: &Event, world: &World, traces: &[Trace]) {
        let steps = &self.campaign.steps;
        let of = |step: &Step, level| step.lanes_in(traces).map(|trace| (level, trace)).collect::<Vec<_>>();
        let is = |step: &Step, other: Option<&Step>| other.is_some_and(|other| std::ptr::eq(step, other));
        let of_a_man = [Some(&steps.recovery), steps.man_start.as_ref(), steps.after_games[0].as_ref()];
        let rolled = match *event {
            Event::Joined { .. } => {
                [of(&steps.starting_skill, Level::Member), of(&steps.recruit_skill, Level::Member)].concat()
            }
            Event::Changed(step) if of_a_man.into_iter().any(|other| is(step, other)) => of(step, Level::Member),
            Event::Changed(step) if is(step, steps.after_games[1].as_ref()) => of(step, Level::Group),
            Event::Perishing(step, _) => of(step, Level::Member),
            Event::Bids { .. } => of(&steps.bid, Level::Group),
            Event::Arriving { arrival, .. } => of(&steps.arrivals[arrival].step, Level::Group),
            Event::Judged(..) | Event::Settled(..) => traces.iter().map(|trace| (Level::Encounter, trace)).collect(),
            Event::Fired { effect, .. } => traces.iter().map(|trace| (effect.rollers(trace).0, trace)).collect(),
            _ => return,
        };
        // The steps of one moment roll the same dice.
        let mut noted: Vec<(Seat, String)> = Vec::new();
        for (level, trace) in rolled.into_iter().filter(|(level, _)| *level != Level::Trial) {
            let sides = if trace.seats[0] == trace.seats[1] { 1 } else { 2 };
            for (side, &seat) in trace.seats[..sides].iter().enumerate() {
                let mut rolls = if sides == 1 { trace.rolls(&[""; 0]) } else { trace.rolls_of(side) };
                rolls.retain(|roll| !noted.iter().any(|(whose, earlier)| *whose == seat && earlier == roll));
                noted.extend(rolls.iter().map(|roll| (seat, roll.clone())));
                let log = if level == Level::Group {
                    let stable = &self.campaign.trainers[world.population.at(GROUP, seat) as usize];
                    self.of_stables.entry(stable.name.clone()).or_default()
                } else {
                    self.of_men.entry(world.population.at(ID, seat) as usize).or_default()
                };
                log.extend(rolls);
            }
        }
    }
}

impl<'a> RollLog<'a> {
    pub fn new(campaign: &'a Campaign) -> Self {
        Self { campaign, of_men: HashMap::new(), of_stables: HashMap::new() }
    }

    pub fn finish(mut self, world: &mut World, roster: &Roster, entries: &[ManEntry]) -> Careers {
        let (campaign, present) = (self.campaign, world.population.present());
        let lanes = LaneSet::under(&present, world.occasion(DiceStream::Muster));
        // The evening has happened, even if a rule cannot say who fights at the next.
        let mut ranks = HashMap::new();
        if let Ok([_, answers]) = campaign.steps.muster.ask(&mut world.population, lanes) {
            for seat in present.seats() {
                let rank = &campaign.ranks[answers.at(seat as usize) as usize];
                ranks.insert(world.population.at(ID, seat) as usize, spoken(rank));
            }
        }
        let career = |entry: &ManEntry| {
            let mut before = roster.men.get(entry.id - 1).map(values_of);
            let mut values = before.clone().unwrap_or_default();
            values.extend(entry.cells.clone().into_iter().filter(|(key, _)| !is_who(key)));
            if let Some((before, man)) = before.as_mut().zip(campaign.veterans.get(entry.id - 1)) {
                before.insert("stable".to_owned(), campaign.trainers[man.stable].name.clone());
                before.insert("type".to_owned(), spoken(&campaign.types[man.kind]));
            }
            let [name, stable, kind] = ["name", "stable", "type"].map(|key| entry.cells[key].clone());
            let rank = ranks.remove(&entry.id).unwrap_or_default();
            let rolls = self.of_men.remove(&entry.id).unwrap_or_default();
            Career { name, stable, kind, rank, fate: entry.fate, values, before, rolls }
        };
        Careers { men: entries.iter().map(career).collect(), stable_rolls: self.of_stables }
    }
}
