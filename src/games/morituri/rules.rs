//! The teams, and the rules of a bout as single steps for the Emperor and for one man.

use std::sync::Arc;

use super::effects::{EffectBinder, MorituriEffects, SCORE_KEY};
use super::steps::{FieldWrite, GROUPS, StepMaker};
use super::traits;
use crate::bind::{
    Binder, Effects, GroupsInView, MemberSource, NOBODY, Scope, ScopeCase, ScopeId, ScopeTier, ScopeType,
};
use crate::error::{Place, Problem, Result};
use crate::eval::Bounds;
use crate::formula::Arithmetic;
use crate::formula::graph::{Node, NodeId};
use crate::formula::statement::{ENDING, Holder};
use crate::games::duel::fight::check_names;
use crate::names::plain;
use crate::play::cast::{give_listed, members, named};
use crate::play::counters::Counters;
use crate::play::endings::Endings;
use crate::play::population::{DeckFields, EffectSteps, Field, FieldList, GROUP, Level, Step, StepDraft, fields};

const MAX_MEN: i64 = 256;
/// Each bout has a metric.
const MAX_BOUTS: i64 = 10_000;
const PLAYED: &[&str] = &["morituri"];

/// The answers of [`MorituriRules::verdict`]. The user's metrics follow, each 0 but in a man's last bout.
pub(super) const SCORE: usize = 0;
pub(super) const LIVES: usize = 1;
pub(super) const METRICS: usize = 2;
/// The score of one whom an effect has taken out of the bout.
pub(super) const NO_SCORE: i64 = i64::MIN + 1;

/// A team of Nos Morituri: a named number of men who enter together, with one role.
pub(super) struct Team {
    pub name: String,
    pub size: usize,
    pub role: String,
}

fields! {
    Member: OUTLASTED;
    Trial: SURVIVED, FIELD, EMPEROR;
}

/// The compiled rules of Nos Morituri: its teams, its counters, and the steps of a bout.
pub(super) struct MorituriRules {
    pub teams: Vec<Team>,
    pub max_bouts: usize,
    /// The keys of the user's metrics, and where each was named.
    pub metrics: Vec<(String, Place)>,
    /// Rolls a man's traits, which last for all his bouts.
    pub traits: Step,
    /// The field that stores each trait.
    pub trait_fields: Vec<Field>,
    pub fields: FieldList,
    pub counters: Counters,
    /// The field that stores each counter.
    pub counter_fields: Vec<Field>,
    /// The names that a counter may hold, by their numbers.
    pub spellings: Arc<[String]>,
    pub start: CounterSteps,
    pub emperor: Step,
    /// The score alone, if the verdict needs to know whom he outlasted.
    pub score: Option<Step>,
    pub verdict: Step,
    pub next: CounterSteps,
    pub effects: MorituriEffects,
    pub effect_names: Vec<String>,
    /// Puts his score in a field, if an effect may change it.
    pub scoring: Option<Step>,
    pub leaving: Option<Leaving>,
}

/// What play needs if effects give men an ending. Such a man stays in the bout's list, with no score and no life.
pub(super) struct Leaving {
    pub endings: Endings,
    /// A man's ending, and for each trial how many of the bout's men have one.
    pub ending: Field,
    pub count: Field,
}

/// The steps that give counters their first or their next values: each man's own counters, and the shared ones.
pub(super) struct CounterSteps {
    /// Rolls the dice of the shared values, before any rule reads one.
    pub shared_dice: Option<Step>,
    pub own: Option<Step>,
    pub shared: Option<Step>,
}

impl Team {
    pub fn is_of_gladiators(&self) -> bool {
        plain(&self.role) == "gladiator"
    }
}

