//! Sessions.

use std::pin::pin;
use std::time::{SystemTime, UNIX_EPOCH};

use stockade_host::adapter::{read_event, read_message};
use stockade_host::steps::{Decision, Step};
use stockade_host::{Diagnostic, Place, Session, t};
use tokio::sync::OwnedMutexGuard;

use super::Handled;
use crate::serve::events::Events;
use crate::serve::fault::{Code, Fault};
use crate::serve::params::{
    self, BeforeTurnEnd, NamedSession, PreStep, RestoreSession, SessionEvents, TurnEnd,
};
use crate::serve::results::{Diagnosed, Nothing, Saved};
use crate::serve::server::Server;

pub async fn pre_step(server: &Server, params: PreStep) -> Handled<Decision> {
    let PreStep {
        place,
        agent,
        session,
        turn,
        step,
        time,
        events,
        claimed,
    } = params;
    let next = Step {
        turn,
        step,
        time_ms: time_ms(time),
    };
    let mut open = turn_of(server, &session, &place).await?;
    let mut unread = report(&mut open, events, next.time_ms);
    let mut messages = Vec::new();
    if let Some(claimed) = claimed {
        unread.extend(claimed.read(read_message, |message| messages.push(message)));
    }
    if let Some(harness) = server.harness() {
        open.enforced_by(harness);
    }
    open.claim(next, messages);
    let context = server.context(Some(session), agent);
    // Pinned, so that the large future is not copied.
    let mut decision = context.scope(pin!(open.before_step(next))).await;
    Diagnostic::add_new(&mut decision.diagnostics, unread);
    Ok(decision)
}

pub async fn events(server: &Server, params: SessionEvents) -> Handled<Diagnosed> {
    let mut open = turn_of(server, &params.session, &params.place).await?;
    let unread = report(&mut open, Some(params.events), time_ms(None));
    let context = server.context(Some(params.session), params.agent);
    Ok(Diagnosed {
        diagnostics: [unread, context.scope(open.catch_up()).await].concat(),
    })
}

pub async fn before_turn_end(server: &Server, params: BeforeTurnEnd) -> Handled<Decision> {
    let next = Step {
        turn: params.turn,
        step: params.step,
        time_ms: time_ms(params.time),
    };
    let mut open = turn_of(server, &params.session, &params.place).await?;
    let unread = report(&mut open, params.events, next.time_ms);
    let context = server.context(Some(params.session), params.agent);
    let mut decision = context.scope(open.before_turn_end(next)).await;
    Diagnostic::add_new(&mut decision.diagnostics, unread);
    Ok(decision)
}

pub async fn turn_end(server: &Server, params: TurnEnd) -> Handled<Diagnosed> {
    let time_ms = time_ms(params.time);
    let mut open = turn_of(server, &params.session, &params.place).await?;
    let unread = report(&mut open, params.events, time_ms);
    let work = async {
        let caught_up = open.catch_up().await;
        let hooks = open.end_turn(params.turn, &params.reason, time_ms);
        // The next turn does not wait for them.
        drop(open);
        [unread, caught_up, hooks.await].concat()
    };
    let context = server.context(Some(params.session), params.agent);
    Ok(Diagnosed {
        diagnostics: context.scope(work).await,
    })
}

pub async fn save(server: &Server, NamedSession { session }: NamedSession) -> Handled<Saved> {
    let queue = server.sessions.get(&session).ok_or_else(|| {
        Fault::new(
            Code::NotFound,
            t!(
                "serve-session-not-open",
                session = format!("{session:.100?}")
            ),
        )
    })?;
    Ok(Saved {
        state: queue.lock().await.save().await.to_string(),
    })
}

pub async fn restore(
    server: &Server,
    RestoreSession {
        place,
        session,
        state,
    }: RestoreSession,
) -> Handled<Nothing> {
    let restored = server
        .runtime
        .restore(server.place(&place)?, state.parse()?);
    *turn_of(server, &session, &place).await? = restored;
    Ok(Nothing {})
}

pub async fn close(server: &Server, NamedSession { session }: NamedSession) -> Handled<Nothing> {
    if let Some(queue) = server.sessions.close(&session) {
        drop(queue.lock().await);
    }
    Ok(Nothing {})
}

/// Waits for the session's earlier requests. The first opens it, and a later one with a `cwd` moves
/// it.
pub(super) async fn turn_of(
    server: &Server,
    name: &str,
    named: &params::Place,
) -> Handled<OwnedMutexGuard<Session>> {
    let queue = match server.sessions.get(name) {
        Some(queue) => queue,
        None => server
            .sessions
            .open(name, server.runtime.session(server.place(named)?)?),
    };
    let mut session = queue.lock_owned().await;
    if named.cwd.is_some() {
        let place = server.place(named)?;
        // Left to its default, a remote session's workspace would become this machine.
        let workspace = if named.workspace.is_some() {
            place.workspace
        } else {
            session.place().workspace.clone()
        };
        session.move_to(Place {
            workspace,
            cwd: place.cwd,
        });
    }
    // This request may have overtaken the event of an edit that the client knows to be done.
    server.runtime.refresh();
    Ok(session)
}

/// Returns a warning for each event that was passed over.
pub(super) fn report(
    session: &mut Session,
    events: Option<Events>,
    now_ms: u64,
) -> Vec<Diagnostic> {
    let read = |events: Events| events.read(read_event, |entry| session.report(entry, now_ms));
    events.map(read).unwrap_or_default()
}

pub(super) fn time_ms(given: Option<f64>) -> u64 {
    let now = || {
        SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis() as u64
    };
    given.map_or_else(now, |time| time as u64)
}
