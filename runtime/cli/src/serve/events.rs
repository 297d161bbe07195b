//! A request's list of events. Each is parsed when its turn comes, so that a long history is never
//! in memory as a tree.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use stockade_host::adapter::UnknownShape;
use stockade_host::json::parse_well_formed;
use stockade_host::{Diagnostic, t};

/// No JSON text has this byte.
const END_OF_EVENT: char = '\0';

/// The JSON of each event, followed by [`END_OF_EVENT`]. [`wire::read`](super::wire::read) has
/// already replaced the lone surrogates in it.
pub struct Events(String);

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let events = json.deserialize_seq(Self(String::new()));
        // The message is valid JSON, so it can only be that this is no list.
        events.map_err(|_| Error::custom(t!("serve-bad-events")))
    }
}

impl<'de> Visitor<'de> for Events {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(event) = list.next_element::<&RawValue>()? {
            // At once, or the last byte would double the buffer.
            self.0.reserve(event.get().len() + 1);
            self.0.push_str(event.get());
            self.0.push(END_OF_EVENT);
        }
        Ok(self)
    }
}

impl Events {
    /// Hands `take` what `reader` makes of each event, and returns a warning for each that it
    /// could not read. One bad event must not end the guarding.
    pub fn read<T>(
        self,
        reader: fn(&Value) -> Result<T, UnknownShape>,
        mut take: impl FnMut(T),
    ) -> Vec<Diagnostic> {
        let mut unread = Vec::new();
        for event in self.0.split_terminator(END_OF_EVENT) {
            let event = parse_well_formed(event).map_err(UnknownShape::Neutral);
            match event.and_then(|event| reader(&event)) {
                Ok(read) => take(read),
                Err(cause) => {
                    let warning = Diagnostic::warning(t!("serve-event-passed-over", cause));
                    Diagnostic::add_new(&mut unread, vec![warning]);
                }
            }
        }
        unread
    }
}
