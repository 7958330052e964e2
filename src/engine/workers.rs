//! An engine's threads, started when they are first worth having.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone)]
pub(super) struct Workers {
    threads: usize,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Workers {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, pool: Arc::default() }
    }

    pub(super) fn count(&self) -> usize {
        self.threads
    }

    /// Runs `work` on one of the threads, where rayon's iterators reach the others. Staying there
    /// for many passes keeps them awake in between. `work` is told `false`, and must work alone, if
    /// the system would not start them.
    pub(super) fn enter<T: Send>(&self, work: impl FnOnce(bool) -> T + Send) -> T {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match self.pool.get_or_init(start) {
            Some(pool) => pool.install(|| work(true)),
            None => work(false),
        }
    }
}
