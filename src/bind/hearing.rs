//! What the binder notes of each house rule as it binds it, so that the rule can be counted and read back.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::frame::FormulaFrame;
use super::lint::conditions::is_condition;
use super::notes::{
    BoundFormula, Counted, HeardRules, RuleEvent, RuleNote, address, is_casting, is_of_effect, key_sort,
};
use super::{Binder, ScopeId, ScopeType, TypedNode, ValueType};
use crate::formula::graph::{Node, NodeId, Probe};
use crate::formula::{Expr, Form, Function, USUAL};
use crate::rules::shape::KeySort;
use crate::rules::tree::{Setting, Table, Value};

/// No more house rules than this are counted, since each slows the count.
const MAX_COUNTED: usize = 256;

impl Binder<'_> {
    /// What it has noted, for the game to keep.
    pub fn heard(&mut self) -> HeardRules {
        HeardRules { rules: self.rules.clone(), notes: std::mem::take(&mut self.notes) }
    }

    /// Notes a setting that `frame` has bound as `value`. `old` is what he has without it: for a counter, its last value.
    /// Gives the value for play to use.
    pub(super) fn hear(
        &mut self,
        setting: &Arc<Setting>,
        formula: &Expr,
        frame: &FormulaFrame,
        value: TypedNode,
        old: Option<TypedNode>,
    ) -> TypedNode {
        let at = address(&**setting);
        if !self.notes.formulas.contains_key(&at) {
            let table = self[frame.who].played.last().map(|table| table.path.clone()).unwrap_or_default();
            self.notes.formulas.insert(at, BoundFormula { setting: setting.clone(), key: frame.word.clone(), table });
            // A roster's cells are settings too, but no rules.
            if setting.is_house_rule() && !is_of_effect(&setting.path) && self.rules.get(&setting.path).is_some() {
                let note = self.note_of(setting, formula, frame, value, old);
                self.keep_note(at, note);
            }
        }
        let Some((rule, _, &RuleNote { counted: Some(counted), mark, .. })) = self.notes.house_rules.get_full(&at)
        else {
            return value;
        };
        let against = match (counted.event, frame.usual) {
            (RuleEvent::Needed, _) => None,
            (RuleEvent::Moved, _) => old.map(|old| old.id),
            (RuleEvent::Differed, Some(usual)) => Some(usual.id),
            _ => Some(self.graph.number(mark)),
        };
        // A formula of one word has that word's node, whose other readers must not count.
        let is_shared = formula.word().is_some() && !counted.is_quiet;
        let node = if is_shared { self.graph.alias(value.id) } else { value.id };
        self.graph.probes.push(Probe { rule, node, against });
        TypedNode { id: node, ..value }
    }

    /// The same for a roll on a table, or a look-up in a chart.
    pub(super) fn hear_table(&mut self, who: ScopeId, table: &Table, value: TypedNode) -> TypedNode {
        let at = address(table);
        if !self.notes.house_rules.contains_key(&at) && table.settings().iter().any(|it| it.is_house_rule()) {
            let counted = Some(Counted { event: RuleEvent::Needed, is_quiet: false });
            self.keep_note(at, RuleNote { tables: self.played_by(who), counted, ..RuleNote::default() });
        }
        if let Some((rule, _, RuleNote { counted: Some(_), .. })) = self.notes.house_rules.get_full(&at) {
            self.graph.probes.push(Probe { rule, node: value.id, against: None });
        }
        value
    }

    /// Stops counting the house rules beneath a value that is worked out before play, where no count sees it.
    pub(super) fn hear_fixed(&mut self, id: NodeId) {
        let beneath: FxHashSet<NodeId> = self.graph.reached([id], &[]).into_iter().collect();
        for probe in self.graph.probes.extract_if(.., |probe| beneath.contains(&probe.node)) {
            let note = &mut self.notes.house_rules[probe.rule];
            (note.counted, note.describes) = (None, note.is_steady);
        }
    }

    fn keep_note(&mut self, at: usize, mut note: RuleNote) {
        note.counted = note.counted.filter(|_| self.notes.counted < MAX_COUNTED);
        self.notes.counted += usize::from(note.counted.is_some());
        self.notes.house_rules.insert(at, note);
    }

    fn played_by(&self, who: ScopeId) -> Vec<String> {
        self[who].played.iter().map(|table| table.path.clone()).collect()
    }

    fn note_of(
        &self,
        setting: &Setting,
        formula: &Expr,
        frame: &FormulaFrame,
        value: TypedNode,
        old: Option<TypedNode>,
    ) -> RuleNote {
        let (rules, scope, key) = (self.rules, &self[frame.who], &*frame.word);
        let is_table = |part: &Expr| part.word().is_some_and(|word| rules.table(&format!("tables.{word}")).is_some());
        // A stable and the arena keep what a trait rolled on a table. Anyone else rolls it whenever he reads it.
        let keeps_tables = frame.once && matches!(scope.scope_type, ScopeType::Stable | ScopeType::Arena);
        let rolls = frame.terms > 0 || (keeps_tables && formula.walk().any(is_table));
        let varies = |part: &Expr| match &part.form {
            Form::Word(word) => word != USUAL,
            form => matches!(form, Form::Dice(_) | Form::Group(_) | Form::Chart(..)),
        };
        let is_steady = matches!(self.graph[value.id], Node::Number(_)) || !formula.walk().any(varies);
        let asks = formula.walk().any(|part| part.is_question() || matches!(part.form, Form::Call(Function::If, _)));
        let is_kit = matches!(key, "weapon" | "arms") && !asks;
        let is_own_trait = !scope.is_rule(key) && !key.contains('.');
        let describes = is_kit || (is_steady && is_own_trait);

        let sort = key_sort(rules, &setting.path);
        let is_counter = sort == Some(KeySort::Counters);
        let is_number = value.value_type == ValueType::Number;
        let mut mark = 0;
        let event = match rules.replaced_by(setting).map(|replaced| &replaced.value) {
            _ if describes && is_casting(rules, setting) => None,
            _ if sort == Some(KeySort::Metrics) || (is_counter && Some(value) == old) => None,
            _ if is_counter && frame.usual.is_none() => Some(RuleEvent::Moved),
            _ if setting.is_false() && key.contains('.') => None,
            _ if is_steady => Some(RuleEvent::Needed),
            _ if frame.usual.is_some() => Some(RuleEvent::Differed),
            _ if formula.is_question() || is_condition(rules, scope, key) => Some(RuleEvent::Held),
            Some(&Value::Whole(replaced)) if is_number && asks => {
                mark = replaced;
                Some(RuleEvent::Differed)
            }
            None if is_number && asks => Some(RuleEvent::NotZero),
            _ => Some(RuleEvent::Needed),
        };
        let starts_counter = scope.starting.contains(key);
        let is_quiet = |event| match event {
            _ if starts_counter || (rolls && frame.once) => true,
            RuleEvent::Needed => !rolls || formula.word().is_some(),
            _ => false,
        };
        RuleNote {
            key: if scope.choice(key).is_some() { format!("choices.{key}") } else { key.to_owned() },
            tables: self.played_by(frame.who),
            rolls,
            is_trait: frame.once,
            is_steady,
            describes,
            starts_counter,
            counted: event.map(|event| Counted { event, is_quiet: is_quiet(event) }),
            mark,
        }
    }
}
