//! A campaign's effects: whose moment each is, and the field that each statement sets.

use std::sync::Arc;

use super::builder::{PendingLook, StepBuilder};
use super::settling::judged;
use crate::bind::{A_STABLE, Binder, Effect, EffectMoment, Effects, GroupLook, Scope, ScopeId, Subjects, ValueType};
use crate::error::Problem;
use crate::formula::graph::NodeId;
use crate::formula::statement::{Holder, Statement};
use crate::games::campaign::fields::*;
use crate::games::campaign::schema::{AN_ORIGIN, kept_by_play, level_set_by, subjects_of};
use crate::games::campaign::world::ManOrigin;
use crate::play::cast::named;
use crate::play::population::{
    Aggregate, DeckFields, EffectHost, EffectSteps, Field, GROUP, Level, Role, Step, Target, bind_effects,
};

/// The effects of each of a campaign's moments.
pub(crate) struct CampaignEffects {
    pub join: Vec<EffectSteps>,
    pub before_games: Vec<EffectSteps>,
    pub before_verdict: Vec<EffectSteps>,
    pub after_bout: Vec<EffectSteps>,
    pub after_games: Vec<EffectSteps>,
}

impl CampaignEffects {
    pub(super) fn bind(builder: &mut StepBuilder) -> Self {
        use EffectMoment::*;
        let effects = builder.schema.effects.clone();
        let [join, before_games, before_verdict, after_bout, after_games] =
            [Join, BeforeGames, BeforeVerdict, AfterBout, AfterGames].map(|at| {
                builder.after_bout = follows_a_bout(at);
                bind_effects(builder, &effects, at)
            });
        builder.after_bout = false;
        Self { join, before_games, before_verdict, after_bout, after_games }
    }

    pub fn all(&self) -> impl Iterator<Item = &EffectSteps> {
        self.join.iter().chain(&self.before_games).chain(self.of_bouts()).chain(&self.after_games)
    }

    pub fn of_bouts(&self) -> impl Iterator<Item = &EffectSteps> {
        self.before_verdict.iter().chain(&self.after_bout)
    }
}

fn follows_a_bout(at: EffectMoment) -> bool {
    matches!(at, EffectMoment::BeforeVerdict | EffectMoment::AfterBout)
}

/// The widest level that has all the tables of an effect.
fn home_of(effect: &Effect) -> Level {
    match effect.path.split('.').next() {
        Some("campaign") => Level::Trial,
        Some("stable" | "stables") if !effect.path.contains(".gladiator.") => Level::Group,
        _ => Level::Member,
    }
}

