//! What play keeps beside the fields that the rules read, and how it calls on steps and listeners.

use super::pairing::Pairing;
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{GAME, ROUND};
use crate::games::campaign::world::{DiceStream, World};
use crate::play::game::Batch;
use crate::play::population::{Cells, LaneSet, Level, Mask, PRESENT, Population, Step};

/// A block of campaigns in the course of play.
pub(in crate::games::campaign) struct Play<'a> {
    pub(super) campaign: &'a Campaign,
    pub world: World,
    listeners: Vec<&'a mut dyn Listener>,
    /// The campaigns that are not yet over.
    pub(super) going: Mask,
    /// The types that each campaign excludes.
    pub(super) barred: Vec<TypeSet>,
    /// The type that each stable bids for while it may, or -1 if it rolls for one.
    pub(super) wanted: Vec<i16>,
    /// The stables for which that is a specialist.
    pub(super) wants_specialist: Mask,
    pub(super) pairing: Pairing,
}

/// A bit for each type.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct TypeSet([u32; 8]);

impl TypeSet {
    pub fn insert(&mut self, kind: usize) {
        self.0[kind / 32] |= 1 << (kind % 32);
    }

    #[inline]
    pub fn contains(&self, kind: usize) -> bool {
        self.0[kind / 32 % 8] >> (kind % 32) & 1 != 0
    }
}

impl<'a> Play<'a> {
    pub fn new(campaign: &'a Campaign, batch: &Batch, listeners: Vec<&'a mut dyn Listener>) -> Self {
        let stables = campaign.trainers.len();
        let population = Population::new(&campaign.fields, stables, batch.seed, batch.trials.clone(), batch.engine);
        Self {
            campaign,
            listeners,
            going: Mask::all(population.trials()),
            barred: vec![TypeSet::default(); population.trials()],
            wanted: Vec::new(),
            wants_specialist: Mask::default(),
            pairing: Pairing::default(),
            world: World { population, game: 0, round: 0 },
        }
    }

    /// The types that one campaign excludes.
    pub fn barred(&self, campaign: usize) -> impl Iterator<Item = usize> {
        (0..self.campaign.types.len()).filter(move |&kind| self.barred[campaign].contains(kind))
    }

    pub(super) fn emit(&mut self, event: Event) {
        let traces = self.world.population.take_journal();
        self.listeners.iter_mut().for_each(|listener| listener.hear(&event, &self.world, &traces));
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
