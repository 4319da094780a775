//! Names such as `'head'`, the numbers that stand for them, and which of them may be compared.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::error::{Error, Problem, Result, nearest};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::names::plain;
use crate::rules::tree::{Setting, Table};

/// The noun of the list of those who have a `name`.
pub(crate) const A_MANS_NAME: &str = "a man's name";
pub(crate) const A_STABLE: &str = "a stable's name";
/// A longer list would make every comparison of its names slow.
const MAX_LISTED: usize = 1000;
/// The name of no ending, type or class. Its number is 0.
const NONE: &str = "none";

/// The type of a formula's value: a number, or a name such as `'head'` from certain lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ValueType {
    Number,
    /// A name. The number is the index in `NameTable::kinships` of the lists that it may be from.
    Name(usize),
    /// Unknown, as after a mistake, and so never a mistake itself.
    Any,
}

/// A node of the graph, with the type of its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypedNode {
    pub id: NodeId,
    pub value_type: ValueType,
}

impl From<NodeId> for TypedNode {
    fn from(id: NodeId) -> Self {
        Self { id, value_type: ValueType::Number }
    }
}

/// The type of a name: the lists in `NameTable` that it may be from. `'light'` is both a class and a table's row.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct NameSet {
    lists: Vec<usize>,
    may_be_none: bool,
}

/// The names that formulas may quote, such as ranks and types, each with its number.
#[derive(Debug, Default)]
pub(crate) struct NameTable {
    /// Each plain name and the lists that it is in. Its index is its number.
    all: IndexMap<String, Vec<usize>>,
    /// The noun of each list, such as `a rank`.
    lists: IndexSet<String>,
    /// Each distinct type of name met so far, indexed by `ValueType::Name`.
    kinships: IndexSet<NameSet>,
    /// For each list of `[names]`, the numbers of its names in their order.
    orders: IndexMap<usize, Vec<i64>>,
    /// The lists that are the options of a choice.
    choices: Vec<usize>,
}

impl NameTable {
    /// With all names but the endings, which depend on what is fought.
    pub(super) fn new(rules: &Table, errors: &mut Error) -> Self {
        let mut names = Self { all: [(NONE.to_owned(), Vec::new())].into(), ..Self::default() };
        names.declare("a type", rules.keys("types"));
        let lists = rules.table("names").into_iter().flat_map(|lists| &lists.entries);
        for (key, list) in lists.filter_map(|(key, entry)| Some((key, entry.setting()?))) {
            errors.keep(names.declare_in_order(key, list));
        }
        let printed: Vec<&str> = rules.rows("tables.recruit").collect();
        names.declare("a class", printed.iter().copied());
        for class in rules.members("types").filter_map(|(_, table)| table.setting("class")) {
            let Some(name) = errors.keep(class.text()).map(plain) else { continue };
            if let Some(near) = nearest(&name, &printed).filter(|_| !printed.iter().any(|known| plain(known) == name)) {
                let problem = Problem::new(format!("there is no class `{name}`")).at(&class.place);
                errors.add(problem.help(format!("did you mean `{near}`?")));
            }
            names.declare("a class", [name.as_str()]);
        }
        for (name, table) in rules.members("tables") {
            names.declare(&Self::row_of(name), table.entries.keys().map(String::as_str).filter(|key| *key != "die"));
        }
        names
    }

    fn declare_in_order(&mut self, key: &str, list: &Arc<Setting>) -> Result<()> {
        let items = list.list()?;
        if !(1..=MAX_LISTED).contains(&items.len()) {
            let problem = list.problem(format!("must have 1 to 1,000 names, and has {}", items.len()));
            return Err(problem.help(format!("write it as {key} = [\"one\", \"another\"]")).into());
        }
        let noun = if matches!(key, "rank" | "role") { format!("a {key}") } else { format!("one of `names.{key}`") };
        let mut order = Vec::new();
        for item in items {
            let name = item.text()?;
            if plain(name).is_empty() || name.contains([',', '.', ':', '\'']) {
                let problem = Problem::new(format!("`{name}` cannot be one of `{}`", list.path)).at(&item.place);
                let help = "put each name in quotes of its own, with no dot, comma, colon or quote";
                return Err(problem.help(help).into());
            }
            self.declare(&noun, [name]);
            if order.contains(&self.number(name)) {
                let problem = Problem::new(format!("`{}` has `{name}` twice", list.path)).at(&item.place);
                return Err(problem.help("a name has one place in the order, so remove one").into());
            }
            order.push(self.number(name));
        }
        self.orders.insert(self.lists.insert_full(noun).0, order);
        Ok(())
    }

    /// Each name's place in the order of their list, from 0, if names of this sort have one. Any other name has -1.
    pub fn order(&self, value_type: ValueType) -> Option<StepFunction> {
        let ValueType::Name(kinship) = value_type else { return None };
        let order = self.kinships[kinship].lists.iter().find_map(|list| self.orders.get(list))?;
        Some(places(order.iter().copied()))
    }

    pub(super) fn row_of(table: &str) -> String {
        format!("a row of `{table}`")
    }

