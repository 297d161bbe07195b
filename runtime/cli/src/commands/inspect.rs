//! `audit` and `doctor`.

use serde_json::json;
use stockade_host::{AuditEntry, Level, Runtime};

use crate::invocation::Invocation;
use crate::output::{Done, Output, PLAIN, with_progress};

pub fn audit(plugin: Option<&str>, last: usize, runtime: &Runtime, output: Output) -> Done {
    let mut entries = runtime.audit();
    entries.retain(|entry| plugin.is_none_or(|plugin| entry.plugin == plugin));
    entries.drain(..entries.len().saturating_sub(last));
    output.show(&json!({ "entries": entries }), [], |page| {
        let row = |entry: &AuditEntry| {
            let time = humantime::format_rfc3339_seconds(
                std::time::UNIX_EPOCH + std::time::Duration::from_millis(entry.time_ms.min(LATEST_MS)),
            );
            [time.to_string(), format!("{:?}", entry.kind).to_lowercase(), entry.plugin.clone(), entry.detail.clone()]
        };
        match entries.as_slice() {
            [] => {
                let about = plugin.map(|plugin| format!(" for `{plugin}`")).unwrap_or_default();
                page.line(PLAIN, format!("Nothing has been recorded{about}."))
            }
            entries => page.table(["TIME", "EVENT", "PLUGIN", "DETAIL"], entries.iter().map(row)),
        }
    })
}

/// The last second that RFC 3339 can write.
const LATEST_MS: u64 = 253_402_300_799_000;

pub async fn doctor(Invocation { runtime, place }: &Invocation, output: Output) -> Done {
    let checks = with_progress("Checking", runtime.doctor(place)).await;
    let diagnostics: Vec<_> = checks.iter().flat_map(|check| &check.diagnostics).collect();
    output.show(&json!({ "checks": checks, "diagnostics": diagnostics }), diagnostics.iter().copied(), |page| {
        let row = |check: &stockade_host::Check| {
            let (state, found) =
                match check.diagnostics.iter().find(|said| said.level == Level::Error).or(check.diagnostics.first()) {
                    None => ("ok", &check.found),
                    Some(said) => (if said.level == Level::Error { "error" } else { "warning" }, &said.message),
                };
            [check.subject.clone(), state.into(), found.clone()]
        };
        page.table(["CHECK", "STATE", "FOUND"], checks.iter().map(row));
    })
}
