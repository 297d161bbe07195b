//! `serve`: JSON-RPC 2.0 on stdio, as docs/protocol.md describes it.
//!
//! This thread reads the lines and polls each request once before it reads on. Most finish there,
//! with no switch of threads; the others have by then taken their place in their session's queue,
//! and go on as tasks.

mod client;
mod in_flight;
mod methods;
mod sessions;
mod wire;

use std::io;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serde_json::{Value, json};
use stockade_host::{Change, Changes};

use crate::invocation::Invocation;
use crate::output::Done;
use in_flight::InFlight;
use methods::Server;
use wire::{Code, Fault, Incoming};

const PROTOCOL: u64 = 1;
/// After stdin closes, the longest wait for the answers still due.
const LAST_CALL: Duration = Duration::from_secs(15);

pub fn run(invocation: &Invocation, tokio: &tokio::runtime::Runtime) -> Done {
    let at_start = invocation.runtime.diagnostics();
    let changes = tokio.block_on(invocation.runtime.watch());
    let _context = tokio.enter();
    let limits = invocation.runtime.limits();
    let (server, in_flight) = (Arc::new(Server::new(invocation)), Arc::new(InFlight::default()));
    let mut handshake = Some((changes, at_start));

    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    while let Some(message) = wire::read(&mut stdin, &mut line, &limits)? {
        match message {
            Incoming::Malformed { id, fault } => wire::respond(&id, Err(fault)),
            Incoming::Response { id, outcome } => server.client.resolve(&id, outcome),
            Incoming::Call { method, params, .. } if method == "$/cancel" => in_flight.cancel(&params["id"]),
            Incoming::Call { id, method, params } if method == "initialize" => {
                let answer = initialize(&params, &server);
                let changes = handshake.take_if(|_| answer.is_ok());
                id.inspect(|id| wire::respond(id, answer));
                changes.map(|(changes, at_start)| tokio::spawn(announce(changes, at_start)));
            }
            Incoming::Call { id, .. } if handshake.is_some() => {
                id.inspect(|id| wire::respond(id, Err(Fault::new(Code::InvalidRequest, "send `initialize` first"))));
            }
            Incoming::Call { id, method, params } => start(&server, &in_flight, id, method, params),
        }
    }
    server.client.hang_up();
    in_flight.wait_until_empty(LAST_CALL);
    Ok(())
}

fn initialize(params: &Value, server: &Server) -> methods::Answer {
    if params["protocol"] != PROTOCOL {
        let message = format!("this server speaks protocol {PROTOCOL}; send {{\"protocol\": {PROTOCOL}}}");
        return Err(Fault { data: Some(json!({ "supported": [PROTOCOL] })), ..Fault::new(Code::Unsupported, message) });
    }
    methods::answer(
        &json!({ "protocol": PROTOCOL, "version": env!("CARGO_PKG_VERSION"), "profile": server.runtime.profile() }),
    )
}

fn start(server: &Arc<Server>, in_flight: &Arc<InFlight>, id: Option<Value>, method: String, params: Value) {
    let respond = |id: Option<&Value>, answer| id.map_or((), |id| wire::respond(id, answer));
    if let Err(fault) = in_flight.admit(id.as_ref(), || server.client.is_awaited()) {
        return respond(id.as_ref(), Err(fault));
    }
    let mut work = Box::pin(server.clone().handle(method, params));
    if let Poll::Ready(answer) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        return respond(id.as_ref(), answer);
    }
    let (ticket, cancelled) = in_flight.enter(id.as_ref());
    tokio::spawn(async move {
        let answer = tokio::select! {
            answer = work => answer,
            () = cancelled.notified() => Err(Fault::new(Code::Cancelled, "the request was cancelled")),
        };
        // Its id is free before the client hears so, and the server stays up until it has.
        ticket.release_id();
        respond(id.as_ref(), answer);
    });
}

async fn announce(mut changes: Changes, at_start: Vec<stockade_host::Diagnostic>) {
    at_start.iter().for_each(|diagnostic| wire::notify("diagnostic", diagnostic));
    while let Some(change) = changes.next().await {
        match change {
            Change::Skills => wire::notify("skills/change", &json!({})),
            Change::Unwatched => wire::notify("skills/unwatched", &json!({})),
            Change::Prompt => wire::notify("prompt/change", &json!({})),
            Change::Settings => wire::notify("settings/change", &json!({})),
            Change::Diagnostic(diagnostic) => wire::notify("diagnostic", &diagnostic),
            _ => {}
        }
    }
}
