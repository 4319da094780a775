//! House rules that last: how counters start, and the `after_` tables that change them.

use super::builder::{MAX_WOUNDS, StepBuilder};
use crate::bind::{ScopeId, TypedNode, ValueType};
use crate::games::campaign::fields::*;
use crate::play::population::Level;

/// Sets the counters of one level that an `after_` table names. `who` sees them as they stood, so all change at once.
pub(super) fn set_counters(builder: &mut StepBuilder, who: ScopeId, after: &str, level: Level) {
    let (side, path) = (builder.binder[who].side, format!("{after}{}", prefix(level)));
    for name in builder.binder[who].entries(&path).into_keys() {
        let (field, value_type) = match (builder.schema.kept.get(&(level, name)), name) {
            (Some(kept), _) => (kept.field, kept.value_type),
            (None, "skill") if level == Level::Member => (SKILL, ValueType::Number),
            (None, "wounds") if level == Level::Member => (WOUNDS, ValueType::Number),
            _ => continue,
        };
        let before = TypedNode { id: builder.get(field, side), value_type };
        let mut next = builder.binder.value_or(who, &format!("{path}.{name}"), before);
        if field == WOUNDS {
            // One who is held at the most is wounded anew all the same.
            builder.set_wounds(side, next);
            next = builder.binder.graph.clamp(next, 0, MAX_WOUNDS);
        }
        builder.draft.set_told(field, side, next, name);
    }
}

/// A holder of each level before anything is kept for him.
pub(super) fn newcomer(builder: &mut StepBuilder, level: Level) -> ScopeId {
    match level {
        Level::Trial => builder.arena(true),
        Level::Group => builder.stable(0, true),
        Level::Member | Level::Encounter => {
            let stable = builder.stable(0, false);
            builder.idle_fighter(stable, true)
        }
    }
}

/// Finds what sort of value each counter keeps, which is that of its start.
pub(super) fn sort_counters(builder: &mut StepBuilder) {
    for level in [Level::Trial, Level::Group, Level::Member] {
        let counters: Vec<_> = builder.schema.kept(level).filter(|(_, kept)| kept.counter.is_some()).collect();
        let who = (!counters.is_empty()).then(|| newcomer(builder, level));
        for ((name, _), who) in counters.into_iter().zip(who.into_iter().cycle()) {
            let start = builder.binder.value(who, name);
            builder.schema.kept[&(level, name)].value_type = builder.binder.names.of_counter(start.value_type);
        }
    }
    builder.close(Vec::new(), Vec::new());
}

/// Gives a newcomer's counters their first values, and rolls the traits that some step reads.
pub(super) fn start(builder: &mut StepBuilder, who: ScopeId, level: Level) {
    for (name, kept) in builder.schema.kept(level).collect::<Vec<_>>() {
        if kept.counter.is_some() || builder.schema.read.contains(&kept.field) {
            let start = builder.binder.value(who, name);
            let start = builder.binder.check_type(who, name, start, kept.value_type);
            builder.draft.set_told(kept.field, 0, start, name);
        }
    }
    check_names(builder, who, level);
}

/// Refuses his keys, and the counters of his level, whose names mean something else to him.
pub(super) fn check_names(builder: &mut StepBuilder, who: ScopeId, level: Level) {
    builder.binder.check_keys(who);
    for (name, kept) in builder.schema.kept(level) {
        if let Some(entry) = kept.counter {
            builder.binder.check_counter(who, name, entry);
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
