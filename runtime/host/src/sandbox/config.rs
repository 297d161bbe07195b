//! How Wasmtime is set up. The compiler's process and the host must agree on all of this.

use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig, WasmFeatures};

use crate::platform;

/// A guest that recurses without end traps here, with the rest of its fiber's stack left for the
/// host. It is enough for about 1,500 calls of JavaScript.
const WASM_STACK: usize = 2 << 20;
const FIBER_STACK: usize = WASM_STACK + (3 << 19);

/// What the toolchains for `wasm32-wasip2` emit, and what composing their components needs. Every
/// other feature is off, also one that a later Wasmtime switches on by default.
const FEATURES: WasmFeatures = WasmFeatures::COMPONENT_MODEL
    .union(WasmFeatures::FLOATS)
    .union(WasmFeatures::MUTABLE_GLOBAL)
    .union(WasmFeatures::SIGN_EXTENSION)
    .union(WasmFeatures::SATURATING_FLOAT_TO_INT)
    .union(WasmFeatures::MULTI_VALUE)
    .union(WasmFeatures::BULK_MEMORY)
    .union(WasmFeatures::REFERENCE_TYPES)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::SIMD)
    .union(WasmFeatures::MULTI_MEMORY);

/// Wasmtime reserves over 4 GiB of addresses for each memory, which saves it a check at each
/// access. With fewer addresses than this, the process could run out.
const AMPLE_ADDRESSES: u64 = 8 << 40;

/// The instances that can live in recycled memory at one time. Each slot takes 3 µs to reserve,
/// which the first call waits for.
pub const SLOTS: u32 = 32;

pub fn new_engine() -> wasmtime::Result<Engine> {
    Engine::new(&config())
}

/// Runs the same code in [`SLOTS`] slots, which Wasmtime wipes between two instances. It loads only
/// a component that fits one slot, so that many instances of any kind always have room.
pub fn recycling_engine() -> Option<Engine> {
    const TABLES: u32 = 4;
    const CORE_INSTANCES: u32 = 8;
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(SLOTS)
        .total_stacks(SLOTS)
        .total_memories(SLOTS)
        .max_memories_per_component(1)
        .total_tables(SLOTS * TABLES)
        .max_tables_per_component(TABLES)
        .total_core_instances(SLOTS * CORE_INSTANCES)
        .max_core_instances_per_component(CORE_INSTANCES)
        // Only addresses. A plugin's own limit on memory stops a table first.
        .table_elements(1 << 27)
        // Wiping so little is quicker than having the kernel map it again.
        .linear_memory_keep_resident(256 << 10)
        .table_keep_resident(16 << 10)
        .pagemap_scan(Enabled::Auto);
    let is_of_use = cfg!(target_os = "linux") && has_ample_addresses();
    is_of_use.then(|| Engine::new(config().allocation_strategy(pool)).ok())?
}

fn has_ample_addresses() -> bool {
    platform::address_limit().is_none_or(|bytes| bytes >= AMPLE_ADDRESSES)
}

/// Compiles for nearly every machine of a Rust `target`. The others compile for themselves.
pub fn engine_for(target: &str) -> wasmtime::Result<Engine> {
    let mut config = config();
    config.target(target)?;
    if target.starts_with("x86_64") {
        #[allow(unsafe_code)]
        // SAFETY: Wasmtime refuses to load code that needs more than the processor has.
        unsafe {
            config.cranelift_flag_enable("x86-64-v3")
        };
    }
    Engine::new(&config)
}

fn config() -> Config {
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(FEATURES, true)
        .epoch_interruption(true)
        .max_wasm_stack(WASM_STACK)
        .async_stack_size(FIBER_STACK);
    // Traps are reported by kind, so the cached code needs no map of addresses.
    config
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    if !has_ample_addresses() {
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(16 << 20)
            .memory_guard_size(64 << 10);
    }
    config
}
