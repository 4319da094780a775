//! One lane of a step, kept so that a story can tell it.

use std::sync::Arc;

use super::field::{Field, Seat};
use crate::dice::Key;
use crate::eval::Evaluator;
use crate::eval::scalar::{TrialPoint, Walker};
use crate::play::story::described;

/// A record of one run of a step for one member or encounter, from which a story replays it and tells its rolls.
#[derive(Clone)]
pub(crate) struct Trace {
    pub(super) evaluator: Arc<Evaluator>,
    /// Whom it was run for: the two sides of an encounter, or else the same seat twice.
    pub seats: [Seat; 2],
    pub(super) key: Key,
    pub(super) inputs: Vec<i64>,
    pub changes: Vec<FieldChange>,
    pub faulted: bool,
}

/// A new value of a field that stories tell of.
#[derive(Debug, Clone)]
pub(crate) struct FieldChange {
    pub field: Field,
    pub seat: Seat,
    pub label: Arc<str>,
    pub value: i64,
}

impl Trace {
    pub fn is_of(&self, evaluator: &Arc<Evaluator>) -> bool {
        Arc::ptr_eq(&self.evaluator, evaluator)
    }

    /// Plays it again, as far as any fault. `see` may look at each stage.
    pub fn replay(&self, see: impl FnMut(TrialPoint, &mut Walker)) {
        // A fault was reported when the step was played.
        let _ = Walker::telling(&self.evaluator.plan).play(self.key, &self.inputs, see);
    }

    /// The rolls of one side of an encounter.
    pub fn rolls_of(&self, side: usize) -> Vec<String> {
        let mut rolled = Vec::new();
        self.replay(|_, walker| {
            let mut rolls = walker.rolls();
            rolls.retain(|roll| walker.plan.graph.origin(roll.node).is_some_and(|origin| origin.side == side));
            rolled.extend(described(walker, &rolls, &[""; 0]));
        });
        rolled
    }

    /// Its rolls. `names` are those of the sides, where more than one rolls.
    pub fn rolls(&self, names: &[impl AsRef<str>]) -> Vec<String> {
        let mut rolled = Vec::new();
        self.replay(|_, walker| {
            let rolls = walker.rolls();
            rolled.extend(described(walker, &rolls, names));
        });
        rolled
    }
}
