//! `campaign` as a game that `run` can play.

use indexmap::IndexSet;

use super::book::{self, Steps};
use super::bound::Campaign;
use super::company::CampaignSchema;
use super::fields::BERTHS;
use super::ledger::Ledger;
use super::play::{self, Play};
use super::roster::{self};
use super::trainer::{self};
use crate::bind::{Binder, ValueType};
use crate::error::{Problem, Result};
use crate::eval::Engine;
use crate::eval::exact::Budget;
use crate::id::Id;
use crate::play::game::{Batch, Game};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::taken_names;
use crate::play::rows::{RowLayout, Rows};
use crate::play::story::Story;
use crate::rules::Rules;
use crate::rules::roster::MAX_BERTHS;
use crate::stats::schema::{MetricSchema, Solved};
use crate::stats::tally::Tally;

/// A block has about this many seats, so that its fields stay in the second cache.
const SEATS: u64 = 8192;

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    Ok(Box::new(Campaign::new(rules, false)?))
}

impl Campaign {
    pub fn new(rules: &Rules, card: bool) -> Result<Self> {
        let own_tables = roster::own_tables(rules);
        let binder = &mut Binder::new(rules);
        let (mut company, mut classes) = (CampaignSchema::new(binder, &own_tables)?, IndexSet::new());
        let trainers = trainer::trainers(binder, &company, &mut classes);
        let veterans = roster::veterans(binder, &company);
        let book = Steps::bind(binder, &mut company, &veterans, classes, card);
        let warnings = binder.finish()?;

        let mut schema = MetricSchema::default();
        let ledger = Ledger::new(&mut schema, &company, &book, veterans.len());
        ledger.add_metrics(&mut schema, &company, &veterans);
        let own = ledger.add_own_metrics(&mut schema, &company, &book);
        let endings: Vec<_> = (ledger.endings + 1).onwards().take(company.endings.len()).collect();
        let outcome_warnings = company
            .duel
            .iter()
            .flat_map(|(terms, _)| terms.outcome_warnings(ledger.capped, Some(ledger.bouts), &endings));
        let named =
            company.kept.values().filter(|kept| matches!(kept.value_type, ValueType::Name(_))).map(|kept| kept.field);
        let campaign = Self {
            block: block(&book, trainers.len()),
            outcome_warnings: outcome_warnings.collect(),
            named: (named.collect(), binder.names.spellings()),
            types: company.types.iter().map(|kind| kind.0.to_owned()).collect(),
            specialists: company.classes.iter().map(|class| class == book::SPECIALIST).collect(),
            endings: company.endings,
            levels: company.levels,
            book,
            trainers,
            veterans,
            ledger,
            schema,
            warnings,
        };
        taken_names(&campaign.schema, &own, &campaign.layouts()[0].columns[1..]).or(campaign)
    }
}

fn most_berths(book: &Steps) -> u64 {
    let start = &book.stable_start;
    let berths = start.writes.iter().zip(start.evaluator.bounds()).find(|(write, _)| write.field == BERTHS);
    berths.map_or(1, |(_, bounds)| bounds.most.clamp(1, MAX_BERTHS as i64) as u64)
}

fn block(book: &Steps, stables: usize) -> u64 {
    let seats = stables as u64 * most_berths(book).next_power_of_two();
    (SEATS / seats).next_power_of_two().clamp(32, 256)
}

impl Game for Campaign {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        play::layouts(self)
    }

    fn block(&self) -> u64 {
        self.block
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let mut play = Play::new(self, batch);
        play.through()?;
        Ok(play.add_to_tally(tally))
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

    fn possible_outcome_warnings(&self) -> &[OutcomeWarning] {
        &self.outcome_warnings
    }
}
