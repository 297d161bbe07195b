//! Tries a candidate before it is installed, so that one which cannot run never replaces one which can.

use std::sync::Arc;

use super::{Candidate, Runtime};
use crate::config::{Schema, Settings};
use crate::home::packages;
use crate::limits::Limit;
use crate::manifest::Permission;
use crate::plugins::{Anchors, Installed, Package};
use crate::sandbox::bindings::{events::Step, skill_provider::Origin};
use crate::sandbox::{Instance, Job, Plugin};
use crate::vfs::{Memory, Project, Reach};
use crate::{Error, Result};

impl Runtime {
    /// Any candidate must start. An update must also get through the calls that ask nothing of the
    /// world, with an empty project, empty data and no network.
    pub(super) async fn try_out(&self, candidate: &Candidate) -> Result<()> {
        let Some((_, program)) = &candidate.compiled else { return Ok(()) };
        let (setup, context, name) = (self.setup(), &self.0.context, &candidate.consent.name);
        let is_update = candidate.replaces.is_some() && !candidate.is_installed();
        let scratch = packages::scratch().map_err(Error::Failed)?;
        let installed = Installed {
            locked: candidate.locked.clone(),
            folder: scratch.path().join("package"),
            data: scratch.path().join("data"),
        };
        let manifest = Arc::new(candidate.contents.manifest.clone());
        let mut granted: Vec<_> = manifest
            .requests()
            .into_iter()
            .filter(|request| setup.lock.as_ref().is_none_or(|lock| !lock.is_revoked(name, request)))
            .collect();
        granted.retain(|request| is_update && !matches!(request.id, Permission::Http(_)));
        if !granted.is_empty() {
            candidate.contents.store(&installed.folder, &installed.locked.contents)?;
        }

        let (schema, mut given) = (Schema::new([(name.as_str(), &*manifest)]), setup.given.clone());
        given.retain(|key, _| !candidate.consent.lost_settings.contains(key));
        let settings = Settings { schema: &schema, given: &given, ..setup.settings(context) };
        let granted = granted.into_iter().map(|request| request.id).collect();
        let package =
            Package { name: name.clone(), manifest, program: program.clone(), granted, installed: Some(installed) };
        let plugin = context.plugins.configure(&package, settings, &Anchors::new(settings, &context.home));

        let empty = Memory::default();
        empty.create_folder("/project");
        let project = Project { backend: Arc::new(empty), root: "/project".into(), real: "/project".into() };
        let job = Job::new(
            None,
            plugin.spec.files(Reach::Both, Some(Ok(project))),
            Limit::CallTime,
            plugin.spec.limits.size(Limit::Memory),
        );
        let outcome = plugin
            .call(job, async |instance| if is_update { call_each(&plugin, instance).await } else { Ok(()) })
            .await;
        // One that was denied something, such as the network, may only be missing that.
        match outcome.diagnostics.last() {
            Some(failure) if outcome.answer.is_none() && !outcome.was_denied => {
                Err(Error::Failed(format!("`{name}` does not start: {}", failure.message)))
            }
            _ => Ok(()),
        }
    }
}

/// What the guest answers does not matter here, only that it does.
async fn call_each(plugin: &Plugin, instance: &mut Instance) -> wasmtime::Result<()> {
    // This call shows the project's mounts, which a real listing of the user's skills never does.
    if plugin.may(&Permission::Skills) && !plugin.spec.mounts.reach_project() {
        let (guest, store) = instance.export(|exports| &exports.skill_provider)?;
        guest.call_list_skills(store, Origin::User).await?.ok();
    }
    if plugin.may(&Permission::Prompt) {
        let (guest, store) = instance.export(|exports| &exports.prompt)?;
        guest.call_sections(store).await?.ok();
    }
    if plugin.may(&Permission::Remind) || plugin.may(&Permission::Stop) {
        let (guest, store) = instance.export(|exports| &exports.pre_step)?;
        guest.call_before_step(store, Step { turn: 1, step: 1, time_ms: 0 }, &[], &[]).await?.ok();
    }
    if plugin.may(&Permission::Tools) {
        let (guest, store) = instance.export(|exports| &exports.tools)?;
        guest.call_list_tools(store).await?.ok();
    }
    Ok(())
}
