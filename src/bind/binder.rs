//! The binder, and what a game may ask of it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::deck::{Dealing, Deck, read_decks};
use super::lint::divisions::Divisions;
use super::lint::facts::UserKeys;
use super::lint::names::{check_charts, check_counter, check_keys};
use super::lint::sums::ComparedSums;
use super::notes::Notes;
use super::query::LayerCache;
use super::shared_look::SharedLook;
use super::standings::RankedLook;
use super::{CrowdMember, GroupLook, NameTable, Scope, ScopeId, ScopeType, TypedNode, ValueType};
use crate::dice::Key;
use crate::error::{Error, Place, Problem, Result};
use crate::eval::plan::Plan;
use crate::eval::scalar::Walker;
use crate::eval::{Bounds, Ranges};
use crate::formula::Expr;
use crate::formula::graph::{DiceTerm, Graph, Node, NodeId};
use crate::id::Id;
use crate::rules::Rules;
use crate::rules::tree::{Entry, Setting};

/// Metrics stay this near to 0, so that their sums cannot overflow.
pub(crate) const MAX_METRIC: i64 = 1 << 31;

/// The compiler of rules: it turns those that a game asks for into nodes of a graph, and collects their mistakes.
pub(crate) struct Binder<'r> {
    pub rules: &'r Rules,
    pub graph: Graph,
    pub names: NameTable,
    pub errors: Error,
    pub warnings: Vec<Problem>,
    /// The position of the first policy set to `best`, which asks the solver for the best option.
    pub best_at: Option<Place>,
    /// The group expressions so far, such as `count(foes)`, whose values play must supply.
    pub looks: Vec<GroupLook>,
    /// The error nodes put in place of traits that someone lacks. Each is reported only if play can reach it.
    pub lacks: Vec<NodeId>,
    pub ranges: Ranges,
    /// Set while a statement that deals is bound.
    pub dealing: Option<Dealing>,
    pub(super) decks: Vec<Arc<Deck>>,
    /// The choices for which someone has no policy.
    pub(super) left_to_chance: IndexSet<String>,
    /// Each list of men from which groups such as `foes` are drawn, where the cast is fixed.
    pub(super) crowds: Vec<Rc<[CrowdMember]>>,
    /// The looks that all askers share, by crowd and rule. They hold until a scope is changed.
    pub(super) shared_looks: FxHashMap<(usize, Arc<str>), Vec<SharedLook>>,
    /// The same for the looks that read `my.`.
    pub(super) ranked_looks: FxHashMap<(usize, Arc<str>), Vec<RankedLook>>,
    /// Everyone for whom formulas are compiled into this graph, indexed by `ScopeId`.
    pub(super) scopes: Vec<Scope<'r>>,
    /// The formula of each setting that has been read, or None where that is no formula.
    pub(super) parsed: FxHashMap<*const Setting, Option<Rc<Expr>>>,
    /// A cache of the identifiers compiled so far, by scope and name.
    pub(super) words: FxHashMap<(ScopeId, String), TypedNode>,
    pub(super) layers: LayerCache,
    /// The dice of the moment being bound. A rule is read afresh for each statement, but rolled once.
    pub(super) rolled: FxHashMap<DiceTerm, NodeId>,
    /// The counters that effects assign names to, which start as `'none'`.
    pub(super) name_counters: FxHashSet<String>,
    /// The stack of identifiers being compiled, with where each was read, by which circular rules are found.
    pub(super) underway: IndexMap<(ScopeId, String), Option<Place>, FxBuildHasher>,
    /// The identifiers of each circular definition already reported.
    pub(super) circles: FxHashSet<BTreeSet<String>>,
    pub(super) sums: ComparedSums,
    pub(super) divisions: Divisions,
    pub(super) notes: Notes,
    own_keys: UserKeys<'r>,
    /// Errors to report only if no formula reads the identifier paired with each.
    unless_read: Vec<(&'static str, Problem)>,
}

