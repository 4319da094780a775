//! Playing a moment's effects, and what setting a fact of play brings with it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::berths;
use super::block::Block;
use crate::bind::MAX_METRIC;
use crate::error::{Problem, Result};
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::events::{Bouts, Departures, Event};
use crate::games::campaign::fields::*;
use crate::games::campaign::world::{DiceStream, LEVEL_SHIFT, World};
use crate::names::position;
use crate::play::population::{
    Assignment, EffectSteps, Field, GROUP, LaneDice, Level, NewValue, Occasion, Population, Seat,
};
use crate::rules::roster::MAX_BERTHS;

/// A field's values, with what they were before some effects.
pub(crate) type Undo = Vec<(Field, NewValue)>;

/// The new seat of each man who has changed stable, by the one that he had.
type Moves = FxHashMap<Seat, Seat>;

fn occasion(world: &World, stream: DiceStream, seats: Vec<Vec<Seat>>) -> Occasion {
    let dice = |number, level| LaneDice::Own(number | (level as u64) << LEVEL_SHIFT);
    Occasion { seats, encounters: None, dice, number: world.occasion(stream) }
}

fn of_bouts(world: &World, stream: DiceStream, bouts: &Bouts, wave: Range<usize>) -> Occasion {
    let seats = bouts.seats.iter().map(|seats| seats[wave.clone()].to_vec()).collect();
    let mut occasion = occasion(world, stream, seats);
    if world.population.named_dice.is_some() {
        // The onlookers' dice follow the bout's, since its round may hang on the order of a sheet's rows.
        occasion.number = world.occasion_of_games(stream) | bouts.keys[wave.start].0 >> (64 - LEVEL_SHIFT);
    }
    Occasion { encounters: Some((bouts.keys[wave.clone()].to_vec(), wave.start)), ..occasion }
}

/// Plays the effects of a moment that comes for every man, stable and arena.
pub(super) fn play_for_all(block: &mut Block, effects: &[EffectSteps], stream: DiceStream) -> Result<()> {
    for effect in effects {
        let owners = block.in_play(effect.owners).seats();
        play(block, effect, &mut occasion(&block.world, stream, vec![owners]))?;
        dismiss(block);
    }
    Ok(())
}

/// Plays the effects of `join`. A stable may not buy again for one who leaves at once, or it might never stop.
pub(super) fn play_for_newcomers(block: &mut Block, men: &[Seat]) -> Result<()> {
    let mut occasion = occasion(&block.world, DiceStream::Joining, vec![men.to_vec()]);
    for effect in &block.campaign.steps.effects.join {
        let before = block.world.population[PURCHASES].clone();
        play(block, effect, &mut occasion)?;
        if dismiss(block) || block.campaign.moving.is_some() {
            berths::clear_berths(block);
            let (population, present) = (&mut block.world.population, &mut occasion.seats[0]);
            for (now, &before) in population[PURCHASES].small_mut().iter_mut().zip(before.small()) {
                *now = before.min(*now);
            }
            present.retain(|&man| population.is_taken(man));
        }
    }
    Ok(())
}

/// Plays the effects of a moment of some bouts, whose men it follows if they change stable.
pub(super) fn play_for_bouts(
    block: &mut Block,
    effects: &[EffectSteps],
    stream: DiceStream,
    bouts: &mut Bouts,
    wave: Range<usize>,
) -> Result<()> {
    for effect in effects {
        let moves = play(block, effect, &mut of_bouts(&block.world, stream, bouts, wave.clone()))?;
        if !moves.is_empty() {
            // The bouts before these are settled, and their seats may have new men.
            for seat in bouts.seats.iter_mut().flat_map(|seats| &mut seats[wave.start..]) {
                *seat = moves.get(seat).copied().unwrap_or(*seat);
            }
        }
    }
    Ok(())
}

/// Plays the effects of `before_verdict` for bouts that are only tried out, so that nobody changes stable. It gives
/// what undoes them.
pub(crate) fn try_before_verdict(campaign: &Campaign, world: &mut World, bouts: &Bouts) -> Result<Undo> {
    let mut undo = Undo::new();
    for effect in &campaign.steps.effects.before_verdict {
        let occasion = of_bouts(world, DiceStream::BeforeVerdict, bouts, 0..bouts.count());
        let firing = effect.fire(&mut world.population, &occasion)?;
        for assignment in &effect.assignments {
            undo.extend(assignment.decks_now(&world.population));
            let mut values = assignment.work_out(&mut world.population, &firing)?;
            confine(&world.population, assignment.field, &mut values, &occasion.seats);
            assignment.write(&mut world.population, &values);
            undo.extend(values.into_iter().map(|value| (assignment.field, value)));
        }
    }
    Ok(undo)
}

