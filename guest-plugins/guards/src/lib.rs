//! Reminds a model that has gone silent, loops or neglects its todo list, and stops one that goes
//! on looping.
//!
//! Each rule is a few counters in a module of its own. All of them count even while switched off,
//! so a changed setting applies from the next step.

mod cycle;
mod loops;
#[cfg(test)]
mod model;
mod repeat;
mod same_failure;
mod silent_step;
mod silent_time;
mod stale_todo;
mod texts;

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use stockade_sdk::{
    Action, BeforeTurnEnd, Digest, Ending, Event, Happening, PreStep, Reminder, Reply, Result,
    Step, ToolResult, Verdict, history,
};

use texts::{Language, fill};

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Guards {
    max_silent_steps: u64,
    max_silent_seconds: u64,
    repeat_limit: u64,
    repeat_action: RepeatAction,
    cycle_limit: u64,
    same_failure_limit: u64,
    stop_after_reminders: u64,
    remind_empty_answer: bool,
    remind_open_todos: bool,
    max_stale_todo_steps: u64,
    silent_reminder: String,
    repeat_reminder: String,
    cycle_reminder: String,
    stale_todo_reminder: String,
    language: Language,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum RepeatAction {
    #[default]
    Remind,
    Stop,
}

#[derive(Default, Serialize, Deserialize)]
struct Counts {
    silent_step: silent_step::SilentSteps,
    silent_time: silent_time::SilentTime,
    repeat: repeat::Repeats,
    cycle: cycle::Cycles,
    same_failure: same_failure::Failures,
    loops: loops::Loops,
    stale_todo: stale_todo::TodoAge,
    /// Whether the latest reply has neither text nor a call.
    said_nothing: bool,
}

impl Counts {
    /// `essentials` has one digest for each call in `events`.
    fn observe_all(&mut self, events: &[Event], essentials: &[Digest]) {
        let mut essentials = essentials.iter().copied();
        for event in events {
            self.observe(event, &mut essentials);
        }
    }

    fn observe(&mut self, event: &Event, essentials: &mut impl Iterator<Item = Digest>) {
        let silent_time = silent_time::SilentTime::since(event.time_ms);
        match &event.what {
            Happening::TurnStart => {
                *self = Self {
                    silent_time,
                    ..Self::default()
                }
            }
            Happening::HumanMessage => {
                *self = Self {
                    silent_time,
                    stale_todo: self.stale_todo.restarted(),
                    ..Self::default()
                };
            }
            Happening::Reply(Reply { has_text, calls }) => {
                self.silent_step.step(*has_text);
                if *has_text {
                    self.silent_time = silent_time;
                }
                let tools: Vec<_> = calls.iter().map(|call| hash(&call.name)).collect();
                let names = || tools.iter().copied();
                self.repeat
                    .step(digest(names().zip(calls.iter().map(|call| call.arguments))));
                self.cycle
                    .step(digest(names().zip(essentials.take(calls.len()))));
                self.same_failure.step(tools);
                self.loops.step(event.time_ms);
                self.stale_todo.step();
                self.said_nothing = !has_text && calls.is_empty();
            }
            Happening::ToolResult(result) => {
                self.repeat.result(result);
                self.cycle.result(result);
                self.same_failure.result(result);
                self.loops.result(result.content);
            }
            Happening::Todos(list) => self.stale_todo = stale_todo::TodoAge::written(list),
            Happening::Notice | Happening::Other(_) => {}
        }
    }
}

impl Guards {
    /// Every rule is checked, so that it goes on counting, but no two say the same thing.
    fn check(&self, counts: &mut Counts, now_ms: u64) -> Vec<Verdict> {
        let about_loops = self.about_loops(counts);
        if let Some(stop) = about_loops
            .as_ref()
            .filter(|said| said.action == Action::Stop)
        {
            return vec![stop.clone()];
        }
        let about_silence = self.about_silence(counts, now_ms);
        let about_todos = counts.stale_todo.check(self.max_stale_todo_steps);
        let about_todos = about_todos.map(|(count, in_progress)| {
            let text = fill(&self.stale_todo_reminder, self.texts().stale_todo, count);
            Verdict::remind(
                "stale-todo",
                text.replace("{inProgress}", &in_progress.to_string()),
            )
        });
        [about_silence, about_loops, about_todos]
            .into_iter()
            .flatten()
            .collect()
    }

    fn about_silence(&self, counts: &mut Counts, now_ms: u64) -> Option<Verdict> {
        let steps = counts.silent_step.check(self.max_silent_steps);
        let seconds = counts.silent_time.check(self.max_silent_seconds, now_ms);
        let (rule, built_in, count) = match (steps, seconds) {
            (Some(steps), _) => ("silent-step", self.texts().silent_step, steps),
            (None, seconds) => ("silent-time", self.texts().silent_time, seconds?),
        };
        Some(Verdict::remind(
            rule,
            fill(&self.silent_reminder, built_in, count),
        ))
    }

    fn about_loops(&self, counts: &mut Counts) -> Option<Verdict> {
        let repeats = counts.repeat.check(self.repeat_limit);
        let cycle = counts.cycle.check(self.cycle_limit);
        let failures = counts
            .same_failure
            .check(self.same_failure_limit, cycle.is_some());
        let texts = self.texts();
        if let Some(count) = repeats
            && self.repeat_action == RepeatAction::Stop
            && !(counts.loops.is_slow(1) || counts.repeat.makes_progress(self.repeat_limit))
        {
            return Some(Verdict::stop(
                "repeat",
                fill(&self.repeat_reminder, texts.repeat_stop, count),
            ));
        }
        let found = match (cycle, failures) {
            (Some(found), _) => Some(("cycle", self.cycle_reminder.as_str(), texts.cycle, found)),
            (None, found) => found.map(|found| ("same-failure", "", texts.same_failure, found)),
        };
        if let Some((rule, _, _, found)) = found
            && !counts.loops.is_slow(found.length)
        {
            let ignored = counts.loops.remind(found);
            if (1..=ignored).contains(&self.stop_after_reminders) {
                return Some(Verdict::stop(rule, fill("", texts.loop_stop, ignored)));
            }
        }
        match repeats {
            Some(count) => Some(Verdict::remind(
                "repeat",
                fill(&self.repeat_reminder, texts.repeat, count),
            )),
            None => found.map(|(rule, own, built_in, found)| {
                Verdict::remind(rule, fill(own, built_in, found.count))
            }),
        }
    }

    fn texts(&self) -> &'static texts::Texts {
        self.language.texts()
    }
}

