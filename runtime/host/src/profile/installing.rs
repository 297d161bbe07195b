//! The last step of `add` and `update`: storing what the user has agreed to, in one step.

use super::{Candidate, Profile};
use crate::config::{self, Entry, Lock, Locked};
use crate::home::{AuditKind, disk, packages};
use crate::install::pack::StoredPack;
use crate::install::{Standing, verify};
use crate::manifest::Request;
use crate::sync::blocking;
use crate::text::sha256;
use crate::{Error, Result, t};

impl Candidate {
    /// The requests that its consent gives this standing.
    fn requests(&self, standing: Standing) -> Vec<Request> {
        let mut requests = self.contents.manifest.requests();
        requests.retain(|request| {
            let mut items = self.consent.permissions.iter();
            items.any(|item| item.standing == standing && item.id == request.id.to_string())
        });
        requests
    }
}

impl Profile {
    /// Installs what the user has consented to. Whenever it is interrupted, the old state or the
    /// new one is left.
    pub async fn install(&self, candidate: &Candidate) -> Result<()> {
        if self.has_already(candidate) {
            return Ok(());
        }
        self.install_all(vec![candidate.clone()], |_, _| Ok(()))
            .await
    }

    /// Writing the lock file again for each of many plugins would take a time that grows with the
    /// square of their number.
    fn has_already(
        &self,
        Candidate {
            consent,
            contents,
            locked,
            ..
        }: &Candidate,
    ) -> bool {
        let is_the_same = |stored: &Locked| {
            *stored
                == Locked {
                    stored_ms: stored.stored_ms,
                    previous: stored.previous.clone(),
                    ..locked.clone()
                }
        };
        let state = self.read();
        let stored = state
            .sound_lock()
            .and_then(|lock| lock.plugins.get(&consent.name));
        stored.is_some_and(|entry| is_the_same(&entry.locked))
            && !contents.is_pack
            && !consent.needs_asking()
            && verify(
                &self.home().packages().join(&locked.folder),
                &locked.contents,
            )
            .is_ok()
    }

    /// `prepare` runs once the packages are stored, before the lock file names them.
    pub(super) async fn install_all(
        &self,
        candidates: Vec<Candidate>,
        prepare: impl FnOnce(&Self, &mut Lock) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        for candidate in &candidates {
            candidate.consent.check_support().map_err(Error::failed)?;
            self.try_out(candidate).await?;
        }
        let (profile, held) = (self.clone(), self.hold().await?);
        let commit = move || {
            profile.change_with(held, |_| {
                let mut lock = Lock::read(profile.home())?;
                // A package without a lock file would mean that the file has been lost.
                if !disk::exists(&profile.home().lock_file()) {
                    lock.write(&profile.home().lock_file())?;
                }
                candidates
                    .iter()
                    .try_for_each(|candidate| profile.stage(candidate, &mut lock))?;
                prepare(&profile, &mut lock)?;
                // This rename is the moment of the install. Everything before it was unseen, and
                // what follows is tidying.
                lock.write(&profile.home().lock_file())?;
                candidates
                    .iter()
                    .for_each(|candidate| profile.tidy_after(candidate));
                profile.sweep(&lock);
                Ok(())
            })
        };
        blocking(commit).await.map_err(Error::failed)?
    }

    pub(super) fn stored_pack(&self, installed: Option<&Entry>) -> Result<Option<StoredPack>> {
        let pack = installed.filter(|entry| entry.is_pack());
        pack.map(|entry| StoredPack::read(&self.home().packages(), entry))
            .transpose()
    }

    /// Stores the package, and puts its entry in `lock`.
    fn stage(&self, candidate: &Candidate, lock: &mut Lock) -> Result<()> {
        let Candidate {
            consent,
            contents,
            locked,
            replaces,
            compiled,
            ..
        } = candidate;
        let (home, sandbox, name) = (self.home(), self.sandbox(), &consent.name);
        let installed = lock.plugins.get(name).cloned();
        let files_of = |locked: Option<&Locked>| locked.map(|locked| locked.contents.clone());
        let files_now = files_of(installed.as_ref().map(|entry| &entry.locked));
        if ![files_of(replaces.as_ref()), files_of(Some(locked))].contains(&files_now) {
            return Err(Error::conflict(t!("profile-changed-meanwhile", name)));
        }
        self.check_vacancy(name, locked, &contents.manifest, lock)
            .map_err(Error::conflict)?;

        let (folder, old_pack) = (
            home.packages().join(&locked.folder),
            self.stored_pack(installed.as_ref())?,
        );
        if contents.is_pack {
            StoredPack::store(
                contents,
                &folder,
                old_pack.as_ref(),
                candidate.discard_edits,
            )?;
        } else {
            contents.store(&folder, &locked.contents)?;
        }
        let key = contents
            .component()
            .map(|wasm| sandbox.cache_key(&sha256(wasm)));
        if let Some((key, (code, _))) = key.zip(compiled.as_ref())
            && sandbox.cache.get(&key).is_none()
        {
            // Without it the plugin is compiled again at its first use.
            sandbox.cache.put(&key, code).ok();
        }
        lock.set_granted(name, &candidate.requests(Standing::Revoked), false);
        let previous = match installed.map(|entry| entry.locked) {
            Some(same) if same.contents == locked.contents => same.previous,
            Some(mut replaced) => {
                replaced
                    .previous
                    .take()
                    .inspect(|older| packages::retire(&home.packages().join(&older.folder)));
                Some(replaced.into())
            }
            None => {
                // Whatever a namesake left behind is not this plugin's.
                lock.forget_revoked(name);
                home.secrets().edit(name, |secrets| secrets.clear())?;
                None
            }
        };
        lock.set_granted(name, &candidate.requests(Standing::Optional), false);
        lock.set_granted(name, &candidate.requests(Standing::New), true);
        let (locked, manifest) = (
            Locked {
                previous,
                ..locked.clone()
            },
            contents.manifest.clone().into(),
        );
        lock.plugins
            .insert(name.clone(), Entry { locked, manifest });
        Ok(())
    }

    fn tidy_after(&self, candidate: &Candidate) {
        let (consent, home) = (&candidate.consent, self.home());
        let (name, journal) = (&consent.name, home.journal());
        if !candidate.is_installed() {
            let kind = if candidate.replaces.is_some() {
                AuditKind::Update
            } else {
                AuditKind::Install
            };
            // Scripts read it, as they read the grants, so it is never translated.
            let (version, source, sha256) = (&consent.version, &consent.source, &consent.sha256);
            let detail = format!("version {version} from {source}, SHA-256 {sha256}");
            journal.record(kind, name, &detail);
        }
        self.audit_grants(AuditKind::Grant, name, &candidate.requests(Standing::New));
        let lost: Vec<_> = consent
            .lost_settings
            .iter()
            .map(|key| (key.clone(), None))
            .collect();
        config::edit(&home.settings_file(), &lost).ok();
        let asked = &candidate.contents.manifest.secrets;
        home.secrets()
            .edit(name, |secrets| {
                secrets.retain(|key, _| asked.contains_key(key))
            })
            .ok();
    }
}
