//! How a kind of scenario is spoken of.

/// The words that every command uses for one kind's results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wording {
    /// For a scenario that has no title of its own.
    pub title: &'static str,
    /// What one trial is.
    pub trial: &'static str,
    /// Whether each pairing plays all the trials.
    pub is_by_pairing: bool,
    /// What every reader of its results must know.
    pub note: Option<&'static str>,
}

impl Wording {
    /// For results that are of no one kind.
    pub const PLAIN: Self = Self::new("Results", "trial");

    pub const fn new(title: &'static str, trial: &'static str) -> Self {
        Self { title, trial, is_by_pairing: false, note: None }
    }

    pub fn trials(&self) -> String {
        crate::words::plural(self.trial)
    }

    /// What a table plays that counts as trials: `duels of each pairing`.
    pub fn plays(&self) -> String {
        self.trials() + if self.is_by_pairing { " of each pairing" } else { "" }
    }
}
