//! The user's rules file, for an editor such as the settings page.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::Profile;
use crate::home::disk;
use crate::limits::{Limit, Limits};
use crate::plugins::{Anchors, RULES, spec};
use crate::text::sha256;
use crate::vfs::Anchor;
use crate::{Diagnostic, Error, Result, lazy_t, t};

/// The rules as they are saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RulesFile {
    /// Where they are.
    pub path: String,
    /// Empty if the file is missing.
    pub text: String,
    /// Identifies this text when it is written back.
    pub revision: String,
}

impl Profile {
    /// Reads the file that the `rules` plugin is set to, whether or not the plugin is enabled.
    pub fn read_rules(&self) -> Result<RulesFile> {
        let (path, limits) = self.rules_path()?;
        let text = disk::read_text(&path, limits.size(Limit::File))?.unwrap_or_default();
        Ok(RulesFile {
            path: path.display().to_string(),
            revision: sha256(&text),
            text,
        })
    }

    /// Replaces the rules atomically and returns their new revision, unless they were edited since
    /// `based_on`.
    pub async fn write_rules(&self, text: &str, based_on: &str) -> Result<String> {
        let (path, limits) = self.rules_path()?;
        limits
            .check(Limit::File, lazy_t!("profile-rules-text"), text.len())
            .map_err(Error::invalid)?;
        if text.contains('\0') {
            return Err(Error::invalid(t!("profile-rules-nul")));
        }
        self.change(|_| {
            if self.read_rules()?.revision != based_on {
                let advice = t!("profile-rules-edited-elsewhere", path = path.display());
                return Err(Error::conflict(advice));
            }
            disk::replace(&path, text.as_bytes())?;
            Ok(self.read_rules()?.revision)
        })
        .await
    }

    /// A warning if a second rules file exists, which is not read.
    pub(crate) fn check_rules(&self) -> Option<Diagnostic> {
        let (paths, _) = self.rules_paths().ok()?;
        let mut existing = paths.iter().filter(|path| disk::exists(path));
        let (read, unread) = (existing.next()?, existing.next()?);
        let warning = || {
            t!(
                "profile-rules-shadowed",
                read = read.display(),
                unread = unread.display()
            )
        };
        (disk::real_path(read) != disk::real_path(unread)).then(|| Diagnostic::warning(warning()))
    }

    /// The file that the plugin reads, so that an editor and the plugin cannot disagree.
    fn rules_path(&self) -> Result<(PathBuf, Limits)> {
        let (paths, limits) = self.rules_paths()?;
        let path = paths.into_iter().min_by_key(|path| !disk::exists(path));
        Ok((
            path.ok_or_else(|| Error::failed(t!("profile-no-rules-file")))?,
            limits,
        ))
    }

    /// The files behind the plugin's mounts, in the order in which it tries them.
    fn rules_paths(&self) -> Result<(Vec<PathBuf>, Limits)> {
        let state = self.read();
        let settings = state.settings();
        // The user can edit the file while the plugin may not read it.
        let mut package = state.package(RULES)?.clone();
        package.granted.extend(
            package
                .manifest
                .requests()
                .into_iter()
                .map(|request| request.id),
        );
        let mounts = spec(&package, settings, &Anchors::new(settings, self.home())).mounts;
        let paths = mounts.granted.iter().filter_map(|mount| {
            let Anchor::Host(anchor) = &mount.anchor else {
                return None;
            };
            Some(mount.path.below(anchor))
                .filter(|path| !mounts.is_off_limits(&disk::real_path(path)))
        });
        Ok((paths.collect(), settings.limits(RULES)))
    }
}
