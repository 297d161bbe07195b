//! [`Profile`]: what the user has installed, granted and set, and every way to change it.
//!
//! Reading never waits. A change takes the profile's lock, which other processes share.

mod candidate;
mod change;
mod grants;
mod installing;
mod inventory;
mod javascript;
mod offer;
mod options;
mod rules_file;
mod secrets;
mod settings;
mod setup_file;
mod state;
mod survey;
mod switched_off;
mod switches;
mod trial;
mod vacancy;
mod versions;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use candidate::{Candidate, Pick};
pub use inventory::{Grant, PluginInfo};
pub use javascript::Assessment;
pub use offer::{Fetch, Offer};
pub use options::Options;
pub use rules_file::RulesFile;
pub use secrets::SecretInfo;
pub use settings::SettingInfo;
pub use setup_file::{SettingChange, SyncPlan};
use state::Sources;
pub(crate) use state::State;
pub use switches::Scope;

use crate::config::Values;
use crate::harness::Harness;
use crate::home::Home;
use crate::limits::Limits;
use crate::plugins::locations;
use crate::plugins::{built_ins, granted_paths, granted_servers};
use crate::sandbox::{Authority, Sandbox, Spec};
use crate::sync::lock;
use crate::{Diagnostic, Error, Result};

/// One set of plugins, grants, settings and secrets. Clones share everything.
#[derive(Clone)]
pub struct Profile(Arc<Shared>);

struct Shared {
    sources: Sources,
    sandbox: Arc<Sandbox>,
    latest: Mutex<Arc<State>>,
    /// This process's changes wait here, so that they are made in the order asked for.
    queue: Arc<tokio::sync::Mutex<()>>,
}

impl Profile {
    /// Reads the profile. A bad override is [`Error::Invalid`]; a bad settings file is not an error
    /// here, but one of the [`diagnostics`](Self::diagnostics).
    pub fn open(
        Options {
            environment,
            profile,
            overrides,
            compiler,
            transport,
            scratch,
        }: Options,
    ) -> Result<Self> {
        let home = Home::new(&environment, &profile)?;
        let home = if let Some(folder) = &scratch {
            home.moved_to(folder)
        } else {
            home
        };
        let sandbox = Arc::new(Sandbox::new(&home, compiler, transport)?);
        let mut sources = Sources {
            environment: environment.into(),
            home,
            built_ins: built_ins()?,
            overrides: Values::new(),
        };
        let mut state = State::read(&sources, None);
        if !overrides.is_empty() {
            for (key, typed) in overrides {
                let value = state.schema.parse(&key, &typed).map_err(Error::invalid)?;
                sources.overrides.insert(key, value);
            }
            state = State::read(&sources, None);
        }
        Ok(Self(Arc::new(Shared {
            sources,
            sandbox,
            latest: Mutex::new(state.into()),
            queue: Arc::default(),
        })))
    }

    /// The profile's name.
    pub fn name(&self) -> &str {
        &self.home().profile
    }

    /// Where its settings are stored.
    pub fn settings_file(&self) -> PathBuf {
        self.home().settings_file()
    }

    /// The folder for what connects harnesses to Stockade. No plugin can reach it.
    pub fn attached_folder(&self) -> PathBuf {
        self.home().attached()
    }

    /// The folder in which `harness` keeps its settings, whether or not it exists.
    pub fn home_of(&self, harness: &Harness) -> Option<PathBuf> {
        locations(harness.homes.first()?, self.read().settings())
            .into_iter()
            .next()
    }

    /// What is wrong with its files. Every answer of a runtime repeats these.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.read().diagnostics.clone()
    }

    /// The limits of the host as a whole.
    pub fn limits(&self) -> Limits {
        self.read().limits.clone()
    }

    /// What its files say now. They are parsed again only if they have changed.
    pub(crate) fn read(&self) -> Arc<State> {
        let mut latest = lock(&self.0.latest);
        if !latest.is_current() {
            *latest = State::read(&self.0.sources, Some(&latest)).into();
        }
        latest.clone()
    }

    /// What its files said when they were last read.
    pub(crate) fn last_read(&self) -> Arc<State> {
        lock(&self.0.latest).clone()
    }

    /// Whether `state` is what [`Self::last_read`] would give.
    pub(crate) fn is_last_read(&self, state: &Arc<State>) -> bool {
        Arc::ptr_eq(&lock(&self.0.latest), state)
    }

    pub(crate) fn home(&self) -> &Home {
        &self.0.sources.home
    }

    pub(crate) fn sandbox(&self) -> &Arc<Sandbox> {
        &self.0.sandbox
    }
}

impl Authority for Profile {
    fn upholds(&self, spec: &Spec) -> bool {
        let state = self.read();
        state
            .enabled()
            .find(|package| package.name == spec.name)
            .is_some_and(|package| {
                let paths = granted_paths(package, state.settings());
                let servers = granted_servers(package, state.settings());
                // After an update, a permission of the same name may allow something else.
                let means_the_same = || {
                    let (now, then) = (package.manifest.requests(), spec.manifest.requests());
                    let mut held = then.iter().filter(|old| spec.granted.contains(&old.id));
                    held.all(|old| now.contains(old))
                };
                package.installed_from() == spec.origin.as_deref()
                    && package.granted.is_superset(&spec.granted)
                    && (package.manifest == spec.manifest || means_the_same())
                    && spec.granted_paths.iter().all(|path| paths.contains(path))
                    && spec.servers.iter().all(|server| servers.contains(server))
            })
    }
}
