//! `add` and `update`: fetch and check a package, put it to the user, and then store it in one step.

use std::sync::Arc;

use bytes::Bytes;

use super::{Runtime, Setup};
use crate::config::{self, HOST, Lock, Locked};
use crate::home::{AuditEntry, AuditKind, packages};
use crate::install::{Consent, Contents, Source, Standing, check_exports, fetch};
use crate::manifest::{Manifest, check_name};
use crate::sandbox::{self, Program};
use crate::sync::blocking;
use crate::{Error, Result};

/// What to fetch.
#[derive(Debug, Clone, Default)]
pub struct Fetch {
    /// A folder, a `.tgz`, an https URL, `git+URL#ref` or `npm:name@version`.
    pub source: String,
    /// The name to install it under, instead of its own.
    pub name: Option<String>,
    /// The SHA-256 that its archive or its contents must have.
    pub sha256: Option<String>,
}

/// A package that has been fetched and checked, and is held in memory until [`Runtime::install`].
#[derive(Clone)]
pub struct Candidate {
    /// What to put to the user.
    pub consent: Consent,
    pub(super) contents: Contents,
    pub(super) locked: Locked,
    /// What the consent was worked out against.
    pub(super) replaces: Option<Locked>,
    pub(super) compiled: Option<(Bytes, Arc<Program>)>,
}

impl Candidate {
    /// Whether the installed version has the very same files.
    pub fn is_installed(&self) -> bool {
        self.replaces.as_ref().is_some_and(|installed| installed.contents == self.locked.contents)
    }

    /// The package as a `.tgz` that npm can publish. The same files always give the same bytes.
    pub fn to_tgz(&self) -> Result<Vec<u8>> {
        self.contents.to_tgz().map_err(|cause| Error::Failed(cause.to_string()))
    }
}

impl Runtime {
    /// Fetches, checks and compiles a package. Nothing is stored, and none of its code runs.
    pub async fn prepare(&self, request: &Fetch) -> Result<Candidate> {
        let source = Source::parse(&request.source).map_err(Error::Invalid)?;
        let refuse = |cause: String| Error::Failed(format!("{}: {cause}", Source::shown(&request.source)));
        let pin = request.sha256.as_ref().map(|hex| hex.trim().trim_start_matches("sha256:").to_ascii_lowercase());
        if pin.as_ref().is_some_and(|hex| hex.len() != 64 || !hex.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            return Err(Error::Invalid("a SHA-256 has 64 hexadecimal digits".into()));
        }
        request.name.iter().try_for_each(|name| check_name(name)).map_err(Error::Invalid)?;

        let setup = self.setup();
        let (tree, of_archive) = fetch(&source, &setup.limits).await.map_err(refuse)?;
        let of_tree = tree.digest();
        let sha256 = of_archive.unwrap_or(of_tree.clone());
        if pin.as_ref().is_some_and(|pin| ![&sha256, &of_tree].contains(&pin)) {
            return Err(refuse(format!("its SHA-256 is {sha256}, not the one that you gave")));
        }
        let contents = Contents::new(tree, request.name.as_deref(), &source.stem()).map_err(refuse)?;
        let name = request.name.clone().unwrap_or_else(|| contents.manifest.name.clone());
        let digest = contents.tree.digest();
        let mut locked = Locked {
            source: source.to_string(),
            origin: source.origin(&contents.manifest.version),
            sha256,
            pinned: pin.is_some(),
            folder: format!("{name}-{}", &digest[..16]),
            contents: digest,
            stored_ms: AuditEntry::clock_ms(),
            exports: None,
            manifest: contents.toml.clone(),
        };

        let lock = Lock::read(&self.0.context.home.lock_file())?;
        self.check_vacancy(&name, &locked, &contents.manifest, &lock).map_err(refuse)?;
        let replaces = lock.plugins.get(&name).cloned();
        locked.pinned |= replaces.as_ref().is_some_and(|installed| installed.pinned);
        let mut compiled = None;
        if let Some(wasm) = contents.component() {
            let (code, program, exports) = self.compile(wasm, &contents.manifest, &setup).await.map_err(refuse)?;
            (locked.exports, compiled) = (Some(exports), Some((code, program)));
        }
        let notes = [contents.notes.clone(), notes_on_settings(&name, &contents.manifest, &setup)].concat();
        let lost_settings = outdated_settings(&name, &contents.manifest, &setup);
        Ok(Candidate {
            consent: Consent::new(&name, &locked, &contents.manifest, &lock, notes, lost_settings),
            contents,
            locked,
            replaces,
            compiled,
        })
    }

