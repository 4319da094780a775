//! Who is there at a moment, and how formulas see them.

use std::sync::Arc;

use crate::bind::{
    Binder, Choice, ChoiceOccasion, CrowdMember, Effects, GroupsInView, MemberSource, OfferedChoice, SHARED, Scope,
    ScopeId,
};
use crate::formula::graph::{Graph, NodeId};
use crate::formula::statement::Action;
use crate::play::builder::{FighterState, PlanBuilder};
use crate::play::counters::{Counters, Mark};
use crate::play::endings::Endings;
use crate::play::metrics::FIRED;
use crate::play::planned::PlannedGame;

/// The groups of a man. Nobody has only the first two.
const GROUPS: &[&str] = &["everyone", "fallen", "allies", "foes"];
/// No man's effects run more often than this in one tick.
const MOMENTS_IN_A_TICK: usize = 8;
/// So many turns in a row are taken to go on for ever.
pub(crate) const MOST_TURNS: i64 = 1000;

/// What a fight or a contest keeps track of for its cast, and the effects that change it.
#[derive(Debug, Clone)]
pub(crate) struct CastTerms {
    pub counters: Counters,
    pub endings: Endings,
    pub effects: Effects,
    pub choices: Vec<Arc<Choice>>,
    /// Whether a policy may be `best`.
    pub is_solved: bool,
    /// The names of the reasons to skip an attack. An effect that passes is one.
    pub skips: Vec<String>,
    /// What a story says of one who is out by an ending, and of one who is back.
    pub falls: fn(&str) -> String,
    pub rises: &'static str,
}

/// One of a cast at some moment.
#[derive(Debug, Clone)]
pub(crate) struct Participant<'r> {
    /// With every fact but his counters and his ending.
    pub scope: Scope<'r>,
    pub side: NodeId,
    pub seat: NodeId,
    /// 0 if another participant stands for the same man, as the attacker does for one of a skirmish.
    pub is_there: NodeId,
    /// The index of his `foe` among the participants.
    pub foe: Option<usize>,
}

/// The participants of a moment.
#[derive(Debug, Clone)]
pub(crate) struct Stage<'r> {
    pub men: Vec<Participant<'r>>,
    /// The index of the man for whom the shared values are worked out, unless that is nobody.
    pub leader: Option<usize>,
}

/// The scopes of a [`Stage`] between two statements.
#[derive(Debug, Clone)]
pub(super) struct StageScopes {
    pub men: Vec<ScopeId>,
    pub nobody: ScopeId,
}

impl CastTerms {
    /// A mark of a man's, or 0 if play does not keep it.
    pub fn mark(&self, graph: &mut Graph, state: &FighterState, mark: Mark) -> NodeId {
        self.counters.mark(mark).map_or_else(|| graph.number(0), |index| state.counters[index])
    }

    pub fn set_mark(&self, state: &mut FighterState, mark: Mark, value: NodeId) {
        if let Some(index) = self.counters.mark(mark) {
            state.counters[index] = value;
        }
    }

    /// Puts the choices to a man: to be made now if they are `open`, and else only to be named.
    pub fn offer_choices(&self, scope: &mut Scope, are_open: bool) {
        let occasion = if are_open {
            ChoiceOccasion::Open { is_solved: self.is_solved, made: None }
        } else {
            ChoiceOccasion::Idle
        };
        scope.choices = self.choices.iter().map(|choice| OfferedChoice { choice: choice.clone(), occasion }).collect();
    }

    /// The slots that count how often each effect fires among so many men.
    pub fn tallies(&self, graph: &mut Graph, builder: &mut PlanBuilder, men: usize) -> Vec<NodeId> {
        let turns = if self.effects.does(Action::Again) { MOST_TURNS as usize } else { 0 };
        let most = if self.effects.all.is_empty() { 0 } else { (MOMENTS_IN_A_TICK + turns) * men };
        builder.tallies(graph, self.effects.names.len(), most)
    }

    /// Adds the metric of each effect, from its tally.
    pub fn record(&self, game: &mut PlannedGame, fired: &[NodeId]) {
        for (name, &count) in self.effects.names.iter().zip(fired) {
            game.mean(FIRED.of(name), &[count]);
        }
    }
}

impl<'r> Stage<'r> {
    /// Everyone as he stands, with the dice of a `moment`.
    pub(super) fn enter(
        &self,
        binder: &mut Binder<'r>,
        terms: &CastTerms,
        states: &[FighterState],
        moment: u64,
    ) -> StageScopes {
        let mut members = Vec::new();
        for (man, state) in self.men.iter().zip(states) {
            let mut scope = man.scope.clone();
            scope.moment = moment;
            terms.counters.hand(&mut scope, &state.counters);
            let graph = &mut binder.graph;
            scope.offer("ending", terms.endings.named(graph, state.ending));
            let [stands, lies] = [graph.not(state.ending), graph.between(state.ending, 1, i64::MAX)];
            let [present, fallen] = [stands, lies].map(|holds| graph.and(man.is_there, holds));
            members.push(CrowdMember {
                who: binder.enter(scope),
                present,
                fallen,
                side: man.side,
                seat: man.seat,
                rolls: true,
            });
        }
        let men: Vec<ScopeId> = members.iter().map(|member| member.who).collect();
        for (&who, foe) in men.iter().zip(&self.men).filter_map(|(who, man)| Some((who, man.foe?))) {
            binder[who].links.push(("foe", men[foe]));
        }
        let crowd = binder.gather(GROUPS, &members, members.len());
        let mut nobody = self.men[0].scope.nobody();
        nobody.moment = moment;
        nobody.cast = Some(GroupsInView { groups: &GROUPS[..2], members: MemberSource::Listed { crowd, own: None } });
        let nobody = binder.enter(nobody);
        let leader = self.leader.map_or(nobody, |leader| men[leader]);
        let shared = terms.counters.share(binder, leader, &states[0].counters, &[&men[..], &[nobody]].concat());
        binder[shared].earlier = self.men.iter().find_map(|man| binder[man.scope.earlier?].link(SHARED));
        StageScopes { men, nobody }
    }
}
