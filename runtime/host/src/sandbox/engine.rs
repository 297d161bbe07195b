//! The one engine and linker that every plugin shares.

use std::path::PathBuf;
use std::sync::Arc;

use wasmtime::component::{HasSelf, Linker};
use wasmtime::{Config, Engine};

use super::bindings;
use super::instance::State;
use super::ticker::Ticker;
use crate::home::{CodeCache, Home, Journal, SecretStore};
use crate::net::Transport;
use crate::{Error, Result};

/// A guest that recurses without end traps here, with the rest of its fiber's stack left for the host.
const WASM_STACK: usize = 512 << 10;
const FIBER_STACK: usize = 2 << 20;

pub struct Sandbox {
    pub(super) engine: Engine,
    pub(super) linker: Linker<State>,
    pub(super) ticker: Ticker,
    pub cache: CodeCache,
    /// The `stockade` binary, which compiles strangers' components.
    pub compiler: PathBuf,
    pub(super) secrets: SecretStore,
    pub(super) transport: Arc<dyn Transport>,
    pub journal: Journal,
}

impl Sandbox {
    pub fn new(home: &Home, compiler: PathBuf, transport: Arc<dyn Transport>) -> Result<Self> {
        let (cache, journal, secrets) = (home.code_cache(), home.journal(), home.secrets());
        let start = || -> wasmtime::Result<Self> {
            let engine = new_engine()?;
            let mut linker = Linker::new(&engine);
            // The async WASI, so that a guest's sleep is a future that its deadline can drop.
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
            bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
            Ok(Self {
                ticker: Ticker::start(engine.clone())?,
                engine,
                linker,
                cache,
                compiler,
                secrets,
                transport,
                journal,
            })
        };
        start().map_err(|error| Error::Failed(format!("the sandbox cannot start: {error:#}")))
    }
}

pub(super) fn new_engine() -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(WASM_STACK).async_stack_size(FIBER_STACK);
    // Traps are reported by kind, so the cached code needs no map of addresses.
    config.wasm_backtrace_max_frames(None).generate_address_map(false);
    Engine::new(&config)
}
