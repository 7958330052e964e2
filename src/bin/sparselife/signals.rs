//! SIGINT and SIGTERM ask the work to stop, so that it can be saved. A second SIGINT quits at once.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// `timeout` and other wrappers pass one signal on twice, and that must not cost the save.
const ECHO_MILLISECONDS: u64 = 100;

static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag that either signal sets. Until the first call they end the program, as is usual.
pub fn stop_flag() -> Arc<AtomicBool> {
    static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let stop = Arc::default();
        // Registering fails only for signals that cannot be caught, and these can.
        let _ = flag::register(SIGTERM, Arc::clone(&TERMINATED));
        let _ = flag::register(SIGTERM, Arc::clone(&stop));
        let _ = flag::register(SIGINT, Arc::clone(&stop));
        quit_on_second_interrupt();
        stop
    });
    Arc::clone(&STOP)
}

/// Whether SIGTERM has come.
pub fn was_terminated() -> bool {
    TERMINATED.load(Ordering::Relaxed)
}

/// The safe handlers cannot tell the time, and a thread to do so would slow every start.
#[allow(unsafe_code)]
fn quit_on_second_interrupt() {
    let (start, first) = (Instant::now(), AtomicU64::new(u64::MAX));
    let handler = move || {
        let now = start.elapsed().as_millis() as u64;
        if now.saturating_sub(first.fetch_min(now, Ordering::Relaxed)) > ECHO_MILLISECONDS {
            low_level::exit(128 + SIGINT);
        }
    };
    // SAFETY: the handler reads the clock, updates an atomic and calls `_exit`, all of which are
    // async-signal-safe. It neither allocates nor locks.
    let _ = unsafe { low_level::register(SIGINT, handler) };
}
