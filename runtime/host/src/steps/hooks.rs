//! One session as its hooks see it: the events since the last step, and each hook's state.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::join_all;

use super::digest::Digester;
use super::transcript::{self, Transcript};
use super::turn_end::EndedTurn;
use super::{Action, Decision, Event, Happening, Step, TodoStatus, Verdict};
use crate::limits::Limit;
use crate::manifest::Permission;
use crate::place::{Place, Projects};
use crate::sandbox::bindings::{conversation::Message, turn_end::Turn};
use crate::sandbox::bindings::{events as shape, pre_step as wit};
use crate::sandbox::{Job, Messages, Outcome, Plugin, Refusal};
use crate::sync::Id;
use crate::text::is_label;
use crate::{Level, Result};

const MAX_VERDICTS: usize = 16;

pub struct Hooks {
    digester: Digester,
    unseen: Vec<shape::Event>,
    /// The content of each unseen event.
    unseen_content: Vec<Message>,
    /// What came before those in this turn, if any plugin may ask for it at the turn's end.
    transcript: Transcript,
    /// How many of the unseen events are in the transcript already, or belong to an earlier turn.
    transcribed: usize,
    steps_this_turn: u32,
    /// The position of each call in the latest reply, by its id.
    latest_calls: HashMap<String, u32>,
    states: States,
}

/// Every hook's state in one buffer, because a server holds these for thousands of idle sessions.
#[derive(Default)]
struct States {
    bytes: Box<[u8]>,
    /// By program, so that an update starts afresh: where its state ends.
    ends: Box<[(Id, usize)]>,
}

impl States {
    fn new(states: Vec<(Id, Vec<u8>)>) -> Self {
        let mut bytes = Vec::with_capacity(states.iter().map(|(_, state)| state.len()).sum());
        let ends = states.iter().map(|(program, state)| {
            bytes.extend(state);
            (*program, bytes.len())
        });
        Self { ends: ends.collect(), bytes: bytes.into() }
    }

    fn of(&self, program: Id) -> &[u8] {
        let Some(index) = self.ends.iter().position(|(owner, _)| *owner == program) else { return &[] };
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before].1)..self.ends[index].1]
    }
}

impl Hooks {
    pub fn new() -> Result<Self> {
        Ok(Self {
            digester: Digester::random()?,
            unseen: Vec::new(),
            unseen_content: Vec::new(),
            transcript: Transcript::default(),
            transcribed: 0,
            steps_this_turn: 0,
            latest_calls: HashMap::new(),
            states: States::default(),
        })
    }

    pub fn record(&mut self, event: Event) {
        match event.what {
            Happening::TurnStart => {
                (self.transcript, self.transcribed, self.steps_this_turn) =
                    (Transcript::default(), self.unseen.len() + 1, 0)
            }
            Happening::Reply { .. } => self.steps_this_turn = self.steps_this_turn.saturating_add(1),
            _ => {}
        }
        let what = self.shape(&event.what);
        self.unseen.push(shape::Event { time_ms: event.time_ms, what });
        self.unseen_content.push(transcript::message(event.what));
    }

    /// Closes the turn's transcript. Its last events stay unseen until the next step.
    pub fn end_turn(&mut self, plugins: &[Arc<Plugin>], number: u32, reason: String, time_ms: u64) -> EndedTurn {
        self.transcribe(plugins);
        let turn = Turn { number, steps: self.steps_this_turn, reason, time_ms };
        EndedTurn { turn, transcript: std::mem::take(&mut self.transcript).finish() }
    }

    fn transcribe(&mut self, plugins: &[Arc<Plugin>]) {
        if plugins.iter().any(|plugin| plugin.spec.hears_turn_end && plugin.may(&Permission::Conversation)) {
            self.transcript.extend(self.unseen_content.iter().skip(self.transcribed).cloned());
        }
        self.transcribed = self.unseen_content.len();
    }

    /// Calls every hook at once. Only one that answers gets its state back: after a failed, skipped
    /// or cancelled call the counts would be stale, and could cause a false stop.
    pub async fn before_step(
        &mut self,
        plugins: &[Arc<Plugin>],
        next: Step,
        place: &Place,
        projects: &Projects,
    ) -> Decision {
        self.transcribe(plugins);
        self.transcribed = 0;
        let content = Messages::Some(Arc::new(std::mem::take(&mut self.unseen_content)));
        let (events, states) = (std::mem::take(&mut self.unseen), std::mem::take(&mut self.states));
        let next = shape::Step { turn: next.turn, step: next.step, time_ms: next.time_ms };
        let hooks = plugins.iter().filter(|plugin| plugin.may(&Permission::Remind) || plugin.may(&Permission::Stop));
        let calls =
            hooks.map(|plugin| call(plugin, next, (&events, &content), states.of(plugin.program.id), place, projects));

        let (mut decision, mut next_states) = (Decision::default(), Vec::new());
        for (said, state) in join_all(calls).await {
            decision.verdicts.extend(said.verdicts);
            decision.diagnostics.extend(said.diagnostics);
            next_states.extend(state);
        }
        self.states = States::new(next_states);
        if let Some(stop) = decision.verdicts.iter().position(|verdict| verdict.action == Action::Stop) {
            decision.verdicts = vec![decision.verdicts.swap_remove(stop)];
        }
        decision
    }

