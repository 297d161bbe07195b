//! Lines in and out. Writes block while the client does not read, which is what bounds the output.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use stockade_host::json::{MAX_DEPTH, MAX_VALUES, is_plainly_small, measure, well_formed};
use stockade_host::limits::{Limit, Limits};
use stockade_host::t;

use super::fault::{Code, Fault};
use super::results::Notification;

pub const PROTOCOL: u64 = 1;
pub const CANCEL: &str = "$/cancel";

/// A line buffer that grew past this is given back afterwards.
const KEPT_BUFFER: usize = 1 << 20;

pub type Answer = Result<Box<RawValue>, Fault>;

pub enum Incoming<'a> {
    /// A request, or without an id a notification. Its parameters are still JSON.
    Call {
        id: Option<Value>,
        method: String,
        params: &'a str,
    },
    /// The client's answer to a request of ours.
    Response {
        id: Value,
        outcome: Result<Box<RawValue>, String>,
    },
    Malformed {
        id: Value,
        fault: Fault,
    },
}

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(default)]
    jsonrpc: Value,
    #[serde(default, deserialize_with = "even_if_null")]
    id: Option<Value>,
    method: Option<Value>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "even_if_null")]
    result: Option<Box<RawValue>>,
    error: Option<Value>,
}

fn even_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(json).map(Some)
}

/// The next message, or `None` once the input is closed.
pub fn read<'a>(
    input: &mut impl BufRead,
    line: &'a mut Vec<u8>,
    limits: &Limits,
) -> io::Result<Option<Incoming<'a>>> {
    let max_bytes = limits.size(Limit::Message);
    loop {
        line.clear();
        line.shrink_to(KEPT_BUFFER);
        let length = input
            .by_ref()
            .take(max_bytes as u64 + 1)
            .read_until(b'\n', line)?;
        if length == 0 {
            return Ok(None);
        }
        if length > max_bytes && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(unparsed(t!(
                "serve-message-too-large",
                limit = limits.name(Limit::Message)
            ))));
        }
        if let Cow::Owned(mended) = well_formed(line) {
            *line = mended;
        }
        if !content(line).is_empty() {
            return Ok(Some(classify(content(line))));
        }
    }
}

/// PowerShell puts a byte-order mark before what it pipes.
pub fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .trim_ascii()
}

fn classify(json: &[u8]) -> Incoming<'_> {
    let invalid = |id: Option<Value>, cause: String| Incoming::Malformed {
        id: id.unwrap_or_default(),
        fault: Fault::new(Code::InvalidRequest, cause),
    };
    if let Some(refusal) = past_a_limit(json) {
        return refusal;
    }
    let Some(Envelope {
        jsonrpc,
        id,
        method,
        params,
        result,
        error,
    }) = serde_json::from_slice(json)
        .ok()
        .filter(|_| json.starts_with(b"{"))
    else {
        return match serde_json::from_slice::<&RawValue>(json) {
            Ok(_) => invalid(None, t!("serve-not-one-object")),
            Err(error) => unparsed(t!("serve-not-json", error)),
        };
    };
    if id
        .as_ref()
        .is_some_and(|id| !(id.is_string() || id.is_number() || id.is_null()))
    {
        return invalid(None, t!("serve-bad-id"));
    }
    if jsonrpc != "2.0" {
        return invalid(id, t!("serve-bad-jsonrpc"));
    }
    match (method, result, error, id) {
        (Some(Value::String(method)), _, _, id) => Incoming::Call {
            id,
            method,
            params: params.map_or("{}", RawValue::get),
        },
        (None, Some(result), _, Some(id)) => Incoming::Response {
            id,
            outcome: Ok(result),
        },
        (None, _, Some(error), Some(id)) => Incoming::Response {
            id,
            outcome: Err(error["message"]
                .as_str()
                .map_or_else(|| t!("serve-unexplained-error"), str::to_owned)),
        },
        (.., id) => invalid(id, t!("serve-bad-method")),
    }
}

fn unparsed(cause: String) -> Incoming<'static> {
    Incoming::Malformed {
        id: Value::Null,
        fault: Fault::new(Code::ParseError, cause),
    }
}

