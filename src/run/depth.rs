//! How far a variant is played.

/// How a variant's figures are to be found: by sampling this many trials, or by solving exactly.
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
