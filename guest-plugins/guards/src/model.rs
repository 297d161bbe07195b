//! Holds the rules' counters to a model that keeps the whole history and reads the rules off it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stockade_sdk::{Call, Event, Happening, Reply, TodoStatus, ToolResult};

use crate::{Counts, Guards};

#[derive(Debug, Clone)]
enum Move {
    Turn,
    Human,
    Notice,
    /// The hook is called again with nothing new, as after a failed request.
    Retry,
    Step(Taken),
}

#[derive(Debug, Clone)]
struct Taken {
    has_text: bool,
    /// The arguments, result and error flag of each call.
    calls: Vec<(u64, u64, bool)>,
    results_reversed: bool,
    writes_in_progress: Option<usize>,
}

impl Taken {
    fn arguments(&self) -> Vec<u64> {
        self.calls.iter().map(|call| call.0).collect()
    }

    fn happenings(&self) -> Vec<Happening> {
        let calls = self
            .arguments()
            .into_iter()
            .map(|arguments| Call {
                name: "read".into(),
                arguments,
            })
            .collect();
        let mut rest: Vec<_> = (0..)
            .zip(&self.calls)
            .map(|(call, &(_, content, failed))| {
                Happening::ToolResult(ToolResult {
                    call: Some(call),
                    failed,
                    content,
                })
            })
            .collect();
        if self.results_reversed {
            rest.reverse();
        }
        rest.extend(self.writes_in_progress.map(|count| {
            Happening::Todos(
                [
                    vec![TodoStatus::InProgress; count],
                    vec![TodoStatus::Pending],
                ]
                .concat(),
            )
        }));
        [
            vec![Happening::Reply(Reply {
                has_text: self.has_text,
                calls,
            })],
            rest,
        ]
        .concat()
    }
}

#[derive(Default)]
struct Model {
    since_reset: Vec<Taken>,
    cycle_start: usize,
    in_progress: usize,
    spoke_ms: u64,
    quiet_from_ms: u64,
}

impl Model {
    fn play(&mut self, played: &Move, now: u64) {
        let reset = Self {
            spoke_ms: now,
            quiet_from_ms: now,
            ..Self::default()
        };
        match played {
            Move::Turn => *self = reset,
            Move::Human => {
                *self = Self {
                    in_progress: self.in_progress,
                    ..reset
                }
            }
            Move::Notice | Move::Retry => {}
            Move::Step(step) => {
                self.since_reset.push(step.clone());
                self.in_progress = step.writes_in_progress.unwrap_or(self.in_progress);
                if step.has_text {
                    (self.spoke_ms, self.quiet_from_ms) = (now, now);
                }
                if step.calls.is_empty() {
                    self.cycle_start = self.since_reset.len();
                }
            }
        }
    }

    fn newest(&self, test: impl Fn(&Taken) -> bool) -> u64 {
        self.since_reset
            .iter()
            .rev()
            .take_while(|step| test(step))
            .count() as u64
    }

    fn expected(&mut self, guards: &Guards, stepped: bool, now: u64) -> Vec<String> {
        let multiple = |count: u64, limit: u64| {
            stepped && limit > 0 && count > 0 && count.is_multiple_of(limit)
        };
        let mut fired = Vec::new();

        let silent = self.newest(|step| !step.has_text);
        if multiple(silent, guards.max_silent_steps) && silent == guards.max_silent_steps {
            fired.push(format!("silent-step {silent}"));
        }
        if guards.max_silent_seconds > 0
            && now - self.quiet_from_ms >= guards.max_silent_seconds * 1000
        {
            self.quiet_from_ms = now;
            if fired.is_empty() {
                fired.push(format!("silent-time {}", (now - self.spoke_ms) / 1000));
            }
        }
        let last = self.since_reset.last().map(Taken::arguments);
        let repeats = self.newest(|step| !step.calls.is_empty() && Some(step.arguments()) == last);
        let is_repeat = multiple(repeats, guards.repeat_limit);
        if is_repeat {
            fired.push(format!("repeat {repeats}"));
        }
        let rounds = guards.cycle_limit as usize;
        let steps: Vec<_> = self.since_reset[self.cycle_start..]
            .iter()
            .rev()
            .map(|step| &step.calls)
            .collect();
        let goes_round = |length: usize| {
            steps.get(..length * rounds).is_some_and(|newest| {
                newest
                    .chunks(length)
                    .all(|round| round == &newest[..length])
            })
        };
        if rounds > 0 && (1..=5).any(goes_round) {
            self.cycle_start = self.since_reset.len();
            fired.extend((!is_repeat).then(|| format!("cycle {rounds}")));
        }
        let age = self.newest(|step| step.writes_in_progress.is_none());
        if self.in_progress > 0 && multiple(age, guards.max_stale_todo_steps) {
            fired.push(format!("stale-todo {age} {}", self.in_progress));
        }
        fired
    }
}

