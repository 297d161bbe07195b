//! The profile's files as they were at one moment. A `State` never changes, and reading one writes
//! nothing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::switched_off;
use crate::config::{self, HOST, Lock, Parsed, Schema, Settings, Values};
use crate::home::{Environment, Home, disk};
use crate::limits::Limits;
use crate::locale::Language;
use crate::manifest::{Manifest, Setting};
use crate::plugins::{self, Origin, Package};
use crate::sync::lock;
use crate::text::{did_you_mean, excerpt};
use crate::tools::Coverage;
use crate::vfs::Stamp;
use crate::{Diagnostic, Error, Result, t};

const MAX_READS: usize = 5;

/// What stays the same from one state to the next.
pub struct Sources {
    pub environment: Arc<Environment>,
    pub home: Home,
    pub built_ins: Vec<Package>,
    pub overrides: Values,
}

pub struct State {
    /// An error if the lock file has never been readable, so that nobody knows what is installed.
    pub lock: Result<Lock>,
    pub packages: Vec<Package>,
    pub schema: Schema,
    /// False if `lock` is only what the file said earlier.
    lock_is_sound: bool,
    pub(super) knows_settings: bool,
    /// The settings file's valid values, over the last good ones where it has invalid ones.
    pub(super) stored: Values,
    /// The `enabled` keys that are false only because they were before the settings were lost.
    pub(super) still_off: Vec<String>,
    /// The same, with the overrides.
    pub given: Values,
    pub diagnostics: Vec<Diagnostic>,
    /// What they are written in.
    pub language: Language,
    pub limits: Limits,
    environment: Arc<Environment>,
    settings_file: File,
    lock_file: File,
}

/// A file's text, and its stamp when that was last compared.
struct File {
    path: PathBuf,
    text: Result<Option<String>>,
    stamp: Mutex<Option<Stamp>>,
}

impl State {
    /// Readers take no lock, so a change may come between the two files. They are then read again.
    pub(super) fn read(sources: &Sources, previous: Option<&Self>) -> Self {
        let mut tries = (1..MAX_READS).map(|_| Self::read_once(sources, previous));
        tries
            .find(|state| state.settings_file.is_current())
            .unwrap_or_else(|| Self::read_once(sources, previous))
    }