impl MorituriRules {
    pub fn bind<'r>(binder: &mut Binder<'r>) -> Result<Self> {
        let tables = binder.rules;
        let mut draft = StepDraft::default();
        let mut fields = FieldList::new(FIXED);
        let cases = members(tables)?.into_iter();
        let cases: Vec<ScopeCase> =
            cases.map(|(name, own)| ScopeCase::new(name, [Some(own), tables.table("team")])).collect();
        let teams: Vec<Team> = cases.iter().map(|case| team(binder, case)).collect();
        let men = teams.iter().map(|team| team.size as i64).sum();

        let mut nobody = Scope::new(tables, PLAYED, ScopeType::Plain("team"));
        let referee = binder.enter(nobody.clone());
        let max_bouts = binder.constant(referee, "max_bouts", 1..=MAX_BOUTS);
        let survived = draft.get(&mut binder.graph, SURVIVED, 0, Bounds::new(0, max_bouts - 1));
        nobody.fact("survived", survived);
        let teams_tier = |selector| ScopeTier { selector, cases: cases.clone().into() };
        let selector = draft.get(&mut binder.graph, GROUP, 0, Bounds::new(0, teams.len() as i64 - 1));
        let effects =
            binder.find_effects(&[nobody.clone().with(teams_tier(Some(selector))), nobody.clone()], PLAYED[0]);
        let endings = Endings::new(binder, Vec::new(), &effects, |_| true);
        let [ending, score] = [ENDING, SCORE_KEY].map(|key| is_set(&effects, key).then(|| fields.add(Level::Member)));
        let left = ending.map(|_| fields.add(Level::Trial));
        let [his_ending, out] = [(ending, endings.len() as i64), (left, men)].map(|(field, most)| match field {
            Some(field) => draft.get(&mut binder.graph, field, 0, Bounds::new(0, most)),
            None => binder.graph.number(0),
        });
        let mut without_those_out = |field, bounds: Bounds| {
            let (all, least) = (draft.get(&mut binder.graph, field, 0, bounds), binder.graph.number(bounds.least));
            left.map_or(all, |_| {
                let rest = binder.graph.apply(Arithmetic::Subtract, all, out);
                binder.graph.apply(Arithmetic::Max, rest, least)
            })
        };
        nobody.fact("field", without_those_out(FIELD, Bounds::new(1, men)));
        let outlasted = without_those_out(OUTLASTED, Bounds::new(0, men - 1));
        let emperors_scope = nobody.clone();
        let his_roll = draft.get(&mut binder.graph, EMPEROR, 0, Bounds::around_zero(i64::MAX));
        nobody.keyed_fact("emperor", his_roll);

        let mut anyone = nobody.clone().with(teams_tier(Some(selector)));
        anyone.keyed_fact("role", named(binder, "a role", selector, teams.iter().map(|team| team.role.as_str())));
        anyone.fact("outlasted", outlasted);
        anyone.offer(ENDING, endings.named(&mut binder.graph, his_ending));
        let mut umpire = nobody.clone();
        umpire.side = 1;
        nobody.side = NOBODY;

        let mut counters =
            Counters::new(binder, std::slice::from_ref(&anyone), &effects, "morituri.shared", &[SCORE_KEY]);
        let [newcomer, referee] = enter(binder, &anyone, &nobody);
        counters.start(&mut binder[newcomer]);
        counters.start_shared(binder, referee, &[newcomer]);
        let firsts = counters.first_values(binder, &[newcomer]).remove(0);
        let level = |shared| if shared { Level::Trial } else { Level::Member };
        let counter_fields: Vec<_> = counters.iter().map(|counter| fields.add(level(counter.is_shared()))).collect();
        let now =
            counter_fields.iter().map(|&field| draft.get(&mut binder.graph, field, 0, Bounds::around_zero(i64::MAX)));
        let now: Vec<_> = now.collect();

        let [man, referee] = enter(binder, &anyone, &nobody);
        let [emperors_scope, umpire] = [emperors_scope, umpire].map(|scope| binder.enter(scope));
        for nobody in [emperors_scope, umpire] {
            binder[nobody].company = binder[referee].company;
        }
        let [scorer, _] = if score.is_some() { enter(binder, &anyone, &nobody) } else { [man, referee] };
        for man in [man, scorer] {
            counters.hand(&mut binder[man], &now);
        }
        counters.share(binder, referee, &now, &[man, scorer, emperors_scope, umpire]);
        let scoring = score.map(|field| {
            let as_set = draft.get(&mut binder.graph, field, 0, Bounds::around_zero(i64::MAX));
            binder[man].keyed_fact(SCORE_KEY, as_set);
            (field, binder.ranking(scorer, SCORE_KEY), "")
        });
        let emperor = binder.number(emperors_scope, "emperor");
        let last_bout = binder.graph.is(survived, max_bouts - 1);
        let outputs = verdict(binder, man, last_bout, his_ending);
        let nexts = counters.next_values(binder, man, referee, &now);

        let decks = &DeckFields::new(&effects.decks, &mut fields);
        let mut maker = StepMaker { binder, draft, fields };
        let bind_effects = |maker: &mut StepMaker<'_, 'r>| {
            let (counters, counter_fields, endings, roots) =
                (&counters, &counter_fields[..], &endings, Default::default());
            let mut binder =
                EffectBinder { maker, man, umpire, counters, counter_fields, endings, decks, score, ending, roots };
            (binder.bind(&effects, [EMPEROR, OUTLASTED]), binder.roots)
        };
        // The effects are bound twice: now to learn what they read, and again once traits and shared dice are fields.
        let [at_start, mut in_play] = bind_effects(&mut maker).1;
        check(maker.binder, man, men, &effects);
        in_play.extend(outputs.iter().chain(&nexts).copied().chain([emperor]).chain(scoring.map(|it| it.1)));
        let at_start = [at_start, firsts.clone()].concat();
        let roots = maker.with_looks([&in_play[..], &at_start].concat());
        let needed = maker.with_looks([&outputs[..], &nexts, &[emperor], &firsts].concat());
        for team in 0..teams.len() {
            maker.binder.check_lacks(needed.clone(), &[(selector, team as i64)]);
        }
        let (traits, trait_fields) = roll_once(&mut maker, man, &roots, (selector, teams.len()));
        let [first_dice, dice] = maker.roll_for_all([at_start, in_play]);
        let emperor = maker.answering(vec![emperor]);
        let Bounds { least, most } = emperor.evaluator.bounds()[0];
        maker.binder.graph.replace(his_roll, Node::Input(0, (least, most)));
        let mut counter_steps = |shared_dice, values: &[NodeId]| {
            let settings = counters.iter().zip(&counter_fields).zip(values);
            let settings = settings.map(|((counter, &field), &value)| (field, value, counter.key()));
            let (shared, own): (Vec<FieldWrite>, Vec<FieldWrite>) =
                settings.partition(|setting| setting.0.level == Level::Trial);
            CounterSteps { shared_dice, own: maker.setting(&own), shared: maker.setting(&shared) }
        };
        let (start, next) = (counter_steps(first_dice, &firsts), counter_steps(dice, &nexts));
        let (effect_names, effects) = (effects.names.clone(), bind_effects(&mut maker).0);
        let scoring = maker.setting(scoring.as_slice());
        let leaving = ending.zip(left).map(|(ending, count)| Leaving { endings: endings.clone(), ending, count });
        let (score, verdict) = (maker.answering(vec![outputs[SCORE]]), maker.answering(outputs));
        let StepMaker { binder, fields, .. } = maker;
        check_order(binder, man, scoring.as_ref().unwrap_or(&score), &emperor, [&start, &next]);
        let of_effects = effects.all().flat_map(EffectSteps::steps);
        let is_ranked = next.steps().chain([&verdict]).chain(of_effects).any(|step| step.reads(OUTLASTED));
        let metrics = binder[man].entries("metrics").into_iter();
        Ok(Self {
            teams,
            max_bouts: max_bouts as usize,
            metrics: metrics.map(|(key, entry)| (key.to_owned(), entry.key().clone())).collect(),
            traits,
            trait_fields,
            fields,
            counters,
            counter_fields,
            spellings: binder.names.spellings(),
            start,
            emperor,
            score: is_ranked.then_some(Step { may_repeat: true, ..score }),
            verdict,
            next,
            effects,
            effect_names,
            scoring,
            leaving,
        })
    }

    pub fn largest_team(&self) -> usize {
        self.teams.iter().map(|team| team.size).max().unwrap_or(0)
    }

    /// How many enter the first bout.
    pub fn men(&self) -> usize {
        self.teams.iter().map(|team| team.size).sum()
    }

    /// Whether some rule looks across a group, or there are effects.
    pub fn sets_men_apart(&self) -> bool {
        !self.effect_names.is_empty()
            || self.start.steps().chain(self.next.steps()).chain([&self.emperor, &self.verdict]).any(Step::aggregates)
    }
}

