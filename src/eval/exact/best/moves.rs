//! The states of an explicit plan, and where each pair of decisions leads from one.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::explicit::{ExplicitPlan, SIGNS, STAKE};
use super::open_plan::{Ban, Decision};
use super::split::SplitPlan;
use crate::eval::exact::budget::{Budget, SolveError, SolveResult};
use crate::eval::exact::kernel::Kernel;
use crate::eval::exact::model::{StateModel, check};
use crate::eval::exact::tables::{Spread, Tuples};
use crate::eval::flat::Op;
use crate::eval::plan::{LAST_RETRY, Route};

/// The most ways in which one side can decide in a phase, and the most signs.
const MAX_ACTIONS: usize = 4096;
const MAX_SIGNS: usize = 62;

/// The states of a two-sided game, numbered as they are found. A state is its phase, then the value of each of `slots`.
pub(super) struct StateGraph<'a> {
    model: &'a StateModel<'a>,
    pub states: Tuples,
    pub slots: Vec<usize>,
    /// For each of `slots`, its index in [`StateModel::parts`].
    parts: Vec<usize>,
    pub phases: Vec<PhaseMoves>,
    /// Buffers for the fork that is being worked out: its state, a next state, and the outcomes of a pair of actions.
    state: Vec<i64>,
    next: Vec<i64>,
    outcomes: Vec<PhaseResult>,
    /// Each pair of actions that it needs, with the indices of the subgame and the cell.
    wanted: Vec<([u32; 2], usize, usize)>,
    /// Forks that are done with, whose memory is used again.
    pub spare: Vec<Fork>,
}

/// The decisions that each side has in one phase, and the means to work out where they lead.
pub(super) struct PhaseMoves {
    /// Each side's decisions. An action packs his option for each into one number, the first as its lowest digit.
    pub decisions: [Vec<Decision>; 2],
    /// From the retry, state and decisions, gives the fault, route, flags seen, winnings and updated state variables.
    kernel: Kernel,
    /// The index in [`StateGraph::slots`] of each state variable that `kernel` updates.
    sets: Vec<usize>,
    /// A cache of the actions open to each side, by the bits of the flags in `DecisionPoint::signs`.
    actions: FxHashMap<u64, Rc<[Vec<u32>; 2]>>,
}

/// One outcome of a phase, with its chance. `to` is `Ok(next state)`, or `Err(first side's winnings)` if play ends.
#[derive(Clone, Copy)]
struct PhaseResult {
    /// The yes-or-no facts that both sides saw before deciding, a bit for each.
    signs: u64,
    to: Result<u32, i64>,
    chance: f64,
}

/// All that can follow one state: a matrix game for each thing the sides may see, with its cells and their next states.
#[derive(Default)]
pub(super) struct Fork {
    pub phase: usize,
    pub subgames: Vec<Subgame>,
    pub cells: Vec<Payoff>,
    /// The next states of all cells, each with its chance within its own subgame.
    pub edges: Vec<(u32, f64)>,
}

/// The matrix game played in a state once both sides have seen the yes-or-no facts whose bits are in `signs`.
pub(super) struct Subgame {
    pub signs: u64,
    pub chance: f64,
    pub actions: Rc<[Vec<u32>; 2]>,
    /// Its stretch of [`Fork::cells`], row by row.
    pub cells: Range<usize>,
}

/// One cell of a matrix game: what a pair of actions wins at once, and its next states as a stretch of [`Fork::edges`].
#[derive(Clone, Default)]
pub(super) struct Payoff {
    /// The first side's mean winnings from play that ends at once.
    pub stake: f64,
    pub edges: Range<usize>,
}

/// The option that an action takes for each decision.
pub(super) fn options(decisions: &[Decision], mut action: u32) -> impl Iterator<Item = (&Decision, usize)> {
    decisions.iter().map(move |decision| {
        let option = action as usize % decision.options;
        action /= decision.options as u32;
        (decision, option)
    })
}

pub(super) fn is_open(decision: &Decision, signs: u64) -> bool {
    signs >> decision.sign & 1 != 0
}

/// Whether he may take an option. One who has no choice, or no option that is allowed, takes the first.
pub(super) fn may_take(decision: &Decision, option: usize, signs: u64) -> bool {
    allowed(decision, signs).max(1) >> option & 1 != 0
}

