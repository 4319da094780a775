//! The men of one campaign, as the rows of its next roster.

use indexmap::IndexMap;

use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{Fate, ID, MENDING, TYPE};
use crate::games::campaign::lifelong_ids::{ID_COLUMN, LifelongIds};
use crate::games::campaign::roster::{COUNT_FIELDS, COUNTS};
use crate::games::campaign::world::World;
use crate::names::plain;
use crate::play::population::{GROUP, Level, Seat, Trace};
use crate::rules::roster::FATE;
use crate::rules::tree::{Roster, RosterMan};
use crate::sheet::SheetWriter;
use crate::words::spoken;

/// One man's row of the new roster: as he stands, or as he left.
pub(super) struct ManEntry {
    pub id: usize,
    pub stable: usize,
    pub fate: Fate,
    /// His skill, wounds, accolades, streak and bouts.
    pub counts: [i64; 5],
    /// All that play knows of him, by the keys of the roster's columns.
    pub cells: IndexMap<String, String>,
}

/// The listener that notes how each man stood when he left the campaign.
pub(super) struct LeaverLog<'a> {
    pub campaign: &'a Campaign,
    pub names: &'a [String],
    pub entries: Vec<ManEntry>,
}

impl Listener for LeaverLog<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        let Event::Leaving(men) = event else { return };
        let entry = |(&seat, &fate)| ManEntry { fate, ..ManEntry::of(self.campaign, self.names, world, seat) };
        self.entries.extend(men.seats.iter().zip(&men.fates).map(entry));
    }
}

impl LeaverLog<'_> {
    /// The entries of those who left, and then of those who are still there.
    pub fn finish(mut self, world: &World) -> Vec<ManEntry> {
        let present = world.population.present().seats().into_iter();
        self.entries.extend(present.map(|seat| ManEntry::of(self.campaign, self.names, world, seat)));
        self.entries
    }
}

impl ManEntry {
    pub fn of(campaign: &Campaign, names: &[String], world: &World, seat: Seat) -> Self {
        let at = |field| world.population.at(field, seat);
        let [id, stable, kind] = [ID, GROUP, TYPE].map(|field| at(field) as usize);
        let counts = COUNT_FIELDS.map(at);
        let who = [
            ("stable", campaign.trainers[stable].name.clone()),
            ("name", names[id - 1].clone()),
            ("type", spoken(&campaign.types[kind])),
        ];
        let career = COUNTS.into_iter().zip(counts.map(|count| count.max(0).to_string()));
        let counters = campaign.state.iter().filter(|key| key.is_of(Level::Member)).map(|key| {
            let is_idle = key.field == MENDING && at(MENDING) == 0;
            (key.column(), if is_idle { String::new() } else { key.spell(at(key.field), names).to_string() })
        });
        let lifelong = campaign.ids.are_written.then(|| (ID_COLUMN.to_owned(), campaign.ids.of(id as i64).to_string()));
        let cells = who
            .into_iter()
            .chain(career)
            .map(|(key, text)| (key.to_owned(), text))
            .chain(counters)
            .chain(lifelong)
            .collect();
        Self { id, stable, fate: Fate::Stays, counts, cells }
    }
}

/// The living by stable, and then all who have left. Every cell that play does not keep stays as it was.
pub(super) fn next_roster(roster: &Roster, ids: &LifelongIds, entries: &[ManEntry]) -> String {
    let mut sheet = SheetWriter::new(roster.separator);
    for (key, heading) in roster.columns.iter() {
        sheet.column(key, &heading.written);
    }
    let row = |entry: &ManEntry| {
        let old = roster.men.get(entry.id - 1);
        let mut cells = old.map(RosterMan::written).unwrap_or_default();
        for (key, text) in &entry.cells {
            // A name keeps its spelling, unless an effect has given him another stable or type.
            let is_a_name = matches!(key.as_str(), "stable" | "name" | "type");
            if !(is_a_name && cells.get(key).is_some_and(|typed| key == "name" || plain(typed) == plain(text))) {
                cells.insert(key.clone(), text.clone());
            }
        }
        match entry.fate {
            Fate::Stays => _ = cells.entry(FATE.to_owned()).or_default(),
            fate => _ = cells.insert(FATE.to_owned(), spoken(Fate::LABELS[fate as usize])),
        }
        cells
    };
    let (mut living, gone): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.fate == Fate::Stays);
    living.sort_by_key(|entry| (entry.stable, entry.id));
    let departed = (roster.men.len() as i64 + 1..).zip(&roster.departed).map(|(number, man)| {
        let mut cells = man.written();
        cells.extend(ids.are_written.then(|| (ID_COLUMN.to_owned(), ids.of(number).to_string())));
        cells
    });
    for cells in living.into_iter().map(row).chain(departed).chain(gone.into_iter().map(row)) {
        sheet.row(cells);
    }
    sheet.text()
}
