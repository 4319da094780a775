//! How a contest stands between two rounds, as slots of a plan, and how formulas see the rivals.

use crate::bind::{Binder, Company, Member, Members, NOBODY, Scope, ScopeId, ScopeType};
use crate::formula::graph::{Node, NodeId};
use crate::games::duel::fighters::Fighter;
use crate::games::skills::character::character;
use crate::play::counters::Counters;
use crate::play::slots::Slots;

pub(super) const PLAYED: &[&str] = &["contest", "test"];
const GROUPS: &[&str] = &["everyone", "foes"];

/// Who takes part, and what is kept of them.
pub(super) struct Track<'r> {
    pub fighters: Vec<Fighter<'r>>,
    pub counters: Counters,
    pub endings: Vec<String>,
    pub round: NodeId,
}

/// One rival at one moment.
#[derive(Debug, Clone)]
pub(super) struct Position {
    pub rounds_won: NodeId,
    /// 0 while he is in, and then one more than the index of the ending that he dropped out by.
    pub ending: NodeId,
    /// The shared ones too.
    pub counters: Vec<NodeId>,
}

/// Everyone at one moment.
pub(super) struct Scene {
    pub rivals: Vec<ScopeId>,
    /// For each, 1 while he is in.
    pub are_in: Vec<NodeId>,
    /// Nobody, for whom the shared values are worked out.
    pub referee: ScopeId,
}

impl<'r> Track<'r> {
    /// Only `[contest]` names counters and endings, since a fighter's own may be meant for his duels.
    pub fn new(binder: &mut Binder<'r>, fighters: Vec<Fighter<'r>>) -> Self {
        let rules = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        let endings = Vec::from_iter(rules.entries("endings").into_keys().map(str::to_owned));
        binder.names.declare("an ending", endings.iter().map(String::as_str));
        let counters = Counters::new(&[rules], "contest.shared");
        Self { fighters, counters, endings, round: binder.graph.add(Node::Tick) }
    }

    /// The name of each value of [`Position::ending`].
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        std::iter::once("none").chain(self.endings.iter().map(String::as_str))
    }

    /// Gives everyone his slots.
    pub fn start(&mut self, binder: &mut Binder<'r>, slots: &mut Slots) -> Vec<Position> {
        let zero = binder.graph.number(0);
        let unstarted = Position { rounds_won: zero, ending: zero, counters: Vec::new() };
        let scene = self.enter(binder, &vec![unstarted; self.fighters.len()], zero);
        scene.rivals.iter().for_each(|&who| self.counters.start(&mut binder[who]));
        self.counters.start_shared(binder, scene.referee, &scene.rivals);
        let mut positions: Vec<Position> = Vec::new();
        for firsts in self.counters.first_values(binder, &scene.rivals) {
            let rounds_won = slots.add(binder, zero).1;
            let ending = if self.endings.is_empty() { zero } else { slots.add(binder, zero).1 };
            let counters =
                self.counters.iter().zip(firsts).enumerate().map(|(index, (counter, first))| {
                    match positions.first().filter(|_| counter.is_shared()) {
                        Some(other) => other.counters[index],
                        None => slots.add(binder, first).1,
                    }
                });
            let counters = counters.collect();
            positions.push(Position { rounds_won, ending, counters });
        }
        positions
    }

    /// Everyone in this round, at these positions.
    pub fn scene(&self, binder: &mut Binder<'r>, positions: &[Position]) -> Scene {
        let scene = self.enter(binder, positions, self.round);
        self.counters.share(binder, scene.referee, &positions[0].counters, &scene.rivals);
        scene
    }

    /// Where there are two, each is the other's `foe`.
    fn enter(&self, binder: &mut Binder<'r>, positions: &[Position], round: NodeId) -> Scene {
        let mut members = Vec::new();
        for (side, (fighter, position)) in self.fighters.iter().zip(positions).enumerate() {
            let mut scope = character(binder, fighter, PLAYED);
            scope.side = side;
            scope.fact("round", round);
            scope.fact("rounds_won", position.rounds_won);
            self.counters.hand(&mut scope, &position.counters);
            let seat = binder.graph.number(side as i64);
            let present = binder.graph.not(position.ending);
            members.push(Member { who: binder.enter(scope), present, side: seat, seat, rolls: true });
        }
        if let [a, b] = members[..] {
            binder[a.who].links.push(("foe", b.who));
            binder[b.who].links.push(("foe", a.who));
        }
        let crowd = binder.gather(GROUPS, &members, members.len());
        let mut referee = Scope::new(binder.rules, PLAYED, ScopeType::Plain("contest"));
        referee.side = NOBODY;
        referee.company = Some(Company { groups: &GROUPS[..1], members: Members::Listed { crowd, own: None } });
        referee.fact("round", round);
        Scene {
            rivals: members.iter().map(|member| member.who).collect(),
            are_in: members.iter().map(|member| member.present).collect(),
            referee: binder.enter(referee),
        }
    }
}
