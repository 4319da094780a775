//! A fight between two sides, attack by attack: the order of play that duels, battles and a campaign's bouts share.

mod attack;
mod order;
mod tell;
pub(crate) mod verdict;

use std::rc::Rc;

use indexmap::IndexSet;
pub(crate) use tell::Teller;

use crate::bind::{Binder, Scope, ScopeId, ScopeType, TypedNode, ValueType};
use crate::error::{Place, Problem};
use crate::eval::plan::{Phase, Plan};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::play::cast::named;
use crate::play::outcome_warning::OutcomeWarning;
use crate::rules::tree::{Layer, Value};
use crate::stats::schema::CounterId;

/// The limit on any count of attacks, tests, retries or bids.
pub(crate) const MAX_STEPS: i64 = 1_000_000;
const MAX_ENDINGS: usize = 1000;
/// The counter of what a side has lost, which starts from its wounds.
const LOST: &str = "lost";

/// What is needed to read a fight's end, even in another graph.
#[derive(Debug, Clone)]
pub(crate) struct FightTerms {
    pub endings: Vec<String>,
    /// Where each ending was added, if a user added it.
    added: Vec<Option<Place>>,
    pub counters: Vec<(String, ValueType)>,
    limit: u32,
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

pub(crate) struct Fight<'r> {
    pub terms: FightTerms,
    scopes: [Scope<'r>; 2],
    /// Each side's slots.
    pub sides: [Standing; 2],
    /// 0 until initiative is first won, then one more than the side that won it.
    pub first: NodeId,
    pub tick: NodeId,
    slots: Vec<NodeId>,
    phases: Vec<Phase>,
    /// Both sides as the fight begins, and when it is over.
    pub starts: [ScopeId; 2],
    pub ends: [ScopeId; 2],
    pub teller: Teller,
}

impl<'r> Fight<'r> {
    /// Binds the rules of the table that both holders play.
    pub fn bind(binder: &mut Binder<'r>, mut scopes: [Scope<'r>; 2]) -> Self {
        scopes[1].side = 1;
        let referee = binder.enter(scopes[0].clone());
        binder[referee].tiers.clear();
        let mut terms = FightTerms::new(binder, &scopes, referee);
        let (starts, mut slots) = (start(binder, &scopes, &terms), Vec::new());
        let (zero, mut firsts) = (binder.graph.number(0), Vec::new());
        for (name, value_type) in &mut terms.counters {
            let first = binder.value(starts[0], name);
            *value_type = binder.names.of_counter(first.value_type);
            let second = binder.value(starts[1], name);
            firsts.push([first.id, binder.check_type(starts[1], name, second, *value_type)]);
        }
        let mut slot = |start: NodeId| {
            slots.push(start);
            binder.graph.add(Node::Slot(slots.len() - 1))
        };
        let sides = [0, 1].map(|side| Standing {
            counters: firsts.iter().map(|first| slot(first[side])).collect(),
            turn: slot(zero),
            ending: slot(zero),
        });
        let (first, tick) = (slot(zero), binder.graph.add(Node::Tick));
        let ends = terms.aftermath(binder, scopes.clone(), &sides, tick);
        let teller = Teller::new(&terms, &sides);
        let mut fight = Self { terms, scopes, sides, first, tick, slots, phases: Vec::new(), starts, ends, teller };
        fight.phases = order::phases(&mut fight, binder, referee);
        ends.into_iter().for_each(|who| fight.check_names(binder, who));
        fight
    }

    fn check_names(&self, binder: &mut Binder, who: ScopeId) {
        binder.check_keys(who);
        for (name, entry) in binder[who].entries("next") {
            binder.check_counter(who, name, entry);
        }
    }

    /// Every node that play works out.
    pub fn roots(&self) -> Vec<NodeId> {
        Plan { slots: self.slots.clone(), phases: self.phases.clone(), ..Plan::default() }.roots().collect()
    }

