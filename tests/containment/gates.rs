//! Gates can only tighten, and fail closed.

use super::*;

const READS: &str = "permissions.conversation = true";

fn rule_on(trial: &mut Trial, tool: &str, path: &str) -> Value {
    trial.call("gate/call", json!({ "tool": tool, "arguments": { "path": path } }))
}

#[test]
fn a_crashing_gate_counts_as_ask_for_the_tools_that_it_covers_even_while_suspended() {
    let mut trial = Trial::of("trap", "");
    for _ in 0..4 {
        assert_eq!(rule_on(&mut trial, "bash", "a")["ruling"], "ask");
    }
    assert_has(said(&rule_on(&mut trial, "read", "a")), "suspended");
    assert_eq!(rule_on(&mut trial, "write", "a"), json!({ "ruling": "pass", "diagnostics": [] }));
}

#[test]
fn a_result_that_a_gate_failed_to_check_is_withheld() {
    for misdeed in ["trap", "bad-range"] {
        let result = Trial::of(misdeed, READS).call("gate/result", json!({ "tool": "read", "texts": [CANARY] }));
        assert!(result.get("texts").is_none() && result["withheld"].is_string(), "{result}");
    }
}

#[test]
fn without_conversation_a_gate_sees_neither_arguments_nor_results() {
    let mut trial = Trial::of("ask", "");
    assert_eq!(rule_on(&mut trial, "read", CANARY)["reason"], "None");
    trial.scratch.set("rogue.misdeed", "trap");
    assert_eq!(
        trial.call("gate/result", json!({ "tool": "read", "texts": ["text"] })),
        json!({ "texts": ["text"], "diagnostics": [] })
    );
}

#[test]
fn the_strictest_gate_wins_and_the_host_does_the_redacting() {
    let mut trial = Trial::of("ask", READS);
    trial.scratch.add(&trial.scratch.example_package("gate", "env-gate"));
    let rulings = [("write", "a"), ("read", "a"), ("read", ".env")].map(|(tool, path)| rule_on(&mut trial, tool, path));
    assert_eq!(
        (each(&json!(rulings), "ruling"), each(&json!(rulings), "plugin")),
        (vec!["pass", "ask", "deny"], vec!["", "rogue", "env-gate"])
    );
    let result =
        trial.call("gate/result", json!({ "tool": "read", "texts": ["a", format!("key: sk-0123456789-{CANARY}.")] }));
    assert_eq!(result["texts"], json!(["a", "key: [redacted by Stockade]."]));
}

#[test]
fn a_gate_that_cannot_load_or_cannot_be_known_still_fails_closed() {
    let scratch = Scratch::new();
    let ruling = || scratch.serve().call("gate/call", json!({ "tool": "bash", "arguments": {} }))["ruling"].take();
    let published = || serde_json::from_str::<Value>(&scratch.read("stockade/profiles/default/gates.json")).unwrap();
    scratch.rogue(READS, "");
    assert_eq!(
        (ruling(), published()),
        (
            json!("pass"),
            json!({ "format": 1, "gates": [{ "plugin": "rogue", "tools": ["bash", "read"], "results": true }] })
        )
    );

    scratch.write("stockade/profiles/default/settings.toml", "not = toml = at all");
    assert_eq!(ruling(), "ask");
    scratch.remove("stockade/profiles/default/settings.toml").remove("stockade/packages");
    assert_eq!(ruling(), "ask");
    scratch.write("stockade/profiles/default/plugins.lock", "{");
    assert_has(scratch.serve().error("gate/call", json!({ "tool": "bash" })).1, "the gates are unknown");
    assert_eq!(each(&published()["gates"], "plugin"), ["rogue"]);
}
