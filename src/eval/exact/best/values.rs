//! What each state is worth to the first side. Tarjan's walk hands over the states that lead back to each other, last
//! first, so only the forks of those still waiting are held.

use std::ops::Range;

use super::leaps::Leaps;
use super::moves::{Fork, StateGraph, Subgame};
use super::open_plan::Ban;
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::matrix_game::{MatrixGame, best_in, pure_bounds, worst};

/// Each step is worth this much of the one before, so that putting a win off is worse than winning.
const PATIENCE: f64 = 1.0 - 1e-9;
/// A sweep that moves no value by more has settled: with no ban, and under one.
const SETTLED: [f64; 2] = [1e-13, 1e-9];
/// Where a guessing game can go on for ever, values close in only slowly.
const MAX_SWEEPS: usize = 20_000;
/// To one who is not ahead, options this near are equally good: he has nothing to lose by a delay.
const ALIKE: f64 = 5e-8;
/// So many forks, of up to so many bytes, are kept for their memory.
const SPARE_FORKS: usize = 256;
const SPARE_FORK_BYTES: usize = 512;
/// A state's place on the stack, before it is met and once it is valued.
const UNMET: u32 = u32::MAX;
const VALUED: u32 = u32::MAX - 1;

/// Each state's worth to the first side under best play, as found so far: with all options, and then under each ban.
#[derive(Default)]
pub(super) struct StateValues<'a> {
    bans: &'a [Vec<Ban>],
    values: Vec<f64>,
    /// For each state: its index on the depth-first search's stack, or `UNMET` or `VALUED`.
    places: Vec<u32>,
    pub picks: BestActions,
    solver: MatrixGame,
    /// The places on the stack whose edges are all followed, in the order in which that came about. Each comes after
    /// all that it leads to but for the edges that close a cycle, so a sweep in this order carries a value far.
    finished: Vec<usize>,
    cycle: CycleCells,
    sweep: Sweep,
}

/// The optimal strategy: what each side does in every state where he has more than one action.
#[derive(Default)]
pub(super) struct BestActions {
    pub all: Vec<BestAction>,
    /// The `(action, chance)` pairs of all the mixed strategies, end to end. [`BestAction::mix`] indexes them.
    pub mixes: Vec<(u32, f32)>,
}

/// One side's optimal play in one state, given the flags in `signs`. `mix` is a stretch of [`BestActions::mixes`].
pub(super) struct BestAction {
    pub state: u32,
    pub signs: u64,
    pub side: u8,
    pub mix: Range<u32>,
}

/// A frame of Tarjan's search for cycles: the state at index `place` on the stack, whose edges are being followed.
struct WalkFrame {
    place: usize,
    edges_seen: usize,
    /// The lowest index on the stack that it leads back to (Tarjan's low-link).
    lowest: usize,
}

/// The matrix-game cells of a cycle of states, ready for value iteration: edges that leave the cycle are summed up.
#[derive(Default)]
struct CycleCells {
    /// Each cell's winnings from outcomes that leave the cycle: with no ban, and then under each.
    outside: Vec<f64>,
    /// Each cell's outcomes that stay in the cycle, as a range of `edges`.
    inside: Vec<Range<usize>>,
    /// Next states, by their index within the cycle, with their chances.
    edges: Vec<(usize, f64)>,
    /// For each state, the index of its first cell.
    firsts: Vec<usize>,
    /// A buffer with a flag for each state.
    is_swept: Vec<bool>,
}

/// One pass over a cycle under one set of bans, laid out in the order in which it is worked through.
#[derive(Default)]
struct Sweep {
    /// Each state's index within the cycle, and how many of `subgames` are its own.
    states: Vec<(usize, usize)>,
    subgames: Vec<AllowedCells>,
    /// What each cell wins outside the cycle, and its range of [`CycleCells::edges`].
    cells: Vec<(f64, Range<usize>)>,
    /// Each state's value so far, by its index within the cycle.
    values: Vec<f64>,
    /// Whether every cycle passes through the first state, so that a sweep's values follow from that one's alone.
    has_one_gate: bool,
    /// Buffers for one subgame: the places of each side's allowed actions, and the worth of its cells.
    left: [Vec<usize>; 2],
    matrix: Vec<f64>,
}

