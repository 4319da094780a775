//! Which types each stable may take on, and which it bids for.

use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::{MAX_SPECIALISTS, SPECIALISTS};
use crate::games::campaign::world::World;
use crate::play::population::{Mask, Seat};

/// Which types each campaign bars and each stable bids for, as the trainers settled at founding.
#[derive(Default)]
pub(super) struct TypeChoices<'a> {
    /// The types that each campaign excludes.
    pub barred: Vec<TypeSet>,
    /// The type that each stable bids for while it may, or -1 if it rolls for one.
    pub wanted: Vec<i16>,
    /// The stables for which that is a specialist.
    pub wants_specialist: Mask,
    /// For each type, whether it is one.
    specialists: &'a [bool],
}

/// A set of gladiator types, as a bit for each.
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

impl<'a> TypeChoices<'a> {
    pub fn new(campaign: &'a Campaign, campaigns: usize) -> Self {
        Self { barred: vec![TypeSet::default(); campaigns], specialists: &campaign.specialists, ..Self::default() }
    }

    /// Whether a type is open to a stable, which must know its limit on specialists.
    #[inline(always)]
    pub fn allows(&self, world: &World, stable: Seat, kind: usize) -> bool {
        let [has, most] = [SPECIALISTS, MAX_SPECIALISTS].map(|field| world.population[field].at(stable as usize));
        !(self.is_barred(world, stable, kind) | (has >= most) & self.specialists[kind])
    }

    #[inline]
    pub fn is_barred(&self, world: &World, stable: Seat, kind: usize) -> bool {
        self.barred[world.campaign(stable)].contains(kind)
    }
}
