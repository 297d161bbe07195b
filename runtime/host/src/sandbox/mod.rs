//! Runs components, within their limits and with only what they were granted.
//!
//! There are three stages. A `Sandbox` links the imports once. A `Plugin` is a `Program` with its
//! settings, mounts and limits. An `Instance` serves one call at a time and is thrown away when one fails.
//! Nothing here knows what a skill or a guard is.

pub(crate) mod bindings;
mod compiler;
mod engine;
mod health;
mod imports;
mod instance;
mod limiter;
mod log;
mod plugin;
mod pool;
mod program;
mod ticker;

pub(crate) use compiler::compile;
pub use compiler::{COMPILER_COMMAND, run_compiler};
pub(crate) use engine::Sandbox;
pub use health::{Health, HealthState};
pub(crate) use imports::Messages;
pub(crate) use instance::{Instance, Refusal};
pub(crate) use plugin::{Job, Outcome, Plugin, Spec};
pub(crate) use program::{Program, Source, Stored};
