//! The threads that play, and whom they tell how it goes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Problem, Result};
use crate::eval::Engine;

/// As much as a main thread has, so that a deep formula fares the same on any thread.
pub(crate) const STACK: usize = 8 << 20;

/// A receiver of a run's progress and warnings, such as the command line's progress bar.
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

/// An `Observer` that collects warnings, without duplicates, and ignores progress.
#[derive(Default)]
pub(crate) struct Warnings(Mutex<Vec<Problem>>);

impl Warnings {
    /// Gives whether it is new.
    pub fn add(&self, problem: &Problem) -> bool {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !all.contains(problem);
        all.extend(is_new.then(|| problem.clone()));
        is_new
    }
}

impl Observer for Warnings {
    fn warn(&self, problem: &Problem) {
        self.add(problem);
    }

    fn warnings(&self) -> Result<Vec<Problem>> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

/// The thread pool and the evaluator that play trials, with the `Observer` that is told of progress.
#[derive(Clone)]
pub(crate) struct Runner {
    /// Without one, the calling thread does all the work.
    pool: Option<Arc<ThreadPool>>,
    pub engine: Engine,
    pub observer: Arc<dyn Observer>,
}

impl Runner {
    /// Left unsaid, it takes all cores and the fastest engine. For one thread, and in WebAssembly, it starts none.
    pub fn new(threads: Option<usize>, engine: Option<Engine>, observer: Arc<dyn Observer>) -> Result<Self> {
        let start = || ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK).build();
        let pool = (threads != Some(1) && !cfg!(target_family = "wasm")).then(start).transpose().map_err(|error| {
            Problem::new(format!("cannot start the threads: {error}")).help("ask for fewer with `--threads`")
        })?;
        let engine = engine.or_else(|| Engine::available().pop()).unwrap_or(Engine::Scalar);
        Ok(Self { pool: pool.map(Arc::new), engine, observer })
    }

    pub fn silent() -> Result<Self> {
        Self::new(None, None, Arc::new(()))
    }

    /// The same threads and engine, with nobody told how it goes.
    pub fn silenced(&self) -> Self {
        Self { observer: Arc::new(()), ..self.clone() }
    }

    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    pub fn both<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        let Some(pool) = &self.pool else { return (a(), b()) };
        pool.join(a, b)
    }

    /// Works on all items side by side, and gives the results in their order.
    pub fn each<I: Send, T: Send>(&self, items: impl IntoIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
        let items: Vec<I> = items.into_iter().collect();
        let Some(pool) = &self.pool else { return items.into_iter().map(work).collect() };
        pool.install(|| items.into_par_iter().with_max_len(1).map(&work).collect())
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

#[test]
fn one_thread_is_the_calling_thread() {
    let (runner, here) = (Runner::new(Some(1), None, Arc::new(())).unwrap(), || std::thread::current().id());
    assert_eq!(runner.each(0..3, |_| here()), [here(); 3]);
    assert_eq!(runner.both(here, here), (here(), here()));
}
