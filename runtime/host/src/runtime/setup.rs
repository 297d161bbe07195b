//! The profile as it was last read: its packages, their settings, and the plugins that result.
//!
//! A `Setup` never changes. When a file does, the runtime makes a new one, and calls that are
//! under way finish on the old.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lru::LruCache;
use serde_json::{Value, json};

use super::{Change, Context, Runtime};
use crate::config::{self, HOST, Lock, Schema, Settings, Values};
use crate::home::disk;
use crate::limits::Limits;
use crate::manifest::{Manifest, Permission};
use crate::plugins::{self, Anchors, Package, SKILLS_FS};
use crate::sandbox::Plugin;
use crate::skills::Sources;
use crate::sync::lock;
use crate::text::{did_you_mean, excerpt};
use crate::tools::Coverage;
use crate::vfs::Version;
use crate::watch::{WatchOptions, Watcher};
use crate::{Diagnostic, Error, Result};

const KEPT_INHERITS: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct Setup {
    /// `None` if the lock file has never been readable, so that nobody knows what is installed.
    pub lock: Option<Lock>,
    pub packages: Vec<Package>,
    pub schema: Schema,
    knows_settings: bool,
    /// The settings file's valid values, over the last good ones where it has invalid ones.
    stored: Values,
    /// The same, with the overrides.
    pub given: Values,
    /// In the order in which their answers are combined.
    pub enabled: Vec<Arc<Plugin>>,
    pub diagnostics: Vec<Diagnostic>,
    pub limits: Limits,
    pub watch: WatchOptions,
    /// The texts that it was read from, their files, and the files' versions when they were last compared.
    files: [(Result<Option<String>>, PathBuf); 2],
    versions: Mutex<Vec<Option<Version>>>,
    skill_sources: Mutex<LruCache<String, Arc<Sources>>>,
}

impl Setup {
    pub fn load(context: &Context, previous: Option<&Self>) -> Self {
        let paths = [context.home.settings_file(), context.home.lock_file()];
        let versions = Mutex::new(paths.iter().map(|path| disk::version(path)).collect());
        let files = paths.map(|path| (config::read(&path), path));
        let [(settings_text, settings_file), (lock_text, lock_file)] = &files;

        let (lock, lock_fault) = match lock_text.clone().and_then(|json| Lock::parse(lock_file, &json)) {
            Ok(lock) => (Some(lock), None),
            Err(fault) => (previous.and_then(|previous| previous.lock.clone()), Some(Diagnostic::error(fault))),
        };
        let known = lock.clone().unwrap_or_default();
        let manifests: Vec<_> =
            known.plugins.iter().filter_map(|(name, locked)| Some((name.as_str(), locked.manifest().ok()?))).collect();
        let built_ins = context.built_ins.iter().map(|package| (package.name.as_str(), &*package.manifest));
        let schema = Schema::new(built_ins.chain(manifests.iter().map(|(name, manifest)| (*name, manifest))));

        let parsed = settings_text
            .as_ref()
            .map_err(Diagnostic::error)
            .and_then(|text| config::parse(settings_file, text.as_deref().unwrap_or_default(), &schema));
        // Without the settings, nobody knows which plugins the user has switched off.
        let knows_settings = parsed.is_ok() || previous.is_some_and(|previous| previous.knows_settings);
        let (mut stored, mut diagnostics) = parsed.unwrap_or_else(|problem| (Values::new(), vec![problem]));
        if let Some(previous) = previous.filter(|_| !diagnostics.is_empty()) {
            let valid = stored.len();
            stored = still_valid(&schema, &previous.stored).chain(stored).collect();
            if stored.len() > valid {
                diagnostics.iter_mut().for_each(|problem| problem.message += " (the last good values stay in force)");
            }
        }
        diagnostics.splice(..0, lock_fault);
        let given: Values = stored.clone().into_iter().chain(still_valid(&schema, &context.overrides)).collect();

        let settings = Settings { schema: &schema, given: &given, environment: &context.environment };
        let (limits, watch) = (settings.limits(HOST), watch_options(settings));
        let reusable =
            previous.filter(|previous| previous.limits == limits).map(|previous| previous.packages.as_slice());
        let packages = plugins::packages(
            &context.built_ins,
            &known,
            manifests,
            &context.home,
            knows_settings.then_some(&limits),
            reusable.unwrap_or_default(),
        );
        let enabled = configure(context, &packages, settings);
        let skill_sources = Mutex::new(LruCache::sparse(KEPT_INHERITS));
        let setup = Self {
            lock,
            packages,
            schema,
            knows_settings,
            stored,
            given,
            enabled,
            diagnostics,
            limits,
            watch,
            files,
            versions,
            skill_sources,
        };
        setup.publish_gates(context);
        setup
    }