    fn shape(&mut self, what: &Happening) -> shape::Happening {
        match what {
            Happening::TurnStart => shape::Happening::TurnStart,
            Happening::HumanMessage(_) => shape::Happening::HumanMessage,
            Happening::Notice(_) => shape::Happening::Notice,
            Happening::Reply { text, calls } => {
                self.latest_calls.clear();
                self.latest_calls.extend(calls.iter().map(|call| call.id.clone()).zip(0..));
                let calls = calls.iter().map(|call| shape::Call {
                    name: call.name.clone(),
                    arguments: self.digester.arguments(&call.arguments),
                });
                shape::Happening::Reply(shape::Reply { has_text: !text.trim().is_empty(), calls: calls.collect() })
            }
            Happening::ToolResult { call_id, content, failed } => shape::Happening::ToolResult(shape::ToolResult {
                call: self.latest_calls.get(call_id).copied(),
                failed: *failed,
                content: self.digester.text(content),
            }),
            Happening::Todos(todos) => shape::Happening::Todos(todos.iter().map(|todo| todo.status.into()).collect()),
        }
    }
}

/// One hook's verdicts, and its next state if it answered.
async fn call(
    plugin: &Plugin,
    next: shape::Step,
    (events, content): (&[shape::Event], &Messages),
    state: &[u8],
    place: &Place,
    projects: &Projects,
) -> (Decision, Option<(Id, Vec<u8>)>) {
    let limits = &plugin.spec.limits;
    let job = plugin
        .job(place, projects, Limit::StepTime, limits.size(Limit::State) + MAX_VERDICTS * limits.size(Limit::Text))
        .await;
    let Outcome { answer, files, diagnostics, .. } = plugin
        .call(Job { messages: content.clone(), ..job }, async |instance| {
            let (guest, store) = instance.export(|exports| &exports.pre_step)?;
            let answer = guest.call_before_step(store, next, events, state).await?;
            answer.iter().try_for_each(|outcome| check(plugin, outcome)).map_err(Refusal)?;
            Ok(answer)
        })
        .await;

    let mut decision = Decision { verdicts: Vec::new(), diagnostics };
    let outcome = match answer {
        Some(Ok(outcome)) => outcome,
        Some(Err(problem)) => {
            decision.diagnostics.push(plugin.report(Level::Error, problem, &files));
            return (decision, None);
        }
        None => return (decision, None),
    };
    for wit::Verdict { rule, action, text } in outcome.verdicts {
        let (action, permission) = match action {
            wit::Action::Remind => (Action::Remind, Permission::Remind),
            wit::Action::Stop => (Action::Stop, Permission::Stop),
        };
        if plugin.may(&permission) {
            decision.verdicts.push(Verdict { plugin: plugin.name().to_owned(), rule, action, text });
        } else {
            decision.diagnostics.push(plugin.denial(&format!("a verdict that needs the permission `{permission}`")));
        }
    }
    (decision, Some((plugin.program.id, outcome.state)))
}

fn check(plugin: &Plugin, outcome: &wit::Outcome) -> Result<(), String> {
    plugin.spec.limits.check(Limit::State, "its state", outcome.state.len())?;
    if outcome.verdicts.len() > MAX_VERDICTS {
        return Err(format!("it gave more than the limit of {MAX_VERDICTS} verdicts"));
    }
    for verdict in &outcome.verdicts {
        plugin.spec.limits.check(Limit::Text, "a verdict's text", verdict.text.len())?;
        if !is_label(&verdict.rule) || verdict.text.trim().is_empty() {
            return Err(
                "a verdict needs text, and a rule name of 1 to 64 ASCII letters, digits, `-`, `_` or `:`".into()
            );
        }
    }
    Ok(())
}

impl From<TodoStatus> for shape::TodoStatus {
    fn from(status: TodoStatus) -> Self {
        match status {
            TodoStatus::Pending => Self::Pending,
            TodoStatus::InProgress => Self::InProgress,
            TodoStatus::Completed => Self::Completed,
            TodoStatus::Other => Self::Other,
        }
    }
}