pub(crate) fn undo(population: &mut Population, undo: Undo) {
    for (field, NewValue { place: (place, side), old, .. }) in undo.into_iter().rev() {
        population.side_mut(field, side).set(place, old);
    }
}

/// Plays one effect.
fn play(block: &mut Block, effect: &EffectSteps, occasion: &mut Occasion) -> Result<Moves> {
    let mut firing = effect.fire(&mut block.world.population, occasion)?;
    let (mut changes, mut all_moves) = (Vec::new(), Moves::default());
    let is_told = block.world.population.keeps_journal();
    for assignment in &effect.assignments {
        let mut values = assignment.work_out(&mut block.world.population, &firing)?;
        let (population, field) = (&block.world.population, assignment.field);
        let awaits_verdict = occasion.encounters.is_some() && is_before_verdict(block.campaign, effect);
        confine(population, field, &mut values, if awaits_verdict { &occasion.seats } else { &[] });
        if Some(field) == block.campaign.moving {
            values.retain(|value| !is_dead(block, effect, occasion, value.seat));
            for value in &mut values {
                value.old = population.at(GROUP, value.seat);
            }
        }
        values.retain(|value| value.new != value.old);
        changes.extend(assignment.told(&values).take_while(|_| is_told));
        if Some(field) == block.campaign.moving {
            let moves = change_stables(block, assignment, &values)?;
            // The seat of a stable or an arena is also that of its first man, but does not follow him.
            let are_men = effect.owners == Level::Member || occasion.encounters.is_some();
            let subjects_are_men = if effect.group.is_some() { effect.subjects == Level::Member } else { are_men };
            for (occasion, _) in
                [(&mut *occasion, are_men), (&mut firing.occasion, subjects_are_men)].into_iter().filter(|it| it.1)
            {
                occasion.reseat(&moves);
            }
            for change in changes.iter_mut().filter(|change| change.field.level != Level::Group) {
                change.seat = moves.get(&change.seat).copied().unwrap_or(change.seat);
            }
            all_moves = then(all_moves, moves);
        } else {
            set(block, assignment, &values, occasion);
        }
    }
    block.emit(Event::Fired { effect, subjects: &firing.subjects(), changes: &changes });
    Ok(all_moves)
}

/// Some moves, and then others.
fn then(mut first: Moves, mut later: Moves) -> Moves {
    for seat in first.values_mut() {
        *seat = later.remove(seat).unwrap_or(*seat);
    }
    first.extend(later);
    first
}

fn is_before_verdict(campaign: &Campaign, effect: &EffectSteps) -> bool {
    campaign.steps.effects.before_verdict.iter().any(|other| std::ptr::eq(other, effect))
}

/// Whether he is a man of one of the moment's bouts who has died of it.
fn is_dead(block: &Block, effect: &EffectSteps, occasion: &Occasion, man: Seat) -> bool {
    let Some((_, first)) = occasion.encounters.as_ref().filter(|_| !is_before_verdict(block.campaign, effect)) else {
        return false;
    };
    let mut lanes = (0..2).filter_map(|side| Some((side, occasion.seats[side].iter().position(|&seat| seat == man)?)));
    lanes.any(|(side, lane)| block.world.population.side(DEAD, side).at(first + lane) != 0)
}

/// Keeps a fact of play within its range. Only a man who is `awaiting` his verdict can have wounds of 100, since the
/// settling of his bout brings them down.
fn confine(population: &Population, field: Field, values: &mut [NewValue], awaiting: &[Vec<Seat>]) {
    let awaiting: FxHashSet<&Seat> = awaiting.iter().filter(|_| field == WOUNDS).flatten().collect();
    for NewValue { seat, place, new, .. } in values {
        *new = match field {
            WOUNDS => (*new).clamp(0, if awaiting.contains(&*seat) { 100 } else { 99 }),
            ACCOLADES => (*new).clamp(0, MAX_METRIC),
            BERTHS => (*new).clamp(population.sizes()[place.0].into(), MAX_BERTHS as i64),
            _ => return,
        };
    }
}

