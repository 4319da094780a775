//! A fight of two, bound as the phases of a plan.

use indexmap::IndexMap;

use super::exchange::Exchange;
use super::exits::Bearings;
use super::order::{Course, Order};
use super::terms::{FightTerms, MAX_STEPS, check_names};
use super::{choices, scenes};
use crate::bind::{Binder, Scope, ScopeId};
use crate::eval::plan::Plan;
use crate::formula::Arithmetic::Subtract;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::play::builder::{FighterState, PlanBuilder};
use crate::play::counters::Mark;
use crate::play::effects::Choosing;
use crate::play::routes::PhaseName;
use crate::play::script::Script;

/// Settings by which a duel, a battle or a campaign adapts the [`Fight`] that it builds.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FightOptions {
    /// Where the sides alternate, the second waits a tick before he strikes first. Then the same side attacks in
    /// every lane, and a small batch takes half as many steps. Only the dice differ.
    pub in_step: bool,
    /// In place of `max_attacks`: a key, and the attacks that it allows.
    pub limit: Option<(&'static str, u32)>,
    /// Whether best play can be solved for, so that a policy may be `best`.
    pub is_solved: bool,
}

/// A fight between two men or armies, compiled into the slots and phases from which its plan is made.
pub(crate) struct Fight<'r> {
    pub terms: FightTerms,
    pub(super) scopes: [Scope<'r>; 2],
    pub(super) course: Course,
    pub(super) bearings: Bearings,
    pub builder: PlanBuilder,
    /// Each side's slots.
    pub sides: [FighterState; 2],
    /// 0 until initiative is first won, then one more than the side that won it.
    pub first: NodeId,
    /// The number of the attack.
    pub tick: NodeId,
    /// How many attacks were made, once it is over.
    pub attacks: NodeId,
    /// Whether the second side lets a tick pass before he strikes first.
    pub(super) second_waits: bool,
    /// How often each side has skipped an attack, for each reason.
    pub skipped: [Vec<NodeId>; 2],
    /// How often each side has taken each option.
    pub chosen: [Vec<NodeId>; 2],
    /// How often each effect has fired.
    pub fired: Vec<NodeId>,
    /// How each phase that can end the fight leaves both sides.
    pub(super) outcomes: IndexMap<PhaseName, Vec<FighterState>>,
    /// The points of each phase at which someone may choose.
    pub(super) choosings: IndexMap<PhaseName, Vec<Choosing>>,
    /// The attack of each phase that has one.
    pub exchanges: IndexMap<PhaseName, Exchange>,
    /// The scopes in which formulas see each side as the fight begins; `ends` are those when it is over.
    pub starts: [ScopeId; 2],
    pub ends: [ScopeId; 2],
}

