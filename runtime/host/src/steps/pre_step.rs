//! Calls one pre-step hook, and checks its answer against its limits and grants.

use super::event::{Action, Decision, Verdict};
use super::history::Moment;
use crate::limits::Limit;
use crate::manifest::{Hook, MAX_VERDICTS, Permission};
use crate::place::Site;
use crate::sandbox::bindings::pre_step as wit;
use crate::sandbox::{Job, Outcome, Past, Plugin, Refusal};
use crate::text::is_label;
use crate::{lazy_t, t};

pub use wit::Outcome as Answer;

pub async fn call(
    plugin: &Plugin,
    moment: &Moment,
    state: &[u8],
    site: Site<'_>,
) -> Outcome<Answer> {
    let state = if moment.follows_a_gap { &[] } else { state };
    let job = Job {
        past: Past {
            messages: moment.content.clone(),
            recent: Some(moment.recent.clone()),
            state: None,
        },
        ..plugin.job(Hook::PreStep, site).await
    };
    plugin
        .call(job, async |instance| {
            let (guest, store) = instance.export(|exports| &exports.pre_step)?;
            let answer = guest
                .call_before_step(store, moment.next, &moment.recent.events, state)
                .await?;
            answer.iter().try_for_each(|answer| check(plugin, answer))?;
            Ok(answer)
        })
        .await
}

/// Adds to `decision` the verdicts that the plugin may give, under its name.
pub fn admit(plugin: &Plugin, verdicts: Vec<wit::Verdict>, decision: &mut Decision) {
    for wit::Verdict { rule, action, text } in verdicts {
        let (action, permission) = match action {
            wit::Action::Remind => (Action::Remind, Permission::Remind),
            wit::Action::Stop => (Action::Stop, Permission::Stop),
        };
        if plugin.may(&permission) {
            decision.verdicts.push(Verdict {
                plugin: plugin.name().to_owned(),
                rule,
                action,
                text,
            });
        } else {
            decision
                .diagnostics
                .push(plugin.denial(&t!("hook-verdict-needs-permission", permission)));
        }
    }
}

fn check(plugin: &Plugin, answer: &Answer) -> wasmtime::Result<()> {
    let limits = &plugin.spec.limits;
    limits.check(Limit::State, lazy_t!("hook-its-state"), answer.state.len())?;
    check_verdicts(plugin, &answer.verdicts, |verdict| {
        (&verdict.rule, &verdict.text)
    })
}

pub fn check_verdicts<T>(
    plugin: &Plugin,
    verdicts: &[T],
    rule_and_text: fn(&T) -> (&str, &str),
) -> wasmtime::Result<()> {
    let limits = &plugin.spec.limits;
    Refusal::if_too_many(verdicts.len(), MAX_VERDICTS, |most| {
        t!("hook-too-many-verdicts", most)
    })?;
    for (rule, text) in verdicts.iter().map(rule_and_text) {
        limits.check(Limit::Text, lazy_t!("hook-verdict-text"), text.len())?;
        if !is_label(rule) || text.trim().is_empty() {
            return Err(Refusal::Malformed(t!("hook-malformed-verdict")).into());
        }
    }
    Ok(())
}
