//! `campaign`: stables of gladiators through a run of games.
//!
//! The [`book`] binds the rules as [`step`]s over [`fields`]. [`play`] knows the order of play, and takes a [`world`]
//! of some hundreds of campaigns through it together, so that every step fills columns.

mod book;
pub(crate) mod card;
mod cells;
mod company;
mod fields;
mod ledger;
mod log;
mod play;
mod roster;
mod step;
#[cfg(test)]
mod tests;
mod trainer;
mod world;

use std::sync::Arc;

use book::Book;
use company::Company;
use fields::{BERTHS, Field, Level};
use indexmap::IndexSet;
use ledger::Ledger;
use play::Play;
use roster::Veteran;
pub(crate) use step::BOUT_DEPTH;
use trainer::Trainer;

use super::bind::{Binder, Sort};
use super::doubt::Doubt;
use super::game::{Batch, Game, Story};
use super::planned::taken_names;
use super::rows::{Layout, Rows};
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::eval::exact::Budget;
use crate::rules::roster::MAX_BERTHS;
use crate::rules::tree::Table;
use crate::stats::sheet::{Sheet, Solved};
use crate::stats::tally::Tally;

/// A block has about this many seats, so that its fields stay in the second cache.
const SEATS: u64 = 8192;

struct Campaign {
    book: Book,
    trainers: Vec<Trainer>,
    veterans: Vec<Veteran>,
    types: Vec<String>,
    specialists: Vec<bool>,
    endings: Vec<String>,
    /// The level of each field.
    levels: Vec<Level>,
    /// The counters that keep names, and each name by its number.
    named: (Vec<Field>, Arc<[String]>),
    ledger: Ledger,
    sheet: Sheet,
    block: u64,
    doubts: Vec<Doubt>,
    warnings: Vec<Problem>,
}

pub(super) fn build(rules: &Table) -> Result<Box<dyn Game>> {
    Ok(Box::new(Campaign::new(rules, false)?))
}

impl Campaign {
    fn new(rules: &Table, card: bool) -> Result<Self> {
        let own_tables = roster::own_tables(rules);
        let binder = &mut Binder::new(rules);
        let (mut company, mut classes) = (Company::new(binder, &own_tables)?, IndexSet::new());
        let trainers = trainer::trainers(binder, &company, &mut classes);
        let veterans = roster::veterans(binder, &company);
        let book = Book::bind(binder, &mut company, &veterans, classes, card);
        let warnings = binder.finish()?;

        let mut sheet = Sheet::default();
        let ledger = Ledger::new(&mut sheet, &company, &book, veterans.len());
        ledger.add_metrics(&mut sheet, &company, &veterans);
        let own = ledger.add_own_metrics(&mut sheet, &company, &book);
        let endings: Vec<_> = (ledger.endings + 1..).take(company.endings.len()).collect();
        let doubts =
            company.duel.iter().flat_map(|(terms, _)| terms.doubts(ledger.capped, Some(ledger.bouts), &endings));
        let named = company.kept.values().filter(|kept| matches!(kept.sort, Sort::Name(_))).map(|kept| kept.field);
        let campaign = Self {
            block: block(&book, trainers.len()),
            doubts: doubts.collect(),
            named: (named.collect(), binder.names.spellings()),
            types: company.types.iter().map(|kind| kind.0.to_owned()).collect(),
            specialists: company.classes.iter().map(|class| class == book::SPECIALIST).collect(),
            endings: company.endings,
            levels: company.levels,
            book,
            trainers,
            veterans,
            ledger,
            sheet,
            warnings,
        };
        taken_names(&campaign.sheet, &own, &campaign.layouts()[0].columns[1..]).or(campaign)
    }
}

fn most_berths(book: &Book) -> u64 {
    let start = &book.stable_start;
    let berths = start.writes.iter().zip(start.evaluator.bounds()).find(|(write, _)| write.field == BERTHS);
    berths.map_or(1, |(_, bounds)| bounds.most.clamp(1, MAX_BERTHS as i64) as u64)
}

fn block(book: &Book, stables: usize) -> u64 {
    let seats = stables as u64 * most_berths(book).next_power_of_two();
    (SEATS / seats).next_power_of_two().clamp(32, 256)
}

impl Game for Campaign {
    fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    fn layouts(&self) -> Vec<Layout> {
        play::layouts(self)
    }

    fn block(&self) -> u64 {
        self.block
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let mut play = Play::new(self, batch);
        play.through()?;
        Ok(play.hand_in(tally))
    }

    fn cells(&self) -> u64 {
        play::most_cells(self, self.trainers.len() as u64 * most_berths(&self.book))
    }

    fn pour(&self, batch: &Batch, tally: &mut Tally, take: &mut dyn FnMut(Vec<Rows>)) -> Result<()> {
        Play::new(self, batch).pour(tally, take)
    }

    fn solve(&self, _: Budget) -> Result<Solved> {
        let problem = Problem::new("a campaign has too many states to be solved exactly");
        Err(problem.help("leave out `--exact` to sample it, and sharpen a figure with `--precision`").into())
    }

    fn narrate(&self, seed: u64, trial: u64, story: Story) -> Story {
        Play::new(self, &Batch { seed, trials: trial..trial + 1, engine: Engine::Scalar, rows: false }).tell(story)
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn possible_doubts(&self) -> &[Doubt] {
        &self.doubts
    }
}
