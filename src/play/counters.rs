//! The counters of a table `next`: each man's own, and those that all share.

use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexSet;

use crate::bind::{Binder, SHARED, Scope, ScopeId, TypedNode, ValueType};
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::words::spoken;

/// All the state variables that a game's rules declare. Any list of their values is in the same order.
#[derive(Debug, Clone)]
pub(crate) struct Counters {
    all: Vec<Counter>,
    /// The path of the table that declares the shared ones, such as `duel.shared`.
    shared_table: &'static str,
}

/// A state variable that the rules update through their table `next`, such as `momentum` or `shared.gap`.
#[derive(Debug, Clone)]
pub(crate) struct Counter {
    pub name: String,
    pub value_type: ValueType,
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
        format!("{} {}", spoken(self.key()), self.spelt(value, spellings))
    }

    /// A value of it, as a number or a name.
    pub fn spelt(&self, value: i64, spellings: &[String]) -> String {
        if matches!(self.value_type, ValueType::Name(_)) {
            spoken(&spellings[value as usize])
        } else {
            value.to_string()
        }
    }

    fn holding(&self, id: NodeId) -> TypedNode {
        TypedNode { id, value_type: self.value_type }
    }
}

impl Counters {
    /// Those that any of the scopes names.
    pub fn new(scopes: &[Scope], shared_table: &'static str) -> Self {
        let keys = |path| scopes.iter().flat_map(|scope| scope.entries(path).into_keys()).collect::<IndexSet<&str>>();
        let own = keys("next").into_iter().map(str::to_owned);
        let names = own.chain(keys("next.shared").into_iter().map(|key| format!("shared.{key}")));
        Self { all: names.map(|name| Counter { name, value_type: ValueType::Number }).collect(), shared_table }
    }

    fn keys(&self, shared: bool) -> Rc<IndexSet<String>> {
        let counters = self.iter().filter(|counter| counter.is_shared() == shared);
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
                let first = binder.value(who, counter.key());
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
        for (counter, &id) in self.iter().zip(values).filter(|(counter, _)| counter.is_shared() == shared) {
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
        let counters = self.iter().zip(before.iter().zip(after)).filter(|(counter, _)| counter.is_shared() == shared);
        let changed = counters.filter_map(|(counter, (&now, &next))| {
            Some((counter, walker.ask(next).filter(|&next| Some(next) != walker.ask(now))?))
        });
        changed.collect()
    }
}

impl Deref for Counters {
    type Target = [Counter];

    fn deref(&self) -> &[Counter] {
        &self.all
    }
}

/// `Marcus now has rage 3, state netted.` The shared counters have no holder.
pub(crate) fn tell_changes(holder: Option<&str>, changes: &[String]) -> Option<String> {
    let lead = holder.map_or("Now:".to_owned(), |holder| format!("{holder} now has"));
    (!changes.is_empty()).then(|| format!("{lead} {}.", changes.join(", ")))
}