/// A matrix game without its banned actions: its chance, the cells that remain, and how many are in a row.
struct AllowedCells {
    chance: f64,
    cells: Range<usize>,
    columns: usize,
}

impl<'a> StateValues<'a> {
    pub fn new(bans: &'a [Vec<Ban>]) -> Self {
        Self { bans, ..Self::default() }
    }

    fn games(&self) -> usize {
        1 + self.bans.len()
    }

    pub fn of(&self, state: u32, game: usize) -> f64 {
        self.values[state as usize * self.games() + game]
    }

    pub fn value_from(&mut self, start: u32, moves: &mut StateGraph, budget: &mut Budget) -> SolveResult<()> {
        let mut stack: Vec<(u32, Fork)> = Vec::new();
        let mut path: Vec<WalkFrame> = Vec::new();
        let mut met = Some(start).filter(|&start| self.places.get(start as usize).is_none_or(|&place| place == UNMET));
        loop {
            if let Some(state) = met.take() {
                let fork = moves.fork(state, budget)?;
                budget.hold(fork.bytes() + (moves.states.len() - self.places.len()) * (4 + 8 * self.games()))?;
                self.places.resize(moves.states.len(), UNMET);
                self.values.resize(moves.states.len() * self.games(), 0.0);
                self.places[state as usize] = stack.len() as u32;
                path.push(WalkFrame { place: stack.len(), edges_seen: 0, lowest: stack.len() });
                stack.push((state, fork));
            }
            let Some(here) = path.last_mut() else { return Ok(()) };
            for &(next, _) in &stack[here.place].1.edges[here.edges_seen..] {
                here.edges_seen += 1;
                match self.places[next as usize] {
                    UNMET => met = Some(next),
                    place => here.lowest = here.lowest.min(place as usize),
                }
                if met.is_some() {
                    break;
                }
            }
            let Some(WalkFrame { place, lowest, .. }) = path.pop_if(|_| met.is_none()) else { continue };
            self.finished.push(place);
            if let Some(caller) = path.last_mut().filter(|_| lowest < place) {
                caller.lowest = caller.lowest.min(lowest);
                continue;
            }
            self.value_knot(&stack[place..], place, moves, budget)?;
            for (_, fork) in stack.drain(place..) {
                budget.release(fork.bytes());
                if moves.spare.len() < SPARE_FORKS && fork.bytes() < SPARE_FORK_BYTES {
                    moves.spare.push(fork);
                }
            }
        }
    }

    /// Values the states on the stack from the place `first` on.
    fn value_knot(
        &mut self,
        states: &[(u32, Fork)],
        first: usize,
        moves: &StateGraph,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let games = self.games();
        self.lay_out_cycle(states, first, budget)?;
        self.sweep.has_one_gate = self.has_one_gate(first);
        for game in 0..games {
            self.lay_out_sweep(states, first, game, moves);
            self.sweep.settle(&self.cycle.edges, SETTLED[game.min(1)], &mut self.solver, budget)?;
            for ((state, _), &value) in states.iter().zip(&self.sweep.values) {
                self.values[*state as usize * games + game] = value;
            }
        }
        self.finished.truncate(self.finished.len() - states.len());
        for (state, fork) in states {
            self.places[*state as usize] = VALUED;
            for subgame in fork.subgames.iter().filter(|subgame| subgame.cells.len() > 1) {
                budget.spend(200 + 30 * subgame.cells.len())?;
                let mixes = best_mixes(&self.matrix(fork, subgame), subgame, &mut self.solver);
                for (side, mix) in (0..).zip(mixes).filter(|&(side, _)| subgame.actions[usize::from(side)].len() > 1) {
                    budget.hold(2 * (size_of::<BestAction>() + 8 * mix.len()))?;
                    let first = self.picks.mixes.len() as u32;
                    let actions = &subgame.actions[usize::from(side)];
                    self.picks.mixes.extend(mix.into_iter().map(|(at, chance)| (actions[at], chance as f32)));
                    self.picks.all.push(BestAction {
                        state: *state,
                        signs: subgame.signs,
                        side,
                        mix: first..self.picks.mixes.len() as u32,
                    });
                }
            }
        }
        Ok(())
    }

