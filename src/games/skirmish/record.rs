//! What is counted of a skirmish when it is over.

use super::cast::SkirmishCast;
use super::field::ABSENT;
use super::metrics::{ATTACKS, ENDING, LOSSES, ROUNDS, STANDING};
use crate::bind::{Binder, MAX_METRIC, ScopeId};
use crate::formula::Arithmetic::{Add, Max, Subtract};
use crate::formula::graph::{Graph, NodeId};
use crate::games::duel::fight::verdict::SKIPPED;
use crate::games::duel::fight::{FightTerms, choices};
use crate::games::duel::metrics::{KILLED, WOUNDS};
use crate::play::metrics::{DRAW_RATE, WIN_RATE};
use crate::play::planned::{OutputUse, PlannedGame};
use crate::play::rows::RowColumn;
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::{CurveSource, Estimator};

/// The nodes that say how a skirmish has ended, from which its metrics are counted.
pub(super) struct EndState<'a> {
    pub cast: &'a SkirmishCast<'a>,
    pub terms: &'a FightTerms,
    /// The scope in which formulas see each man at the end.
    pub men: &'a [ScopeId],
    pub endings: Vec<NodeId>,
    /// The round in which each man fell, or 0.
    pub fell_in: Vec<NodeId>,
    pub outcome: &'a SideResults,
    pub rounds: NodeId,
    pub attacks: NodeId,
    /// 1 if it ran into its limit.
    pub capped: NodeId,
    /// Attacks skipped, for each fighter and each reason.
    pub skipped: &'a [Vec<NodeId>],
    /// Times taken, for each fighter and each option.
    pub chosen: &'a [Vec<NodeId>],
    /// How often each effect has fired.
    pub fired: &'a [NodeId],
}

/// The graph nodes that say how each side of a skirmish has fared: its men still standing, and who has won.
#[derive(Debug, Clone)]
pub(super) struct SideResults {
    /// How many men of each side still stand.
    pub strengths: Vec<NodeId>,
    pub wins: Vec<NodeId>,
    /// One more than the index of the side that won, or else 0.
    pub winner: NodeId,
    pub sides_left: NodeId,
}

impl SideResults {
    /// A `verdict` that is not 0 is one more than the side that an effect has made the winner, or -1 for a draw.
    pub fn new(graph: &mut Graph, strengths: Vec<NodeId>, verdict: NodeId) -> Self {
        let stand: Vec<_> = strengths.iter().map(|&strength| graph.holds(strength)).collect();
        let sides_left = graph.sum(stand.clone());
        let is_alone = graph.is(sides_left, 1);
        let won = |(stands, number)| {
            let (is_left, is_named) = (graph.and(is_alone, stands), graph.is(verdict, number));
            graph.choose(verdict, is_named, is_left)
        };
        let wins: Vec<_> = stand.into_iter().zip(1..).map(won).collect();
        Self { winner: graph.first_that_holds(&wins), strengths, wins, sides_left }
    }
}

