//! The built-in plugins, which the build script compiles. Their one privilege is that their
//! manifests are approved in advance.

use std::sync::Arc;

use super::Package;
use crate::manifest::Manifest;
use crate::sandbox::{Program, Source};
use crate::{Error, Result};

/// Its settings also place the homes and tune watching, for every plugin.
pub const SKILLS_FS: &str = "skills-fs";
/// The settings page edits the file behind its mount.
pub const RULES: &str = "rules";

macro_rules! embed {
    ($folder:literal, $component:literal) => {
        (
            include_str!(concat!("../../../../guest-plugins/", $folder, "/stockade.toml")),
            include_bytes!(concat!(env!("OUT_DIR"), "/", $component)),
        )
    };
}

static BUILT_INS: [(&str, &[u8]); 3] =
    [embed!("skills-fs", "skills_fs.wasm"), embed!("rules", "rules.wasm"), embed!("guards", "guards.wasm")];

/// The component that also reads skill packs.
pub fn skill_reader() -> &'static [u8] {
    BUILT_INS[0].1
}

/// Their grants are filled in from the lock file, where the user may have revoked some.
pub fn built_ins() -> Result<Vec<Package>> {
    let package = |(manifest, component): &(&str, &'static [u8])| {
        let manifest = Manifest::parse_built_in(manifest).map_err(Error::Failed)?;
        Ok(Package {
            name: manifest.name.clone(),
            granted: Default::default(),
            manifest: Arc::new(manifest),
            program: Program::new(Source::BuiltIn(component, None)),
            installed: None,
        })
    };
    BUILT_INS.iter().map(package).collect()
}