    fn lay_out_cycle(&mut self, states: &[(u32, Fork)], first: usize, budget: &mut Budget) -> SolveResult<()> {
        let (games, cycle) = (self.games(), &mut self.cycle);
        cycle.outside.clear();
        cycle.inside.clear();
        cycle.edges.clear();
        cycle.firsts.clear();
        for (_, fork) in states {
            budget.spend(100 + fork.edges.len() * (10 + games))?;
            cycle.firsts.push(cycle.inside.len());
            for cell in &fork.cells {
                let (begun, edges_begun) = (cycle.outside.len(), cycle.edges.len());
                cycle.outside.resize(begun + games, cell.stake);
                for &(next, chance) in &fork.edges[cell.edges.clone()] {
                    match self.places[next as usize] {
                        VALUED => {
                            let values = &self.values[next as usize * games..][..games];
                            for (sum, value) in cycle.outside[begun..].iter_mut().zip(values) {
                                *sum += PATIENCE * chance * value;
                            }
                        }
                        place => cycle.edges.push((place as usize - first, PATIENCE * chance)),
                    }
                }
                cycle.inside.push(edges_begun..cycle.edges.len());
            }
        }
        budget.has_room(8 * cycle.outside.len() + 16 * (2 * cycle.inside.len() + cycle.edges.len()))
    }

    /// Whether each edge within the cycle leads to its first state, or to one that is swept earlier.
    fn has_one_gate(&mut self, first: usize) -> bool {
        let CycleCells { inside, edges, firsts, is_swept, .. } = &mut self.cycle;
        is_swept.clear();
        is_swept.resize(firsts.len(), false);
        is_swept[0] = true;
        self.finished[self.finished.len() - firsts.len()..].iter().map(|place| place - first).all(|place| {
            let cells = &inside[firsts[place]..firsts.get(place + 1).map_or(inside.len(), |&next| next)];
            let looks_back = cells.iter().all(|cell| edges[cell.clone()].iter().all(|edge| is_swept[edge.0]));
            is_swept[place] = true;
            looks_back
        })
    }

    fn lay_out_sweep(&mut self, states: &[(u32, Fork)], first: usize, game: usize, moves: &StateGraph) {
        let bans = game.checked_sub(1).map_or(&[][..], |set| &self.bans[set]);
        let (games, cycle, sweep) = (self.games(), &self.cycle, &mut self.sweep);
        sweep.states.clear();
        sweep.subgames.clear();
        sweep.cells.clear();
        for place in self.finished[self.finished.len() - states.len()..].iter().map(|place| place - first) {
            let fork = &states[place].1;
            let decisions = &moves.phases[fork.phase].decisions;
            sweep.states.push((place, fork.subgames.len()));
            for subgame in fork.subgames.iter().rev() {
                for (side, (left, actions)) in sweep.left.iter_mut().zip(&*subgame.actions).enumerate() {
                    left.clear();
                    left.extend(0..actions.len());
                    for ban in bans.iter().filter(|ban| ban.side == side && actions.len() > 1) {
                        let is_spared = |&at: &usize| !ban.forbids(&decisions[side], actions[at], subgame.signs);
                        // Bans never take his last action from him.
                        if left.iter().any(is_spared) {
                            left.retain(is_spared);
                        }
                    }
                }
                let ([rows, columns], begun) = (&sweep.left, sweep.cells.len());
                for row in rows {
                    let row = cycle.firsts[place] + subgame.cells.start + row * subgame.actions[1].len();
                    for cell in columns.iter().map(|column| row + column) {
                        sweep.cells.push((cycle.outside[cell * games + game], cycle.inside[cell].clone()));
                    }
                }
                let cells = begun..sweep.cells.len();
                sweep.subgames.push(AllowedCells { chance: subgame.chance, cells, columns: columns.len() });
            }
        }
    }

