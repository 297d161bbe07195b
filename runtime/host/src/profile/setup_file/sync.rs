//! Works out what it takes to reproduce the file, and does that in one step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::export::portable_value;
use super::{BESIDE_THE_FILE, FORMAT, ON_THIS_MACHINE, SetupFile, Wanted, permission_name};
use crate::config::{self, Entry, Lock, ONLY_PROJECTS, Schema};
use crate::home::{AuditKind, disk};
use crate::install::pack::Choices;
use crate::install::{Consent, Source, Standing};
use crate::manifest::{Manifest, Permission, Request, TomlError};
use crate::profile::versions::Exact;
use crate::profile::{Candidate, Profile, State};
use crate::{Error, Result, t};

const MAX_BYTES: usize = 4 << 20;

/// All that [`Profile::sync`] would change, for the user to agree to at once.
#[derive(Default)]
pub struct SyncPlan {
    /// The plugins to install, update or restore.
    pub candidates: Vec<Candidate>,
    /// The settings that differ. A plugin that the file does not have is switched off.
    pub settings: Vec<SettingChange>,
    /// By plugin, the revoked permissions that would be granted again.
    pub granted: BTreeMap<String, Vec<Request>>,
    /// By plugin, those that would be revoked.
    pub revoked: BTreeMap<String, Vec<Request>>,
}

/// A setting's new value.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SettingChange {
    /// `PLUGIN.KEY`.
    pub key: String,
    /// Absent if it returns to its default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

impl SyncPlan {
    /// Whether the profile is as the file says already.
    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
            && self.settings.is_empty()
            && self.granted.is_empty()
            && self.revoked.is_empty()
    }

    /// What to put to the user for each plugin.
    pub fn consents(&self) -> impl Iterator<Item = &Consent> {
        self.candidates.iter().map(|candidate| &candidate.consent)
    }

    fn compare_grants(
        &mut self,
        name: &str,
        manifest: &Manifest,
        lock: &Lock,
        is_wanted: impl Fn(&Permission) -> bool,
    ) {
        for request in manifest.requests() {
            let list = match (is_wanted(&request.id), lock.is_revoked(name, &request)) {
                (true, true) => &mut self.granted,
                (false, false) => &mut self.revoked,
                _ => continue,
            };
            list.entry(name.into()).or_default().push(request);
        }
    }
}

impl Profile {
    /// Fetches the exact versions in a file that [`export`](Self::export) wrote. Nothing is stored.
    pub async fn plan_sync(&self, file: &Path) -> Result<SyncPlan> {
        let (setup, lock, state) = (read(file)?, Lock::read(self.home())?, self.read());
        let (mut plan, mut manifests) = (SyncPlan::default(), BTreeMap::new());
        for package in state
            .packages
            .iter()
            .filter(|package| package.is_built_in())
        {
            let revoked = setup.revoked.get(&package.name);
            plan.compare_grants(&package.name, &package.manifest, &lock, |id| {
                revoked.is_none_or(|revoked| !revoked.contains(&id.to_string()))
            });
            manifests.insert(package.name.as_str(), (*package.manifest).clone());
        }
        check_revocations(&setup, &manifests).map_err(Error::on(file))?;
        for (name, wanted) in &setup.plugins {
            let manifest = match self.candidate_for(name, wanted, file, &lock).await? {
                Some(mut candidate) => {
                    for item in &mut candidate.consent.permissions {
                        item.standing = match (item.standing, wanted.granted.contains(&item.id)) {
                            (Standing::Optional, true) => Standing::New,
                            (Standing::New | Standing::Kept, false) => Standing::Revoked,
                            (standing, _) => standing,
                        };
                    }
                    candidate.consent.draw_consequences(&candidate.contents);
                    // The file's settings replace them.
                    candidate
                        .consent
                        .lost_settings
                        .retain(|key| !setup.settings.contains_key(key));
                    plan.candidates
                        .push_mut(candidate)
                        .contents
                        .manifest
                        .clone()
                }
                None => (*state.package(name)?.manifest).clone(),
            };
            let is_pack = lock.plugins.get(name).is_some_and(Entry::is_pack);
            plan.compare_grants(name, &manifest, &lock, |id| {
                wanted.granted.contains(&permission_name(id, is_pack))
            });
            manifests.insert(name, manifest);
        }
        plan.settings = setting_changes(&setup, &manifests, &state).map_err(Error::on(file))?;
        Ok(plan)
    }

    /// `None` if that very version is installed and whole.
    async fn candidate_for(
        &self,
        name: &str,
        wanted: &Wanted,
        file: &Path,
        lock: &Lock,
    ) -> Result<Option<Candidate>> {
        let source = on_this_machine(&wanted.source, file)?;
        let resolved = wanted
            .resolved
            .as_ref()
            .map(|source| on_this_machine(source, file))
            .transpose()?;
        let choices = Choices {
            skills: wanted.skills.clone(),
            renamed: wanted.renamed.clone(),
        };
        let is_there = lock.plugins.get(name).is_some_and(|entry| {
            let is_shipped = Source::parse(&source).is_ok_and(|source| source.is_shipped());
            let locked = &entry.locked;
            Source::shown(&locked.source) == Source::shown(&source)
                && (locked.sha256 == wanted.sha256 || is_shipped)
                && locked.choices() == choices
                && locked.dependencies == wanted.dependencies
                && disk::exists(&self.home().packages().join(&locked.folder))
        });
        let (sha256, pinned) = (&wanted.sha256, wanted.pinned);
        let exact = Exact {
            name,
            source: &source,
            resolved: resolved.as_deref(),
            sha256,
            pinned,
            choices,
            dependencies: &wanted.dependencies,
        };
        if is_there {
            Ok(None)
        } else {
            self.prepare_exactly(exact, lock).await.map(Some)
        }
    }