/// A bit for each option that he can choose.
fn allowed(decision: &Decision, signs: u64) -> u64 {
    let all = if is_open(decision, signs) { (1 << decision.options) - 1 } else { 0 };
    if decision.is_limited { all & signs >> (decision.sign + 1) } else { all }
}

impl Ban {
    /// He keeps an option where he has no other.
    pub(super) fn forbids(&self, decisions: &[Decision], action: u32, signs: u64) -> bool {
        options(decisions, action).any(|(it, option)| {
            it.subject == self.subject && option == self.option && allowed(it, signs).count_ones() > 1
        })
    }
}

impl Fork {
    pub fn bytes(&self) -> usize {
        100 + size_of_val(&self.subgames[..]) + size_of_val(&self.cells[..]) + size_of_val(&self.edges[..])
    }
}

impl<'a> StateGraph<'a> {
    pub fn new(split: &SplitPlan, explicit: &ExplicitPlan, model: &'a StateModel<'a>) -> SolveResult<Self> {
        let is_decision = |slot: &usize| explicit.decisions.iter().flatten().any(|other| other == slot);
        let held = model.slots.iter().copied().enumerate().filter(|(_, slot)| !is_decision(slot));
        let (parts, slots): (Vec<usize>, Vec<usize>) = held.unzip();
        let mut phases = Vec::new();
        for ((phase, turn), decided) in model.phases.iter().zip(&split.parts).zip(&explicit.decisions) {
            let of_side =
                |side| turn.point.decisions.iter().zip(decided).filter(move |(decision, _)| decision.side == side);
            let decisions = [0, 1].map(|side| of_side(side).map(|(&decision, _)| decision).collect::<Vec<_>>());
            let count = |all: &Vec<Decision>| all.iter().fold(1_usize, |count, it| count.saturating_mul(it.options));
            if decisions.iter().any(|all| count(all) > MAX_ACTIONS) || turn.signs.len() > MAX_SIGNS {
                return Err(SolveError::Work);
            }
            let read = slots.iter().chain([0, 1].into_iter().flat_map(of_side).map(|(_, slot)| slot));
            let given = [model.clock[1]].into_iter().chain(read.map(|&slot| model.flat.find(&Op::Slot(slot))));
            let zero = model.flat.find(&Op::Number(0)).expect("every plan has the number that stands for no fault");
            let tally = |wanted| phase.tallies.iter().find(|tally| tally.0 == wanted).map_or(zero, |tally| tally.1);
            let (sets, values) = phase.sets_among(&parts);
            let roots = [&[phase.fault, phase.route, tally(SIGNS), tally(STAKE)], &values[..]].concat();
            let kernel = Kernel::new(model.flat, &given.into_iter().collect::<Vec<_>>(), &roots);
            phases.push(PhaseMoves { decisions, kernel, sets, actions: FxHashMap::default() });
        }
        let (states, (state, next, outcomes, wanted, spare)) = (Tuples::new(1 + slots.len()), Default::default());
        Ok(Self { model, states, slots, parts, phases, state, next, outcomes, wanted, spare })
    }

    pub fn starts(&mut self, budget: &mut Budget) -> SolveResult<Spread> {
        let starts = self.model.starts(budget)?;
        let each = starts.iter().map(|(values, chance)| {
            let state: Vec<_> = [0].into_iter().chain(self.parts.iter().map(|&part| values[part])).collect();
            Ok((self.states.keep(&state, budget)?.0, chance))
        });
        each.collect()
    }

