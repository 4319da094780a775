//! Between games, stable by stable: the auction, recovery and recruits.

use super::state::{Arrival, Play};
use crate::dice::Key;
use crate::error::Result;
use crate::games::campaign::book::Drawn;
use crate::games::campaign::fields::*;
use crate::games::campaign::step::LaneSet;
use crate::games::campaign::trainer::Wish;
use crate::games::campaign::world::{DiceStream, World};
use crate::words::spoken;

/// A stable that may still buy.
#[derive(Debug, Clone, Copy)]
struct Bidder {
    stable: Seat,
    /// Its place among those who came to the auction.
    lane: usize,
    purchases: u32,
    /// How many more of its bids may fail.
    patience: i64,
    prefers: usize,
    /// The type that it would rather have, if any.
    named: Option<usize>,
    /// The type of the bid at hand.
    kind: usize,
}

impl Play<'_> {
    pub(super) fn between_games(&mut self) -> Result<()> {
        // Only through the arena's counters can one stable's turn bear on another's.
        let in_turn = self.campaign.book.bid.writes.iter().any(|write| write.field.level == FieldOwner::Arena);
        let turns = if in_turn { self.world.stables } else { 1 };
        for turn in 0..turns {
            let stables: Vec<Seat> = self.stables_of(&self.going).into_iter().skip(turn).step_by(turns).collect();
            self.auction(&stables)?;
            self.recover(&stables)?;
            self.recruit(&stables)?;
        }
        Ok(())
    }

    fn wish(&self, stable: Seat) -> Wish {
        self.campaign.trainers[self.world.at(WHICH, stable) as usize].bids_for
    }

    fn auction(&mut self, stables: &[Seat]) -> Result<()> {
        let (book, left) = (&self.campaign.book, |play: &Self, stable| play.stables[play.world.stable(stable)].left);
        let come: Vec<Seat> = stables
            .iter()
            .copied()
            .filter(|&stable| left(self, stable) > 0 && self.wish(stable) != Wish::None)
            .collect();
        for &stable in &come {
            self.world.set(FAILURES, stable, 0);
        }
        book.market.run_each(&mut self.world, &come, DiceStream::Market)?;
        let chances = book.lots.chances(&mut self.world, &come)?;
        let bidders = come.iter().enumerate().map(|(lane, &stable)| Bidder {
            stable,
            lane,
            purchases: left(self, stable),
            patience: self.world.at(MAX_FAILURES, stable),
            prefers: self.world.at(PREFERS, stable) as usize,
            named: match self.wish(stable) {
                Wish::Type(kind) => Some(kind),
                Wish::Preferred => Some(self.world.at(PREFERS, stable) as usize),
                Wish::Random | Wish::None => None,
            },
            kind: 0,
        });
        let mut bidders: Vec<Bidder> = bidders.collect();
        for bid in 0.. {
            let keys = self.make_bids(&mut bidders, bid, &chances);
            if bidders.is_empty() {
                break;
            }
            let seats: Vec<Seat> = bidders.iter().map(|bidder| bidder.stable).collect();
            book.bid.run(&mut self.world, LaneSet::of(&seats, &keys))?;
            self.take_bids(&mut bidders)?;
        }
        Ok(())
    }

    /// Keeps those who bid once more, each with the type that he bids for, and gives their dice.
    #[inline(never)]
    fn make_bids(&mut self, bidders: &mut Vec<Bidder>, bid: u64, chances: &Drawn) -> Vec<Key> {
        let mut keys = Vec::with_capacity(bidders.len());
        for place in 0..bidders.len() {
            let (Bidder { stable, lane, purchases, patience, prefers, named, .. }, world) =
                (bidders[place], &self.world);
            let (campaign, allowed) = (world.campaign(stable), |kind| self.allows(stable, kind));
            if purchases > 0 && patience > 0 {
                let which = world.stable(stable) - campaign * world.stables;
                let key = world.key(campaign, DiceStream::Bid, bid << 3 | which as u64);
                let drawn = || chances.of(lane).recruit.draw(allowed, &mut World::lots(key));
                if let Some(kind) = named.filter(|&kind| allowed(kind)).or_else(drawn) {
                    self.world.set(BUYING_PREFERRED, stable, (kind == prefers).into());
                    bidders[keys.len()] = Bidder { kind, ..bidders[place] };
                    keys.push(key);
                    continue;
                }
            }
            self.count(stable, self.campaign.ledger.bids, bid as i64);
        }
        bidders.truncate(keys.len());
        keys
    }

    #[inline(never)]
    fn take_bids(&mut self, bidders: &mut [Bidder]) -> Result<()> {
        let (types, mut men) = (&self.campaign.types, Vec::with_capacity(bidders.len()));
        for (lane, bidder) in bidders.iter_mut().enumerate() {
            let (answer, stable) = (self.world.lanes(ANSWER, 0).at(lane), bidder.stable);
            self.telling(|log, world| {
                let outcome = if answer == 1 { "and buys him" } else { "and fails" };
                log.tell(
                    1,
                    lane,
                    format!("{} bids for a {}, {outcome}.", log.stable(world, stable), spoken(&types[bidder.kind])),
                );
            });
            bidder.purchases -= u32::from(answer != 0);
            if answer == 1 {
                let seat = *men.push_mut(self.join(stable, bidder.kind, Arrival::Bought));
                self.world.set(SKILL, seat, self.world.lanes(NEW_SKILL, 0).at(lane));
            } else {
                self.world.add(FAILURES, stable, 1);
                bidder.patience -= 1;
            }
        }
        self.enrol(&men, None)
    }

    fn recover(&mut self, stables: &[Seat]) -> Result<()> {
        let (mut men, mut wounded) = (self.world.men_of_all(stables), 0);
        for place in 0..men.len() {
            men[wounded] = men[place];
            wounded += usize::from(self.world.at(WOUNDS, men[place]) > 0);
        }
        self.campaign.book.recovery.run_each(&mut self.world, &men[..wounded], DiceStream::Recovery)?;
        self.telling(|log, _| log.tell_changes(1));
        Ok(())
    }

    fn recruit(&mut self, stables: &[Seat]) -> Result<()> {
        let book = &self.campaign.book;
        let short: Vec<Seat> = stables.iter().copied().filter(|&stable| self.has_room(stable)).collect();
        let chances = book.lots.chances(&mut self.world, &short)?;
        book.recruiting.run_each(&mut self.world, &short, DiceStream::Recruiting)?;
        let mut men = Vec::new();
        for (lane, (&stable, key)) in short.iter().zip(self.world.keys(&short, DiceStream::Recruiting)).enumerate() {
            let (recruits, mut lots) = (self.world.lanes(ANSWER, 0).at(lane) != 0, World::lots(key));
            while recruits
                && self.has_room(stable)
                && let Some(kind) = chances.of(lane).recruit.draw(|kind| self.allows(stable, kind), &mut lots)
            {
                men.push(self.join(stable, kind, Arrival::Recruited));
            }
        }
        self.enrol(&men, Some(&book.recruit_skill))
    }
}
