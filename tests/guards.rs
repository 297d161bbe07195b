//! The guards, as `replay` shows them, and reading dsh's logs.

use serde_json::{Value, json};

use crate::support::log::Log;
use crate::support::*;

/// Each verdict as `TURN.STEP RULE TEXT`, with only the rules in `settings` on and each text only its count.
fn replay(log: &Log, settings: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let counts = "maxSilentSteps=0 maxStaleTodoSteps=0 silentReminder={count} repeatReminder={count} \
        cycleReminder={count} staleTodoReminder={count}/{inProgress}";
    let settings: Vec<_> =
        counts.split(' ').chain(settings.split(' ')).map(|setting| format!("--set=guards.{setting}")).collect();
    let arguments: Vec<_> = ["replay", "log"].into_iter().chain(settings.iter().map(String::as_str)).collect();
    let report = scratch.write("project/log", log.jsonl()).json(&arguments);
    let row = |verdict: &Value| {
        format!(
            "{}.{} {} {}",
            verdict["turn"],
            verdict["step"],
            verdict["rule"].as_str().unwrap(),
            verdict["text"].as_str().unwrap()
        )
    };
    report["verdicts"].as_array().unwrap().iter().map(row).collect()
}

fn same(log: Log, steps: usize) -> Log {
    (0..steps).fold(log, |log, _| log.step("", "{}", "same"))
}

#[test]
fn by_default_only_the_silent_step_and_stale_todo_rules_are_on() {
    let scratch = Scratch::new();
    scratch.write("project/log", same(same(Log::new(), 1).todos(&["in_progress"]).wait(9999), 7).jsonl());
    let report = scratch.json(&["replay", "log"]);
    assert_eq!((&report["steps"], each(&report["verdicts"], "rule")), (&json!(8), vec!["silent-step", "stale-todo"]));
    let text = &report["verdicts"][0]["text"];
    assert_eq!(
        report["verdicts"][0],
        json!({ "turn": 1, "step": 3, "plugin": "guards", "rule": "silent-step", "action": "remind", "text": text })
    );
    assert_has(text, "2 step(s) without a word");
    assert_has(scratch.json(&["replay", "log", "--set", "guards.language=zh"]), "连续 2 步");
}

#[test]
fn silence_is_remarked_on_once_a_run_and_only_visible_text_ends_the_run() {
    let thinking = json!([{ "type": "reasoning", "text": "Hmm" }, { "type": "text", "text": " \n" }]);
    let log = Log::new().step_start().reply(thinking).silent(4).step("Found it.", "{}", "").silent(3);
    assert_eq!(replay(&log, "maxSilentSteps=2"), ["1.3 silent-step 2", "1.9 silent-step 2"]);
}

#[test]
fn the_human_and_a_new_turn_reset_the_counts_and_nothing_else_does() {
    let then_two = |log: Log| replay(&log.silent(2), "maxSilentSteps=2");
    assert_eq!(then_two(Log::new().silent(1).message("user", "Go on")), [""; 0]);
    assert_eq!(then_two(Log::new().silent(1).turn()), [""; 0]);
    assert_eq!(then_two(Log::new().silent(1).message("plugin", "Notice")), ["1.3 silent-step 2"]);

    let mut compacted = Log::new().silent(1).message("user", "Summary");
    compacted.events.last_mut().unwrap()["surfaceOp"] = json!({ "op": "replace" });
    assert_eq!(then_two(compacted), ["1.3 silent-step 2"]);
    // It is logged after the start of the step that it arrives with.
    assert_eq!(replay(&Log::new().silent(2).step_start().message("user", "Wait"), "maxSilentSteps=2"), [""; 0]);
}

#[test]
fn silent_time_counts_from_text_and_again_from_each_reminder() {
    let log = Log::new()
        .silent(1)
        .wait(59)
        .silent(1)
        .wait(2)
        .silent(1)
        .wait(59)
        .silent(1)
        .wait(1)
        .step("Here.", "{}", "")
        .wait(59)
        .silent(1);
    assert_eq!(replay(&log, "maxSilentSeconds=60"), ["1.3 silent-time 61", "1.5 silent-time 121"]);
}

