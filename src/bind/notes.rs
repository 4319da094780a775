//! What is known of a house rule once it has been bound.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Effect;
use crate::rules::Rules;
use crate::rules::declaration::Rung;
use crate::rules::shape::KeySort;
use crate::rules::tree::{Layer, Setting};

/// The rules of one variant, with what binding them showed.
pub(crate) struct HeardRules {
    pub(super) rules: Rules,
    pub(super) notes: Notes,
}

/// What binding has shown so far. A setting or a table is known by its address, since layers share paths.
#[derive(Default)]
pub(super) struct Notes {
    /// Every setting that was bound, printed ones too.
    pub formulas: IndexMap<usize, BoundFormula, FxBuildHasher>,
    /// The house rules. The index of each is the `rule` of its probes.
    pub house_rules: IndexMap<usize, RuleNote, FxBuildHasher>,
    /// The effects that are played, by their paths.
    pub effects: IndexMap<String, Arc<Effect>>,
    /// How many of the house rules are counted.
    pub counted: usize,
}

/// A setting, with the key that it was asked for by and the table that was being played.
pub(super) struct BoundFormula {
    pub setting: Arc<Setting>,
    pub key: Arc<str>,
    pub table: String,
}

/// How a house rule was bound.
#[derive(Default)]
pub(super) struct RuleNote {
    /// The key that says when it is worked out, such as `next.rage`, and the tables that were being played.
    pub key: String,
    pub tables: Vec<String>,
    pub rolls: bool,
    /// Whether it is a trait, which keeps what its dice showed.
    pub is_trait: bool,
    /// Whether it has one value for good, or builds on `usual` alone.
    pub is_steady: bool,
    /// Whether, under one of the cast, it only says who he is, as his skill or his weapon does.
    pub describes: bool,
    pub starts_counter: bool,
    pub counted: Option<Counted>,
    /// The number that it is compared with, to be counted.
    pub mark: i64,
}

/// What is counted of a house rule.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Counted {
    pub event: RuleEvent,
    /// Whether the count says only that it happened. A plain number is read as often as its readers are.
    pub is_quiet: bool,
}

/// What it is for a house rule to happen. Each needs play to work the rule out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RuleEvent {
    Needed,
    Held,
    /// A counter took a new value.
    Moved,
    /// It gave something else than the rule beneath it.
    Differed,
    NotZero,
}

pub(super) fn address<T>(of: &T) -> usize {
    std::ptr::from_ref(of).addr()
}

/// What the keys stand for in the table that holds a path.
pub(super) fn key_sort(rules: &Rules, path: &str) -> Option<KeySort> {
    rules.book.shape(path.rsplit_once('.')?.0).keys()
}

/// Whether a file sets it for one of the cast.
pub(super) fn is_casting(rules: &Rules, setting: &Setting) -> bool {
    setting.layer == Layer::File && rules.book.top(&setting.path).is_some_and(|top| top.rung == Rung::Member)
}

/// An effect is read back whole, by the line that it gives.
pub(super) fn is_of_effect(path: &str) -> bool {
    path.contains(".effects.")
}
