//! Turns dsh's session events into Stockade's. A live session and a replayed log both come through
//! here, which is why the guards say the same about either.

use std::collections::HashSet;

use serde_json::Value;

use super::{Event, Happening, Step, Todo, TodoStatus, ToolCall};

/// What the events so far amount to, in order.
#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    /// Record this.
    Event(Event),
    /// The hooks were due before this step.
    Step(Step),
}

/// The translator of one session.
#[derive(Default)]
pub struct Feed {
    next_seq: u64,
    /// A `step/start` whose messages may still be coming: they are logged after it, but arrive with it.
    starting: Option<Step>,
    /// The step that was last announced live, and the messages that came with it. Both are logged later.
    announced: Option<(u32, u32)>,
    claimed: HashSet<String>,
}

impl Feed {
    /// Takes one line of a session log. Unknown types, and events that were seen before, give nothing.
    pub fn push(&mut self, record: &Value) -> Result<Vec<Item>, String> {
        let kind = record["type"].as_str().ok_or("the event has no `type`")?;
        let (data, time_ms) = (&record["data"], record["time"].as_f64().map(|time| time as u64));
        if let Some(seq) = record["seq"].as_u64() {
            if seq < self.next_seq {
                return Ok(Vec::new());
            }
            self.next_seq = seq.saturating_add(1);
        }
        // Compaction rewrites what the model sees; nothing new has happened.
        if record.get("surfaceOp").is_some_and(|operation| operation != "append") {
            return Ok(Vec::new());
        }
        let time = || time_ms.ok_or_else(|| format!("the `{kind}` event has no `time`"));
        let number = |key: &str| {
            data[key]
                .as_u64()
                .and_then(|number| u32::try_from(number).ok())
                .ok_or_else(|| format!("the `{kind}` event has no `{key}`"))
        };
        // Older logs have a message's fields directly in `data`.
        let message = data.get("message").unwrap_or(data);
        let happenings = match kind {
            "user/message" | "steering/message" => {
                let is_new = !message["id"].as_str().is_some_and(|id| self.claimed.remove(id));
                let event = Event { time_ms: time()?, what: user_message(message) };
                return Ok(is_new.then_some(Item::Event(event)).into_iter().collect());
            }
            "step/start" => {
                let step = Step { turn: number("turn")?, step: number("step")?, time_ms: time()? };
                let was_announced = self.announced.take() == Some((step.turn, step.step));
                return Ok(std::mem::replace(&mut self.starting, (!was_announced).then_some(step))
                    .map(Item::Step)
                    .into_iter()
                    .collect());
            }
            "turn/start" => vec![Happening::TurnStart],
            "assistant/message" => vec![reply(blocks(message, kind)?)],
            "tool/result" if data.get("message").is_none() => vec![tool_result(&data["callId"], data)],
            "tool/result" => {
                blocks(message, kind)?.iter().map(|block| tool_result(&block["toolCallId"], block)).collect()
            }
            "todo/write" => vec![Happening::Todos(
                data["todos"].as_array().ok_or("the `todo/write` event has no `todos`")?.iter().map(todo).collect(),
            )],
            "step/end" | "turn/end" => Vec::new(),
            _ => return Ok(Vec::new()),
        };
        let time_ms = time()?;
        Ok(self
            .finish()
            .into_iter()
            .chain(happenings.into_iter().map(|what| Item::Event(Event { time_ms, what })))
            .collect())
    }

    /// The step whose start was the last thing logged, if there is one.
    pub fn finish(&mut self) -> Option<Item> {
        self.starting.take().map(Item::Step)
    }

    /// Notes that the hooks are about to be asked live about `step`, and returns what comes before
    /// that. `claimed` holds the messages that arrive with the step and are not logged yet.
    pub fn announce(&mut self, step: Step, claimed: &[Value]) -> Vec<Item> {
        let earlier = self.starting.take().filter(|logged| (logged.turn, logged.step) != (step.turn, step.step));
        self.announced = Some((step.turn, step.step));
        self.claimed = claimed.iter().filter_map(|message| message["id"].as_str()).map(str::to_owned).collect();
        let messages =
            claimed.iter().map(|message| Item::Event(Event { time_ms: step.time_ms, what: user_message(message) }));
        earlier.map(Item::Step).into_iter().chain(messages).collect()
    }
}

fn blocks<'a>(message: &'a Value, kind: &str) -> Result<&'a [Value], String> {
    message["content"].as_array().map(Vec::as_slice).ok_or_else(|| format!("the `{kind}` event has no `content`"))
}

fn user_message(message: &Value) -> Happening {
    let text = content(&message["content"]);
    if message["source"]["kind"] == "user" { Happening::HumanMessage(text) } else { Happening::Notice(text) }
}

fn reply(blocks: &[Value]) -> Happening {
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
    let call = |block: &Value| ToolCall {
        id: string(&block["id"]),
        name: string(&block["name"]),
        arguments: string(&block["arguments"]),
    };
    Happening::Reply {
        text: of_type("text").map(|block| string(&block["text"])).collect::<Vec<_>>().join("\n"),
        calls: of_type("tool-call").map(call).collect(),
    }
}

fn tool_result(call_id: &Value, result: &Value) -> Happening {
    Happening::ToolResult {
        call_id: string(call_id),
        content: content(&result["content"]),
        failed: result["isError"] == true,
    }
}

fn todo(item: &Value) -> Todo {
    Todo { content: string(&item["content"]), status: TodoStatus::named(item["status"].as_str().unwrap_or_default()) }
}

/// Content blocks as text. Other blocks, such as images, stay JSON, so that different ones differ.
fn content(blocks: &Value) -> String {
    let text = |block: &Value| string(if block["type"] == "text" { &block["text"] } else { block });
    blocks.as_array().map_or_else(|| string(blocks), |blocks| blocks.iter().map(text).collect::<Vec<_>>().join("\n"))
}

fn string(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
