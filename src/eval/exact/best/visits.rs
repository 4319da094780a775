//! A sample of the decisions that come up in best play, with what each option is worth there.

use indexmap::IndexMap;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::moves::{Fork, StateGraph, Subgame, is_open, may_take, options};
use super::open_plan::Decision;
use super::values::{StateValues, best_mixes};
use crate::eval::exact::budget::{Budget, SolveResult};
use crate::eval::exact::tables::Spread;
use crate::eval::matrix_game::MatrixGame;

/// Best play may never end, so no one play is followed further.
const LONGEST: usize = 1000;

/// A decision met in a sample of best play: its state, how often it comes up, and what each option would lose.
#[derive(Debug, Clone)]
pub(crate) struct Visit {
    pub phase: usize,
    pub decision: Decision,
    /// The state, as the index and value of each slot (state variable) that affects play.
    pub slots: Vec<(usize, i64)>,
    /// The number of the attack or round, if that affects play.
    pub tick: Option<i64>,
    /// For each option, whether he may take it.
    pub allowed: Vec<bool>,
    /// The mean number of times that it comes up in a trial in which both sides play best.
    pub weight: f64,
    /// The same mean for trials in which one side mostly repeats one fixed action instead.
    pub straying: f64,
    /// The chance of each option in best play.
    pub shares: Vec<f64>,
    /// For each option, and each action of the other side: how much less he wins than in best play.
    /// One that he may not take loses all.
    pub losses: Vec<Vec<f64>>,
}

/// A state met while sampling best play: what can follow it, and how often it was visited.
struct SampledState {
    fork: Fork,
    /// For each of `fork`'s subgames: its visits without and with a [`Habit`], and both sides' optimal strategies.
    subgames: Vec<([u32; 2], Mixes)>,
}

/// A deliberate departure from best play in a sample: one side mostly takes one fixed action.
#[derive(Clone, Copy)]
struct Habit {
    side: usize,
    action: u16,
}

/// For each side: the places of the actions that he takes, with their chances.
type Mixes = [Vec<(usize, f64)>; 2];

pub(super) fn sample(
    starts: &Spread,
    steps: usize,
    valued: &StateValues,
    moves: &mut StateGraph,
    budget: &mut Budget,
) -> SolveResult<Vec<Visit>> {
    let mut lots = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut met: IndexMap<u32, SampledState> = IndexMap::new();
    let mut solver = MatrixGame::default();
    let (mut taken, mut plays) = (0, [0_u32; 2]);
    while taken < steps {
        // A simple rule errs where best play never goes, so in every other play one side keeps to one action.
        let habit = (plays[0] > plays[1]).then(|| Habit { side: lots.random_range(0..2), action: lots.random() });
        plays[usize::from(habit.is_some())] += 1;
        let mut state = draw(starts.iter().copied(), &mut lots).or(Some(starts[0].0));
        for _ in 0..LONGEST {
            let Some(now) = state else { break };
            taken += 1;
            if !met.contains_key(&now) {
                let fork = moves.fork(now, budget)?;
                budget.hold(fork.bytes())?;
                let subgames = fork
                    .subgames
                    .iter()
                    .map(|subgame| ([0; 2], best_mixes(&valued.matrix(&fork, subgame), subgame, &mut solver)));
                met.insert(now, SampledState { subgames: subgames.collect(), fork });
            }
            state = met[&now].step(habit, &mut lots);
        }
    }
    let mut visits = Vec::new();
    for (&state, SampledState { fork, subgames }) in &met {
        let slots: Vec<_> = moves.slots.iter().copied().zip(moves.states.get(state)[1..].iter().copied()).collect();
        for (subgame, (times, mixes)) in fork.subgames.iter().zip(subgames).filter(|(_, (times, _))| *times != [0; 2]) {
            let matrix = valued.matrix(fork, subgame);
            for decisions in &moves.phases[fork.phase].decisions {
                for at in (0..decisions.len()).filter(|&at| is_open(&decisions[at], subgame.signs)) {
                    let (shares, losses) = weigh(&matrix, subgame, mixes, decisions, at);
                    let [weight, straying] = [0, 1].map(|way| f64::from(times[way]) / f64::from(plays[way].max(1)));
                    visits.push(Visit {
                        phase: fork.phase,
                        decision: decisions[at],
                        slots: slots.clone(),
                        tick: None,
                        allowed: (0..decisions[at].options)
                            .map(|option| may_take(&decisions[at], option, subgame.signs))
                            .collect(),
                        weight,
                        straying,
                        shares,
                        losses,
                    });
                }
            }
        }
    }
    Ok(visits)
}

impl SampledState {
    /// The next state, unless play ends.
    fn step(&mut self, habit: Option<Habit>, lots: &mut impl RngExt) -> Option<u32> {
        let at = draw(self.fork.subgames.iter().map(|subgame| subgame.chance).enumerate(), lots)?;
        let (subgame, (times, mixes)) = (&self.fork.subgames[at], &mut self.subgames[at]);
        times[usize::from(habit.is_some())] += 1;
        let [row, column] =
            [0, 1].map(|side| match habit.filter(|habit| habit.side == side && lots.random_ratio(3, 4)) {
                Some(habit) => usize::from(habit.action) % subgame.actions[side].len(),
                None => draw(mixes[side].iter().copied(), lots).unwrap_or(mixes[side][0].0),
            });
        let cell = &self.fork.cells[subgame.cells.start + row * subgame.actions[1].len() + column];
        draw(self.fork.edges[cell.edges.clone()].iter().copied(), lots)
    }
}

/// One by its chance, or none with the chance that is left over.
fn draw<T>(mut among: impl Iterator<Item = (T, f64)>, lots: &mut impl RngExt) -> Option<T> {
    let mut lot: f64 = lots.random();
    let drawn = among.find(|(_, chance)| {
        lot -= chance;
        lot < 0.0
    });
    drawn.map(|(drawn, _)| drawn)
}

/// The shares and the losses of one of a side's decisions. He makes his others as in best play.
fn weigh(
    matrix: &[f64],
    subgame: &Subgame,
    mixes: &Mixes,
    decisions: &[Decision],
    at: usize,
) -> (Vec<f64>, Vec<Vec<f64>>) {
    let Decision { side, options: count, .. } = decisions[at];
    let columns = subgame.actions[1].len();
    let won = |own: usize, other: usize| {
        if side == 0 { matrix[own * columns + other] } else { -matrix[other * columns + own] }
    };
    let both = mixes[side].iter().flat_map(|own| mixes[1 - side].iter().map(move |other| (own, other)));
    let value: f64 = both.map(|(own, other)| own.1 * other.1 * won(own.0, other.0)).sum();
    let stride: usize = decisions[..at].iter().map(|decision| decision.options).product();
    let (mut shares, mut losses) = (vec![0.0; count], vec![vec![value; subgame.actions[1 - side].len()]; count]);
    for &(own, chance) in &mixes[side] {
        let action = subgame.actions[side][own];
        let taken = options(decisions, action).nth(at).map_or(0, |(_, option)| option);
        shares[taken] += chance;
        for (option, losses) in losses.iter_mut().enumerate() {
            let instead = (action as usize - taken * stride + option * stride) as u32;
            let instead = subgame.actions[side].binary_search(&instead);
            for (other, loss) in losses.iter_mut().enumerate() {
                *loss -= chance * instead.map_or(-1.0, |instead| won(instead, other));
            }
        }
    }
    (shares, losses)
}
