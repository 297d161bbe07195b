//! Advances the engines' epoch, which is when a running guest yields and its deadline is checked.
//! The same thread drops idle instances when their time is up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

use super::engines::Engines;
use super::memory::Memory;

/// How long a spinning guest can keep a thread from other work.
const TICK: Duration = Duration::from_millis(2);
/// While calls keep coming, idle instances are looked for after this many ticks.
const TICKS_PER_SWEEP: usize = 512;

pub struct Ticker {
    shared: Arc<Shared>,
    thread: Thread,
}

#[derive(Default)]
struct Shared {
    calls: AtomicUsize,
    /// Whether a call began during this tick. Staying awake for it spares the next call a system
    /// call.
    was_busy: AtomicBool,
    stopped: AtomicBool,
}

/// Keeps the epoch advancing until it is dropped.
pub struct Ticking<'a>(&'a Shared);

impl Ticker {
    pub fn start(engines: Arc<Engines>, memory: Arc<Memory>) -> std::io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let state = shared.clone();
        let run = move || {
            // The profile is read meanwhile.
            engines.warm_up();
            for round in (0..TICKS_PER_SWEEP).cycle() {
                if state.stopped.load(SeqCst) {
                    return;
                }
                if state.was_busy.swap(false, SeqCst) || state.calls.load(SeqCst) > 0 {
                    thread::sleep(TICK);
                    engines.increment_epoch();
                    if round == 0 {
                        memory.expire();
                    }
                } else {
                    memory
                        .expire()
                        .map_or_else(thread::park, thread::park_timeout);
                }
            }
        };
        let handle = thread::Builder::new()
            .name("stockade-ticker".into())
            .spawn(run)?;
        Ok(Self {
            shared,
            thread: handle.thread().clone(),
        })
    }

    pub fn keep_ticking(&self) -> Ticking<'_> {
        self.shared.calls.fetch_add(1, SeqCst);
        if !self.shared.was_busy.swap(true, SeqCst) {
            self.thread.unpark();
        }
        Ticking(&self.shared)
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.calls.fetch_sub(1, SeqCst);
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.shared.stopped.store(true, SeqCst);
        self.thread.unpark();
    }
}