    pub fn fork(&mut self, state: u32, budget: &mut Budget) -> SolveResult<Fork> {
        self.states.get(state).clone_into(&mut self.state);
        let mut fork = Fork { phase: self.state[0] as usize, ..self.spare.pop().unwrap_or_default() };
        fork.subgames.clear();
        fork.cells.clear();
        fork.edges.clear();
        // No sign reads a decision, so any pair of actions shows them all.
        self.play([0; 2], budget)?;
        for &PhaseResult { signs, chance, .. } in &self.outcomes {
            match fork.subgames.iter_mut().find(|subgame| subgame.signs == signs) {
                Some(subgame) => subgame.chance += chance,
                None => {
                    let actions = self.phases[fork.phase].actions(signs);
                    let cells = fork.cells.len()..fork.cells.len() + actions[0].len() * actions[1].len();
                    budget.has_room(size_of::<Payoff>() * cells.end)?;
                    fork.cells.resize(cells.end, Payoff::default());
                    fork.subgames.push(Subgame { signs, chance, actions, cells });
                }
            }
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        for (index, subgame) in fork.subgames.iter().enumerate() {
            let pairs =
                subgame.actions[0].iter().flat_map(|&row| subgame.actions[1].iter().map(move |&column| [row, column]));
            wanted.extend(pairs.zip(subgame.cells.clone()).map(|(pair, cell)| (pair, index, cell)));
        }
        wanted.sort_unstable();
        for alike in wanted.chunk_by(|a, b| a.0 == b.0) {
            if alike[0].0 != [0; 2] {
                self.play(alike[0].0, budget)?;
            }
            budget.spend(100 + 4 * alike.len() * self.outcomes.len())?;
            for &(_, subgame, cell) in alike {
                let (subgame, first, mut stake) = (&fork.subgames[subgame], fork.edges.len(), 0.0);
                for outcome in self.outcomes.iter().filter(|outcome| outcome.signs == subgame.signs) {
                    match outcome.to {
                        Ok(next) => fork.edges.push((next, outcome.chance / subgame.chance)),
                        Err(won) => stake += won as f64 * outcome.chance / subgame.chance,
                    }
                }
                fork.cells[cell] = Payoff { stake, edges: first..fork.edges.len() };
            }
            budget.has_room(fork.bytes())?;
        }
        self.wanted = wanted;
        Ok(fork)
    }

    /// Finds the `outcomes` of one action of each side, with all the phase's retries.
    fn play(&mut self, actions: [u32; 2], budget: &mut Budget) -> SolveResult<()> {
        self.outcomes.clear();
        let stays = self.try_once(actions, 0, 1.0, budget)?;
        if stays > 0.0 {
            let to_the_last = libm::pow(stays, LAST_RETRY as f64);
            let tries = if self.outcomes.is_empty() { 0.0 } else { (1.0 - to_the_last) / (1.0 - stays) };
            for outcome in self.outcomes.iter_mut() {
                outcome.chance *= tries;
            }
            self.try_once(actions, LAST_RETRY, to_the_last, budget)?;
        }
        Ok(())
    }

    /// Adds a `share` of each outcome at one retry, and gives the chance of another.
    fn try_once(&mut self, actions: [u32; 2], retry: i64, share: f64, budget: &mut Budget) -> SolveResult<f64> {
        let Self { model, states, parts, phases, state, next, outcomes, .. } = self;
        let PhaseMoves { decisions, kernel, sets, .. } = &mut phases[state[0] as usize];
        let routes = model.phases[state[0] as usize].routes;
        let decided = (0..2).flat_map(|side| options(&decisions[side], actions[side])).map(|(_, option)| option as i64);
        let mut stays = 0.0;
        next.clone_from(state);
        let given = [retry].into_iter().chain(state[1..].iter().copied()).chain(decided);
        kernel.solve(given, budget, |values, chance, budget| {
            let (&[fault, route, signs, stake], set) = values.split_first_chunk().expect("these four were asked for");
            check(fault)?;
            let to = match routes[route as usize] {
                _ if share * chance == 0.0 => return Ok(()),
                Route::End => Err(stake),
                route => {
                    next[0] = if let Route::Now(phase) | Route::Next(phase) = route { phase as i64 } else { state[0] };
                    for (&at, &value) in sets.iter().zip(set) {
                        next[1 + at] = model.parts[parts[at]].settle(value)?;
                    }
                    if route == Route::Stay && next == state {
                        stays += chance;
                        return Ok(());
                    }
                    Ok(states.keep(next, budget)?.0)
                }
            };
            outcomes.push(PhaseResult { signs: signs as u64, to, chance: share * chance });
            Ok(())
        })?;
        Ok(stays)
    }
}

impl PhaseMoves {
    fn actions(&mut self, signs: u64) -> Rc<[Vec<u32>; 2]> {
        let of = |decisions: &Vec<Decision>| {
            let all = 0..decisions.iter().map(|decision| decision.options as u32).product();
            all.filter(|&action| options(decisions, action).all(|(it, option)| may_take(it, option, signs))).collect()
        };
        self.actions.entry(signs).or_insert_with(|| Rc::new(self.decisions.each_ref().map(of))).clone()
    }
}
