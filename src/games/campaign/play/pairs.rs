//! The pairs of a round as they are made, and the list of bouts that they become.

use std::ops::Range;

use super::lineup::{ABREAST, Entrant};
use crate::dice::Key;
use crate::eval::Engine;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::population::{Seat, places_raised};

/// The pairs of men made so far for a round, in all campaigns of a block, as parallel lists that may have gaps. Each
/// campaign's are in the order paired.
#[derive(Debug, Default)]
pub(super) struct Pairs {
    men: [Vec<Entrant>; 2],
    campaigns: Vec<u16>,
    /// Each pair's place among those of its campaign, from 1. A gap has 0.
    numbers: Vec<i16>,
    /// How many each campaign has.
    counts: Vec<i16>,
}

impl Pairs {
    pub fn clear(&mut self, campaigns: usize) {
        self.men.iter_mut().for_each(Vec::clear);
        self.campaigns.clear();
        self.numbers.clear();
        self.counts.clear();
        self.counts.resize(campaigns.next_multiple_of(ABREAST), 0);
    }

    /// Adds a pair to each campaign from `first` on, or a gap where the foe is not free.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, first: usize, [men, foes]: [&[Entrant; N]; 2]) {
        let (mut campaigns, mut numbers, counts) = ([0; N], [0; N], &mut self.counts[first..first + N]);
        for lane in 0..N {
            let meets = i16::from(foes[lane].is_free());
            counts[lane] += meets;
            (campaigns[lane], numbers[lane]) = ((first + lane) as u16, counts[lane] & -meets);
        }
        self.men[0].extend_from_slice(men);
        self.men[1].extend_from_slice(foes);
        self.campaigns.extend_from_slice(&campaigns);
        self.numbers.extend_from_slice(&numbers);
    }

    /// Where the pairs stand among the gaps.
    pub fn order(&self, engine: Engine) -> Vec<u32> {
        places_raised(engine, &self.numbers)
    }

    /// Puts the first pair of every campaign first in `order`, and so on. It gives the stretch that has each number.
    pub fn sort_into_waves(&self, order: &mut [u32]) -> Vec<Range<usize>> {
        let most = self.counts.iter().copied().max().unwrap_or(0);
        let (mut waves, mut first) = (Vec::new(), 0);
        for number in 0..most {
            let end = first + self.counts.iter().filter(|&&count| count > number).count();
            waves.push(first..end);
            first = end;
        }
        let (mut next, unsorted): (Vec<_>, _) = (waves.iter().map(|wave| wave.start).collect(), order.to_vec());
        for pair in unsorted {
            let next = &mut next[self.numbers[pair as usize] as usize - 1];
            order[*next] = pair;
            *next += 1;
        }
        waves
    }

    /// Lists the pairs as bouts, in some order.
    #[inline(never)]
    pub fn list(&self, order: &[u32], world: &World, bouts: &mut Bouts) {
        let (population, occasion) = (&world.population, world.occasion(DiceStream::Bout));
        let (trials, per_berth, per_stable) = (population.keys(), population.seat(0, 0, 1), population.seat(0, 1, 0));
        let count = self.numbers.len();
        let (all_campaigns, all_numbers) = (&self.campaigns[..count], &self.numbers[..count]);
        let all_men = [&self.men[0][..count], &self.men[1][..count]];
        bouts.seats.iter_mut().for_each(|seats| seats.resize(order.len(), 0));
        bouts.keys.resize(order.len(), Key(0));
        let [ours, theirs] = &mut bouts.seats;
        for (((ours, theirs), key), &pair) in ours.iter_mut().zip(theirs).zip(&mut bouts.keys).zip(order) {
            let (pair, campaign) = (pair as usize, all_campaigns[pair as usize]);
            let seat = |man: Entrant| {
                man.berth() as Seat * per_berth + man.stable() as Seat * per_stable + Seat::from(campaign)
            };
            (*ours, *theirs) = (seat(all_men[0][pair]), seat(all_men[1][pair]));
            *key = trials[usize::from(campaign)].within(occasion | (all_numbers[pair] - 1) as u64);
        }
    }
}