impl PreStep for Guards {
    type State = Counts;

    fn before_step(
        &self,
        counts: &mut Counts,
        events: &[Event],
        next: &Step,
    ) -> Result<Vec<Verdict>> {
        counts.observe_all(events, &history::essentials());
        Ok(self.check(counts, next.time_ms))
    }
}

impl BeforeTurnEnd for Guards {
    fn turn_ending(&self, ending: &Ending) -> Result<Vec<Reminder>> {
        let (mut counts, events) = history::recap::<Self>()?;
        counts.observe_all(&events, &history::essentials());
        let (texts, open) = (self.texts(), counts.stale_todo.in_progress() as u64);
        let rules = [
            (
                "empty-answer",
                texts.empty_answer,
                self.remind_empty_answer && counts.said_nothing,
            ),
            (
                "open-todos",
                texts.open_todos,
                self.remind_open_todos && open > 0,
            ),
        ];
        let due =
            (rules.into_iter()).filter(|(rule, _, is_due)| *is_due && !ending.has_fired(rule));
        Ok(due
            .map(|(rule, text, _)| Reminder::new(rule, fill("", text, open)))
            .collect())
    }
}

/// Equal for steps whose calls are, and `None` for a step with no call.
fn digest(calls: impl Iterator<Item = (u64, Digest)>) -> Option<u64> {
    // Both halves are hashes already, and unrelated ones.
    calls
        .map(|(tool, arguments)| tool ^ arguments)
        .reduce(|before, call| hash((before, call)))
}

/// A sum, because parallel calls finish in any order.
fn with_result(digest: u64, result: &ToolResult) -> u64 {
    digest.wrapping_add(hash((result.call, result.failed, result.content)))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A count that comes due at N, 2N, 3N… and at most once for each value.
#[derive(Default, Serialize, Deserialize)]
struct Recurring {
    count: u64,
    fired: bool,
}

impl Recurring {
    fn advance(&mut self) {
        *self = Self {
            count: self.count + 1,
            fired: false,
        };
    }

    fn due(&mut self, every: u64) -> Option<u64> {
        let due = !self.fired && self.count > 0 && self.count.is_multiple_of(every);
        self.fired |= due;
        due.then_some(self.count)
    }
}

stockade_sdk::export!(Guards: PreStep, BeforeTurnEnd);
