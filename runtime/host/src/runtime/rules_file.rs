//! The user's rules file, for an editor such as the settings page.

use std::path::PathBuf;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Runtime;
use crate::home::disk;
use crate::limits::{Limit, Limits};
use crate::plugins::{Anchors, RULES};
use crate::text::hex;
use crate::vfs::Anchor;
use crate::{Error, Result};

/// The rules as they are saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RulesFile {
    /// Where they are.
    pub path: String,
    /// Empty if the file is missing.
    pub text: String,
    /// Identifies this text to [`Runtime::write_rules`].
    pub revision: String,
}

impl Runtime {
    /// Reads the file that the `rules` plugin is set to, whether or not the plugin is enabled.
    pub fn read_rules(&self) -> Result<RulesFile> {
        let (path, limits) = self.rules_path()?;
        let text = disk::read_text(&path, limits.size(Limit::File))?.unwrap_or_default();
        Ok(RulesFile { path: path.display().to_string(), revision: revision(&text), text })
    }

    /// Replaces the rules atomically and returns their new revision, unless they were edited since `based_on`.
    pub fn write_rules(&self, text: &str, based_on: &str) -> Result<String> {
        let (path, limits) = self.rules_path()?;
        limits.check(Limit::File, "the text", text.len()).map_err(Error::Invalid)?;
        if text.contains('\0') {
            return Err(Error::Invalid("the text has a NUL character, so it could not be read back".into()));
        }
        let _lock = self.0.context.home.lock_profile()?;
        if self.read_rules()?.revision != based_on {
            return Err(Error::Conflict(format!(
                "{} was edited elsewhere; read it again before you save",
                path.display()
            )));
        }
        disk::replace(&path, text.as_bytes())?;
        Ok(self.read_rules()?.revision)
    }

    /// The file behind the plugin's one mount, so that an editor and the plugin cannot disagree.
    fn rules_path(&self) -> Result<(PathBuf, Limits)> {
        let (setup, context) = (self.setup(), &self.0.context);
        let settings = setup.settings(context);
        let package = setup.packages.iter().find(|package| package.name == RULES);
        let spec = package.map(|package| {
            context.plugins.configure(package, settings, &Anchors::new(settings, &context.home)).spec.clone()
        });
        let path = spec.as_ref().and_then(|spec| {
            let mount = spec.mounts.granted.first()?;
            let Anchor::Host(anchor) = &mount.anchor else { return None };
            Some(mount.path.below(anchor)).filter(|path| !spec.mounts.is_off_limits(&disk::real_path(path)))
        });
        let path = path
            .ok_or_else(|| Error::Failed("there is no rules file that may be edited; set rules.file to one".into()))?;
        Ok((path, settings.limits(RULES)))
    }
}

fn revision(text: &str) -> String {
    hex(&Sha256::digest(text))
}
