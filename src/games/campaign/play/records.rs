//! Rows: one for each campaign, each career and each bout.

use std::ops::Range;

use super::pairing::Bouts;
use super::state::{Arrival, Play, Records};
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::*;
use crate::games::campaign::ledger::WIN;
use crate::id::Id;
use crate::play::rows::{RowColumn, RowLayout, Rows};
use crate::stats::tally::Tally;

const TRIALS: usize = 0;
const CAREERS: usize = 1;
const BOUT_ROWS: usize = 2;
const SIDES: [&str; 2] = ["first", "second"];
/// How many cells are poured out together.
const POURED: usize = 1 << 18;

impl Records {
    pub fn new(campaigns: usize) -> Self {
        Self([(); 3].map(|()| vec![Vec::new(); campaigns]))
    }

    fn cells(&self) -> usize {
        self.0.iter().flatten().map(Vec::len).sum()
    }

    pub fn rows(self, campaign: &Campaign) -> Vec<Rows> {
        let columns = |(layout, campaigns): (RowLayout, Vec<Vec<i64>>)| {
            let (width, all) = (layout.columns.len(), campaigns.concat());
            drop(campaigns);
            (0..width).map(|column| all.iter().skip(column).step_by(width).copied().collect()).collect()
        };
        layouts(campaign).into_iter().zip(self.0).map(columns).collect()
    }
}

pub(in crate::games::campaign) fn layouts(campaign: &Campaign) -> Vec<RowLayout> {
    let stables = || campaign.trainers.iter().map(|trainer| trainer.name.as_str());
    let endings = || ["none"].into_iter().chain(campaign.endings.iter().map(String::as_str));
    let numbers = |names: &[&str]| names.iter().copied().map(RowColumn::number).collect::<Vec<_>>();

    let mut trials = vec![RowColumn::number("trial"), RowColumn::named("winner", ["tie"].into_iter().chain(stables()))];
    trials.extend(campaign.ledger.totals().map(|(family, _)| RowColumn::number(family.name)));
    let keys = ["score"].into_iter().chain(campaign.book.stable_metrics.iter().map(|own| own.key.as_str()));
    trials.extend(keys.flat_map(|key| stables().map(move |stable| RowColumn::number(format!("{key}.{stable}")))));
    trials.extend(campaign.veterans.iter().map(|man| RowColumn::number(format!("alive.{}", man.name))));

    let mut careers = numbers(&["trial", "id"]);
    careers.extend([
        RowColumn::named("name", campaign.veterans.iter().map(|man| &man.name)),
        RowColumn::named("stable", stables()),
        RowColumn::named("type", &campaign.types),
        RowColumn::named("origin", Arrival::LABELS),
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
        ]);
        bouts.extend([
            RowColumn::named(name("ending"), endings()),
            RowColumn::number(name("wounds")),
            RowColumn::number(name("appealed")),
        ]);
        bouts.push(RowColumn::named(name("fate"), Fate::LABELS));
    }
    [("trials", trials), ("careers", careers), ("bouts", bouts)]
        .map(|(table, columns)| RowLayout { table, columns })
        .into()
}

/// The most cells in the rows of one campaign: every seat fights in each round, and has a new man at each games.
pub(in crate::games::campaign) fn most_cells(campaign: &Campaign, seats: u64) -> u64 {
    let layouts = layouts(campaign);
    let [trial, career, bout] = [TRIALS, CAREERS, BOUT_ROWS].map(|table| layouts[table].columns.len() as u64);
    trial + campaign.book.games * (seats * career + campaign.book.rounds * (seats / 2) * bout)
}

impl Play<'_> {
    /// Plays a block of one campaign, and hands its rows over as they mount up.
    pub fn pour(mut self, tally: &mut Tally, take: &mut dyn FnMut(Vec<Rows>)) -> Result<()> {
        self.through_with(&mut |play| {
            if let Some(records) = play.records.as_mut().filter(|records| records.cells() >= POURED) {
                take(std::mem::replace(records, Records::new(1)).rows(play.campaign));
            }
        })?;
        take(self.add_to_tally(tally));
        Ok(())
    }

    /// Adds a row, which begins with its trial.
    fn record(&mut self, table: usize, campaign: usize, cells: impl IntoIterator<Item = i64>) {
        if let Some(Records(tables)) = &mut self.records {
            tables[table][campaign].push((self.first_trial + campaign as u64 + 1) as i64);
            tables[table][campaign].extend(cells);
        }
    }

    pub(super) fn record_trial(&mut self, campaign: usize) {
        if self.records.is_none() {
            return;
        }
        let (Campaign { ledger, book, veterans, .. }, stables) = (self.campaign, self.world.stables);
        let scores: Vec<i64> = self.world.stables_of(campaign).map(|stable| self.world.at(SCORE, stable)).collect();
        let counts = self.counts(campaign);
        let winner = counts[ledger.wins.index()..][..stables]
            .iter()
            .position(|&share| share == WIN)
            .map_or(0, |stable| stable as i64 + 1);
        let (own, alive) = (
            &counts[ledger.of_stables.index()..][..book.stable_metrics.len() * stables],
            &counts[ledger.alive.index()..][..veterans.len()],
        );
        let cells = [&[winner][..], &ledger.totals().map(|(_, counter)| counts[counter]), &scores, own, alive].concat();
        self.record(TRIALS, campaign, cells);
    }

    pub(super) fn record_career(&mut self, seat: Seat, fate: Fate) {
        let ([id, stable, kind, skill, accolades], career) =
            ([ID, WHICH, TYPE, SKILL, ACCOLADES].map(|field| self.world.at(field, seat)), self.careers[seat as usize]);
        let name = if career.origin == Arrival::Roster { id - 1 } else { -1 };
        let who = [id, name, stable, kind, career.origin as i64, fate as i64];
        let course = [
            i64::from(career.joined) + 1,
            self.world.game as i64,
            career.bouts.into(),
            career.wins.into(),
            skill,
            accolades,
        ];
        self.record(CAREERS, self.world.campaign(seat), who.into_iter().chain(course));
    }

    pub(super) fn record_bouts(&mut self, bouts: &Bouts, lanes: Range<usize>) {
        if self.records.is_none() {
            return;
        }
        for lane in lanes {
            let world = &self.world;
            let sides = [0, 1].map(|side| {
                let [id, stable, kind, wounds] =
                    [ID, WHICH, TYPE, WOUNDS].map(|field| world.at(field, bouts.seats[side][lane]));
                let [ending, appeal, fate] = [ENDING, APPEAL, FATE].map(|field| world.lanes(field, side).at(lane));
                [id, stable, kind, ending, wounds, (appeal != 0).into(), fate]
            });
            let winner = match [0, 1].map(|side| world.lanes(ENDING, side).at(lane) != 0) {
                [false, true] => 1,
                [true, false] => 2,
                _ => 0,
            };
            let bout = [
                world.game as i64,
                world.round as i64,
                winner,
                if self.campaign.book.bout.teller.is_some() { world.lanes(ATTACKS, 0).at(lane) } else { 0 },
            ];
            self.record(
                BOUT_ROWS,
                world.campaign(bouts.seats[0][lane]),
                bout.into_iter().chain(sides.into_iter().flatten()),
            );
        }
    }
}
