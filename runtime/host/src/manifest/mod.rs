//! `stockade.toml`: what a plugin is, what it asks for, and what can be set. It knows no wasm.

mod permission;
mod setting;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use permission::{Permission, Request};
pub use setting::{Setting, SettingType};

use crate::limits::{Limit, Limits};
use crate::text::{is_deceptive, is_kebab_case, is_label, nearest};
use crate::vfs::RelativePath;

/// The manifest's name in a package.
pub const MANIFEST_FILE: &str = "stockade.toml";
/// The rank of a plugin's skills unless it asks for a better one. It loses to every root of the user's.
pub const DEFAULT_RANK: u32 = 700;

/// What dsh keeps in its home that no mount may reach.
pub(crate) const DSH_PRIVATE: [&str; 7] =
    ["sessions", "storages", "attachments", ".credentials.yaml", ".env", "settings.yaml", "cordis.patch.yml"];

const MAX_BYTES: usize = 256 << 10;
/// Consent lists every mount, and must stay readable.
const MAX_MOUNTS: usize = 32;

/// A plugin's manifest.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// Kebab-case, and unique in a profile.
    pub name: String,
    /// The author's own version number.
    pub version: String,
    /// One line on what it does.
    #[serde(default)]
    pub description: Text,
    #[serde(default)]
    pub(crate) permissions: Permissions,
    #[serde(default)]
    pub(crate) mounts: BTreeMap<String, MountRequest>,
    #[serde(default)]
    limits: BTreeMap<String, u64>,
    #[serde(default)]
    pub(crate) settings: BTreeMap<String, Setting>,
    #[serde(default)]
    pub(crate) reserved: Reserved,
}

/// Words for the user, in English and perhaps Chinese. A manifest may give a plain string.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "WrittenText")]
pub struct Text {
    /// In English.
    pub en: String,
    /// In Chinese.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zh: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string, or a table with `en` and `zh`")]
enum WrittenText {
    Plain(String),
    Translated { en: String, zh: Option<String> },
}

impl From<WrittenText> for Text {
    fn from(written: WrittenText) -> Self {
        match written {
            WrittenText::Plain(en) => Self { en, zh: None },
            WrittenText::Translated { en, zh } => Self { en, zh },
        }
    }
}

impl Text {
    pub(crate) fn new(en: impl Into<String>, zh: impl Into<String>) -> Self {
        Self { en: en.into(), zh: Some(zh.into()) }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub(crate) struct Permissions {
    pub skills: SkillsRequest,
    pub prompt: bool,
    pub remind: bool,
    pub stop: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected `true`, or a table such as `{ rank = 700 }`")]
pub(crate) enum SkillsRequest {
    Plain(bool),
    Ranked { rank: u32 },
}

impl Default for SkillsRequest {
    fn default() -> Self {
        Self::Plain(false)
    }
}

/// A mount below an anchor, or at the paths in a setting. With both, the anchor serves while the setting is unset.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MountRequest {
    pub anchor: Option<AnchorName>,
    #[serde(default)]
    pub path: RelativePath,
    pub setting: Option<String>,
    #[serde(default)]
    pub links: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AnchorName {
    Project,
    DshHome,
    AgentsHome,
    DshBundled,
    Package,
}

/// Names that speak for the user. Only a built-in plugin may carry them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Reserved {
    /// Prompt sections that keep their name as it is.
    pub sections: Vec<String>,
    /// The source of the skills in each mount.
    pub sources: BTreeMap<String, String>,
}

impl Manifest {
    /// Reads and checks a stranger's manifest. The error says what to change.
    pub fn parse(toml: &str) -> Result<Self, String> {
        let manifest = Self::parse_built_in(toml)?;
        if manifest.reserved != Reserved::default() {
            return Err("`reserved` is for the built-in plugins only; remove it".into());
        }
        Ok(manifest)
    }

    pub(crate) fn parse_built_in(toml: &str) -> Result<Self, String> {
        if toml.len() > MAX_BYTES {
            return Err("it is past the limit of 256 KiB".into());
        }
        let manifest: Self = toml_edit::de::from_str(toml).map_err(|error| explain(toml, &error))?;
        manifest.check()?;
        Ok(manifest)
    }

    /// The best rank that its skills may claim, if it asks to offer any.
    pub fn best_rank(&self) -> Option<u32> {
        match self.permissions.skills {
            SkillsRequest::Plain(asked) => asked.then_some(DEFAULT_RANK),
            SkillsRequest::Ranked { rank } => Some(rank),
        }
    }

    /// The default limits, with those that it asks for.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        for (limit, value) in self.limits.iter().filter_map(|(key, value)| Some((Limit::from_key(key)?, *value))) {
            limits.set(limit, value);
        }
        limits
    }

