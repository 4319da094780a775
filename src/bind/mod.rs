//! Binding formulas to those they are worked out for, which turns the rules in force into a graph.
//!
//! A game describes each [`Scope`] and its facts, and asks for rules by name. Only what is asked for is read. A
//! mistake is noted and binding carries on, so that all are reported together by [`Binder::finish`].

mod charts;
mod choices;
mod clash;
mod conditions;
mod counter_names;
mod divisions;
mod facts;
mod formula;
mod frame;
mod groups;
mod kit;
mod layers;
mod misread;
mod names;
mod query;
mod scope;
mod signs;
mod steps;
mod tables;

mod twice;
mod typed_node;
mod unknown;
mod words;

use indexmap::IndexSet;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use choices::{BEST, Choice, Chosen, Occasion, Offered, RANDOM};
pub(crate) use counter_names::{fact_as_counter, rule_as_counter};
pub(crate) use groups::{Company, GroupLook, Member, Members};
use indexmap::IndexMap;
pub(crate) use kit::BODY_PARTS;
pub(crate) use names::{A_MANS_NAME, NameTable, ValueType};
use rustc_hash::{FxBuildHasher, FxHashMap};
pub(crate) use scope::{Scope, ScopeCase, ScopeId, ScopeTier, ScopeType};
pub(crate) use steps::{NOBODY, SHARED};
pub(crate) use typed_node::TypedNode;

use crate::dice::Key;
use crate::error::{Error, Place, Problem, Result};
use crate::eval::plan::Plan;
use crate::eval::scalar::Walker;
use crate::eval::{Bounds, Ranges};
use crate::formula::Expr;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::rules::Rules;
use crate::rules::tree::Setting;

/// Metrics stay this near to 0, so that their sums cannot overflow.
pub(crate) const MAX_METRIC: i64 = 1 << 31;

/// Turns the rules that a game asks for into nodes of a graph, and collects what is wrong with them.
pub(crate) struct Binder<'r> {
    pub rules: &'r Rules,
    pub graph: Graph,
    pub names: NameTable,
    pub errors: Error,
    pub warnings: Vec<Problem>,
    /// The choices for which someone has no policy.
    left_to_chance: IndexSet<String>,
    /// Where a policy first asks for best play.
    pub best_at: Option<Place>,
    /// Each look across a group so far that play must supply.
    pub looks: Vec<GroupLook>,
    /// Those of whom groups are made, where the graph lists them.
    crowds: Vec<Rc<[Member]>>,
    /// The nodes that stand for a trait that somebody lacks.
    pub lacks: Vec<NodeId>,
    pub ranges: Ranges,
    /// Mistakes that stand unless some formula turns out to read a word.
    unless_read: Vec<(&'static str, Problem)>,
    own_keys: facts::OwnKeys<'r>,
    divisions: divisions::Divisions,
    scopes: Vec<Scope<'r>>,
    parsed: FxHashMap<*const Setting, Option<Rc<Expr>>>,
    words: FxHashMap<(ScopeId, String), TypedNode>,
    laid: query::Memory,
    /// The refusal due for each comparison of a sum of dice, if it is ever used as a number.
    compared_sums: FxHashMap<NodeId, Problem>,
    /// The words being worked out, outermost first, and where each was read.
    underway: IndexMap<(ScopeId, String), Option<Place>, FxBuildHasher>,
}

