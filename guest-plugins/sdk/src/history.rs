//! More about the session's events: token usage, tool kinds, and the pre-step hook's state.

use crate::bindings::stockade::plugin::history as wit;
use crate::state::decode;
use crate::{Event, PreStep, Result};

pub use wit::{CallDetail, Detail, Usage, details, essentials};

/// The state that `P`'s pre-step hook last returned, and the events that it has yet to see. It is
/// for `turn_ending`, `turn_ended` and commands.
pub fn recap<P: PreStep>() -> Result<(P::State, Vec<Event>)> {
    let wit::Recap { state, events } = wit::get_recap();
    Ok((decode(&state)?, events))
}

/// Only those events, for a plugin that has no pre-step hook. Before a turn ends, they hold the
/// model's last reply.
pub fn latest_events() -> Vec<Event> {
    wit::get_recap().events
}
