//! The protocol itself: framing, order, cancellation, sessions and scopes.

use std::sync::Arc;

use serde_json::{Value, json};
use stockade_host::vfs::Memory;

use crate::support::log::Log;
use crate::support::*;

fn pre_step(session: &str, step: u32, events: &[Value]) -> Value {
    json!({ "session": session, "turn": 1, "step": step, "time": 0, "events": events })
}

fn rules(decision: &Value) -> Vec<&str> {
    each(&decision["verdicts"], "rule")
}

#[test]
fn the_handshake_comes_first_and_names_the_versions_spoken() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch);
    assert_eq!(server.error("skills/snapshot", json!({})).0, -32600);
    let id = server.send("initialize", json!({ "protocol": 99 }));
    assert_eq!(
        server.response(id)["error"]["data"],
        json!({ "supported": [1] })
    );
    assert_eq!(
        server.call("initialize", json!({ "protocol": 1 })),
        json!({ "protocol": 1, "version": env!("CARGO_PKG_VERSION"), "profile": "default" })
    );
}

#[test]
fn a_malformed_line_gets_an_error_and_the_server_goes_on() {
    let scratch = Scratch::new();
    let mut server = scratch.set("stockade.limits.messageMiB", "1").serve();
    let (deep, long) = (
        "[".repeat(129) + &"]".repeat(129),
        format!("\"{}\"", "x".repeat(3 << 20)),
    );
    for (line, code) in [
        (&b"{oops"[..], -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (long.as_bytes(), -32700),
        (b"[]", -32600),
        (b"{}", -32600),
    ] {
        server.write_line(line);
        assert_eq!(
            server.receive(|message| message.get("id") == Some(&Value::Null))["error"]["code"],
            code
        );
    }
    assert_eq!(server.error("no/such", json!({})).0, -32601);
    assert_eq!(
        server.error("skills/load", json!({ "name": "gone" })).0,
        -32003
    );
    assert_has(
        server
            .error(
                "session/preStep",
                json!({ "session": "s", "turn": "one", "step": 1 }),
            )
            .1,
        "`turn`",
    );
    assert_has(
        server
            .error("skills/snapshot", json!({ "cwd": "relative" }))
            .1,
        "`cwd`",
    );
    assert_eq!(server.catalog()["complete"], true);
}

#[test]
fn only_depth_counts_against_the_limit_on_levels() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    for list in [
        "[".repeat(128) + &"]".repeat(128),
        json!(vec![json!({}); 200]).to_string(),
    ] {
        server.write_line(list);
        let answer = server.receive(|message| message.get("id") == Some(&Value::Null));
        assert_has(
            answer["error"]["message"].as_str().unwrap(),
            "one JSON object",
        );
    }
}

#[test]
fn events_are_a_list_and_each_is_read_whole() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    for events in [json!({ "a": 1 }), json!("x"), Value::Null] {
        let params = json!({ "session": "s", "events": events });
        assert_has(
            server.error("session/events", params).1,
            "`events`: expected a list",
        );
    }
    let reply = |text| json!({ "kind": "reply", "text": text, "calls": [] });
    let events = [reply("a\0b\n"), reply(""), reply("")];
    let step = json!({ "session": "s", "turn": 1, "step": 4, "events": events, "claimed": [] });
    let answer = server.call("session/preStep", step);
    assert_eq!(each(&answer["verdicts"], "rule"), ["silent-step"]);
    assert_eq!(answer["diagnostics"], json!([]));
}

#[test]
fn an_event_that_was_cut_inside_an_emoji_is_read() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    let reply = |text| json!({ "kind": "reply", "text": text, "calls": [] });
    let params = pre_step("s", 4, &[reply("HALF"), reply(""), reply("")]);
    let request =
        json!({ "jsonrpc": "2.0", "id": 99, "method": "session/preStep", "params": params });
    server.write_line(request.to_string().replace("HALF", r"\ud83d"));
    let answer = &server.response(99)["result"];
    assert_eq!(rules(answer), ["silent-step"]);
    assert_eq!(answer["diagnostics"], json!([]));
}

#[test]
fn when_stdin_closes_it_answers_what_it_has_and_exits() {
    let scratch = Scratch::new();
    let mut server = scratch.skill("home/.dsh/skills", "a").serve();
    let id = server.send("skills/snapshot", json!({}));
    assert_eq!(server.finish(), 0);
    assert_eq!(names(&server.response(id)["result"]), ["a"]);
}

#[test]
fn a_slow_request_holds_up_no_other_and_can_be_cancelled() {
    let scratch = Scratch::new();
    let mut server = scratch.rogue("limits.toolMs = 3600000", "loop").serve();
    // More than the pool has instances: a cancelled call must give its place back, and is no
    // failure.
    for _ in 0..6 {
        let slow = server.send(
            "tools/call",
            json!({ "name": "rogue_tool", "arguments": {} }),
        );
        assert_eq!(
            each(&server.call("tools/list", json!({}))["tools"], "name"),
            ["rogue_tool"]
        );
        server.write_line(
            json!({ "jsonrpc": "2.0", "method": "$/cancel", "params": { "id": slow } }).to_string(),
        );
        assert_eq!(server.response(slow)["error"]["code"], -32800);
    }
    assert_eq!(
        server.call("plugins/list", json!({}))["plugins"][3]["health"],
        json!({ "state": "ok" })
    );
}

