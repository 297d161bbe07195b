//! `plugins.lock`: what is installed, from where, and what the user has granted it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::home::disk;
use crate::manifest::{Manifest, Request, check_name};
use crate::{Error, Result};

const FORMAT: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    format: u64,
    pub plugins: BTreeMap<String, Locked>,
    /// By plugin, built-in ones too: each revoked permission, and its words when it was revoked.
    #[serde(default)]
    pub revoked: BTreeMap<String, BTreeMap<String, String>>,
}

/// One installed plugin. It is granted what its manifest asks for, less what was revoked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Locked {
    /// Where `update` fetches from.
    pub source: String,
    /// The source without its version. The name, grants and data belong to it.
    pub origin: String,
    /// Of the archive, if the package came as one, and otherwise of its contents.
    pub sha256: String,
    /// Whether the user gave the SHA-256, so that an update needs one too.
    pub pinned: bool,
    /// The SHA-256 of the stored files, which are checked at every load.
    pub contents: String,
    /// The name of the folder that holds them.
    pub folder: String,
    /// When it was stored, in milliseconds since 1970. It tells a running server that a damaged package was
    /// fetched again.
    pub stored_ms: u64,
    /// The WIT interfaces that its component exports. A skill pack has no component.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exports: Option<Vec<String>>,
    /// The manifest that the user consented to. The copy in the package is never read again.
    pub manifest: String,
}

impl Default for Lock {
    fn default() -> Self {
        Self { format: FORMAT, plugins: BTreeMap::new(), revoked: BTreeMap::new() }
    }
}

impl Lock {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &super::read(path)?)
    }

    /// No text at all means that nothing is installed.
    pub fn parse(path: &Path, json: &Option<String>) -> Result<Self> {
        let Some(json) = json else { return Ok(Self::default()) };
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::on(path)(format!("it is damaged ({cause}); restore it, or delete it and add the plugins again"))
        };
        let value: serde_json::Value = serde_json::from_str(json).map_err(|cause| damaged(&cause))?;
        if let Some(format) = value["format"].as_u64().filter(|format| *format != FORMAT) {
            return Err(Error::on(path)(format!(
                "its format is {format}, and this Stockade reads format {FORMAT}; upgrade Stockade"
            )));
        }
        let lock = Self::deserialize(value).map_err(|cause| damaged(&cause))?;
        for (name, locked) in &lock.plugins {
            check_name(name).map_err(|cause| damaged(&cause))?;
            locked.manifest().map_err(|cause| damaged(&cause))?;
            if locked.folder.is_empty()
                || !locked.folder.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            {
                return Err(damaged(&"a `folder` is not a plain name"));
            }
        }
        Ok(lock)
    }

    /// The caller holds the profile's lock.
    pub fn write(&self, path: &Path) -> Result<()> {
        disk::replace(path, (serde_json::to_string_pretty(self).map_err(Error::on(path))? + "\n").as_bytes())
    }

    /// A request stays revoked if it comes back with other words, or with the same words under another name.
    pub fn is_revoked(&self, plugin: &str, request: &Request) -> bool {
        let mut revoked = self.revoked.get(plugin).into_iter().flatten();
        revoked.any(|(id, words)| *id == request.id.to_string() || *words == request.text.en)
    }
}

impl Locked {
    pub fn hears_turn_end(&self) -> bool {
        self.exports.iter().flatten().any(|export| export == "turn-end")
    }

    pub fn manifest(&self) -> Result<Manifest, String> {
        Manifest::parse(&self.manifest)
    }
}
