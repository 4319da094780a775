//! Who meets whom in a round.

use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::Range;

use super::block::Block;
use super::candidates::Candidates;
use super::lineup::{ABREAST, Entrant, Lineup};
use super::pairs::Pairs;
use crate::error::Result;
use crate::eval::Chore;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::steps::PairingSteps;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::population::{LaneSet, Seat};

/// The matchmaker that pairs men for a round's bouts. Its buffers are reused from round to round.
#[derive(Debug, Default)]
pub(crate) struct Matchmaker {
    pub bouts: Bouts,
    lineups: Vec<Lineup>,
    pairs: Pairs,
}

/// One pass of pairing, by who may be paired in it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Matches,
    EqualRanks,
    Anyone,
}

impl Matchmaker {
    /// Lists the bouts, and gives the waves in which they are to be settled.
    pub(super) fn pair(&mut self, block: &mut Block) -> Result<Vec<Range<usize>>> {
        let steps = &block.campaign.steps;
        self.muster(block)?;
        let rules = &steps.pairing;
        if rules.matches.is_some() {
            self.pair_by_rules(&mut block.world, rules, Pass::Matches)?;
        }
        let passes: &[Pass] = if steps.pairs_by_rank { &[Pass::EqualRanks, Pass::Anyone] } else { &[Pass::Anyone] };
        if rules.meets.is_none() && rules.affinity.is_none() {
            self.pair_in_order(block, passes);
        } else {
            for &pass in passes {
                self.pair_by_rules(&mut block.world, rules, pass)?;
            }
        }
        // A story settles one bout at a time, so that each stands with what came of it.
        let one_by_one = steps.bouts_are_entangled() || block.world.population.keeps_journal();
        let mut order = self.pairs.order(block.world.population.engine);
        let waves = if one_by_one { self.pairs.sort_into_waves(&mut order) } else { Vec::from([0..order.len(); 1]) };
        self.pairs.list(&order, &block.world, &mut self.bouts);
        Ok(waves)
    }

    /// Shuffles those who fight.
    fn muster(&mut self, block: &mut Block) -> Result<()> {
        let men = block.world.population.present();
        let lanes = LaneSet::under(&men, block.world.occasion(DiceStream::Muster));
        let [fights, ranks] = block.campaign.steps.muster.ask(&mut block.world.population, lanes)?;
        let world = &block.world;
        let campaigns = world.population.trials();
        let stables = block.campaign.trainers.len();
        let Matchmaker { lineups, pairs, .. } = self;
        pairs.clear(campaigns);
        lineups.resize_with(campaigns.div_ceil(ABREAST), Lineup::default);
        for (first, lineup) in (0..).step_by(ABREAST).zip(lineups) {
            let keys = from_fn(|lane| world.key((first + lane).min(campaigns - 1), DiceStream::Pairing, 0));
            let rows = fights.small().chunks(campaigns).zip(ranks.small().chunks(campaigns));
            let seats = (0..).flat_map(|berth| (0..stables).map(move |stable| (berth, stable)));
            world.population.engine.run(
                #[inline(always)]
                || {
                    lineup.men.clear();
                    for ((fights, ranks), (berth, stable)) in rows.zip(seats) {
                        let (fights, ranks) = (abreast(&fights[first..]), abreast(&ranks[first..]));
                        let mut men = [Entrant::new(berth, stable, 0, false); ABREAST];
                        for (lane, man) in men.iter_mut().enumerate() {
                            *man = Entrant::new(berth, stable, ranks[lane], fights[lane] != 0);
                        }
                        lineup.men.push(men);
                    }
                    lineup.shuffle(&keys);
                },
            );
        }
        Ok(())
    }

    /// A pass that asks the rules. In every campaign at once, the man whose turn it is is tried against all who come
    /// after. Whoever is still free before him has been tried against him already.
    fn pair_by_rules(&mut self, world: &mut World, rules: &PairingSteps, pass: Pass) -> Result<()> {
        let Matchmaker { lineups, pairs, .. } = self;
        let (mut tried, rolls) = (Candidates::default(), rules.roll());
        for turn in 0..lineups.iter().map(|lineup| lineup.men.len()).max().unwrap_or(0) {
            tried.clear();
            for campaign in 0..world.population.trials() {
                let men = lineups[campaign / ABREAST].men.iter().map(|men| men[campaign % ABREAST]);
                let mut men = men.enumerate().skip(turn);
                let Some((_, man)) = men.next().filter(|(_, man)| man.is_free()) else { continue };
                Chore::Visit.count(men.len());
                let number = |man: Entrant| (man.berth() << 3 | man.stable()) as u64;
                // Two men have the same dice in every pass of a round.
                let key = world.key(campaign, DiceStream::Match, number(man));
                let foes = men.filter(|(_, foe)| foe.is_free() && foe.stable() != man.stable());
                for (place, foe) in foes.filter(|(_, foe)| pass != Pass::EqualRanks || foe.has_rank_of(man)) {
                    let key = if rolls { key.within(number(foe)) } else { key };
                    tried.push((campaign, place), [man, foe].map(|man| seat(world, campaign, man)), key);
                }
            }
            Chore::Visit.count(5 * tried.labels.len());
            tried.keep(rules.meets.as_ref(), &mut world.population)?;
            tried.keep(rules.matches.as_ref().filter(|_| pass == Pass::Matches), &mut world.population)?;
            let mut affinities = tried.answers(rules.affinity.as_ref(), &mut world.population)?.into_iter();
            for foes in tried.labels.chunk_by(|one, other| one.0 == other.0) {
                let liked = foes.iter().zip(&mut affinities).min_by_key(|&(_, affinity)| Reverse(affinity));
                let Some((&(campaign, place), _)) = liked else { continue };
                let (men, lane) = (&mut lineups[campaign / ABREAST].men, campaign % ABREAST);
                pairs.add(campaign, [&[men[turn][lane]], &[men[place][lane]]]);
                men[turn][lane].take();
                men[place][lane].take();
            }
        }
        Ok(())
    }

    /// The same passes where no rule tells one foe from another, so that each man takes the first.
    fn pair_in_order(&mut self, block: &Block, passes: &[Pass]) {
        let Matchmaker { lineups, pairs, .. } = self;
        for (first, lineup) in (0..).step_by(ABREAST).zip(lineups) {
            Chore::Stream.count(block.world.population.trials().min(ABREAST) * lineup.men.len().pow(2) / 2);
            for &pass in passes {
                block.world.population.engine.run(
                    #[inline(always)]
                    || {
                        lineup.pair_off(
                            pass == Pass::EqualRanks,
                            #[inline(always)]
                            |met| pairs.add(first, met),
                        )
                    },
                );
            }
        }
    }
}

#[inline(always)]
fn seat(world: &World, campaign: usize, man: Entrant) -> Seat {
    world.population.seat(campaign, man.stable(), man.berth())
}

/// The values of the first campaigns, and 0 for any that a lineup lacks.
#[inline(always)]
fn abreast(values: &[i16]) -> [i16; ABREAST] {
    values.first_chunk().copied().unwrap_or_else(|| from_fn(|lane| values.get(lane).copied().unwrap_or(0)))
}