    /// What each cell of a subgame is worth with no ban, once all that it leads to has its value.
    pub fn matrix(&self, fork: &Fork, subgame: &Subgame) -> Vec<f64> {
        let worth = fork.cells[subgame.cells.clone()].iter().map(|cell| {
            let edges = fork.edges[cell.edges.clone()].iter();
            edges.fold(cell.stake, |sum, &(next, chance)| sum + PATIENCE * chance * self.of(next, 0))
        });
        worth.collect()
    }
}

impl Sweep {
    /// Sweeps until no value moves by more than `settled`. They start at 0, which is what endless play is worth.
    fn settle(
        &mut self,
        edges: &[(usize, f64)],
        settled: f64,
        solver: &mut MatrixGame,
        budget: &mut Budget,
    ) -> SolveResult<()> {
        let Self { states, subgames, cells, values, matrix, has_one_gate, .. } = self;
        let is_mixed = |subgame: &&AllowedCells| subgame.columns > 1 && subgame.cells.len() > subgame.columns;
        let mixed_cells: usize = subgames.iter().filter(is_mixed).map(|subgame| subgame.cells.len()).sum();
        let work = 6 * subgames.len() + 3 * cells.len() + 15 * mixed_cells + edges.len();
        values.clear();
        values.resize(states.len(), 0.0);
        let mut leaps = (*has_one_gate && mixed_cells == 0 && !edges.is_empty()).then(Leaps::default);
        for _ in 0..if edges.is_empty() { 1 } else { MAX_SWEEPS } {
            let assumed = values[0];
            budget.spend(work)?;
            let (mut has_moved, mut subgames) = (false, subgames.iter());
            for &(place, count) in &*states {
                let mut value = 0.0;
                for subgame in subgames.by_ref().take(count) {
                    let worths = cells[subgame.cells.clone()].iter().map(|(outside, inside)| {
                        edges[inside.clone()].iter().fold(*outside, |sum, &(next, chance)| sum + chance * values[next])
                    });
                    let worth = if subgame.columns == 1 {
                        worths.fold(f64::NEG_INFINITY, |most, worth| if worth > most { worth } else { most })
                    } else if subgame.columns == subgame.cells.len() {
                        worths.fold(f64::INFINITY, |least, worth| if worth < least { worth } else { least })
                    } else {
                        matrix.clear();
                        matrix.extend(worths);
                        solver.value(matrix, subgame.columns)
                    };
                    value += subgame.chance * worth;
                }
                has_moved |= (value - values[place]).abs() > settled;
                values[place] = value;
            }
            match leaps.as_mut().map(|leaps| leaps.next(assumed, values[0], settled)) {
                Some(Some(next)) => values[0] = next,
                None if has_moved => {}
                _ => break,
            }
        }
        Ok(())
    }
}

/// The places of each side's actions, with their chances. Of actions that are equally good he takes the first.
pub(super) fn best_mixes(matrix: &[f64], subgame: &Subgame, solver: &mut MatrixGame) -> [Vec<(usize, f64)>; 2] {
    let columns = subgame.actions[1].len();
    let (lower, upper) = pure_bounds(matrix, columns);
    if upper - lower > 1e-14 {
        solver.solve(matrix, columns);
        let played = |mix: &Vec<f64>| mix.iter().copied().enumerate().filter(|&(_, chance)| chance > 1e-7).collect();
        return solver.mixes.each_ref().map(played);
    }
    let slack = |ahead: f64| if ahead > 0.0 { 0.1 * (1.0 - PATIENCE) * ahead } else { ALIKE };
    let row = matrix.chunks(columns).position(|row| worst(row) >= lower - slack(lower));
    let column = (0..columns).position(|column| best_in(matrix, columns, column) <= upper + slack(-upper));
    [row, column].map(|at| vec![(at.unwrap_or(0), 1.0)])
}
