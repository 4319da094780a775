//! The rules of a bout: a duel, or the quick one.

use super::builder::{StepBuilder, Unfinished};
use crate::bind::{MAX_METRIC, ScopeId};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::*;
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::games::campaign::fields::*;
use crate::games::duel::fight::Fight;
use crate::games::duel::fight::FightOptions;
use crate::play::cast::named;
use crate::play::population::{Field, Level, Step};
use crate::play::script::Script;

/// A bout that is bound but for what it must hand on, which depends on what the later steps read.
pub(super) struct Bout<'r> {
    step: Unfinished,
    fight: Option<Fight<'r>>,
}

impl<'r> StepBuilder<'_, 'r> {
    pub fn duel(&mut self) -> Bout<'r> {
        let fighters = [0, 1].map(|side| self.duellist(side));
        let fight = Fight::bind(self.binder, fighters, FightOptions { in_step: true, ..FightOptions::default() });
        let counters: Vec<Field> =
            fight.terms.counters.iter().map(|_| self.schema.fields.add(Level::Encounter)).collect();
        self.schema.chosen = fight.chosen[0].iter().map(|_| self.schema.fields.add(Level::Encounter)).collect();
        self.schema.read.extend(&self.schema.chosen);
        for (side, standing) in fight.sides.iter().enumerate() {
            self.schema
                .chosen
                .iter()
                .zip(&fight.chosen[side])
                .for_each(|(&field, &id)| self.draft.set(field, side, id));
            self.draft.set(TURN, side, standing.count);
            counters.iter().zip(&standing.counters).for_each(|(&field, &id)| self.draft.set(field, side, id));
        }
        let wounds = fight.ends.map(|who| self.binder.within(who, "wounds", -MAX_METRIC..=MAX_METRIC));
        self.conclude(fight.sides.each_ref().map(|side| side.ending), wounds);
        let capped = fight.capped(&mut self.binder.graph);
        self.draft.set(ATTACKS, 0, fight.tick);
        self.draft.set(CAPPED, 0, capped);
        self.schema.endings.clone_from(&fight.terms.endings);
        self.schema.duel = Some((fight.terms.clone(), counters));
        Bout { step: self.close(Vec::new(), fight.builder.roots()), fight: Some(fight) }
    }

    pub fn quick_bout(&mut self) -> Bout<'r> {
        let pair = self.pair("quick_bout");
        let first_wins = self.binder.holds(pair[0], "first_wins");
        let wins = [first_wins, self.binder.graph.not(first_wins)];
        let outcomes = [0, 1].map(|side| {
            let outcome = self.binder.enter_within(pair[side], "quick_outcome");
            self.binder[outcome].fact("won", wins[side]);
            let wounds = self.binder.within(outcome, "wounds_after", -MAX_METRIC..=MAX_METRIC);
            let ending = self.falls_by(outcome);
            (self.binder.graph.number_if(wins[side], 0, ending), wounds)
        });
        self.conclude(outcomes.map(|outcome| outcome.0), outcomes.map(|outcome| outcome.1));
        self.binder.check_keys(pair[0]);
        Bout { step: self.close(Vec::new(), Vec::new()), fight: None }
    }

    /// A bout whose endings and wounds are in the encounter's fields already. Bind it after all that settles one.
    pub fn given_bout(&mut self) -> Step {
        let [endings, wounds] = [ENDING, WOUNDS_AFTER].map(|field| [0, 1].map(|side| self.get(field, side)));
        self.conclude(endings, wounds);
        let mut step = self.close(Vec::new(), Vec::new());
        self.remember(&mut step.closed);
        self.finish(step, Plan::step, 0)
    }

    /// The ending that a quick bout's loser falls by, as the field [`ENDING`] has it.
    fn falls_by(&mut self, outcome: ScopeId) -> NodeId {
        let names = || std::iter::once("none").chain(self.schema.endings.iter().map(String::as_str));
        let zero = self.binder.graph.number(0);
        let none = named(self.binder, "an ending", zero, names());
        let name = self.binder.value_or(outcome, "falls_by", none);
        let mut endings: Vec<(i64, i64)> = names().map(|name| self.binder.names.number(name)).zip(0..).collect();
        endings.sort_unstable();
        self.binder.graph.lookup(name, StepFunction::new(0, endings))
    }

    fn conclude(&mut self, endings: [NodeId; 2], wounds: [NodeId; 2]) {
        for side in 0..2 {
            let before = self.get(WOUNDS, side);
            let grew = self.binder.graph.apply(Subtract, wounds[side], before);
            self.draft.set(DEALT, 1 - side, grew);
            self.draft.set(ENDING, side, endings[side]);
            self.set_wounds(side, wounds[side]);
        }
    }

    /// With what tells it, if it is a duel.
    pub fn finish_bout(&mut self, Bout { mut step, fight }: Bout<'r>) -> (Step, Option<Script>) {
        let Some(fight) = fight else { return (self.finish(step, Plan::step, 0), None) };
        let is_always_kept =
            |field: Field| field.level != Level::Encounter || [ENDING, ATTACKS, CAPPED].contains(&field);
        step.closed.draft.retain(|field| is_always_kept(field) || self.schema.read.contains(&field));
        self.remember(&mut step.closed);
        (self.finish(step, |graph, outputs| fight.plan(graph, outputs), 0), Some(fight.script()))
    }
}
