//! The guards against loops: what they catch, when they stop a turn, and how they spare a wait.

use serde_json::{Value, json};

use crate::support::*;

fn bash(command: &str, label: usize, result: &str, failed: bool) -> Value {
    json!([{ "name": "bash", "arguments": { "command": command, "description": label }, "content": result, "failed": failed }])
}

/// Plays steps `seconds` apart, up to a stop, and gives each verdict as `STEPS RULE ACTION`.
fn verdicts(settings: &str, seconds: u64, steps: impl IntoIterator<Item = Value>) -> Vec<String> {
    let scratch = Scratch::new();
    for (key, value) in settings
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
    {
        scratch.set(&format!("guards.{key}"), value);
    }
    let (mut server, mut said) = (scratch.serve(), Vec::new());
    for (mut calls, taken) in steps.into_iter().zip(1..) {
        let mut results = Vec::new();
        for (id, call) in calls.as_array_mut().unwrap().iter_mut().enumerate() {
            call["id"] = id.to_string().into();
            results.push(json!({ "kind": "toolResult", "callId": call["id"], "content": call["content"], "failed": call["failed"] }));
        }
        let events = [
            vec![json!({ "kind": "reply", "text": "Trying.", "calls": calls })],
            results,
        ]
        .concat();
        let step = json!({ "session": "s", "turn": 1, "step": taken + 1, "time": taken * seconds * 1000, "events": events });
        let given = server.call("session/preStep", step)["verdicts"].clone();
        let (rules, actions) = (each(&given, "rule"), each(&given, "action"));
        said.extend(
            rules
                .iter()
                .zip(&actions)
                .map(|(rule, action)| format!("{taken} {rule} {action}")),
        );
        if actions.contains(&"stop") {
            break;
        }
    }
    said
}

#[test]
fn identical_failing_calls_are_stopped_after_two_reminders_whatever_their_labels() {
    let steps = || (0..25).map(|label| bash("make", label, "error", true));
    assert_eq!(
        verdicts("", 1, steps()),
        ["4 cycle remind", "8 cycle remind", "12 cycle stop"]
    );
    assert_eq!(
        verdicts("stopAfterReminders=0", 1, steps()).last().unwrap(),
        "24 cycle remind"
    );
}

#[test]
fn steps_that_are_told_together_are_each_compared_by_their_own_calls() {
    let rules = |last_command: fn(usize) -> String| {
        let mut events = Vec::new();
        for round in 0..4 {
            for commands in [vec!["ls".into()], vec!["pwd".into(), last_command(round)]] {
                let call = |command| json!({ "id": "1", "name": "bash", "arguments": { "command": command, "description": round } });
                let calls = Value::from_iter(commands.iter().map(call));
                events.push(json!({ "kind": "reply", "text": "Trying.", "calls": calls }));
                events.push(json!({ "kind": "toolResult", "callId": "1", "content": "" }));
            }
        }
        let step = json!({ "session": "s", "turn": 1, "step": 9, "time": 0, "events": events });
        let answer = Scratch::new().serve().call("session/preStep", step);
        each(&answer["verdicts"], "rule").join(" ")
    };
    assert_eq!(rules(|_| "make".into()), "cycle");
    assert_eq!(rules(|round| format!("make {round}")), "");
}

#[test]
fn one_failure_under_changing_arguments_is_caught() {
    let steps = || (0..25).map(|number| bash(&format!("make {number}"), 0, "error", true));
    assert_eq!(
        verdicts("", 1, steps()),
        [
            "8 same-failure remind",
            "16 same-failure remind",
            "24 same-failure stop"
        ]
    );
    let varied = (0..25).map(|number| bash(&format!("make {number}"), 0, "error", number % 7 > 0));
    assert_eq!(verdicts("", 1, varied), [""; 0]);
}

#[test]
fn parallel_failures_can_pass_the_limit_between_two_steps() {
    let three = |step: usize| {
        Value::from_iter(
            (0..3).map(|call| bash(&format!("make {step} {call}"), 0, "error", true)[0].clone()),
        )
    };
    assert_eq!(
        verdicts("", 1, (0..6).map(three)),
        ["3 same-failure remind", "6 same-failure remind"]
    );
}

#[test]
fn waiting_is_never_stopped() {
    let stop = "repeatLimit=4 repeatAction=stop";
    let poll = |every: usize| {
        (0..12).map(move |step| bash("status", 0, &format!("{}%", step / every), false))
    };
    let reminders = ["4 repeat remind", "8 repeat remind", "12 repeat remind"];
    assert_eq!(verdicts(stop, 1, poll(1)), reminders);
    assert_eq!(verdicts(stop, 1, poll(3)), reminders);
    assert_eq!(verdicts(stop, 30, poll(99)), reminders);
    assert_eq!(verdicts(stop, 29, poll(99)), ["4 repeat stop"]);

    let sleep_and_look =
        || (0..24).map(|step| bash(["sleep 30", "status"][step % 2], 0, "", false));
    assert_eq!(
        verdicts("", 15, sleep_and_look()).last().unwrap(),
        "24 cycle remind"
    );
    assert_eq!(
        verdicts("", 14, sleep_and_look()).last().unwrap(),
        "24 cycle stop"
    );
}

#[test]
fn a_reminder_that_was_heeded_does_not_count_toward_a_stop() {
    let with_work_between = |work: usize| {
        (0..3 * (4 + work)).map(move |step| match step % (4 + work) {
            0..4 => bash("make", 0, "error", true),
            _ => bash(&format!("edit {step}"), 0, "", false),
        })
    };
    assert_eq!(
        verdicts("", 1, with_work_between(6)).last().unwrap(),
        "24 cycle remind"
    );
    assert_eq!(
        verdicts("", 1, with_work_between(1)).last().unwrap(),
        "14 cycle stop"
    );
}

#[test]
fn two_rules_do_not_say_the_same_thing_in_one_step() {
    let steps = (0..12).map(|_| bash("make", 0, "error", true));
    assert_eq!(
        verdicts("repeatLimit=4", 1, steps),
        ["4 repeat remind", "8 repeat remind", "12 cycle stop"]
    );
}

#[test]
fn other_loops_and_one_step_of_failures_are_no_ignored_reminder() {
    let three_polls =
        (0..12).map(|step| bash("status", 0, &format!("job {} runs", step / 4), false));
    assert_eq!(
        verdicts("", 1, three_polls).last().unwrap(),
        "12 cycle remind"
    );

    let failures = |step| {
        Value::from_iter(
            (0..8).map(|call| bash(&format!("cat {step} {call}"), 0, "error", true)[0].clone()),
        )
    };
    let with_work_between = (0..15).map(|step| match step % 7 {
        0 => failures(step),
        _ => bash(&format!("edit {step}"), 0, "", false),
    });
    assert_eq!(
        verdicts("", 1, with_work_between).last().unwrap(),
        "15 same-failure remind"
    );
}