    /// Adds names to the list with this noun.
    pub fn declare<'a>(&mut self, noun: &str, names: impl IntoIterator<Item = &'a str>) {
        let list = self.lists.insert_full(noun.to_owned()).0;
        for name in names {
            let lists = self.all.entry(plain(name)).or_default();
            if !lists.contains(&list) {
                lists.push(list);
            }
        }
    }

    pub(super) fn declare_options<'a>(&mut self, noun: &str, options: impl IntoIterator<Item = &'a str>) {
        self.declare(noun, options);
        self.choices.extend(self.lists.get_index_of(noun));
    }

    pub fn is_in(&self, noun: &str, name: &str) -> bool {
        self.lists.get_index_of(noun).zip(self.all.get(&plain(name))).is_some_and(|(list, lists)| lists.contains(&list))
    }

    /// 0 for one that was never declared.
    pub fn number(&self, name: &str) -> i64 {
        self.all.get_index_of(&plain(name)).unwrap_or(0) as i64
    }

    /// Each name, by its number.
    pub fn spellings(&self) -> Arc<[String]> {
        self.all.keys().cloned().collect()
    }

    /// The sort of a list's names, and the number of each of `names` by its index.
    pub fn indexed<'a>(&mut self, noun: &str, names: impl IntoIterator<Item = &'a str>) -> (ValueType, StepFunction) {
        let numbers: Vec<i64> = names.into_iter().map(|name| self.number(name)).collect();
        let value_type =
            self.value_type(noun, numbers.contains(&0) || matches!(noun, "a type" | "a class" | A_MANS_NAME));
        (value_type, StepFunction::new(numbers.first().copied().unwrap_or(0), (0..).zip(numbers)))
    }

    pub fn value_type(&mut self, noun: &str, may_be_none: bool) -> ValueType {
        let lists = vec![self.lists.insert_full(noun.to_owned()).0];
        self.of(NameSet { lists, may_be_none })
    }

    fn of(&mut self, kinship: NameSet) -> ValueType {
        ValueType::Name(self.kinships.insert_full(kinship).0)
    }

    /// A name as written in a formula.
    pub(super) fn literal(&mut self, name: &str) -> Option<(i64, ValueType)> {
        let (number, _, lists) = self.all.get_full(&plain(name))?;
        Some((number as i64, self.of(NameSet { lists: lists.clone(), may_be_none: number == 0 })))
    }

    /// The names that a value of this sort may have.
    pub(super) fn like(&self, value_type: ValueType) -> Vec<&str> {
        let fits = |lists: &[usize]| match value_type {
            ValueType::Name(kinship) => lists.iter().any(|list| self.kinships[kinship].lists.contains(list)),
            _ => true,
        };
        self.all.iter().filter(|(_, lists)| fits(lists)).map(|(name, _)| name.as_str()).collect()
    }

    /// The sort of what may be either of two values, if they go together.
    pub(super) fn join(&mut self, a: ValueType, b: ValueType) -> Option<ValueType> {
        let (ValueType::Name(a), ValueType::Name(b)) = (a, b) else {
            return if a == ValueType::Any { Some(b) } else { (a == b || b == ValueType::Any).then_some(a) };
        };
        let (a, b) = (&self.kinships[a], &self.kinships[b]);
        let lists: Vec<usize> = match (a.lists.is_empty(), b.lists.is_empty()) {
            (false, false) => Some(a.lists.iter().copied().filter(|list| b.lists.contains(list)).collect())
                .filter(|shared: &Vec<usize>| !shared.is_empty())?,
            _ => [&a.lists[..], &b.lists].concat(),
        };
        Some(self.of(NameSet { lists, may_be_none: a.may_be_none || b.may_be_none }))
    }

    /// Whether two values could ever be equal.
    pub(super) fn compare(&mut self, a: ValueType, b: ValueType) -> bool {
        let never = |none: ValueType, other: ValueType| {
            self.is_none(none) && matches!(other, ValueType::Name(other) if !self.kinships[other].may_be_none)
        };
        !never(a, b) && !never(b, a) && (self.join(a, b).is_some() || self.share_an_option(a, b))
    }

    /// As an attack and the guard against it may.
    fn share_an_option(&self, a: ValueType, b: ValueType) -> bool {
        let (ValueType::Name(a), ValueType::Name(b)) = (a, b) else { return false };
        let offers = |kinship: usize, lists: &[usize]| {
            self.kinships[kinship].lists.iter().any(|list| self.choices.contains(list) && lists.contains(list))
        };
        self.all.values().any(|lists| offers(a, lists) && offers(b, lists))
    }

    fn is_none(&self, value_type: ValueType) -> bool {
        matches!(value_type, ValueType::Name(kinship) if self.kinships[kinship].lists.is_empty())
    }

    /// The sort of a counter that starts with a value of this sort. One that starts as `'none'` may keep any name.
    pub fn of_counter(&mut self, start: ValueType) -> ValueType {
        let any_name = NameSet { lists: (0..self.lists.len()).collect(), may_be_none: true };
        if self.is_none(start) { self.of(any_name) } else { start }
    }

    pub(super) fn noun(&self, value_type: ValueType) -> &str {
        let ValueType::Name(kinship) = value_type else { return "a number" };
        self.kinships[kinship].lists.first().map_or("a name", |&list| &self.lists[list])
    }
}

/// From each of some numbers to its place among them, and from any other to -1.
pub(super) fn places(numbers: impl Iterator<Item = i64>) -> StepFunction {
    let mut places: Vec<_> = numbers.zip(0..).map(|(number, place)| (number, number, place)).collect();
    places.sort_unstable();
    StepFunction::points_over(places, -1)
}