    /// Whether no plugin can be installed under `name`.
    pub fn is_reserved(&self, name: &str) -> bool {
        name == HOST || name == "runtime" || self.0.context.built_ins.iter().any(|built_in| built_in.name == name)
    }

    /// What `update` fetches for an installed plugin: the source that it came from.
    pub fn source_of(&self, name: &str) -> Result<String> {
        let setup = self.setup();
        let installed = setup.package(name)?.installed.as_ref();
        Ok(installed
            .ok_or_else(|| Error::Failed(format!("`{name}` is built in, and is updated with Stockade")))?
            .locked
            .source
            .clone())
    }

    /// Installs what the user has consented to. Whenever it is interrupted, the old state or the new one is left.
    pub async fn install(&self, candidate: &Candidate) -> Result<()> {
        self.try_out(candidate).await?;
        let (runtime, candidate) = (self.clone(), candidate.clone());
        blocking(move || runtime.commit(candidate)).await.map_err(Error::Failed)?
    }

    fn commit(&self, Candidate { consent, contents, locked, replaces, compiled }: Candidate) -> Result<()> {
        let (home, sandbox, name) = (&self.0.context.home, &self.0.context.plugins.sandbox, &consent.name);
        let _held = home.lock_profile()?;
        let mut lock = Lock::read(&home.lock_file())?;
        let files_of = |locked: Option<&Locked>| locked.map(|locked| locked.contents.clone());
        if ![files_of(replaces.as_ref()), files_of(Some(&locked))].contains(&files_of(lock.plugins.get(name))) {
            return Err(Error::Conflict(format!("another process has changed `{name}` meanwhile; try again")));
        }
        self.check_vacancy(name, &locked, &contents.manifest, &lock).map_err(Error::Conflict)?;

        let folder = home.packages().join(&locked.folder);
        contents.store(&folder, &locked.contents)?;
        if let Some((key, (code, _))) = contents.component().map(|wasm| sandbox.cache_key(wasm)).zip(compiled)
            && sandbox.cache.get(&key).is_none()
        {
            // Without it the plugin is compiled again at its first use.
            sandbox.cache.put(&key, &code).ok();
        }
        if !lock.plugins.contains_key(name) {
            // Whatever a namesake left behind is not this plugin's.
            lock.revoked.remove(name);
            home.secrets().edit(name, |secrets| secrets.clear())?;
        }
        let is_unchanged = replaces.as_ref().is_some_and(|installed| installed.contents == locked.contents);
        lock.plugins.insert(name.clone(), locked);
        // This rename is the moment of the install. Everything before it was unseen, and what follows is tidying.
        lock.write(&home.lock_file())?;

        let kind = if replaces.is_some() { AuditKind::Update } else { AuditKind::Install };
        if !is_unchanged {
            sandbox.journal.record(
                kind,
                name,
                &format!("version {} from {}, SHA-256 {}", consent.version, consent.source, consent.sha256),
            );
        }
        for granted in consent.permissions.iter().filter(|item| item.standing == Standing::New && !item.id.is_empty()) {
            sandbox.journal.record(AuditKind::Grant, name, &format!("{}: {}", granted.id, granted.text));
        }
        config::edit(
            &home.settings_file(),
            &consent.lost_settings.iter().map(|key| (key.clone(), None)).collect::<Vec<_>>(),
        )
        .ok();
        home.secrets().edit(name, |secrets| secrets.retain(|key, _| contents.manifest.secrets.contains_key(key))).ok();
        self.tidy(&lock);
        Ok(())
    }

