//! Morituri's effects: whose moment each is, and the field that each statement sets.

use std::sync::Arc;

use super::steps::StepMaker;
use crate::bind::{Binder, Effect, EffectMoment, Effects, GroupLook, ScopeId, Subjects, ValueType};
use crate::error::Problem;
use crate::eval::Bounds;
use crate::formula::graph::NodeId;
use crate::formula::statement::{ENDING, Holder, Statement};
use crate::play::counters::Counters;
use crate::play::endings::Endings;
use crate::play::population::{
    Aggregate, DeckFields, EffectHost, EffectSteps, Field, Level, Role, Step, Target, bind_effects,
};

/// The key of the rule that an effect may overrule.
pub(super) const SCORE_KEY: &str = "score";

/// The effects of each of morituri's moments.
pub(super) struct MorituriEffects {
    pub start: Vec<EffectSteps>,
    pub before_round: Vec<EffectSteps>,
    pub before_verdict: Vec<EffectSteps>,
    pub after_round: Vec<EffectSteps>,
}

/// What binds them in the graph of a bout.
pub(super) struct EffectBinder<'a, 'b, 'r> {
    pub maker: &'a mut StepMaker<'b, 'r>,
    pub man: ScopeId,
    /// Nobody, for whom an effect for "all" runs. His dice are not the shared values', which are rolled beforehand.
    pub umpire: ScopeId,
    pub counters: &'a Counters,
    pub counter_fields: &'a [Field],
    pub endings: &'a Endings,
    pub decks: &'a DeckFields,
    /// The fields of a man's score and his ending, if a statement sets them.
    pub score: Option<Field>,
    pub ending: Option<Field>,
    /// All that the effects work out: those of `start`, and the others.
    pub roots: [Vec<NodeId>; 2],
}

impl MorituriEffects {
    pub fn all(&self) -> impl Iterator<Item = &EffectSteps> {
        self.start.iter().chain(&self.before_round).chain(&self.before_verdict).chain(&self.after_round)
    }
}

impl EffectBinder<'_, '_, '_> {
    /// `rolled` are the fields that are known only once a bout is rolled.
    pub fn bind(&mut self, effects: &Effects, rolled: [Field; 2]) -> MorituriEffects {
        use EffectMoment::*;
        let [start, before_round, before_verdict, after_round] =
            [Start, BeforeRound, BeforeVerdict, AfterRound].map(|at| bind_effects(self, effects, at));
        let rolled = rolled.into_iter().chain(self.score);
        let is_early = |bound: &&EffectSteps| bound.steps().any(|step| rolled.clone().any(|field| step.reads(field)));
        for early in start.iter().chain(&before_round).filter(is_early) {
            let place =
                effects.all.iter().find(|effect| effect.name == early.name).map(|effect| effect.then.key.clone());
            let cause = format!("the effect `{}` reads what is known only when the bout is rolled", early.name);
            let help = "`emperor`, `score` and `outlasted` are known at `before_verdict` and `after_round`";
            self.maker.binder.errors.add(Problem { place, ..Problem::new(cause) }.help(help));
        }
        MorituriEffects { start, before_round, before_verdict, after_round }
    }

    fn refuse(&mut self, statement: &Statement, cause: &str, help: &str) -> Option<Target> {
        self.maker.binder.errors.add(Problem::new(cause).at(&statement.place).help(help));
        None
    }
}

impl<'r> EffectHost<'r> for EffectBinder<'_, '_, 'r> {
    fn binder(&mut self) -> &mut Binder<'r> {
        self.maker.binder
    }

    fn owners(&mut self, effect: &Effect) -> (Level, bool) {
        let is_of_a_team = !effect.path.starts_with("morituri.");
        let level = match &effect.subjects {
            Subjects::All => Level::Trial,
            Subjects::Members(group, _) if group.name == "everyone" && !is_of_a_team => Level::Trial,
            _ => Level::Member,
        };
        if level == Level::Trial && is_of_a_team {
            let problem =
                Problem::new(format!("`{}` is an effect of a team's men, so it cannot run for nobody", effect.path));
            self.binder().errors.add(problem.at(&effect.then.key).help("put it under `[morituri.effects]`"));
        }
        (level, false)
    }

    fn enter(&mut self, role: Role) -> ScopeId {
        if role.level == Level::Trial { self.umpire } else { self.man }
    }

    fn has(&mut self, role: Role, effects: &Effects, effect: &Arc<Effect>) -> NodeId {
        let who = self.enter(role);
        let binder = self.binder();
        binder.has_effect(&binder[who].clone(), effects, effect)
    }

    fn target(&mut self, role: Role, statement: &Statement) -> Option<Target> {
        match (&statement.holder, statement.key()?) {
            (Holder::Foe, _) => {
                self.refuse(statement, "nobody has a `foe` in morituri", "name a group, as in `top(foes, score).KEY`")
            }
            (Holder::Subject | Holder::Members(_), SCORE_KEY) if role.at != EffectMoment::BeforeVerdict => {
                let help = "set it at `before_verdict`; for a change that lasts, keep a counter and read it in the rule `score`";
                self.refuse(statement, "a `score` can be set only once it is rolled, and before it is judged", help)
            }
            (Holder::Subject | Holder::Members(_), SCORE_KEY) => {
                Some(Target { field: self.score?, sort: ValueType::Number, names: None })
            }
            (Holder::Subject | Holder::Members(_), ENDING)
                if statement.is_plain() && statement.names().any(|name| name.0 == "none") =>
            {
                self.refuse(
                    statement,
                    "in morituri nobody lies fallen, so `ending = 'none'` raises no one",
                    "to spare a man, change the rule `lives`",
                )
            }
            (Holder::Subject | Holder::Members(_), ENDING) => {
                let names = self.endings.labels().map(str::to_owned).collect();
                Some(Target { field: self.ending?, sort: self.endings.value_type, names: Some(names) })
            }
            _ => {
                let counter = self.counters.set_by(statement)?;
                Some(Target {
                    field: self.counter_fields[counter],
                    sort: self.counters[counter].value_type,
                    names: None,
                })
            }
        }
    }

    fn decks(&self) -> &DeckFields {
        self.decks
    }

    fn read(&mut self, field: Field) -> NodeId {
        self.maker.draft.get(&mut self.maker.binder.graph, field, 0, Bounds::around_zero(i64::MAX))
    }

    fn step(&mut self, role: Role, answers: Vec<NodeId>) -> Step {
        self.roots[usize::from(role.at != EffectMoment::Start)].extend(&answers);
        self.maker.answering(answers)
    }

    fn members(
        &mut self,
        role: Role,
        mut look: GroupLook,
        convert: &dyn Fn(&mut Binder, NodeId) -> NodeId,
    ) -> Aggregate {
        if let Some(share) = &mut look.share {
            share.value.id = convert(self.maker.binder, share.value.id);
        }
        self.roots[usize::from(role.at != EffectMoment::Start)].extend(look.parts());
        self.maker.aggregate(&look, 0)
    }
}
