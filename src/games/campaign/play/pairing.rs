//! Who meets whom in a round.

use rand::seq::SliceRandom;

use super::passes::{Entrant, pair_off};
use super::state::Play;
use crate::dice::Key;
use crate::error::Result;
use crate::games::campaign::fields::*;
use crate::games::campaign::step::{LaneSet, Step};
use crate::games::campaign::world::{DiceStream, World};

/// The bouts of a round in every campaign.
#[derive(Debug, Default)]
pub(in crate::games::campaign) struct Bouts {
    pub seats: [Vec<Seat>; 2],
    pub keys: Vec<Key>,
    /// Where each wave ends. The bouts of one wave can be settled at once.
    pub(super) waves: Vec<usize>,
    /// Each campaign's men who fight and are unpaired, shuffled, and its pairs in the order paired.
    fields: Vec<Vec<Entrant>>,
    pairs: Vec<Vec<[Seat; 2]>>,
}

impl Bouts {
    pub fn party(&self) -> LaneSet<'_> {
        LaneSet { seats: [&self.seats[0], &self.seats[1]], keys: &self.keys, first: 0 }
    }

    pub fn clear(&mut self) {
        self.seats.iter_mut().for_each(Vec::clear);
        self.keys.clear();
        self.waves.clear();
    }

    #[inline]
    pub fn push(&mut self, pair: [Seat; 2], key: Key) {
        self.seats[0].push(pair[0]);
        self.seats[1].push(pair[1]);
        self.keys.push(key);
    }
}

impl Play<'_> {
    pub(super) fn pair(&mut self, bouts: &mut Bouts) -> Result<()> {
        let book = &self.campaign.book;
        self.muster(bouts)?;
        if let Some(matches) = &book.matches {
            self.make_matches(matches, bouts)?;
        }
        for (field, pairs) in bouts.fields.iter().zip(&mut bouts.pairs) {
            pair_off(field, book.pairs_by_rank, pairs);
        }
        self.list(bouts);
        Ok(())
    }

    /// Shuffles those who fight.
    #[inline(never)]
    fn muster(&mut self, bouts: &mut Bouts) -> Result<()> {
        let men = self.world.men_of_all(&self.stables_of(&self.going));
        self.campaign.book.muster.run_each(&mut self.world, &men, DiceStream::Muster)?;
        bouts.fields.resize_with(self.going.len(), Vec::new);
        bouts.pairs.resize_with(self.going.len(), Vec::new);
        bouts.pairs.iter_mut().for_each(Vec::clear);
        let (world, mut first) = (&self.world, 0);
        let [fights, ranks] = [ANSWER, RANK].map(|field| world.lanes(field, 0).small());
        for (field, &campaign) in bouts.fields.iter_mut().zip(&self.going) {
            let lanes =
                first..first + world.stables_of(campaign).map(|stable| world.men_of(stable).len()).sum::<usize>();
            let (fights, ranks) = (&fights[lanes.clone()], &ranks[lanes.clone()]);
            field.resize(lanes.len(), Entrant::default());
            // Each is written, and kept only if he fights, which no branch could foresee.
            let (mut kept, first_stable) = (0, (campaign * world.stables) as Seat);
            let (entrants, shift) = (&mut field[..], world.shift);
            for ((&seat, &fights), &rank) in men[lanes.clone()].iter().zip(fights).zip(ranks) {
                entrants[kept] = Entrant { seat, rank: rank as u8, stable: ((seat >> shift) - first_stable) as u8 };
                kept += fights as usize;
            }
            field.truncate(kept);
            field.shuffle(&mut World::lots(world.key(campaign, DiceStream::Pairing, 0)));
            first = lanes.end;
        }
        Ok(())
    }

    /// The pass of `match`. In every campaign at once, the next man is tried against all who come after him.
    fn make_matches(&mut self, matches: &Step, bouts: &mut Bouts) -> Result<()> {
        let mut next = vec![0; bouts.fields.len()];
        let (mut trials, mut owners) = (Bouts::default(), Vec::new());
        while bouts.fields.iter().zip(&next).any(|(field, &next)| next < field.len()) {
            trials.clear();
            owners.clear();
            let world = &self.world;
            for (index, field) in bouts.fields.iter().enumerate() {
                let Some((man, later)) = field.get(next[index]..).and_then(<[_]>::split_first) else { continue };
                let key = world.key(self.going[index], DiceStream::Match, world.at(ID, man.seat) as u64);
                for foe in later.iter().filter(|foe| foe.stable != man.stable) {
                    let key = if matches.evaluator.rolls() { key.within(world.at(ID, foe.seat) as u64) } else { key };
                    trials.push([man.seat, foe.seat], key);
                }
                owners.push((index, trials.keys.len()));
            }
            matches.run(&mut self.world, trials.party())?;
            let mut first = 0;
            for &(index, end) in &owners {
                match (first..end).find(|&lane| self.world.lanes(ANSWER, 0).at(lane) != 0) {
                    Some(lane) => {
                        let pair = *bouts.pairs[index].push_mut([trials.seats[0][lane], trials.seats[1][lane]]);
                        bouts.fields[index].retain(|entrant| !pair.contains(&entrant.seat));
                    }
                    None => next[index] += 1,
                }
                first = end;
            }
        }
        Ok(())
    }

    /// Where settling one bout bears on the next, wave `n` has the `n`th bout of every campaign.
    #[inline(never)]
    fn list(&self, bouts: &mut Bouts) {
        let pairs = std::mem::take(&mut bouts.pairs);
        let add = |bouts: &mut Bouts, campaign, number: usize, pair| {
            bouts.push(pair, self.world.key(campaign, DiceStream::Bout, number as u64))
        };
        bouts.clear();
        if self.campaign.book.settling.iter().any(Step::is_entangled) {
            for number in 0..pairs.iter().map(Vec::len).max().unwrap_or(0) {
                for (pairs, &campaign) in pairs.iter().zip(&self.going) {
                    pairs.get(number).into_iter().for_each(|&pair| add(bouts, campaign, number, pair));
                }
                bouts.waves.push(bouts.keys.len());
            }
        } else {
            for (pairs, &campaign) in pairs.iter().zip(&self.going) {
                pairs.iter().enumerate().for_each(|(number, &pair)| add(bouts, campaign, number, pair));
            }
            bouts.waves.push(bouts.keys.len());
        }
        bouts.pairs = pairs;
    }
}
