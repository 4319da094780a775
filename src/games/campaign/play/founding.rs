//! Founding: berths, preferred and excluded types, blackballing, and the first men.

use rand::RngExt;

use super::block::Block;
use super::men;
use crate::error::Result;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Event, Exclusions};
use crate::games::campaign::fields::*;
use crate::games::campaign::roster::COUNT_FIELDS;
use crate::games::campaign::trainer::{FoundingPick, TypeWish};
use crate::games::campaign::world::{DiceStream, ManOrigin};
use crate::play::population::{Cells, Field, GROUP, Level, Mask, Seat};

pub(crate) fn found(block: &mut Block) -> Result<()> {
    let Campaign { steps, past, .. } = block.campaign;
    for field in [GAME, ROUND, PLACE] {
        block.world.population[field].fill(1);
    }
    block.emit(Event::FoundingBegins);
    block.run(&steps.arena_start, &block.going.clone(), DiceStream::Founding)?;
    recall(block, &past.arena, 0);
    block.emit(Event::Changed(&steps.arena_start));

    let stables = block.in_play(Level::Group);
    let named: Vec<Option<usize>> = stables.seats().into_iter().map(|stable| choose(block, stable)).collect();
    let blackball_at = start(block, &stables)?;
    let mut again = vec![0; named.len()];
    for campaign in 0..block.world.population.trials() {
        if let Some(barred) = &past.barred {
            for &kind in barred.iter() {
                block.barred[campaign].insert(kind);
            }
            continue;
        }
        let exclusions = settle_exclusions(block, campaign, &named, &blackball_at);
        block.emit(Event::ExclusionsSettled(&exclusions));
        for &stable in &exclusions.blackballed {
            choose_again(block, stable, &exclusions);
            again[stable as usize] = 1;
        }
    }
    start(block, &Mask::of(&again))?;
    let wanted: Vec<_> = stables.seats().into_iter().map(|stable| wanted_by(block, stable)).collect();
    block.wanted = wanted.iter().map(|kind| kind.map_or(-1, |kind| kind as i16)).collect();
    block.wants_specialist =
        wanted.iter().map(|kind| kind.is_some_and(|kind| block.campaign.specialists[kind])).collect();

    let most_berths = block.world.population[BERTHS].small().iter().fold(0, |most, &berths| berths.max(most));
    block.world.population.reserve(most_berths as usize);
    seat_veterans(block)?;
    fill_berths(block, stables)
}

/// Starts some stables, and gives their `blackball_at`.
fn start(block: &mut Block, stables: &Mask) -> Result<Cells> {
    let blackball_at = block.ask(&block.campaign.steps.stable_start, stables, DiceStream::Founding)?;
    for (stable, state) in block.campaign.past.stables.iter().enumerate() {
        recall(block, state, stable);
    }
    block.emit(Event::StablesStarted);
    Ok(blackball_at)
}

/// Sets what a book says of the arena or one stable, in every campaign. The rolls that it replaces are not told.
fn recall(block: &mut Block, state: &[(Field, i64)], stable: usize) {
    let population = &mut block.world.population;
    for &(field, value) in state {
        population.take_journal();
        for campaign in 0..population.trials() {
            population.set(field, population.seat(campaign, stable, 0), value);
        }
    }
}

fn index_of(block: &Block, stable: Seat) -> usize {
    block.world.population[GROUP].at(stable as usize) as usize
}

fn preferred_type(block: &Block, stable: Seat) -> usize {
    block.world.population[PREFERS].at(stable as usize) as usize
}

/// Sets a trainer's preferred type, and gives the one that he would exclude.
fn choose(block: &mut Block, stable: Seat) -> Option<usize> {
    let trainer = &block.campaign.trainers[index_of(block, stable)];
    let mut lots = block.world.lots(stable, DiceStream::Choosing, 0);
    let mut any_but = |other: Option<usize>| {
        let choices = block.campaign.types.len() - usize::from(other.is_some());
        let drawn = (choices > 0).then(|| lots.random_range(0..choices))?;
        Some(drawn + usize::from(other.is_some_and(|other| drawn >= other)))
    };
    let prefers = trainer.prefers.named().or_else(|| any_but(trainer.excludes.named())).unwrap_or(0);
    block.world.population[PREFERS].set(stable as usize, prefers as i64);
    if trainer.excludes == TypeWish::Random { any_but(Some(prefers)) } else { trainer.excludes.named() }
}