#[test]
fn repeats_are_judged_by_meaning_and_narration_does_not_excuse_them() {
    let log =
        Log::new().step("", r#"{"a":5,"b":"é"}"#, "1").step("Trying again.", r#"{ "b": "\u00e9", "a": 5.0 }"#, "2");
    assert_eq!(replay(&log.silent(1), "repeatLimit=2"), ["1.3 repeat 2"]);
    assert_eq!(replay(&same(Log::new(), 7), "repeatLimit=3"), ["1.4 repeat 3", "1.7 repeat 6"]);
    assert_eq!(replay(&same(same(Log::new(), 1).say("A plain reply"), 2), "repeatLimit=2"), [""; 0]);
}

#[test]
fn a_cycle_needs_the_same_results_and_then_counts_afresh() {
    let rounds = |result: fn(usize) -> String| {
        (0..5).fold(Log::new(), |log, round| log.step("", "1", "a").step("", "2", &result(round)))
    };
    assert_eq!(replay(&rounds(|_| "b".into()), "cycleLimit=2 repeatAction=stop"), ["1.5 cycle 2", "1.9 cycle 2"]);
    assert_eq!(replay(&rounds(|round| format!("{round}% done")), "cycleLimit=2"), [""; 0]);
}

#[test]
fn a_todo_list_goes_stale_only_with_an_item_in_progress_and_within_its_turn() {
    let with = |statuses: &[&str]| Log::new().silent(1).todos(statuses);
    assert_eq!(
        replay(&with(&["in_progress", "in_progress", "pending"]).silent(5), "maxStaleTodoSteps=2"),
        ["1.4 stale-todo 2/2", "1.6 stale-todo 4/2"]
    );
    assert_eq!(replay(&with(&["pending", "completed"]).silent(5), "maxStaleTodoSteps=2"), [""; 0]);
    assert_eq!(replay(&with(&["in_progress"]).turn().silent(5), "maxStaleTodoSteps=2"), [""; 0]);
    assert_eq!(
        replay(&with(&["in_progress"]).silent(1).message("user", "Go on").silent(3), "maxStaleTodoSteps=2"),
        ["1.5 stale-todo 2/1"]
    );

    let arguments = r#"{"todos":[{"status":"in_progress"}]}"#;
    let call = json!([{ "type": "tool-call", "id": "c", "name": "todo_write", "arguments": arguments }]);
    assert_eq!(replay(&Log::new().step_start().reply(call).silent(5), "maxStaleTodoSteps=2"), [""; 0]);
}

#[test]
fn reminders_come_in_the_tables_order_and_a_stop_comes_alone_and_ends_the_turn() {
    let log = same(same(same(Log::new().todos(&["in_progress"]), 2).wait(5), 3).turn(), 3);
    let all = "maxSilentSteps=2 maxSilentSeconds=5 repeatLimit=2 cycleLimit=2 maxStaleTodoSteps=2";
    assert_eq!(
        replay(&log, all)[..5],
        ["1.3 silent-step 2", "1.3 silent-time 5", "1.3 repeat 2", "1.3 cycle 2", "1.3 stale-todo 2/1"]
    );
    assert_eq!(replay(&log, &format!("{all} repeatAction=stop")), ["1.3 repeat 2", "2.3 repeat 2"]);
}

#[test]
fn older_flat_events_and_half_an_emoji_are_read() {
    let flat = |log: Log| {
        log.step_start()
            .event("assistant/message", json!({ "content": [{ "type": "text", "text": "" }] }))
            .event("tool/result", json!({ "callId": "c", "content": "HALF" }))
    };
    let scratch = Scratch::new();
    scratch.write("project/log", flat(flat(flat(Log::new()))).jsonl().replace("HALF", r"\ud83d"));
    assert_eq!(each(&scratch.json(&["replay", "log"])["verdicts"], "rule"), ["silent-step"]);
}

fn frames(jsonl: &str) -> Vec<u8> {
    jsonl.split_inclusive('\n').flat_map(|line| zstd::encode_all(line.as_bytes(), 1).unwrap()).collect()
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let (scratch, jsonl) = (Scratch::new(), Log::new().silent(3).jsonl());
    let clean = scratch.write("project/log", &jsonl).json(&["replay", "log"]);
    let windows = format!("\u{feff}{}\r\n", jsonl.replace('\n', "\r\n"));
    for bytes in [
        frames(&jsonl),
        jsonl.trim_end().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
    ] {
        assert_eq!(scratch.run_with_input(&["replay", "-", "--json"], &bytes).json(), clean);
    }
}

#[test]
fn a_torn_end_gives_the_earlier_steps_and_a_warning() {
    let (scratch, jsonl) = (Scratch::new(), Log::new().silent(3).say("Torn").jsonl());
    for mut bytes in [frames(&jsonl), jsonl.into()] {
        bytes.truncate(bytes.len() - 9);
        let report = scratch.write("project/log", bytes).json(&["replay", "log"]);
        assert_eq!((&report["steps"], each(&report["diagnostics"], "level")), (&json!(3), vec!["warning"]));
        assert_has(said(&report), "log: the log breaks off at line 13");
    }
}

#[test]
fn damage_is_an_error_that_names_the_file_and_the_cause() {
    let (scratch, jsonl) = (Scratch::new(), Log::new().silent(3).jsonl());
    let damaged_frame = [frames(&jsonl), b"junk".into(), frames(&jsonl)].concat();
    let cases: [(Vec<u8>, &str); 8] = [
        (jsonl.replacen("\"step/start\"}", "\"step/st", 1).into(), "line 3 is not valid JSON"),
        (jsonl.replacen("\"step\":1", "\"step\":\"x\"", 1).into(), "line 3: the `step/start` event has no `step`"),
        (damaged_frame, "it is damaged at line 12"),
        (jsonl.replace("\"version\":0", "\"version\":7").into(), "its format version is 7"),
        (format!("{jsonl}{}\n{{}}\n", "[".repeat(200)).into(), "recursion limit"),
        (format!("{jsonl}\"{}\"\n", "x".repeat(1 << 20)).into(), "line 12 is past the limit of 1 MiB"),
        (b"\x89PNG\r\n\x1a\n\0\0".into(), "not a dsh session log"),
        (Vec::new(), "it is empty"),
    ];
    for (bytes, cause) in cases {
        let stderr = scratch.write("project/my.log", bytes).fails(&[
            "replay",
            "my.log",
            "--set",
            "stockade.limits.messageMiB=1",
        ]);
        assert!(stderr.starts_with("error: my.log: ") && stderr.contains(cause), "{stderr}");
    }
    assert_has(scratch.fifo("project/pipe").fails(&["replay", "pipe"]), "pipe: it is not a regular file");
}
