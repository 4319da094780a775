//! Finding a key among a holder's tables and their layers, from the top, and only as far down as `usual` leads.

use std::sync::Arc;

use super::frame::Frame;
use super::query::{Laid, Query, Wanted};
use super::{Binder, ScopeId, TypedNode, ValueType, signs};
use crate::error::Problem;
use crate::formula::graph::{NodeId, deep};
use crate::rules::tree::{Entry, Layer, Setting, Table};

/// What lies beneath an entry: those left in its own case, then the tiers from this one on.
#[derive(Clone, Copy)]
pub(super) struct Beneath<'a, 'r> {
    entries: &'a [&'r Entry],
    tier: usize,
}

impl<'r> Binder<'r> {
    pub(super) fn read(
        &mut self,
        who: ScopeId,
        key: &str,
        wanted: Wanted,
        otherwise: Option<TypedNode>,
    ) -> Option<TypedNode> {
        self.tier(&Query { who, key: key.to_owned(), wanted, otherwise }, 0).map(|laid| laid.val)
    }

    /// After a holder's own tiers come the tables being played.
    fn tier(&mut self, query: &Query, tier: usize) -> Option<Laid> {
        if let Some(&known) = self.laid.tiers.get(&(query.clone(), tier)) {
            return known;
        }
        let scope = &self[query.who];
        let laid = match scope.tiers.get(tier).cloned() {
            None if tier > scope.tiers.len() => self.bottom(query).map(Laid::from),
            None => self.beneath(query, Beneath { entries: &layers(&scope.played, &query.key), tier: tier + 1 }),
            Some(own) => {
                let each = own.cases.iter().map(|case| {
                    self.beneath(query, Beneath { entries: &layers(&case.tables, &query.key), tier: tier + 1 })
                });
                let each: Vec<Option<Laid>> = each.collect();
                match own.selector {
                    Some(selector) if each.iter().any(Option::is_some) => {
                        let each = each.into_iter().zip(own.cases.iter()).map(|(laid, case)| {
                            laid.unwrap_or_else(|| self.lack(self.lacking(query.who, &case.name, &query.key)).into())
                        });
                        let each: Vec<Laid> = each.collect();
                        Some(self.select(query, selector, &each))
                    }
                    _ => each.last().copied().flatten(),
                }
            }
        };
        self.laid.tiers.insert((query.clone(), tier), laid);
        laid
    }

    fn select(&mut self, query: &Query, selector: NodeId, cases: &[Laid]) -> Laid {
        let Some(value_type) =
            cases.iter().try_fold(ValueType::Any, |value_type, case| self.names.join(value_type, case.val.value_type))
        else {
            let problem = self.about(query.who, &query.key, "is not the same sort of value for everyone");
            return self
                .mistake(problem.help(
                    "make it a number for all, or a name of one sort for all; `foe.name == 'Flamma'` is a number",
                ))
                .into();
        };
        let id = self.graph.pick(selector, &cases.iter().map(|case| case.val.id).collect::<Vec<_>>());
        Laid { val: TypedNode { id, value_type }, usuals: cases.iter().map(|case| case.usuals).max().unwrap_or(0) }
    }

    pub(super) fn beneath(&mut self, query: &Query, beneath: Beneath<'_, 'r>) -> Option<Laid> {
        let Some((entry, entries)) = beneath.entries.split_first() else { return self.tier(query, beneath.tier) };
        let beneath = Beneath { entries, ..beneath };
        deep(|| match (&query.wanted, entry.setting()) {
            (Wanted::Formula, Some(setting)) => Some(self.setting(query, setting, beneath)),
            _ => self.kit(query, entry, beneath),
        })
    }

    /// A setting that is a number or a formula.
    pub(super) fn setting(&mut self, query: &Query, setting: &'r Arc<Setting>, beneath: Beneath<'_, 'r>) -> Laid {
        let Some(expr) = self.parse(setting) else { return self.noted().into() };
        if signs::may_be_a_change(setting, &expr) {
            let old = self.beneath(query, beneath).map(|laid| laid.val.id);
            self.check_sign(setting, &expr, old);
        }
        let usual = expr.walk().find(|expr| expr.word() == Some("usual")).map(|word| {
            let stand_in = |laid: &Laid| query.key.contains('.') && Some(laid.val) == query.otherwise;
            self.beneath(query, beneath).filter(|laid| !stand_in(laid)).unwrap_or_else(|| {
                let problem = Problem::new(format!("`{}` has no `usual`: nothing lies beneath it", setting.path));
                self.mistake(problem.at(&word.place).help("it is a new key, so write its value out in full")).into()
            })
        });
        let memory = (query.who, Arc::as_ptr(setting), usual.map(|usual| usual.val));
        if let Some(&known) = self.laid.settings.get(&memory) {
            return known;
        }
        let usuals = usual.map_or(0, |usual| usual.usuals + 1);
        let mut frame = Frame::new(self, query.who, &query.key, &setting.path, usuals);
        frame.usual = usual.map(|usual| usual.val);
        let laid = Laid { val: self.whole(&mut frame, &expr), usuals };
        if setting.layer != Layer::RuleBook {
            self.check_twice(&frame, &expr);
            self.check_condition(query, setting, &expr, laid.val.id);
        }
        self.laid.settings.insert(memory, laid);
        laid
    }
}

/// Every value that some tables give a key, the topmost first.
fn layers<'r>(tables: &[&'r Table], key: &str) -> Vec<&'r Entry> {
    let entries = tables.iter().filter_map(|table| table.get(key));
    entries.flat_map(Entry::layers).filter(|entry| !entry.is_elsewhere()).collect()
}
