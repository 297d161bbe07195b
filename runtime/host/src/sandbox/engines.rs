//! Wasmtime's engines, each with the imports linked.
//!
//! Mapping memory is most of what a new instance costs, so one engine recycles a few slots. An
//! instance that finds none free is made by the other, and so no plugin can crowd out another.

use std::sync::{Arc, LazyLock, OnceLock};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use wasmtime::Engine;
use wasmtime::component::{HasSelf, Linker};

use super::bindings;
use super::code::LoadError;
use super::config::{SLOTS, new_engine, recycling_engine};
use super::state::State;

pub struct Engines {
    pub plain: Linking,
    /// Made at its first use, since reserving its slots would hold up the start.
    pub recycling: LazyLock<Option<Linking>>,
    slots: Arc<Semaphore>,
}

/// An engine whose imports are linked at its first use.
pub struct Linking {
    pub engine: Engine,
    linker: OnceLock<wasmtime::Result<Linker<State>>>,
}

/// The right to one instance in the recycling engine.
pub type Slot = OwnedSemaphorePermit;

impl Engines {
    pub fn new() -> wasmtime::Result<Self> {
        Ok(Self {
            plain: Linking::new(new_engine()?),
            recycling: LazyLock::new(|| recycling_engine().map(Linking::new)),
            slots: Arc::new(Semaphore::new(SLOTS as usize)),
        })
    }

    /// Makes the engine that the first call will use, and links its imports.
    pub fn warm_up(&self) {
        self.recycling.as_ref().unwrap_or(&self.plain).linker().ok();
    }

    pub fn free_slot(&self) -> Option<Slot> {
        self.slots.clone().try_acquire_owned().ok()
    }

    pub fn increment_epoch(&self) {
        for linking in self.recycling.iter().chain([&self.plain]) {
            linking.engine.increment_epoch();
        }
    }
}

impl Linking {
    fn new(engine: Engine) -> Self {
        let linker = OnceLock::new();
        Self { engine, linker }
    }

    pub fn linker(&self) -> Result<&Linker<State>, LoadError> {
        let link = || {
            let mut linker = Linker::new(&self.engine);
            // The async WASI, so that a guest's sleep is a future that its deadline can drop.
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
            bindings::JavascriptEngine::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
            Ok(linker)
        };
        let linker = self.linker.get_or_init(link).as_ref();
        linker.map_err(|error| LoadError::Unusable(wasmtime::format_err!("{error:#}")))
    }
}
