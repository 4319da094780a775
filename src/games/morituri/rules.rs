//! The teams, and the rules of a bout as single steps for the Emperor and for one man.

use super::traits;
use crate::bind::{Binder, ROLES, Scope, ScopeCase, ScopeId, ScopeTier, ScopeType};
use crate::error::{Place, Result};
use crate::eval::Bounds;
use crate::eval::plan::Plan;
use crate::formula::graph::{Node, NodeId};
use crate::play::cast::{members, named};
use crate::play::population::{Closed, Draft, Field, FieldList, GROUP, Level, Step, fields};

const MAX_MEN: i64 = 256;
/// Each bout has a metric.
const MAX_BOUTS: i64 = 10_000;
const PLAYED: &[&str] = &["morituri"];

/// The answers of [`TeamRules::verdict`]. The user's metrics follow, each 0 but in a man's last bout.
pub(super) const SCORE: usize = 0;
pub(super) const LIVES: usize = 1;
pub(super) const METRICS: usize = 2;

/// Some men who enter together.
pub(super) struct Team {
    pub name: String,
    pub size: usize,
    pub role: &'static str,
}

fields! {
    Member: OUTLASTED;
    Trial: SURVIVED, FIELD, EMPEROR;
}

/// The teams, and the steps of a bout.
pub(super) struct TeamRules {
    pub teams: Vec<Team>,
    pub max_bouts: usize,
    /// The keys of the user's metrics, and where each was named.
    pub metrics: Vec<(String, Place)>,
    /// What a man rolls once, for all his bouts.
    pub traits: Step,
    /// Where each of its answers is kept.
    pub trait_fields: Vec<Field>,
    pub fields: FieldList,
    pub emperor: Step,
    /// The score alone, if the verdict needs to know whom he outlasted.
    pub score: Option<Step>,
    pub verdict: Step,
}

/// A step of the graph so far, which binding goes on with.
fn step(binder: &Binder, draft: &Draft, answers: Vec<NodeId>) -> Step {
    let closed = Closed { graph: binder.graph.clone(), draft: draft.clone(), answers };
    closed.finish(Plan::step, |_| unreachable!("every input is a field"))
}

impl Team {
    pub fn is_of_gladiators(&self) -> bool {
        self.role == ROLES[0]
    }
}

impl TeamRules {
    pub fn bind(binder: &mut Binder) -> Result<Self> {
        let tables = binder.rules;
        let mut draft = Draft::default();
        let mut fields = FieldList::new(FIXED);
        let cases = members(tables)?.into_iter();
        let cases: Vec<ScopeCase> =
            cases.map(|(name, own)| ScopeCase::new(name, [Some(own), tables.table("team")])).collect();
        let teams: Vec<Team> = cases.iter().map(|case| team(binder, case)).collect();
        let men = teams.iter().map(|team| team.size as i64).sum();

        let mut scope = Scope::new(tables, PLAYED, ScopeType::Plain("team"));
        let referee = binder.enter(scope.clone());
        let max_bouts = binder.constant(referee, "max_bouts", 1..=MAX_BOUTS);
        let survived = draft.get(&mut binder.graph, SURVIVED, 0, Bounds::new(0, max_bouts - 1));
        scope.fact("survived", survived);
        scope.fact("field", draft.get(&mut binder.graph, FIELD, 0, Bounds::new(1, men)));
        let throne = binder.enter(scope.clone());
        let emperor = binder.number(throne, "emperor");
        let emperor = step(binder, &draft, vec![emperor]);

        let selector = draft.get(&mut binder.graph, GROUP, 0, Bounds::new(0, teams.len() as i64 - 1));
        let mut scope = scope.with(ScopeTier { selector: Some(selector), cases: cases.into() });
        scope.keyed_fact("role", named(binder, "a role", selector, teams.iter().map(|team| team.role)));
        scope.keyed_fact("emperor", draft.get(&mut binder.graph, EMPEROR, 0, emperor.evaluator.bounds()[0]));
        scope.fact("outlasted", draft.get(&mut binder.graph, OUTLASTED, 0, Bounds::new(0, men - 1)));

        let last_bout = binder.graph.is(survived, max_bouts - 1);
        let (man, outputs) = verdict(binder, scope, last_bout);
        binder.check_keys(man);
        (0..teams.len()).for_each(|team| binder.check_lacks(outputs.iter().copied(), &[(selector, team as i64)]));
        let rolled = traits::rolled(binder, man, &outputs, (selector, teams.len()));
        let traits = step(binder, &draft, rolled.iter().map(|rolled| rolled.1).collect());
        let mut trait_fields = Vec::new();
        for (index, (&(id, _), bounds)) in rolled.iter().zip(traits.evaluator.bounds()).enumerate() {
            binder.graph.replace(id, Node::Input(index, (bounds.least, bounds.most)));
            draft.supply(id, *trait_fields.push_mut(fields.add(Level::Member)), 0);
        }
        let (score, verdict) = (step(binder, &draft, vec![outputs[SCORE]]), step(binder, &draft, outputs));
        if score.reads(OUTLASTED) {
            let problem = binder.about(man, "score", "reads `outlasted`, which is known only when all have scored");
            binder.errors.add(problem.help("read `outlasted` in `lives`, or in a metric"));
        }
        let metrics = binder[man].entries("metrics").into_iter();
        Ok(Self {
            teams,
            max_bouts: max_bouts as usize,
            metrics: metrics.map(|(key, entry)| (key.to_owned(), entry.key().clone())).collect(),
            traits,
            trait_fields,
            fields,
            emperor,
            score: verdict.reads(OUTLASTED).then_some(score),
            verdict,
        })
    }

    pub fn largest_team(&self) -> usize {
        self.teams.iter().map(|team| team.size).max().unwrap_or(0)
    }

    /// How many enter the first bout.
    pub fn men(&self) -> usize {
        self.teams.iter().map(|team| team.size).sum()
    }
}

fn team<'r>(binder: &mut Binder<'r>, case: &ScopeCase<'r>) -> Team {
    let who = binder.enter(Scope::new(binder.rules, PLAYED, ScopeType::Plain("team")).with(case.clone()));
    let role = binder.choice(who, "role", "role", &ROLES);
    let index = binder.graph.number(role as i64);
    let fact = named(binder, "a role", index, ROLES);
    binder[who].keyed_fact("role", fact);
    Team { name: case.name.clone(), size: binder.constant(who, "size", 1..=MAX_MEN) as usize, role: ROLES[role] }
}

/// A man in a bout, and the outputs of [`TeamRules::verdict`].
fn verdict<'r>(binder: &mut Binder<'r>, scope: Scope<'r>, last_bout: NodeId) -> (ScopeId, Vec<NodeId>) {
    let man = binder.enter(scope);
    let (score, lives) = (binder.number(man, "score"), binder.holds(man, "lives"));
    let (dies, zero) = (binder.graph.not(lives), binder.graph.number(0));
    let (his_last, mut outputs) = (binder.graph.or(dies, last_bout), vec![score, lives]);
    for key in binder[man].entries("metrics").into_keys() {
        let metric = binder.metric(man, key);
        outputs.push(binder.graph.choose(his_last, metric, zero));
    }
    (man, outputs)
}
