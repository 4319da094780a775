//! Finding a key among a holder's tables and their layers, from the top, and only as far down as `usual` leads.

use std::sync::Arc;

use super::frame::FormulaFrame;
use super::lint::{conditions, signs, twice};
use super::query::{KeyPart, KeyQuery, LayeredValue};
use super::{Binder, ScopeId, TypedNode, ValueType};
use crate::formula::graph::{NodeId, deep};
use crate::formula::{Expr, USUAL};
use crate::rules::tree::{Entry, Layer, Setting, Table};

/// The overridden values still to search for a key: the `entries` left in one `ScopeCase`, then tiers from `tier` on.
#[derive(Clone, Copy)]
pub(super) struct LowerLayers<'a, 'r> {
    pub query: &'a KeyQuery,
    entries: &'a [&'r Entry],
    tier: usize,
}

impl<'r> Binder<'r> {
    pub(super) fn read(
        &mut self,
        who: ScopeId,
        key: &str,
        wanted: KeyPart,
        otherwise: Option<TypedNode>,
    ) -> Option<TypedNode> {
        self.tier(&KeyQuery { who, key: key.to_owned(), wanted, otherwise }, 0).map(|laid| laid.val)
    }

    /// After a holder's own tiers come the tables being played.
    fn tier(&mut self, query: &KeyQuery, tier: usize) -> Option<LayeredValue> {
        if let Some(&known) = self.layers.tiers.get(&(query.clone(), tier)) {
            return known;
        }
        let scope = &self[query.who];
        let laid = match scope.tiers.get(tier).cloned() {
            None if tier > scope.tiers.len() => self.bottom(query).map(LayeredValue::from),
            None => self.beneath(LowerLayers { query, entries: &layers(&scope.played, &query.key), tier: tier + 1 }),
            Some(own) => {
                let each = own.cases.iter().map(|case| {
                    self.beneath(LowerLayers { query, entries: &layers(&case.tables, &query.key), tier: tier + 1 })
                });
                let each: Vec<Option<LayeredValue>> = each.collect();
                match own.selector {
                    Some(selector) if each.iter().any(Option::is_some) => {
                        let each = each.into_iter().zip(own.cases.iter()).map(|(laid, case)| {
                            laid.unwrap_or_else(|| self.lack(self.lacking(query.who, &case.name, &query.key)).into())
                        });
                        let each: Vec<LayeredValue> = each.collect();
                        Some(self.select(query, selector, &each))
                    }
                    _ => each.last().copied().flatten(),
                }
            }
        };
        self.layers.tiers.insert((query.clone(), tier), laid);
        laid
    }

    fn select(&mut self, query: &KeyQuery, selector: NodeId, cases: &[LayeredValue]) -> LayeredValue {
        let mut types = cases.iter().map(|case| case.val.value_type);
        let Some(value_type) = types.try_fold(ValueType::Any, |all, one| self.names.join(all, one)) else {
            let problem = self.about(query.who, &query.key, "is not the same sort of value for everyone");
            let help = "make it a number for all, or a name of one sort for all; `foe.name == 'Flamma'` is a number";
            return self.mistake(problem.help(help)).into();
        };
        let id = self.graph.pick(selector, &cases.iter().map(|case| case.val.id).collect::<Vec<_>>());
        let usuals = cases.iter().map(|case| case.usuals).max().unwrap_or(0);
        LayeredValue { val: TypedNode { id, value_type }, usuals }
    }

    pub(super) fn beneath(&mut self, beneath: LowerLayers<'_, 'r>) -> Option<LayeredValue> {
        let query = beneath.query;
        let Some((entry, entries)) = beneath.entries.split_first() else { return self.tier(query, beneath.tier) };
        let beneath = LowerLayers { entries, ..beneath };
        deep(|| match (&query.wanted, entry.setting()) {
            (KeyPart::Formula, Some(setting)) => Some(self.setting(setting, beneath)),
            _ => self.kit(entry, beneath),
        })
    }

    /// A setting that is a number or a formula.
    pub(super) fn setting(&mut self, setting: &'r Arc<Setting>, beneath: LowerLayers<'_, 'r>) -> LayeredValue {
        let query = beneath.query;
        let Some(expr) = self.parse(setting) else { return self.noted().into() };
        if signs::may_be_a_change(setting, &expr) {
            let old = self.beneath(beneath).map(|laid| laid.val.id);
            self.check_sign(setting, &expr, old);
        }
        let usual = expr.walk().find(|expr| expr.word() == Some(USUAL)).map(|word| {
            let stand_in = |laid: &LayeredValue| query.key.contains('.') && Some(laid.val) == query.otherwise;
            self.beneath(beneath).filter(|laid| !stand_in(laid)).unwrap_or_else(|| {
                let cause = format!("`{}` has no `usual`: nothing lies beneath it", setting.path);
                self.refuse(cause, &word.place, "it is a new key, so write its value out in full").into()
            })
        });
        let memory = (query.who, Arc::as_ptr(setting), usual.map(|usual| usual.val));
        if let Some(&known) = self.layers.settings.get(&memory) {
            return known;
        }
        let usuals = usual.map_or(0, |usual| usual.usuals + 1);
        let mut frame = FormulaFrame::new(&self.scopes, query.who, &query.key, &setting.path);
        (frame.usual, frame.usuals) = (usual.map(|usual| usual.val), usuals);
        let laid = LayeredValue { val: self.whole(&mut frame, &expr), usuals };
        if setting.layer != Layer::RuleBook {
            self.check_meaning(query, setting, &expr, frame.usual, laid.val.id);
        }
        let laid = LayeredValue { val: self.hear(setting, &expr, &frame, laid.val, query.otherwise), ..laid };
        self.layers.settings.insert(memory, laid);
        laid
    }

    /// Refuses a signed value that replaces `old`, unless both readings come to the same.
    pub(super) fn check_sign(&mut self, setting: &Arc<Setting>, formula: &Expr, old: Option<NodeId>) {
        if let Some(old) = old.filter(|&old| self.bounds(old).only() != Some(0))
            && let Some(problem) = signs::check(self.rules, &self.graph, setting, formula, old)
        {
            self.errors.add(problem);
        }
    }

    /// Judges a house rule that has just been bound as `value`.
    fn check_meaning(
        &mut self,
        query: &KeyQuery,
        setting: &Setting,
        formula: &Expr,
        usual: Option<TypedNode>,
        value: NodeId,
    ) {
        let node = |word: &str| {
            let (who, last) = self.follow(query.who, word);
            if word == USUAL { usual.map(|usual| usual.id) } else { self.peek(who, last) }
        };
        let named_twice = twice::check(&self.graph, &setting.path, formula, node);
        self.errors.add(named_twice);
        if conditions::is_in_doubt(self.rules, &self[query.who], &query.key, formula)
            && let Some(problem) = conditions::check(setting, formula, self.bounds(value))
        {
            self.errors.add(problem);
        }
    }
}

/// Every value that some tables give a key, the topmost first.
fn layers<'r>(tables: &[&'r Table], key: &str) -> Vec<&'r Entry> {
    let entries = tables.iter().filter_map(|table| table.get(key));
    entries.flat_map(Entry::layers).filter(|entry| !entry.is_elsewhere()).collect()
}