    fn check(&self) -> Result<(), String> {
        check_name(&self.name)?;
        if self.version.is_empty()
            || self.version.len() > 64
            || !self.version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(&byte))
        {
            return Err("`version` must look like \"1.2.3\"".into());
        }
        if self.description.en.len() > 500 || self.description.en.contains(is_deceptive) {
            return Err("`description` must be one line of at most 500 bytes, without control characters".into());
        }
        for (key, value) in &self.limits {
            let known = || Limit::ALL.iter().filter(|limit| !limit.is_hosts()).map(|limit| limit.key());
            if !known().any(|limit| limit == key) {
                return Err(format!(
                    "`limits.{key}` is not a limit; did you mean `{}`?",
                    nearest(key, known()).unwrap_or_default()
                ));
            }
            if !(1..=Limits::MAX).contains(value) {
                return Err(format!("`limits.{key}` must be from 1 to {}", Limits::MAX));
            }
        }
        for (key, setting) in &self.settings {
            if !is_label(key) || matches!(key.as_str(), "enabled" | "limits") {
                return Err(format!(
                    "{key:?} cannot name a setting: use letters, digits, `-` and `_`, but not `enabled` or `limits`"
                ));
            }
            setting.check_declaration().map_err(|cause| format!("`settings.{key}`: {cause}"))?;
        }
        if self.mounts.len() > MAX_MOUNTS {
            return Err(format!("it asks for more than the limit of {MAX_MOUNTS} mounts"));
        }
        for (name, mount) in &self.mounts {
            if !is_label(name) {
                return Err(format!("{name:?} cannot name a mount: use letters, digits, `-` and `_`"));
            }
            self.check_mount(mount).map_err(|cause| format!("`mounts.{name}`: {cause}"))?;
        }
        Ok(())
    }

    fn check_mount(&self, mount: &MountRequest) -> Result<(), String> {
        if mount.path.as_str().contains(is_deceptive) || mount.path.as_str().len() > 200 {
            return Err("`path` must be at most 200 bytes, without control characters".into());
        }
        if let Some(key) = &mount.setting
            && !self.settings.get(key).is_some_and(Setting::holds_paths)
        {
            return Err(format!("declare the setting {key:?} with `type = \"path\"` or `type = \"paths\"`"));
        }
        // Windows ignores letter case, and dots and spaces at the end of a name.
        let first = mount.path.segments().next().map(|first| first.trim_end_matches(['.', ' ']).to_ascii_lowercase());
        match (mount.anchor, first.as_deref()) {
            (None, _) if mount.setting.is_none() => Err("give it an `anchor` or a `setting`".into()),
            (None, Some(_)) => Err("`path` goes with an `anchor`".into()),
            (Some(AnchorName::DshHome | AnchorName::AgentsHome), None | Some("")) => {
                Err("a mount in a home must name a `path` below it".into())
            }
            (Some(AnchorName::DshHome), Some(first)) if first == "profiles" || DSH_PRIVATE.contains(&first) => {
                Err("no plugin may reach dsh's sessions, credentials or settings".into())
            }
            (Some(AnchorName::Package), _) if mount.links => {
                Err("no link may leave a plugin's own files; remove `links`".into())
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a name that could not be a folder's, or a table's in the settings.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if is_kebab_case(name) && name.len() <= 64 && RelativePath::new(name).is_ok() {
        return Ok(());
    }
    Err(format!(
        "{name:?} cannot name a plugin: use at most 64 lower-case letters, digits and hyphens, such as \"my-plugin\""
    ))
}

/// A TOML error with its line and, for a misspelt key, the nearest right one.
pub(crate) fn explain(toml: &str, error: &toml_edit::de::Error) -> String {
    let line =
        error.span().map_or_else(String::new, |span| format!("line {}: ", crate::text::line_at(toml, span.start)));
    let message = error.message();
    // serde words it as: unknown field `typo`, expected one of `a`, `b`
    let mut quoted = message.split('`').skip(1).step_by(2);
    let suggestion = quoted.next().filter(|_| message.starts_with("unknown ")).and_then(|typed| nearest(typed, quoted));
    format!("{line}{message}{}", suggestion.map_or_else(String::new, |key| format!("; did you mean `{key}`?")))
}
