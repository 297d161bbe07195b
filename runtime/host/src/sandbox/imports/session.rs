//! The imports that tell a plugin about its call's session: `context`, `history` and
//! `conversation`.

use crate::limits::Limit;
use crate::locale::{Language, join};
use crate::manifest::Permission;
use crate::place::Site;
use crate::sandbox::bindings::{context, conversation, history};
use crate::sandbox::state::State;
use crate::sandbox::{Context, Messages, Recent};
use crate::text::{excerpt, sha256};
use crate::{Diagnostic, t};

const MAX_MODEL_NAME: usize = 300;
/// The consent to each of these says that the plugin sees tool names and timing, or more.
const SEES_EVENTS: [Permission; 5] = [
    Permission::Observe,
    Permission::Remind,
    Permission::Stop,
    Permission::SendBack,
    Permission::Conversation,
];

impl context::Host for State {
    async fn current(&mut self) -> wasmtime::Result<context::Info> {
        let context = Context::current();
        let mut info = context::Info {
            session: None,
            is_subagent: false,
            model: None,
            harness: context.harness.map(|harness| harness.name.into()),
            language: <&str>::from(Language::current()).into(),
            cwd: None,
        };
        // Without a site, the answer is kept for other sessions.
        if let Some((place, projects)) = self.site.as_deref() {
            let probe = Site { place, projects }.probe().await;
            let hash = |id| sha256(format!("stockade session {id}"))[..32].to_owned();
            info.session = context.session.as_ref().map(hash);
            info.is_subagent = context.is_subagent;
            info.model = (context.model.as_ref()).map(|name| excerpt(name, MAX_MODEL_NAME).into());
            info.cwd = probe
                .project
                .as_ref()
                .ok()
                .map(|project| join(project.cwd.iter().map(|segment| segment.display()), "/"));
        }
        Ok(info)
    }
}

impl history::Host for State {
    fn details(&mut self) -> wasmtime::Result<Vec<history::Detail>> {
        let details = self.recent().map(|recent| recent.details.clone());
        Ok(details.unwrap_or_default())
    }

    fn essentials(&mut self) -> wasmtime::Result<Vec<u64>> {
        let details = self.recent().map_or(&[][..], |recent| &recent.details);
        let calls = details.iter().flat_map(|detail| &detail.calls);
        Ok(calls.map(|call| call.essentials).collect())
    }

    fn get_recap(&mut self) -> wasmtime::Result<history::Recap> {
        let recap = self.past.state.as_ref().zip(self.recent());
        let (state, events) = recap
            .map(|(state, recent)| (state.clone(), recent.events.clone()))
            .unwrap_or_default();
        Ok(history::Recap { state, events })
    }
}

impl conversation::Host for State {
    fn messages(
        &mut self,
    ) -> wasmtime::Result<Result<Vec<conversation::Message>, conversation::Error>> {
        if !self.terms.spec.granted.contains(&Permission::Conversation) {
            let what = t!("sandbox-conversation-not-granted");
            self.files
                .deny(Diagnostic::warning(t!("sandbox-denied", what)), what);
            return Ok(Err(conversation::Error::Denied));
        }
        self.terms.check()?;
        let fits = |messages: &[_]| {
            messages.iter().map(Messages::size_of).sum::<usize>()
                <= self.terms.spec.limits.size(Limit::Memory) / 4
        };
        Ok(match &self.past.messages {
            Messages::None => Ok(Vec::new()),
            Messages::Some(messages) if fits(messages) => Ok(messages.to_vec()),
            Messages::Some(_) | Messages::TooLarge => Err(conversation::Error::TooLarge),
        })
    }
}

impl State {
    fn recent(&self) -> Option<&Recent> {
        let granted = &self.terms.spec.granted;
        let may_see = SEES_EVENTS.iter().any(|held| granted.contains(held));
        self.past.recent.as_deref().filter(|_| may_see)
    }
}
