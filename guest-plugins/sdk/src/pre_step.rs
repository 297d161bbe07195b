//! The `pre-step` interface.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::PreStep::exports::stockade::plugin::pre_step as wit;
use crate::instance::{Exported, plugin};
use crate::state::{decode, encode};
use crate::{Event, Result, Step};

pub use wit::{Action, Verdict};

/// Runs before each step of the model. It needs the `remind` permission, `stop`, or both.
pub trait PreStep: DeserializeOwned + 'static {
    /// What the hook remembers of one session. The host keeps it between calls, and resets it to
    /// the default after a failure or an update.
    ///
    /// It is stored with postcard, which cannot read back what needs a self-describing format:
    /// `serde_json::Value`, untagged enums, or flattened and conditionally skipped fields.
    type State: Default + Serialize + DeserializeOwned;

    /// Is given what happened since the last call. With no verdicts, the step proceeds.
    fn before_step(
        &self,
        state: &mut Self::State,
        events: &[Event],
        next: &Step,
    ) -> Result<Vec<Verdict>>;
}

impl Verdict {
    /// Puts `text` before the model.
    pub fn remind(rule: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            action: Action::Remind,
            text: text.into(),
        }
    }

    /// Ends the turn and shows `text` to the user.
    pub fn stop(rule: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            action: Action::Stop,
            ..Self::remind(rule, text)
        }
    }
}

impl<P: PreStep> wit::Guest for Exported<P> {
    fn before_step(
        next: Step,
        events: Vec<Event>,
        stored: Vec<u8>,
    ) -> Result<wit::Outcome, wit::Problem> {
        let mut state = decode(&stored)?;
        let verdicts = plugin::<P>()?.before_step(&mut state, &events, &next)?;
        Ok(wit::Outcome {
            verdicts,
            state: encode(&state, stored)?,
        })
    }
}
