//! How a skirmish stands between two attacks, as slots of a plan, and how formulas see its men.

use super::cast::SkirmishCast;
use crate::bind::{Binder, CrowdMember, GroupsInView, MemberSource, Scope, ScopeId};
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::games::duel::fight::FightTerms;
use crate::games::duel::fight::choices::option_count;
use crate::play::builder::{FighterState, PlanBuilder};
use crate::play::routes::PhaseName;

pub(super) const GROUPS: &[&str] = &["everyone", "allies", "foes"];

/// The phases of the plan.
pub(super) const INITIATIVE: PhaseName = PhaseName::new("initiative");
pub(super) const LOTS: PhaseName = PhaseName::new("lots");
pub(super) const TURN: PhaseName = PhaseName::new("turn");
pub(super) const AIM: PhaseName = PhaseName::new("aim");
pub(super) const ATTACK: PhaseName = PhaseName::new("attack");

/// Dice go by side. The attacker and his foe have the first two, and each man has his own from here on.
pub(super) const FIRST_MAN: usize = 2;

/// The index of no man, and the place before the first.
pub(super) const NONE: i64 = -1;

/// The men of a skirmish and whose turn it is, as the slots of its plan.
pub(super) struct Combatants<'r> {
    pub cast: SkirmishCast<'r>,
    pub terms: FightTerms,
    pub men: Vec<ManState>,
    /// How many of each side stand.
    pub strengths: Vec<NodeId>,
    pub round: NodeId,
    /// The index of the man whose turn it is.
    pub actor: NodeId,
    /// The actor's place in the order of initiative.
    pub cursor: NodeId,
    pub target: NodeId,
    /// How many ticks (steps of play) have passed without an attack. `attacks` counts the others.
    pub lulls: NodeId,
    pub attacks: NodeId,
    /// 1 once the rule `draw` has ended the skirmish.
    pub stopped: NodeId,
    /// For each fighter and each reason, the attacks that his copies have skipped.
    pub skipped: Vec<Vec<NodeId>>,
    /// For each fighter and each option, how often his copies have taken it.
    pub chosen: Vec<Vec<NodeId>>,
}

/// The state of one man in a skirmish, as the nodes that read his slots in the plan.
#[derive(Debug, Clone)]
pub(super) struct ManState {
    pub standing: FighterState,
    /// 1 until he falls.
    pub stands: NodeId,
    /// How many come before him in the order of initiative.
    pub place: NodeId,
    /// The round in which he fell, or 0.
    pub fell_in: NodeId,
}

impl<'r> Combatants<'r> {
    /// `limit` is that on rounds.
    pub fn new(binder: &mut Binder<'r>, builder: &mut PlanBuilder, cast: SkirmishCast<'r>, limit: u32) -> Self {
        let one = binder.graph.number(1);
        let scopes: Vec<_> = (0..cast.men.len()).map(|man| own_scope(binder, &cast, man, one)).collect();
        let mut terms = FightTerms::new(binder, &scopes, ("max_rounds", limit));
        let starts =
            terms.start(binder, scopes, |binder, scopes| enter_all(binder, &cast, scopes, &vec![one; cast.men.len()]));
        let standings = builder.seat(binder, &mut terms.counters, &starts, true);
        let graph = &mut binder.graph;
        let men = standings.into_iter().map(|standing| {
            let [place, fell_in] = [(); 2].map(|()| builder.slot_from(graph, 0));
            ManState { stands: graph.not(standing.ending), standing, place, fell_in }
        });
        let men = men.collect();
        let strengths =
            (0..cast.sides.len()).map(|side| builder.slot_from(graph, cast.men_of(side).count() as i64)).collect();
        let [round, actor, cursor, target, lulls, stopped] =
            [1, 0, NONE, 0, 0, 0].map(|start| builder.slot_from(graph, start));
        let [skipped, chosen] = [terms.skips.len(), option_count(&terms.choices)]
            .map(|count| cast.fighters.iter().map(|_| builder.tallies(graph, count)).collect());
        let tick = graph.add(Node::Tick);
        let attacks = graph.apply(Subtract, tick, lulls);
        Self { cast, terms, men, strengths, round, actor, cursor, target, lulls, attacks, stopped, skipped, chosen }
    }

