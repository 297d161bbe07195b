//! One session as its hooks see it: what has happened, and each hook's state.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;

use super::catch_up::{CatchUp, CaughtUp};
use super::event::{Action, Decision, Item, Step};
use super::history::{History, Moment, Readers};
use super::pre_step;
use super::recollection::Recollection;
use super::send_back::SendBacks;
use super::states::States;
use super::turn_end::EndedTurn;
use crate::limits::{Limit, Limits};
use crate::manifest::Hook;
use crate::place::Site;
use crate::sandbox::bindings::turn_end::Turn;
use crate::sandbox::{Context, Messages, Outcome, Plugin};
use crate::{Diagnostic, Result, t};

#[derive(Clone, Serialize, Deserialize)]
pub struct Hooks {
    history: History,
    states: States,
    /// Few turns have any.
    send_backs: Option<Box<SendBacks>>,
    /// Steps that were reported only after they had happened.
    #[serde(skip)]
    past: Vec<Moment>,
    /// By program, the time spent on those since the last live step. A long history may come in
    /// many parts.
    #[serde(skip)]
    spent: Vec<(u64, Duration)>,
}

impl Hooks {
    pub fn new() -> Result<Self> {
        Ok(Self {
            history: History::new()?,
            states: States::default(),
            send_backs: None,
            past: Vec::new(),
            spent: Vec::new(),
        })
    }

    pub fn take_in(&mut self, items: impl Iterator<Item = Item>, plugins: &[Arc<Plugin>]) {
        let readers = Readers::among(plugins);
        for item in items {
            match item {
                Item::Event(event) => self.history.record(event, readers),
                Item::Step(step) => self.past.push(self.history.take(step, readers)),
            }
        }
    }

    pub fn rest(&mut self) {
        self.history.rest();
        (self.states, self.past) = Default::default();
    }

    pub fn are_behind(&self) -> bool {
        !self.past.is_empty()
    }

    /// Gives each hook one deadline for all of the past. One that needs more starts afresh at the
    /// next live step.
    pub async fn catch_up(
        &mut self,
        plugins: &[Arc<Plugin>],
        site: Site<'_>,
        limits: &Limits,
    ) -> Vec<Diagnostic> {
        if !self.are_behind() {
            return Vec::new();
        }
        let (past, states): (Arc<[_]>, _) = (
            std::mem::take(&mut self.past).into(),
            std::mem::take(&mut self.states),
        );
        let (time, mut tasks) = (limits.time(Limit::CatchUpTime), JoinSet::new());
        // A resident plugin keeps its own account of a session, which a rehearsal could not add to.
        for plugin in hooks_among(plugins).filter(|plugin| plugin.spec.manifest.resident.is_none())
        {
            let program = plugin.program.fingerprint;
            let spent = self
                .spent
                .iter()
                .find(|(owner, _)| *owner == program)
                .map_or(Duration::ZERO, |(_, spent)| *spent);
            if spent < time {
                let (place, projects, state) = (
                    site.place.clone(),
                    site.projects.clone(),
                    states.of(program).into(),
                );
                let (plugin, past) = (plugin.clone(), past.clone());
                tasks.spawn(Context::inherit(
                    CatchUp {
                        plugin,
                        past,
                        state,
                        time_left: time - spent,
                        place,
                        projects,
                    }
                    .run(),
                ));
            }
        }
        let (mut next_states, mut said) = (Vec::new(), Vec::new());
        while let Some(finished) = tasks.join_next().await {
            let Ok(CaughtUp {
                plugin,
                state,
                took,
                diagnostics,
            }) = finished
            else {
                continue;
            };
            let program = plugin.program.fingerprint;
            match self.spent.iter_mut().find(|(owner, _)| *owner == program) {
                Some((_, spent)) => *spent += took,
                None => self.spent.push((program, took)),
            }
            said.extend(diagnostics);
            match state {
                Some(state) => next_states.push((program, state)),
                None => {
                    let message = t!(
                        "hook-did-not-catch-up",
                        limit = limits.name(Limit::CatchUpTime)
                    );
                    said.push(Diagnostic::warning(message).by(plugin.name()));
                }
            }
        }
        self.states = next_states.into();
        said
    }

