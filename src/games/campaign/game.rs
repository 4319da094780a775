//! `campaign` as a game that `run` can play.

use std::sync::Arc;

use indexmap::IndexSet;

use super::accounts::MetricCounter;
use super::bound::Campaign;
use super::events::Listener;
use super::fields::BERTHS;
use super::ledger::CounterLayout;
use super::lifelong_ids::LifelongIds;
use super::past::{self, BookState};
use super::play::{self, Block};
use super::rows::{self, RowWriter};
use super::schema::CampaignSchema;
use super::steps::{self, Purpose, Steps};
use super::story::StoryListener;
use super::{pairing_keys, roster, roster_checks, state, trainer};
use crate::bind::{Binder, HeardRules};
use crate::error::{Problem, Result};
use crate::eval::exact::Budget;
use crate::eval::{Engine, RuleCounts};
use crate::games::duel::fight::choices;
use crate::id::Id;
use crate::play::game::{Batch, Game};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::planned::taken_names;
use crate::play::rows::{RowLayout, Rows};
use crate::play::story::Story;
use crate::rules::Rules;
use crate::rules::roster::MAX_BERTHS;
use crate::stats::schema::{CounterId, MetricSchema, Solved};
use crate::stats::tally::Tally;

/// A block has about this many seats: with fewer the last bouts of a round cost more, and with more the cache does.
/// Its campaigns fill an odd number of cache lines, so that the rows of a field do not share cache sets.
const SEATS: u64 = 12_288;

impl Campaign {
    pub fn new(rules: &Rules, purpose: Purpose) -> Result<Self> {
        let rules = &*pairing_keys::leave_own_keys(rules)?;
        let guests = if let Purpose::SingleBouts(men) = purpose { men } else { &[] };
        roster_checks::check_stables(rules)?;
        let own_tables = roster::own_tables(rules, guests);
        let binder = &mut Binder::new(rules);
        let ids = Arc::new(LifelongIds::read(rules, &roster::everyone(rules).collect::<Vec<_>>(), guests)?);
        let in_play = past::stables_in_play(binder);
        let (mut cast, mut classes) =
            (CampaignSchema::new(binder, &own_tables, ids.clone(), &in_play)?, IndexSet::new());
        let trainers = trainer::trainers(binder, &cast, &mut classes);
        let mut veterans = roster::veterans(binder, &cast, roster::men(rules));
        let honours = roster::honours(rules, &cast);
        let steps = Steps::bind(binder, &mut cast, (&veterans, &honours), classes, purpose);
        let names: Vec<_> = cast.roster_names.iter().map(|&name| name.to_owned()).collect();
        let state = state::keys(binder, &cast);
        let leavings = state::leavings(binder, &cast);
        roster::read_state(binder, &state, &own_tables, &names, &mut veterans);
        let past = BookState::read(binder, &cast, &state, (&names, &honours), steps.games);
        roster_checks::check_cells(rules)?;
        let warnings = binder.finish()?;
        roster_checks::check_columns(rules)?;

        let mut schema = MetricSchema::default();
        let ledger = CounterLayout::new(&mut schema, &cast, &steps, veterans.len(), past.games);
        ledger.add_metrics(&mut schema, &cast, &steps, &veterans);
        schema.notes.extend(binder.note());
        let choices = cast.duel.as_ref().map_or(&[][..], |(terms, _)| &terms.choices);
        let by_stable: Vec<_> =
            cast.stables.iter().map(|stable| choices::add_metrics(&mut schema, choices, stable.0)).collect();
        let counters_of = |option: usize| by_stable.iter().map(|all| all[option]).collect();
        let chosen = cast.chosen.iter().enumerate().map(|(option, &field)| (field, counters_of(option))).collect();
        let own = ledger.add_own_metrics(&mut schema, &cast, &steps);
        let endings: Vec<_> = ledger.endings.onwards().take(cast.endings.len()).collect();
        let outcome_warnings =
            cast.duel.iter().flat_map(|(terms, _)| terms.outcome_warnings(ledger.capped, Some(ledger.bouts), &endings));
        let seats = trainers.len() as u64 * most_berths(&steps);
        let campaign = Self {
            block: (SEATS / seats).clamp(128, 512) / 64 * 64 - 32,
            outcome_warnings: outcome_warnings.collect(),
            types: cast.types.iter().map(|&kind| kind.to_owned()).collect(),
            ranks: cast.ranks.iter().map(|&rank| rank.to_owned()).collect(),
            specialists: cast.classes.iter().map(|class| class == steps::SPECIALIST).collect(),
            endings: cast.endings,
            fired: cast.fired.iter().map(|fired| fired.1).collect(),
            leaving: cast.leaving.map(|field| (field, cast.leavings)),
            moving: cast.moving,
            fields: cast.fields,
            steps,
            trainers,
            veterans,
            names,
            ids,
            state,
            past,
            leavings,
            ledger,
            chosen,
            schema,
            warnings,
            heard: binder.heard(),
        };
        taken_names(&campaign.schema, &own, &campaign.layouts()[0].columns[1..]).or(campaign)
    }

