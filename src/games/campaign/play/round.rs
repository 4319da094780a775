//! A round: its bouts are all fought, and then settled in the order paired.

use std::ops::Range;

use super::pairing::Bouts;
use super::state::Play;
use crate::bind::RANKS;
use crate::error::Result;
use crate::eval::Bounds;
use crate::games::campaign::bound::Campaign;
use crate::games::campaign::fields::*;
use crate::games::campaign::log::{BOUT_DEPTH, Log, Told};
use crate::games::campaign::world::World;
use crate::id::Id;
use crate::words::spoken;

impl Play<'_> {
    pub(super) fn round(&mut self, bouts: &mut Bouts) -> Result<()> {
        self.telling(|log, world| log.story.say(1, format!("Round {}", world.round)));
        self.pair(bouts)?;
        if bouts.keys.is_empty() {
            self.telling(|log, _| log.story.say(BOUT_DEPTH, "No two men can be paired."));
            return Ok(());
        }
        let (book, party, game) = (&self.campaign.book, bouts.party(), self.world.game as u16);
        book.bout.run(&mut self.world, party)?;
        let mut fought = self.world.log.as_mut().map(|log| std::mem::take(&mut log.lanes)).unwrap_or_default();
        for seats in &bouts.seats {
            for &seat in seats {
                let last = std::mem::replace(&mut self.careers[seat as usize].fought, game);
                self.world.add(FOUGHT, seat, i64::from(last != game));
            }
        }
        // A story settles one bout at a time, so that each stands with what came of it.
        let singly: Vec<usize> = (1..=fought.len()).collect();
        let mut first = 0;
        for &end in if fought.is_empty() { &bouts.waves } else { &singly } {
            let pair = || [0, 1].map(|side| bouts.seats[side][first]);
            let campaign = self.campaign;
            let mut told = Told::default();
            if let Some(bout) = fought.get_mut(first) {
                self.telling(|log, world| tell_bout(log, world, campaign, pair(), first, std::mem::take(bout)));
            }
            for step in &book.settling {
                step.run(&mut self.world, party.part(first..end))?;
                self.telling(|log, _| log.lanes.drain(..).for_each(|more| told.absorb(more)));
            }
            if !fought.is_empty() {
                self.telling(|log, world| tell_settling(log, world, pair(), first, told));
            }
            self.record_bouts(bouts, first..end);
            self.account(bouts, first..end);
            self.remove_leavers(bouts, first..end);
            first = end;
        }
        Ok(())
    }

    #[inline(never)]
    fn account(&mut self, bouts: &Bouts, lanes: Range<usize>) {
        let Campaign { ledger, book, schema, .. } = self.campaign;
        let (world, counts, careers) = (&self.world, &mut self.counts[..], &mut self.careers[..]);
        let column = |field, side| &world.lanes(field, side).small()[lanes.clone()];
        let seats = bouts.seats.each_ref().map(|seats| &seats[lanes.clone()]);
        let rows: Vec<usize> = seats[0].iter().map(|&seat| world.campaign(seat) * schema.counters).collect();
        let (endings, pairs) = (column(ENDING, 0).iter().zip(column(ENDING, 1)), seats[0].iter().zip(seats[1]));
        for (((&first, &second), (&a, &b)), row) in endings.zip(pairs).zip(&rows) {
            for (seat, won) in [(a, (first == 0) & (second != 0)), (b, (second == 0) & (first != 0))] {
                careers[seat as usize].bouts += 1;
                careers[seat as usize].wins += u16::from(won);
            }
            counts[ledger.endings + *row + first as usize] += 1;
            // Where both fell the same way, the bout counts once for that ending.
            let alike = (first == second) & (first != 0);
            counts[if alike { ledger.fell } else { ledger.endings + second as usize } + *row] += 1;
        }
        for side in 0..2 {
            let appeals = [ledger.spared, ledger.appeals];
            let verdicts = column(APPEAL, side).iter().zip(column(DEAD, side));
            for (((&appeal, &dead), &ending), row) in verdicts.zip(column(ENDING, side)).zip(&rows) {
                counts[ledger.fell_and_died + *row] += i64::from((dead != 0) & (ending != 0));
                counts[appeals[usize::from(dead != 0)] + *row + appeal as usize] += 1;
            }
            let capped = book.bout.teller.as_ref().filter(|_| side == 0).map(|_| (ledger.capped, CAPPED));
            let own = ledger.of_appeals.onwards().zip(book.appeal_metrics.iter().map(|own| own.field));
            for (counter, field) in own.chain(capped).chain([(ledger.accolades, ACCOLADE)]) {
                let values = world.lanes(field, side).values().part(lanes.clone());
                if !values.lie_in(world.engine, Bounds::exactly(0)) {
                    values.zip(0, rows.iter(), |value, row| counts[counter + *row] += value);
                }
            }
        }
    }

    /// Men leave in the order paired, whatever the waves: it decides the order of the seats that are shuffled next.
    #[inline(never)]
    fn remove_leavers(&mut self, bouts: &Bouts, lanes: Range<usize>) {
        let (mut leavers, mut leaving) = (vec![(0, 0); 2 * lanes.len() + 1], 0);
        let [firsts, seconds] = [0, 1].map(|side| {
            bouts.seats[side][lanes.clone()].iter().zip(&self.world.lanes(FATE, side).small()[lanes.clone()])
        });
        for pair in firsts.zip(seconds) {
            for (&seat, &fate) in [pair.0, pair.1] {
                leavers[leaving] = (seat, fate);
                leaving += usize::from(fate != Fate::Stays as i16);
            }
        }
        let men: Vec<Seat> = leavers[..leaving].iter().map(|leaver| leaver.0).collect();
        let fates: Vec<Fate> = leavers[..leaving].iter().map(|leaver| Fate::ALL[leaver.1 as usize]).collect();
        self.leave(&men, &fates);
    }
}

