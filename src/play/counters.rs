//! The counters that a table `next` or an effect sets: each man's own, and those that all share.

use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexSet;

use crate::bind::{Binder, EffectMoment, Effects, SHARED, Scope, ScopeId, TypedNode, ValueType};
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::formula::statement::{Action, ENDING, Holder, Statement};
use crate::words::{capital, spoken};

/// All the state variables that a game's rules declare. Any list of their values is in the same order.
#[derive(Debug, Clone)]
pub(crate) struct Counters {
    all: Vec<Counter>,
    /// The path of the table that declares the shared ones, such as `duel.shared`.
    shared_table: &'static str,
}

/// A state variable that the rules update through a table `next` or an effect, such as `momentum` or `shared.gap`.
#[derive(Debug, Clone)]
pub(crate) struct Counter {
    pub name: String,
    pub value_type: ValueType,
    /// Set for one that only the order of play reads.
    pub mark: Option<Mark>,
}

/// What the order of play notes of a man, or for all, because of effects. Each is kept as a counter that starts at 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// 1 while the effects of his fall are still to run, and 2 once they have run in this moment.
    Fall,
    /// One more than the index of the reason to skip that an effect has given him for this turn.
    Passing,
    /// How many attacks out of turn he has still to make.
    Strikes,
    /// One more than the seat of the man whom he strikes out of turn, unless he is to pick one.
    Quarry,
    /// The ending that he will fall by when the round is over.
    Doom,
    /// 1 if he is to have another turn.
    Again,
    /// For all: one more than the side that an effect has made the winner, or -1 for a draw.
    Verdict,
    /// For all: how many cards have been dealt, by the index of a deck among those of the effects and that of a sort.
    Dealt(usize, usize),
}

impl Mark {
    /// Those that some effects need.
    pub fn needed_by(effects: &Effects) -> Vec<Self> {
        let needs = [
            (Self::Fall, effects.has(EffectMoment::AfterFall)),
            (Self::Passing, effects.does(Action::Pass)),
            (Self::Strikes, effects.does(Action::Strike)),
            (Self::Quarry, effects.does(Action::Strike)),
            (Self::Again, effects.does(Action::Again)),
            (Self::Verdict, effects.does(Action::Win) || effects.does(Action::Draw)),
        ];
        let decks = effects.decks.iter().enumerate();
        let dealt = decks.flat_map(|(number, deck)| (0..deck.cards.len()).map(move |sort| Self::Dealt(number, sort)));
        needs.into_iter().filter_map(|(mark, is_needed)| is_needed.then_some(mark)).chain(dealt).collect()
    }
}

impl Counter {
    pub fn is_shared(&self) -> bool {
        self.name != self.key()
    }

    /// Its name without `shared.`.
    pub fn key(&self) -> &str {
        self.name.strip_prefix("shared.").unwrap_or(&self.name)
    }

    /// With a value: `rage 3`, or `state netted`.
    pub fn stated(&self, value: i64, spellings: &[String]) -> String {
        format!("{} now {}", spoken(self.key()), self.spelt(value, spellings))
    }

    /// A value of it, as a number or a name.
    pub fn spelt(&self, value: i64, spellings: &[String]) -> String {
        if matches!(self.value_type, ValueType::Name(_)) {
            spoken(&spellings[value as usize])
        } else {
            value.to_string()
        }
    }

    /// Whether formulas read it, among the shared counters or among a man's own.
    fn is_read(&self, shared: bool) -> bool {
        self.mark.is_none() && self.is_shared() == shared
    }

    fn holding(&self, id: NodeId) -> TypedNode {
        TypedNode { id, value_type: self.value_type }
    }
}

impl Counters {
    /// Those that the table `next` of any of the scopes names, and those that statements set, but for the keys that the
    /// kind keeps itself.
    pub fn new(
        binder: &mut Binder,
        scopes: &[Scope],
        effects: &Effects,
        shared_table: &'static str,
        kept: &[&str],
    ) -> Self {
        let keys = |path| scopes.iter().flat_map(|scope| scope.entries(path).into_keys()).collect::<IndexSet<&str>>();
        let own = keys("next").into_iter().map(str::to_owned);
        let mut names: IndexSet<String> =
            own.chain(keys("next.shared").into_iter().map(|key| format!("shared.{key}"))).collect();
        for (effect, statement) in effects.statements() {
            let Some(name) =
                counter_name(statement).filter(|name| !names.contains(name) && !kept.contains(&name.as_str()))
            else {
                continue;
            };
            let holder = if statement.holder == Holder::Shared { &Scope::default() } else { &scopes[0] };
            if binder.may_set(holder, statement.key().unwrap_or_default(), &statement.place, effects.plays(effect)) {
                names.insert(name);
            }
        }
        let all = names.into_iter().map(|name| Counter { name, value_type: ValueType::Number, mark: None });
        Self { all: all.collect(), shared_table }
    }

