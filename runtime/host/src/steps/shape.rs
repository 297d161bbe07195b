//! Turns an event into what every hook may see of it: names, kinds, counts and digests.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::arguments::Arguments;
use super::digest::Digester;
use super::event::{Happening, Step, TodoStatus, Usage};
use crate::Result;
use crate::harness::tools::Namesakes;
use crate::json::fit_to_parse;
use crate::sandbox::bindings::events as wit;
use crate::sandbox::bindings::history::{self, CallDetail, Detail};

#[derive(Clone, Serialize, Deserialize)]
pub struct Shaper {
    digester: Digester,
    /// The position of each call in the latest reply, by its id.
    latest_calls: HashMap<String, u32>,
}

impl Shaper {
    pub fn new() -> Result<Self> {
        Ok(Self {
            digester: Digester::random()?,
            latest_calls: HashMap::default(),
        })
    }

    pub fn forget_calls(&mut self) {
        self.latest_calls = HashMap::default();
    }

    /// `None` for what is only a detail of an earlier event.
    pub fn shape(&mut self, what: Happening) -> Option<(wit::Happening, Detail)> {
        let mut detail = Detail {
            usage: None,
            calls: Vec::new(),
        };
        let shape = match what {
            Happening::Usage(_) => return None,
            Happening::TurnStart => wit::Happening::TurnStart,
            Happening::HumanMessage(_) => wit::Happening::HumanMessage,
            Happening::Notice(_) => wit::Happening::Notice,
            Happening::Reply { text, calls } => {
                self.latest_calls.clear();
                let (calls, details) = (calls.into_iter().zip(0..))
                    .map(|(call, position)| {
                        self.latest_calls.insert(call.id, position);
                        self.call(call.name, &call.arguments)
                    })
                    .unzip();
                detail.calls = details;
                let has_text = !text.trim().is_empty();
                wit::Happening::Reply(wit::Reply { has_text, calls })
            }
            Happening::ToolResult {
                call_id,
                content,
                failed,
            } => wit::Happening::ToolResult(wit::ToolResult {
                call: self.latest_calls.get(&call_id).copied(),
                failed,
                content: self.digester.text(&content),
            }),
            Happening::Todos(todos) => {
                wit::Happening::Todos(todos.iter().map(|todo| todo.status.into()).collect())
            }
        };
        Some((shape, detail))
    }

    fn call(&self, name: String, arguments: &str) -> (wit::Call, CallDetail) {
        let (namesakes, json) = (Namesakes::of(&name), fit_to_parse(arguments.as_bytes()));
        let read = |json| Arguments::read(json, &self.digester).ok();
        let (kind, arguments, essentials) = match json.as_deref().ok().and_then(read) {
            Some(read) => (
                namesakes.kind(|key, text| read.has(key, text)),
                read.digest,
                read.digest_without(|key| namesakes.is_label(key)),
            ),
            None => {
                let digest = self.digester.text(arguments.trim());
                (namesakes.kind(|_, _| false), digest, digest)
            }
        };
        let kind = kind.into();
        (
            wit::Call { name, arguments },
            CallDetail { kind, essentials },
        )
    }
}

/// The memory that an event and its detail take.
pub fn size(event: &wit::Event) -> usize {
    let of_call = |call: &wit::Call| size_of::<(wit::Call, CallDetail)>() + call.name.len();
    size_of::<(wit::Event, Detail)>()
        + match &event.what {
            wit::Happening::Reply(reply) => reply.calls.iter().map(of_call).sum(),
            wit::Happening::Todos(todos) => todos.len(),
            _ => 0,
        }
}

impl From<Step> for wit::Step {
    fn from(
        Step {
            turn,
            step,
            time_ms,
        }: Step,
    ) -> Self {
        Self {
            turn,
            step,
            time_ms,
        }
    }
}

impl From<Usage> for history::Usage {
    fn from(usage: Usage) -> Self {
        Self {
            input: usage.input,
            cache_read: usage.cache_read,
            cache_write: usage.cache_write,
            output: usage.output,
        }
    }
}

impl From<TodoStatus> for wit::TodoStatus {
    fn from(status: TodoStatus) -> Self {
        match status {
            TodoStatus::Pending => Self::Pending,
            TodoStatus::InProgress => Self::InProgress,
            TodoStatus::Completed => Self::Completed,
            TodoStatus::Other => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::bindings::tool_use::ToolKind;

    #[test]
    fn an_argument_can_decide_the_kind() {
        let shaper = Shaper::new().unwrap();
        let kind = |arguments| shaper.call("str_replace_editor".into(), arguments).1.kind;
        assert_eq!(kind(r#"{"command": "view"}"#), ToolKind::Read);
        assert_eq!(
            kind(r#"{"command": "insert", "path": "view"}"#),
            ToolKind::Edit
        );
    }

    #[test]
    fn arguments_that_are_not_json_are_compared_as_trimmed_text() {
        let shaper = Shaper::new().unwrap();
        let digest = |arguments: &str| shaper.call("read".into(), arguments).0.arguments;
        assert_eq!(digest(" {broken\n"), digest("{broken"));
        assert_ne!(digest("x"), digest("\"x\""));
    }
}
