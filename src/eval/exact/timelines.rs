//! Play followed spot by spot, with all ticks at once, where no rule reads the clock.
//!
//! A spot's *timeline* has its chance at each tick. It is whole once the [`Knots`] before it are played, so each step is
//! taken once, for a row of numbers, where tick by tick it is taken again and again.
//!
//! In a knot, only the *gates* go tick by tick: the spots by which play enters it, and those that close its cycles.
//! They are linked by how long play takes from one to the next. The timelines of the other spots follow from theirs.

use std::ops::Range;

use super::budget::{Budget, SolveError, SolveResult};
use super::flow::UNLIKELY;
use super::knots::{Knots, Spot, Step};
use super::tables::Spread;
use super::tallies::Tallies;

/// A knot with more gates is better played tick by tick.
const MAX_GATES: usize = 1024;
/// A timeline's memory grows by so many ticks at once.
const STRIDE: usize = 32;

/// The chance of being at a spot at each tick. It is 0 outside `span`.
#[derive(Default)]
struct Timeline {
    chances: Vec<f64>,
    span: Range<usize>,
}

impl Timeline {
    /// Adds a `share` of some chances, from the tick `first` on.
    #[inline]
    fn add(&mut self, first: usize, chances: &[f64], share: f64, budget: &mut Budget) -> SolveResult<()> {
        let end = first + chances.len();
        if end > self.chances.len() {
            self.grow(end, budget)?;
        }
        self.span = if self.span.is_empty() { first..end } else { self.span.start.min(first)..self.span.end.max(end) };
        for (sum, chance) in self.chances[first..end].iter_mut().zip(chances) {
            *sum += share * chance;
        }
        budget.spend(10 + chances.len() / 4)
    }

    #[cold]
    fn grow(&mut self, end: usize, budget: &mut Budget) -> SolveResult<()> {
        let more = (end + end / 16).next_multiple_of(STRIDE) - self.chances.len();
        budget.hold(8 * more + 16)?;
        self.chances.reserve_exact(more);
        self.chances.resize(self.chances.len() + more, 0.0);
        Ok(())
    }

    /// Its first tick and its chances, without those at either end that are under `least`, or past the tick `last`.
    fn likely(&self, least: f64, last: usize) -> (usize, &[f64]) {
        let end = self.span.end.min(last.saturating_add(1));
        let chances = &self.chances[self.span.start.min(end)..end];
        let end = chances.iter().rposition(|&chance| chance >= least).map_or(0, |last| last + 1);
        let start = chances[..end].iter().position(|&chance| chance >= least).unwrap_or(0);
        (self.span.start + start, &chances[start..end])
    }
}

/// Several sums side by side, since each addition to one must wait for the last.
fn total(chances: &[f64]) -> f64 {
    let ((rows, rest), mut sums) = (chances.as_chunks::<8>(), [0.0; 8]);
    for row in rows {
        for (sum, chance) in sums.iter_mut().zip(row) {
            *sum += chance;
        }
    }
    sums.iter().chain(rest).sum()
}

/// The timelines of the spots that play has reached and not yet left, by rank. Their memory is used again.
struct Waiting {
    /// For each rank, one more than its index in `lines`, or else 0.
    places: Vec<u32>,
    lines: Vec<Timeline>,
    /// The indices of the `lines` that no spot has.
    spare: Vec<u32>,
}

impl Waiting {
    #[inline]
    fn at(&mut self, rank: usize) -> &mut Timeline {
        if self.places[rank] == 0 {
            self.places[rank] = 1 + self.spare.pop().unwrap_or_else(|| {
                self.lines.push(Timeline::default());
                self.lines.len() as u32 - 1
            });
        }
        &mut self.lines[self.places[rank] as usize - 1]
    }

    /// A spot's timeline, with the index under which to give it back.
    #[inline]
    fn take(&mut self, rank: usize) -> Option<(u32, Timeline)> {
        let index = std::mem::take(&mut self.places[rank]).checked_sub(1)?;
        Some((index, std::mem::take(&mut self.lines[index as usize])))
    }

    #[inline]
    fn give_back(&mut self, (index, mut line): (u32, Timeline)) {
        line.chances[std::mem::take(&mut line.span)].fill(0.0);
        self.lines[index as usize] = line;
        self.spare.push(index);
    }
}

