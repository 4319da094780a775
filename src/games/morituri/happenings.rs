//! What morituri's effects have done, for its metrics and its story.

use crate::play::population::{FieldChange, Seat, Trace};

/// What effects have done in a batch of trials.
#[derive(Default)]
pub(super) struct Happenings {
    /// A trial for each time that something has happened since it was last counted. With it comes the index of the
    /// effect that fired, or, after all effects, that of the ending by which a man left.
    pub counted: Vec<(usize, u64)>,
    /// For a story: each effect that was played since it was last told, and how many of them came before the verdict.
    pub told: Vec<PlayedEffect>,
    pub before_the_verdict: usize,
}

/// An effect as it was played in the one trial of a story.
pub(super) struct PlayedEffect {
    /// Its index among the effects of all moments.
    pub place: usize,
    pub subjects: Vec<Seat>,
    pub changes: Vec<FieldChange>,
    pub traces: Vec<Trace>,
}
