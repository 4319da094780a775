//! Who meets whom in a round.

use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::Range;

use super::block::Block;
use super::candidates::Candidates;
use super::lineup::{ABREAST, Entrant, Lineup};
use crate::error::Result;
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

/// The pairs of men made so far for a round, in all campaigns of a block. Each campaign's are in the order paired.
#[derive(Debug, Default)]
struct Pairs {
    list: Vec<Pair>,
    /// How many each campaign has.
    counts: Vec<u16>,
}

/// Two men who are to fight.
#[derive(Debug, Clone, Copy)]
struct Pair {
    men: [Entrant; 2],
    campaign: u16,
    /// Its place among the pairs of its campaign.
    number: u16,
}

impl Pairs {
    #[inline(always)]
    fn add(&mut self, campaign: usize, men: [Entrant; 2]) {
        self.list.push(Pair { men, campaign: campaign as u16, number: self.counts[campaign] });
        self.counts[campaign] += 1;
    }

    /// Puts the first pair of every campaign first, and so on. It gives the stretch that has each number.
    fn sort_into_waves(&mut self) -> Vec<Range<usize>> {
        let most = self.counts.iter().copied().max().unwrap_or(0);
        let (mut waves, mut first) = (Vec::new(), 0);
        for number in 0..most {
            let end = first + self.counts.iter().filter(|&&count| count > number).count();
            waves.push(first..end);
            first = end;
        }
        let mut next: Vec<_> = waves.iter().map(|wave| wave.start).collect();
        for pair in self.list.clone() {
            self.list[next[usize::from(pair.number)]] = pair;
            next[usize::from(pair.number)] += 1;
        }
        waves
    }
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
        let pairs = &mut self.pairs;
        let waves = if one_by_one { pairs.sort_into_waves() } else { Vec::from([0..pairs.list.len(); 1]) };
        self.list(&block.world);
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
        pairs.list.clear();
        pairs.counts = vec![0; campaigns];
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
                let number = |man: Entrant| (man.berth() << 3 | man.stable()) as u64;
                // Two men have the same dice in every pass of a round.
                let key = world.key(campaign, DiceStream::Match, number(man));
                let foes = men.filter(|(_, foe)| foe.is_free() && foe.stable() != man.stable());
                for (place, foe) in foes.filter(|(_, foe)| pass != Pass::EqualRanks || foe.has_rank_of(man)) {
                    let key = if rolls { key.within(number(foe)) } else { key };
                    tried.push((campaign, place), [man, foe].map(|man| seat(world, campaign, man)), key);
                }
            }
            tried.keep(rules.meets.as_ref(), &mut world.population)?;
            tried.keep(rules.matches.as_ref().filter(|_| pass == Pass::Matches), &mut world.population)?;
            let mut affinities = tried.answers(rules.affinity.as_ref(), &mut world.population)?.into_iter();
            for foes in tried.labels.chunk_by(|one, other| one.0 == other.0) {
                let liked = foes.iter().zip(&mut affinities).min_by_key(|&(_, affinity)| Reverse(affinity));
                let Some((&(campaign, place), _)) = liked else { continue };
                let (men, lane) = (&mut lineups[campaign / ABREAST].men, campaign % ABREAST);
                pairs.add(campaign, [men[turn][lane], men[place][lane]]);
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
            for &pass in passes {
                block.world.population.engine.run(
                    #[inline(always)]
                    || lineup.pair_off(pass == Pass::EqualRanks, |lane, men| pairs.add(first + lane, men)),
                );
            }
        }
    }

    #[inline(never)]
    fn list(&mut self, world: &World) {
        let (pairs, bouts) = (&self.pairs.list, &mut self.bouts);
        bouts.clear();
        for (side, seats) in bouts.seats.iter_mut().enumerate() {
            seats.extend(pairs.iter().map(|pair| seat(world, pair.campaign.into(), pair.men[side])));
        }
        let key = |pair: &Pair| world.key(pair.campaign.into(), DiceStream::Bout, pair.number.into());
        bouts.keys.extend(pairs.iter().map(key));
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