fn steps() -> impl Strategy<Value = Move> {
    let call = (
        0..3u64,
        prop::bool::weighted(0.2).prop_map(u64::from),
        prop::bool::weighted(0.1),
    );
    let calls = prop_oneof![1 => Just(0), 12 => Just(1), 3 => Just(2)]
        .prop_flat_map(move |count| prop::collection::vec(call.clone(), count));
    (
        prop::bool::weighted(0.25),
        calls,
        any::<bool>(),
        prop::option::weighted(0.1, 0..3usize),
    )
        .prop_map(|(has_text, calls, results_reversed, writes_in_progress)| {
            Move::Step(Taken {
                has_text,
                calls,
                results_reversed,
                writes_in_progress,
            })
        })
}

/// Phrases of up to six moves, each repeated, because random steps alone hardly ever form a cycle.
fn sessions() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        30 => steps(),
        1 => Just(Move::Turn),
        1 => Just(Move::Human),
        2 => Just(Move::Notice),
        2 => Just(Move::Retry),
    ];
    let phrase = (prop::collection::vec(one, 1..=6), 1..5usize)
        .prop_map(|(moves, times)| vec![moves; times].concat());
    prop::collection::vec(phrase, 1..6)
        .prop_map(|phrases| [vec![Move::Turn], phrases.concat()].concat())
}

fn settings() -> impl Strategy<Value = Guards> {
    let rounds = || prop::sample::select(vec![0, 2, 3]);
    (0..4u64, 0..4u64, rounds(), rounds(), 0..4u64).prop_map(
        |(steps, seconds, repeat, cycle, todo)| Guards {
            max_silent_steps: steps,
            max_silent_seconds: seconds,
            repeat_limit: repeat,
            cycle_limit: cycle,
            max_stale_todo_steps: todo,
            silent_reminder: "{count}".into(),
            repeat_reminder: "{count}".into(),
            cycle_reminder: "{count}".into(),
            stale_todo_reminder: "{count} {inProgress}".into(),
            ..Guards::default()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1000,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_rules_fire_when_the_model_says(guards in settings(), session in sessions(), pace_ms in 100..1500u64) {
        let (mut counts, mut model) = (Counts::default(), Model::default());
        for (played, index) in session.iter().zip(0..) {
            let (time_ms, now) = (index * pace_ms, index * pace_ms + 50);
            let happenings = match played {
                Move::Turn => vec![Happening::TurnStart],
                Move::Human => vec![Happening::HumanMessage],
                Move::Notice => vec![Happening::Notice],
                Move::Retry => vec![],
                Move::Step(step) => step.happenings(),
            };
            let events: Vec<_> = happenings.into_iter().map(|what| Event { time_ms, what }).collect();
            // The calls here have no labels.
            let essentials = if let Move::Step(step) = played { step.arguments() } else { Vec::new() };
            counts.observe_all(&events, &essentials);
            let verdicts = guards.check(&mut counts, now);
            let fired: Vec<_> = verdicts.iter().map(|verdict| format!("{} {}", verdict.rule, verdict.text)).collect();

            model.play(played, time_ms);
            prop_assert_eq!(fired, model.expected(&guards, matches!(played, Move::Step(_)), now), "at move {}", index);
        }
    }
}