#[test]
fn a_plugins_slow_tools_do_not_hold_up_its_other_calls() {
    let (scratch, silent) = (
        Scratch::new(),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let host = silent.local_addr().unwrap();
    scratch.rogue(
        &format!("permissions.http = ['{host}']\nlimits = {{ toolMs = 3600000, stepMs = 100 }}"),
        "http",
    );
    let mut server = scratch
        .set("rogue.target", &format!("http://{host}/"))
        .serve();
    let _waiting: Vec<_> = (0..4)
        .map(|_| {
            (
                server.send("tools/call", json!({ "name": "rogue_tool" })),
                silent.accept(),
            )
        })
        .collect();
    assert_has(
        said(&server.call("session/preStep", pre_step("s", 1, &[]))),
        "the limit of 100 ms",
    );
}

#[test]
fn a_sessions_requests_run_in_order_however_many_are_sent_ahead() {
    let scratch = Scratch::new();
    let mut server = scratch
        .rogue("limits.stepMs = 10000", "count-calls")
        .serve();
    let sent: Vec<_> = (0..3000)
        .map(|number| server.send("session/preStep", pre_step(["a", "b"][number % 2], 1, &[])))
        .collect();
    for (number, id) in sent.into_iter().enumerate() {
        assert_eq!(
            server.response(id)["result"]["verdicts"][0]["text"],
            (number / 2).to_string()
        );
    }
    server.call("session/close", json!({ "session": "a" }));
    assert_eq!(
        server.call("session/preStep", pre_step("a", 1, &[]))["verdicts"][0]["text"],
        "0"
    );
}

#[test]
fn past_its_bound_a_server_that_waits_for_its_client_answers_busy() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    server.on_request = Box::new(|_, _| None);
    let last = (0..1025)
        .map(|_| server.send("skills/snapshot", json!({ "workspace": "client:silent" })))
        .max()
        .unwrap();
    assert_eq!(server.response(last)["error"]["code"], -32002);
}

#[test]
fn catching_up_discards_old_verdicts_and_events_may_be_sent_again() {
    let scratch = Scratch::new();
    let mut server = scratch.serve();
    assert_eq!(
        rules(&server.call(
            "session/preStep",
            pre_step("late", 4, &Log::new().silent(3).events)
        )),
        [""; 0]
    );

    let events = Log::new().silent(2).events;
    server.call(
        "session/events",
        json!({ "session": "resent", "events": events[..4] }),
    );
    assert_eq!(
        rules(&server.call("session/preStep", pre_step("resent", 3, &events))),
        ["silent-step"]
    );
    assert_eq!(
        rules(&server.call("session/preStep", pre_step("resent", 3, &events))),
        [""; 0]
    );
}

#[test]
fn a_claimed_message_resets_the_counts_and_is_not_seen_twice() {
    let scratch = Scratch::new();
    let mut server = scratch.rogue("", "show-events").serve();
    let events = Log::new()
        .silent(2)
        .step_start()
        .message("user", "Wait")
        .events;
    let mut claiming = pre_step("s", 3, &events[..7]);
    claiming["claimed"] = json!([events[8]["data"]]);
    let decision = server.call("session/preStep", claiming);
    assert_eq!(rules(&decision), ["rogue"]);
    assert_has(&decision, "HumanMessage");
    assert_lacks(
        server.call("session/preStep", pre_step("s", 4, &events)),
        "HumanMessage",
    );
}

#[test]
fn settings_apply_from_the_next_step_and_a_skipped_step_clears_the_counts() {
    let scratch = Scratch::new();
    let mut server = scratch.set("guards.maxSilentSteps", "9").serve();
    let mut step = |session: &str, step: u32| {
        server.call(
            "session/preStep",
            pre_step(session, step, &Log::new().silent(step as usize - 1).events),
        )
    };
    assert_eq!(
        [rules(&step("kept", 3)), rules(&step("skipped", 3))],
        [[""; 0]; 2]
    );
    scratch.set("guards.enabled", "false");
    step("skipped", 4);
    scratch
        .set("guards.enabled", "true")
        .set("guards.maxSilentSteps", "3");
    assert_eq!(
        (rules(&step("kept", 4)), rules(&step("skipped", 5))),
        (vec!["silent-step"], vec![])
    );
}

