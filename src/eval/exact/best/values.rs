//! What each state is worth to the first side. Tarjan's walk hands over the states that lead back to each other, last
//! first, so only the forks of those still waiting are held.

use std::ops::Range;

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
            if let Some(caller) = path.last_mut().filter(|_| lowest < place) {
                caller.lowest = caller.lowest.min(lowest);
                continue;
            }
            self.value_knot(&stack[place..], place, moves, budget)?;
            for (_, fork) in stack.drain(place..) {
                budget.release(fork.bytes());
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
        let cycle = self.cycle(states, first, budget)?;
        for game in 0..games {
            let values = self.iterate(states, &cycle, game, moves, budget)?;
            for ((state, _), value) in states.iter().zip(values) {
                self.values[*state as usize * games + game] = value;
            }
        }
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

    fn cycle(&self, states: &[(u32, Fork)], first: usize, budget: &mut Budget) -> SolveResult<CycleCells> {
        let (games, mut cycle) = (self.games(), CycleCells::default());
        for (_, fork) in states {
            budget.spend(100 + fork.edges.len() * (10 + games))?;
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
        budget.has_room(8 * cycle.outside.len() + 16 * (2 * cycle.inside.len() + cycle.edges.len()))?;
        Ok(cycle)
    }

    /// Sweeps over the cycle until its values settle. They start at 0, which is what endless play is worth.
    fn iterate(
        &mut self,
        states: &[(u32, Fork)],
        cycle: &CycleCells,
        game: usize,
        moves: &StateGraph,
        budget: &mut Budget,
    ) -> SolveResult<Vec<f64>> {
        let bans = game.checked_sub(1).map_or(&[][..], |set| &self.bans[set]);
        let (mut cells, mut subgames, mut first) = (Vec::new(), Vec::new(), 0);
        for (_, fork) in states {
            for subgame in &fork.subgames {
                let decisions = &moves.phases[fork.phase].decisions;
                let left = [0, 1].map(|side| {
                    let actions = &subgame.actions[side];
                    let mut left: Vec<_> = (0..actions.len()).collect();
                    for ban in bans.iter().filter(|ban| ban.side == side) {
                        let is_spared = |&at: &usize| !ban.forbids(&decisions[side], actions[at], subgame.signs);
                        // Bans never take his last action from him.
                        if left.iter().any(is_spared) {
                            left.retain(is_spared);
                        }
                    }
                    left
                });
                let (begun, width) = (cells.len(), subgame.actions[1].len());
                for row in &left[0] {
                    cells.extend(left[1].iter().map(|column| first + subgame.cells.start + row * width + column));
                }
                let columns = left[1].len();
                subgames.push(AllowedCells { chance: subgame.chance, cells: begun..cells.len(), columns });
            }
            first += fork.cells.len();
        }
        let is_mixed = |subgame: &&AllowedCells| subgame.columns > 1 && subgame.cells.len() > subgame.columns;
        let mixed_cells: usize = subgames.iter().filter(is_mixed).map(|subgame| subgame.cells.len()).sum();
        let work = 10 * subgames.len() + 3 * cells.len() + 15 * mixed_cells + cycle.edges.len();
        let (mut values, mut matrix) = (vec![0.0; states.len()], Vec::new());
        for _ in 0..if cycle.edges.is_empty() { 1 } else { MAX_SWEEPS } {
            budget.spend(work)?;
            let (mut moved, mut subgames) = (0.0_f64, subgames.iter().rev());
            for (place, (_, fork)) in states.iter().enumerate().rev() {
                let mut value = 0.0;
                for subgame in subgames.by_ref().take(fork.subgames.len()) {
                    matrix.clear();
                    matrix.extend(cells[subgame.cells.clone()].iter().map(|&cell| {
                        let edges = cycle.edges[cycle.inside[cell].clone()].iter();
                        edges.fold(cycle.outside[cell * self.games() + game], |sum, &(next, chance)| {
                            sum + chance * values[next]
                        })
                    }));
                    value += subgame.chance * self.solver.value(&matrix, subgame.columns);
                }
                moved = moved.max((value - values[place]).abs());
                values[place] = value;
            }
            if moved <= SETTLED[game.min(1)] {
                break;
            }
        }
        Ok(values)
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