/// Writes a statement's values, and does what follows from them.
fn set(block: &mut Block, assignment: &Assignment, values: &[NewValue], occasion: &Occasion) {
    let field = assignment.field;
    let seats = || values.iter().map(|value| value.seat).collect::<Vec<_>>();
    if matches!(field, TYPE | ACCOLADES | HONOURS) {
        block.tell_listeners(Event::Setting(field, values), &[]);
    }
    match field {
        TYPE => berths::count_types(block, &seats(), -1),
        ENDING => count_wins(&mut block.world.population, occasion, -1),
        _ => {}
    }
    assignment.write(&mut block.world.population, values);
    let population = &mut block.world.population;
    match field {
        TYPE => berths::count_types(block, &seats(), 1),
        ENDING => count_wins(population, occasion, 1),
        _ => {
            for &NewValue { seat, old, new, .. } in values {
                match field {
                    WOUNDS if new > old => population.set(MENDING, seat, 0),
                    ACCOLADES => population.set(HONOURS, seat, population.at(HONOURS, seat).saturating_add(new - old)),
                    BERTHS => fit_berths(population, seat, new),
                    _ => {}
                }
            }
        }
    }
}

/// Counts the wins of the moment's bouts in, or out of, their men's careers.
fn count_wins(population: &mut Population, occasion: &Occasion, more: i64) {
    let first = occasion.encounters.as_ref().map_or(0, |encounters| encounters.1);
    for (side, seats) in occasion.seats.iter().enumerate() {
        for (lane, &seat) in (first..).zip(seats) {
            let [own, foes] = [side, 1 - side].map(|side| population.side(ENDING, side).at(lane));
            population.set(WINS, seat, population.at(WINS, seat) + more * i64::from(own == 0 && foes != 0));
        }
    }
}

/// Gives a stable so many berths. It may buy no more men than they leave room for.
fn fit_berths(population: &mut Population, stable: Seat, berths: i64) {
    let open = berths - i64::from(population.sizes()[population.place(Level::Group, stable)]);
    population.set(BERTHS, stable, berths);
    population.set(PURCHASES, stable, population.at(PURCHASES, stable).min(open));
    population.reserve(berths as usize);
}

/// Takes each man to the stable with the index of his new value. His old one may buy for him.
fn change_stables(block: &mut Block, assignment: &Assignment, values: &[NewValue]) -> Result<Moves> {
    let (mut moves, mut growth) = (Moves::default(), FxHashMap::<Seat, i64>::default());
    let goal =
        |world: &World, value: &NewValue| world.population.seat(world.campaign(value.seat), value.new as usize, 0);
    for value in values {
        *growth.entry(goal(&block.world, value)).or_default() += 1;
    }
    // All come before any leaves, so that no seat changes hands.
    let most =
        growth.iter().map(|(&stable, more)| i64::from(block.world.population.sizes()[stable as usize]) + more).max();
    if most > Some(MAX_BERTHS as i64) {
        let problem = Problem::new(format!("this would take a stable past the limit of {MAX_BERTHS} berths"));
        let help = "let its `when` see that the new stable has room, as in `foe.stable.berths < 20`";
        return Err(Problem { place: assignment.clash.place.clone(), ..problem }.help(help).into());
    }
    block.world.population.reserve(most.unwrap_or(0) as usize);
    for value in values {
        let stable = goal(&block.world, value);
        let to = block.world.population.copy(value.seat, stable as usize);
        berths::count_types(block, &[to], 1);
        block.tell_listeners(Event::Moved(value.seat, to), &[]);
        moves.insert(value.seat, to);
    }
    berths::vacate(block, &values.iter().map(|value| value.seat).collect::<Vec<_>>());
    let population = &mut block.world.population;
    for stable in growth.into_keys() {
        fit_berths(population, stable, population.at(BERTHS, stable).max(population.sizes()[stable as usize].into()));
    }
    Ok(moves)
}

/// Ends the careers of those whom effects have given an ending, and says whether there were any.
pub(super) fn dismiss(block: &mut Block) -> bool {
    let Some((field, names)) = &block.campaign.leaving else { return false };
    let mut leaving = block.world.population.present();
    leaving.keep(block.world.population[*field].small().iter().map(|&name| name != 0));
    let mut leavers = Departures { seats: leaving.seats(), fates: Vec::new() };
    for &man in &leavers.seats {
        let population = &mut block.world.population;
        let name = population.at(*field, man) as usize - 1;
        let fate = match position(Fate::LABELS.iter(), &names[name]).map(|index| Fate::ALL[index]) {
            Some(fate) if fate.is_death() => Fate::Perished,
            Some(Fate::Freed) => Fate::Freed,
            _ => Fate::Retired,
        };
        population.set(RUDII, man, population.at(RUDII, man) + i64::from(fate == Fate::Freed));
        leavers.fates.push(fate);
        block.tell_listeners(Event::Dismissed(man, name), &[]);
    }
    block.world.population[*field].fill(0);
    if !leavers.seats.is_empty() {
        berths::leave(block, &leavers);
    }
    !leavers.seats.is_empty()
}