    /// The package of a plugin, or an error with the nearest name that has one.
    pub fn package(&self, name: &str) -> Result<&Package> {
        self.packages.iter().find(|package| package.name == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.packages.iter().map(|package| package.name.as_str()));
            Error::NotFound(format!("there is no plugin `{}`{hint}", excerpt(name, 80)))
        })
    }

    /// What the settings file already says for a plugin that is not installed yet, or not in this version.
    pub fn stored_for(&self, name: &str, manifest: &Manifest) -> Values {
        let (text, path) = &self.files[0];
        let text = text.clone().ok().flatten().unwrap_or_default();
        config::parse(path, &text, &Schema::new([(name, manifest)])).map(|(values, _)| values).unwrap_or_default()
    }

    /// Keeps gates.json in step with what is stored, whatever this one process was told to override.
    fn publish_gates(&self, context: &Context) {
        let stored = Settings { given: &self.stored, ..self.settings(context) };
        let enabled = self.packages.iter().filter(|package| stored.flag(&package.name, "enabled"));
        let gates: Vec<_> = enabled
            .filter_map(|package| {
                Coverage::of(&package.name, &package.manifest, |permission| package.granted.contains(permission))
            })
            .collect();
        let (file, json) = (context.home.gates_file(), json!({ "format": 1, "gates": gates }).to_string());
        let published = config::read(&file).map(|text| text.map_or(gates.is_empty(), |text| text == json));
        if self.lock.is_some() && published != Ok(true) {
            // If this fails the file is merely older, and `doctor` finds the folder unwritable.
            disk::replace(&file, json.as_bytes()).ok();
        }
    }

    pub fn settings<'a>(&'a self, context: &'a Context) -> Settings<'a> {
        Settings { schema: &self.schema, given: &self.given, environment: &context.environment }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(_, path)| path.clone()).collect()
    }

    /// The skill providers, configured with what the harness passes on of its own settings.
    pub fn skill_sources(
        &self,
        context: &Context,
        inherit: &BTreeMap<String, Value>,
        watcher: &Watcher,
    ) -> Arc<Sources> {
        let make = || {
            let (mut inherited, mut diagnostics) = (Values::new(), self.diagnostics.clone());
            for (key, value) in inherit {
                // A harness's settings are not the user's consent, so they reach no installed plugin.
                let is_for_skills = if key.starts_with("skills-fs.") {
                    Ok(())
                } else {
                    Err(format!("`{key}` is not a setting of {SKILLS_FS}"))
                };
                match is_for_skills.and_then(|()| self.schema.check(key, value.clone())) {
                    Ok(value) => drop(inherited.insert(key.clone(), value)),
                    Err(cause) => {
                        diagnostics.push(Diagnostic::warning(format!("a setting of the harness was ignored: {cause}")))
                    }
                }
            }
            let given = config::inherit(&self.given, inherited);
            let settings = Settings { given: &given, ..self.settings(context) };
            if watch_options(settings) != self.watch {
                watcher.configure(watch_options(settings));
            }
            let mut plugins =
                if inherit.is_empty() { self.enabled.clone() } else { configure(context, &self.packages, settings) };
            plugins.retain(|plugin| plugin.may(&Permission::Skills));
            Arc::new(Sources { plugins, diagnostics })
        };
        lock(&self.skill_sources).get_or_insert(serde_json::to_string(inherit).unwrap_or_default(), make).clone()
    }

    /// Whether its files still say the same. Mostly their versions tell, at one system call each.
    fn is_current(&self) -> bool {
        let mut versions = lock(&self.versions);
        self.files.iter().zip(versions.iter_mut()).all(|((text, path), known)| {
            let now = disk::version(path);
            if now == *known && known.as_ref().is_none_or(|version| version.settled) {
                return true;
            }
            *known = now;
            config::read(path) == *text
        })
    }

    fn skill_providers(&self) -> impl Iterator<Item = *const Plugin> {
        self.enabled.iter().filter(|plugin| plugin.may(&Permission::Skills)).map(Arc::as_ptr)
    }
}

impl Runtime {
    /// As [`Self::setup`], but with no system call if the watcher vouches for the files.
    pub(super) fn watched_setup(&self) -> Arc<Setup> {
        let is_vouched_for = lock(&self.0.setup_files).as_ref().is_some_and(|files| files.is_vouched_for());
        if is_vouched_for { lock(&self.0.setup).clone() } else { self.setup() }
    }

    /// The setup for the files as they are now.
    pub(super) fn setup(&self) -> Arc<Setup> {
        let mut current = lock(&self.0.setup);
        if current.is_current() {
            return current.clone();
        }
        let new = Arc::new(Setup::load(&self.0.context, Some(&current)));
        // A value that equals its default still overrides what a harness passes on.
        let of_skills =
            |setup: &Setup| setup.given.clone().into_iter().filter(|(key, _)| key.starts_with("skills-fs."));
        if !new.skill_providers().eq(current.skill_providers()) || !of_skills(&new).eq(of_skills(&current)) {
            self.0.watcher.configure(new.watch.clone());
            self.0.catalog.forget();
        }
        self.0.announcer.send(Change::Settings);
        for problem in new.diagnostics.iter().filter(|problem| !current.diagnostics.contains(problem)) {
            self.0.announcer.send(Change::Diagnostic(problem.clone()));
        }
        *current = new.clone();
        new
    }
}

fn configure(context: &Context, packages: &[Package], settings: Settings<'_>) -> Vec<Arc<Plugin>> {
    let anchors = Anchors::new(settings, &context.home);
    let enabled = packages.iter().filter(|package| settings.flag(&package.name, "enabled"));
    enabled.map(|package| context.plugins.configure(package, settings, &anchors)).collect()
}

fn still_valid<'a>(schema: &'a Schema, values: &'a Values) -> impl Iterator<Item = (String, Value)> + 'a {
    values.iter().filter_map(|(key, value)| Some((key.clone(), schema.check(key, value.clone()).ok()?)))
}

fn watch_options(settings: Settings<'_>) -> WatchOptions {
    WatchOptions {
        enabled: settings.flag(SKILLS_FS, "watch"),
        use_polling: settings.flag(SKILLS_FS, "watchUsePolling"),
        poll_interval: Duration::from_millis(
            settings.count(SKILLS_FS, "watchPollIntervalMs").unwrap_or_default().min(Limits::MAX),
        ),
        max_projects: settings.count(SKILLS_FS, "watchMaxProjects").unwrap_or_default() as usize,
    }
}
