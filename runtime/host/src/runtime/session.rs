//! A conversation between a human and a model, as far as the hooks need to know it.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::OptionFuture;
use serde::{Deserialize, Serialize};

use super::Runtime;
use super::setup::Setup;
use crate::commands::CommandResult;
use crate::harness::Harness;
use crate::home::{Amount, AuditKind};
use crate::sandbox::{Run, Whence};
use crate::steps::{Action, Decision, Event, Feed, Hooks, Item, Report, Step};
use crate::{Cause, Diagnostic, Error, Place, Result, t};

/// Comes before a saved session. Any change to what is saved needs a new one.
const SAVED_FORMAT: &str = "stockade-session-1:";

/// One session. While idle it holds only each hook's state, a few bytes as a rule.
pub struct Session {
    runtime: Runtime,
    place: Place,
    feed: Feed,
    hooks: Hooks,
    can_stop: bool,
}

/// All that a [`Session`] remembers. Its size does not grow with the number of steps.
///
/// As text it is opaque. Keep it from plugins: it has the key of the session's digests, and the
/// latest messages if some plugin may read them.
#[derive(Serialize, Deserialize)]
pub struct SavedSession {
    feed: Feed,
    hooks: Hooks,
    /// By program, so that a hook which always fails is suspended although no process sees it fail
    /// twice.
    failures: Vec<(u64, Vec<Run>)>,
}

impl Runtime {
    /// Opens a session. Dropping the value closes it.
    pub fn session(&self, place: Place) -> Result<Session> {
        Ok(self.restore(
            place,
            SavedSession {
                feed: Feed::default(),
                hooks: Hooks::new()?,
                failures: Vec::new(),
            },
        ))
    }

    /// Goes on with a session that was [saved](Session::save), perhaps by another process. A plugin
    /// that has been updated since starts afresh.
    pub fn restore(&self, place: Place, saved: SavedSession) -> Session {
        for (program, runs) in &saved.failures {
            let setup = self.refreshed();
            let mut plugins = setup.enabled.iter();
            if let Some(plugin) = plugins.find(|plugin| plugin.program.fingerprint == *program) {
                plugin.adopt_failures(self.site(&place), runs);
            }
        }
        Session {
            runtime: self.clone(),
            place,
            feed: saved.feed,
            hooks: saved.hooks,
            can_stop: true,
        }
    }
}

impl Session {
    /// Where the hooks are told that the session is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// If `harness` cannot stop a turn, a stop is given as a reminder from now on.
    pub fn enforced_by(&mut self, harness: &Harness) {
        self.can_stop = harness.enforces.stop;
    }

    /// Follows the model to another directory. The hooks keep their state.
    pub fn move_to(&mut self, place: Place) {
        self.place = place;
    }

    /// Notes an event, for the hooks to see before the next step.
    pub fn record(&mut self, event: Event) {
        self.take_in([Item::Event(event)]);
    }

    /// Notes one entry of a harness's history, unless it has been seen before. A step in it is a
    /// past one.
    pub fn report(&mut self, entry: Vec<Report>, now_ms: u64) {
        let items = self.feed.push(entry, now_ms);
        self.take_in(items);
    }

    /// Notes the messages that arrive with the `next` step, and will be reported again once they
    /// are history.
    pub fn claim(&mut self, next: Step, messages: Vec<Report>) {
        let items = self.feed.announce(next, messages);
        self.take_in(items);
    }

    /// Rehearses the past steps that were reported, so that the hooks' states are up to date. What
    /// they say about those is discarded.
    pub async fn catch_up(&mut self) -> Vec<Diagnostic> {
        let setup = self.runtime.watched();
        self.hooks
            .catch_up(
                &setup.at(&self.place),
                self.runtime.site(&self.place),
                &setup.state.limits,
            )
            .await
    }

    /// Asks the hooks about the step that is about to start. Dropping the future cancels them.
    pub async fn before_step(&mut self, next: Step) -> Decision {
        let earlier = if self.hooks.are_behind() {
            Box::pin(self.catch_up()).await
        } else {
            Vec::new()
        };
        let setup = self.runtime.watched();
        let mut decision = self
            .hooks
            .before_step(&setup.at(&self.place), next, self.runtime.site(&self.place))
            .await;
        decision
            .diagnostics
            .extend(setup.state.diagnostics.iter().cloned());
        Diagnostic::add_new(&mut decision.diagnostics, earlier);
        if !self.can_stop {
            for verdict in &mut decision.verdicts {
                verdict.action = Action::Remind;
            }
        }
        if !decision.verdicts.is_empty() {
            Box::pin(self.audit(&setup, &decision, next)).await;
        }
        decision
    }

