//! The listener that makes rows: one for each campaign, each career and each bout.

use std::ops::Range;

use super::accounts::CountGrid;
use super::bound::Campaign;
use super::events::{Bouts, Event, Listener};
use super::fields::*;
use super::ledger::WIN;
use super::world::{ManOrigin, World};
use crate::id::Id;
use crate::play::population::{GROUP, Level, Seat, Trace};
use crate::play::rows::{RowColumn, RowLayout, Rows};
use crate::stats::schema::CounterId;

const TRIALS: usize = 0;
const CAREERS: usize = 1;
const BOUT_ROWS: usize = 2;
const SIDES: [&str; 2] = ["first", "second"];
/// How many cells are poured out together.
const POURED: usize = 1 << 18;

/// The listener that collects the rows of a block of campaigns.
pub(crate) struct RowWriter<'a> {
    campaign: &'a Campaign,
    first_trial: u64,
    /// For each table and each campaign, its rows end to end.
    tables: [Vec<Vec<i64>>; 3],
    /// Each campaign's scores, once it is over.
    scores: Vec<Vec<i64>>,
    /// How the man in each seat came to it, and after which games.
    arrivals: Vec<(ManOrigin, u64)>,
    /// The stable and the type of both men of each bout of the round, which an effect may change after it.
    entrants: Vec<[[i64; 2]; 2]>,
    /// If set, takes the rows as they mount up, so that they are never all held. Only for a block of one campaign.
    pub overflow: Option<&'a mut dyn FnMut(Vec<Rows>)>,
}

pub(crate) fn layouts(campaign: &Campaign) -> Vec<RowLayout> {
    let stables = || campaign.trainers.iter().map(|trainer| trainer.name.as_str());
    let endings = || ["none"].into_iter().chain(campaign.endings.iter().map(String::as_str));
    let numbers = |names: &[&str]| names.iter().copied().map(RowColumn::number).collect::<Vec<_>>();

    let mut trials = vec![RowColumn::number("trial"), RowColumn::named("winner", ["tie"].into_iter().chain(stables()))];
    trials.extend(campaign.ledger.totals().map(|(family, _)| RowColumn::number(family.name)));
    let keys = ["score"].into_iter().chain(campaign.steps.stable_metrics.iter().map(|own| own.key.as_str()));
    trials.extend(keys.flat_map(|key| stables().map(move |stable| RowColumn::number(format!("{key}.{stable}")))));
    trials.extend(campaign.veterans.iter().map(|man| RowColumn::number(format!("alive.{}", man.name))));

    let mut careers = numbers(&["trial", "id"]);
    careers.extend([
        RowColumn::named("name", campaign.veterans.iter().map(|man| &man.name)),
        RowColumn::named("stable", stables()),
        RowColumn::named("type", &campaign.types),
        RowColumn::named("origin", ManOrigin::LABELS),
        RowColumn::named("fate", Fate::LABELS),
    ]);
    careers.extend(numbers(&["first_game", "last_game", "bouts", "wins", "skill", "accolades"]));

    let mut bouts = numbers(&["trial", "game", "round"]);
    bouts.extend([RowColumn::named("winner", ["none"].into_iter().chain(SIDES)), RowColumn::number("attacks")]);
    for side in SIDES {
        let name = |key: &str| format!("{key}.{side}");
        bouts.extend([
            RowColumn::number(name("id")),
            RowColumn::named(name("stable"), stables()),
            RowColumn::named(name("type"), &campaign.types),
            RowColumn::named(name("ending"), endings()),
            RowColumn::number(name("wounds")),
            RowColumn::number(name("appealed")),
            RowColumn::named(name("fate"), Fate::LABELS),
        ]);
    }
    [("trials", trials), ("careers", careers), ("bouts", bouts)]
        .map(|(table, columns)| RowLayout { table, columns })
        .into()
}

/// The most cells in the rows of one campaign: every seat fights in each round, and has a new man at each games.
pub(crate) fn most_cells(campaign: &Campaign, seats: u64) -> u64 {
    let layouts = layouts(campaign);
    let [trial, career, bout] = [TRIALS, CAREERS, BOUT_ROWS].map(|table| layouts[table].columns.len() as u64);
    trial + campaign.steps.games * (seats * career + campaign.steps.rounds * (seats / 2) * bout)
}

impl Listener for RowWriter<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        match *event {
            Event::Settled(bouts, ref wave) => {
                for lane in wave.clone() {
                    self.add_bout(world, bouts, lane);
                }
            }
            Event::Joined { men, origin } => {
                self.arrivals.resize(world.population.count(Level::Member), (origin, world.game));
                for &man in men.iter() {
                    self.arrivals[man as usize] = (origin, world.game);
                }
            }
            Event::Moved(from, to) => {
                self.arrivals.resize(world.population.count(Level::Member), self.arrivals[from as usize]);
                self.arrivals[to as usize] = self.arrivals[from as usize];
            }
            Event::Paired(bouts) => {
                let who = |seat| [GROUP, TYPE].map(|field| world.population.at(field, seat));
                self.entrants = (0..bouts.count()).map(|lane| bouts.pair(lane).map(who)).collect();
            }
            Event::Leaving(men) => {
                for (&man, &fate) in men.seats.iter().zip(&men.fates) {
                    self.add_career(world, man, fate);
                }
            }
            Event::Scored { over, .. } => {
                for campaign in over.seats().into_iter().map(|seat| seat as usize) {
                    let stables = world.population.groups_of(campaign);
                    self.scores[campaign] = stables.map(|stable| world.population.at(SCORE, stable)).collect();
                }
            }
            Event::RoundBegins if self.overflow.is_some() && self.cells() >= POURED => {
                let rows = self.take();
                if let Some(overflow) = &mut self.overflow {
                    overflow(rows);
                }
            }
            _ => {}
        }
    }
}

