//! The guesses under which a plan is lowered.

/// What lowering may take for granted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Assumptions<'a> {
    /// How far from 0 slots, inputs and ticks stay. Whoever plays must watch that they keep to their bounds.
    pub reach: i64,
    /// The value of each input, if that is known.
    pub inputs: Option<&'a [i64]>,
    /// Whether an answer about a roll must name the earlier ones. In columns they agree by rolling the same dice.
    pub links_answers: bool,
}

impl Assumptions<'_> {
    pub fn within(reach: i64) -> Self {
        Self { reach, inputs: None, links_answers: false }
    }
}
