//! `morituri` as a game that `run` can play.

use super::field::Spectacles;
use super::record::{MetricCounter, MetricLayout};
use super::rules::MorituriRules;
use super::{exact, tell};
use crate::bind::{Binder, HeardRules};
use crate::error::{Problem, Result};
use crate::eval::RuleCounts;
use crate::eval::exact::Budget;
use crate::play::game::{Batch, Game};
use crate::play::outcome_warning::OutcomeWarning;
use crate::play::rows::{RowLayout, Rows};
use crate::play::story::Story;
use crate::rules::Rules;
use crate::stats::schema::{MetricSchema, Solved};
use crate::stats::tally::Tally;

/// About so many places are played side by side, and a block has so many such batches.
const PLACES: u64 = 8192;
const BATCHES: u64 = 8;

/// The [`Game`] of Nos Morituri for one variant: its compiled rules, and the layout of its metrics.
struct Morituri {
    rules: MorituriRules,
    record: MetricLayout,
    outcome_warning: Option<OutcomeWarning>,
    warnings: Vec<Problem>,
    heard: HeardRules,
}

pub(super) fn build(tables: &Rules) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(tables);
    let rules = MorituriRules::bind(&mut binder)?;
    let record = MetricLayout::new(&rules, &mut binder.errors);
    let (what, help) = ("spectacles have someone still alive at", "see whether `lives` lets everyone die in the end");
    let outcome_warning = OutcomeWarning::stopped(tables, "morituri.max_bouts", record.stopped, what, help);
    Ok(Box::new(Morituri { rules, record, outcome_warning, warnings: binder.finish()?, heard: binder.heard() }))
}

impl Morituri {
    fn batch(&self) -> u64 {
        (PLACES / (self.rules.teams.len() * self.rules.largest_team()) as u64).max(1)
    }
}

impl Game for Morituri {
    fn schema(&self) -> &MetricSchema {
        &self.record.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        vec![RowLayout { table: "trials", columns: self.record.columns.clone() }]
    }

    fn block(&self) -> u64 {
        BATCHES * self.batch()
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let mut recorder = MetricCounter::new(&self.rules, &self.record, batch, tally);
        for first in batch.trials.clone().step_by(self.batch() as usize) {
            let trials = first..batch.trials.end.min(first + self.batch());
            let mut field = Spectacles::new(&self.rules, &Batch { trials, ..*batch });
            field.enter()?;
            while field.fight()? {
                recorder.note(&mut field);
            }
        }
        Ok(recorder.rows.into_iter().collect())
    }

    fn solve(&self, budget: Budget) -> Result<Solved> {
        exact::solve(&self.rules, &self.record, budget)
    }

    fn narrate<'a>(&'a self, seed: u64, trial: u64, story: Story<'a>) -> Story<'a> {
        tell::story(&self.rules, seed, trial, story)
    }

    fn heard(&self) -> Option<&HeardRules> {
        Some(&self.heard)
    }

    fn count_rules(&self, batch: &Batch) -> Result<RuleCounts> {
        let mut field = Spectacles::new(&self.rules, batch);
        field.population.keep_counts();
        field.enter()?;
        while field.fight()? {}
        Ok(field.population.take_counts())
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn possible_outcome_warnings(&self) -> &[OutcomeWarning] {
        self.outcome_warning.as_slice()
    }
}
