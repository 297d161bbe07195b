//! One store with one instance of a component in it, and an empty WASI.

use std::sync::Arc;
use std::time::Instant;

use wasmtime::component::ResourceTable;
use wasmtime::{Store, UpdateDeadline};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::bindings::Exports;
use super::limiter::Limiter;
use super::log::LogSink;
use super::program::Code;
use super::{Messages, Sandbox, Spec};
use crate::limits::Limit;
use crate::vfs::Files;

/// Against a guest that opens streams or timers without closing them.
pub(super) const MAX_HANDLES: usize = 1024;
const MAX_RANDOM_BYTES: u64 = 64 << 10;

/// Ends a call, for a reason in the host's own words. Unlike an error in the WIT, the guest cannot handle it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Ends a call that has run out of time.
#[derive(Debug, thiserror::Error)]
#[error("the deadline has passed")]
pub struct Overdue;

/// What the imports work with.
pub struct State {
    wasi: WasiCtx,
    table: ResourceTable,
    limiter: Limiter,
    pub(super) deadline: Instant,
    pub(super) spec: Arc<Spec>,
    pub(super) log: LogSink,
    /// The current call's view of its mounts.
    pub(super) files: Files,
    /// The content behind the current call.
    pub(super) messages: Messages,
    pub(super) sandbox: Arc<Sandbox>,
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

pub struct Instance {
    pub(super) store: Store<State>,
    /// `None` until the component has been instantiated, which runs guest code and so needs a deadline.
    exports: Option<Box<Exports>>,
}

impl Instance {
    pub(super) fn new(sandbox: &Arc<Sandbox>, spec: Arc<Spec>) -> Self {
        let log = LogSink::new(spec.limits.size(Limit::Log));
        // No preopens, variables or arguments. Sockets are shut off by name, whatever the defaults are.
        let wasi = WasiCtx::builder()
            .stdout(log.clone())
            .stderr(log.clone())
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(MAX_RANDOM_BYTES)
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        let (limiter, files) = (Limiter::new(spec.limits.clone()), spec.no_files());

        let mut store = Store::new(
            &sandbox.engine,
            State {
                wasi,
                table,
                limiter,
                deadline: Instant::now(),
                spec,
                log,
                files,
                messages: Messages::None,
                sandbox: sandbox.clone(),
            },
        );
        store.limiter(|state| &mut state.limiter);
        store.set_max_component_handles(MAX_HANDLES);
        store.epoch_deadline_callback(|store| {
            if Instant::now() >= store.data().deadline {
                return Err(Overdue.into());
            }
            // Tokio's own yield, which lets timers and I/O run before the guest does again.
            Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now())))
        });
        Self { store, exports: None }
    }

    pub(super) async fn instantiate(&mut self, code: &Code) -> wasmtime::Result<()> {
        if self.exports.is_none() {
            // Boxed, because the future is large and nearly every call skips it.
            let instance = Box::pin(code.pre.instantiate_async(&mut self.store)).await?;
            self.exports = Some(Box::new(code.indices.load(&mut self.store, &instance)?));
        }
        Ok(())
    }

    /// The export that `pick` chooses, with the store to call it in.
    pub fn export<G>(&mut self, pick: impl FnOnce(&Exports) -> &Option<G>) -> Result<(&G, &mut Store<State>), Refusal> {
        let export = self.exports.as_ref().and_then(|exports| pick(exports).as_ref());
        Ok((
            export.ok_or_else(|| Refusal("it does not export the interface that its permissions are for".into()))?,
            &mut self.store,
        ))
    }
}