fn tell_bout(log: &mut Log, world: &World, campaign: &Campaign, pair: [Seat; 2], lane: usize, bout: Told) {
    if let Some(duel) = &bout.duel {
        return campaign.book.bout.tell_duel(duel, &mut log.story);
    }
    let loser = usize::from(world.lanes(ENDING, 0).at(lane) == 0);
    let ending = spoken(&campaign.endings[world.lanes(ENDING, loser).at(lane) as usize - 1]);
    let [winner, loser] = [1 - loser, loser]
        .map(|side| format!("{} ({}% wounds)", log.full_name(world, pair[side]), world.at(WOUNDS, pair[side])));
    log.story.beat(BOUT_DEPTH, format!("{winner} beats {loser}, who falls: {ending}."), bout.rolls);
}

fn tell_settling(log: &mut Log, world: &World, pair: [Seat; 2], lane: usize, told: Told) {
    let mut sentences = Vec::new();
    for (side, seat) in pair.into_iter().enumerate() {
        let ([appeal, accolade, fate], name) =
            ([APPEAL, ACCOLADE, FATE].map(|field| world.lanes(field, side).at(lane) as usize), log.name(seat));
        if let Some(rank) = appeal.checked_sub(1).map(|rank| RANKS[rank]) {
            let verdict = if Fate::ALL[fate] == Fate::PutToDeath { "has him put to death" } else { "spares him" };
            sentences.push(format!("{name}, a {rank}, appeals, and the crowd {verdict}."));
        }
        sentences.extend((accolade != 0).then(|| format!("{name} gains an accolade.")));
        sentences.extend(match Fate::ALL[fate] {
            Fate::Killed => Some(format!("{name} is dead.")),
            Fate::Freed => Some(format!("{name} takes the rudis, and is free.")),
            Fate::Retired => Some(format!("{name} retires.")),
            _ => None,
        });
    }
    log.lanes = vec![told];
    log.tell(BOUT_DEPTH, 0, sentences.join(" "));
}
