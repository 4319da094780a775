//! Binding formulas to those they are worked out for, which turns the rules in force into a graph.
//!
//! A game describes each [`Scope`] and its facts, and asks a [`Binder`] for rules by name. Only what is asked for is read.
//! A mistake is noted and binding carries on, so that all are reported together by [`Binder::finish`].
//!
//! The binder's methods call each other, one file for each thing that a word can lead to: `words`, `steps`, `layers`,
//! `kit`, `tables`, `charts`, `decks`, `choices`, `groups` and `rankings`. `effects` finds the effects, and
//! `statements` binds them.
//! `lint` judges what was bound, and `hints` explains what was not.
//! `hearing` notes how each house rule was bound, and `read_back` puts that into words.

mod assigned;
mod binder;
mod charts;
mod choice;
mod choices;
mod choosing;
mod deck;
mod decks;
mod effect;
mod effects;
mod formula;
mod frame;
mod groups;
mod hearing;
mod hints;
mod kit;
mod layers;
mod lint;
mod look;
mod names;
mod notes;
mod parsed;
mod query;
mod rankings;
mod read_back;
mod scope;
mod shared_look;
mod standings;
mod statements;
mod steps;
mod tables;
mod words;

pub(crate) use binder::{Binder, MAX_METRIC};
pub(crate) use choice::{BEST, Choice, ChoiceMade, ChoiceOccasion, OfferedChoice, RANDOM};
pub(crate) use deck::{Dealing, Deck};
pub(crate) use effect::{Effect, EffectMoment, Effects, Subjects};
pub(crate) use lint::names::{fact_as_counter, rule_as_counter};
pub(crate) use look::{CrowdMember, GroupLook};
pub(crate) use names::{A_MANS_NAME, A_STABLE, NameTable, TypedNode, ValueType};
pub(crate) use notes::{HeardRules, RuleEvent};
pub(crate) use read_back::{Frequency, RuleLine};
pub(crate) use scope::{
    BODY_PARTS, GroupsInView, MemberSource, NOBODY, SHARED, Scope, ScopeCase, ScopeId, ScopeTier, ScopeType, body_parts,
};
pub(crate) use statements::{EffectPart, set_by_several};
