//! Some campaigns that are played together, and how play calls on their steps and listeners.

use rand_xoshiro::Xoshiro256PlusPlus;

use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Listener};
use crate::games::campaign::fields::{BERTHS, GAME, ID, MAX_SPECIALISTS, ROUND, SPECIALISTS};
use crate::games::campaign::steps::StableOdds;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::game::Batch;
use crate::play::population::{Cells, EffectSteps, LaneSet, Level, Mask, Population, Seat, Step, Trace};

/// A batch of campaigns that are played in lockstep, with their state and the listeners to their events.
pub(crate) struct Block<'a> {
    pub(super) campaign: &'a Campaign,
    pub world: World,
    listeners: Vec<&'a mut dyn Listener>,
    /// The campaigns that are not yet over.
    pub(super) going: Mask,
    /// The types that each campaign excludes.
    pub barred: Vec<TypeSet>,
    /// The type that each stable bids for while it may, or -1 if it rolls for one.
    pub(super) wanted: Vec<i16>,
    /// The stables whose `wanted` type is a specialist.
    pub(super) wants_specialist: Mask,
}

/// A set of gladiator types, as a bit for each.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TypeSet([u32; 8]);

impl TypeSet {
    pub fn insert(&mut self, kind: usize) {
        self.0[kind / 32] |= 1 << (kind % 32);
    }

    #[inline]
    pub fn contains(&self, kind: usize) -> bool {
        self.0[kind / 32 % 8] >> (kind % 32) & 1 != 0
    }
}

impl<'a> Block<'a> {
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
            world: World { population, game: 0, round: 0 },
        }
    }

    pub(super) fn emit(&mut self, event: Event) {
        let traces = self.world.population.take_journal();
        self.tell_listeners(event, &traces);
    }

    pub(super) fn tell_listeners(&mut self, event: Event, traces: &[Trace]) {
        for listener in self.listeners.iter_mut() {
            listener.hear(&event, &self.world, traces);
        }
    }

    pub fn set_time(&mut self, game: u64, round: u64) {
        self.world.game = game;
        self.world.round = round;
        self.world.population[GAME].fill(game as i16);
        self.world.population[ROUND].fill(round as i16);
    }

    /// The stables or the living men of the campaigns that are not yet over.
    pub(super) fn in_play(&self, level: Level) -> Mask {
        self.world.population.within(&self.going, level)
    }

    /// Whether stables must take turns between games. One's turn bears on another's only through the arena's counters,
    /// groups and the `id` of new men. A story tells of one stable at a time.
    pub(super) fn is_stable_by_stable(&self) -> bool {
        let steps = &self.campaign.steps;
        let shares_arena = steps.bid.writes.iter().any(|write| write.field.level == Level::Trial);
        let sees_others = steps.of_a_turn().any(|step| step.reads(ID) || step.looks_past_group());
        let is_more_than_his = |effect: &EffectSteps| effect.reaches_others() || self.campaign.moving.is_some();
        shares_arena
            || sees_others
            || steps.effects.join.iter().any(is_more_than_his)
            || self.world.population.keeps_journal()
            || self.world.population.named_dice.is_some()
    }

    #[inline]
    pub(super) fn has_room(&self, stable: Seat) -> bool {
        let population = &self.world.population;
        population.sizes()[stable as usize] < population[BERTHS].small()[stable as usize]
    }

    /// Whether a type is open to a stable, which must know its limit on specialists.
    #[inline(always)]
    pub(super) fn allows(&self, stable: Seat, kind: usize) -> bool {
        let [has, most] = [SPECIALISTS, MAX_SPECIALISTS].map(|field| self.world.population[field].at(stable as usize));
        !(self.is_barred(stable, kind) | (has >= most) & self.campaign.specialists[kind])
    }

    #[inline]
    pub(super) fn is_barred(&self, stable: Seat, kind: usize) -> bool {
        self.barred[self.world.campaign(stable)].contains(kind)
    }

    /// Rolls a recruit's type, unless none is open to the stable.
    #[inline(always)]
    pub(super) fn roll_type(&self, odds: &StableOdds, stable: Seat, lots: &mut Xoshiro256PlusPlus) -> Option<usize> {
        odds.of(stable).recruit.draw(|kind| self.allows(stable, kind), lots)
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
        Ok(self.ask(step, mask, stream)?.into())
    }
}