    /// Asks the hooks whether the model may end its turn. If there are verdicts, give them to the
    /// model as reminders and go on with the `next` step.
    pub async fn before_turn_end(&mut self, next: Step) -> Decision {
        let (earlier, setup) = (self.catch_up().await, self.runtime.watched());
        let (plugins, site) = (setup.at(&self.place), self.runtime.site(&self.place));
        let asked = self
            .hooks
            .before_turn_end(&plugins, next, site, &setup.state.limits);
        let mut decision = asked.await;
        Diagnostic::add_new(&mut decision.diagnostics, earlier);
        self.audit(&setup, &decision, next).await;
        decision
    }

    /// Runs a command, whose plugin can ask about this session as it is now. The future does not
    /// borrow the session, which can go on meanwhile.
    pub fn run_command(
        &self,
        name: String,
        input: String,
    ) -> impl Future<Output = Result<CommandResult>> + Send + use<> {
        let (runtime, place) = (self.runtime.clone(), self.place.clone());
        let known = self.hooks.recollect();
        async move {
            runtime
                .run_command_knowing(&place, &name, &input, &known)
                .await
        }
    }

    async fn audit(&self, setup: &Setup, decision: &Decision, next: Step) {
        for verdict in &decision.verdicts {
            let plugin = setup
                .enabled
                .iter()
                .find(|plugin| plugin.name() == verdict.plugin);
            let whence = Whence::Site(self.runtime.site(&self.place));
            let Some(witness) = OptionFuture::from(plugin.map(|plugin| plugin.witness(whence)))
                .await
                .flatten()
            else {
                continue;
            };
            match verdict.action {
                Action::Stop => {
                    let detail = t!("session-stopped-turn", turn = next.turn, step = next.step);
                    witness.note(AuditKind::Stop, &detail, Amount::default());
                }
                Action::Remind => {
                    witness.note(AuditKind::Reminder, &verdict.rule, Amount::of(1, 0, 0))
                }
            }
        }
    }

    /// Ends the turn, for a `reason` such as `completed`. The future tells the turn-end hooks and
    /// does not borrow the session: spawn it so that it does not delay the next turn, and await
    /// it before exiting.
    pub fn end_turn(
        &mut self,
        turn: u32,
        reason: &str,
        time_ms: u64,
    ) -> impl Future<Output = Vec<Diagnostic>> + Send + use<> {
        let (runtime, place, setup) = (
            self.runtime.clone(),
            self.place.clone(),
            self.runtime.refreshed(),
        );
        let ended = self.hooks.end_turn(turn, reason.to_owned(), time_ms);
        async move {
            ended
                .announce(&setup.at(&place), runtime.site(&place))
                .await
        }
    }

    /// Frees all but its place and its position, for a session that may never go on. If it does,
    /// the hooks start afresh.
    pub fn rest(&mut self) {
        self.hooks.rest();
    }

    /// What [`Runtime::restore`] needs. The session stays open.
    pub async fn save(&mut self) -> SavedSession {
        self.catch_up().await;
        let mut failures = Vec::new();
        for plugin in &self.runtime.watched().enabled {
            let runs = plugin.failures_at(self.runtime.site(&self.place)).await;
            failures.extend((!runs.is_empty()).then_some((plugin.program.fingerprint, runs)));
        }
        SavedSession {
            feed: self.feed.clone(),
            hooks: self.hooks.clone(),
            failures,
        }
    }

    fn take_in(&mut self, items: impl IntoIterator<Item = Item>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.hooks.take_in(items, &self.runtime.watched().enabled);
        }
    }
}

impl fmt::Display for SavedSession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = serde_json::to_vec(self).map_err(|_| fmt::Error)?;
        write!(f, "{SAVED_FORMAT}{}", BASE64_STANDARD.encode(json))
    }
}

impl FromStr for SavedSession {
    type Err = Error;

    fn from_str(saved: &str) -> Result<Self> {
        let read = || -> Result<Self, Cause> {
            let base64 = saved
                .trim()
                .strip_prefix(SAVED_FORMAT)
                .ok_or("it is of another format")?;
            Ok(serde_json::from_slice(&BASE64_STANDARD.decode(base64)?)?)
        };
        read().map_err(|cause| Error::invalid(UnreadableSession(cause)))
    }
}

/// The cause is not shown, since it could quote the conversation.
#[derive(Debug, thiserror::Error)]
#[error("{}", t!("session-saved-unreadable"))]
struct UnreadableSession(#[source] Cause);
