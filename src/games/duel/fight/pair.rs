//! A fight of two, bound as the phases of a plan.

use indexmap::IndexMap;

use super::exchange::Exchange;
use super::order::{ATTACK, COIN, INITIATIVE, Order};
use super::terms::{FightTerms, MAX_STEPS, check_names};
use super::{choices, scenes};
use crate::bind::{Binder, Scope, ScopeId};
use crate::dice::{Comparison, DiceModifiers, fold_text};
use crate::eval::plan::{LAST_RETRY, Plan, Route};
use crate::formula::Arithmetic::{Add, Subtract};
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::play::builder::{Changes, FighterState, PlanBuilder, changes};
use crate::play::routes::{Exits, PhaseName};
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
    scopes: [Scope<'r>; 2],
    pub builder: PlanBuilder,
    /// Each side's slots.
    pub sides: [FighterState; 2],
    /// 0 until initiative is first won, then one more than the side that won it.
    pub first: NodeId,
    /// The number of the attack.
    pub tick: NodeId,
    /// Whether the second side lets a tick pass before he strikes first.
    second_waits: bool,
    /// How often each side has skipped an attack, for each reason.
    pub skipped: [Vec<NodeId>; 2],
    /// How often each side has taken each option.
    pub chosen: [Vec<NodeId>; 2],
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
        terms.is_solved = options.is_solved;
        let starts = terms.start(binder, scopes.to_vec(), |binder, scopes| {
            binder.enter_pair(scopes.try_into().expect("two were given")).into()
        });
        let mut builder = PlanBuilder::default();
        let sides = builder.seat(binder, &mut terms.counters, &starts, true).try_into().expect("two were given");
        let order = Order::bind(binder, referee);
        let second_waits = options.in_step && order == Order::Alternate;
        let graph = &mut binder.graph;
        let first = builder.slot_from(graph, 0);
        builder.spare(first);
        let skipped = [(); 2].map(|()| builder.tallies(graph, terms.skips.len()));
        let chosen = [(); 2].map(|()| builder.tallies(graph, choices::option_count(&terms.choices)));
        let mut tick = graph.add(Node::Tick);
        if second_waits {
            let waited = graph.is(first, 2);
            tick = graph.apply(Subtract, tick, waited);
        }
        let ends = terms.aftermath(binder, scopes.clone(), &sides, tick);
        let mut fight = Self {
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
        if order != Order::Together {
            fight.add_initiative(binder, order != Order::Alternate);
        }
        fight.add_attacks(binder, order);
        for who in ends {
            check_names(binder, who);
        }
        fight
    }

    /// Both sides while nobody attacks, after so many attacks.
    pub fn between_attacks(&self, binder: &mut Binder<'r>, so_far: NodeId) -> [ScopeId; 2] {
        self.terms.enter(binder, self.scopes.clone(), &self.sides, so_far, [false; 2])
    }

    pub fn plan(&self, graph: Graph, outputs: Vec<NodeId>) -> Plan {
        self.builder.plan(graph, self.terms.limit + u32::from(self.second_waits), outputs)
    }

    pub fn script(&self) -> Script {
        self.builder.script(scenes::meeting(), scenes::outcome(&self.terms, &self.sides, self.tick))
    }

    /// 1 if nobody had fallen when the limit on attacks was reached.
    pub fn capped(&self, graph: &mut Graph) -> NodeId {
        let fell = graph.or(self.sides[0].ending, self.sides[1].ending);
        let last = graph.is(self.tick, self.terms.limit.into());
        graph.number_if(fell, 0, last)
    }

    /// 1 if anyone fell by the ending with this index.
    pub fn ended_by(&self, graph: &mut Graph, index: usize) -> NodeId {
        let [a, b] = self.sides.each_ref().map(|side| graph.is(side.ending, index as i64 + 1));
        graph.or(a, b)
    }

    /// The roll for initiative, and the coin that ends a long run of ties.
    fn add_initiative(&mut self, binder: &mut Binder<'r>, recurs: bool) {
        let so_far = if recurs { binder.graph.apply_number(Subtract, self.tick, 1) } else { binder.graph.number(0) };
        let [a, b] = self.between_attacks(binder, so_far).map(|who| binder.ranking(who, "initiative"));
        let graph = &mut binder.graph;
        let first = self.first;
        let won_by =
            |graph: &mut Graph, winner| vec![(first, if recurs { graph.choose(first, first, winner) } else { winner })];
        let [first_strikes, second_strikes] = [0, 1].map(|side| match ATTACK.of_side(side) {
            attack if side == 1 && self.second_waits => Route::Next(attack),
            attack => Route::Now(attack),
        });

        let (tie, second_wins) = (graph.compare(Comparison::Equal, a, b), graph.compare(Comparison::Less, a, b));
        let retry = graph.add(Node::Retry);
        let is_last = graph.is(retry, LAST_RETRY);
        let tries_again = graph.number_if(is_last, 0, tie);
        let routes = [(tries_again, Route::Stay), (tie, Route::Now(COIN)), (second_wins, second_strikes)];
        let exits = Exits::new(graph, &routes, first_strikes);
        let leader = graph.apply_number(Add, second_wins, 1);
        let winner = graph.number_if(tie, 0, leader);
        self.builder.phase(INITIATIVE, won_by(graph, winner), exits, scenes::initiative([a, b]));

        let toss =
            graph.die(DiceTerm { name: fold_text(0, "coin"), modifiers: DiceModifiers::default(), once: false }, 2);
        let second_wins = graph.is(toss, 2);
        let exits = Exits::new(graph, &[(second_wins, second_strikes)], first_strikes);
        self.builder.phase(COIN, won_by(graph, toss), exits, scenes::coin(second_wins));
    }

    fn add_attacks(&mut self, binder: &mut Binder<'r>, order: Order) {
        let mut bound: Vec<([bool; 2], (Exchange, Changes, NodeId))> = Vec::new();
        for turn in order.turns() {
            // What is best in an answer may not be so in the attack that opens a round.
            let alike = bound.iter().find(|other| other.0 == turn.attacking).filter(|_| binder.best_at.is_none());
            let attack = alike.map_or_else(|| self.bind_attack(binder, turn.attacking), |other| other.1.clone());
            let (exchange, changes, over) = bound.push_mut((turn.attacking, attack)).1.clone();
            let routes = [(over, Route::End), (exchange.again, Route::Next(turn.name))];
            let exits = Exits::new(&mut binder.graph, &routes, Route::Next(turn.then));
            self.builder.phase(turn.name, changes, exits, scenes::attack(&self.terms, &exchange, self.tick));
            self.exchanges.insert(turn.name, exchange);
        }
    }

    /// One attack, what it sets, and whether the fight is then over.
    fn bind_attack(&self, binder: &mut Binder<'r>, attacking: [bool; 2]) -> (Exchange, Changes, NodeId) {
        let pair = self.terms.enter(binder, self.scopes.clone(), &self.sides, self.tick, attacking);
        let exchange = Exchange::bind(binder, &self.terms, pair, &self.sides, attacking);
        let graph = &mut binder.graph;
        let mut changes = changes(&self.sides, &exchange.after);
        for (side, counts) in self.chosen.iter().enumerate() {
            let next = choices::counted(graph, &self.terms.choices, &exchange.chosen[side], counts, None);
            changes.extend(counts.iter().copied().zip(next));
            let Some(blow) = &exchange.blows[side] else { continue };
            for (reason, &so_far) in (1..).zip(&self.skipped[side]) {
                let skips = graph.is(blow.skipped, reason);
                changes.push((so_far, graph.apply(Add, so_far, skips)));
            }
        }
        let fell = graph.or(exchange.after[0].ending, exchange.after[1].ending);
        let mut over = graph.or(fell, exchange.draw);
        if self.second_waits {
            let last = graph.is(self.tick, self.terms.limit.into());
            over = graph.or(over, last);
        }
        (exchange, changes, over)
    }
}
