//! What is counted of a skirmish when it is over.

use super::cast::Sides;
use super::metrics::{ATTACKS, ENDING, LOSSES, ROUNDS, STANDING};
use crate::bind::{Binder, MAX_METRIC, ScopeId};
use crate::formula::Arithmetic::{Add, Max, Subtract};
use crate::formula::graph::NodeId;
use crate::games::duel::fight::verdict::SKIPPED;
use crate::games::duel::fight::{FightTerms, choices};
use crate::games::duel::metrics::{KILLED, WOUNDS};
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::planned::{OutputUse, PlanOutputs, PlannedGame};
use crate::play::rows::RowColumn;
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::{CurveSource, Estimator};

/// The nodes that say how a skirmish has ended, from which its metrics are counted.
pub(super) struct EndState<'a> {
    pub cast: &'a Sides<'a>,
    pub terms: &'a FightTerms,
    /// Each man, the ending that he fell by, and the round.
    pub men: &'a [ScopeId],
    pub endings: Vec<NodeId>,
    pub fell_in: Vec<NodeId>,
    pub outcome: &'a SideResults,
    pub rounds: NodeId,
    pub attacks: NodeId,
    /// 1 if it ran into its limit.
    pub capped: NodeId,
    /// For each fighter and each reason.
    pub skipped: &'a [Vec<NodeId>],
    /// For each fighter and each option.
    pub chosen: &'a [Vec<NodeId>],
}

/// How the sides have fared.
#[derive(Debug, Clone)]
pub(super) struct SideResults {
    /// For each side: how many stand, and whether it has won.
    pub strengths: Vec<NodeId>,
    pub wins: Vec<NodeId>,
    /// One more than the index of the side that won, or else 0.
    pub winner: NodeId,
    /// How many sides have men standing.
    pub sides_left: NodeId,
}

impl SideResults {
    pub fn new(binder: &mut Binder, strengths: Vec<NodeId>) -> Self {
        let graph = &mut binder.graph;
        let stand: Vec<_> = strengths.iter().map(|&strength| graph.holds(strength)).collect();
        let sides_left = graph.sum(stand.clone());
        let is_alone = graph.is(sides_left, 1);
        let wins: Vec<_> = stand.into_iter().map(|stands| graph.and(is_alone, stands)).collect();
        Self { winner: graph.first_that_holds(&wins), strengths, wins, sides_left }
    }
}

impl EndState<'_> {
    pub fn record(&self, binder: &mut Binder) -> (PlannedGame, PlanOutputs) {
        let (mut game, mut outputs) = Default::default();
        self.of_sides(binder, &mut game, &mut outputs);
        for fighter in 0..self.cast.fighters.len() {
            self.of_fighter(binder, &mut game, &mut outputs, fighter);
        }
        let capped = game.count(&mut outputs, self.capped);
        // Only an ending that the user added is ever missed.
        let seen = (0..self.terms.endings.len()).map(|ending| {
            let graph = &mut binder.graph;
            let never = graph.number(0);
            let falls = self.endings.iter().filter(|_| self.terms.is_added(ending)).fold(never, |any, &own| {
                let falls = graph.is(own, ending as i64 + 1);
                graph.apply(Max, any, falls)
            });
            game.count(&mut outputs, falls)
        });
        let seen: Vec<_> = seen.into_iter().collect();
        game.outcome_warnings = self.terms.outcome_warnings(capped, None, &seen);
        (game, outputs)
    }

    fn of_sides(&self, binder: &mut Binder, game: &mut PlannedGame, outputs: &mut PlanOutputs) {
        let (graph, sides) = (&mut binder.graph, &self.cast.sides);
        let SideResults { strengths, wins, winner, .. } = self.outcome;
        for (side, &won) in sides.iter().zip(wins) {
            game.share(outputs, WIN_RATE.of(side), won).headline();
        }
        game.share(outputs, DRAW_RATE.key(), graph.not(*winner));
        game.column(
            outputs,
            RowColumn::named("winner", ["none"].into_iter().chain(sides.iter().map(String::as_str))),
            *winner,
        );
        game.mean_over(outputs, ROUNDS.key(), None, &[self.rounds]);
        game.mean_over(outputs, ATTACKS.key(), None, &[self.attacks]);
        for (index, side) in sides.iter().enumerate() {
            let men = self.cast.men_of(index).count() as u64;
            let all = graph.number(men as i64);
            let losses = graph.apply(Subtract, all, strengths[index]);
            // The solver states its doubt by what range analysis can see.
            let losses = graph.clamp(losses, 0, men as i64);
            game.mean_over(outputs, LOSSES.of(side), None, &[losses]);
            let [by_round, by_count] = [(); 2].map(|()| game.schema.histogram());
            for man in self.cast.men_of(index) {
                outputs.add(self.fell_in[man], OutputUse::Histogram(by_round));
            }
            outputs.add(graph.apply_number(Add, losses, 1), OutputUse::Histogram(by_count));
            game.schema.curves.extend([
                CurveSource::Men { name: side.clone(), histogram: by_round, men },
                CurveSource::Counts { name: LOSSES.of(side).name().to_owned(), histogram: by_count, most: men },
            ]);
        }
    }

    fn of_fighter(&self, binder: &mut Binder, game: &mut PlannedGame, outputs: &mut PlanOutputs, fighter: usize) {
        let name = &self.cast.fighters[fighter].case.name;
        let copies = self.cast.copies(fighter);
        let killed = self.terms.labels().position(|ending| ending == "killed").map_or(-1, |killed| killed as i64);
        for (family, ending) in [(&STANDING, 0), (&KILLED, killed)] {
            let each: Vec<_> = self.endings[copies.clone()].iter().map(|&own| binder.graph.is(own, ending)).collect();
            game.mean_over(outputs, family.of(name), None, &each);
        }
        for (index, ending) in self.terms.endings.iter().enumerate().filter(|&(index, _)| self.terms.is_added(index)) {
            let each = self.endings[copies.clone()].iter().map(|&own| binder.graph.is(own, index as i64 + 1));
            game.mean_over(outputs, ENDING.of_pair(ending, name), None, &each.into_iter().collect::<Vec<_>>());
        }
        let men = &self.men[copies];
        let wounds: Vec<_> = men.iter().map(|&who| binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC)).collect();
        game.mean_over(outputs, WOUNDS.of(name), None, &wounds);
        for (reason, &count) in self.terms.skips.iter().zip(&self.skipped[fighter]) {
            let sum = game.count(outputs, count);
            game.schema
                .add(SKIPPED.of_pair(reason, name), Estimator::Mean { sum, scale: men.len() as i64 })
                .within(0, i64::MAX);
        }
        for (counters, &count) in
            choices::add_metrics(&mut game.schema, &self.terms.choices, name).into_iter().zip(&self.chosen[fighter])
        {
            PlannedGame::count_in(outputs, counters, count);
        }
        for (key, entry) in binder[men[0]].entries("metrics") {
            let each: Vec<_> = men.iter().map(|&who| binder.metric(who, key)).collect();
            game.mean_over(outputs, MetricKey::own(key, Some(name)), Some(entry.key()), &each);
        }
    }
}
