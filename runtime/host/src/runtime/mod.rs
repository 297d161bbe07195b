//! [`Runtime`], which ties the other modules together and is all that a harness needs.

mod changes;
mod doctor;
mod installing;
mod inventory;
mod managing;
mod rules_file;
mod session;
mod settings;
mod setup;
mod tools;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use changes::{Change, Changes};
pub use doctor::Check;
pub use installing::{Candidate, Fetch};
pub use inventory::{Grant, PluginInfo};
pub use managing::SecretInfo;
pub use rules_file::RulesFile;
pub use session::Session;
pub use settings::SettingInfo;

use crate::config::Values;
use crate::home::{Environment, Home};
use crate::limits::Limits;
use crate::net::{Network, Transport};
use crate::place::{Place, Projects};
use crate::plugins::{Package, Plugins, built_ins};
use crate::prompt::{Prompt, Prompts};
use crate::sandbox::Sandbox;
use crate::skills::{Catalog, LoadedSkill, Provider, Registry, Snapshot, View};
use crate::tools::Tools;
use crate::vfs::Workspace;
use crate::watch::{Topic, Tracked, Watcher};
use crate::{Diagnostic, Error, Result};
use setup::Setup;

/// How a [`Runtime`] is started.
#[derive(Clone)]
pub struct Options {
    /// Where the user's and Stockade's files are. The default is this process's.
    pub environment: Environment,
    /// A separate set of plugins, grants and settings. The default is `default`.
    pub profile: String,
    /// Settings for this runtime alone: `PLUGIN.KEY`, and a value as it is typed on a command line.
    pub overrides: Vec<(String, String)>,
    /// The `stockade` binary of this version, which compiles installed plugins in a child process. The
    /// default is the one on `PATH`.
    pub compiler: PathBuf,
    /// What carries plugins' HTTP requests. The default is the network.
    pub transport: Arc<dyn Transport>,
    /// A folder to keep the profile in, apart from the user's own. Only compiled code is shared with those.
    pub scratch: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            environment: Environment::of_process(),
            profile: "default".into(),
            overrides: Vec::new(),
            compiler: "stockade".into(),
            transport: Arc::new(Network::default()),
            scratch: None,
        }
    }
}

/// One profile's plugins, running. Clones share everything.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    context: Context,
    setup: Mutex<Arc<Setup>>,
    /// The setup's files, while someone listens.
    setup_files: Mutex<Option<Arc<Tracked>>>,
    watcher: Arc<Watcher>,
    projects: Projects,
    catalog: Catalog,
    prompts: Prompts,
    tools: Tools,
    announcer: changes::Announcer,
}

/// What stays the same from one [`Setup`] to the next.
struct Context {
    environment: Environment,
    home: Home,
    built_ins: Vec<Package>,
    overrides: Values,
    plugins: Plugins,
}

impl Runtime {
    /// Reads the profile. Components are loaded at their first use. A bad override is [`Error::Invalid`];
    /// a bad settings file is not an error here, but a diagnostic in every answer.
    pub fn new(options: Options) -> Result<Self> {
        let home = Home::new(&options.environment, &options.profile)?;
        let home = if let Some(folder) = &options.scratch { home.moved_to(folder) } else { home };
        let plugins = Plugins::new(Sandbox::new(&home, options.compiler, options.transport)?);
        let mut context = Context {
            environment: options.environment,
            home,
            built_ins: built_ins()?,
            overrides: Values::new(),
            plugins,
        };
        let mut setup = Setup::load(&context, None);
        if !options.overrides.is_empty() {
            for (key, typed) in options.overrides {
                let value = setup.schema.parse(&key, &typed).map_err(Error::Invalid)?;
                context.overrides.insert(key, value);
            }
            setup = Setup::load(&context, None);
        }
        let watcher = Watcher::new(setup.watch.clone());
        Ok(Self(Arc::new(Shared {
            context,
            setup: Mutex::new(Arc::new(setup)),
            setup_files: Mutex::default(),
            projects: Projects::new(watcher.clone()),
            catalog: Catalog::new(watcher.clone()),
            prompts: Prompts::new(watcher.clone()),
            tools: Tools::default(),
            announcer: changes::Announcer::default(),
            watcher,
        })))
    }

    /// The catalog. It fails only for an unknown scope; other trouble makes it incomplete.
    pub async fn skills(&self, view: &View) -> Result<Arc<Snapshot>> {
        let sources = self.setup().skill_sources(&self.0.context, &view.inherit, &self.0.watcher);
        self.0.catalog.snapshot(view, sources, &self.0.projects).await
    }

    /// A skill with its body, which is read again at every load.
    pub async fn load_skill(&self, view: &View, name: &str) -> Result<LoadedSkill> {
        self.0.catalog.load(&*self.skills(view).await?, name, &view.place).await
    }

    /// Scopes and runtime skills.
    pub fn registry(&self) -> &Registry {
        &self.0.catalog.registry
    }

    /// Adds a provider of the harness's own to a scope's layer, or to the global one, after the plugins.
    pub fn register_provider(&self, scope: Option<&str>, provider: Arc<dyn Provider>) -> Result<()> {
        let setup = self.setup();
        let plugins: Vec<_> = setup.packages.iter().map(|package| package.name.as_str()).collect();
        self.registry().register_provider(scope, provider, &plugins)
    }

    /// The system-prompt sections. Ask before every request to the model.
    pub async fn prompt(&self, place: &Place) -> Prompt {
        let setup = self.setup();
        let mut prompt = self.0.prompts.assemble(&setup.enabled, place, &self.0.projects).await;
        prompt.diagnostics.splice(..0, setup.diagnostics.iter().cloned());
        prompt
    }

    /// Reports that the harness wrote `path`, or without one that anything may have changed. The very
    /// next read reflects it. Returns whether a catalog is stale.
    pub async fn observed(&self, workspace: &Workspace, path: Option<&Path>) -> bool {
        self.setup();
        self.0.watcher.observe(workspace, path).await.contains(&Topic::Skills)
    }

    /// Takes up an edit of the settings or the plugins now. Every call but a step does so by itself;
    /// while someone listens, a step waits for the watcher's word instead.
    pub fn refresh(&self) {
        self.setup();
    }

    /// What is wrong with the settings. Every answer repeats these.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.setup().diagnostics.clone()
    }

    /// The limits of the host as a whole.
    pub fn limits(&self) -> Limits {
        self.setup().limits.clone()
    }

    /// The profile's name.
    pub fn profile(&self) -> &str {
        &self.0.context.home.profile
    }
}