impl<'r> Binder<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let mut binder = Self::without_names(rules);
        binder.names.declare_all(rules, &mut binder.errors);
        binder.check_chart_names();
        binder
    }

    /// One that knows no name but `'none'`.
    pub fn without_names(rules: &'r Rules) -> Self {
        let (graph, errors, warnings, looks, lacks, scopes, parsed, words, laid, underway) = Default::default();
        let names = NameTable::new();
        let compared_sums = FxHashMap::default();
        Self {
            rules,
            graph,
            names,
            errors,
            warnings,
            looks,
            lacks,
            scopes,
            parsed,
            words,
            laid,
            compared_sums,
            underway,
            crowds: Vec::new(),
            left_to_chance: IndexSet::new(),
            best_at: None,
            ranges: Ranges::default(),
            unless_read: Vec::new(),
            own_keys: facts::OwnKeys::of(rules),
            divisions: divisions::Divisions::default(),
        }
    }

    /// Begins a step for one scope. Each of his rules is worked out once in it.
    pub fn enter(&mut self, scope: Scope<'r>) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() - 1)
    }

    /// Lets him play a further table, whose rules can read all his words, while his other rules can read none of its.
    pub fn enter_within(&mut self, who: ScopeId, table: &'static str) -> ScopeId {
        let mut inner = Scope::new(self.rules, &[table], ScopeType::Plain(table));
        inner.side = self[who].side;
        inner.links.clone_from(&self[who].links);
        inner.company = self[who].company;
        inner.within = Some(who);
        self.enter(inner)
    }

    /// Begins a step for two, each the other's `foe`.
    pub fn enter_pair(&mut self, scopes: [Scope<'r>; 2]) -> [ScopeId; 2] {
        let [a, b] = scopes.map(|scope| self.enter(scope));
        self[a].links.push(("foe", b));
        self[b].links.push(("foe", a));
        [a, b]
    }

    /// A rule, trait or fact of his.
    pub fn value(&mut self, who: ScopeId, key: &str) -> TypedNode {
        self.find(who, key, None).unwrap_or_else(|| self.mistake(self.unknown(who, key)))
    }

    pub fn number(&mut self, who: ScopeId, key: &str) -> NodeId {
        let val = self.value(who, key);
        self.use_as_number(val.id);
        self.check_type(who, key, val, ValueType::Number)
    }

    /// A number that puts men in order, where a difference that is rounded away changes who comes first.
    pub fn ranking(&mut self, who: ScopeId, key: &'static str) -> NodeId {
        self.divisions.rankings.insert(key);
        self.number(who, key)
    }

    /// The least and the most that a node can be, whatever the counters hold.
    pub fn bounds(&mut self, id: NodeId) -> Bounds {
        self.ranges.of(&self.graph, id)
    }

    /// Notes a mistake, which is none if any formula reads `word`.
    pub fn refuse_unless_read(&mut self, word: &'static str, problem: Problem) {
        self.unless_read.push((word, problem));
    }

    /// A rule of which it only matters whether it is 0.
    pub fn condition(&mut self, who: ScopeId, key: &str) -> NodeId {
        let val = self.value(who, key);
        self.check_type(who, key, val, ValueType::Number)
    }

    /// 1 if the rule holds for him, else 0.
    pub fn holds(&mut self, who: ScopeId, key: &str) -> NodeId {
        let number = self.condition(who, key);
        self.graph.holds(number)
    }

    /// A key that only some may have, such as `next.rage`. It must be of the sort of `otherwise`.
    pub fn value_or(&mut self, who: ScopeId, key: &str, otherwise: TypedNode) -> NodeId {
        let val = self.key(who, key, Some(otherwise)).unwrap_or(otherwise);
        self.check_type(who, key, val, otherwise.value_type)
    }

    /// A number that play refuses outside a range.
    pub fn within(&mut self, who: ScopeId, key: &str, range: RangeInclusive<i64>) -> NodeId {
        let number = self.number(who, key);
        self.require(who, key, number, range)
    }

    /// One of the user's own metrics, which is 0 for whoever lacks it.
    pub fn metric(&mut self, who: ScopeId, key: &str) -> NodeId {
        let zero = self.graph.number(0);
        self.within_or(who, &format!("metrics.{key}"), zero, -MAX_METRIC..=MAX_METRIC)
    }

    /// A number that only some may have, and that play refuses outside a range.
    pub fn within_or(&mut self, who: ScopeId, key: &str, otherwise: NodeId, range: RangeInclusive<i64>) -> NodeId {
        let number = self.value_or(who, key, otherwise.into());
        self.require(who, key, number, range)
    }

    /// A key that shapes the run, and so may not depend on dice or on play.
    pub fn constant(&mut self, who: ScopeId, key: &str, range: RangeInclusive<i64>) -> i64 {
        let (mistakes, least) = (self.errors.problems.len(), *range.start());
        let number = self.within(who, key, range);
        if self.errors.problems.len() > mistakes {
            return least;
        }
        self.fixed(number).unwrap_or_else(|| {
            if self.errors.problems.len() == mistakes {
                let problem =
                    self.about(who, key, "shapes the run, so it takes no dice and nothing that changes in play");
                self.errors.add(problem.help("write a whole number"));
            }
            least
        })
    }

    /// A node's value, unless dice or play have a say in it. A fault on the way is a mistake.
    pub fn fixed(&mut self, id: NodeId) -> Option<i64> {
        let varies = |node: &Node| {
            matches!(node, Node::Dice { .. } | Node::Input(..) | Node::Slot(_) | Node::Tick | Node::Retry)
        };
        if self.graph.reaches([id], varies) {
            return None;
        }
        let plan = Plan::step(std::mem::take(&mut self.graph), vec![id]);
        let value = Walker::new(&plan).play(Key(0), &[], |_, _| ());
        self.graph = plan.graph;
        self.errors.keep(value).map(|outputs| outputs[0])
    }

    /// Which of `options` his key names. It is the first if the key is wrong or missing.
    pub fn choice(&mut self, who: ScopeId, key: &str, noun: &str, options: &[&str]) -> usize {
        let chosen = self[who].setting(key).map(|setting| setting.choice(noun, options));
        chosen.and_then(|chosen| self.errors.keep(chosen)).unwrap_or(0)
    }

    /// A word's node, if some rule has read it: for a story, which must not read rules of its own.
    pub fn peek(&self, who: ScopeId, word: &str) -> Option<NodeId> {
        let fact = self[who].facts.get(word).map(|fact| &fact.val);
        fact.or_else(|| self.words.get(&(who, word.to_owned()))).map(|val| val.id)
    }

    /// Hands over the graph and begins another. A lacking trait that `roots` may need is a mistake.
    pub fn take_graph(&mut self, roots: impl IntoIterator<Item = NodeId>) -> Graph {
        self.check_lacks(roots, &[]);
        self.own_keys.check(&self.scopes, &mut self.errors);
        self.ranges = Ranges::default();
        (self.scopes, self.words, self.laid, self.lacks, self.compared_sums, self.crowds) = Default::default();
        std::mem::take(&mut self.graph)
    }

    /// Notes each lacking trait that `roots` may need, with the `fixed` selectors at those values.
    pub fn check_lacks(&mut self, roots: impl IntoIterator<Item = NodeId>, fixed: &[(NodeId, i64)]) {
        if self.lacks.is_empty() {
            return;
        }
        let mut reached = self.graph.reached(roots, fixed);
        reached.sort_unstable();
        for id in reached.into_iter().filter(|id| self.lacks.binary_search(id).is_ok()) {
            // One fighter is enough to name for each trait.
            if let Node::Refuse(problem) = &self.graph[id]
                && !self.errors.problems.iter().any(|noted| noted.help == problem.help)
            {
                self.errors.add(Problem::clone(problem));
            }
        }
    }

    /// The warnings, unless there were mistakes.
    pub fn finish(&mut self) -> Result<Vec<Problem>> {
        self.own_keys.check(&self.scopes, &mut self.errors);
        // Both rest on values, which another mistake may have spoilt.
        if self.errors.problems.is_empty() {
            self.errors.add(self.divisions.rounded_away());
            for (word, problem) in std::mem::take(&mut self.unless_read) {
                let mut parts = self.parsed.values().flatten().flat_map(|formula| formula.walk());
                if !parts.any(|part| part.word() == Some(word)) {
                    self.errors.add(problem);
                }
            }
        }
        std::mem::take(&mut self.errors).or(std::mem::take(&mut self.warnings))
    }

    /// A problem with one of his keys, marked where it was set.
    pub fn about(&self, who: ScopeId, key: &str, what: &str) -> Problem {
        match self[who].setting(key) {
            Some(setting) => Problem::new(format!("`{}` {what}", setting.path)).at(&setting.place),
            None => Problem::new(format!("`{key}` {what}")),
        }
    }

    fn require(&mut self, who: ScopeId, key: &str, number: NodeId, range: RangeInclusive<i64>) -> NodeId {
        let (least, most) = range.into_inner();
        let [from, to] = [least, most].map(crate::words::signed_count);
        let allowed = if most == i64::MAX { format!("{from} or more") } else { format!("from {from} to {to}") };
        let problem = self.about(who, key, &format!("must be {allowed}"));
        let problem =
            problem.help(format!("write a number in that range, or bound it with `max({least}, …)` or `min`"));
        if matches!(self.graph[number], Node::Number(known) if known < least || known > most) {
            self.errors.add(problem.clone());
        }
        self.graph.require(number, least, most, problem)
    }

    /// The node of a key's value, which must be of the sort `wanted`.
    pub fn check_type(&mut self, who: ScopeId, key: &str, val: TypedNode, wanted: ValueType) -> NodeId {
        if self.names.join(val.value_type, wanted).is_none() {
            let (is, wanted_noun) = (self.names.noun(val.value_type), self.names.noun(wanted));
            let problem = self.about(who, key, &format!("gives {is}, where {wanted_noun} belongs"));
            let counter = "a counter that keeps a name must start as one, such as \"'none'\"";
            self.errors.add(problem.help(format!("compare a name to get a number: `part == 'head'`; {counter}")));
        }
        val.id
    }

    /// Notes a mistake, and gives a value that causes no further ones.
    fn mistake(&mut self, problem: impl Into<Error>) -> TypedNode {
        self.errors.add(problem);
        TypedNode { id: self.graph.number(1), value_type: ValueType::Any }
    }

    fn lack(&mut self, problem: Problem) -> TypedNode {
        let id = self.graph.add(Node::Refuse(Arc::new(problem)));
        self.lacks.push(id);
        TypedNode { id, value_type: ValueType::Any }
    }
}

impl<'r> std::ops::Index<ScopeId> for Binder<'r> {
    type Output = Scope<'r>;

    fn index(&self, who: ScopeId) -> &Scope<'r> {
        &self.scopes[who.0]
    }
}

impl std::ops::IndexMut<ScopeId> for Binder<'_> {
    fn index_mut(&mut self, who: ScopeId) -> &mut Self::Output {
        &mut self.scopes[who.0]
    }
}
