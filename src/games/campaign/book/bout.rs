//! The rules of a bout: a duel, or the quick one.

use super::draft::{Closed, StepBuilder};
use crate::bind::MAX_METRIC;
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::*;
use crate::formula::graph::NodeId;
use crate::games::campaign::fields::*;
use crate::games::campaign::step::Step;
use crate::games::duel::fight::Fight;

/// Wounds are a percentage, and all of it kills.
const FULL_WOUNDS: i64 = 100;

/// A bout that is bound but for what it must hand on, which depends on what the later steps read.
pub(super) struct Bout<'r> {
    closed: Closed,
    fight: Option<Fight<'r>>,
}

impl<'r> StepBuilder<'_, 'r> {
    pub fn duel(&mut self) -> Bout<'r> {
        let fighters = [0, 1].map(|side| self.duellist(side));
        let fight = Fight::bind(self.binder, fighters);
        let counters: Vec<Field> = fight.terms.counters.iter().map(|_| self.company.field(FieldOwner::Lane)).collect();
        for (side, standing) in fight.sides.iter().enumerate() {
            self.set(TURN, side, standing.turn);
            counters.iter().zip(&standing.counters).for_each(|(&field, &id)| self.set(field, side, id));
        }
        let wounds = fight.ends.map(|who| self.binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC));
        self.conclude(fight.sides.each_ref().map(|side| side.ending), wounds);
        let capped = fight.capped(&mut self.binder.graph);
        self.set(ATTACKS, 0, fight.tick);
        self.set(CAPPED, 0, capped);
        self.company.endings.clone_from(&fight.terms.endings);
        self.company.duel = Some((fight.terms.clone(), counters));
        Bout { closed: self.close(fight.roots()), fight: Some(fight) }
    }

    pub fn quick_bout(&mut self) -> Bout<'r> {
        let pair = self.pair("quick_bout");
        let first_wins = self.binder.holds(pair[0], "first_wins");
        let wins = [first_wins, self.binder.graph.not(first_wins)];
        let [killed, knocked_out, yielded] = ["killed", "knocked_out", "yielded"]
            .map(|name| self.company.endings.iter().position(|ending| ending == name).map_or(0, |at| at as i64 + 1));
        let outcomes = [0, 1].map(|side| {
            let (before, binder) = (self.get(WOUNDS, side), &mut *self.binder);
            let [as_winner, as_loser, stop] = ["winner_wounds", "loser_wounds", "winner_stops_at"]
                .map(|key| binder.within(pair[side], key, -MAX_METRIC..=MAX_METRIC));
            let (knockout, graph) = (binder.holds(pair[side], "knockout"), &mut binder.graph);
            let [as_winner, as_loser] = [as_winner, as_loser].map(|more| graph.apply(Add, before, more));
            let stop = graph.apply(Max, stop, before);
            let (as_winner, as_loser) =
                (graph.apply(Min, as_winner, stop), graph.apply_number(Min, as_loser, FULL_WOUNDS));
            let (dies, yielded) = (graph.is(as_loser, FULL_WOUNDS), graph.number(yielded));
            let lives = graph.number_if(knockout, knocked_out, yielded);
            let ending = graph.number_if(dies, killed, lives);
            (graph.number_if(wins[side], 0, ending), graph.choose(wins[side], as_winner, as_loser))
        });
        self.conclude(outcomes.map(|outcome| outcome.0), outcomes.map(|outcome| outcome.1));
        self.binder.check_keys(pair[0]);
        Bout { closed: self.close(Vec::new()), fight: None }
    }

    fn conclude(&mut self, endings: [NodeId; 2], wounds: [NodeId; 2]) {
        for side in 0..2 {
            let before = self.get(WOUNDS, side);
            let grew = self.binder.graph.apply(Subtract, wounds[side], before);
            self.set(DEALT, 1 - side, grew);
            self.set(ENDING, side, endings[side]);
            self.set_wounds(side, wounds[side]);
        }
    }

    pub fn finish_bout(&mut self, Bout { mut closed, fight }: Bout<'r>) -> Step {
        let Some(fight) = fight else { return self.finish(closed, Plan::step, 0) };
        let wanted = |field: Field| field.level != FieldOwner::Lane || [ENDING, ATTACKS, CAPPED].contains(&field);
        closed.writes.retain(|(write, _)| wanted(write.field) || self.company.read.contains(&write.field));
        self.remember(&mut closed);
        Step {
            teller: Some(fight.teller.clone()),
            ..self.finish(closed, |graph, outputs| fight.plan(graph, outputs), 0)
        }
    }
}
