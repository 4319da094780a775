//! A campaign whose rows are its men's entries into bouts, each with the group that he entered in.

use std::sync::Arc;

use super::bound::Campaign;
use super::events::{Bouts, Event, Listener};
use super::fields::{DEAD, ENDING, ENTERED, ID, PREFERS, TYPE};
use super::play::{self, Block};
use super::steps::Purpose;
use super::world::{ManOrigin, World};
use crate::error::{Place, Problem, Result, Source};
use crate::eval::exact::Budget;
use crate::play::game::{Batch, Game};
use crate::play::population::{Cells, GROUP, Input, LaneDice, LaneSet, Level, Step, Trace};
use crate::play::rows::{RowColumn, RowLayout, Rows};
use crate::play::story::Story;
use crate::rules::tree::{Layer, Setting, Value};
use crate::rules::{Patch, Rules};
use crate::stats::schema::{MetricSchema, Solved};
use crate::stats::tally::Tally;

const FLAG: &str = "--by";
/// The key of `[campaign]` under which the user's formula is bound.
const KEY: &str = "grouped_by";

/// What `breakdown` groups a campaign's men by: their stable, how they joined it, or the value of a rule.
#[derive(Clone, Copy, PartialEq)]
enum GroupedBy {
    Stable,
    Origin,
    Formula,
}

/// A campaign played for `breakdown`. It gives a row each time a man enters a bout: `trial`, `group`, `won`, `died`
/// and `bout`, which is the bout's number in his career, or 0 where he may change his group.
struct GroupedCampaign {
    campaign: Campaign,
    by: GroupedBy,
    schema: MetricSchema,
}

/// The listener that makes a row for each man who enters a bout.
struct EntryWriter<'a> {
    game: &'a GroupedCampaign,
    first_trial: u64,
    origins: Vec<ManOrigin>,
    /// The groups of each side of the round's bouts.
    groups: Result<[Vec<i64>; 2], Problem>,
    rows: Rows,
}

/// `key` is `stable`, `origin`, or a formula of a man and his foe.
pub(crate) fn build(rules: &Rules, key: &str) -> Result<Arc<dyn Game>> {
    let by = match key {
        "stable" => GroupedBy::Stable,
        "origin" => GroupedBy::Origin,
        _ => GroupedBy::Formula,
    };
    let campaign = if by == GroupedBy::Formula {
        // Its path is the flag, so that a message about it names what the user typed.
        let place = Place::whole(&Source::new(FLAG, key));
        let formula = Setting::new(FLAG, Value::Text(key.to_owned()), place.clone(), place, Layer::Variant);
        Campaign::new(&rules.with(&Patch::of_setting("campaign", KEY, formula))?, Purpose::Grouping(KEY))?
    } else {
        Campaign::new(rules, Purpose::Simulating)?
    };
    Ok(Arc::new(GroupedCampaign { campaign, by, schema: MetricSchema::default() }))
}

fn is_fixed_for_life(step: &Step) -> bool {
    let is_his_for_life = |(input, side): &(Input, usize)| {
        *side == 0 && matches!(input, Input::Field(field) if [TYPE, ID, GROUP, PREFERS].contains(field))
    };
    step.inputs.iter().all(is_his_for_life) && !step.evaluator.rolls()
}

impl Game for GroupedCampaign {
    fn schema(&self) -> &MetricSchema {
        &self.schema
    }

    fn layouts(&self) -> Vec<RowLayout> {
        let group = match (self.by, &self.campaign.steps.grouping) {
            (GroupedBy::Stable, _) => {
                RowColumn::named("group", self.campaign.trainers.iter().map(|trainer| &trainer.name))
            }
            (GroupedBy::Origin, _) => RowColumn::named("group", ManOrigin::LABELS),
            (GroupedBy::Formula, grouping) => {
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
        let mut entries = EntryWriter {
            game: self,
            first_trial: batch.trials.start,
            origins: Vec::new(),
            groups: Ok([Vec::new(), Vec::new()]),
            rows: vec![Vec::new(); 5],
        };
        play::through(&mut Block::new(&self.campaign, batch, vec![&mut entries]))?;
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

impl Listener for EntryWriter<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        let population = &world.population;
        match *event {
            Event::Moved(from, to) => {
                self.origins.resize(population.count(Level::Member), self.origins[from as usize]);
                self.origins[to as usize] = self.origins[from as usize];
            }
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
                    let (won, died) = (fell(1 - side) && !fell(side), population.side(DEAD, side).at(lane) != 0);
                    let row = [trial, groups[side][lane], won.into(), died.into(), bout];
                    for (column, cell) in self.rows.iter_mut().zip(row) {
                        column.push(cell);
                    }
                }
            }
            _ => {}
        }
    }
}

impl EntryWriter<'_> {
    fn groups_of(&self, world: &World, bouts: &Bouts, side: usize) -> Result<Vec<i64>, Problem> {
        let seats = bouts.seats[side].iter();
        Ok(match &self.game.campaign.steps.grouping {
            Some((step, _)) => {
                let lanes =
                    LaneSet::encounters([&bouts.seats[side], &bouts.seats[1 - side]], LaneDice::Given(&bouts.keys));
                step.work_out(&world.population, lanes)?.pop().map(Cells::into_wide).unwrap_or_default()
            }
            None if self.game.by == GroupedBy::Origin => {
                seats.map(|&seat| self.origins[seat as usize] as i64).collect()
            }
            None => seats.map(|&seat| world.population.at(GROUP, seat)).collect(),
        })
    }
}
