//! How a kind of scenario is spoken of.

/// The words in which results of one kind of scenario are told, such as `duel` for a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wording {
    /// The title for a scenario that has none of its own.
    pub title: &'static str,
    /// The noun for one trial.
    pub trial: &'static str,
    /// Whether the count of trials is for each pair of fighters, as in a tournament.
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