    /// Plays some campaigns into a tally, and gives the rows that the writer, if there is one, is left with.
    fn play_block(&self, batch: &Batch, tally: &mut Tally, mut writer: Option<RowWriter>) -> Result<Vec<Rows>> {
        let mut accounts = MetricCounter::new(self, &batch.trials);
        let mut listeners: Vec<&mut dyn Listener> = vec![&mut accounts];
        listeners.extend(writer.as_mut().map(|writer| writer as &mut dyn Listener));
        play::through(&mut Block::new(self, batch, listeners))?;
        let counts = accounts.close();
        for counter in CounterId::all(self.schema.counters) {
            tally.add_each(counter, batch.trials.start, counts.row(counter.index()));
        }
        Ok(writer.map(|writer| writer.finish(&counts)).unwrap_or_default())
    }
}

fn most_berths(steps: &Steps) -> u64 {
    let start = &steps.stable_start;
    let berths = start.writes.iter().zip(start.evaluator.bounds()).find(|(write, _)| write.field == BERTHS);
    berths.map_or(1, |(_, bounds)| bounds.most.clamp(1, MAX_BERTHS as i64) as u64)
}

impl Game for Campaign {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        rows::layouts(self)
    }

    fn block(&self) -> u64 {
        self.block
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        self.play_block(batch, tally, batch.rows.then(|| RowWriter::new(self, &batch.trials)))
    }

    fn cells(&self) -> u64 {
        let arrivals = self.steps.games * self.steps.arrivals.len() as u64;
        let may_grow = self.moving.is_some()
            || self.steps.effects.all().flat_map(|it| &it.assignments).any(|it| it.field == BERTHS);
        let berths = if may_grow { u64::MAX } else { most_berths(&self.steps) + arrivals }.min(MAX_BERTHS as u64);
        rows::most_cells(self, self.trainers.len() as u64 * berths)
    }

    fn pour(&self, batch: &Batch, tally: &mut Tally, take: &mut dyn FnMut(Vec<Rows>)) -> Result<()> {
        let mut writer = RowWriter::new(self, &batch.trials);
        writer.overflow = Some(take);
        let rest = self.play_block(batch, tally, Some(writer))?;
        take(rest);
        Ok(())
    }

    fn solve(&self, _: Budget) -> Result<Solved> {
        let problem = Problem::new("a campaign has too many states to be solved exactly");
        Err(problem.help("leave out `--exact` to sample it, and sharpen a figure with `--precision`").into())
    }

    fn narrate<'a>(&'a self, seed: u64, trial: u64, story: Story<'a>) -> Story<'a> {
        let batch = Batch { seed, trials: trial..trial + 1, engine: Engine::Scalar, rows: false };
        let mut chronicler = StoryListener::new(self, story);
        let mut block = Block::new(self, &batch, vec![&mut chronicler]);
        block.world.population.keep_journal();
        let fault = play::through(&mut block).err().and_then(|error| error.problems.into_iter().next());
        let world = block.world;
        chronicler.tell_fault(&world);
        Story { fault, ..chronicler.story }
    }

    fn heard(&self) -> Option<&HeardRules> {
        Some(&self.heard)
    }

    fn count_rules(&self, batch: &Batch) -> Result<RuleCounts> {
        let mut block = Block::new(self, batch, Vec::new());
        block.world.population.keep_counts();
        play::through(&mut block)?;
        Ok(block.world.population.take_counts())
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn possible_outcome_warnings(&self) -> &[OutcomeWarning] {
        &self.outcome_warnings
    }
}
