//! How a contest stands between two rounds, as slots of a plan, and how formulas see the rivals.

use std::ops::Range;

use crate::bind::{Binder, CrowdMember, GroupsInView, MemberSource, NOBODY, Scope, ScopeId, ScopeType};
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fight::choices;
use crate::games::duel::fighters::Fighter;
use crate::games::skills::character::character;
use crate::play::builder::{FighterState, PlanBuilder};
use crate::play::counters::{Counters, Mark};
use crate::play::effects::{CastTerms, MomentPlay, Participant, Stage};
use crate::play::endings::Endings;

pub(super) const PLAYED: &[&str] = &["contest", "test"];
const GROUPS: &[&str] = &["everyone", "foes"];

/// Those who take part in a contest, with its counters and endings.
pub(super) struct Contestants<'r> {
    pub fighters: Vec<Fighter<'r>>,
    pub terms: CastTerms,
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
    /// Only `[contest]` has tables of counters and endings, since a fighter's own may be meant for his duels.
    pub fn new(binder: &mut Binder<'r>, fighters: Vec<Fighter<'r>>) -> Self {
        let round = binder.graph.add(Node::Tick);
        let scopes: Vec<Scope> = fighters.iter().map(|fighter| character(binder, fighter, PLAYED)).collect();
        let effects = binder.find_effects(&scopes, "contest");
        let mut rules = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        rules.fact("round", round);
        let endings =
            Endings::new(binder, rules.entries("endings").into_keys().map(str::to_owned).collect(), &effects, |_| true);
        let mut counters = Counters::new(binder, &[rules], &effects, "contest.shared", &[]);
        counters.add_marks(Mark::needed_by(&effects));
        let (choices, is_solved) = (choices::declare(binder, &scopes[0], "contest", &counters), fighters.len() <= 2);
        let terms = CastTerms {
            choices,
            is_solved,
            counters,
            endings,
            effects,
            skips: Vec::new(),
            falls: |ending| format!("drops out ({})", crate::words::spoken(ending)),
            rises: "is back in",
        };
        Self { fighters, terms, round }
    }

    /// The effects of a moment among some `rivals`, of all who stand so. `earlier` are everyone's scopes in the round
    /// that it follows.
    pub fn moment(
        &self,
        binder: &mut Binder<'r>,
        name: &str,
        rivals: Range<usize>,
        standings: &[FighterState],
        earlier: Option<&RivalScopes>,
    ) -> MomentPlay<'_, 'r> {
        let mut men = Vec::new();
        for rival in rivals.clone() {
            let mut scope = self.scope(binder, rival, &standings[rival], self.round);
            scope.earlier = earlier.map(|rivals| rivals.each[rival]);
            let [seat, is_there] = [rival as i64, 1].map(|number| binder.graph.number(number));
            men.push(Participant { scope, side: seat, seat, is_there, foe: (standings.len() == 2).then(|| 1 - rival) });
        }
        let mut moment =
            MomentPlay::new(binder, &self.terms, Stage { men, leader: None }, standings[rivals.clone()].to_vec(), name);
        let elsewhere = standings.iter().enumerate().filter(|(rival, _)| !rivals.contains(rival));
        let are_in: Vec<NodeId> = elsewhere.map(|(_, standing)| binder.graph.not(standing.ending)).collect();
        moment.rivals_elsewhere = (standings.len() > 1).then(|| binder.graph.sum(are_in));
        moment
    }

    fn scope(&self, binder: &mut Binder<'r>, rival: usize, standing: &FighterState, round: NodeId) -> Scope<'r> {
        let mut scope = character(binder, &self.fighters[rival], PLAYED);
        scope.side = rival;
        scope.fact("round", round);
        scope.fact("rounds_won", standing.count);
        scope.offer("ending", self.terms.endings.named(&mut binder.graph, standing.ending));
        self.terms.counters.hand(&mut scope, &standing.counters);
        self.terms.offer_choices(&mut scope, false);
        scope
    }

    /// Gives everyone his slots.
    pub fn start(&mut self, binder: &mut Binder<'r>, builder: &mut PlanBuilder) -> Vec<FighterState> {
        let zero = binder.graph.number(0);
        let unstarted = FighterState { count: zero, ending: zero, counters: Vec::new() };
        let rivals = self.enter(binder, &vec![unstarted; self.fighters.len()], zero);
        for &who in &rivals.each {
            self.terms.counters.start(&mut binder[who]);
        }
        self.terms.counters.start_shared(binder, rivals.referee, &rivals.each);
        builder.seat(binder, &mut self.terms.counters, &rivals.each, !self.terms.endings.is_empty())
    }

    /// Everyone in this round, standing so.
    pub fn rivals(&self, binder: &mut Binder<'r>, standings: &[FighterState]) -> RivalScopes {
        let rivals = self.enter(binder, standings, self.round);
        self.terms.counters.share(binder, rivals.referee, &standings[0].counters, &rivals.each);
        rivals
    }

    /// Where there are two, each is the other's `foe`.
    fn enter(&self, binder: &mut Binder<'r>, standings: &[FighterState], round: NodeId) -> RivalScopes {
        let mut members = Vec::new();
        for (side, standing) in standings.iter().enumerate() {
            let scope = self.scope(binder, side, standing, round);
            let seat = binder.graph.number(side as i64);
            let present = binder.graph.not(standing.ending);
            let fallen = binder.graph.holds(standing.ending);
            members.push(CrowdMember { who: binder.enter(scope), present, fallen, side: seat, seat, rolls: true });
        }
        if let [a, b] = members[..] {
            binder[a.who].links.push(("foe", b.who));
            binder[b.who].links.push(("foe", a.who));
        }
        let crowd = binder.gather(GROUPS, &members, members.len());
        let mut referee = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        referee.side = NOBODY;
        referee.cast = Some(GroupsInView { groups: &GROUPS[..1], members: MemberSource::Listed { crowd, own: None } });
        referee.fact("round", round);
        RivalScopes {
            each: members.iter().map(|member| member.who).collect(),
            standings: standings.to_vec(),
            are_in: members.iter().map(|member| member.present).collect(),
            referee: binder.enter(referee),
        }
    }
}
