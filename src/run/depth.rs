//! How far a variant is played.

/// How far to take a variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Trials(u64),
    Exact,
}

impl Depth {
    /// As `Results` counts them.
    pub fn trials(self) -> u64 {
        match self {
            Self::Trials(trials) => trials,
            Self::Exact => 0,
        }
    }

    /// As an `Observer` counts them.
    pub fn steps(self) -> u64 {
        self.trials().max(1)
    }
}
