//! House rules that last: how counters start, and the `after_` tables that change them.

use super::builder::{MAX_WOUNDS, StepBuilder};
use crate::bind::{ScopeId, TypedNode, ValueType};
use crate::games::campaign::fields::*;
use crate::play::population::Level;

impl StepBuilder<'_, '_> {
    /// Sets the counters of one level that an `after_` table names. `who` sees them as they stood, so all change at once.
    pub fn set_counters(&mut self, who: ScopeId, after: &str, level: Level) {
        let (side, path) = (self.binder[who].side, format!("{after}{}", prefix(level)));
        for name in self.binder[who].entries(&path).into_keys() {
            let (field, value_type) = match (self.schema.kept.get(&(level, name)), name) {
                (Some(kept), _) => (kept.field, kept.value_type),
                (None, "skill") if level == Level::Member => (SKILL, ValueType::Number),
                (None, "wounds") if level == Level::Member => (WOUNDS, ValueType::Number),
                _ => continue,
            };
            let before = TypedNode { id: self.get(field, side), value_type };
            let mut next = self.binder.value_or(who, &format!("{path}.{name}"), before);
            if field == WOUNDS {
                // One who is held at the most is wounded anew all the same.
                self.set_wounds(side, next);
                next = self.binder.graph.clamp(next, 0, MAX_WOUNDS);
            }
            self.draft.set_told(field, side, next, name);
        }
    }

    /// A holder of each level before anything is kept for him.
    pub fn newcomer(&mut self, level: Level) -> ScopeId {
        match level {
            Level::Trial => self.arena(true),
            Level::Group => self.stable(0, true),
            Level::Member | Level::Encounter => {
                let stable = self.stable(0, false);
                self.idle_fighter(stable, true)
            }
        }
    }

    /// Finds what sort of value each counter keeps, which is that of its start.
    pub fn sort_counters(&mut self) {
        for level in [Level::Trial, Level::Group, Level::Member] {
            let counters: Vec<_> = self.schema.kept(level).filter(|(_, kept)| kept.counter.is_some()).collect();
            let who = (!counters.is_empty()).then(|| self.newcomer(level));
            for ((name, _), who) in counters.into_iter().zip(who.into_iter().cycle()) {
                let start = self.binder.value(who, name);
                self.schema.kept[&(level, name)].value_type = self.binder.names.of_counter(start.value_type);
            }
        }
        self.close(Vec::new(), Vec::new());
    }

    /// Gives a newcomer's counters their first values, and rolls the traits that some step reads.
    pub fn start(&mut self, who: ScopeId, level: Level) {
        for (name, kept) in self.schema.kept(level).collect::<Vec<_>>() {
            if kept.counter.is_some() || self.schema.read.contains(&kept.field) {
                let start = self.binder.value(who, name);
                let start = self.binder.check_type(who, name, start, kept.value_type);
                self.draft.set_told(kept.field, 0, start, name);
            }
        }
        self.check_names(who, level);
    }

    /// Refuses his keys, and the counters of his level, whose names mean something else to him.
    pub fn check_names(&mut self, who: ScopeId, level: Level) {
        self.binder.check_keys(who);
        for (name, kept) in self.schema.kept(level) {
            kept.counter.into_iter().for_each(|entry| self.binder.check_counter(who, name, entry));
        }
    }
}

fn prefix(level: Level) -> &'static str {
    match level {
        Level::Group => ".stable",
        Level::Trial => ".arena",
        Level::Member | Level::Encounter => "",
    }
}
