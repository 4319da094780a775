//! How a skirmish stands between two attacks, as slots of a plan, and how formulas see its men.

use super::cast::{FIRST_MAN, SkirmishCast};
use super::course::{ATTACK, Course};
use crate::bind::{Binder, CrowdMember, GroupsInView, MemberSource, Scope, ScopeId};
use crate::eval::plan::Route;
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::{Graph, Node, NodeId};
use crate::games::duel::fight::choices::option_count;
use crate::games::duel::fight::{FightTerms, Order};
use crate::play::builder::{Changes, FighterState, PlanBuilder};
use crate::play::counters::Mark;
use crate::play::routes::{Exits, PhaseName};

pub(super) const GROUPS: &[&str] = &["everyone", "allies", "foes", "fallen"];

/// The ending of a man who never came.
pub(super) const ABSENT: i64 = -1;

/// The index of no man, and the place before the first.
pub(super) const NONE: i64 = -1;

/// The men of a skirmish and whose turn it is, as the slots of its plan.
pub(super) struct Combatants<'r> {
    pub cast: SkirmishCast<'r>,
    pub terms: FightTerms,
    pub course: Course,
    pub men: Vec<ManState>,
    /// How many of each side stand.
    pub strengths: Vec<NodeId>,
    pub round: NodeId,
    /// The index of the man whose turn it is.
    pub actor: NodeId,
    /// The same, while another attacks out of turn.
    pub turn_of: NodeId,
    /// While falls or attacks out of turn intervene: the index of the phase that play was going to. Else 0.
    pub resume: NodeId,
    /// How many attacks in a row have been out of turn.
    pub run: NodeId,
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
    /// How often each effect has fired.
    pub fired: Vec<NodeId>,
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
    pub fn new(
        binder: &mut Binder<'r>,
        builder: &mut PlanBuilder,
        cast: SkirmishCast<'r>,
        order: Order,
        limit: u32,
    ) -> Self {
        let (one, count) = (binder.graph.number(1), cast.men.len());
        let scopes: Vec<_> = (0..count).map(|man| own_scope(binder, &cast, man, one)).collect();
        let mut terms = FightTerms::new(binder, &scopes, ("max_rounds", limit));
        terms.cast.counters.add_marks((order == Order::Together).then_some(Mark::Doom));
        let come: Vec<NodeId> = cast.men.iter().map(|man| man.comes.unwrap_or(one)).collect();
        let none = binder.graph.number(0);
        let starts = terms.start(binder, scopes, |binder, scopes| {
            enter_all(binder, &cast, scopes, come.iter().map(|&comes| [comes, none]))
        });
        let standings = builder.seat(binder, &mut terms.cast.counters, &starts, true);
        let graph = &mut binder.graph;
        let mut men = Vec::new();
        for ((standing, man), last) in standings.into_iter().zip(&cast.men).zip(count as i64..) {
            let [place, fell_in] = [(); 2].map(|()| builder.slot_from(graph, 0));
            if let Some(stays_away) = man.comes.map(|comes| graph.not(comes)) {
                builder.restart(standing.ending, graph.number_if(stays_away, ABSENT, none));
                builder.restart(place, graph.number_if(stays_away, last, none));
            }
            men.push(ManState { stands: graph.not(standing.ending), standing, place, fell_in });
        }
        let mut strengths = Vec::new();
        for side in 0..cast.sides.len() {
            let strength = graph.sum(cast.men_of(side).map(|man| come[man]));
            strengths.push(builder.slot(graph, strength));
        }
        let [round, actor, cursor, target, lulls, stopped, turn_of, resume] =
            [1, 0, NONE, 0, 0, 0, 0, 0].map(|start| builder.slot_from(graph, start));
        builder.spare(turn_of);
        let [skipped, chosen] = [terms.skips.len(), option_count(&terms.choices)]
            .map(|count| cast.fighters.iter().map(|_| builder.tallies(graph, count, 2)).collect());
        let (fired, run) = (terms.tallies(graph, builder, count), builder.guard(graph));
        let tick = graph.add(Node::Tick);
        let attacks = graph.apply(Subtract, tick, lulls);
        let course = Course::new(order, &terms.effects, cast.is_rolled());
        Self {
            cast,
            terms,
            course,
            men,
            strengths,
            round,
            actor,
            turn_of,
            resume,
            run,
            cursor,
            target,
            lulls,
            attacks,
            stopped,
            skipped,
            chosen,
            fired,
        }
    }

    /// The exits of a phase to the first of some goals whose node holds, where None is the end. A tick that ends
    /// there without an attack is a lull, which it adds to `changes`.
    pub fn exits(
        &self,
        graph: &mut Graph,
        from: PhaseName,
        changes: &mut Changes,
        goals: &[(NodeId, Option<PhaseName>)],
        otherwise: PhaseName,
    ) -> Exits {
        let routes: Vec<_> = goals.iter().map(|&(holds, goal)| (holds, self.course.route(from, goal))).collect();
        let otherwise = self.course.route(from, Some(otherwise));
        if from != ATTACK {
            let ends_tick = |route| i64::from(matches!(route, Route::Next(_) | Route::End));
            let last = graph.number(ends_tick(otherwise));
            let lull =
                routes.iter().rfold(last, |later, &(holds, route)| graph.number_if(holds, ends_tick(route), later));
            changes.push((self.lulls, graph.apply(Add, self.lulls, lull)));
        }
        Exits::new(graph, &routes, otherwise)
    }

    pub fn states(&self) -> Vec<FighterState> {
        self.men.iter().map(|man| man.standing.clone()).collect()
    }

    /// 1 if a man has fallen.
    pub fn has_fallen(&self, graph: &mut Graph, man: usize) -> NodeId {
        graph.between(self.men[man].standing.ending, 1, i64::MAX)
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
        let each =
            self.men.iter().enumerate().map(|(index, man)| [man.stands, self.has_fallen(&mut binder.graph, index)]);
        let each: Vec<_> = each.collect();
        let all = enter_all(binder, &self.cast, scopes, each);
        self.terms.counters.share(binder, all[0], &self.men[0].standing.counters, &all);
        all
    }

    /// Whoever has an index, and how he stands. Only one who attacks out of turn may have fallen.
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
        let may_lie = man == self.actor && self.terms.counters.mark(Mark::Strikes).is_some();
        let ending = if may_lie { gather(&|standing| standing.ending) } else { graph.number(0) };
        (scope, FighterState { counters, count, ending })
    }

    /// One whose index is `seat`, as a member of a crowd.
    pub fn member(&self, graph: &mut Graph, who: ScopeId, seat: NodeId) -> CrowdMember {
        let side = graph.lookup(seat, self.cast.by_man(|man| man.side));
        CrowdMember { who, present: graph.number(1), fallen: graph.number(0), side, seat, rolls: true }
    }
}

