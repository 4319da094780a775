//! Decks of cards. A deck is a count for each sort of card, of how many have been dealt, and a die to pick the next.

use std::sync::Arc;

use super::deck::Deck;
use super::effect::Effects;
use super::frame::FormulaFrame;
use super::notes::is_of_effect;
use super::{Binder, TypedNode, ValueType};
use crate::dice::{DiceModifiers, PoolQuery};
use crate::error::{Place, Problem};
use crate::formula::Arithmetic::{Add, AtMost, Max, Min, Subtract};
use crate::formula::Expr;
use crate::formula::graph::{DiceTerm, Node, NodeId, Origin};
use crate::formula::steps::StepFunction;
use crate::names::plain;

impl Binder<'_> {
    /// Whether `deal(…)` is what it usually is, and no chart of the user's.
    pub(super) fn can_deal(&self) -> bool {
        self.rules.table("charts.deal").is_none()
    }

    /// The decks that some effects deal from or shuffle.
    pub(super) fn decks_of(&mut self, effects: &Effects) -> Vec<Arc<Deck>> {
        let statements = || effects.all.iter().flat_map(|effect| &effect.statements);
        for statement in statements() {
            if let Some(name) = statement.shuffled() {
                self.deck(name, &statement.place);
            }
        }
        let is_used = |deck: &&Arc<Deck>| {
            statements().any(|it| deck.is_shuffled_by(it) || (self.can_deal() && deck.is_dealt_by(it)))
        };
        self.decks.iter().filter(is_used).cloned().collect()
    }

    pub(super) fn deals_a_name(&self, formula: &Expr) -> bool {
        let deck = formula.dealt_from().and_then(|name| self.decks.iter().find(|deck| deck.is_named(name)));
        deck.is_some_and(|deck| deck.value_type != ValueType::Number)
    }

    /// None after a mistake, which is noted.
    fn deck(&mut self, name: &str, place: &Place) -> Option<Arc<Deck>> {
        if self.rules.members("decks").all(|deck| plain(deck.0) != plain(name)) {
            let problem = Problem::new(format!("there is no deck `{name}`")).at(place);
            let known: Vec<&str> = self.rules.members("decks").map(|deck| deck.0).collect();
            self.errors.add(match known.is_empty() {
                true => problem.help(format!("list its cards under `[decks.{name}]`, as in favour = 3")),
                false => problem.suggest(name, known),
            });
        }
        self.decks.iter().find(|deck| deck.is_named(name)).cloned()
    }

    /// Binds a part that play reaches only if a condition holds, or only if it fails.
    pub(super) fn reached_if(
        &mut self,
        frame: &mut FormulaFrame,
        (condition, holds): (NodeId, bool),
        part: &Expr,
    ) -> TypedNode {
        let outer = frame.reached;
        frame.reached = outer.map(|outer| {
            let condition = if holds { condition } else { self.graph.not(condition) };
            self.graph.and(outer, condition)
        });
        let val = self.expr(frame, part);
        frame.reached = outer;
        val
    }

    /// `deal(NAME)`: the card, which is taken from the deck if play reaches it.
    pub(super) fn deal(&mut self, frame: &mut FormulaFrame, expr: &Expr) -> TypedNode {
        let Some(name) = expr.dealt_from() else {
            let cause = format!("in `{}`: `deal` takes the name of one deck", frame.rule);
            return self.refuse(
                cause,
                &expr.place,
                "write it without quotes, once for each card: deal(omens) + deal(omens)",
            );
        };
        let Some(deck) = self.deck(name, &expr.place) else { return self.noted() };
        let table = self.rules.members("decks").find(|it| it.0 == deck.name).expect("a deck is read from its table").1;
        for count in table.settings() {
            count.read();
        }
        let mut piles = self.dealing.iter().flat_map(|dealing| &dealing.dealt).enumerate();
        let pile = piles.find(|(_, pile)| pile.0.name == deck.name).map(|(index, pile)| (index, pile.1.clone()));
        let Some((reached, (pile, before))) = frame.reached.filter(|_| is_of_effect(&frame.rule)).zip(pile) else {
            let cause = format!(
                "in `{}`: `{expr}` may stand only in the value of a statement, outside any look across a group and any `another`",
                frame.rule
            );
            let help = format!("deal it in an effect, as in then = \"card = {expr}\", and read `card` here");
            return self.refuse(cause, &expr.place, help);
        };
        let term = DiceTerm { name: frame.next_dice(frame.side), modifiers: DiceModifiers::default(), once: false };
        frame.terms += 1;
        let (side, place) = (self[frame.who].side, expr.place.clone());
        let origin = Origin { rule: frame.rule.clone(), word: deck.name.as_str().into(), side, place };
        let (sort, after) = self.take_card(&deck, &before, term, &origin);
        let after = before.into_iter().zip(after).map(|(before, after)| self.graph.choose(reached, after, before));
        let after = after.collect();
        if let Some(dealing) = &mut self.dealing {
            dealing.dealt[pile].1 = after;
        }
        self.hear_table(frame.who, table, sort.into());
        let id = self.graph.lookup(sort, StepFunction::by_index(deck.cards.iter().map(|card| card.value)));
        TypedNode { id, value_type: deck.value_type }
    }

    /// The index of the sort of a card taken at random, and the counts after it. An empty deck is shuffled first.
    fn take_card(&mut self, deck: &Deck, dealt: &[NodeId], term: DiceTerm, origin: &Origin) -> (NodeId, Vec<NodeId>) {
        let graph = &mut self.graph;
        let (size, out) = (deck.cards.iter().map(|card| card.copies).sum::<i64>(), graph.sum(dealt.iter().copied()));
        let has_cards = graph.apply_number(AtMost, out, size - 1);
        let dealt: Vec<NodeId> = dealt.iter().map(|&count| graph.only_if(has_cards, count)).collect();
        // The cards that are left lie in a row by their sorts, and the die picks a place in it.
        let (mut left, mut ends) = (graph.number(0), Vec::new());
        for (card, &count) in deck.cards.iter().zip(&dealt) {
            let copies = graph.number(card.copies);
            let rest = graph.apply(Subtract, copies, count);
            left = *ends.push_mut(graph.apply(Add, left, rest));
        }
        let (count, sides, first) = (graph.number(1), graph.apply_number(Max, left, 1), graph.next_id());
        let place = graph.add(Node::Dice { term, count, sides, query: PoolQuery::Sum });
        graph.credit(first, origin);
        let before = graph.apply_number(Subtract, place, 1);
        let passed: Vec<NodeId> = ends[..ends.len() - 1].iter().map(|&end| graph.apply(AtMost, end, before)).collect();
        let sort = graph.sum(passed);
        let told = deck.cards.iter().map(|card| format!("dealt {}", card.label.replace('-', "−")));
        graph.name_rows(first, sort, (0..).zip(told).collect());
        let after = (0..).zip(deck.cards.iter().zip(dealt)).map(|(index, (card, count))| {
            let is_taken = graph.is(sort, index);
            let count = graph.apply(Add, count, is_taken);
            // Range analysis does not know that a sort which has run out is never taken.
            graph.apply_number(Min, count, card.copies)
        });
        (sort, after.collect())
    }
}
