//! How a scenario is to be played.

/// The seed, the effort and the metrics of one run.
#[derive(Debug, Clone)]
pub(crate) struct RunOptions {
    pub seed: u64,
    pub effort: Effort,
    /// Whether the file or a flag gives the number of trials.
    pub names_trials: bool,
    /// The metrics that were asked for, as patterns.
    pub metrics: Vec<String>,
}

/// When a run stops: after a number of trials, at a precision, or once it is solved exactly.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    Trials(u64),
    /// Sample until the intervals' half-widths are no more than this.
    Precision(f64),
    Exact,
}
