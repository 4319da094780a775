//! A campaign's metrics, and the counters that they are made of.

use super::book::ranges::Ranges;
use super::book::{Book, Own};
use super::company::Company;
use super::roster::Veteran;
use crate::error::Place;
use crate::eval::Bounds;
use crate::games::bind::{MOST_METRIC, RANKS};
use crate::games::planned::confine;
use crate::stats::sheet::{Counter, Figure, Metric, Sheet};

/// A win in fixed point, which any two to six stables can split.
pub(super) const WIN: i64 = 60;
/// Survival is followed through no more bouts than this.
const LONGEST_CAREER: u64 = 500;

/// Where there are several of a kind, the counter is the first of a run.
#[derive(Debug)]
pub(super) struct Ledger {
    pub wins: Counter,
    pub games: Counter,
    pub bouts: Counter,
    pub deaths: Counter,
    pub accolades: Counter,
    pub rudii: Counter,
    pub recruits: Counter,
    pub berths: Counter,
    pub blackballed: Counter,
    pub entered: Counter,
    pub fell: Counter,
    pub died_in_bouts: Counter,
    /// Under a house rule a winner may die too, and he is not among these.
    pub fell_and_died: Counter,
    pub capped: Counter,
    /// For each value of `ENDING`. The first counts those who did not fall.
    pub endings: Counter,
    /// Those of all ranks, then those of each.
    pub appeals: Counter,
    pub spared: Counter,
    pub bids: Counter,
    pub bought: Counter,
    pub type_bouts: Counter,
    pub type_wins: Counter,
    /// For each bout of a career, its deaths and then those at risk.
    pub survival: Counter,
    pub longest: usize,
    pub alive: Counter,
    pub of_appeals: Counter,
    /// For each metric, every stable's.
    pub of_stables: Counter,
}

impl Ledger {
    pub fn new(sheet: &mut Sheet, company: &Company, book: &Book, veterans: usize) -> Self {
        let mut run = |count: usize| {
            sheet.counters += count;
            sheet.counters - count
        };
        let (stables, types) = (company.stables.len(), company.types.len());
        let longest = (book.games * book.rounds).min(LONGEST_CAREER) as usize;
        Self {
            wins: run(stables),
            games: run(1),
            bouts: run(1),
            deaths: run(1),
            accolades: run(1),
            rudii: run(1),
            recruits: run(1),
            berths: run(1),
            blackballed: run(1),
            entered: run(1),
            fell: run(1),
            died_in_bouts: run(1),
            fell_and_died: run(1),
            capped: run(1),
            endings: run(1 + company.endings.len()),
            appeals: run(1 + RANKS.len()),
            spared: run(1 + RANKS.len()),
            bids: run(1),
            bought: run(1),
            type_bouts: run(types),
            type_wins: run(types),
            survival: run(2 * longest),
            longest,
            alive: run(veterans),
            of_appeals: run(book.appeal_metrics.len()),
            of_stables: run(book.stable_metrics.len() * stables),
        }
    }

    /// The means per campaign, which are also columns of its row.
    pub fn totals(&self) -> [(&'static str, Counter); 6] {
        let Self { games, bouts, deaths, accolades, rudii, recruits, .. } = *self;
        [
            ("games", games),
            ("bouts", bouts),
            ("deaths", deaths),
            ("accolades", accolades),
            ("rudii", rudii),
            ("recruits", recruits),
        ]
    }

    pub fn add_metrics(&self, sheet: &mut Sheet, company: &Company, veterans: &[Veteran]) {
        let stables = company.stables.len() as i64;
        for (sum, (name, _)) in (self.wins..).zip(&company.stables) {
            sheet.add(format!("win_rate.{name}"), Figure::Mean { sum, scale: WIN }).share().headline();
        }
        for (name, sum) in self.totals() {
            sheet.add(name, Figure::Mean { sum, scale: 1 }).within(0, i64::MAX);
        }
        sheet.add("berths", Figure::Mean { sum: self.berths, scale: stables }).within(0, i64::MAX);
        sheet.add("blackball_rate", Figure::Mean { sum: self.blackballed, scale: stables }).share();
        rate(sheet, "death_rate", self.died_in_bouts, self.entered);
        rate(sheet, "loser_death_rate", self.fell_and_died, self.fell).headline();
        for (of, name) in (self.endings + 1..).zip(&company.endings) {
            rate(sheet, format!("ending.{name}"), of, self.bouts);
        }
        rate(sheet, "mercy_rate", self.spared, self.appeals);
        for (at, rank) in (1..).zip(RANKS) {
            rate(sheet, format!("mercy_rate.{rank}"), self.spared + at, self.appeals + at);
        }
        rate(sheet, "auction_success_rate", self.bought, self.bids);
        for (at, (name, _)) in company.types.iter().enumerate() {
            rate(sheet, format!("type_win_rate.{name}"), self.type_wins + at, self.type_bouts + at);
        }
        for steps in 1..=self.longest {
            sheet.add(format!("survival.{steps}"), Figure::Survival { first: self.survival, steps });
        }
        for (counter, man) in (self.alive..).zip(veterans) {
            sheet.add(format!("alive.{}", man.name), Figure::Share(counter));
        }
    }

    /// Adds the user's metrics, and says which they are.
    pub fn add_own_metrics(&self, sheet: &mut Sheet, company: &Company, book: &Book) -> Vec<(usize, Place)> {
        let mut all = Vec::new();
        if book.appeal_metrics.is_empty() && book.stable_metrics.is_empty() {
            return all;
        }
        let ranges = Ranges::new(company, book);
        let mut bounds = ranges.written(&book.settling[0]);
        bounds.extend(ranges.written(&book.reckoning));
        let mut add = |own: &Own, name: String, figure: Figure| {
            all.push((sheet.metrics.len(), own.place.clone()));
            let bounds = bounds.get(&own.field).copied().unwrap_or(Bounds::around_zero(MOST_METRIC));
            confine(sheet.add(name, figure).own(), bounds);
        };
        for (of, own) in (self.of_appeals..).zip(&book.appeal_metrics) {
            add(own, own.key.clone(), Figure::Ratio { of, per: self.appeals });
        }
        let each = book.stable_metrics.iter().flat_map(|own| company.stables.iter().map(move |stable| (own, stable.0)));
        for (sum, (own, stable)) in (self.of_stables..).zip(each) {
            add(own, format!("{}.{stable}", own.key), Figure::Mean { sum, scale: 1 });
        }
        all
    }
}

fn rate(sheet: &mut Sheet, name: impl Into<String>, of: Counter, per: Counter) -> &mut Metric {
    sheet.add(name, Figure::Ratio { of, per }).share()
}
