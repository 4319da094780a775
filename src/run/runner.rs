//! The threads that play, and whom they tell how it goes.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Problem, Result};
use crate::eval::Engine;

/// As much as a main thread has, so that a deep formula fares the same on any thread.
pub(crate) const STACK: usize = 8 << 20;

/// Hears of progress and of warnings.
pub(crate) trait Observer: Send + Sync {
    /// A stretch of work starts, of `steps` steps; 0 if nobody knows how many.
    fn begin(&self, _what: &str, _steps: u64) {}

    fn advance(&self, _steps: u64) {}

    fn warn(&self, _problem: &Problem) {}

    /// The warnings so far, or else an error if they forbid going on.
    fn warnings(&self) -> Result<Vec<Problem>> {
        Ok(Vec::new())
    }
}

impl Observer for () {}

/// The threads and the engine that play, and whoever watches them.
pub(crate) struct Runner {
    pub(super) pool: ThreadPool,
    pub engine: Engine,
    pub observer: Box<dyn Observer>,
}

impl Runner {
    /// Left unsaid, it takes all cores and the fastest engine.
    pub fn new(threads: Option<usize>, engine: Option<Engine>, observer: Box<dyn Observer>) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK).build();
        let pool = pool.map_err(|error| {
            Problem::new(format!("cannot start the threads: {error}")).help("ask for fewer with `--threads`")
        })?;
        let engine = engine.or_else(|| Engine::available().pop()).unwrap_or(Engine::Scalar);
        Ok(Self { pool, engine, observer })
    }

    pub fn silent() -> Result<Self> {
        Self::new(None, None, Box::new(()))
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub fn both<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        self.pool.join(a, b)
    }

    /// Works on all items side by side, and gives the results in their order.
    pub fn each<I: Send, T: Send>(&self, items: impl IntoIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
        let items: Vec<I> = items.into_iter().collect();
        self.pool.install(|| items.into_par_iter().with_max_len(1).map(&work).collect())
    }

    /// The same, but gives up at a failure. It reports the first in order, whichever thread met one first.
    pub fn all<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let failed = AtomicUsize::new(usize::MAX);
        let done = self.each(items.into_iter().enumerate(), |(index, item)| {
            (index < failed.load(Ordering::Relaxed)).then(|| {
                work(item).inspect_err(|_| {
                    failed.fetch_min(index, Ordering::Relaxed);
                })
            })
        });
        done.into_iter().flatten().collect()
    }
}
