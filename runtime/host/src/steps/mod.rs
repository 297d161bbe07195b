//! Pre-step hooks: what a session's events look like to them, and calling them before each step.

mod digest;
pub mod dsh;
mod event;
mod hooks;
pub mod log;

pub use event::{Action, Decision, Event, Happening, Step, Todo, TodoStatus, ToolCall, Verdict};
pub(crate) use hooks::Hooks;