impl<'r> Fight<'r> {
    /// Binds the rules of the table that both holders play.
    pub fn bind(binder: &mut Binder<'r>, mut scopes: [Scope<'r>; 2], options: FightOptions) -> Self {
        scopes[1].side = 1;
        let referee = binder.enter(scopes[0].clone());
        binder[referee].tiers.clear();
        let max_attacks = || ("max_attacks", binder.constant(referee, "max_attacks", 1..=MAX_STEPS) as u32);
        let limit = options.limit.unwrap_or_else(max_attacks);
        let mut terms = FightTerms::new(binder, &scopes, limit);
        terms.cast.is_solved = options.is_solved;
        let counts_rounds = !scopes[0].has_fact("round") && binder.rules.mentions(&["round"]);
        let one = binder.graph.number(1);
        for scope in scopes.iter_mut().filter(|_| counts_rounds) {
            scope.offer("round", one);
        }
        let starts = terms.start(binder, scopes.to_vec(), |binder, scopes| {
            binder.enter_pair(scopes.try_into().expect("two were given")).into()
        });
        let mut builder = PlanBuilder::default();
        let sides = builder.seat(binder, &mut terms.cast.counters, &starts, true).try_into().expect("two were given");
        let order = Order::bind(binder, referee);
        let second_waits = options.in_step && order == Order::Alternate;
        let graph = &mut binder.graph;
        let first = builder.slot_from(graph, 0);
        builder.spare(first);
        let skipped = [(); 2].map(|()| builder.tallies(graph, terms.skips.len(), 1));
        let chosen = [(); 2].map(|()| builder.tallies(graph, choices::option_count(&terms.choices), 1));
        let fired = terms.tallies(graph, &mut builder, 2);
        let mut bearings = Bearings::new(graph, &mut builder, counts_rounds);
        for (scope, round) in scopes.iter_mut().zip(bearings.round.into_iter().cycle()) {
            scope.offer("round", round);
        }
        let mut tick = graph.add(Node::Tick);
        if second_waits {
            let waited = graph.is(first, 2);
            tick = graph.apply(Subtract, tick, waited);
            bearings.is_last = Some(graph.is(tick, terms.limit.into()));
        }
        let attacks = graph.apply(Subtract, tick, bearings.unfought);
        let ends = terms.aftermath(binder, scopes.clone(), &sides, attacks);
        let mut fight = Self {
            course: Course::new(order, &terms.effects, counts_rounds),
            bearings,
            attacks,
            fired,
            outcomes: IndexMap::new(),
            choosings: IndexMap::new(),
            terms,
            scopes,
            builder,
            sides,
            first,
            tick,
            second_waits,
            skipped,
            chosen,
            exchanges: IndexMap::new(),
            starts: [starts[0], starts[1]],
            ends,
        };
        for (who, won) in ends.into_iter().zip(fight.wins(&mut binder.graph, &fight.sides)) {
            binder[who].fact("won", won);
        }
        fight.add_phases(binder, order);
        for who in ends {
            check_names(binder, who);
        }
        fight
    }

    /// Both sides while nobody attacks, after so many attacks.
    pub fn between_attacks(&self, binder: &mut Binder<'r>, so_far: NodeId) -> [ScopeId; 2] {
        let sides = self.undisturbed(&mut binder.graph);
        self.terms.enter(binder, self.scopes.clone(), &sides, so_far, [false; 2])
    }

    pub fn plan(&self, graph: Graph, outputs: Vec<NodeId>) -> Plan {
        self.builder.plan(graph, self.terms.limit + u32::from(self.second_waits), outputs)
    }

    pub fn script(&self) -> Script {
        self.builder.script(scenes::meeting(), scenes::outcome(&self.terms, &self.sides, self.attacks))
    }

    /// 1 if nobody had fallen when the limit on attacks was reached.
    pub fn capped(&self, graph: &mut Graph) -> NodeId {
        let verdict = self.verdict(graph, &self.sides);
        let is_settled = graph.any([self.sides[0].ending, self.sides[1].ending, verdict]);
        let last = graph.is(self.tick, self.terms.limit.into());
        graph.number_if(is_settled, 0, last)
    }

    /// 1 if anyone fell by the ending with this index.
    pub fn ended_by(&self, graph: &mut Graph, index: usize) -> NodeId {
        let [a, b] = self.sides.each_ref().map(|side| graph.is(side.ending, index as i64 + 1));
        graph.or(a, b)
    }

    /// For each side, 1 if he has won where both stand so.
    pub fn wins(&self, graph: &mut Graph, states: &[FighterState]) -> [NodeId; 2] {
        let verdict = self.verdict(graph, states);
        [0, 1].map(|side| {
            let (fell, is_named) = (graph.holds(states[1 - side].ending), graph.is(verdict, side as i64 + 1));
            let is_left = graph.number_if(states[side].ending, 0, fell);
            graph.choose(verdict, is_named, is_left)
        })
    }

    /// One more than the side that an effect has made the winner, or -1 for a draw, or else 0.
    pub fn verdict(&self, graph: &mut Graph, states: &[FighterState]) -> NodeId {
        self.terms.mark(graph, &states[0], Mark::Verdict)
    }
}