impl<'r> EffectHost<'r> for StepBuilder<'_, 'r> {
    fn binder(&mut self) -> &mut Binder<'r> {
        self.binder
    }

    fn owners(&mut self, effect: &Effect) -> (Level, bool) {
        let (home, has_a_man) = (home_of(effect), follows_a_bout(effect.at) || effect.at == EffectMoment::Join);
        let level = match &effect.subjects {
            Subjects::Members(group, _) if home == Level::Trial && group.name != "men" => Level::Trial,
            Subjects::Members(..) if has_a_man || home == Level::Member => Level::Member,
            Subjects::Members(..) => Level::Group,
            _ => subjects_of(effect),
        };
        if matches!((home, level), (Level::Member, Level::Group | Level::Trial) | (Level::Group, Level::Trial)) {
            let [whose, wider] = [home, level].map(|level| ["men", "a stable", "the arena"][level as usize]);
            let problem =
                Problem::new(format!("`{}` is an effect of {whose}, so it cannot run for {wider}", effect.path));
            self.binder.errors.add(
                problem
                    .at(&effect.then.key)
                    .help("put it under `[campaign.effects]`, and say whose it is in its `when`"),
            );
        }
        (level, follows_a_bout(effect.at))
    }

    fn enter(&mut self, Role { at, level, side }: Role) -> ScopeId {
        self.binder.begin_moment();
        let who = match (level, side) {
            (Level::Trial, _) => return self.arena(false),
            (Level::Group, _) => return self.stable(side.unwrap_or(0), false),
            (_, Some(side)) if at == EffectMoment::AfterBout => judged(self)[side],
            (_, Some(side)) => self.pair_after("campaign")[side],
            (_, None) => self.man(0, "campaign"),
        };
        if at == EffectMoment::Join {
            let origin = self.get(ORIGIN, 0);
            let origin = named(self.binder, AN_ORIGIN, origin, ManOrigin::LABELS);
            self.binder[who].offer("origin", origin);
        }
        who
    }

    fn has(&mut self, role: Role, effects: &Effects, effect: &Arc<Effect>) -> NodeId {
        let selectors = [GROUP, TYPE].map(|field| self.get(field, role.side.unwrap_or(0)));
        let mut holder = Scope::default();
        holder.effect_tiers = self.schema.effect_tiers(self.binder.rules, role.level, selectors);
        self.binder.has_effect(&holder, effects, effect)
    }

    fn target(&mut self, role: Role, statement: &Statement) -> Option<Target> {
        let (level, key) = (level_set_by(role.level, statement), statement.key()?);
        let is_of_the_bout =
            role.at == EffectMoment::BeforeVerdict && role.side.is_some() && statement.group().is_none();
        let mut refuse = |cause: &str, help: &str| {
            self.binder.errors.add(Problem::new(cause).at(&statement.place).help(help));
            None
        };
        let field = match (&statement.holder, kept_by_play(level, key)) {
            (Holder::Foe | Holder::FoesStable, _) if role.side.is_none() || role.level != Level::Member => {
                return refuse("there is no `foe` here", "a man has one at `before_verdict` and `after_bout`");
            }
            (Holder::Stable, _) if role.level == Level::Trial => {
                return refuse(
                    "the arena has no stable",
                    "write `stables.` for every stable, or give the effect for = \"stable\"",
                );
            }
            (_, Some(ENDING)) if role.at == EffectMoment::BeforeVerdict && !is_of_the_bout => {
                return refuse(
                    "at `before_verdict`, only the two men of the bout have an `ending`",
                    "have others leave at `after_bout`",
                );
            }
            (_, Some(ENDING))
                if !is_of_the_bout && statement.is_plain() && statement.names().any(|name| name.0 == "none") =>
            {
                return refuse(
                    "between bouts nobody lies fallen, so `ending = 'none'` raises no one",
                    "change how a bout ended at `before_verdict`",
                );
            }
            (_, Some(field)) => field,
            (_, None) => {
                let kept = self.schema.kept.iter().find(|kept| *kept.0 == (level, key))?.1;
                return Some(Target { field: kept.field, sort: kept.value_type, names: None });
            }
        };
        let with_none = |names: &[String]| [&["none".to_owned()], names].concat();
        let (field, noun, names) = match field {
            ENDING if is_of_the_bout => (ENDING, "an ending", with_none(&self.schema.endings)),
            ENDING => (self.schema.leaving?, "an ending", with_none(&self.schema.leavings)),
            TYPE => (TYPE, "a type", self.schema.types.iter().map(|&kind| kind.to_owned()).collect()),
            GROUP => {
                (self.schema.moving?, A_STABLE, self.schema.stables.iter().map(|stable| stable.0.to_owned()).collect())
            }
            _ => return Some(Target { field, sort: ValueType::Number, names: None }),
        };
        Some(Target { field, sort: self.binder.names.value_type(noun, true), names: Some(names) })
    }

    fn decks(&self) -> &DeckFields {
        &self.schema.decks
    }

    fn read(&mut self, field: Field) -> NodeId {
        self.get(field, 0)
    }

    fn step(&mut self, role: Role, answers: Vec<NodeId>) -> Step {
        if role.side.is_some() || role.at == EffectMoment::Join {
            self.step(answers)
        } else {
            self.step_for(role.level, answers)
        }
    }

    fn members(&mut self, _: Role, look: GroupLook, convert: &dyn Fn(&mut Binder, NodeId) -> NodeId) -> Aggregate {
        let step = self.close(look.mine.clone(), Vec::new());
        self.aggregate(&PendingLook { look, side: 0, take_part: false }, &step, 0, Some(convert))
    }
}