impl CounterSteps {
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        [&self.shared_dice, &self.own, &self.shared].into_iter().flatten()
    }
}

fn team<'r>(binder: &mut Binder<'r>, case: &ScopeCase<'r>) -> Team {
    let who = binder.enter(Scope::new(binder.rules, PLAYED, ScopeType::Plain("team")).with(case.clone()));
    let role = give_listed(binder, who, "role").to_owned();
    Team { name: case.name.clone(), size: binder.constant(who, "size", 1..=MAX_MEN) as usize, role }
}

/// A man, who stands for every member of a group too, and nobody, for whom the shared values are worked out.
fn enter<'r>(binder: &mut Binder<'r>, anyone: &Scope<'r>, nobody: &Scope<'r>) -> [ScopeId; 2] {
    let [man, referee] = [anyone, nobody].map(|scope| binder.enter(scope.clone()));
    let members = MemberSource::Supplied(Some(man));
    binder[man].company = Some(GroupsInView { groups: GROUPS, members });
    binder[referee].company = Some(GroupsInView { groups: &GROUPS[..1], members });
    [man, referee]
}

/// The outputs of [`MorituriRules::verdict`].
fn verdict(binder: &mut Binder, man: ScopeId, last_bout: NodeId, ending: NodeId) -> Vec<NodeId> {
    let (score, lives) = (binder.ranking(man, SCORE_KEY), binder.holds(man, "lives"));
    let (no_score, stays) = (binder.graph.number(NO_SCORE), binder.graph.not(ending));
    let (score, lives) = (binder.graph.choose(stays, score, no_score), binder.graph.and(stays, lives));
    let (dies, zero) = (binder.graph.not(lives), binder.graph.number(0));
    let (his_last, mut outputs) = (binder.graph.or(dies, last_bout), vec![score, lives]);
    for key in binder[man].entries("metrics").into_keys() {
        let metric = binder.metric(man, key);
        outputs.push(binder.graph.choose(his_last, metric, zero));
    }
    outputs
}

