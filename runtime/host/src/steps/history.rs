//! What has happened since the hooks were last called: its shape for all of them, and its content
//! only while some plugin may read that.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::event::{Event, Happening, Step};
use super::shape::{self, Shaper};
use super::transcript::{self, Transcript};
use crate::Result;
use crate::manifest::{Hook, Permission};
use crate::sandbox::bindings::events as wit;
use crate::sandbox::{Messages, Plugin, Recent};

/// Against a client that sends events and never asks about a step. It is tens of thousands of them.
const MAX_UNSEEN_BYTES: usize = 8 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct History {
    shaper: Shaper,
    unseen: Recent,
    /// The content of the unseen events, as far as the last one that was kept.
    unseen_content: Transcript,
    unseen_bytes: usize,
    /// Whether unseen events were dropped, because no step came for them.
    has_gap: bool,
    transcript: Transcript,
    steps_this_turn: u32,
}

/// What a hook is given before one step.
#[derive(Clone)]
pub struct Moment {
    pub next: wit::Step,
    pub recent: Arc<Recent>,
    pub content: Messages,
    /// Events before these are missing, so any count that a hook keeps would be wrong.
    pub follows_a_gap: bool,
}

/// Whether any plugin may read the conversation before a step, and whether any may read whole turns.
#[derive(Clone, Copy, Default)]
pub struct Readers {
    before_steps: bool,
    whole_turns: bool,
}

impl Readers {
    pub fn among(plugins: &[Arc<Plugin>]) -> Self {
        const OF_WHOLE_TURNS: [Hook; 3] = [Hook::TurnEnd, Hook::BeforeTurnEnd, Hook::Command];
        let mut readers = Self::default();
        for plugin in plugins
            .iter()
            .filter(|plugin| plugin.may(&Permission::Conversation))
        {
            readers.before_steps |= plugin.serves(Hook::PreStep);
            readers.whole_turns |= OF_WHOLE_TURNS.into_iter().any(|hook| plugin.serves(hook));
        }
        readers
    }
}

impl History {
    pub fn new() -> Result<Self> {
        Ok(Self {
            shaper: Shaper::new()?,
            unseen: Recent::default(),
            unseen_content: Transcript::default(),
            unseen_bytes: 0,
            has_gap: false,
            transcript: Transcript::default(),
            steps_this_turn: 0,
        })
    }

    pub fn record(&mut self, Event { time_ms, what }: Event, readers: Readers) {
        let starts_turn = what == Happening::TurnStart;
        match what {
            Happening::TurnStart => {
                (self.transcript, self.steps_this_turn) = (Transcript::default(), 0)
            }
            Happening::Reply { .. } => {
                self.steps_this_turn = self.steps_this_turn.saturating_add(1)
            }
            Happening::Usage(usage) => {
                if let Some(reply) = self.unseen.details.last_mut() {
                    reply.usage = Some(usage.into());
                }
            }
            _ => {}
        }
        let is_read = readers.before_steps || readers.whole_turns;
        let message = is_read.then(|| transcript::message(what.clone()));
        let Some((shape, detail)) = self.shaper.shape(what) else {
            return;
        };
        let event = wit::Event {
            time_ms,
            what: shape,
        };
        if let Some(message) = message {
            if readers.whole_turns && !starts_turn {
                self.transcript.push(message.clone());
            }
            if readers.before_steps {
                self.unseen_content.pad_to(self.unseen.events.len());
                self.unseen_content.push(message);
            }
        }
        self.unseen_bytes += shape::size(&event);
        self.unseen.events.push(event);
        self.unseen.details.push(detail);
        if self.unseen_bytes > MAX_UNSEEN_BYTES {
            self.drop_unseen();
            self.has_gap = true;
        }
    }

    /// Forgets every event, and all text.
    pub fn rest(&mut self) {
        self.drop_unseen();
        self.transcript.give_up();
        self.shaper.forget_calls();
    }

    fn drop_unseen(&mut self) {
        (self.unseen, self.unseen_content, self.unseen_bytes) = Default::default();
    }

    /// Hands over the unseen events.
    pub fn take(&mut self, next: Step, readers: Readers) -> Moment {
        let (recent, mut content) = (
            std::mem::take(&mut self.unseen),
            std::mem::take(&mut self.unseen_content),
        );
        self.unseen_bytes = 0;
        let content = if readers.before_steps {
            content.pad_to(recent.events.len());
            content.finish()
        } else {
            Messages::None
        };
        Moment {
            next: next.into(),
            recent: Arc::new(recent),
            content,
            follows_a_gap: std::mem::take(&mut self.has_gap),
        }
    }

    /// The turn's number of steps, and its transcript. Its last events stay unseen until the next
    /// step, but without their text: that step may never come.
    pub fn end_turn(&mut self) -> (u32, Messages) {
        self.unseen_content = Transcript::default();
        (
            self.steps_this_turn,
            std::mem::take(&mut self.transcript).finish(),
        )
    }

    /// The turn so far. Nothing is taken from the history.
    pub fn transcript(&self) -> Messages {
        self.transcript.clone().finish()
    }

    /// The unseen events, and whether earlier ones are missing. They stay unseen.
    pub fn peek(&self) -> (Arc<Recent>, bool) {
        (Arc::new(self.unseen.clone()), self.has_gap)
    }
}
