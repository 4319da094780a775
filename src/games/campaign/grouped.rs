//! A campaign whose rows are its men's entries into bouts, each with the group that he entered in.

use std::sync::Arc;

use super::bound::Campaign;
use super::events::{Bouts, Event, Listener};
use super::fields::{DEAD, ENDING, ENTERED, ID, PREFERS, TYPE};
use super::play::Play;
use super::steps::Purpose;
use super::world::{ManOrigin, World};
use crate::error::{Problem, Result};
use crate::eval::exact::Budget;
use crate::files::MemoryFiles;
use crate::play::game::{Batch, Game};
use crate::play::population::{Cells, Dice, GROUP, Input, LaneSet, Level, Step, Trace};
use crate::play::rows::{RowColumn, RowLayout, Rows};
use crate::play::story::Story;
use crate::rules::tree::Layer;
use crate::rules::{Assignment, Patch, Rules};
use crate::stats::schema::{MetricSchema, Solved};
use crate::stats::tally::Tally;

pub(crate) const FLAG: &str = "--by";
/// The key of `[campaign]` under which the user's formula is bound.
const KEY: &str = "grouped_by";

/// What men are grouped by.
#[derive(Clone, Copy, PartialEq)]
enum By {
    Stable,
    Origin,
    Formula,
}

/// Its one table has the columns `trial`, `group`, `won`, `died` and `bout`: which of his career it is, or 0 where a
/// man may change his group.
struct Grouped {
    campaign: Campaign,
    by: By,
    schema: MetricSchema,
}

/// The listener that makes those rows.
struct Entries<'a> {
    game: &'a Grouped,
    first_trial: u64,
    origins: Vec<ManOrigin>,
    /// The groups of each side of the round's bouts.
    groups: Result<[Vec<i64>; 2], Problem>,
    rows: Rows,
}

/// `key` is `stable`, `origin`, or a formula of a man and his foe.
pub(crate) fn build(rules: &Rules, key: &str) -> Result<Arc<dyn Game>> {
    let by = match key {
        "stable" => By::Stable,
        "origin" => By::Origin,
        _ => By::Formula,
    };
    let campaign = if by == By::Formula {
        let set = Assignment::new(&format!("campaign.{KEY}"), toml::Value::from(key));
        Campaign::new(
            &rules.with(&Patch::from_sets(rules.book, &MemoryFiles::default(), FLAG, &[set], Layer::Variant)?)?,
            Purpose::Grouping(KEY),
        )?
    } else {
        Campaign::new(rules, Purpose::Simulating)?
    };
    Ok(Arc::new(Grouped { campaign, by, schema: MetricSchema::default() }))
}

fn is_fixed_for_life(step: &Step) -> bool {
    let is_his_for_life = |(input, side): &(Input, usize)| {
        *side == 0 && matches!(input, Input::Field(field) if [TYPE, ID, GROUP, PREFERS].contains(field))
    };
    step.inputs.iter().all(is_his_for_life) && !step.evaluator.rolls()
}

impl Game for Grouped {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        let group = match (self.by, &self.campaign.steps.grouping) {
            (By::Stable, _) => RowColumn::named("group", self.campaign.trainers.iter().map(|trainer| &trainer.name)),
            (By::Origin, _) => RowColumn::named("group", ManOrigin::LABELS),
            (By::Formula, grouping) => {
                RowColumn { name: "group".into(), labels: grouping.as_ref().and_then(|it| it.1.clone()) }
            }
        };
        let columns =
            [RowColumn::number("trial"), group].into_iter().chain(["won", "died", "bout"].map(RowColumn::number));
        vec![RowLayout { table: "entries", columns: columns.collect() }]
    }

    fn block(&self) -> u64 {
        self.campaign.block
    }

    fn cells(&self) -> u64 {
        self.campaign.cells() / 2
    }

    fn play(&self, batch: &Batch, _: &mut Tally) -> Result<Vec<Rows>> {
        let groups = Ok(Default::default());
        let mut entries = Entries {
            game: self,
            first_trial: batch.trials.start,
            origins: Vec::new(),
            groups,
            rows: vec![Vec::new(); 5],
        };
        Play::new(&self.campaign, batch, vec![&mut entries]).through()?;
        entries.groups?;
        Ok(vec![entries.rows])
    }

    fn solve(&self, budget: Budget) -> Result<Solved> {
        self.campaign.solve(budget)
    }

    fn narrate<'a>(&'a self, seed: u64, trial: u64, story: Story<'a>) -> Story<'a> {
        self.campaign.narrate(seed, trial, story)
    }
}

impl Listener for Entries<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        let population = &world.population;
        match *event {
            Event::Joined { men, origin } => {
                self.origins.resize(population.count(Level::Member), origin);
                for &man in men.iter() {
                    self.origins[man as usize] = origin;
                }
            }
            Event::Paired(bouts) if self.groups.is_ok() && bouts.count() > 0 => {
                self.groups =
                    self.groups_of(world, bouts, 0).and_then(|first| Ok([first, self.groups_of(world, bouts, 1)?]));
            }
            Event::Settled(bouts, ref wave) => {
                let Ok(groups) = &self.groups else { return };
                let has_careers =
                    self.game.campaign.steps.grouping.as_ref().is_none_or(|(step, _)| is_fixed_for_life(step));
                for (lane, side) in wave.clone().flat_map(|lane| [(lane, 0), (lane, 1)]) {
                    let (seat, fell) = (bouts.seats[side][lane], |side| population.side(ENDING, side).at(lane) != 0);
                    let trial = (self.first_trial + world.campaign(seat) as u64 + 1) as i64;
                    let bout = if has_careers { population.at(ENTERED, seat) } else { 0 };
                    let row = [
                        trial,
                        groups[side][lane],
                        (fell(1 - side) && !fell(side)).into(),
                        population.side(DEAD, side).at(lane),
                        bout,
                    ];
                    for (column, cell) in self.rows.iter_mut().zip(row) {
                        column.push(cell);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Entries<'_> {
    fn groups_of(&self, world: &World, bouts: &Bouts, side: usize) -> Result<Vec<i64>, Problem> {
        let seats = bouts.seats[side].iter();
        Ok(match &self.game.campaign.steps.grouping {
            Some((step, _)) => {
                let lanes = LaneSet::encounters([&bouts.seats[side], &bouts.seats[1 - side]], Dice::Given(&bouts.keys));
                step.work_out(&world.population, lanes)?.pop().map(Cells::into_wide).unwrap_or_default()
            }
            None if self.game.by == By::Origin => seats.map(|&seat| self.origins[seat as usize] as i64).collect(),
            None => seats.map(|&seat| world.population.at(GROUP, seat)).collect(),
        })
    }
}
