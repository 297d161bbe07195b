//! A skill as the catalog holds it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Provider;
use crate::sandbox::Plugin;
use crate::t;
use crate::text::is_kebab_case;
use crate::vfs::{Location, Reach, Workspace};

/// As many bytes as a file's name can have.
pub(super) const MAX_NAME: usize = 255;

/// Who may call a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(inline, !deny_unknown_fields)]
pub struct Invocation {
    /// Whether the model may load it.
    pub model_invocable: bool,
    /// Whether the user may call it by name.
    pub user_invocable: bool,
}

impl Default for Invocation {
    fn default() -> Self {
        Self {
            model_invocable: true,
            user_invocable: true,
        }
    }
}

/// What a provider says of a skill.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Lower-case ASCII words joined by hyphens.
    pub name: String,
    /// What it does. It must not be empty.
    pub description: String,
    /// When the model should reach for it.
    pub when_to_use: Option<String>,
    /// The author's own fields.
    pub metadata: Option<Map<String, Value>>,
    /// Who may call it.
    #[serde(default)]
    pub invocation: Invocation,
}

impl Summary {
    /// A skill that both the model and the user may call.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            ..Self::default()
        }
    }
}

/// A skill in the catalog. Its source, rank, provider and path come from the host, never from a
/// plugin.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    /// Lower-case ASCII words joined by hyphens.
    pub name: String,
    /// What it does.
    pub description: String,
    /// One of the six roots' names, `runtime`, or `plugin:NAME`.
    pub source: String,
    /// Within a layer, the lower rank wins a name.
    pub rank: u32,
    /// Who offered it.
    pub provider: String,
    /// Its file, as the user would name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Who may call it.
    pub invocation: Invocation,
    /// When the model should reach for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when_to_use: Option<String>,
    /// A JSON object of the author's own fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map<String, Value>>")]
    pub metadata: Option<Box<RawValue>>,
    #[serde(skip)]
    pub(super) origin: Origin,
}

/// Where a skill's body comes from.
#[derive(Clone)]
pub(super) enum Origin {
    Runtime(Arc<str>),
    Harness(Arc<dyn Provider>),
    Plugin {
        plugin: Arc<Plugin>,
        reach: Reach,
        file: Option<File>,
    },
}

#[derive(Clone)]
pub(super) struct File {
    pub location: Location,
    /// If the provider looked at it: whether it is on this machine, and its real path there unless
    /// that is the skill's `path`.
    pub found: Option<(bool, Option<PathBuf>)>,
    /// A flat file's folder is the whole root, with other skills in it that may be hidden from the
    /// model.
    pub has_own_folder: bool,
}

/// A skill with its instructions.
#[derive(Serialize, JsonSchema)]
pub struct LoadedSkill {
    /// As it reads now.
    #[serde(flatten)]
    pub skill: Skill,
    /// The text for the model.
    pub content: String,
}

/// How the model can reach the files beside a skill.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "via", rename_all = "lowercase")]
pub enum Resources {
    /// With its own tools, in this folder of the workspace.
    Path {
        /// The skill's folder.
        path: PathBuf,
    },
    /// Only through Stockade: the folder is on the host, and the workspace is not.
    Server,
}

impl Skill {
    pub(super) fn new(
        summary: Summary,
        provider: &str,
        source: String,
        rank: u32,
        origin: Origin,
    ) -> Result<Self, String> {
        let Summary {
            name,
            description,
            when_to_use,
            metadata,
            invocation,
        } = summary;
        if !is_kebab_case(&name) {
            return Err(t!("skill-bad-name"));
        }
        if name.len() > MAX_NAME {
            return Err(t!("skill-name-too-long"));
        }
        if description.is_empty() {
            return Err(t!("skill-empty-description"));
        }
        let metadata = metadata.and_then(|fields| serde_json::value::to_raw_value(&fields).ok());
        let when_to_use = when_to_use.filter(|text| !text.is_empty());
        Ok(Self {
            name,
            description,
            source,
            rank,
            provider: provider.to_owned(),
            path: None,
            invocation,
            when_to_use,
            metadata,
            origin,
        })
    }

    /// How a model that works in `workspace` reaches the skill's folder, if it has one.
    pub fn resources(&self, workspace: &Workspace) -> Option<Resources> {
        let Origin::Plugin { reach, .. } = &self.origin else {
            return None;
        };
        let path = Path::new(self.path.as_ref()?).parent()?;
        if *reach == Reach::Project || workspace.is_local() {
            return Some(Resources::Path { path: path.into() });
        }
        self.file()
            .filter(|file| file.has_own_folder)
            .map(|_| Resources::Server)
    }

    /// Its file with every link resolved, if that is on this machine.
    pub(crate) fn real_file(&self) -> Option<&Path> {
        let (is_local, real) = self.identity()?;
        is_local.then_some(real)
    }

    /// What tells its file from every other: whether it is on this machine, and its real path.
    pub(super) fn identity(&self) -> Option<(bool, &Path)> {
        let (is_local, real) = self.file()?.found.as_ref()?;
        let shown = self.path.as_ref().map(Path::new);
        Some((*is_local, real.as_deref().or(shown)?))
    }

    pub(super) fn file(&self) -> Option<&File> {
        match &self.origin {
            Origin::Plugin { file, .. } => file.as_ref(),
            Origin::Runtime(_) | Origin::Harness(_) => None,
        }
    }

    /// The same skill, to go with its body.
    pub(super) fn with_content(&self, content: String) -> LoadedSkill {
        LoadedSkill {
            skill: self.clone(),
            content,
        }
    }
}
