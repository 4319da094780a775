//! House rules that last: how counters start, and the `after_` tables that change them.

use super::draft::{MAX_WOUNDS, StepBuilder};
use crate::bind::{ScopeId, TypedNode, ValueType};
use crate::games::campaign::fields::*;

impl StepBuilder<'_, '_> {
    /// Sets the counters of one level that an `after_` table names. `who` sees them as they stood, so all change at once.
    pub fn set_counters(&mut self, who: ScopeId, after: &str, level: FieldOwner) {
        let (side, path) = (self.binder[who].side, format!("{after}{}", prefix(level)));
        for name in self.binder[who].entries(&path).into_keys() {
            let (field, value_type) = match (self.company.kept.get(&(level, name)), name) {
                (Some(kept), _) => (kept.field, kept.value_type),
                (None, "skill") if level == FieldOwner::Man => (SKILL, ValueType::Number),
                (None, "wounds") if level == FieldOwner::Man => (WOUNDS, ValueType::Number),
                _ => continue,
            };
            let before = TypedNode { id: self.get(field, side), value_type };
            let mut next = self.binder.value_or(who, &format!("{path}.{name}"), before);
            if field == WOUNDS {
                // One who is held at the most is wounded anew all the same.
                self.set_wounds(side, next);
                next = self.binder.graph.clamp(next, 0, MAX_WOUNDS);
            }
            self.set_told(field, side, next, name);
        }
    }

    /// A holder of each level before anything is kept for him.
    pub fn newcomer(&mut self, level: FieldOwner) -> ScopeId {
        match level {
            FieldOwner::Arena => self.arena(true),
            FieldOwner::Stable => self.stable(0, true),
            FieldOwner::Man | FieldOwner::Lane => {
                let stable = self.stable(0, false);
                self.idle_fighter(stable, true)
            }
        }
    }

    /// Finds what sort of value each counter keeps, which is that of its start.
    pub fn sort_counters(&mut self) {
        for level in [FieldOwner::Arena, FieldOwner::Stable, FieldOwner::Man] {
            let counters: Vec<_> = self.company.kept(level).filter(|(_, kept)| kept.counter.is_some()).collect();
            let who = (!counters.is_empty()).then(|| self.newcomer(level));
            for ((name, _), who) in counters.into_iter().zip(who.into_iter().cycle()) {
                let start = self.binder.value(who, name);
                self.company.kept[&(level, name)].value_type = self.binder.names.of_counter(start.value_type);
            }
        }
        self.close(Vec::new());
    }

    /// Gives a newcomer's counters their first values, and rolls the traits that some step reads.
    pub fn start(&mut self, who: ScopeId, level: FieldOwner) {
        for (name, kept) in self.company.kept(level).collect::<Vec<_>>() {
            if kept.counter.is_some() || self.company.read.contains(&kept.field) {
                let start = self.binder.value(who, name);
                let start = self.binder.check_type(who, name, start, kept.value_type);
                self.set_told(kept.field, 0, start, name);
            }
        }
        self.check_names(who, level);
    }

    /// Refuses his keys, and the counters of his level, whose names mean something else to him.
    pub fn check_names(&mut self, who: ScopeId, level: FieldOwner) {
        self.binder.check_keys(who);
        for (name, kept) in self.company.kept(level) {
            kept.counter.into_iter().for_each(|entry| self.binder.check_counter(who, name, entry));
        }
    }
}

fn prefix(level: FieldOwner) -> &'static str {
    match level {
        FieldOwner::Stable => ".stable",
        FieldOwner::Arena => ".arena",
        FieldOwner::Man | FieldOwner::Lane => "",
    }
}
