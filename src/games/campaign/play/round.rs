//! A round: its bouts are all fought, and then settled in the order paired.

use std::ops::Range;

use super::berths;
use super::block::Block;
use super::effects;
use super::pairing::Matchmaker;
use crate::dice::Key;
use crate::error::Result;
use crate::games::campaign::events::{Bouts, Departures, Event};
use crate::games::campaign::fields::*;
use crate::games::campaign::steps::Steps;
use crate::games::campaign::world::DiceStream;
use crate::play::population::{GROUP, Seat, Step, places_raised};

pub(crate) fn round(block: &mut Block, pairing: &mut Matchmaker) -> Result<()> {
    block.emit(Event::RoundBegins);
    let waves = pairing.pair(block)?;
    fight(block, &block.campaign.steps.bout, &mut pairing.bouts, waves)
}

pub(crate) fn begin_given_round(block: &mut Block) {
    block.emit(Event::RoundBegins);
}

/// Bouts of one round that were fought at the table. The fields of their encounters say how each ended.
pub(crate) fn given_bouts(block: &mut Block, bouts: &mut Bouts) -> Result<()> {
    let waves = (0..bouts.count()).map(|bout| bout..bout + 1).collect();
    fight(block, &block.campaign.steps.single().given, bouts, waves)
}

/// A win over nobody. The rules need a foe, so the man's double stands in a vacant place of another stable, which is
/// left as it was. No effect is played, since one might reach the double.
pub(crate) fn given_bye(block: &mut Block, man: Seat, key: Key) -> Result<()> {
    let (steps, population) = (&block.campaign.steps, &mut block.world.population);
    let stable = (population.at(GROUP, man) as usize + 1) % block.campaign.trainers.len();
    let (double, before) = population.stand_in(man, stable);
    for field in [ID, ACCOLADES, STREAK, BOUTS] {
        population.set(field, double, 0);
    }
    let mut bouts = Bouts::default();
    bouts.push([man, double], key);
    steps.single().given.run(population, bouts.lanes())?;
    note_careers(block, &bouts);
    block.emit(Event::Fought(&bouts));
    block.emit(Event::Settling(0..1));
    for step in steps.settling.iter().flatten() {
        step.run(&mut block.world.population, bouts.lanes())?;
    }
    let population = &mut block.world.population;
    for (field, value) in before {
        population.set(field, double, value);
    }
    population.hush(double);
    population.side_mut(FATE, 1).set(0, Fate::Stays as i64);
    population.side_mut(ACCOLADE, 1).set(0, 0);
    if !steps.effects.after_bout.is_empty() {
        block.emit(Event::Judged(&bouts, 0..1));
    }
    block.emit(Event::Settled(&bouts, 0..1));
    berths::leave(block, &leavers(block, &bouts, 0..1));
    Ok(())
}

fn fight(block: &mut Block, bout: &Step, bouts: &mut Bouts, waves: Vec<Range<usize>>) -> Result<()> {
    block.emit(Event::Paired(bouts));
    if bouts.count() > 0 {
        bout.run(&mut block.world.population, bouts.lanes())?;
        note_careers(block, bouts);
    }
    block.emit(Event::Fought(bouts));
    waves.into_iter().filter(|wave| !wave.is_empty()).try_for_each(|wave| settle(block, bouts, wave))?;
    // A man may have had a bout still to be settled.
    effects::dismiss(block);
    Ok(())
}

#[inline(never)]
fn note_careers(block: &mut Block, bouts: &Bouts) {
    let population = &mut block.world.population;
    let mut results = std::mem::take(&mut population[RESULT]);
    results.fill(0);
    for side in 0..2 {
        let results = results.small_mut();
        let endings = population.side(ENDING, side).small().iter().zip(population.side(ENDING, 1 - side).small());
        for (&seat, (&own, &foes)) in bouts.seats[side].iter().zip(endings) {
            results[seat as usize] = 1 + i16::from((own == 0) & (foes != 0));
        }
    }
    let engine = population.engine;
    let [entered, wins, has_fought, fought] = population.small_columns([ENTERED, WINS, HAS_FOUGHT, FOUGHT]);
    let stables = fought.len();
    let careers = entered.chunks_mut(stables).zip(wins.chunks_mut(stables));
    let berths = results.small().chunks(stables).zip(careers).zip(has_fought.chunks_mut(stables));
    for ((results, (entered, wins)), has_fought) in berths {
        engine.run(
            #[inline(always)]
            || {
                for ((&result, entered), wins) in results.iter().zip(entered).zip(wins) {
                    *entered += i16::from(result > 0);
                    *wins += result >> 1;
                }
                for ((&result, has_fought), fought) in results.iter().zip(has_fought).zip(&mut *fought) {
                    *fought += i16::from(result > 0) & !*has_fought;
                    *has_fought |= i16::from(result > 0);
                }
            },
        );
    }
    population[RESULT] = results;
}

/// Settles bouts that have no bearing on each other.
fn settle(block: &mut Block, bouts: &mut Bouts, wave: Range<usize>) -> Result<()> {
    let Steps { settling: [first, verdict, last], effects, .. } = &block.campaign.steps;
    let run = |block: &mut Block, bouts: &Bouts, steps: &[Step]| {
        steps
            .iter()
            .try_for_each(|step| step.run(&mut block.world.population, bouts.lanes().part(wave.clone())).map(drop))
    };
    block.emit(Event::Settling(wave.clone()));
    run(block, bouts, first)?;
    effects::play_for_bouts(block, &effects.before_verdict, DiceStream::BeforeVerdict, bouts, wave.clone())?;
    run(block, bouts, verdict)?;
    if !effects.after_bout.is_empty() {
        block.emit(Event::Judged(bouts, wave.clone()));
        effects::play_for_bouts(block, &effects.after_bout, DiceStream::AfterBout, bouts, wave.clone())?;
    }
    run(block, bouts, last)?;
    block.emit(Event::Settled(bouts, wave.clone()));
    berths::leave(block, &leavers(block, bouts, wave));
    Ok(())
}

#[inline(never)]
fn leavers(block: &Block, bouts: &Bouts, wave: Range<usize>) -> Departures {
    let mut leavers = Departures::default();
    for (side, seats) in bouts.seats.iter().enumerate() {
        let fates = &block.world.population.side(FATE, side).small()[wave.clone()];
        const { assert!(Fate::Stays as i16 == 0) };
        let lanes = places_raised(block.world.population.engine, fates);
        leavers.seats.extend(lanes.iter().map(|&lane| seats[wave.start + lane as usize]));
        leavers.fates.extend(lanes.iter().map(|&lane| Fate::ALL[fates[lane as usize] as usize]));
    }
    leavers
}