    /// Carries out a plan that the user has consented to. If it is interrupted, the plugins are all
    /// old or all new.
    pub async fn sync(&self, plan: SyncPlan) -> Result<()> {
        let SyncPlan {
            candidates,
            settings,
            granted,
            revoked,
        } = plan;
        let changes = [(AuditKind::Grant, granted), (AuditKind::Revoke, revoked)];
        let in_lock = changes.clone();
        self.install_all(candidates, move |profile, lock| {
            for (kind, by_plugin) in &in_lock {
                by_plugin.iter().for_each(|(name, requests)| {
                    lock.set_granted(name, requests, *kind == AuditKind::Grant)
                });
            }
            // First, so that no plugin ever runs without the settings that restrict it.
            let settings: Vec<_> = settings
                .into_iter()
                .map(|change| (change.key, change.value))
                .collect();
            profile.edit_settings(&profile.read(), settings)
        })
        .await?;
        for (kind, by_plugin) in &changes {
            by_plugin
                .iter()
                .for_each(|(name, requests)| self.audit_grants(*kind, name, requests));
        }
        Ok(())
    }
}

fn read(file: &Path) -> Result<SetupFile> {
    #[derive(serde::Deserialize)]
    struct Head {
        format: u32,
    }
    let toml = disk::read_text(file, MAX_BYTES)?
        .ok_or_else(|| Error::on(file)(t!("profile-setup-file-missing")))?;
    let unreadable = |error| Error::on(file)(TomlError::new(&toml, error));
    match toml_edit::de::from_str(&toml).map_err(unreadable)? {
        Head { format: FORMAT } => toml_edit::de::from_str(&toml).map_err(unreadable),
        Head { format } => Err(Error::on(file)(t!(
            "config-unknown-format",
            format,
            known = FORMAT
        ))),
    }
}

fn on_this_machine(source: &str, file: &Path) -> Result<String> {
    let (kind, path) = source
        .strip_prefix(BESIDE_THE_FILE)
        .map_or(("", source), |path| (ON_THIS_MACHINE, path));
    if !path.starts_with('.') {
        return Ok(source.into());
    }
    let file = disk::real_path(&std::path::absolute(file).map_err(Error::on(file))?);
    let (path, mark) = path.split_at(path.find('#').unwrap_or(path.len()));
    Ok(format!(
        "{kind}{}{mark}",
        disk::real_path(&file.with_file_name(path)).display()
    ))
}

/// A misspelt one would otherwise leave the permission granted.
fn check_revocations(
    setup: &SetupFile,
    built_ins: &BTreeMap<&str, Manifest>,
) -> Result<(), String> {
    for (name, revoked) in &setup.revoked {
        let requests = built_ins
            .get(name.as_str())
            .map(Manifest::requests)
            .unwrap_or_default();
        let asked: BTreeSet<_> = requests
            .iter()
            .map(|request| request.id.to_string())
            .collect();
        if let Some(unknown) = revoked.difference(&asked).next() {
            return Err(t!("profile-setup-unknown-revocation", name, unknown));
        }
    }
    Ok(())
}

fn setting_changes(
    setup: &SetupFile,
    manifests: &BTreeMap<&str, Manifest>,
    state: &State,
) -> Result<Vec<SettingChange>, config::SettingError> {
    let schema = Schema::new(manifests.iter().map(|(name, manifest)| (*name, manifest)));
    let mut wanted = BTreeMap::new();
    // What no file could have said, such as a folder of this machine, stays as it is.
    for (key, value) in &state.stored {
        if schema.get(key).is_ok() && portable_value(state, key, value).is_some() {
            wanted.insert(key.clone(), None);
        }
    }
    for (key, value) in &setup.settings {
        // An empty list of projects is all that the file could say of those outside a home.
        let has_own_projects = key.ends_with(ONLY_PROJECTS)
            && state.stored.contains_key(key)
            && !wanted.contains_key(key);
        let value = schema.check(key, value.clone())?;
        if !(has_own_projects && value == Value::Array(Vec::new())) {
            wanted.insert(key.clone(), Some(value));
        }
    }
    for extra in state
        .packages
        .iter()
        .filter(|package| !manifests.contains_key(package.name.as_str()))
    {
        wanted.insert(format!("{}.enabled", extra.name), Some(false.into()));
    }
    let is_a_change = |(key, value): &(String, Option<Value>)| {
        let now = state.stored.get(key);
        now != value.as_ref() && now.and_then(|now| portable_value(state, key, now)) != *value
    };
    Ok(wanted
        .into_iter()
        .filter(is_a_change)
        .map(|(key, value)| SettingChange { key, value })
        .collect())
}
