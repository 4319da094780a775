//! The words that belong to a step of play: `shared.KEY`, `skips.KEY` and `next.KEY`.

use super::frame::FormulaFrame;
use super::{Binder, NOBODY, SHARED, ScopeId, TypedNode};
use crate::error::Place;
use crate::formula::graph::NodeId;

impl Binder<'_> {
    /// Works the values of a table such as `duel.shared` out for `who`, and lets him and the `others` read them.
    pub fn enter_shared(&mut self, who: ScopeId, table: &'static str, others: &[ScopeId]) -> ScopeId {
        let shared = self.enter_within(who, table);
        self[shared].side = NOBODY;
        for &reader in others.iter().chain([&who, &shared]) {
            self[reader].links.retain(|link| link.0 != SHARED);
            self[reader].links.push((SHARED, shared));
        }
        shared
    }

    /// Tells him whether an effect has made him pass, which is then his reason to skip.
    pub fn tell_passing(&mut self, who: ScopeId, effect: &str, passes: NodeId) {
        self[who].keyed_fact(&format!("passes.{effect}"), passes);
    }

    /// One more than the index of his first reason to skip that holds, or else 0.
    pub fn reason_to_skip(&mut self, who: ScopeId) -> NodeId {
        let reasons = self[who].skips.clone();
        let holds: Vec<_> = reasons.iter().filter_map(|reason| Some(self.skips(who, reason, None)?.id)).collect();
        self.graph.first_that_holds(&holds)
    }

    /// Whether one of his reasons to skip holds.
    pub(super) fn skips(&mut self, who: ScopeId, reason: &str, place: Option<&Place>) -> Option<TypedNode> {
        self[who].skips.iter().find(|known| *known == reason)?;
        let key = format!("skips.{reason}");
        self.once(who, &key, place, |binder| {
            let never = binder.graph.number(0);
            let value = binder.value_or(who, &key, never.into());
            let passes = binder[who].facts.get(&format!("passes.{reason}")).map_or(never, |fact| fact.val.id);
            Some(binder.graph.or(passes, value).into())
        })
    }

    /// A rule's value, or 0 if he forgoes it by skipping.
    pub(super) fn unless_skipped(
        &mut self,
        who: ScopeId,
        rule: &str,
        val: TypedNode,
        place: Option<&Place>,
    ) -> TypedNode {
        if !self[who].forgone.contains(&rule) {
            return val;
        }
        let reasons = self[who].skips.clone();
        let id = reasons.iter().rfold(val.id, |id, reason| match self.skips(who, reason, place) {
            Some(skips) => self.graph.number_if(skips.id, 0, id),
            None => id,
        });
        TypedNode { id, ..val }
    }

    /// `next.COUNTER` in the formula of a counter: one of its own table, or else of that table's `next`.
    pub(super) fn about_to_take(
        &mut self,
        frame: &mut FormulaFrame,
        who: ScopeId,
        counter: &str,
        place: &Place,
    ) -> Option<TypedNode> {
        let table = frame.word.rsplit_once('.')?.0.to_owned();
        if !frame.rule.rsplit_once('.').is_some_and(|(table, _)| self.rules.book.holds_counters(table)) {
            return None;
        }
        let top = table.split('.').next()?;
        let keys = [format!("{table}.{counter}"), format!("{top}.{counter}")];
        let is_ours = |key: &&String| top == "next" || key.rsplit_once('.').is_some_and(|(other, _)| other == table);
        let key = keys.iter().filter(is_ours).find(|key| self.is_set_by_anyone(who, key))?;
        let now = self.meaning(&mut FormulaFrame { who, ..frame.clone() }, &key[top.len() + 1..], place)?;
        self.once(who, key, Some(place), |binder| Some(TypedNode { id: binder.value_or(who, key, now), ..now }))
    }

    /// Whether his tables set a counter, or those of his foe or of another like him do.
    fn is_set_by_anyone(&self, who: ScopeId, key: &str) -> bool {
        let ending = format!(".{key}");
        self[who].setting(key).is_some() || self.rules.settings().iter().any(|setting| setting.path.ends_with(&ending))
    }
}
