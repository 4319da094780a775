//! What a fight keeps track of, whoever fights it.

use crate::bind::{Binder, Scope, ScopeId, TypedNode, ValueType};
use crate::error::{Place, Problem};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::play::cast::named;
use crate::play::outcome_warning::OutcomeWarning;
use crate::rules::tree::{Layer, Value};
use crate::stats::schema::CounterId;

/// The limit on any count of attacks, tests, retries or bids.
pub(crate) const MAX_STEPS: i64 = 1_000_000;

pub(super) const MAX_ENDINGS: usize = 1000;

/// The counter of what a side has lost, which starts from its wounds.
pub(super) const LOST: &str = "lost";

/// What is needed to read a fight's end, even in another graph.
#[derive(Debug, Clone)]
pub(crate) struct FightTerms {
    pub endings: Vec<String>,
    /// Where each ending was added, if a user added it.
    added: Vec<Option<Place>>,
    pub counters: Vec<(String, ValueType)>,
    pub(super) limit: u32,
    limit_place: Option<Place>,
}

/// A side between attacks.
#[derive(Debug, Clone)]
pub(crate) struct Standing {
    pub counters: Vec<NodeId>,
    /// His attacks so far.
    pub turn: NodeId,
    /// 0, or else one more than the index of the ending that he fell by.
    pub ending: NodeId,
}

impl FightTerms {
    pub(super) fn new(binder: &mut Binder, scopes: &[Scope; 2], referee: ScopeId) -> Self {
        let [mut endings, mut counters] = ["endings", "next"].map(|path| scopes[0].entries(path));
        for (all, path) in [(&mut endings, "endings"), (&mut counters, "next")] {
            for (key, entry) in scopes[1].entries(path) {
                all.entry(key).or_insert(entry);
            }
        }
        if let Some((_, entry)) = endings.get_index(MAX_ENDINGS) {
            let problem = Problem::new("there are more endings than the limit of 1,000").at(entry.key());
            binder.errors.add(problem.help("join some of them with `or`"));
            endings.truncate(MAX_ENDINGS);
        }
        binder.names.declare("an ending", endings.keys().copied());
        let added = endings.values().map(|entry| {
            let removed = entry.setting().is_some_and(|setting| matches!(setting.value, Value::Truth(false)));
            (!entry.is_printed() && !removed).then(|| entry.key().clone())
        });
        let limit = binder[referee].setting("max_attacks").filter(|setting| setting.layer != Layer::RuleBook);
        Self {
            added: added.collect(),
            endings: endings.into_keys().map(str::to_owned).collect(),
            counters: counters.into_keys().map(|name| (name.to_owned(), ValueType::Number)).collect(),
            limit_place: limit.map(|setting| setting.place.clone()),
            limit: binder.constant(referee, "max_attacks", 1..=MAX_STEPS) as u32,
        }
    }

    /// Both sides in one step. For one who is not attacking, nothing comes of an attack.
    pub(super) fn enter<'r>(
        &self,
        binder: &mut Binder<'r>,
        mut scopes: [Scope<'r>; 2],
        sides: &[Standing; 2],
        attacks: NodeId,
        attacking: [bool; 2],
    ) -> [ScopeId; 2] {
        for (side, scope) in scopes.iter_mut().enumerate() {
            scope.side = side;
            for ((name, value_type), &id) in self.counters.iter().zip(&sides[side].counters) {
                scope.keyed_fact(name, TypedNode { id, value_type: *value_type });
            }
            bind_facts(&mut binder.graph, scope, sides[side].turn, attacks, attacking[side]);
        }
        binder.enter_pair(scopes)
    }

    /// Both sides when it is over.
    pub fn aftermath<'r>(
        &self,
        binder: &mut Binder<'r>,
        scopes: [Scope<'r>; 2],
        sides: &[Standing; 2],
        attacks: NodeId,
    ) -> [ScopeId; 2] {
        let pair = self.enter(binder, scopes, sides, attacks, [false; 2]);
        for (side, who) in pair.into_iter().enumerate() {
            bind_outcome(binder, who, &self.endings, sides[side].ending, sides[1 - side].ending);
        }
        pair
    }

    /// The name of each value of [`Standing::ending`].
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        std::iter::once("none").chain(self.endings.iter().map(String::as_str))
    }

    /// What to warn of, given counters of the fights that were capped, of all fights, and of each ending.
    pub fn outcome_warnings(
        &self,
        capped: CounterId,
        fights: Option<CounterId>,
        endings: &[CounterId],
    ) -> Vec<OutcomeWarning> {
        let added = self.endings.iter().zip(&self.added).zip(endings);
        let unseen = added.filter_map(|((ending, place), &seen)| {
            Some(OutcomeWarning::Unseen { seen, ending: ending.clone(), place: place.clone()? })
        });
        unseen
            .chain([OutcomeWarning::Capped {
                capped,
                fights,
                key: "max_attacks".into(),
                place: self.limit_place.clone(),
            }])
            .collect()
    }

    pub fn is_added(&self, ending: usize) -> bool {
        self.added[ending].is_some()
    }
}

pub(super) fn bind_facts(graph: &mut Graph, scope: &mut Scope, turn: NodeId, attacks: NodeId, attacking: bool) {
    scope.fact("attacking", graph.number(attacking.into()));
    scope.fact("attacks", attacks);
    scope.fact("turn", if attacking { graph.apply_number(Arithmetic::Add, turn, 1) } else { turn });
    for idle in ["hit", "critical", "damage", "backlash"].into_iter().filter(|_| !attacking) {
        scope.keyed_fact(idle, graph.number(0));
    }
}

/// Gives him the facts `ending` and `won`, from how he and his foe stand.
pub(crate) fn bind_outcome(binder: &mut Binder, who: ScopeId, endings: &[String], own: NodeId, foes: NodeId) {
    let ending = named(binder, "an ending", own, std::iter::once("none").chain(endings.iter().map(String::as_str)));
    let fell = binder.graph.holds(foes);
    let won = binder.graph.number_if(own, 0, fell);
    binder[who].fact("ending", ending);
    binder[who].fact("won", won);
}