    fn read_once(sources: &Sources, previous: Option<&Self>) -> Self {
        tracing::debug!(
            profile = sources.home.profile,
            "reading the settings and the lock file"
        );
        let (settings_file, lock_file) = (
            File::read(sources.home.settings_file()),
            File::read(sources.home.lock_file()),
        );
        let lock = lock_file.text.clone().and_then(|json| {
            Lock::parse(&sources.home, json.as_deref()).map_err(Error::on(&lock_file.path))
        });
        let lock_fault = lock.as_ref().err().map(Diagnostic::error);
        // In doubt, nobody gets back anything that they lost.
        let salvaged = |lock: Lock| lock.with_salvaged_revocations(&sources.home);
        let lock = lock.or_else(|fault| {
            let earlier = previous.and_then(|previous| previous.lock.clone().ok());
            earlier.map(salvaged).ok_or(fault)
        });
        let only_revocations;
        let known = match &lock {
            Ok(lock) => lock,
            Err(_) => {
                only_revocations = salvaged(Lock::default());
                &only_revocations
            }
        };
        let mut schema = schema(&sources.built_ins, known);

        let parse = |schema: &Schema| {
            let text = settings_file.text.as_ref().map_err(Diagnostic::error)?;
            config::parse(
                &settings_file.path,
                text.as_deref().unwrap_or_default(),
                schema,
            )
        };
        let mut parsed = parse(&schema);
        if parsed
            .as_ref()
            .is_ok_and(|parsed| !parsed.refused.is_empty())
            && lock.is_ok()
        {
            // A plugin that is being removed loses its entry, then its settings, then its package.
            let leaving = known.unlisted_packages(&sources.home);
            schema
                .unreadable
                .extend(leaving.into_iter().map(|(plugin, _)| plugin));
            parsed = parse(&schema);
        }
        // Without the settings, nobody knows which plugins the user has switched off.
        let knows_settings =
            parsed.is_ok() || previous.is_some_and(|previous| previous.knows_settings);
        let Parsed {
            values: mut stored,
            problems: mut diagnostics,
            refused,
        } = parsed.unwrap_or_else(|problem| Parsed {
            problems: vec![problem],
            ..Parsed::default()
        });
        if let Some(previous) = previous.filter(|_| !diagnostics.is_empty()) {
            let valid = stored.len();
            // What the user has unset elsewhere in the file is gone, since it may be a grant.
            let is_in_doubt = |(key, _): &(String, Value)| {
                refused.is_empty() || refused.iter().any(|wrong| config::concerns(wrong, key))
            };
            stored = still_valid(&schema, &previous.stored)
                .filter(is_in_doubt)
                .chain(stored)
                .collect();
            if stored.len() > valid {
                diagnostics.iter_mut().for_each(|problem| {
                    problem.message = t!("profile-last-good-values", problem = problem.message)
                });
            }
        }
        let mut still_off = Vec::new();
        if settings_file.text == Ok(None) {
            still_off = switched_off::recorded(&sources.home, &schema);
            stored.extend(still_off.iter().map(|key| (key.clone(), false.into())));
            diagnostics.extend(switched_off::warning(&still_off, &settings_file.path));
        }
        let lock_is_sound = lock_fault.is_none();
        diagnostics.splice(..0, lock_fault);
        if settings_file.text == Ok(None) && lock_file.text == Ok(None) {
            diagnostics.extend(sources.home.if_profile_is_misspelt());
        }
        let given: Values = stored
            .clone()
            .into_iter()
            .chain(still_valid(&schema, &sources.overrides))
            .collect();

        let environment = sources.environment.clone();
        let settings = Settings {
            schema: &schema,
            given: &given,
            environment: &environment,
        };
        let limits = settings.limits(HOST);
        let reusable = previous
            .filter(|previous| previous.limits == limits)
            .map_or(&[][..], |previous| &previous.packages);
        let packages = plugins::packages(
            &sources.built_ins,
            known,
            &sources.home,
            knows_settings.then_some(&limits),
            &refused,
            reusable,
        );
        // Nothing else would tell of these, since they are asked for nothing.
        let unreadable = packages
            .iter()
            .filter(|package| matches!(package.origin, Origin::Unreadable { .. }));
        diagnostics.extend(
            unreadable
                .filter(|package| settings.flag(&package.name, "enabled"))
                .filter_map(|package| {
                    Some(Diagnostic::warning(package.program.failure()?).by(&package.name))
                }),
        );
        Self {
            lock,
            packages,
            schema,
            lock_is_sound,
            knows_settings,
            stored,
            still_off,
            given,
            diagnostics,
            language: Language::current(),
            limits,
            environment,
            settings_file,
            lock_file,
        }
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings {
            schema: &self.schema,
            given: &self.given,
            environment: &self.environment,
        }
    }

    /// In the order in which their answers are combined.
    pub fn enabled(&self) -> impl Iterator<Item = &Package> {
        self.packages
            .iter()
            .filter(|package| self.settings().flag(&package.name, "enabled"))
    }

    /// The package of a plugin, or an error with the nearest name that has one.
    pub fn package(&self, name: &str) -> Result<&Package> {
        self.packages
            .iter()
            .find(|package| package.name == name)
            .ok_or_else(|| {
                let hint = did_you_mean(
                    name,
                    self.packages.iter().map(|package| package.name.as_str()),
                );
                Error::not_found(t!("profile-no-such-plugin", name = excerpt(name, 80), hint))
            })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        vec![self.settings_file.path.clone(), self.lock_file.path.clone()]
    }

    /// What the settings file already says for a plugin that is not installed yet, or not in this
    /// version.
    pub(super) fn stored_for(&self, name: &str, manifest: &Manifest) -> Values {
        let File { path, text, .. } = &self.settings_file;
        let text = text
            .as_ref()
            .ok()
            .and_then(Option::as_deref)
            .unwrap_or_default();
        config::parse(path, text, &Schema::new([(name, manifest)]))
            .map(|parsed| parsed.values)
            .unwrap_or_default()
    }

