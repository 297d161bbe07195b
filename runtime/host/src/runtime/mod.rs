//! [`Runtime`], which answers a harness's calls.
//!
//! It reads its [`Profile`] and never changes it, so no call waits for the profile's lock.

mod changes;
mod commands;
mod doctor;
mod missing_skill;
mod session;
mod setup;
mod tools;

use std::path::Path;
use std::sync::{Arc, Mutex};

pub use changes::{Change, Changes};
pub use doctor::Check;
pub use session::{SavedSession, Session};

use crate::harness::Harness;
use crate::manifest::Hook;
use crate::place::{Place, Projects, Site};
use crate::prompt::{Prompt, Prompts};
use crate::skills::{Catalog, LoadedSkill, Provider, Registry, Snapshot, View};
use crate::sync::lock;
use crate::tools::Tools;
use crate::vfs::Workspace;
use crate::watch::{Topic, Tracked, Watcher};
use crate::{Options, PluginInfo, Profile, Result};
use setup::{Cast, Mode, Setup};

/// One profile's plugins, running. Clones share everything.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    cast: Cast,
    current: Mutex<Current>,
    watcher: Arc<Watcher>,
    projects: Arc<Projects>,
    catalog: Catalog,
    prompts: Prompts,
    tools: Tools,
    secrets: Mutex<tools::KnownSecrets>,
    announcer: changes::Announcer,
}

struct Current {
    setup: Arc<Setup>,
    /// The profile's files, while someone listens.
    files: Option<Arc<Tracked>>,
}

impl Runtime {
    /// [Opens the profile](Profile::open) and starts on it. Components are loaded at their first
    /// use.
    pub fn new(options: Options) -> Result<Self> {
        let profile = Profile::open(options)?;
        profile.mend_records();
        Ok(Self::start(profile, Mode::Live))
    }

    /// A runtime of the same plugins in which nothing has an effect: they have no network, and what
    /// they write lasts only as long as that runtime.
    pub fn rehearsal(&self) -> Self {
        Self::start(self.profile().clone(), Mode::Rehearsal)
    }

    fn start(profile: Profile, mode: Mode) -> Self {
        let (state, cast) = (profile.last_read(), Cast::new(profile, mode));
        let setup = Setup::new(state, &cast);
        let watcher = Watcher::new(setup.watch.clone());
        Self(Arc::new(Shared {
            cast,
            current: Mutex::new(Current {
                setup: Arc::new(setup),
                files: None,
            }),
            projects: Projects::new(watcher.clone()).into(),
            catalog: Catalog::new(watcher.clone()),
            prompts: Prompts::new(watcher.clone()),
            tools: Tools::default(),
            secrets: Mutex::default(),
            announcer: changes::Announcer::default(),
            watcher,
        }))
    }

    /// What it runs. Changes to that apply from the next call.
    pub fn profile(&self) -> &Profile {
        &self.0.cast.profile
    }

    /// The catalog. It fails only for an unknown scope; other trouble makes it incomplete.
    pub async fn skills(&self, view: &View) -> Result<Arc<Snapshot>> {
        let sources = self
            .refreshed()
            .skill_sources(&self.0.cast, &view.inherit, &self.0.watcher);
        self.0
            .catalog
            .snapshot(view, sources, &self.0.projects)
            .await
    }

    /// A skill with its body, which is read again at every load.
    pub async fn load_skill(&self, view: &View, name: &str) -> Result<LoadedSkill> {
        self.0
            .catalog
            .load(&*self.skills(view).await?, name, &view.place)
            .await
    }

    /// Scopes and runtime skills.
    pub fn registry(&self) -> &Registry {
        &self.0.catalog.registry
    }

    /// Adds a provider of the harness's own to a scope's layer, or to the global one, after the
    /// plugins.
    pub fn register_provider(
        &self,
        scope: Option<&str>,
        provider: Arc<dyn Provider>,
    ) -> Result<()> {
        let state = self.profile().read();
        let plugins: Vec<_> = state
            .packages
            .iter()
            .map(|package| package.name.as_str())
            .collect();
        self.registry().register_provider(scope, provider, &plugins)
    }

    /// The system-prompt sections. Ask before every request to the model.
    pub async fn prompt(&self, place: &Place) -> Prompt {
        let setup = self.refreshed();
        let mut prompt = self
            .0
            .prompts
            .assemble(&setup.at(place), self.site(place))
            .await;
        prompt
            .diagnostics
            .splice(..0, setup.state.diagnostics.iter().cloned());
        for plugin in setup
            .enabled
            .iter()
            .filter(|plugin| plugin.serves(Hook::Prompt))
        {
            prompt
                .diagnostics
                .extend(setup.state.missing_paths(plugin.name()));
        }
        prompt
    }

    /// Reports that the harness wrote `path`, or without one that anything may have changed. The
    /// very next read reflects it. Returns whether a catalog is stale.
    pub async fn observed(&self, workspace: &Workspace, path: Option<&Path>) -> bool {
        self.refresh();
        self.0
            .watcher
            .observe(workspace, path)
            .await
            .contains(&Topic::Skills)
    }

    /// The [profile's plugins](Profile::plugins), with what this runtime has seen of their health.
    pub fn plugins(&self) -> Vec<PluginInfo> {
        let (mut plugins, setup) = (self.profile().plugins(), self.refreshed());
        for info in &mut plugins {
            let running = setup
                .enabled
                .iter()
                .find(|plugin| plugin.name() == info.name);
            info.health = running
                .map(|plugin| plugin.health())
                .unwrap_or_default()
                .max(info.health.clone());
        }
        plugins
    }

    /// What the plugins were granted and `harness` cannot carry out, in sentences for the user.
    pub fn unenforced_by(&self, harness: &Harness) -> Vec<String> {
        self.refreshed().unenforced_by(harness)
    }

    /// Takes up an edit of the settings or the plugins now. Every call but a step does so by
    /// itself; while someone listens, a step waits for the watcher's word instead.
    pub fn refresh(&self) {
        self.refreshed();
    }

    /// The setup for the profile's files as they are now.
    fn refreshed(&self) -> Arc<Setup> {
        self.refresh_setup(&mut lock(&self.0.current).setup)
    }

    /// The same, but with no system call while the watcher vouches that it is current.
    fn watched(&self) -> Arc<Setup> {
        let Current { setup, files } = &mut *lock(&self.0.current);
        let is_vouched_for = files.as_ref().is_some_and(|files| files.is_vouched_for());
        match is_vouched_for && self.profile().is_last_read(&setup.state) {
            true => setup.clone(),
            false => self.refresh_setup(setup),
        }
    }

    fn refresh_setup(&self, setup: &mut Arc<Setup>) -> Arc<Setup> {
        let state = self.profile().read();
        if !Arc::ptr_eq(&state, &setup.state) {
            let new = Arc::new(Setup::new(state, &self.0.cast));
            self.take_up(setup, &new);
            *setup = new;
        }
        setup.clone()
    }

    fn site<'a>(&'a self, place: &'a Place) -> Site<'a> {
        Site {
            place,
            projects: &self.0.projects,
        }
    }
}