    /// A man who takes no part in an attack.
    pub fn bystander(&self, binder: &mut Binder<'r>, man: usize, attacks: NodeId) -> Scope<'r> {
        let mut scope = own_scope(binder, &self.cast, man, self.round);
        self.terms.stand(&mut binder.graph, &mut scope, &self.men[man].standing, attacks, false);
        scope.keyed_fact("hurt", binder.graph.number(0));
        scope
    }

    /// Everyone, while nobody attacks.
    pub fn at_rest(&self, binder: &mut Binder<'r>, attacks: NodeId) -> Vec<ScopeId> {
        let scopes = (0..self.men.len()).map(|man| self.bystander(binder, man, attacks)).collect();
        let all = enter_all(binder, &self.cast, scopes, &self.men.iter().map(|man| man.stands).collect::<Vec<_>>());
        self.terms.counters.share(binder, all[0], &self.men[0].standing.counters, &all);
        all
    }

    /// Whoever has an index, who must stand, and how he stands.
    pub fn man_at(&self, binder: &mut Binder<'r>, man: NodeId) -> (Scope<'r>, FighterState) {
        let mut scope = self.cast.scope_at(binder, man);
        scope.one_of = Some((man, FIRST_MAN..FIRST_MAN + self.men.len()));
        scope.fact("round", self.round);
        let graph = &mut binder.graph;
        let mut gather = |part: &dyn Fn(&FighterState) -> NodeId| {
            graph.pick(man, &self.men.iter().map(|man| part(&man.standing)).collect::<Vec<_>>())
        };
        let counters =
            (0..self.terms.counters.len()).map(|counter| gather(&|standing| standing.counters[counter])).collect();
        let count = gather(&|standing| standing.count);
        (scope, FighterState { counters, count, ending: graph.number(0) })
    }

    /// One whose index is `seat`, as a member of a crowd.
    pub fn member(&self, graph: &mut Graph, who: ScopeId, seat: NodeId) -> CrowdMember {
        let side = graph.lookup(seat, self.cast.by_man(|man| man.side));
        CrowdMember { who, present: graph.number(1), side, seat, rolls: true }
    }
}

fn own_scope<'r>(binder: &mut Binder<'r>, cast: &SkirmishCast<'r>, man: usize, round: NodeId) -> Scope<'r> {
    let mut scope = cast.scope_of(binder, man);
    scope.side = FIRST_MAN + man;
    scope.fact("round", round);
    scope
}

/// Enters a scope for each man, as a crowd of those who are `present`.
fn enter_all<'r>(
    binder: &mut Binder<'r>,
    cast: &SkirmishCast,
    scopes: Vec<Scope<'r>>,
    present: &[NodeId],
) -> Vec<ScopeId> {
    let mut members = Vec::new();
    for (index, (scope, &present)) in scopes.into_iter().zip(present).enumerate() {
        let [side, seat] = [cast.men[index].side, index].map(|number| binder.graph.number(number as i64));
        members.push(CrowdMember { who: binder.enter(scope), present, side, seat, rolls: false });
    }
    binder.gather(GROUPS, &members, members.len());
    members.iter().map(|member| member.who).collect()
}

/// Lets a member look across the crowd that `other` does.
pub(super) fn join_company(binder: &mut Binder, member: CrowdMember, other: ScopeId) {
    if let Some(GroupsInView { members: MemberSource::Listed { crowd, .. }, .. }) = binder[other].company {
        let members = MemberSource::Listed { crowd, own: Some((member.side, member.seat)) };
        binder[member.who].company = Some(GroupsInView { groups: GROUPS, members });
    }
}
