//! Tells the page how the work goes, and keeps its warnings.

use std::sync::{Mutex, PoisonError};

use crate::error::{Problem, Result};
use crate::run::runner::{Observer, Warnings};
use crate::workbench::progress::Progress;

pub(super) struct Watcher {
    progress: Progress,
    stretch: Mutex<Stretch>,
    warnings: Warnings,
}

/// The work under way.
#[derive(Default)]
struct Stretch {
    what: String,
    done: u64,
    steps: u64,
}

impl Watcher {
    pub fn new(progress: Progress) -> Self {
        Self { progress, stretch: Mutex::default(), warnings: Warnings::default() }
    }
}

impl Observer for Watcher {
    fn begin(&self, what: &str, steps: u64) {
        *self.stretch.lock().unwrap_or_else(PoisonError::into_inner) = Stretch { what: what.into(), done: 0, steps };
        (self.progress)(what, 0, steps);
    }

    fn advance(&self, steps: u64) {
        let mut stretch = self.stretch.lock().unwrap_or_else(PoisonError::into_inner);
        stretch.done = stretch.done.saturating_add(steps);
        // A search plays on past the last stretch that it announced, to an end that nobody knows.
        (self.progress)(&stretch.what, stretch.done, if stretch.done > stretch.steps { 0 } else { stretch.steps });
    }

    fn warn(&self, problem: &Problem) {
        self.warnings.warn(problem);
    }

    fn warnings(&self) -> Result<Vec<Problem>> {
        self.warnings.warnings()
    }
}
