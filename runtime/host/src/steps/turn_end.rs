//! Tells plugins that a turn has ended.

use std::sync::Arc;

use futures_util::future::join_all;

use crate::limits::Limit;
use crate::place::{Place, Projects};
use crate::sandbox::bindings::turn_end as wit;
use crate::sandbox::{Job, Messages, Outcome, Plugin};
use crate::{Diagnostic, Level};

/// What the turn-end hooks are told.
pub struct EndedTurn {
    pub turn: wit::Turn,
    pub transcript: Messages,
}

impl EndedTurn {
    pub async fn announce(&self, plugins: &[Arc<Plugin>], place: &Place, projects: &Projects) -> Vec<Diagnostic> {
        let hooks = plugins.iter().filter(|plugin| plugin.spec.hears_turn_end);
        join_all(hooks.map(|plugin| self.tell(plugin, place, projects))).await.concat()
    }

    async fn tell(&self, plugin: &Plugin, place: &Place, projects: &Projects) -> Vec<Diagnostic> {
        let job = Job { messages: self.transcript.clone(), ..plugin.job(place, projects, Limit::TurnEndTime, 0).await };
        let Outcome { answer, files, mut diagnostics, .. } = plugin
            .call(job, async |instance| {
                let (guest, store) = instance.export(|exports| &exports.turn_end)?;
                guest.call_turn_ended(store, &self.turn).await
            })
            .await;
        diagnostics.extend(answer.and_then(Result::err).map(|problem| plugin.report(Level::Error, problem, &files)));
        diagnostics
    }
}
