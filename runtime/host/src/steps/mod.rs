//! Hooks on a session: what its events look like to them, and calling them before each step and
//! around the end of each turn.

mod arguments;
mod catch_up;
mod digest;
mod event;
mod feed;
mod history;
mod hooks;
mod pre_step;
mod recollection;
mod report;
mod send_back;
mod shape;
mod states;
mod todos;
mod transcript;
mod turn_end;

pub use event::{
    Action, Decision, Event, Happening, Item, Step, Todo, TodoStatus, ToolCall, Usage, Verdict,
    as_written,
};
pub(crate) use feed::Feed;
pub(crate) use hooks::Hooks;
pub(crate) use recollection::Recollection;
pub use report::{Report, Reported};
pub(crate) use todos::TodoList;