    /// What the gates cover by the files alone, whatever this one process was told to override.
    pub(super) fn stored_gates(&self) -> Vec<Coverage> {
        let stored = Settings {
            given: &self.stored,
            ..self.settings()
        };
        let enabled = self
            .packages
            .iter()
            .filter(|package| stored.flag(&package.name, "enabled"));
        let coverage = |package: &Package| {
            Coverage::of(&package.name, &package.manifest, |held| {
                package.granted.contains(held)
            })
        };
        enabled.filter_map(coverage).collect()
    }

    /// What the lock file says now, unless it cannot be read.
    pub(super) fn sound_lock(&self) -> Option<&Lock> {
        self.lock.as_ref().ok().filter(|_| self.lock_is_sound)
    }

    /// The lock file's text, if it is there and sound.
    pub(super) fn sound_lock_text(&self) -> Option<&str> {
        self.lock_file
            .text
            .as_ref()
            .ok()?
            .as_deref()
            .filter(|_| self.lock_is_sound)
    }

    /// The paths that the user has set for a plugin, each with the warning to give if it is missing.
    pub fn typed_paths(&self, plugin: &str) -> Vec<(PathBuf, Diagnostic)> {
        let warn = |(key, path): (&str, PathBuf)| {
            let warning = missing_path(plugin, key, &path);
            (path, warning)
        };
        self.keyed_paths(plugin).into_iter().map(warn).collect()
    }

    /// Warnings for those of them that are missing now.
    pub fn missing_paths(&self, plugin: &str) -> impl Iterator<Item = Diagnostic> {
        let typed = self.keyed_paths(plugin).into_iter();
        typed
            .filter(|(_, path)| !disk::exists(path))
            .map(move |(key, path)| missing_path(plugin, key, &path))
    }

    fn keyed_paths(&self, plugin: &str) -> Vec<(&str, PathBuf)> {
        let own = self
            .given
            .keys()
            .filter_map(|key| key.strip_prefix(plugin)?.strip_prefix('.'));
        // A project may be on another machine.
        let of_paths = own
            .filter(|key| *key != config::ONLY_PROJECTS)
            .filter(|key| {
                self.schema
                    .get(&format!("{plugin}.{key}"))
                    .is_ok_and(Setting::holds_paths)
            });
        let paths = of_paths.flat_map(|key| {
            self.settings()
                .paths(plugin, key)
                .into_iter()
                .map(move |path| (key, path))
        });
        paths.collect()
    }

    pub(super) fn is_current(&self) -> bool {
        self.language == Language::current()
            && self.settings_file.is_current()
            && self.lock_file.is_current()
    }
}

impl File {
    fn read(path: PathBuf) -> Self {
        Self {
            stamp: Mutex::new(disk::stamp(&path)),
            text: config::read(&path),
            path,
        }
    }

    /// Whether it still says the same. Mostly its stamp tells, at one system call.
    fn is_current(&self) -> bool {
        let (mut known, now) = (lock(&self.stamp), disk::stamp(&self.path));
        if now == *known && known.is_none_or(|stamp| stamp.settled) {
            return true;
        }
        *known = now;
        config::read(&self.path) == self.text
    }
}

fn missing_path(plugin: &str, key: &str, path: &Path) -> Diagnostic {
    let message = t!("profile-set-path-missing", plugin, key);
    Diagnostic::warning(message).by(plugin).at(path)
}

fn schema(built_ins: &[Package], lock: &Lock) -> Schema {
    let bare = Manifest::default();
    let built_ins = built_ins
        .iter()
        .map(|package| (package.name.as_str(), &*package.manifest));
    let installed = lock
        .plugins
        .iter()
        .map(|(name, entry)| (name.as_str(), &*entry.manifest));
    let mut schema = Schema::new(
        built_ins
            .chain(installed)
            .chain(lock.unreadable.keys().map(|name| (name.as_str(), &bare))),
    );
    schema.unreadable = lock.unreadable.keys().cloned().collect();
    schema
}

fn still_valid<'a>(
    schema: &'a Schema,
    values: &'a Values,
) -> impl Iterator<Item = (String, Value)> + 'a {
    values
        .iter()
        .filter_map(|(key, value)| Some((key.clone(), schema.check(key, value.clone()).ok()?)))
}
