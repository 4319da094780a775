//! A deck of cards, as the rules list it.

use std::sync::Arc;

use super::names::{NameTable, ValueType};
use crate::error::{Error, Problem};
use crate::formula::Expr;
use crate::formula::graph::NodeId;
use crate::formula::statement::Statement;
use crate::names::plain;
use crate::rules::tree::{Setting, Table, Value};

/// Each sort is a counter that play keeps.
const MAX_SORTS: usize = 100;
const MAX_CARDS: i64 = 10_000;

/// One `[decks.NAME]`.
#[derive(Debug)]
pub(crate) struct Deck {
    pub name: String,
    pub cards: Vec<Card>,
    pub(super) value_type: ValueType,
}

/// One sort of card.
#[derive(Debug)]
pub(crate) struct Card {
    /// Its number, or its name in plain spelling.
    pub label: String,
    pub copies: i64,
    /// What `deal` gives for it.
    pub(super) value: i64,
}

/// The decks while a statement that deals is bound for one subject.
pub(crate) struct Dealing {
    /// 1 if the statement is carried out for him.
    pub fires: NodeId,
    /// For each deck, how many of each sort have been dealt by now.
    pub dealt: Vec<(Arc<Deck>, Vec<NodeId>)>,
}

/// The sound decks of the rules, whose names of cards are declared.
pub(super) fn read_decks(rules: &Table, names: &mut NameTable, errors: &mut Error) -> Vec<Arc<Deck>> {
    rules
        .members("decks")
        .filter_map(|(name, table)| errors.keep(Deck::new(name, table, names)))
        .map(Arc::new)
        .collect()
}

impl Deck {
    fn new(name: &str, table: &Table, names: &mut NameTable) -> Result<Self, Problem> {
        let refuse =
            |what: String, help: &str| Err(Problem::new(format!("the deck `{name}` {what}")).at(&table.key).help(help));
        if table.entries.len() > MAX_SORTS {
            let help = "join the cards that the rules treat alike, such as the four suits of one number";
            return refuse(format!("has more sorts of card than the limit of {MAX_SORTS}"), help);
        }
        let (mut cards, mut numbered, mut named) = (Vec::<Card>::new(), None, None);
        for (key, setting) in table.entries.iter().filter_map(|(key, entry)| Some((key, entry.setting()?))) {
            let number: Option<i64> = key.trim().replace(['−', '–'], "-").parse().ok();
            if number.is_none() && (!key.contains(char::is_alphabetic) || key.contains([',', '.', ':', '\''])) {
                let problem = Problem::new(format!("`{key}` cannot be a card of `{name}`")).at(&setting.key);
                return Err(problem.help("give each sort of card a line of its own, with one whole number or a name"));
            }
            if number.is_some() { &mut numbered } else { &mut named }.get_or_insert(key);
            let label = number.map_or_else(|| plain(key), |number| number.to_string());
            if cards.iter().any(|card| card.label == label) {
                let problem = Problem::new(format!("the deck `{name}` has the card `{label}` twice")).at(&setting.key);
                return Err(problem.help("spell it alike everywhere, and give it one count"));
            }
            cards.push(Card { label, copies: copies(setting)?, value: number.unwrap_or_default() });
        }
        if let Some((number, word)) = numbered.zip(named) {
            let help = format!(
                "give every card a number; or name every card, as in `card_{}`, and look its worth up in a chart: worth(card)",
                number.trim_start_matches(|it: char| !it.is_ascii_digit())
            );
            return refuse(format!("mixes numbers such as `{number}` with names such as `{word}`"), &help);
        }
        match cards.iter().fold(0, |sum: i64, card| sum.saturating_add(card.copies)) {
            0 => return refuse("has no cards".to_owned(), "write each card with how many there are of it: favour = 3"),
            1..=MAX_CARDS => {}
            _ => {
                return refuse(
                    "has more cards than the limit of 10,000".to_owned(),
                    "so large a deck is a table to roll on",
                );
            }
        }
        let mut value_type = ValueType::Number;
        if named.is_some() {
            let noun = format!("a card of `{name}`");
            names.declare(&noun, cards.iter().map(|card| card.label.as_str()));
            value_type = names.value_type(&noun, cards.iter().any(|card| card.label == "none"));
            for card in &mut cards {
                card.value = names.number(&card.label);
            }
        }
        Ok(Self { name: name.to_owned(), cards, value_type })
    }

    pub fn is_named(&self, name: &str) -> bool {
        plain(&self.name) == plain(name)
    }

    pub fn is_dealt_by(&self, statement: &Statement) -> bool {
        statement.value().into_iter().flat_map(Expr::walk).filter_map(Expr::dealt_from).any(|name| self.is_named(name))
    }

    pub fn is_shuffled_by(&self, statement: &Statement) -> bool {
        statement.shuffled().is_some_and(|name| self.is_named(name))
    }
}

/// It does not count as read until the deck is dealt from.
fn copies(setting: &Setting) -> Result<i64, Problem> {
    match setting.value {
        Value::Whole(copies @ 0..) => Ok(copies),
        _ => Err(setting.problem("is no count of cards").help("write a whole number, or 0 to leave the card out")),
    }
}
