//! Who meets whom in a round.

use std::ops::Range;

use super::passes::{Entrant, Passes, shuffle};
use super::state::Play;
use crate::bind::RANKS;
use crate::error::Result;
use crate::games::campaign::events::Bouts;
use crate::games::campaign::world::DiceStream;
use crate::play::population::{LaneSet, Seat, Step};

/// Room for pairing, used again in each round.
#[derive(Debug, Default)]
pub(super) struct Pairing {
    pub bouts: Bouts,
    passes: Passes,
    /// Each campaign's men who fight and are unpaired, shuffled, and the rows of its pairs in the order paired.
    fields: Vec<Vec<Entrant>>,
    pairs: Vec<Vec<[u16; 2]>>,
}

impl Play<'_> {
    /// Lists the bouts, and gives the waves in which they are to be settled.
    pub(super) fn pair(&mut self, bouts: &mut Bouts) -> Result<Vec<Range<usize>>> {
        let steps = &self.campaign.steps;
        self.muster()?;
        if let Some(matches) = &steps.matches {
            self.make_matches(matches)?;
        }
        self.pair_the_rest();
        // A story settles one bout at a time, so that each stands with what came of it.
        let one_by_one = steps.settling.iter().any(Step::is_entangled) || self.world.population.keeps_journal();
        Ok(self.list(bouts, one_by_one))
    }

    /// Shuffles those who fight.
    #[inline(never)]
    fn muster(&mut self) -> Result<()> {
        let men = self.world.population.present();
        let lanes = LaneSet::under(&men, self.world.occasion(DiceStream::Muster));
        let [fights, ranks] = self.campaign.steps.muster.ask(&mut self.world.population, lanes)?;
        let campaigns = self.world.population.trials();
        let rows = fights.small().chunks(campaigns).zip(ranks.small().chunks(campaigns));
        let stables = (0..self.campaign.trainers.len() as u8).cycle();
        let rows: Vec<_> = (0..).zip(stables).zip(rows).filter(|(_, (fights, _))| fights.contains(&1)).collect();
        let Pairing { fields, pairs, .. } = &mut self.pairing;
        fields.resize_with(campaigns, Vec::new);
        pairs.resize_with(campaigns, Vec::new);
        pairs.iter_mut().for_each(Vec::clear);
        for (campaign, field) in fields.iter_mut().enumerate() {
            field.resize(rows.len(), Entrant::default());
            let entrants = &mut field[..];
            let mut kept = 0;
            // Each is written, and kept only if he fights, which no branch could foresee.
            for &((row, stable), (fights, ranks)) in &rows {
                entrants[kept] = Entrant { row, rank: ranks[campaign] as u8, stable };
                kept += fights[campaign] as usize;
            }
            field.truncate(kept);
            shuffle(field, self.world.key(campaign, DiceStream::Pairing, 0));
        }
        Ok(())
    }

    /// The pass of `match`. In every campaign at once, the next man is tried against all who come after him.
    fn make_matches(&mut self, matches: &Step) -> Result<()> {
        let campaigns = self.world.population.trials();
        let Pairing { fields, pairs, .. } = &mut self.pairing;
        let mut next = vec![0; campaigns];
        let mut tried = Bouts::default();
        let mut ends = Vec::new();
        while fields.iter().zip(&next).any(|(field, &next)| next < field.len()) {
            tried.clear();
            ends.clear();
            for (campaign, field) in fields.iter().enumerate() {
                let Some((man, later)) = field.get(next[campaign]..).and_then(<[_]>::split_first) else { continue };
                let key = self.world.key(campaign, DiceStream::Match, man.row.into());
                for foe in later.iter().filter(|foe| foe.stable != man.stable) {
                    let key = if matches.evaluator.rolls() { key.within(foe.row.into()) } else { key };
                    tried.push([man.row, foe.row].map(|row| seat(row, campaign, campaigns)), key);
                }
                ends.push((campaign, tried.count()));
            }
            let made = matches.select(&mut self.world.population, tried.lanes())?;
            let mut first = 0;
            for &(campaign, end) in &ends {
                match (first..end).find(|&lane| made.holds(lane)) {
                    Some(lane) => {
                        let pair = tried.pair(lane).map(|seat| (seat as usize / campaigns) as u16);
                        fields[campaign].retain(|entrant| !pair.contains(&entrant.row));
                        pairs[campaign].push(pair);
                    }
                    None => next[campaign] += 1,
                }
                first = end;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn pair_the_rest(&mut self) {
        let Pairing { passes, fields, pairs, .. } = &mut self.pairing;
        for (field, pairs) in fields.iter_mut().zip(pairs) {
            if self.campaign.steps.pairs_by_rank {
                passes.pair_off(field, RANKS.len(), pairs);
            }
            passes.pair_off(field, 1, pairs);
        }
    }

    /// If they are settled `one_by_one`, wave `n` has the `n`th bout of every campaign. Else all are one wave.
    #[inline(never)]
    fn list(&self, bouts: &mut Bouts, one_by_one: bool) -> Vec<Range<usize>> {
        let all = &self.pairing.pairs;
        let most = all.iter().map(Vec::len).max().unwrap_or(0);
        let count = all.iter().map(Vec::len).sum();
        let Bouts { seats: [firsts, seconds], keys } = bouts;
        firsts.resize(count + 1, 0);
        seconds.resize(count + 1, 0);
        keys.resize(count + 1, self.world.key(0, DiceStream::Bout, 0));
        let mut waves = Vec::new();
        let mut listed = 0;
        for number in 0..most {
            let first = listed;
            for (campaign, pairs) in all.iter().enumerate() {
                // Each is written, and kept only if the campaign has so many bouts.
                let Some(pair) = pairs.get(number.min(pairs.len().wrapping_sub(1))) else { continue };
                firsts[listed] = seat(pair[0], campaign, all.len());
                seconds[listed] = seat(pair[1], campaign, all.len());
                keys[listed] = self.world.key(campaign, DiceStream::Bout, number as u64);
                listed += usize::from(number < pairs.len());
            }
            waves.push(first..listed);
        }
        firsts.truncate(count);
        seconds.truncate(count);
        keys.truncate(count);
        if one_by_one { waves } else { Vec::from([0..count; 1]) }
    }
}

/// The seat in a row, of one of so many campaigns.
#[inline(always)]
fn seat(row: u16, campaign: usize, campaigns: usize) -> Seat {
    (usize::from(row) * campaigns + campaign) as Seat
}