impl EndState<'_> {
    pub fn record(&self, binder: &mut Binder) -> PlannedGame {
        let mut game = PlannedGame::default();
        self.of_sides(&mut binder.graph, &mut game);
        for fighter in 0..self.cast.fighters.len() {
            self.of_fighter(binder, &mut game, fighter);
        }
        let (capped, graph, mut seen) = (game.count(self.capped), &mut binder.graph, Vec::new());
        for ending in 0..self.terms.endings.len() {
            let mut any = graph.number(0);
            // Only an ending that the user added is ever missed.
            for &own in self.endings.iter().filter(|_| self.terms.is_added(ending)) {
                let falls = graph.is(own, ending as i64 + 1);
                any = graph.apply(Max, any, falls);
            }
            seen.push(game.count(any));
        }
        self.terms.record(&mut game, self.fired);
        game.outcome_warnings = self.terms.outcome_warnings(capped, None, &seen);
        game
    }

    fn of_sides(&self, graph: &mut Graph, game: &mut PlannedGame) {
        let sides = &self.cast.sides;
        let SideResults { strengths, wins, winner, .. } = self.outcome;
        for (side, &won) in sides.iter().zip(wins) {
            game.share(WIN_RATE.of(side), won).headline();
        }
        game.share(DRAW_RATE.key(), graph.not(*winner));
        let labels = ["none"].into_iter().chain(sides.iter().map(String::as_str));
        game.column(RowColumn::named("winner", labels), &[*winner]);
        game.mean_with_column(ROUNDS.key(), &[self.rounds]);
        game.mean_with_column(ATTACKS.key(), &[self.attacks]);
        for (index, side) in sides.iter().enumerate() {
            let men = self.cast.men_of(index).count() as u64;
            let came: Vec<NodeId> = self.cast.men_of(index).map(|man| self.came(graph, man)).collect();
            let all = graph.sum(came);
            let losses = graph.apply(Subtract, all, strengths[index]);
            // The solver states its doubt by what range analysis can see.
            let losses = graph.clamp(losses, 0, men as i64);
            game.mean_with_column(LOSSES.of(side), &[losses]);
            let [by_round, by_count] = [(); 2].map(|()| game.schema.histogram());
            for man in self.cast.men_of(index) {
                game.output(self.fell_in[man], OutputUse::Histogram(by_round));
            }
            game.output(graph.apply_number(Add, losses, 1), OutputUse::Histogram(by_count));
            // A share of men who stand needs their number.
            if self.cast.men_of(index).all(|man| self.cast.men[man].comes.is_none()) {
                game.schema.curves.push(CurveSource::Men { name: side.clone(), histogram: by_round, men });
            }
            let name = LOSSES.of(side).name().to_owned();
            game.schema.curves.push(CurveSource::Counts { name, histogram: by_count, most: men });
        }
    }

    fn came(&self, graph: &mut Graph, man: usize) -> NodeId {
        if self.cast.men[man].comes.is_some() {
            graph.between(self.endings[man], ABSENT + 1, i64::MAX)
        } else {
            graph.number(1)
        }
    }

    /// Each figure is a mean over those of his copies who came.
    fn of_fighter(&self, binder: &mut Binder, game: &mut PlannedGame, fighter: usize) {
        let name = &self.cast.fighters[fighter].case.name;
        let copies = self.cast.copies(fighter);
        let came: Vec<NodeId> = copies.clone().map(|man| self.came(&mut binder.graph, man)).collect();
        let all = binder.graph.sum(came.clone());
        let per = self.cast.men[copies.start].comes.map(|_| game.count(all));
        let over = |sum| {
            per.map_or(Estimator::Mean { sum, scale: came.len() as i64 }, |per| Estimator::Ratio { of: sum, per })
        };
        let mean = |game: &mut PlannedGame, graph: &mut Graph, key, each: Vec<NodeId>| {
            let each: Vec<NodeId> = came.iter().zip(each).map(|(&came, own)| graph.only_if(came, own)).collect();
            let metric = game.mean_with_column(key, &each);
            if let Estimator::Mean { sum, .. } = metric.estimator {
                metric.estimator = over(sum);
            }
        };
        let added = self.terms.endings.iter().enumerate().filter(|&(index, _)| self.terms.is_added(index));
        let added = added.map(|(index, ending)| (ENDING.of_pair(ending, name), index as i64 + 1));
        for (key, ending) in [(STANDING.of(name), 0), (KILLED.of(name), self.terms.killed())].into_iter().chain(added) {
            let each = self.endings[copies.clone()].iter().map(|&own| binder.graph.is(own, ending)).collect();
            mean(game, &mut binder.graph, key, each);
        }
        let men = &self.men[copies];
        let wounds = men.iter().map(|&who| binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC)).collect();
        mean(game, &mut binder.graph, WOUNDS.of(name), wounds);
        for (reason, &count) in self.terms.skips.iter().zip(&self.skipped[fighter]) {
            let skipped = over(game.count(count));
            game.schema.add(SKIPPED.of_pair(reason, name), skipped).within(0, i64::MAX);
        }
        choices::record(game, &self.terms.choices, name, &self.chosen[fighter]);
        for (key, entry) in binder[men[0]].entries("metrics") {
            let each = men.iter().map(|&who| binder.metric(who, key)).collect();
            game.next_is_own(entry.key());
            mean(game, &mut binder.graph, MetricKey::own(key, Some(name)), each);
        }
    }
}
