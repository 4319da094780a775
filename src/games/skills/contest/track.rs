//! How a contest stands between two rounds, as slots of a plan, and how formulas see the rivals.

use crate::bind::{Binder, CrowdMember, GroupsInView, MemberSource, NOBODY, Scope, ScopeId, ScopeType};
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fighters::Fighter;
use crate::games::skills::character::character;
use crate::play::builder::{FighterState, PlanBuilder};
use crate::play::counters::Counters;

pub(super) const PLAYED: &[&str] = &["contest", "test"];
const GROUPS: &[&str] = &["everyone", "foes"];

/// Those who take part in a contest, with its counters and endings.
pub(super) struct Contestants<'r> {
    pub fighters: Vec<Fighter<'r>>,
    pub counters: Counters,
    pub endings: Vec<String>,
    pub round: NodeId,
}

/// The scopes in which formulas see a contest's rivals at one moment.
pub(super) struct RivalScopes {
    pub each: Vec<ScopeId>,
    pub standings: Vec<FighterState>,
    /// For each rival, 1 while he is still in the contest.
    pub are_in: Vec<NodeId>,
    /// A scope that belongs to no rival, in which the shared values are worked out.
    pub referee: ScopeId,
}

impl<'r> Contestants<'r> {
    /// Only `[contest]` names counters and endings, since a fighter's own may be meant for his duels.
    pub fn new(binder: &mut Binder<'r>, fighters: Vec<Fighter<'r>>) -> Self {
        let rules = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        let endings: Vec<_> = rules.entries("endings").into_keys().map(str::to_owned).collect();
        binder.names.declare("an ending", endings.iter().map(String::as_str));
        let counters = Counters::new(&[rules], "contest.shared");
        Self { fighters, counters, endings, round: binder.graph.add(Node::Tick) }
    }

    /// The name of each value of [`FighterState::ending`].
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        std::iter::once("none").chain(self.endings.iter().map(String::as_str))
    }

    /// Gives everyone his slots.
    pub fn start(&mut self, binder: &mut Binder<'r>, builder: &mut PlanBuilder) -> Vec<FighterState> {
        let zero = binder.graph.number(0);
        let unstarted = FighterState { count: zero, ending: zero, counters: Vec::new() };
        let rivals = self.enter(binder, &vec![unstarted; self.fighters.len()], zero);
        for &who in &rivals.each {
            self.counters.start(&mut binder[who]);
        }
        self.counters.start_shared(binder, rivals.referee, &rivals.each);
        builder.seat(binder, &mut self.counters, &rivals.each, !self.endings.is_empty())
    }

    /// Everyone in this round, standing so.
    pub fn rivals(&self, binder: &mut Binder<'r>, standings: &[FighterState]) -> RivalScopes {
        let rivals = self.enter(binder, standings, self.round);
        self.counters.share(binder, rivals.referee, &standings[0].counters, &rivals.each);
        rivals
    }

    /// Where there are two, each is the other's `foe`.
    fn enter(&self, binder: &mut Binder<'r>, standings: &[FighterState], round: NodeId) -> RivalScopes {
        let mut members = Vec::new();
        for (side, (fighter, standing)) in self.fighters.iter().zip(standings).enumerate() {
            let mut scope = character(binder, fighter, PLAYED);
            scope.side = side;
            scope.fact("round", round);
            scope.fact("rounds_won", standing.count);
            self.counters.hand(&mut scope, &standing.counters);
            let seat = binder.graph.number(side as i64);
            let present = binder.graph.not(standing.ending);
            members.push(CrowdMember { who: binder.enter(scope), present, side: seat, seat, rolls: true });
        }
        if let [a, b] = members[..] {
            binder[a.who].links.push(("foe", b.who));
            binder[b.who].links.push(("foe", a.who));
        }
        let crowd = binder.gather(GROUPS, &members, members.len());
        let mut referee = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        referee.side = NOBODY;
        referee.company =
            Some(GroupsInView { groups: &GROUPS[..1], members: MemberSource::Listed { crowd, own: None } });
        referee.fact("round", round);
        RivalScopes {
            each: members.iter().map(|member| member.who).collect(),
            standings: standings.to_vec(),
            are_in: members.iter().map(|member| member.present).collect(),
            referee: binder.enter(referee),
        }
    }
}