#[test]
fn scopes_and_the_harnesss_own_settings_shape_a_view() {
    let scratch = Scratch::new();
    let mut server = scratch
        .skill("project/.dsh/skills", "a")
        .skill("home/mine", "b")
        .skill("theirs", "b")
        .skill("theirs", "c")
        .serve();
    scratch.set("skills-fs.customSkillDirs", r#"["~/mine"]"#);
    server.call("scope/set", json!({ "scope": "agent" }));
    server.call(
        "skills/register",
        json!({ "scope": "agent", "skill": { "name": "a", "description": "scoped", "content": "x" } }),
    );
    let inherit =
        json!({ "skills-fs.customSkillDirs": [scratch.path("theirs")], "skills-fs.unknown": 1 });
    let catalog = server.call(
        "skills/snapshot",
        json!({ "scope": "agent", "inherit": inherit }),
    );
    assert_eq!(
        each(&catalog["skills"], "description"),
        ["scoped", "home/mine", "theirs"]
    );
    assert_has(said(&catalog), "a setting of the harness was ignored");
    assert_eq!(names(&server.catalog()), ["a", "b"]);
    server.call("scope/remove", json!({ "scope": "agent" }));
    assert_eq!(
        server
            .error("skills/snapshot", json!({ "scope": "agent" }))
            .0,
        -32003
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn from_a_remote_workspace_a_host_skill_has_no_path_for_the_model_and_its_resources_are_confined() {
    let (scratch, files) = (Scratch::new(), Arc::new(Memory::default()));
    scratch
        .skill("home/.dsh/skills", "mine")
        .skill("home/.dsh/skills", "other")
        .skill("pack", "packed")
        .write("pack/packed/notes.md", "Packed notes");
    scratch
        .write("home/.dsh/skills/mine/docs/list.md", "A list")
        .write("home/.dsh/skills/mine/logo.png", b"\x89\0")
        .link("home/.dsh/skills/mine/out.md", "../other/SKILL.md");
    files.write("/app/.dsh/skills/theirs/SKILL.md", skill("theirs", "x"));
    let mut server = scratch.add(&scratch.at("pack")).serve();
    server.serve_files(files);
    let at = |name: &str, path: &str| json!({ "workspace": "client:box", "cwd": "/app", "name": name, "path": path });

    let resources: Vec<_> = ["mine", "packed", "theirs"]
        .map(|name| server.call("skills/load", at(name, ""))["resources"].take())
        .into();
    assert_eq!(
        resources,
        [
            json!({ "via": "server" }),
            json!({ "via": "server" }),
            json!({ "via": "path", "path": "/app/.dsh/skills/theirs" })
        ]
    );
    assert_eq!(
        server.catalog()["skills"][0]["resources"]["path"],
        scratch.at("home/.dsh/skills/mine")
    );

    assert_eq!(
        server.call("skills/resource", at("mine", "docs/list.md")),
        json!({ "text": "A list" })
    );
    assert_eq!(
        server.call("skills/resource", at("packed", "notes.md")),
        json!({ "text": "Packed notes" })
    );
    assert_eq!(
        server.call("skills/resource", at("mine", "logo.png")),
        json!({ "base64": "iQA=" })
    );
    assert_eq!(
        server.call("skills/resource", at("mine", "docs")),
        json!({ "entries": [{ "name": "list.md", "kind": "file" }] })
    );
    scratch.write("home/.dsh/skills/flat.md", skill("flat", "x"));
    server.call("fs/observed", json!({}));
    assert_has(
        server
            .error("skills/resource", at("flat", "other/SKILL.md"))
            .1,
        "no folder of its own",
    );
    for path in ["../other/SKILL.md", "/etc/passwd", "out.md"] {
        let (code, message) = server.error("skills/resource", at("mine", path));
        assert!(
            code == -32602 && !message.contains(&scratch.at("home")),
            "{message}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_session_follows_the_working_directory_with_its_state_and_keeps_its_workspace() {
    let scratch = Scratch::new();
    scratch
        .rogue("mounts.all = { anchor = 'project' }", "read")
        .set("rogue.target", "all:name");
    scratch
        .write("project/name", "first")
        .write("other/name", "second")
        .folder("other/.git");
    let mut server = scratch.serve();
    let remote = Memory::default();
    remote.write(scratch.path("other/name"), "remote");
    server.serve_files(Arc::new(remote));
    let mut step = |mut params: Value| {
        (params["turn"], params["step"]) = (1.into(), 1.into());
        each(&server.call("session/preStep", params)["verdicts"], "text").join(" ")
    };
    let (silent, other) = (Log::new().silent(2).events, scratch.at("other"));

    assert_has(
        step(json!({ "session": "s", "events": &silent[..4] })),
        "first",
    );
    let moved = step(json!({ "session": "s", "cwd": other, "events": &silent[5..] }));
    assert!(
        moved.contains("second") && moved.contains("2 step(s)"),
        "{moved}"
    );
    assert_has(step(json!({ "session": "s" })), "second");

    step(json!({ "session": "remote", "workspace": "client:box" }));
    assert_has(step(json!({ "session": "remote", "cwd": other })), "remote");
}
