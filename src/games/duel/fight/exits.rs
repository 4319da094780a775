//! Where play goes after a phase of a fight of two: on, to the effects of a fall, to an attack out of turn, or to its end.

use super::order::{Course, Goal, OUT_OF_TURN, Timing};
use super::terms::FightTerms;
use crate::eval::plan::Route;
use crate::formula::Arithmetic::Add;
use crate::formula::graph::{Graph, NodeId};
use crate::play::builder::{Changes, FighterState, PlanBuilder};
use crate::play::counters::Mark;
use crate::play::effects::Choosing;
use crate::play::routes::{Exits, PhaseName};

/// The slots by which a fight finds its way, beside the marks of its men.
#[derive(Debug, Clone)]
pub(super) struct Bearings {
    /// The number of the round, if something counts rounds.
    pub round: Option<NodeId>,
    /// While something intervenes: the index among [`Course::goals`] of where play was going.
    pub resume: NodeId,
    /// How many attacks in a row have been out of turn.
    pub run: NodeId,
    /// 1 if the fight ended before the attack of its last tick.
    pub unfought: NodeId,
    /// 1 in the last tick, where that is not the plan's last.
    pub is_last: Option<NodeId>,
}

/// How a phase leaves things, before it is known where play goes.
#[derive(Debug, Clone)]
pub(super) struct PhaseEnd {
    pub after: Vec<FighterState>,
    /// What it sets beside the men's state.
    pub changes: Changes,
    pub choosings: Vec<Choosing>,
    /// 1 if the rule `draw` stops the fight.
    pub draw: Option<NodeId>,
    /// The count of attacks out of turn in a row, if it adds to that.
    pub run: Option<NodeId>,
}

/// Where play goes on to: the first goal whose node holds, or else the other.
pub(super) type Onward = (Vec<(NodeId, Goal)>, Goal);

impl Bearings {
    pub fn new(graph: &mut Graph, builder: &mut PlanBuilder, counts_rounds: bool) -> Self {
        let round = counts_rounds.then(|| builder.slot_from(graph, 1));
        let [resume, unfought] = [(); 2].map(|()| builder.slot_from(graph, 0));
        for slot in round.into_iter().chain([resume, unfought]) {
            builder.spare(slot);
        }
        Self { round, resume, unfought, run: builder.guard(graph), is_last: None }
    }

    /// On to whichever of some goals play was going to.
    pub fn resuming(&self, graph: &mut Graph, course: &Course, goals: &[Goal]) -> Onward {
        (goals[1..].iter().map(|&goal| (graph.is(self.resume, number_of(course, goal)), goal)).collect(), goals[0])
    }

    /// The exits of a phase, whose changes they add to. `falls` is the route to the effects of a fall, if it needs one.
    pub fn exits(
        &self,
        graph: &mut Graph,
        (terms, course): (&FightTerms, &Course),
        timing: Timing,
        end: &mut PhaseEnd,
        falls: Option<(NodeId, Route<PhaseName>)>,
        (goals, otherwise): &Onward,
    ) -> Exits {
        let mut detours = falls.into_iter().collect::<Vec<_>>();
        for side in (0..2).filter(|_| terms.counters.mark(Mark::Strikes).is_some()) {
            let strikes = terms.mark(graph, &end.after[side], Mark::Strikes);
            let strikes = graph.number_if(end.after[1 - side].ending, 0, strikes);
            detours.push((strikes, course.route(timing, OUT_OF_TURN.of_side(side))));
        }
        let is_diverted = graph.any(detours.iter().map(|detour| detour.0));
        let by_goal = |graph: &mut Graph, value: &dyn Fn(Goal) -> i64| {
            let last = graph.number(value(*otherwise));
            goals.iter().rfold(last, |later, &(holds, goal)| graph.number_if(holds, value(goal), later))
        };
        let fell = graph.or(end.after[0].ending, end.after[1].ending);
        let mut over = match (detours.is_empty(), end.draw) {
            (true, draw) => graph.any([fell].into_iter().chain(draw)),
            (false, draw) => {
                let (is_settled, draw) = (graph.not(is_diverted), draw.unwrap_or_else(|| graph.number(0)));
                graph.choose(fell, is_settled, draw)
            }
        };
        let verdict = terms.mark(graph, &end.after[0], Mark::Verdict);
        over = graph.or(verdict, over);
        if let Some(is_last) = self.is_last.filter(|_| timing != Timing::BeforeTheAttack) {
            let leaves = by_goal(graph, &|goal| matches!(course.route(timing, goal.phase), Route::Next(_)).into());
            let leaves = detours.iter().rfold(leaves, |later, &(holds, route)| {
                graph.number_if(holds, matches!(route, Route::Next(_)).into(), later)
            });
            let is_spent = graph.and(is_last, leaves);
            over = graph.or(over, is_spent);
        }
        let goal = by_goal(graph, &|goal| number_of(course, goal));
        if !detours.is_empty() {
            end.changes.push((self.resume, graph.only_if(is_diverted, goal)));
            end.changes.push((self.run, graph.only_if(is_diverted, end.run.unwrap_or(self.run))));
        }
        if let Some(round) = self.round {
            let (begins, is_held) = (by_goal(graph, &|goal| goal.begins_round.into()), graph.or(over, is_diverted));
            let begins = graph.number_if(is_held, 0, begins);
            end.changes.push((round, graph.apply(Add, round, begins)));
        }
        if timing == Timing::BeforeTheAttack {
            end.changes.push((self.unfought, over));
        }
        let onward = goals.iter().map(|&(holds, goal)| (holds, course.route(timing, goal.phase)));
        let routes: Vec<_> = [(over, Route::End)].into_iter().chain(detours).chain(onward).collect();
        Exits::new(graph, &routes, course.route(timing, otherwise.phase))
    }
}

fn number_of(course: &Course, goal: Goal) -> i64 {
    course.goals().iter().position(|&other| other == goal).unwrap_or(0) as i64
}