    pub fn plan(&self, graph: Graph, outputs: Vec<NodeId>) -> Plan {
        let mut plan = Plan {
            graph,
            slots: self.slots.clone(),
            phases: self.phases.clone(),
            limit: self.terms.limit,
            outputs,
            watch: None,
        };
        // These two keep themselves up, whether or not anything reads them.
        for kept in [self.sides[0].turn, self.sides[1].turn, self.first] {
            let (slot, phases) = (slot_of(&plan.graph, kept), plan.phases.clone());
            plan.phases.iter_mut().for_each(|phase| phase.sets.retain(|set| set.0 != slot));
            if plan.graph.reached(plan.roots(), &[]).contains(&kept) {
                plan.phases = phases;
            }
        }
        plan
    }

    /// 1 if nobody had fallen when the limit on attacks was reached.
    pub fn capped(&self, graph: &mut Graph) -> NodeId {
        let fell = graph.or(self.sides[0].ending, self.sides[1].ending);
        let last = graph.is(self.tick, self.terms.limit.into());
        graph.number_if(fell, 0, last)
    }
}

impl FightTerms {
    fn new(binder: &mut Binder, scopes: &[Scope; 2], referee: ScopeId) -> Self {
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
    fn enter<'r>(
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

/// Gives him the facts `ending` and `won`, from how he and his foe stand.
pub(crate) fn bind_outcome(binder: &mut Binder, who: ScopeId, endings: &[String], own: NodeId, foes: NodeId) {
    let ending = named(binder, "an ending", own, std::iter::once("none").chain(endings.iter().map(String::as_str)));
    let fell = binder.graph.holds(foes);
    let won = binder.graph.number_if(own, 0, fell);
    binder[who].fact("ending", ending);
    binder[who].fact("won", won);
}

fn bind_facts(graph: &mut Graph, scope: &mut Scope, turn: NodeId, attacks: NodeId, attacking: bool) {
    scope.fact("attacking", graph.number(attacking.into()));
    scope.fact("attacks", attacks);
    scope.fact("turn", if attacking { graph.apply_number(Arithmetic::Add, turn, 1) } else { turn });
    for idle in ["hit", "critical", "damage", "backlash"].into_iter().filter(|_| !attacking) {
        scope.keyed_fact(idle, graph.number(0));
    }
}

/// Both sides before the first attack, where each counter is what it starts at.
fn start<'r>(binder: &mut Binder<'r>, scopes: &[Scope<'r>; 2], terms: &FightTerms) -> [ScopeId; 2] {
    let starting: Rc<IndexSet<String>> = Rc::new(terms.counters.iter().map(|counter| counter.0.clone()).collect());
    let (zero, mut scopes) = (binder.graph.number(0), scopes.clone());
    for scope in &mut scopes {
        scope.starting = starting.clone();
        scope.keyed_fact(LOST, zero);
        bind_facts(&mut binder.graph, scope, zero, zero, false);
    }
    let unhurt = binder.enter_pair(scopes.clone());
    for (scope, who) in scopes.iter_mut().zip(unhurt) {
        let lost = if scope.scope_type == ScopeType::Army {
            let points = binder.within(who, "unit_points", 1..=i64::MAX);
            binder.graph.choose(points, zero, zero)
        } else {
            let (health, wounds) =
                (binder.within(who, "health", 1..=i64::MAX), binder.within(who, "starting_wounds", 0..=99));
            let hundredths = binder.graph.apply(Arithmetic::Multiply, health, wounds);
            let rounded_up = binder.graph.apply_number(Arithmetic::Add, hundredths, 99);
            binder.graph.apply_number(Arithmetic::Divide, rounded_up, 100)
        };
        scope.keyed_fact(LOST, lost);
    }
    binder.enter_pair(scopes)
}

fn slot_of(graph: &Graph, node: NodeId) -> usize {
    match graph[node] {
        Node::Slot(slot) => slot,
        _ => unreachable!("a side's standing in play is made of slots"),
    }
}
