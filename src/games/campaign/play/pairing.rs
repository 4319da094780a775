//! Who meets whom in a round.

use std::array::from_fn;
use std::ops::Range;

use super::block::Block;
use super::lineup::{ABREAST, Entrant, Lineup};
use crate::error::Result;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::world::{DiceStream, World};
use crate::play::population::{LaneSet, Seat, Step};

/// The matchmaker that pairs men for a round's bouts. Its buffers are reused from round to round.
#[derive(Debug, Default)]
pub(crate) struct Matchmaker {
    pub bouts: Bouts,
    lineups: Vec<Lineup>,
    pairs: Pairs,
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
        if let Some(matches) = &steps.matches {
            self.make_matches(&mut block.world, matches)?;
        }
        self.pair_the_rest(block);
        // A story settles one bout at a time, so that each stands with what came of it.
        let one_by_one = steps.settling.iter().any(Step::is_entangled) || block.world.population.keeps_journal();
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

    /// The pass of `match`. In every campaign at once, the man whose turn it is is tried against all who come after.
    fn make_matches(&mut self, world: &mut World, matches: &Step) -> Result<()> {
        let Matchmaker { lineups, pairs, .. } = self;
        let mut tried = Bouts::default();
        let mut foes = Vec::new();
        for turn in 0..lineups.iter().map(|lineup| lineup.men.len()).max().unwrap_or(0) {
            tried.clear();
            foes.clear();
            for campaign in 0..world.population.trials() {
                let men = lineups[campaign / ABREAST].men.iter().map(|men| men[campaign % ABREAST]);
                let mut men = men.enumerate().skip(turn);
                let Some((_, man)) = men.next().filter(|(_, man)| man.is_free()) else { continue };
                let number = |man: Entrant| (man.berth() << 3 | man.stable()) as u64;
                let key = world.key(campaign, DiceStream::Match, number(man));
                for (place, foe) in men.filter(|(_, foe)| foe.is_free() && foe.stable() != man.stable()) {
                    let key = if matches.evaluator.rolls() { key.within(number(foe)) } else { key };
                    tried.push([man, foe].map(|man| seat(world, campaign, man)), key);
                    foes.push((campaign, place));
                }
            }
            for lane in matches.select(&mut world.population, tried.lanes())?.seats() {
                let (campaign, place) = foes[lane as usize];
                let (men, lane) = (&mut lineups[campaign / ABREAST].men, campaign % ABREAST);
                if men[turn][lane].is_free() {
                    pairs.add(campaign, [men[turn][lane], men[place][lane]]);
                    men[turn][lane].take();
                    men[place][lane].take();
                }
            }
        }
        Ok(())
    }

    fn pair_the_rest(&mut self, block: &Block) {
        let Matchmaker { lineups, pairs, .. } = self;
        let passes: &[bool] = if block.campaign.steps.pairs_by_rank { &[true, false] } else { &[false] };
        for (first, lineup) in (0..).step_by(ABREAST).zip(lineups) {
            for &by_rank in passes {
                block.world.population.engine.run(
                    #[inline(always)]
                    || lineup.pair_off(by_rank, |lane, men| pairs.add(first + lane, men)),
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
