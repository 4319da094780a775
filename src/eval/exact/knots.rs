//! Every step that play can still take, in an order in which it never goes back but within a knot.
//!
//! A *spot* is a state that waits at a phase, or one in which play has ended. A *knot* is a largest set of spots that
//! all lead to each other, as when both men can miss.

use std::ops::Range;

use super::budget::{Budget, SolveError, SolveResult};
use super::model::{StateModel, check, time};
use super::space::Space;
use crate::dice::Moment;
use crate::eval::plan::Route;

/// A spot's mark is 0 until it is met. Then it has a number, which is its rank once it is `RANKED`, and these flags.
const NUMBER: u32 = (1 << 29) - 1;
const FOLLOWED: u32 = 1 << 29;
const RANKED: u32 = 1 << 30;
const CLOSES_CYCLE: u32 = 1 << 31;

/// A state and the phase at which it waits. Where play has ended, that is the number of phases.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub state: u32,
    pub phase: u32,
}

/// A transition to a spot, which takes a `delay` of no tick or one.
pub(super) struct Step {
    pub to: Spot,
    pub delay: usize,
    pub chance: f64,
}

/// The spots that play can reach, by rank. Every step leads to a lower rank, unless it closes a cycle.
pub(super) struct Knots<'s, 'a> {
    model: &'a StateModel<'a>,
    space: &'s mut Space<'a>,
    /// For each phase and each of its signals: the next phase, and the delay.
    leads: Vec<Vec<(u32, usize)>>,
    marks: Vec<u32>,
    pub spots: Vec<Spot>,
    /// The lowest rank of each knot, rising.
    firsts: Vec<u32>,
}

/// A frame of Tarjan's search for cycles.
struct WalkFrame {
    spot: Spot,
    steps_seen: usize,
    /// The lowest number of an unranked spot that it leads back to.
    lowest: u32,
    /// How many followed spots were waiting for a rank when it was met.
    waiting: usize,
}

impl<'s, 'a> Knots<'s, 'a> {
    /// Explores all that follows some spots, at which no phase may read the clock. It gives up past `most` states.
    pub fn find(
        model: &'a StateModel<'a>,
        space: &'s mut Space<'a>,
        starts: impl IntoIterator<Item = Spot>,
        most: usize,
        budget: &mut Budget,
    ) -> SolveResult<Self> {
        let leads = vec![Vec::new(); model.phases.len()];
        let mut knots = Self { model, space, leads, marks: Vec::new(), spots: Vec::new(), firsts: Vec::new() };
        for start in starts {
            if knots.marks.get(knots.place(start)).is_none_or(|&mark| mark == 0) {
                knots.rank_from(start, most, budget)?;
            }
        }
        Ok(knots)
    }

    /// The ranks of each knot, in the order of play.
    pub fn in_order(&self) -> impl Iterator<Item = Range<usize>> {
        let end = |knot: usize| self.firsts.get(knot + 1).map_or(self.spots.len(), |&first| first as usize);
        (0..self.firsts.len()).rev().map(move |knot| self.firsts[knot] as usize..end(knot))
    }

    #[inline]
    pub fn rank(&self, spot: Spot) -> usize {
        (self.marks[self.place(spot)] & NUMBER) as usize
    }

    /// Whether a step leads to it from its own rank or a lower one.
    pub fn closes_cycle(&self, rank: usize) -> bool {
        self.marks[self.place(self.spots[rank])] & CLOSES_CYCLE != 0
    }

    pub fn has_ended(&self, spot: Spot) -> bool {
        spot.phase as usize == self.leads.len()
    }

    /// The steps from a spot that is in play, but for the first so many.
    #[inline]
    pub fn steps(&self, Spot { state, phase }: Spot, skipped: usize) -> impl Iterator<Item = Step> {
        let leads = &self.leads[phase as usize][..];
        self.space.edges(phase as usize, 0).of(state, skipped).map(|edge| {
            let (phase, delay) = leads[edge.signal as usize];
            Step { to: Spot { state: edge.to, phase }, delay, chance: edge.chance }
        })
    }

    #[inline]
    fn place(&self, spot: Spot) -> usize {
        spot.state as usize * (self.leads.len() + 1) + spot.phase as usize
    }

    fn rank_from(&mut self, start: Spot, most: usize, budget: &mut Budget) -> SolveResult<()> {
        let (mut path, mut followed) = (Vec::<WalkFrame>::new(), Vec::new());
        let (mut met, mut count) = (Some(start), 0);
        loop {
            if let Some(spot) = met.take() {
                self.explore(spot, most, budget)?;
                budget.has_room(size_of::<WalkFrame>() * path.len())?;
                count += 1;
                let place = self.place(spot);
                self.marks[place] = count;
                path.push(WalkFrame { spot, steps_seen: 0, lowest: count, waiting: followed.len() });
            }
            let Some(here) = path.last_mut() else { return Ok(()) };
            let mut marks = std::mem::take(&mut self.marks);
            if !self.has_ended(here.spot) {
                for Step { to, .. } in self.steps(here.spot, here.steps_seen) {
                    here.steps_seen += 1;
                    let mark = &mut marks[self.place(to)];
                    if *mark == 0 {
                        met = Some(to);
                        break;
                    } else if *mark & RANKED == 0 {
                        here.lowest = here.lowest.min(*mark & NUMBER);
                        *mark |= if *mark & FOLLOWED == 0 { CLOSES_CYCLE } else { 0 };
                    }
                }
            }
            self.marks = marks;
            let Some(WalkFrame { spot, lowest, waiting, .. }) = path.pop_if(|_| met.is_none()) else { continue };
            let place = self.place(spot);
            self.marks[place] |= FOLLOWED;
            followed.push(spot);
            if let Some(caller) = path.last_mut().filter(|_| lowest < self.marks[place] & NUMBER) {
                caller.lowest = caller.lowest.min(lowest);
                continue;
            }
            self.firsts.push(self.spots.len() as u32);
            for spot in followed.drain(waiting..) {
                let place = self.place(spot);
                self.marks[place] = self.marks[place] & CLOSES_CYCLE | RANKED | self.spots.len() as u32;
                self.spots.push(spot);
            }
        }
    }

    /// Finds the steps from a spot, and makes room for the marks of all that they lead to.
    fn explore(&mut self, spot: Spot, most: usize, budget: &mut Budget) -> SolveResult<()> {
        let (phase, phases) = (spot.phase as usize, self.leads.len());
        if let Some(leads) = self.leads.get_mut(phase) {
            if leads.is_empty() {
                self.space.setting(phase, time(Moment::default()), budget)?;
            }
            for signal in leads.len()..self.space.explore(phase, 0, &[(spot.state, 1.0)], budget)? {
                let signal = self.space.signal(phase, signal as u32);
                check(signal[0])?;
                leads.push(match self.model.phases[phase].routes[signal[1] as usize] {
                    Route::Stay => return Err(SolveError::Tangled),
                    Route::Now(later) => (later as u32, 0),
                    Route::Next(next) => (next as u32, 1),
                    Route::End => (phases as u32, 0),
                });
            }
        }
        let room = self.space.states.len() * (phases + 1);
        budget.hold(4 * (room - self.marks.len()) + 16)?;
        self.marks.resize(room, 0);
        if self.space.states.len() > most { Err(SolveError::States) } else { Ok(()) }
    }
}
