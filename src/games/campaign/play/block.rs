//! Some campaigns that are played together, and how play calls on their steps and listeners.

use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{BERTHS, GAME, ID, ROUND};
use crate::games::campaign::world::{DiceStream, World};
use crate::play::game::Batch;
use crate::play::population::{Cells, LaneSet, Level, Mask, PRESENT, Population, Seat, Step};

/// Some campaigns that advance in step, and those who listen to them.
pub(crate) struct Block<'a> {
    pub(super) campaign: &'a Campaign,
    pub world: World,
    listeners: Vec<&'a mut dyn Listener>,
    /// The campaigns that are not yet over.
    pub(super) going: Mask,
}

impl<'a> Block<'a> {
    pub fn new(campaign: &'a Campaign, batch: &Batch, listeners: Vec<&'a mut dyn Listener>) -> Self {
        let stables = campaign.trainers.len();
        let population = Population::new(&campaign.fields, stables, batch.seed, batch.trials.clone(), batch.engine);
        Self {
            campaign,
            listeners,
            going: Mask::all(population.trials()),
            world: World { population, game: 0, round: 0 },
        }
    }

    pub(super) fn emit(&mut self, event: Event) {
        let traces = self.world.population.take_journal();
        for listener in self.listeners.iter_mut() {
            listener.hear(&event, &self.world, &traces);
        }
    }

    pub fn set_time(&mut self, game: u64, round: u64) {
        self.world.game = game;
        self.world.round = round;
        self.world.population[GAME].fill(game as i16);
        self.world.population[ROUND].fill(round as i16);
    }

    /// The stables or the living men of some campaigns or stables.
    pub(super) fn spread(&self, mask: &Mask, level: Level) -> Mask {
        let population = &self.world.population;
        let mut spread = mask.spread(population.count(level));
        if level == Level::Member {
            spread.keep(population[PRESENT].small().iter().map(|&present| present != 0));
        }
        spread
    }

    /// Whether stables must take turns between games. One's turn bears on another's only through the arena's counters,
    /// groups and the `id` of new men. A story tells of one stable at a time.
    pub(super) fn is_stable_by_stable(&self) -> bool {
        let steps = &self.campaign.steps;
        let shares_arena = steps.bid.writes.iter().any(|write| write.field.level == Level::Trial);
        let sees_others = steps.of_a_turn().any(|step| step.reads(ID) || step.looks_past_group());
        shares_arena || sees_others || self.world.population.keeps_journal()
    }

    #[inline]
    pub(super) fn has_room(&self, stable: Seat) -> bool {
        let population = &self.world.population;
        population.sizes()[stable as usize] < population[BERTHS].small()[stable as usize]
    }

    /// Runs a step for some men, stables or arenas, each on dice of his own, and gives its answers.
    pub(super) fn run(&mut self, step: &Step, mask: &Mask, stream: DiceStream) -> Result<Vec<Cells>> {
        let lanes = LaneSet::under(mask, self.world.occasion(stream));
        Ok(step.run(&mut self.world.population, lanes)?)
    }

    /// The same for a step with one answer.
    pub(super) fn ask(&mut self, step: &Step, mask: &Mask, stream: DiceStream) -> Result<Cells> {
        Ok(self.run(step, mask, stream)?.remove(0))
    }

    /// Those of them for whom that answer holds.
    pub(super) fn select(&mut self, step: &Step, mask: &Mask, stream: DiceStream) -> Result<Mask> {
        Ok(Mask::of(self.ask(step, mask, stream)?.small()))
    }
}