/// A spot of a knot that is followed tick by tick.
struct Gate {
    rank: usize,
    /// Its range of [`Timelines::links`].
    links: Range<usize>,
}

/// The chance that the gate `to` is the next that play comes to, after each number of ticks from `soonest` on.
struct Link {
    to: usize,
    soonest: usize,
    /// A range of [`Timelines::shares`].
    shares: Range<usize>,
}

/// The running state of play through some [`Knots`].
pub(super) struct Timelines<'k, 'a> {
    knots: &'k Knots<'k, 'a>,
    limit: usize,
    waiting: Waiting,
    /// For each rank, whether it has been picked as a gate.
    is_gate: Vec<bool>,
    /// For the knot that is being played: its gates, their timelines and their links.
    gates: Vec<Gate>,
    gate_lines: Vec<(u32, Timeline)>,
    links: Vec<Link>,
    shares: Vec<f64>,
    /// For each tick, the states in which play ends.
    ended: Vec<Spread>,
    tallies: &'k mut Tallies,
}

impl<'k, 'a> Timelines<'k, 'a> {
    /// Plays to the end from some spots, which have their chances at a `tick`. `limit` is the last that is played.
    /// Gives the states in which play ends at each tick.
    pub fn play(
        knots: &'k Knots<'k, 'a>,
        starts: &[(Spot, f64)],
        [tick, limit]: [u32; 2],
        tallies: &'k mut Tallies,
        budget: &mut Budget,
    ) -> SolveResult<Vec<Spread>> {
        budget.hold(13 * knots.spots.len())?;
        let waiting = Waiting { places: vec![0; knots.spots.len()], lines: Vec::new(), spare: Vec::new() };
        let ((gates, gate_lines, links, shares, ended), is_gate) = (Default::default(), vec![false; knots.spots.len()]);
        let mut all =
            Self { knots, limit: limit as usize, waiting, is_gate, gates, gate_lines, links, shares, ended, tallies };
        for &(spot, chance) in starts {
            all.waiting.at(knots.rank(spot)).add(tick as usize, &[chance], 1.0, budget)?;
        }
        for knot in knots.in_order() {
            all.play_knot(knot, budget)?;
        }
        Ok(all.ended)
    }

    fn play_knot(&mut self, knot: Range<usize>, budget: &mut Budget) -> SolveResult<()> {
        if knot.clone().all(|rank| self.waiting.places[rank] == 0) {
            return Ok(());
        }
        self.gates.clear();
        // A knot's highest rank closes a cycle, if it has any.
        if self.knots.closes_cycle(knot.end - 1) {
            self.link_gates(knot.clone(), budget)?;
            self.play_gates(budget)?;
        }
        // The links have already brought the gates all that comes back to them.
        let mut lines = std::mem::take(&mut self.gate_lines);
        for (gate, line) in lines.drain(..).enumerate() {
            self.leave(self.gates[gate].rank, line, budget)?;
        }
        self.gate_lines = lines;
        for rank in knot.clone().rev() {
            if let Some(line) = self.waiting.take(rank) {
                self.leave(rank, line, budget)?;
            }
        }
        Ok(())
    }