/// Bars the types that stay excluded, and finds the stables that must start again.
fn settle_exclusions(block: &mut Block, campaign: usize, named: &[Option<usize>], blackball_at: &Cells) -> Exclusions {
    let stables = block.world.population.groups_of(campaign);
    let named = stables.clone().map(|stable| named[stable as usize]);
    let is_blackballed = |&stable: &Seat| {
        let against = named.clone().filter(|&kind| kind == Some(preferred_type(block, stable))).count() as i64;
        against > 0 && against >= blackball_at.at(stable as usize)
    };
    let blackballed: Vec<Seat> = stables.clone().filter(is_blackballed).collect();
    let is_barred = |kind: usize| {
        let prefers = |stable: Seat| preferred_type(block, stable) == kind;
        !stables.clone().any(prefers) || blackballed.iter().copied().any(prefers)
    };
    let named: Vec<_> = named.map(|kind| kind.map(|kind| (kind, is_barred(kind)))).collect();
    for &(kind, _) in named.iter().flatten().filter(|(_, is_barred)| *is_barred) {
        block.barred[campaign].insert(kind);
    }
    Exclusions { campaign, named, blackballed }
}

/// A blackballed stable prefers a type that nobody named.
fn choose_again(block: &mut Block, stable: Seat, exclusions: &Exclusions) {
    let is_open = |&kind: &usize| exclusions.named.iter().flatten().all(|&(named, _)| named != kind);
    let open: Vec<usize> = (0..block.campaign.types.len()).filter(is_open).collect();
    if !open.is_empty() {
        let drawn = block.world.lots(stable, DiceStream::Blackballing, 0).random_range(0..open.len());
        block.world.population[PREFERS].set(stable as usize, open[drawn] as i64);
    }
}

fn wanted_by(block: &Block, stable: Seat) -> Option<usize> {
    let wish = block.campaign.trainers[index_of(block, stable)].bids_for;
    let kind = if wish == TypeWish::Preferred { Some(preferred_type(block, stable)) } else { wish.named() };
    kind.filter(|&kind| !block.is_barred(stable, kind))
}

fn seat_veterans(block: &mut Block) -> Result<()> {
    for campaign in 0..block.world.population.trials() {
        block.world.population[LAST_ID].set(campaign, block.campaign.names.len() as i64);
    }
    let mut newcomers = Vec::new();
    for (id, veteran) in (1..).zip(&block.campaign.veterans) {
        for campaign in 0..block.world.population.trials() {
            let stable = block.world.population.seat(campaign, veteran.stable, 0);
            let seat = *newcomers.push_mut(men::join(block, stable, veteran.kind));
            block.world.population.set(ID, seat, id);
            for (field, count) in COUNT_FIELDS.into_iter().zip(veteran.counts) {
                block.world.population.set(field, seat, count);
            }
        }
    }
    men::enrol(block, &newcomers, ManOrigin::Roster, None)?;
    let population = &mut block.world.population;
    for (veteran, seats) in block.campaign.veterans.iter().zip(newcomers.chunks(population.trials())) {
        for &(field, value) in &veteran.state {
            for &seat in seats.iter() {
                population.set(field, seat, value);
            }
        }
    }
    Ok(())
}

/// The preferred type, the picks and the rolled classes, for each stable that is not on the roster.
fn fill_berths(block: &mut Block, mut stables: Mask) -> Result<()> {
    let steps = &block.campaign.steps;
    // It also sets the limit on specialists, which an arrival at any stable needs.
    let preferred_berths = block.ask(&steps.plan_berths, &stables, DiceStream::Founding)?;
    let is_new = |&which: &i16| !block.campaign.past.is_founded[which as usize];
    stables.keep(block.world.population[GROUP].small().iter().map(is_new));
    let chances = steps.lots.chances(&block.world.population, &stables)?;
    let mut newcomers = Vec::new();
    for stable in stables.seats() {
        let mut lots = block.world.lots(stable, DiceStream::Recruiting, 0);
        let preferred = FoundingPick::Type(preferred_type(block, stable));
        let preferred = std::iter::repeat_n(preferred, preferred_berths.at(stable as usize) as usize);
        for founder in preferred.chain(block.campaign.trainers[index_of(block, stable)].founders.iter().copied()) {
            if !block.has_room(stable) {
                break;
            }
            let kind = match founder {
                FoundingPick::Type(kind) => Some(kind),
                FoundingPick::Class(class) => {
                    chances.of(stable).classes[class].draw(|kind| !block.is_barred(stable, kind), &mut lots)
                }
            };
            if let Some(kind) = kind.filter(|&kind| block.allows(stable, kind)) {
                newcomers.push(men::join(block, stable, kind));
            }
        }
    }
    men::enrol(block, &newcomers, ManOrigin::Founding, Some(&steps.starting_skill))
}