fn own_scope<'r>(binder: &mut Binder<'r>, cast: &SkirmishCast<'r>, man: usize, round: NodeId) -> Scope<'r> {
    let mut scope = cast.scope_of(binder, man);
    scope.side = FIRST_MAN + man;
    scope.fact("round", round);
    scope
}

/// Enters a scope for each man, as a crowd. `each` says whether he stands, and whether he has fallen.
fn enter_all<'r>(
    binder: &mut Binder<'r>,
    cast: &SkirmishCast,
    scopes: Vec<Scope<'r>>,
    each: impl IntoIterator<Item = [NodeId; 2]>,
) -> Vec<ScopeId> {
    let mut members = Vec::new();
    for (index, (scope, [present, fallen])) in scopes.into_iter().zip(each).enumerate() {
        let [side, seat] = [cast.men[index].side, index].map(|number| binder.graph.number(number as i64));
        members.push(CrowdMember { who: binder.enter(scope), present, fallen, side, seat, rolls: false });
    }
    binder.gather(GROUPS, &members, members.len());
    members.iter().map(|member| member.who).collect()
}

/// Lets a member look across the crowd that `other` does.
pub(super) fn join_company(binder: &mut Binder, member: CrowdMember, other: ScopeId) {
    if let Some(GroupsInView { members: MemberSource::Listed { crowd, .. }, .. }) = binder[other].cast {
        let members = MemberSource::Listed { crowd, own: Some((member.side, member.seat)) };
        binder[member.who].cast = Some(GroupsInView { groups: GROUPS, members });
    }
}