/// The parts of a message that are read a piece at a time, and so may have any number of values.
#[derive(Default, Deserialize)]
struct Bulk<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<&'a str>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow, default)]
    params: BulkParams<'a>,
}

#[derive(Default, Deserialize)]
struct BulkParams<'a> {
    #[serde(borrow)]
    events: Option<&'a RawValue>,
    #[serde(borrow)]
    claimed: Option<&'a RawValue>,
}

/// Refuses a message that would cost too much to parse. serde_json counts no levels in what it keeps
/// raw, and no values at all.
fn past_a_limit(json: &[u8]) -> Option<Incoming<'static>> {
    if is_plainly_small(json) {
        return None;
    }
    let extent = measure(json);
    if extent.depth > MAX_DEPTH {
        return Some(unparsed(t!("serve-message-too-deep", most = MAX_DEPTH)));
    }
    if extent.values <= MAX_VALUES {
        return None;
    }
    let Bulk {
        id,
        method,
        result,
        params,
    } = serde_json::from_slice(json).unwrap_or_default();
    // Any other method would take them apart, if only to pass them over.
    let bulk = match method {
        None => [result, None],
        Some("session/preStep") => [params.events, params.claimed],
        Some("session/events" | "session/beforeTurnEnd" | "session/turnEnd" | "commands/run") => {
            [params.events, None]
        }
        Some(_) => [None, None],
    };
    let bulk = bulk.into_iter().flatten();
    let in_bulk: usize = bulk.map(|raw| measure(raw.get().as_bytes()).values).sum();
    (extent.values.saturating_sub(in_bulk) > MAX_VALUES).then(|| Incoming::Malformed {
        id: id
            .filter(|id| !id.get().starts_with(['[', '{']))
            .and_then(|id| serde_json::from_str(id.get()).ok())
            .unwrap_or_default(),
        fault: Fault::new(
            Code::ParseError,
            t!("serve-too-many-values", most = MAX_VALUES),
        ),
    })
}

/// Reads a request's parameters. An error names the one at fault.
pub fn params<P: DeserializeOwned>(json: &str) -> Result<P, Fault> {
    if !json.starts_with('{') {
        return Err(Fault::new(Code::InvalidParams, t!("serve-bad-params")));
    }
    // Keeping track of the path is slow, so that is done only for an error.
    serde_json::from_str(json).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(
            |error| {
                let at = error
                    .path()
                    .iter()
                    .next()
                    .map(|_| format!("`{}`: ", error.path()))
                    .unwrap_or_default();
                Fault::new(
                    Code::InvalidParams,
                    format!("{:.300}", at + &error.into_inner().to_string()),
                )
            },
        )
    })
}

pub fn encode(result: &impl Serialize) -> Answer {
    to_raw_value(result).map_err(|error| Fault::new(Code::Failed, error))
}

#[derive(Serialize)]
struct Outgoing<'a> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a Value>,
    #[serde(flatten)]
    body: Body<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Result { result: &'a RawValue },
    Error { error: &'a Fault },
    Request { method: &'a str, params: &'a Value },
    Notification(&'a Notification),
}

/// A notification has no `id`, and gets no answer.
pub fn respond(id: Option<&Value>, answer: Answer) {
    if let Err(fault) = &answer {
        tracing::debug!(?id, fault.code, fault.message, "refused");
    }
    if id.is_some() {
        send(
            id,
            answer.as_ref().map_or_else(
                |error| Body::Error { error },
                |result| Body::Result { result },
            ),
        );
    }
}

pub fn notify(notification: &Notification) {
    send(None, Body::Notification(notification));
}

pub fn request(id: &Value, method: &str, params: &Value) {
    send(Some(id), Body::Request { method, params });
}

/// A client that has closed our stdout is gone, and its closing of stdin ends the server.
fn send(id: Option<&Value>, body: Body<'_>) {
    if let Ok(mut line) = serde_json::to_vec(&Outgoing {
        jsonrpc: "2.0",
        id,
        body,
    }) {
        line.push(b'\n');
        io::stdout().lock().write_all(&line).ok();
    }
}