    /// Deletes the packages that `lock` no longer names, and takes up the new state.
    pub(super) fn tidy(&self, lock: &Lock) {
        let store = self.0.context.home.packages();
        packages::sweep(&store, &lock.plugins.values().map(|locked| store.join(&locked.folder)).collect::<Vec<_>>());
        self.setup();
    }

    async fn compile(
        &self,
        wasm: &[u8],
        manifest: &Manifest,
        setup: &Setup,
    ) -> Result<(Bytes, Arc<Program>, Vec<String>), String> {
        let sandbox = &self.0.context.plugins.sandbox;
        let code: Bytes = match sandbox.cache.get(&sandbox.cache_key(wasm)) {
            Some(code) => code.into(),
            None => sandbox::compile(&sandbox.compiler, wasm, &setup.limits).await?.into(),
        };
        let program = Program::new(sandbox::Source::Compiled(code.clone()));
        let exports = program.code(sandbox).await?.exports.clone();
        check_exports(manifest, &exports).map(|()| (code, program, exports))
    }

    /// Refuses a name, or a tool's name, that is somebody else's.
    fn check_vacancy(&self, name: &str, candidate: &Locked, manifest: &Manifest, lock: &Lock) -> Result<(), String> {
        if self.is_reserved(name) {
            return Err(format!("the name `{name}` is Stockade's own; choose another with --name"));
        }
        match lock.plugins.get(name) {
            Some(installed) if installed.origin != candidate.origin => {
                let origin = Source::shown(&installed.origin);
                return Err(format!(
                    "`{name}` is installed from {origin}, and another source cannot take its place; remove it first, \
                     or choose another name with --name"
                ));
            }
            Some(installed) if installed.pinned && !candidate.pinned && installed.contents != candidate.contents => {
                return Err(format!(
                    "`{name}` is pinned, and its SHA-256 is now {}; pass that as --sha256 if you trust it",
                    candidate.sha256
                ));
            }
            _ => {}
        }
        for (other, locked) in lock.plugins.iter().filter(|(other, _)| *other != name) {
            let theirs = locked.manifest()?.permissions.tools;
            if let Some(tool) = manifest
                .permissions
                .tools
                .iter()
                .find(|tool| theirs.iter().any(|taken| taken.eq_ignore_ascii_case(tool)))
            {
                return Err(format!("the tool name `{tool}` belongs to the plugin `{other}`"));
            }
        }
        Ok(())
    }
}

/// The keys that the user has set and that the new manifest no longer takes.
fn outdated_settings(name: &str, manifest: &Manifest, setup: &Setup) -> Vec<String> {
    let schema = config::Schema::new([(name, manifest)]);
    let own = setup.given.iter().filter(|(key, _)| key.split('.').next() == Some(name));
    own.filter(|(key, value)| schema.check(key, (*value).clone()).is_err()).map(|(key, _)| key.clone()).collect()
}

/// Paths that are already set and would become mounts, and settings that would go.
fn notes_on_settings(name: &str, manifest: &Manifest, setup: &Setup) -> Vec<String> {
    let waiting = setup.stored_for(name, manifest);
    let mounted = manifest
        .mounts
        .values()
        .filter_map(|mount| waiting.get_key_value(&format!("{name}.{}", mount.setting.as_ref()?)));
    let mounted = mounted.map(|(key, paths)| format!("Its setting `{key}` is {paths}, which it would reach."));
    let gone = outdated_settings(name, manifest, setup).into_iter().map(|key| {
        format!("Your setting `{key}` = {} does not fit this version, and would be removed.", setup.given[&key])
    });
    mounted.chain(gone).collect()
}
