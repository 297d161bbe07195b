//! The `turn-end` interface.

use serde::de::DeserializeOwned;

use crate::Result;
use crate::bindings::TurnEnd::exports::stockade::plugin::turn_end as wit;
use crate::instance::{Exported, plugin};

pub use wit::Turn;

/// Is told when a turn has ended. With the `conversation` permission,
/// [`conversation::messages`](crate::conversation::messages) gives its transcript.
pub trait TurnEnd: DeserializeOwned + 'static {
    /// Runs beside the next turn.
    fn turn_ended(&self, turn: &Turn) -> Result<()>;
}

impl<P: TurnEnd> wit::Guest for Exported<P> {
    fn turn_ended(turn: Turn) -> Result<(), wit::Problem> {
        Ok(plugin::<P>()?.turn_ended(&turn)?)
    }
}