    pub fn add_marks(&mut self, marks: impl IntoIterator<Item = Mark>) {
        for mark in marks {
            let name = if matches!(mark, Mark::Verdict | Mark::Dealt(..)) { "shared." } else { "" };
            self.all.push(Counter {
                name: format!("{name}{mark:?} mark"),
                value_type: ValueType::Number,
                mark: Some(mark),
            });
        }
    }

    /// The index of a mark, if play keeps it.
    pub fn mark(&self, mark: Mark) -> Option<usize> {
        self.iter().position(|counter| counter.mark == Some(mark))
    }

    /// The index of the counter that a statement sets. None if it sets none that it may.
    pub fn set_by(&self, statement: &Statement) -> Option<usize> {
        let name = counter_name(statement)?;
        self.iter().position(|counter| counter.name == name)
    }

    fn keys(&self, shared: bool) -> Rc<IndexSet<String>> {
        let counters = self.iter().filter(|counter| counter.is_read(shared));
        Rc::new(counters.map(|counter| counter.key().to_owned()).collect())
    }

    /// Makes each of his own counters what it starts at.
    pub fn start(&self, scope: &mut Scope) {
        scope.starting = self.keys(false);
    }

    /// The same for the shared ones, which are worked out for `who`, for all of `readers`.
    pub fn start_shared(&self, binder: &mut Binder, who: ScopeId, readers: &[ScopeId]) {
        let shared = binder.enter_shared(who, self.shared_table, readers);
        binder[shared].starting = self.keys(true);
    }

    /// What each counter starts at for each of some who start. That settles what sort of value it keeps.
    pub fn first_values(&mut self, binder: &mut Binder, starts: &[ScopeId]) -> Vec<Vec<NodeId>> {
        let shared = binder[starts[0]].link(SHARED).expect("all who start have the shared values");
        let mut all = vec![Vec::new(); starts.len()];
        for counter in &mut self.all {
            for (index, (&who, values)) in starts.iter().zip(&mut all).enumerate() {
                let who = if counter.is_shared() { shared } else { who };
                let first = if counter.mark.is_some() {
                    binder.graph.number(0).into()
                } else {
                    binder.value(who, counter.key())
                };
                if index == 0 {
                    counter.value_type = binder.names.of_counter(first.value_type);
                }
                values.push(binder.check_type(who, counter.key(), first, counter.value_type));
            }
        }
        all
    }

    /// Tells a man how his own counters stand.
    pub fn hand(&self, scope: &mut Scope, values: &[NodeId]) {
        self.hand_some(scope, values, false);
    }

    /// The same for the scope of the shared values.
    pub fn hand_shared(&self, shared: &mut Scope, values: &[NodeId]) {
        self.hand_some(shared, values, true);
    }

    fn hand_some(&self, scope: &mut Scope, values: &[NodeId], shared: bool) {
        for (counter, &id) in self.iter().zip(values).filter(|(counter, _)| counter.is_read(shared)) {
            scope.counter(counter.key(), counter.holding(id));
        }
    }

    /// Works the shared values out for `who`, for all of `readers`.
    pub fn share(&self, binder: &mut Binder, who: ScopeId, values: &[NodeId], readers: &[ScopeId]) -> ScopeId {
        let shared = binder.enter_shared(who, self.shared_table, readers);
        self.hand_shared(&mut binder[shared], values);
        shared
    }

    /// The next value of each: his own as worked out for `who`, and the shared ones for `leader`.
    pub fn next_values(&self, binder: &mut Binder, who: ScopeId, leader: ScopeId, values: &[NodeId]) -> Vec<NodeId> {
        let next = |(counter, &now): (&Counter, &NodeId)| {
            let who = if counter.is_shared() { leader } else { who };
            binder.value_or(who, &format!("next.{}", counter.name), counter.holding(now))
        };
        self.iter().zip(values).map(next).collect()
    }

    /// Those of a man's own, or of the shared ones, that a step has changed, with their new values.
    pub fn changed(&self, [before, after]: [&[NodeId]; 2], shared: bool, walker: &mut Walker) -> Vec<(&Counter, i64)> {
        let counters = self.iter().zip(before.iter().zip(after)).filter(|(counter, _)| counter.is_read(shared));
        let changed = counters.filter_map(|(counter, (&now, &next))| {
            Some((counter, walker.ask(next).filter(|&next| Some(next) != walker.ask(now))?))
        });
        changed.collect()
    }
}

fn counter_name(statement: &Statement) -> Option<String> {
    let key = statement.key()?;
    if statement.holder == Holder::Shared {
        Some(format!("shared.{key}"))
    } else {
        (key != ENDING).then(|| key.to_owned())
    }
}

impl Deref for Counters {
    type Target = [Counter];

    fn deref(&self) -> &[Counter] {
        &self.all
    }
}

/// `Marcus: rage now 3, state now netted.` It has no verb, as a key may be any word. The shared counters have no holder.
pub(crate) fn tell_changes(holder: Option<&str>, changes: &[String]) -> Option<String> {
    let all = changes.join(", ") + ".";
    (!changes.is_empty()).then(|| holder.map_or_else(|| capital(&all), |holder| format!("{holder}: {all}")))
}