    /// Calls every hook at once. Only one that answers gets its state back: after a failed, skipped
    /// or cancelled call the counts would be stale, and could cause a false stop.
    pub async fn before_step(
        &mut self,
        plugins: &[Arc<Plugin>],
        next: Step,
        site: Site<'_>,
    ) -> Decision {
        self.spent = Vec::new();
        let (moment, states) = (
            self.history.take(next, Readers::among(plugins)),
            std::mem::take(&mut self.states),
        );
        let (mut decision, mut next_states) = (Decision::default(), Vec::new());
        let mut take = |plugin: &Plugin, outcome: Outcome<pre_step::Answer>| {
            decision.diagnostics.extend(outcome.diagnostics);
            if let Some(answer) = outcome.answer {
                pre_step::admit(plugin, answer.verdicts, &mut decision);
                next_states.push((plugin.program.fingerprint, answer.state));
            }
        };
        let state_of = |plugin: &Plugin| states.of(plugin.program.fingerprint);
        let mut hooks = hooks_among(plugins);
        // As a rule the guards are alone, and joining would move their large future to the heap.
        if let (Some(only), None) = (hooks.next(), hooks.next()) {
            take(
                only,
                pre_step::call(only, &moment, state_of(only), site).await,
            );
        } else {
            let calls = hooks_among(plugins)
                .map(|plugin| pre_step::call(plugin, &moment, state_of(plugin), site));
            let outcomes = join_all(calls).await;
            (hooks_among(plugins).zip(outcomes))
                .for_each(|(plugin, outcome)| take(plugin, outcome));
        }
        self.states = next_states.into();
        if moment.follows_a_gap {
            let message = t!("hook-too-many-events");
            decision.diagnostics.push(Diagnostic::warning(message));
        }
        if let Some(stop) = decision
            .verdicts
            .iter()
            .position(|verdict| verdict.action == Action::Stop)
        {
            decision.verdicts = vec![decision.verdicts.swap_remove(stop)];
            self.send_backs_in(next.turn).is_stopped = true;
        }
        decision
    }

    pub async fn before_turn_end(
        &mut self,
        plugins: &[Arc<Plugin>],
        next: Step,
        site: Site<'_>,
        limits: &Limits,
    ) -> Decision {
        let known = self.recollect();
        let send_backs = self.send_backs_in(next.turn);
        send_backs.ask(plugins, next, &known, site, limits).await
    }

    fn send_backs_in(&mut self, turn: u32) -> &mut SendBacks {
        self.send_backs.take_if(|earlier| earlier.turn != turn);
        (self.send_backs).get_or_insert_with(|| SendBacks::of_turn(turn).into())
    }

    pub fn recollect(&self) -> Recollection {
        self.recollect_with(self.history.transcript())
    }

    fn recollect_with(&self, transcript: Messages) -> Recollection {
        let (recent, follows_a_gap) = self.history.peek();
        let states = (!follows_a_gap).then(|| self.states.clone());
        Recollection {
            transcript,
            recent,
            states: states.unwrap_or_default(),
        }
    }

    pub fn end_turn(&mut self, number: u32, reason: String, time_ms: u64) -> EndedTurn {
        let (steps, transcript) = self.history.end_turn();
        self.send_backs.take_if(|ended| ended.turn == number);
        EndedTurn {
            turn: Turn {
                number,
                steps,
                reason,
                time_ms,
            },
            known: self.recollect_with(transcript),
        }
    }
}

fn hooks_among(plugins: &[Arc<Plugin>]) -> impl Iterator<Item = &Arc<Plugin>> {
    plugins.iter().filter(|plugin| plugin.serves(Hook::PreStep))
}