    /// Picks the gates of a knot, and follows play from each until it comes to a gate or leaves the knot.
    fn link_gates(&mut self, knot: Range<usize>, budget: &mut Budget) -> SolveResult<()> {
        let Self { knots, waiting, gates, gate_lines, links, shares, is_gate, .. } = self;
        let is_one = |&rank: &usize| waiting.places[rank] != 0 || knots.closes_cycle(rank);
        gates.extend(knot.clone().filter(is_one).map(|rank| Gate { rank, links: 0..0 }));
        if gates.len() > MAX_GATES {
            return Err(SolveError::Tangled);
        }
        // Within a tick, play only goes on to later phases.
        gates.sort_by_key(|gate| knots.spots[gate.rank].phase);
        for gate in gates.iter() {
            waiting.at(gate.rank);
            gate_lines.extend(waiting.take(gate.rank));
            is_gate[gate.rank] = true;
        }
        let entering: f64 = gate_lines.iter().map(|(_, line)| total(&line.chances[line.span.clone()])).sum();
        let least = UNLIKELY / entering.max(UNLIKELY);
        links.clear();
        shares.clear();
        for gate in 0..gates.len() {
            budget.spend(2 * (knot.len() + gates.len()))?;
            let mut pass_on = |waiting: &mut Waiting, rank: usize, (first, chances): (usize, &[f64])| {
                for Step { to, delay, chance } in knots.steps(knots.spots[rank], 0) {
                    if knots.rank(to) >= knot.start && !chances.is_empty() {
                        waiting.at(knots.rank(to)).add(first + delay, chances, chance, budget)?;
                    }
                }
                Ok(())
            };
            pass_on(waiting, gates[gate].rank, (0, &[1.0]))?;
            for rank in (knot.start..gates[gate].rank).rev().filter(|&rank| !is_gate[rank]) {
                let Some(line) = waiting.take(rank) else { continue };
                pass_on(waiting, rank, line.1.likely(least, usize::MAX))?;
                waiting.give_back(line);
            }
            let begun = links.len();
            for (to, gate) in gates.iter().enumerate() {
                let Some(line) = waiting.take(gate.rank) else { continue };
                let (soonest, chances) = line.1.likely(least, usize::MAX);
                let stretch = shares.len()..shares.len() + chances.len();
                links.extend((!chances.is_empty()).then_some(Link { to, soonest, shares: stretch }));
                shares.extend(chances);
                waiting.give_back(line);
            }
            gates[gate].links = begun..links.len();
            budget.has_room(size_of_val(&links[..]) + size_of_val(&shares[..]))?;
        }
        Ok(())
    }

    /// Makes the gates' timelines whole.
    fn play_gates(&mut self, budget: &mut Budget) -> SolveResult<()> {
        let Self { gates, gate_lines, links, shares, limit, .. } = self;
        let spans = || gate_lines.iter().map(|(_, line)| &line.span).filter(|span| !span.is_empty());
        let mut tick = spans().map(|span| span.start).min().unwrap_or(0);
        let mut end = spans().map(|span| span.end).max().unwrap_or(0);
        while tick < end && tick <= *limit {
            budget.spend(2 * gates.len())?;
            for (from, gate) in gates.iter().enumerate() {
                let Some(&chance) = gate_lines[from].1.chances.get(tick).filter(|it| **it >= UNLIKELY) else {
                    continue;
                };
                for link in &links[gate.links.clone()] {
                    gate_lines[link.to].1.add(tick + link.soonest, &shares[link.shares.clone()], chance, budget)?;
                    end = end.max(tick + link.soonest + link.shares.len());
                }
            }
            tick += 1;
        }
        Ok(())
    }

    /// Passes a whole timeline on along its spot's steps, but for those to a gate.
    fn leave(&mut self, rank: usize, line: (u32, Timeline), budget: &mut Budget) -> SolveResult<()> {
        let (knots, spot) = (self.knots, self.knots.spots[rank]);
        let (first, chances) = line.1.likely(if knots.has_ended(spot) { 0.0 } else { UNLIKELY }, self.limit);
        budget.spend(40 + chances.len() / 2)?;
        if knots.has_ended(spot) {
            for (tick, &chance) in (first..).zip(chances).filter(|it| *it.1 > 0.0) {
                self.end(tick, spot.state, chance, budget)?;
            }
        } else if let Some((&last, earlier)) = chances.split_last() {
            self.tallies.note(spot.phase as usize, spot.state, || total(chances));
            for Step { to, delay, chance } in knots.steps(spot, 0) {
                let mut chances = chances;
                if first + earlier.len() + delay > self.limit {
                    self.end(self.limit, to.state, last * chance, budget)?;
                    chances = earlier;
                }
                let to = knots.rank(to);
                if !chances.is_empty() && !self.is_gate[to] {
                    self.waiting.at(to).add(first + delay, chances, chance, budget)?;
                }
            }
        }
        self.waiting.give_back(line);
        Ok(())
    }

    fn end(&mut self, tick: usize, state: u32, chance: f64, budget: &mut Budget) -> SolveResult<()> {
        let more = (tick + 1).saturating_sub(self.ended.len());
        budget.hold(24 * (more + 1))?;
        self.ended.resize(self.ended.len() + more, Spread::new());
        self.ended[tick].push((state, chance));
        Ok(())
    }
}