/// The step that rolls a man's traits, and their fields. From then on every step reads those.
fn roll_once(maker: &mut StepMaker, man: ScopeId, roots: &[NodeId], teams: (NodeId, usize)) -> (Step, Vec<Field>) {
    let rolled = traits::rolled(maker.binder, man, roots, teams);
    let traits = maker.answering(rolled.iter().map(|rolled| rolled.1).collect());
    let mut fields = Vec::new();
    for (index, (&(id, _), bounds)) in rolled.iter().zip(traits.evaluator.bounds()).enumerate() {
        maker.binder.graph.replace(id, Node::Input(index, (bounds.least, bounds.most)));
        maker.draft.supply(id, *fields.push_mut(maker.fields.add(Level::Member)), 0);
    }
    (traits, fields)
}

/// Whether some statement sets a man's key.
fn is_set(effects: &Effects, key: &str) -> bool {
    effects.statements().any(|(_, statement)| statement.key() == Some(key) && statement.holder != Holder::Shared)
}

fn check(binder: &mut Binder, man: ScopeId, men: i64, effects: &Effects) {
    check_names(binder, man);
    let of_effects = effects.statements().filter(|it| it.1.group().is_some()).map(|it| it.1.place.clone());
    let place = binder.looks.iter().map(|look| look.place.clone()).chain(of_effects).next();
    if let Some(place) = place.filter(|_| men > MAX_MEN) {
        let problem = Problem::new(format!("a rule can look across {MAX_MEN} men at most, and there are {men}"));
        binder.errors.add(problem.at(&place).help("have smaller teams, or read `field` or `outlasted`"));
    }
}

/// Refuses a rule that reads what is known only after it.
fn check_order(binder: &mut Binder, man: ScopeId, score: &Step, emperor: &Step, [start, next]: [&CounterSteps; 2]) {
    if score.reads(OUTLASTED) {
        let problem = binder.about(man, "score", "reads `outlasted`, which is known only when all have scored");
        binder.errors.add(problem.help("read `outlasted` in `lives`, or in a metric"));
    }
    let is_early = |step: &Step| step.reads(EMPEROR) || step.reads(OUTLASTED);
    if is_early(emperor) {
        let problem = binder.about(man, "emperor", "reads `emperor` or `outlasted`, which are known only after it");
        binder.errors.add(problem.help("let it read `roll`, `field`, or a counter"));
    }
    if start.steps().chain(&next.shared_dice).any(is_early) {
        let cause =
            "a counter's start, or the number or sides of a shared value's dice, reads `emperor` or `outlasted`";
        let place = binder[man].entries("next").values().map(|entry| entry.key().clone()).next();
        let place = place.or_else(|| Some(binder.rules.table("morituri.shared")?.key.clone()));
        let problem = Problem { place, ..Problem::new(cause) };
        binder.errors.add(problem.help("those are known only in the bout; use a number"));
    }
}
