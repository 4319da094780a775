//! The words that belong to a step of play: `shared.KEY`, `skips.KEY` and `next.KEY`.

use super::frame::Frame;
use super::{Binder, ScopeId, TypedNode};
use crate::error::{Place, Problem};
use crate::formula::graph::NodeId;

/// What leads the values that all share.
pub(crate) const SHARED: &str = "shared";

/// The side of dice that are rolled for all.
pub(crate) const NOBODY: usize = 1 << 20;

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

    /// Who has the shared values that he can read, if `key` is one of them.
    pub(super) fn sharing_with(&self, who: ScopeId, key: &str) -> Option<ScopeId> {
        let shared = self[who].link(SHARED).or_else(|| self[self[who].behind?].link(SHARED))?;
        let scope = &self[shared];
        (scope.is_rule(key) || scope.facts.contains_key(key) || scope.starting.contains(key)).then_some(shared)
    }

    /// One more than the index of his first reason to skip that holds, or else 0.
    pub fn reason_to_skip(&mut self, who: ScopeId) -> NodeId {
        let reasons = self[who].skips.clone();
        let holds = Vec::from_iter(reasons.iter().filter_map(|reason| Some(self.skips(who, reason, None)?.id)));
        self.graph.first_that_holds(&holds)
    }

    /// Whether one of his reasons to skip holds.
    pub(super) fn skips(&mut self, who: ScopeId, reason: &str, place: Option<&Place>) -> Option<TypedNode> {
        self[who].skips.iter().find(|known| *known == reason)?;
        let key = format!("skips.{reason}");
        self.once(who, &key, place, |binder| {
            let never = binder.graph.number(0);
            let value = binder.value_or(who, &key, never.into());
            Some(binder.graph.holds(value).into())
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
        frame: &mut Frame,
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
        let now = self.meaning(&mut Frame { who, ..frame.clone() }, &key[top.len() + 1..], place)?;
        self.once(who, key, Some(place), |binder| Some(TypedNode { id: binder.value_or(who, key, now), ..now }))
    }

    /// Whether his tables set a counter, or those of his foe or of another like him do.
    fn is_set_by_anyone(&self, who: ScopeId, key: &str) -> bool {
        let ending = format!(".{key}");
        self[who].setting(key).is_some() || self.rules.settings().iter().any(|setting| setting.path.ends_with(&ending))
    }

    /// What to say of a word that one of these leads, and that means nothing.
    pub(super) fn unknown_of_step(&self, who: ScopeId, lead: &str, word: &str) -> Option<Problem> {
        let key = word.strip_prefix(lead)?.strip_prefix('.')?;
        let played = self[who].played.last().map_or("duel", |table| &table.path);
        Some(match lead {
            "my" => Problem::new(format!("`{word}` stands outside a look across a group")).help(format!(
                "write `{key}` for his own; `my.` is for the asker, as in `count(everyone, skill > my.skill)`"
            )),
            "next" => Problem::new(format!("`{word}` is no counter of the table that this rule is in"))
                .help("only the formula of a counter can read `next.`, and only that of a counter beside it"),
            "skips" if self[who].skips.is_empty() => Problem::new(format!("there is no reason to skip called `{key}`"))
                .help("in a fight, give it a condition under `[duel.skips]` or `[battle.skips]`"),
            "skips" => {
                Problem::new(format!("there is no reason to skip called `{key}`")).suggest(key, self[who].skips.iter())
            }
            SHARED => {
                let problem = Problem::new(format!("there is no shared value `{key}` here"));
                let Some(table) = self[who].link(SHARED).map(|shared| self[shared].scope_type.table()) else {
                    return Some(problem.help(format!(
                        "`[{played}]` has none; `[duel]`, `[battle]`, `[contest]` and `[morituri]` do"
                    )));
                };
                match self.rules.keys(table).next() {
                    Some(_) => problem.suggest(key, self.rules.keys(table)),
                    None => problem.help(format!("give it a value under `[{table}]`")),
                }
            }
            _ => return None,
        })
    }
}