impl<'r> Binder<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        let mut errors = Error::default();
        let mut names = NameTable::new(rules, &mut errors);
        let decks = read_decks(rules, &mut names, &mut errors);
        check_charts(rules, &mut errors);
        Self {
            rules,
            graph: Graph::default(),
            names,
            errors,
            warnings: Vec::new(),
            best_at: None,
            looks: Vec::new(),
            lacks: Vec::new(),
            ranges: Ranges::default(),
            dealing: None,
            decks,
            left_to_chance: IndexSet::new(),
            crowds: Vec::new(),
            shared_looks: FxHashMap::default(),
            ranked_looks: FxHashMap::default(),
            scopes: Vec::new(),
            parsed: FxHashMap::default(),
            words: FxHashMap::default(),
            layers: LayerCache::default(),
            rolled: FxHashMap::default(),
            name_counters: FxHashSet::default(),
            underway: IndexMap::default(),
            circles: FxHashSet::default(),
            sums: ComparedSums::default(),
            divisions: Divisions::default(),
            notes: Notes::default(),
            own_keys: UserKeys::of(rules),
            unless_read: Vec::new(),
        }
    }

    /// Begins a step for one scope. Each of his rules is worked out once in it.
    pub fn enter(&mut self, scope: Scope<'r>) -> ScopeId {
        self.scopes.push(scope);
        ScopeId::new(self.scopes.len() - 1)
    }

    /// Lets him play a further table, whose rules can read all his words, while his other rules can read none of its.
    pub fn enter_within(&mut self, who: ScopeId, table: &'static str) -> ScopeId {
        let Scope { side, company, cast, moment, .. } = self[who];
        let inner = Scope::new(self.rules, &[table], ScopeType::Plain(table));
        self.enter(Scope { side, company, cast, moment, links: self[who].links.clone(), within: Some(who), ..inner })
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
        self.errors.add(self.sums.use_as_number(&self.graph, val.id));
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

    /// 1 if a rule holds for him, where a number would be taken for a preference. A counter may serve as a flag.
    pub fn yes_or_no(&mut self, who: ScopeId, key: &str) -> NodeId {
        let mistakes = self.errors.problems.len();
        let value = self.value(who, key).id;
        let mut facts = self.scopes.iter().flat_map(|scope| scope.facts.values());
        let is_counter = facts.any(|fact| fact.val.id == self.graph.unaliased(value) && (fact.is_counter || fact.lent));
        if !is_counter && !self.bounds(value).lies_in(Bounds::TRUTH) && self.errors.problems.len() == mistakes {
            let problem = self.about(who, key, "is yes or no, and this is a number, which holds whenever it is not 0");
            self.errors.add(problem.help("compare it with something, as in `abs(skill - foe.skill) <= 5`"));
        }
        self.holds(who, key)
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
        let fixed = if self.errors.problems.len() == mistakes { self.fixed(number) } else { None };
        if fixed.is_none() && self.errors.problems.len() == mistakes {
            let problem = self.about(who, key, "shapes the run, so it takes no dice and nothing that changes in play");
            self.errors.add(problem.help("write a whole number"));
        }
        fixed.unwrap_or(least)
    }

    /// A node's value, unless dice or play have a say in it. A fault on the way is a mistake.
    pub fn fixed(&mut self, id: NodeId) -> Option<i64> {
        let varies = |node: &Node| {
            matches!(node, Node::Dice { .. } | Node::Input(..) | Node::Slot(_) | Node::Tick | Node::Retry)
        };
        if self.graph.reaches([id], varies) {
            return None;
        }
        self.hear_fixed(id);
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
        self.scopes.clear();
        self.layers = LayerCache::default();
        self.sums = ComparedSums::default();
        self.words.clear();
        self.rolled.clear();
        self.lacks.clear();
        self.crowds.clear();
        self.shared_looks.clear();
        self.ranked_looks.clear();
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

    /// Refuses each key of his tables and kit whose name a formula would read as something else.
    pub fn check_keys(&mut self, who: ScopeId) {
        check_keys(self.rules, &self.scopes[who], &mut self.errors);
    }

    /// The same for one of his counters.
    pub fn check_counter(&mut self, who: ScopeId, key: &str, entry: &Entry) {
        check_counter(self.rules, &self.scopes[who], key, entry, &mut self.errors);
    }

    /// A problem with one of his keys, marked where it was set.
    pub fn about(&self, who: ScopeId, key: &str, what: &str) -> Problem {
        self[who].setting(key).map_or_else(|| Problem::new(format!("`{key}` {what}")), |setting| setting.problem(what))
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
    pub(super) fn mistake(&mut self, problem: impl Into<Error>) -> TypedNode {
        self.errors.add(problem);
        TypedNode { id: self.graph.number(1), value_type: ValueType::Any }
    }

    /// The same for a mistake with this cause, place and remedy.
    pub(super) fn refuse(&mut self, cause: String, place: &Place, help: impl Into<String>) -> TypedNode {
        self.mistake(Problem::new(cause).at(place).help(help))
    }

    pub(super) fn lack(&mut self, problem: Problem) -> TypedNode {
        let id = self.graph.add(Node::Refuse(Arc::new(problem)));
        self.lacks.push(id);
        TypedNode { id, value_type: ValueType::Any }
    }
}

impl<'r> std::ops::Index<ScopeId> for Binder<'r> {
    type Output = Scope<'r>;

    fn index(&self, who: ScopeId) -> &Scope<'r> {
        &self.scopes[who]
    }
}

impl std::ops::IndexMut<ScopeId> for Binder<'_> {
    fn index_mut(&mut self, who: ScopeId) -> &mut Self::Output {
        self.shared_looks.clear();
        self.ranked_looks.clear();
        &mut self.scopes[who]
    }
}