impl<'a> RowWriter<'a> {
    pub fn new(campaign: &'a Campaign, trials: &Range<u64>) -> Self {
        let each = || vec![Vec::new(); (trials.end - trials.start) as usize];
        Self {
            campaign,
            first_trial: trials.start,
            tables: [each(), each(), each()],
            scores: each(),
            arrivals: Vec::new(),
            entrants: Vec::new(),
            overflow: None,
        }
    }

    fn cells(&self) -> usize {
        self.tables.iter().flatten().map(Vec::len).sum()
    }

    /// The rows so far, as columns.
    fn take(&mut self) -> Vec<Rows> {
        let columns = |(layout, campaigns): (RowLayout, &mut Vec<Vec<i64>>)| {
            let width = layout.columns.len();
            let height = campaigns.iter().map(Vec::len).sum::<usize>() / width;
            let mut columns: Rows = (0..width).map(|_| Vec::with_capacity(height)).collect();
            // Campaign by campaign, since one campaign's rows fit in the cache.
            for rows in campaigns.iter_mut().map(std::mem::take) {
                for (place, column) in columns.iter_mut().enumerate() {
                    column.extend(rows.chunks_exact(width).map(|row| row[place]));
                }
            }
            columns
        };
        layouts(self.campaign).into_iter().zip(&mut self.tables).map(columns).collect()
    }

    /// Adds each campaign's own row, and gives all that are left.
    pub fn finish(mut self, counts: &CountGrid<i64>) -> Vec<Rows> {
        let Campaign { ledger, steps, veterans, trainers, .. } = self.campaign;
        for (campaign, scores) in std::mem::take(&mut self.scores).into_iter().enumerate() {
            let count = |counter: CounterId| counts.row(counter.index())[campaign];
            let sole_winner = ledger.wins.onwards().take(trainers.len()).position(|wins| count(wins) == WIN);
            let winner = sole_winner.map_or(0, |stable| stable as i64 + 1);
            let totals = ledger.totals().map(|(_, counter)| count(counter));
            let own = ledger.of_stables.onwards().take(steps.stable_metrics.len() * trainers.len());
            let alive = ledger.alive.onwards().take(veterans.len());
            let cells = [winner].into_iter().chain(totals).chain(scores).chain(own.chain(alive).map(count));
            self.add(TRIALS, campaign, cells);
        }
        self.take()
    }

    /// Adds a row, which begins with its trial.
    fn add(&mut self, table: usize, campaign: usize, cells: impl IntoIterator<Item = i64>) {
        self.tables[table][campaign].push((self.first_trial + campaign as u64 + 1) as i64);
        self.tables[table][campaign].extend(cells);
    }

    fn add_career(&mut self, world: &World, seat: Seat, fate: Fate) {
        let [id, stable, kind, skill, accolades] =
            [ID, GROUP, TYPE, SKILL, ACCOLADES].map(|field| world.population.at(field, seat));
        let [bouts, wins] = [ENTERED, WINS].map(|field| world.population.at(field, seat));
        let (origin, joined) = self.arrivals[seat as usize];
        let name = if origin == ManOrigin::Roster { id - 1 } else { -1 };
        let who = [id, name, stable, kind, origin as i64, fate as i64];
        let games = [joined as i64 + 1, world.game as i64];
        let record = [bouts, wins, skill, accolades];
        self.add(CAREERS, world.campaign(seat), who.into_iter().chain(games).chain(record));
    }

    fn add_bout(&mut self, world: &World, bouts: &Bouts, lane: usize) {
        let population = &world.population;
        let pair = bouts.pair(lane);
        let sides = [0, 1].map(|side| {
            let ([id, wounds], [stable, kind]) =
                ([ID, WOUNDS].map(|field| population.at(field, pair[side])), self.entrants[lane][side]);
            let [ending, appeal, fate] = [ENDING, APPEAL, FATE].map(|field| population.side(field, side).at(lane));
            [id, stable, kind, ending, wounds, (appeal != 0).into(), fate]
        });
        let winner = match [0, 1].map(|side| population.side(ENDING, side).at(lane) != 0) {
            [false, true] => 1,
            [true, false] => 2,
            _ => 0,
        };
        let attacks = if self.campaign.steps.script.is_some() { population[ATTACKS].at(lane) } else { 0 };
        let bout = [world.game as i64, world.round as i64, winner, attacks];
        self.add(BOUT_ROWS, world.campaign(pair[0]), bout.into_iter().chain(sides.into_iter().flatten()));
    }
}
