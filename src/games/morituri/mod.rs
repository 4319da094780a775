//! `morituri`: teams before the Emperor. A man's fate may hang on everyone's scores, so no one plan plays a trial.

mod exact;
mod field;
mod record;
mod rules;
mod tell;
#[cfg(test)]
mod tests;
mod traits;

use field::Field;
use record::{Record, Recorder};
use rules::Rules;

use super::bind::Binder;
use super::doubt::Doubt;
use super::game::{Batch, Game, Story};
use super::rows::{Layout, Rows};
use crate::error::{Problem, Result};
use crate::eval::exact::Budget;
use crate::rules::tree::Table;
use crate::stats::sheet::{Sheet, Solved};
use crate::stats::tally::Tally;

/// About so many men are played side by side, and a block has so many such batches.
const MEN: u64 = 8192;
const BATCHES: u64 = 8;

struct Morituri {
    rules: Rules,
    record: Record,
    doubt: Option<Doubt>,
    warnings: Vec<Problem>,
}

pub(super) fn build(tables: &Table) -> Result<Box<dyn Game>> {
    let mut binder = Binder::new(tables);
    let rules = Rules::bind(&mut binder)?;
    let record = Record::new(&rules, &mut binder.errors);
    let (what, help) = ("spectacles have someone still alive at", "see whether `lives` lets everyone die in the end");
    let doubt = Doubt::stopped(tables, "morituri.max_bouts", record.stopped, what, help);
    Ok(Box::new(Morituri { rules, record, doubt, warnings: binder.finish()? }))
}

impl Morituri {
    fn batch(&self) -> u64 {
        (MEN / self.rules.men() as u64).max(1)
    }
}

impl Game for Morituri {
    fn sheet(&self) -> &Sheet {
        &self.record.sheet
    }

    fn layouts(&self) -> Vec<Layout> {
        vec![Layout { table: "trials", columns: self.record.columns.clone() }]
    }

    fn block(&self) -> u64 {
        BATCHES * self.batch()
    }

    fn play(&self, batch: &Batch, tally: &mut Tally) -> Result<Vec<Rows>> {
        let mut field = Field::new(&self.rules, batch.engine);
        let mut recorder = Recorder::new(&self.rules, &self.record, batch, tally);
        for first in batch.trials.clone().step_by(self.batch() as usize) {
            field.enter(batch.seed, first..batch.trials.end.min(first + self.batch()))?;
            while field.fight()? {
                recorder.note(&field);
            }
        }
        Ok(recorder.rows.into_iter().collect())
    }

    fn solve(&self, budget: Budget) -> Result<Solved> {
        exact::solve(&self.rules, &self.record, budget)
    }

    fn narrate(&self, seed: u64, trial: u64, story: Story) -> Story {
        tell::story(&self.rules, seed, trial, story)
    }

    fn warnings(&self) -> Vec<Problem> {
        self.warnings.clone()
    }

    fn possible_doubts(&self) -> &[Doubt] {
        self.doubt.as_slice()
    }
}
